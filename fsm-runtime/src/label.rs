//! What a program can tell a recording: which agent takes a step, and when.

use core::fmt::Display;
use core::future::poll_fn;
use core::marker::PhantomData;
use core::pin::pin;
use core::time::Duration;

/// Names the agent whose machines this thread calls, until the [`Label`] is dropped.
///
/// `cargo fsm record` keeps a timeline for each machine and name. In any other build this does
/// nothing, and the name is never formatted.
///
/// ```
/// # fsm_runtime::fsm! { machine Door { states { Shut, accept Open } events { Push } transitions { Shut + Push => Open; } } }
/// let mut doors = [Door::start(), Door::start()];
/// for (number, door) in doors.iter_mut().enumerate() {
///     let _label = fsm_runtime::label(format_args!("door {number}"));
///     door.handle(DoorEvent::Push);
/// }
/// ```
#[inline(always)]
pub fn label(name: impl Display) -> Label {
    #[cfg(not(feature = "record"))]
    let _ = name;
    Label {
        #[cfg(feature = "record")]
        _scope: crate::record::LabelScope::enter(&name),
        stays_on_its_thread: PhantomData,
    }
}

/// [`label`] for a future, which may share its thread with others and move to another.
///
/// ```
/// # fsm_runtime::fsm! { async machine Door { states { Shut, accept Open } events { Push } transitions { Shut + Push => Open; } } }
/// let task = fsm_runtime::labelled("front door", async {
///     let mut door = Door::start().await;
///     door.handle(DoorEvent::Push).await
/// });
/// ```
pub async fn labelled<F: Future>(name: impl Display, future: F) -> F::Output {
    let mut future = pin!(future);
    poll_fn(move |context| {
        let _label = label(&name);
        future.as_mut().poll(context)
    })
    .await
}

/// Keeps a [`label`] in force. Dropping it brings back the one before.
#[derive(Debug)]
#[must_use = "the label ends when this is dropped"]
pub struct Label {
    #[cfg(feature = "record")]
    _scope: crate::record::LabelScope,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Gives the program's own time to the steps that this thread takes, until the [`Timestamp`] is
/// dropped.
///
/// Without it, `cargo fsm record` adds up the time that each agent has been given, so each agent's
/// clock counts from its own start. In any other build this does nothing, and `now` is never called.
///
/// ```
/// # use std::time::Duration;
/// # fsm_runtime::fsm! { machine Door { states { Shut, accept Open } events { Push } transitions { Shut + Push => Open; } } }
/// # let (mut door, game_time) = (Door::start(), Duration::from_secs(90));
/// let _timestamp = fsm_runtime::timestamp(|| game_time);
/// door.handle(DoorEvent::Push);
/// ```
#[inline(always)]
pub fn timestamp(now: impl FnOnce() -> Duration) -> Timestamp {
    #[cfg(not(feature = "record"))]
    let _ = now;
    Timestamp {
        #[cfg(feature = "record")]
        _scope: crate::record::TimestampScope::enter(now()),
        stays_on_its_thread: PhantomData,
    }
}

/// Keeps a [`timestamp`] in force. Dropping it brings back the one before.
#[derive(Debug)]
#[must_use = "the timestamp ends when this is dropped"]
pub struct Timestamp {
    #[cfg(feature = "record")]
    _scope: crate::record::TimestampScope,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// The label of an agent in a `Crowd`. It takes room only in a build that records.
#[cfg(feature = "alloc")]
#[derive(Clone)]
pub(crate) struct AgentName(#[cfg(feature = "record")] std::string::String);

#[cfg(feature = "alloc")]
impl AgentName {
    /// The label that is in force, or else one with this index, made unique among machines of a type.
    #[inline(always)]
    #[cfg_attr(
        not(feature = "record"),
        expect(unused_variables, clippy::extra_unused_type_parameters)
    )]
    pub fn new<M>(index: u32) -> Self {
        Self(
            #[cfg(feature = "record")]
            crate::record::unique_label(core::any::type_name::<M>(), index),
        )
    }

    #[inline(always)]
    pub fn label(&self) -> Label {
        label(cfg_select! {
            feature = "record" => &self.0,
            _ => "",
        })
    }
}

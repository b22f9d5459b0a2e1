//! Whether a machine is running, and if so in which states.

use core::fmt::{self, Debug};

/// The states of a machine, or the reason why it has none. The two reasons fit in spare values of
/// the state enum, so a flat machine is still one byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub enum Life<State> {
    /// These states are active.
    Running(State),
    /// `stop_mut` has exited every state.
    Stopped,
    /// A panic or a dropped future left a step half done.
    Interrupted,
}

impl<State> Life<State> {
    /// The active states, unless the machine was stopped.
    ///
    /// # Panics
    ///
    /// If the machine was interrupted.
    #[inline(always)]
    #[track_caller]
    pub const fn running(&self) -> Option<&State> {
        match self {
            Self::Running(state) => Some(state),
            Self::Stopped => None,
            Self::Interrupted => interrupted(),
        }
    }

    /// [`running`](Self::running), to change the states' fields.
    #[inline(always)]
    #[track_caller]
    pub const fn running_mut(&mut self) -> Option<&mut State> {
        match self {
            Self::Running(state) => Some(state),
            Self::Stopped => None,
            Self::Interrupted => interrupted(),
        }
    }

    /// The active states of a machine that must have some.
    #[inline(always)]
    #[track_caller]
    pub const fn state(&self) -> &State {
        match self.running() {
            Some(state) => state,
            None => panic!("this machine was stopped, so it is in no state"),
        }
    }

    /// Takes the states out, so that a transition can move or drop their fields.
    #[inline(always)]
    pub const fn take(&mut self) -> Self {
        core::mem::replace(self, Self::Interrupted)
    }
}

impl<State: Debug> Debug for Life<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running(state) => state.fmt(f),
            Self::Stopped => f.write_str("(stopped)"),
            Self::Interrupted => f.write_str("(interrupted)"),
        }
    }
}

/// The machine is used after a step that did not end.
#[cold]
#[track_caller]
pub const fn interrupted() -> ! {
    panic!("this machine cannot be used: a panic or a dropped future interrupted its transition")
}

/// The value of a part that generated code knows to be there.
#[inline(always)]
pub fn present<T>(part: Option<T>) -> T {
    match part {
        Some(part) => part,
        None => interrupted(),
    }
}

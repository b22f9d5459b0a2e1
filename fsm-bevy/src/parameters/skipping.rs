//! Refuses, while compiling, the parameters for which Bevy skips a system.
//!
//! A system that is skipped only misses a frame. A machine would miss events, and the `exit` hooks of
//! a despawn, which cannot wait.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryFilter};

use super::Probe;

/// No type has this trait, which is there for its message.
#[diagnostic::on_unimplemented(
    message = "a machine cannot have a parameter for which Bevy may skip a system",
    label = "make this an `Option`, as in `prey: Option<&Single<…>>`",
    note = "a machine must always be able to handle an event, and to run its `exit` hooks",
    note = "a row such as `Chasing if prey.is_none() => Idle;` says what it does while nothing matches"
)]
pub trait NeverSkips {}

/// Lets every parameter pass that has no inherent method of the same name.
pub trait RefuseSkipping: Sized {
    /// Does nothing.
    fn refuse_skipping(self) {}
}

impl<T> RefuseSkipping for Probe<T> {}

macro_rules! refuse {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        refuse!(@reference [$($generics)*] &$ty);
        refuse!(@reference [$($generics)*] &mut $ty);
    )*};
    (@reference [$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Probe<$ty> {
            /// Never compiles.
            pub fn refuse_skipping(self) where Self: NeverSkips {}
        }
    };
}

refuse! {
    [D: IterQueryData, F: QueryFilter] Single<'_, '_, D, F>;
    [D: QueryData, F: QueryFilter] Populated<'_, '_, D, F>;
    [P] If<P>;
}

/// The first machine compiles, and the others differ from it only in their parameter.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// fsm_bevy::fsm! { #[derive(Component)] machine M(_p: Option<&Single<&Name>>) { states { final A } transitions {} } }
/// ```
/// ```compile_fail,E0277
/// # use bevy_ecs::prelude::*;
/// fsm_bevy::fsm! { #[derive(Component)] machine M(_p: &Single<&Name>) { states { final A } transitions {} } }
/// ```
/// ```compile_fail,E0277
/// # use bevy_ecs::prelude::*;
/// type Named<'w, 's> = Populated<'w, 's, &'static mut Name>;
/// fsm_bevy::fsm! { #[derive(Component)] machine M(_p: &mut Named) { states { final A } transitions {} } }
/// ```
/// ```compile_fail,E0277
/// # use bevy_ecs::prelude::*;
/// fsm_bevy::fsm! { #[derive(Component)] machine M(_p: &If<Res<bevy_time::Time>>) { states { final A } transitions {} } }
/// ```
#[cfg(doctest)]
struct Refusals;

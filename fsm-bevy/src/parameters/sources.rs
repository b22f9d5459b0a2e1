//! Where each parameter of a machine comes from.
//!
//! A type such as `Query<&Health>` hides lifetimes, so generated code can name it in an expression
//! but not in an `impl`. So each parameter becomes a value, whose type says what to fetch:
//!
//! ```text
//! let health = Probe::<&mut Health>::NEW.classify("health: &mut Health");
//! // In the closure that calls the machine:
//! machine.update(dt, Lend::lend(health, &mut own.0, &mut shared.0))
//! ```

use std::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::columns::Columns;

/// What is fetched for a parameter.
pub trait Source: 'static {
    /// From the machine's entity.
    type Own: Columns;
    /// From the world, for all machines of the type.
    type Shared: SystemParam + 'static;
}

/// A parameter that comes from the source `S`.
pub struct Parameter<S> {
    /// Its name and type, as written.
    pub(super) text: &'static str,
    source: PhantomData<fn() -> S>,
}

impl<S> Parameter<S> {
    /// `text` is for messages.
    pub const fn new(text: &'static str) -> Self {
        Self { text, source: PhantomData }
    }
}

impl<S> Clone for Parameter<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Parameter<S> {}

/// Finds the source of a parameter of the type `T`.
///
/// Every resource is a component too, and only the order in which Rust looks for a method can tell
/// them apart: `classify` is an inherent method for resources. For the rest it is the method of a
/// generated trait, which asks for [`ComesFrom`] with a message that names the parameter.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The one value of this type.
    pub const NEW: Self = Self(PhantomData);
}

/// A parameter's type that is no resource, and its source.
pub trait ComesFrom<S> {}

/// Turns what was fetched for a parameter into the argument.
pub trait Lend<Own, Shared> {
    /// The parameter's type.
    type Argument;

    /// Each source uses one of the two.
    fn lend(self, own: Own, shared: Shared) -> Self::Argument;
}

/// Declares sources. Each has the parameter's type, what it fetches, and how that is lent.
macro_rules! sources {
    ($(
        $how:ident $source:ident<$($T:ident: $bound:path)?> for $ty:ty {
            Own = $own:ty, Shared = $shared:ty;
            fn lend[$($generic:tt),*]($a:tt: $A:ty, $b:tt: $B:ty) -> $lent:ty $body:block
        }
    )*) => {$(
        pub struct $source<$($T)?>($(PhantomData<$T>)?);

        impl<$($T: $bound + 'static)?> Source for $source<$($T)?> {
            type Own = $own;
            type Shared = $shared;
        }

        impl<'a, $($generic,)* $($T: $bound)?> Lend<&'a mut $A, &'a mut $B> for Parameter<$source<$($T)?>> {
            type Argument = $lent;

            #[inline(always)]
            fn lend(self, $a: &'a mut $A, $b: &'a mut $B) -> $lent $body
        }

        sources!(@$how $source<$($T: $bound)?> for $ty);
    )*};
    (@first $source:ident<$T:ident: $bound:path> for $ty:ty) => {
        impl<$T: $bound> Probe<$ty> {
            /// The parameter is a resource.
            pub fn classify(self, text: &'static str) -> Parameter<$source<$T>> {
                Parameter::new(text)
            }
        }
    };
    (@then $source:ident<$($T:ident: $bound:path)?> for $ty:ty) => {
        impl<$($T: $bound)?> ComesFrom<$source<$($T)?>> for $ty {}
    };
}

sources! {
    first ReadResource<T: Resource> for &T {
        Own = (), Shared = Res<'static, T>;
        fn lend['w](_: (), resource: Res<'w, T>) -> &'a T { resource }
    }
    first WriteResource<T: Resource<Mutability = Mutable>> for &mut T {
        Own = (), Shared = ResMut<'static, T>;
        fn lend['w](_: (), resource: ResMut<'w, T>) -> &'a mut T { resource }
    }
    first OptionalResource<T: Resource> for Option<&T> {
        Own = (), Shared = Option<Res<'static, T>>;
        fn lend['w](_: (), resource: Option<Res<'w, T>>) -> Option<&'a T> { resource.as_deref() }
    }
    then OwnEntity<> for Entity {
        Own = Entity, Shared = ();
        fn lend[](entity: Entity, _: ()) -> Entity { *entity }
    }
    then ReadComponent<T: Component> for &T {
        Own = &'static T, Shared = ();
        fn lend['w](component: &'w T, _: ()) -> &'a T { component }
    }
    then WriteComponent<T: Component<Mutability = Mutable>> for &mut T {
        Own = &'static mut T, Shared = ();
        fn lend['w](component: Mut<'w, T>, _: ()) -> &'a mut T { component }
    }
    then TrackComponent<T: Component<Mutability = Mutable>> for &mut Mut<'_, T> {
        Own = &'static mut T, Shared = ();
        fn lend['w](component: Mut<'w, T>, _: ()) -> &'a mut Mut<'w, T> { component }
    }
    then OptionalComponent<T: Component> for Option<&T> {
        Own = Option<&'static T>, Shared = ();
        fn lend['w](component: Option<&'w T>, _: ()) -> Option<&'a T> { *component }
    }
    then OptionalTrackComponent<T: Component<Mutability = Mutable>> for &mut Option<Mut<'_, T>> {
        Own = Option<&'static mut T>, Shared = ();
        fn lend['w](component: Option<Mut<'w, T>>, _: ()) -> &'a mut Option<Mut<'w, T>> { component }
    }
    then ReadParam<T: SystemParam> for &T {
        Own = (), Shared = T;
        fn lend[Item](_: (), param: Item) -> &'a Item { param }
    }
    then WriteParam<T: SystemParam> for &mut T {
        Own = (), Shared = T;
        fn lend[Item](_: (), param: Item) -> &'a mut Item { param }
    }
    then OptionalParam<T: SystemParam> for Option<&T> {
        Own = (), Shared = Option<T>;
        fn lend[Item](_: (), param: Option<Item>) -> Option<&'a Item> { param.as_ref() }
    }
}

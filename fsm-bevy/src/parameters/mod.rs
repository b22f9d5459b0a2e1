//! What is fetched from the world for a machine's parameters, and the checks on them.

pub(crate) mod columns;
pub(crate) mod conflicts;
pub(crate) mod filters;
mod skipping;
mod sources;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::{SystemParam, SystemParamItem, SystemParamValidationError};

use self::columns::Columns;
use self::filters::NextParameter;
pub use self::skipping::RefuseSkipping;
pub use self::sources::{ComesFrom, Lend, Parameter, Probe, Source};

/// A parameter that the world could not give, as written, and why.
pub type Failure = (&'static str, SystemParamValidationError);

/// A machine's parameters as a list of any length: `(first, (second, ()))`.
pub trait Parameters: Copy + Send + Sync + 'static {
    type Own: Columns;
    type Shared: SystemParam + 'static;
    /// `Shared` with each parameter in a `Result`, so that an error can be given its name.
    type Unchecked: SystemParam + 'static;

    fn check<'w, 's>(
        self,
        shared: SystemParamItem<'w, 's, Self::Unchecked>,
    ) -> Result<Shared<'w, 's, Self>, Failure>;

    fn visit(self, visitor: &mut impl Visitor);
}

pub type Own<'w, 's, P> = <<P as Parameters>::Own as QueryData>::Item<'w, 's>;
pub type Shared<'w, 's, P> = SystemParamItem<'w, 's, <P as Parameters>::Shared>;

pub trait Visitor {
    fn visit<S: Source>(&mut self, text: &'static str);
}

impl Parameters for () {
    type Own = ();
    type Shared = ();
    type Unchecked = ();

    fn check<'w, 's>(self, (): SystemParamItem<'w, 's, ()>) -> Result<Shared<'w, 's, ()>, Failure> {
        Ok(())
    }

    fn visit(self, _: &mut impl Visitor) {}
}

impl<S: Source, Rest: Parameters> Parameters for (Parameter<S>, Rest) {
    type Own = (S::Own, Rest::Own);
    type Shared = (S::Shared, Rest::Shared);
    type Unchecked = (
        Local<'static, NextParameter>,
        Result<S::Shared, SystemParamValidationError>,
        Rest::Unchecked,
    );

    fn check<'w, 's>(
        self,
        (_, first, rest): SystemParamItem<'w, 's, Self::Unchecked>,
    ) -> Result<Shared<'w, 's, Self>, Failure> {
        Ok((first.map_err(|error| (self.0.text, error))?, self.1.check(rest)?))
    }

    fn visit(self, visitor: &mut impl Visitor) {
        visitor.visit::<S>(self.0.text);
        self.1.visit(visitor);
    }
}

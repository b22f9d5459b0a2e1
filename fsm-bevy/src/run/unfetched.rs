//! Reports the parameters that cannot be fetched. `task` completes "the machine cannot".

use std::fmt::Display;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryEntityError, WorldQuery};
use bevy_ecs::system::StaticSystemParam;

use super::Runner;
use crate::MachineComponent;
use crate::parameters::{Failure, Parameters, Shared, Source, Visitor};

impl<M: MachineComponent, E, P: Parameters, F> Runner<M, E, P, F> {
    /// The parameters that come from the world, unless one has failed.
    ///
    /// That is an error even where Bevy would skip a system, since a skipped machine would miss events
    /// and `exit` hooks.
    pub(super) fn check<'w, 's>(
        self,
        shared: StaticSystemParam<'w, 's, P::Unchecked>,
        commands: &mut Commands,
        task: &str,
    ) -> Option<Shared<'w, 's, P>> {
        let checked = self.parameters.check(shared.into_inner());
        let report = |(text, failure): Failure| {
            let error = unfetched::<M>(task, text, failure.message);
            commands.queue(|_: &mut World| Err::<(), _>(error));
        };
        checked.map_err(report).ok()
    }

    /// Reports the parameter whose component an entity lacks.
    #[cold]
    pub(super) fn report_missing(
        self,
        commands: &mut Commands,
        task: &'static str,
        error: QueryEntityError,
    ) {
        let parameters = self.parameters;
        // The archetype is still there when the command runs, though the entity may not be.
        commands.queue(move |world: &mut World| -> Result {
            let QueryEntityError::QueryDoesNotMatch(entity, archetype) = error else {
                return Err(error.into());
            };
            let mut search = Search { world, archetype, missing: None };
            parameters.visit(&mut search);
            let text = search.missing.ok_or(error)?;
            Err(unfetched::<M>(task, text, format!("entity {entity} has no such component")))
        });
    }
}

/// Finds the first parameter whose component an archetype lacks.
struct Search<'w> {
    world: &'w mut World,
    archetype: ArchetypeId,
    missing: Option<&'static str>,
}

impl Visitor for Search<'_> {
    fn visit<S: Source>(&mut self, text: &'static str) {
        let state = S::Own::init_state(self.world);
        let archetype = &self.world.archetypes()[self.archetype];
        if !S::Own::matches_component_set(&state, &|id| archetype.contains(id)) {
            self.missing.get_or_insert(text);
        }
    }
}

fn unfetched<M: MachineComponent>(task: &str, text: &str, cause: impl Display) -> BevyError {
    let machine = M::CHART.name;
    format!(
        "the machine `{machine}` cannot {task}, since its parameter `{text}` cannot be fetched: \
         {cause}; if that may happen, make the parameter an `Option`"
    )
    .into()
}

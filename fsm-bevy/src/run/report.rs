//! What a batch of calls has to tell the world: entries and exits, markers, and errors.

use std::fmt::Display;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryEntityError, WorldQuery};
use bevy_ecs::system::SystemParamValidationError;
use fsm_runtime::{Outcome, Timestamp};

use super::labels::Labels;
use crate::MachineComponent;
use crate::markers::{self, Markers};
use crate::parameters::{Parameters, Source, Visitor};
use crate::transitions::Journal;

/// Collects while machines run. Its commands must be applied before those of their hooks, so that
/// observers hear of each change before anything that follows from it.
pub(super) struct Report<'a> {
    labels: &'a Labels<'a>,
    _timestamp: Option<Timestamp>,
    machine: &'static str,
    journal: Journal,
    changed: Vec<Entity>,
    errors: Vec<BevyError>,
}

impl<'a> Report<'a> {
    pub fn new<M: MachineComponent>(labels: &'a Labels) -> Self {
        let journal = Journal::open();
        Self {
            labels,
            _timestamp: labels.timestamp(),
            machine: M::CHART.name,
            journal,
            changed: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Makes a call of an entity's machine, and says whether its states have changed.
    #[inline(always)]
    pub fn run(&mut self, entity: Entity, call: impl FnOnce() -> Result<Outcome>) -> bool {
        let _label = self.labels.label(entity);
        let (result, has_entries) = self.journal.watch(entity, call);
        // An inner machine from `fsm_runtime::fsm!` writes no journal, so the outcome counts too.
        let has_changed = has_entries || matches!(result, Ok(Outcome::Transitioned));
        if has_changed {
            self.note_change(entity);
        }
        if let Err(error) = result {
            self.note_error(entity, error);
        }
        has_changed
    }

    pub fn note_change(&mut self, entity: Entity) {
        self.changed.push(entity);
    }

    #[cold]
    pub fn note_error(&mut self, entity: Entity, error: BevyError) {
        let context = format!("in the machine `{}` of entity {entity}", self.machine);
        self.errors.extend(Err::<(), _>(error).context(context).err());
    }

    pub fn send(self, commands: &mut Commands) {
        self.send_after(commands, |_| {});
    }

    /// If any machine has changed, `prepare` runs before the observers.
    pub fn send_after(
        self,
        commands: &mut Commands,
        prepare: impl FnOnce(&mut World) + Send + 'static,
    ) {
        let Self { journal, changed, errors, .. } = self;
        let entries = journal.close();
        if !changed.is_empty() {
            commands.queue(move |world: &mut World| {
                prepare(world);
                // Triggering applies no commands, so nothing comes between two entries.
                entries.iter().for_each(|entry| entry.trigger(world));
                if !world.resource::<Markers>().is_empty() {
                    changed.iter().for_each(|&entity| markers::refresh(world, entity));
                }
            });
        }
        for error in errors {
            commands.queue(|_: &mut World| Err::<(), _>(error));
        }
    }
}

/// Reports a parameter that the world could not give. `task` completes "the machine cannot".
///
/// That is an error even where Bevy would skip a system, since a skipped machine would miss events
/// and `exit` hooks.
#[cold]
pub(super) fn report_failure<M: MachineComponent>(
    commands: &mut Commands,
    task: &str,
    (text, failure): (&'static str, &SystemParamValidationError),
) {
    let error = unfetched::<M>(task, text, &failure.message);
    commands.queue(|_: &mut World| Err::<(), _>(error));
}

/// Reports the parameter whose component an entity lacks.
#[cold]
pub(super) fn report_missing<M: MachineComponent>(
    commands: &mut Commands,
    task: &'static str,
    parameters: impl Parameters,
    error: QueryEntityError,
) {
    struct Search<'w>(&'w mut World, ArchetypeId, Option<&'static str>);
    impl Visitor for Search<'_> {
        fn visit<S: Source>(&mut self, text: &'static str) {
            let Self(world, archetype, missing) = self;
            let state = S::Own::init_state(world);
            if !S::Own::matches_component_set(&state, &|id| {
                world.archetypes()[*archetype].contains(id)
            }) {
                missing.get_or_insert(text);
            }
        }
    }
    // The archetype is still there when the command runs, though the entity may not be.
    commands.queue(move |world: &mut World| -> Result {
        let QueryEntityError::QueryDoesNotMatch(entity, archetype) = error else {
            return Err(error.into());
        };
        let mut search = Search(world, archetype, None);
        parameters.visit(&mut search);
        let text = search.2.ok_or(error)?;
        Err(unfetched::<M>(task, text, format!("entity {entity} has no such component")))
    });
}

fn unfetched<M: MachineComponent>(task: &str, text: &str, cause: impl Display) -> BevyError {
    let machine = M::CHART.name;
    format!(
        "the machine `{machine}` cannot {task}, since its parameter `{text}` cannot be fetched: \
         {cause}; if that may happen, make the parameter an `Option`"
    )
    .into()
}

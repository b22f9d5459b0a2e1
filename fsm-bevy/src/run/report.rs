//! What a batch of calls has to tell the world: entries and exits, markers, and errors.

use bevy_ecs::prelude::*;
use fsm_runtime::{Outcome, Timestamp};

use super::labels::Labels;
use crate::MachineComponent;
use crate::journal::Journal;
use crate::markers::{self, Markers};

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
    // Most calls change nothing, and then the entity is not even read from its column.
    #[inline(always)]
    pub fn run(&mut self, entity: &Entity, call: impl FnOnce() -> Result<Outcome>) -> bool {
        let _label = self.labels.label(entity);
        let result = call();
        // An inner machine from `fsm_runtime::fsm!` writes no journal, so the outcome counts too.
        let has_changed = self.journal.has_news() || matches!(result, Ok(Outcome::Transitioned));
        if has_changed {
            self.journal.sign(*entity);
            self.note_change(*entity);
        }
        if let Err(error) = result {
            self.note_error(*entity, error);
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

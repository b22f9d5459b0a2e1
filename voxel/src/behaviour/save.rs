//! The saved form of what goes on in a world outside its chunks.

use std::time::Duration;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::activity::{Action, Change};
use super::ticks::Random;
use super::{Message, from_cbor, to_cbor};
use crate::{Error, Registry, World};

#[derive(Serialize, Deserialize)]
struct Saved {
    time: Duration,
    seed: u64,
    random: Random,
    behind: bool,
    changes: Vec<([i32; 3], [i32; 3], SavedAction)>,
}

#[derive(Serialize, Deserialize)]
enum SavedAction {
    Set(String),
    Placed,
    Neighbour,
    RandomTick,
    /// With a kind of block whose machine takes events of its type.
    Event(String, Vec<u8>),
}

impl World {
    /// The world's time, its random numbers and the changes that are waiting, to be saved along
    /// with its chunks.
    ///
    /// # Errors
    /// If an event refuses to be serialized.
    pub fn save_activity(&self) -> Result<Vec<u8>, Error> {
        let activity = &self.activity;
        let mut changes = Vec::new();
        for change in activity.parked.values().flatten().chain(&activity.queue) {
            let action =
                save(&change.action, self.registry()).transpose().map_err(Error::Activity)?;
            changes.extend(action.map(|action| (change.pos.into(), change.source.into(), action)));
        }
        let saved = Saved {
            time: activity.time,
            seed: activity.seed,
            random: activity.random,
            behind: activity.behind,
            changes,
        };
        to_cbor(&saved).map_err(Error::Activity)
    }

    /// Goes on from what [`save_activity`](Self::save_activity) gave. An event for a kind of block
    /// that has no machine any more is dropped.
    ///
    /// # Errors
    /// If the bytes are damaged, or an event no longer fits its type.
    pub fn load_activity(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let saved: Saved = from_cbor(bytes).map_err(Error::Activity)?;
        let mut changes = Vec::new();
        for (pos, source, action) in saved.changes {
            let (pos, source) = (IVec3::from(pos), IVec3::from(source));
            changes.extend(load(action, self.registry())?.map(|action| Change {
                pos,
                source,
                action,
            }));
        }
        let activity = &mut self.activity;
        (activity.time, activity.seed, activity.random) = (saved.time, saved.seed, saved.random);
        (activity.queue, activity.behind) = (changes.into(), saved.behind);
        activity.parked.clear();
        Ok(())
    }
}

/// Gives `None` for an event that no machine takes.
fn save(action: &Action, registry: &Registry) -> Option<Result<SavedAction, String>> {
    Some(Ok(match action {
        Action::Set(block) => SavedAction::Set(registry.name(*block).to_owned()),
        Action::Tell(Message::Placed) => SavedAction::Placed,
        Action::Tell(Message::Neighbour) => SavedAction::Neighbour,
        Action::Tell(Message::RandomTick) => SavedAction::RandomTick,
        Action::Tell(Message::Event(event)) => {
            return registry.roles().find_map(|(block, role)| {
                Some(
                    (role.save_event)(event)?
                        .map(|bytes| SavedAction::Event(registry.kind(block).to_owned(), bytes)),
                )
            });
        }
    }))
}

fn load(action: SavedAction, registry: &Registry) -> Result<Option<Action>, Error> {
    Ok(Some(match action {
        SavedAction::Set(name) => Action::Set(registry.intern(&name)?),
        SavedAction::Placed => Action::Tell(Message::Placed),
        SavedAction::Neighbour => Action::Tell(Message::Neighbour),
        SavedAction::RandomTick => Action::Tell(Message::RandomTick),
        SavedAction::Event(kind, bytes) => {
            let Some((_, role)) = registry.roles().find(|&(block, _)| registry.kind(block) == kind)
            else {
                return Ok(None);
            };
            let event = (role.load_event)(&bytes)
                .map_err(|cause| Error::Activity(format!("an event for `{kind}`: {cause}")))?;
            Action::Tell(Message::Event(event))
        }
    }))
}

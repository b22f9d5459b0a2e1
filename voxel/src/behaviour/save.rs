//! The saved form of what goes on in a world outside its chunks.

use std::time::Duration;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::mailbox::{Body, Mailbox, Message, Notice};
use super::outbox::{Outbox, Payload, Reason, Undelivered, Value};
use crate::cbor::{from_cbor, to_cbor};
use crate::random::Random;
use crate::registry::Intern;
use crate::tile::LooseTile;
use crate::{BlockId, Bounds, ChunkPos, Error, Registry, TileData, World};

/// The name of a type, and each emitted value of it with the position of its block.
type SavedChannel = (String, Vec<(IVec3, Vec<u8>)>);

#[derive(Serialize, Deserialize)]
struct Saved {
    time: Duration,
    seed: u64,
    random: Random,
    /// Each with its position, its source, and the block that it is meant for.
    #[serde(default)]
    messages: Vec<(IVec3, IVec3, Option<String>, SavedBody)>,
    /// Each tile entity that a hook has removed, with its position and its block.
    #[serde(default)]
    dropped: Vec<(IVec3, String, TileData)>,
    #[serde(default)]
    emitted: Vec<SavedChannel>,
    #[serde(default)]
    undelivered: Vec<(IVec3, IVec3, SavedBody, Reason)>,
    #[serde(default)]
    discarded: u64,
    /// Format 1: the messages, and whether some were over the budget.
    #[serde(default, skip_serializing)]
    changes: Vec<(IVec3, IVec3, SavedBody)>,
    #[serde(default, skip_serializing)]
    behind: bool,
}

#[derive(Serialize, Deserialize)]
enum SavedBody {
    Start,
    Placed,
    Neighbour,
    RandomTick,
    ChunkStart,
    /// With a kind of block whose machine takes events of its type.
    Event(String, Vec<u8>),
    /// A write that lands only on air.
    Write(String),
    /// A write that replaces anything.
    Set(String),
}

/// A saved activity that was read, and has yet to be given to its world.
pub(crate) struct LoadedActivity {
    time: Duration,
    seed: u64,
    random: Random,
    messages: Vec<Message>,
    dropped: Vec<(IVec3, BlockId, LooseTile)>,
    emitted: Vec<SavedChannel>,
    undelivered: Vec<Undelivered>,
    discarded: u64,
}

impl World {
    /// All that is to be saved along with the world's chunks: its time, its random numbers, the
    /// messages that are waiting, and whatever the game has yet to take.
    ///
    /// # Errors
    /// If an event, a value or a tile entity cannot be serialized, or could not be loaded again.
    pub fn save_activity(&self) -> Result<Vec<u8>, Error> {
        let (activity, registry) = (&self.activity, &**self.registry());
        let name = |block| registry.name(block).to_owned();
        let mut saved = Saved {
            time: activity.time,
            seed: activity.seed,
            random: activity.random,
            messages: Vec::new(),
            dropped: Vec::new(),
            emitted: Vec::new(),
            undelivered: Vec::new(),
            discarded: activity.outbox.discarded,
            changes: Vec::new(),
            behind: false,
        };
        let queued = activity.backlog.iter().chain(activity.chain.iter());
        for Message { pos, source, kind, body } in activity.parked.iter().chain(queued) {
            let body = save_body(body, registry)
                .map_err(|cause| Error::Activity(format!("an event for {pos}: {cause}")))?;
            saved.messages.push((*pos, *source, kind.map(name), body));
        }
        for (pos, block, tile) in &activity.dropped {
            saved.dropped.push((*pos, name(*block), tile.save(*pos, registry.kind(*block))?));
        }
        for channel in activity.outbox.channels.iter().filter(|it| !it.values.items.is_empty()) {
            let values = channel.values.items.iter().map(|(pos, value)| match value {
                Value::Live(value) => Ok((*pos, (**value).save()?)),
                Value::Saved(bytes) => Ok((*pos, bytes.clone())),
            });
            let values = values.collect::<Result<_, String>>().map_err(|cause| {
                Error::Activity(format!("an emitted `{}`: {cause}", channel.name))
            })?;
            saved.emitted.push((channel.name.clone(), values));
        }
        for Undelivered { pos, source, payload, reason } in &activity.outbox.undelivered.items {
            // An event of a type that no block takes has no saved form.
            match save_payload(payload, registry) {
                Ok(body) => saved.undelivered.push((*pos, *source, body, reason.clone())),
                Err(_) => saved.discarded = saved.discarded.saturating_add(1),
            }
        }
        to_cbor(&saved).map_err(Error::Activity)
    }

    /// Goes on from what [`save_activity`](Self::save_activity) gave, in the place of this world's
    /// own activity. An event that no longer fits its type is [undelivered](Self::take_undelivered).
    ///
    /// # Errors
    /// If the bytes are damaged.
    pub fn load_activity(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let loaded =
            LoadedActivity::read(bytes, self.registry(), &|name| self.registry().intern(name))?;
        let activity = &mut self.activity;
        (activity.chain, activity.backlog, activity.parked) = Default::default();
        (activity.dropped, activity.outbox) = (Vec::new(), Outbox::default());
        self.add_activity(loaded);
        Ok(())
    }

    /// Takes over a saved clock, and adds the saved messages to those of this world.
    pub(crate) fn add_activity(&mut self, loaded: LoadedActivity) {
        let activity = &mut self.activity;
        (activity.time, activity.seed, activity.random) = (loaded.time, loaded.seed, loaded.random);
        // The next update parks those whose chunks do not run.
        let own = std::mem::replace(&mut activity.backlog, Mailbox::in_order(loaded.messages));
        activity.dropped.extend(loaded.dropped);
        let outbox = &mut activity.outbox;
        for (name, values) in loaded.emitted {
            let values = values.into_iter().map(|(pos, bytes)| (pos, Value::Saved(bytes)));
            outbox.find_or_add(name, |_| true).values.items.extend(values);
        }
        outbox.undelivered.items.extend(loaded.undelivered);
        outbox.discarded = outbox.discarded.saturating_add(loaded.discarded);
        self.add_to_backlog(own);
        self.advance_revision();
    }
}

impl LoadedActivity {
    pub fn read(bytes: &[u8], registry: &Registry, intern: Intern) -> Result<Self, Error> {
        let saved: Saved = from_cbor(bytes).map_err(Error::Activity)?;
        let mut loaded = Self {
            time: saved.time,
            seed: saved.seed,
            random: saved.random,
            messages: Vec::new(),
            dropped: Vec::new(),
            emitted: saved.emitted,
            undelivered: Vec::new(),
            discarded: saved.discarded,
        };
        for (pos, source, body, reason) in saved.undelivered {
            if let (Body::Sent(payload), _) = load_body(body, registry, intern)? {
                loaded.undelivered.push(Undelivered { pos, source, payload, reason });
            }
        }
        let of_format_1 = saved.changes.into_iter().map(|(pos, source, body)| match body {
            // Unless it was over the budget, it waited for a chunk that its hook could not see.
            SavedBody::Set(name) if !saved.behind && ChunkPos::of(pos) != ChunkPos::of(source) => {
                (pos, source, None, SavedBody::Write(name))
            }
            body => (pos, source, None, body),
        });
        for (pos, source, block, body) in of_format_1.chain(saved.messages) {
            let block = block.map(|name| intern(&name)).transpose()?;
            let kind = block.map(|block| registry.first_of_kind(block));
            match load_body(body, registry, intern)? {
                (Body::Sent(payload), Some(cause)) => {
                    let reason = Reason::Unfit(cause);
                    loaded.undelivered.push(Undelivered { pos, source, payload, reason });
                }
                (Body::Notice(_), _) if !Bounds::WORLD.contains(pos) => {}
                (body, _) => loaded.messages.push(Message { pos, source, kind, body }),
            }
        }
        for (pos, name, data) in saved.dropped {
            let block = intern(&name)?;
            // It is on its way to the game, which can still be given its bytes.
            let machine = registry.revive(pos, block, &data).ok().flatten();
            let tile = LooseTile::new(machine, data);
            loaded.dropped.push((pos, block, tile));
        }
        Ok(loaded)
    }
}

fn save_body(body: &Body, registry: &Registry) -> Result<SavedBody, String> {
    Ok(match body {
        Body::Notice(Notice::Start) => SavedBody::Start,
        Body::Notice(Notice::Placed) => SavedBody::Placed,
        Body::Notice(Notice::Neighbour) => SavedBody::Neighbour,
        Body::Notice(Notice::RandomTick) => SavedBody::RandomTick,
        Body::Notice(Notice::ChunkStart) => SavedBody::ChunkStart,
        Body::Sent(payload) => save_payload(payload, registry)?,
        Body::Overwrite(block) => SavedBody::Set(registry.name(*block).to_owned()),
    })
}

fn save_payload(payload: &Payload, registry: &Registry) -> Result<SavedBody, String> {
    match payload {
        Payload::Event(event) => {
            let taker = registry.machine_taking((**event).type_id());
            let (block, vtable) = taker.ok_or("no block takes events of its type")?;
            Ok(SavedBody::Event(registry.kind(block).to_owned(), (vtable.save_event)(event)?))
        }
        Payload::Block(block) => Ok(SavedBody::Write(registry.name(*block).to_owned())),
        Payload::Saved { name, bytes } => Ok(SavedBody::Event(name.to_string(), bytes.to_vec())),
        Payload::Discarded(_) => Err("nothing is left of it".into()),
    }
}

/// Also gives the cause if an event no longer fits its type. One for a kind of block that has no
/// machine in this program stays as bytes, so that a tool can load and save a world that it does
/// not run.
fn load_body(
    body: SavedBody,
    registry: &Registry,
    intern: Intern,
) -> Result<(Body, Option<String>), Error> {
    let body = match body {
        SavedBody::Start => Body::Notice(Notice::Start),
        SavedBody::Placed => Body::Notice(Notice::Placed),
        SavedBody::Neighbour => Body::Notice(Notice::Neighbour),
        SavedBody::RandomTick => Body::Notice(Notice::RandomTick),
        SavedBody::ChunkStart => Body::Notice(Notice::ChunkStart),
        SavedBody::Write(name) => Body::Sent(Payload::Block(intern(&name)?)),
        SavedBody::Set(name) => Body::Overwrite(intern(&name)?),
        SavedBody::Event(kind, bytes) => {
            let taker = registry.machine_called(&kind);
            match taker.map(|(_, vtable)| (vtable.load_event)(&bytes)) {
                Some(Ok(event)) => Body::Sent(Payload::Event(event)),
                unread => {
                    let payload = Payload::Saved { name: kind.into(), bytes: bytes.into() };
                    return Ok((Body::Sent(payload), unread.and_then(Result::err)));
                }
            }
        }
    };
    Ok((body, None))
}

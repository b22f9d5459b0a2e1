//! What waits for the game to take it: the values that hooks emit, and what could not be delivered.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;
use std::fmt;

use glam::IVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cbor::{from_cbor, to_loadable};
use crate::{BlockId, World};

/// An event or a write that could not arrive: see [`World::take_undelivered`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Undelivered {
    /// Where it was going.
    pub pos: IVec3,
    /// The block that sent it. For an event of the game's own it is `pos`.
    pub source: IVec3,
    /// What it was.
    pub payload: Payload,
    /// Why it did not arrive.
    pub reason: Reason,
}

impl fmt::Display for Undelivered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pos, payload, reason, .. } = self;
        match payload {
            Payload::Discarded(_) => write!(f, "dropped {payload}: {reason}"),
            _ => write!(f, "{payload} did not arrive at {pos}: {reason}"),
        }
    }
}

impl std::error::Error for Undelivered {}

/// The contents of an [`Undelivered`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Payload {
    /// An event, to downcast.
    Event(Box<dyn Any + Send + Sync>),
    /// A block that a hook wrote.
    Block(BlockId),
    /// An event or an emitted value from a save, which this program has no type for.
    Saved {
        /// The kind of block that took such events, or the name of the value's type.
        name: Box<str>,
        /// Its CBOR.
        bytes: Box<[u8]>,
    },
    /// This many events, writes or values, of which nothing else was kept.
    Discarded(u64),
}

impl fmt::Display for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(_) => f.write_str("an event"),
            Self::Block(_) => f.write_str("a block"),
            Self::Saved { name, .. } => write!(f, "a saved event or value of `{name}`"),
            Self::Discarded(count) => write!(f, "{count} of the oldest events, writes and values"),
        }
    }
}

/// Why something is [`Undelivered`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The position is outside [`Bounds::WORLD`](crate::Bounds::WORLD).
    #[error("that is outside the world")]
    OutsideWorld,
    /// The block has no machine that runs.
    #[error("the block there has no machine")]
    NoMachine,
    /// The block's machine has another type of events.
    #[error("the block there takes events of another type")]
    WrongType,
    /// The block was replaced while the event waited.
    #[error("the block there has become another kind")]
    BlockChanged,
    /// A write waited for its chunk, which turned out to have a block there.
    #[error("there is a block already")]
    Occupied,
    /// It was past [`World::MESSAGE_LIMIT`] or [`World::CHUNK_MESSAGE_LIMIT`].
    #[error("too many events and writes are waiting")]
    TooMany,
    /// It was saved, and its type has changed since.
    #[error("it no longer fits its type: {0}")]
    Unfit(String),
    /// The game left more than [`World::OUTBOX_LIMIT`] lying.
    #[error("the game did not take them")]
    NotTaken,
}

/// A value that a hook has emitted.
pub(super) trait AnyValue: Any + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn save(&self) -> Result<Vec<u8>, String>;
}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> AnyValue for T {
    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }

    fn save(&self) -> Result<Vec<u8>, String> {
        to_loadable::<T>(self)
    }
}

pub(super) enum Value {
    Live(Box<dyn AnyValue>),
    Saved(Vec<u8>),
}

/// A queue that the game may never empty.
pub(super) struct Tray<T> {
    pub items: VecDeque<T>,
    /// How many were there when the last update began.
    old: usize,
}

impl<T> Default for Tray<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), old: 0 }
    }
}

impl<T> Tray<T> {
    /// Discards the oldest items past the limit, and counts them. Those of the last frame stay,
    /// however many they are, so a game that takes them in each frame misses none.
    fn trim(&mut self) -> u64 {
        let excess = self.items.len().saturating_sub(World::OUTBOX_LIMIT).min(self.old);
        self.items.drain(..excess);
        self.old = self.items.len();
        excess as u64
    }
}

/// The emitted values of one type.
pub(super) struct Channel {
    /// `None` while only a save has named the type.
    id: Option<TypeId>,
    pub name: String,
    pub values: Tray<(IVec3, Value)>,
}

#[derive(Default)]
pub(super) struct Outbox {
    pub channels: Vec<Channel>,
    pub undelivered: Tray<Undelivered>,
    pub discarded: u64,
}

impl Outbox {
    pub fn hand_back(&mut self, pos: IVec3, source: IVec3, payload: Payload, reason: Reason) {
        self.undelivered.items.push_back(Undelivered { pos, source, payload, reason });
    }

    pub fn emit(&mut self, pos: IVec3, value: Box<dyn AnyValue>) {
        let channel = self.channel((&*value as &dyn Any).type_id(), (*value).type_name());
        channel.values.items.push_back((pos, Value::Live(value)));
    }

    fn channel(&mut self, id: TypeId, type_name: &str) -> &mut Channel {
        if let Some(found) = self.channels.iter().position(|channel| channel.id == Some(id)) {
            return &mut self.channels[found];
        }
        let channel = self.find_or_add(without_modules(type_name), |channel| channel.id.is_none());
        channel.id = Some(id);
        channel
    }

    pub fn find_or_add(&mut self, name: String, fits: fn(&Channel) -> bool) -> &mut Channel {
        let found = self.channels.iter().position(|channel| channel.name == name && fits(channel));
        let index = found.unwrap_or(self.channels.len());
        if found.is_none() {
            self.channels.push(Channel { id: None, name, values: Tray::default() });
        }
        &mut self.channels[index]
    }

    pub fn trim(&mut self) {
        let values: u64 = self.channels.iter_mut().map(|channel| channel.values.trim()).sum();
        self.discarded = self.discarded.saturating_add(values + self.undelivered.trim());
    }

    pub fn lens(&self) -> Vec<usize> {
        let values = self.channels.iter().map(|channel| channel.values.items.len());
        [self.undelivered.items.len()].into_iter().chain(values).collect()
    }

    /// Forgets what came after [`lens`](Self::lens) gave these.
    pub fn truncate(&mut self, lens: &[usize]) {
        self.undelivered.items.truncate(lens[0]);
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.values.items.truncate(lens.get(index + 1).copied().unwrap_or(0));
        }
    }
}

/// `Vec<Item>` for `alloc::vec::Vec<game::Item>`, so that a save outlives the moving of a type.
fn without_modules(type_name: &str) -> String {
    let paths = type_name.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}

impl World {
    /// How many values of one type, and how many [`Undelivered`], are kept for a game that does not
    /// take them. Older ones are only counted, once they have lain through a whole frame.
    pub const OUTBOX_LIMIT: usize = 1 << 14;

    /// Takes the values of one type that hooks have [emitted](crate::Site::emit), oldest first,
    /// each with the position of its block. Those that are not taken are saved with the world.
    pub fn take_emitted<T>(&mut self) -> Vec<(IVec3, T)>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let outbox = &mut self.activity.outbox;
        let channel = outbox.channel(TypeId::of::<T>(), type_name::<T>());
        let values = std::mem::take(&mut channel.values).items;
        let mut taken = Vec::with_capacity(values.len());
        for (pos, value) in values {
            match value {
                Value::Live(value) => {
                    let value = (value as Box<dyn Any>).downcast();
                    taken.push((pos, *value.expect("a channel holds one type")));
                }
                Value::Saved(bytes) => match from_cbor(&bytes) {
                    Ok(value) => taken.push((pos, value)),
                    Err(cause) => {
                        let name = without_modules(type_name::<T>()).into();
                        let payload = Payload::Saved { name, bytes: bytes.into() };
                        outbox.hand_back(pos, pos, payload, Reason::Unfit(cause));
                    }
                },
            }
        }
        taken
    }

    /// Takes the events and writes that could not arrive, oldest first. Those that are not taken
    /// are saved with the world.
    pub fn take_undelivered(&mut self) -> Vec<Undelivered> {
        let outbox = &mut self.activity.outbox;
        if let count @ 1.. = std::mem::take(&mut outbox.discarded) {
            let nowhere = IVec3::ZERO;
            outbox.hand_back(nowhere, nowhere, Payload::Discarded(count), Reason::NotTaken);
        }
        std::mem::take(&mut outbox.undelivered).items.into()
    }
}

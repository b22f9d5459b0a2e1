//! Messages for blocks, and the queues in which they wait.
//!
//! A queue is bounded: equal notices merge, so there are a few for each block at most, and
//! everything else counts towards a limit.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::outbox::Payload;
use crate::{BlockId, ChunkPos, World};

/// What the world itself tells a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    /// Its tile entity or its timers are to start, unless they have.
    Start,
    Placed,
    Neighbour,
    RandomTick,
    ChunkStart,
}

pub(super) enum Body {
    Notice(Notice),
    /// An event, or a block that is to be written over air.
    Sent(Payload),
    /// A write that waited in a world of format 1, and replaces whatever is there.
    Overwrite(BlockId),
}

pub(super) struct Message {
    pub pos: IVec3,
    pub source: IVec3,
    /// The kind of block that it is meant for, if its chunk was loaded when it was posted.
    pub kind: Option<BlockId>,
    pub body: Body,
}

impl Message {
    /// What tells a notice from those that it does not merge with.
    #[inline]
    fn notice_key(&self) -> Option<[u64; 2]> {
        let Body::Notice(notice) = self.body else {
            return None;
        };
        let side = self.source.wrapping_sub(self.pos) & 3;
        let detail = (notice as i32) << 6 | side.x << 4 | side.y << 2 | side.z;
        let kind = i32::from(self.kind.unwrap_or_default().0);
        let pair = |high: i32, low: i32| u64::from(high as u32) << 32 | u64::from(low as u32);
        Some([pair(self.pos.x, self.pos.z), pair(self.pos.y, detail << 16 | kind)])
    }
}

#[derive(Default)]
pub(super) struct Mailbox {
    queue: VecDeque<Message>,
    notices: FxHashSet<[u64; 2]>,
}

impl Mailbox {
    /// How many entries an empty mailbox keeps room for.
    const SPARE: usize = 64;

    /// A mailbox with these messages, in this order.
    pub fn in_order(mut messages: Vec<Message>) -> Self {
        let mut notices = FxHashSet::default();
        messages.retain(|message| message.notice_key().is_none_or(|key| notices.insert(key)));
        Self { queue: messages.into(), notices }
    }

    /// Adds a message, unless an equal notice waits already. A `Start` goes first.
    #[inline]
    pub fn push(&mut self, message: Message) {
        if message.notice_key().is_none_or(|key| self.notices.insert(key)) {
            match message.body {
                Body::Notice(Notice::Start) => self.queue.push_front(message),
                _ => self.queue.push_back(message),
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Message> {
        let message = self.queue.pop_front()?;
        message.notice_key().inspect(|key| _ = self.notices.remove(key));
        Some(message)
    }

    pub fn starts_next(&self) -> bool {
        self.queue.front().is_some_and(|next| matches!(next.body, Body::Notice(Notice::Start)))
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// How many of its messages are events and writes.
    pub fn sent(&self) -> usize {
        self.queue.len() - self.notices.len()
    }

    /// Whether it would refuse this message.
    #[inline]
    pub fn is_full_for(&self, message: &Message) -> bool {
        matches!(message.body, Body::Sent(_)) && self.sent() >= World::MESSAGE_LIMIT
    }

    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.queue.iter()
    }

    /// Forgets the latest messages.
    pub fn truncate(&mut self, len: usize) {
        for message in self.queue.drain(len.min(self.queue.len())..) {
            message.notice_key().inspect(|key| _ = self.notices.remove(key));
        }
    }

    /// Gives back the memory of a burst that is over.
    #[inline]
    pub fn shrink(&mut self) {
        if self.queue.is_empty() && self.queue.capacity() > Self::SPARE {
            *self = Self::default();
        }
    }
}

/// The messages for chunks that do not run.
#[derive(Default)]
pub(super) struct Parked {
    chunks: BTreeMap<ChunkPos, Mailbox>,
    /// The events and writes in all of them.
    sent: usize,
}

impl Parked {
    /// Gives the message back if there is no room for it.
    pub fn push(&mut self, message: Message) -> Option<Message> {
        let chunk = ChunkPos::of(message.pos);
        if matches!(message.body, Body::Sent(_)) {
            let here = self.chunks.get(&chunk).map_or(0, Mailbox::sent);
            if here >= World::CHUNK_MESSAGE_LIMIT || self.sent >= World::MESSAGE_LIMIT {
                return Some(message);
            }
        }
        self.sent += usize::from(!matches!(message.body, Body::Notice(_)));
        self.chunks.entry(chunk).or_default().push(message);
        None
    }

    pub fn take(&mut self, chunk: ChunkPos) -> Option<Mailbox> {
        self.chunks.remove(&chunk).inspect(|mailbox| self.sent -= mailbox.sent())
    }

    /// How many messages wait for each chunk.
    pub fn lens(&self) -> impl Iterator<Item = (ChunkPos, usize)> {
        self.chunks.iter().map(|(&chunk, mailbox)| (chunk, mailbox.len()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.chunks.values().flat_map(Mailbox::iter)
    }

    /// Forgets the messages that came after [`lens`](Self::lens) gave these.
    pub fn truncate(&mut self, lens: &BTreeMap<ChunkPos, usize>) {
        self.chunks.retain(|chunk, mailbox| {
            mailbox.truncate(lens.get(chunk).copied().unwrap_or(0));
            !mailbox.is_empty()
        });
        self.sent = self.chunks.values().map(Mailbox::sent).sum();
    }
}

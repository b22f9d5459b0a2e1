//! What a block's hooks can see and ask for, and how that is done as their step ends.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use glam::IVec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::mailbox::{Body, Message, Notice};
use super::outbox::{AnyValue, Payload, Reason};
use super::vtable::{AnyEvent, Target};
use crate::random::Random;
use crate::world::Attachments;
use crate::{BlockId, Bounds, World};

/// The context of a block's machine: where it stands, and the world around it.
///
/// A step is one transaction. Its hooks read the world as it was when the step began, and ask for
/// changes. Those are made in order as the step ends, before any other block runs.
pub struct Site<'a> {
    world: &'a World,
    pos: IVec3,
    source: IVec3,
    random: Random,
    requests: Vec<Request>,
}

pub(super) enum Request {
    Set(IVec3, BlockId),
    Send(IVec3, AnyEvent),
    Move { from: IVec3, to: IVec3 },
    Swap(IVec3, IVec3),
    Emit(Box<dyn AnyValue>),
}

impl<'a> Site<'a> {
    /// The block's position.
    pub fn pos(&self) -> IVec3 {
        self.pos
    }

    /// Where the event came from: the neighbour that changed, or the block that sent it. For any
    /// other it is [`pos`](Self::pos).
    pub fn source(&self) -> IVec3 {
        self.source
    }

    /// The positions of the block's six neighbours.
    pub fn neighbours(&self) -> [IVec3; 6] {
        crate::SIDES.map(|side| self.pos + side)
    }

    /// The world, to read. It does not show the step that this block's own machine is taking: a
    /// stateful block reads as it was, and a tile entity as absent.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The block at a position, or `None` if its chunk is not loaded. A block that runs by itself
    /// always gets an answer within 16 blocks.
    #[inline]
    pub fn get(&self, pos: IVec3) -> Option<BlockId> {
        self.world.known_block(pos)
    }

    /// A random number in `0.0..1.0`, from the world's [seed](World::set_seed).
    pub fn random(&mut self) -> f32 {
        self.random.next_unit()
    }

    /// Asks for a block to be put at a position. If that chunk is not loaded, the write waits for
    /// it and lands only on air; otherwise it is [undelivered](World::take_undelivered).
    ///
    /// # Panics
    /// If the id is from another registry.
    #[inline]
    pub fn set(&mut self, pos: IVec3, block: BlockId) {
        assert!(self.world.registry().contains(block), "{}", crate::Error::UnknownBlock(block));
        self.requests.push(Request::Set(pos, block));
    }

    /// Asks for an event to be [sent](World::send) to a position.
    pub fn send(&mut self, pos: IVec3, event: impl Any + Send + Sync) {
        self.requests.push(Request::Send(pos, Box::new(event)));
    }

    /// Asks for a block to be moved with its tile entity and its timers. It replaces what is at
    /// `to`, and leaves air.
    ///
    /// Returns `false`, and asks for nothing, if either place is outside the world or not loaded.
    pub fn move_block(&mut self, from: IVec3, to: IVec3) -> bool {
        self.request_between(from, to, Request::Move { from, to })
    }

    /// Like [`move_block`](Self::move_block), but the two blocks change places.
    pub fn swap(&mut self, a: IVec3, b: IVec3) -> bool {
        self.request_between(a, b, Request::Swap(a, b))
    }

    fn request_between(&mut self, a: IVec3, b: IVec3, request: Request) -> bool {
        let is_there = |pos| Bounds::WORLD.contains(pos) && self.get(pos).is_some();
        let is_possible = is_there(a) && is_there(b);
        if is_possible && a != b {
            self.requests.push(request);
        }
        is_possible
    }

    /// Hands the game a value, such as a drop or a sound: see [`World::take_emitted`].
    pub fn emit(&mut self, value: impl Serialize + DeserializeOwned + Send + Sync + 'static) {
        self.requests.push(Request::Emit(Box::new(value)));
    }
}

impl fmt::Debug for Site<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut site = f.debug_struct("Site");
        site.field("pos", &self.pos).field("source", &self.source).finish_non_exhaustive()
    }
}

impl World {
    /// Runs a machine's code at a position. The caller stores the machine, and then calls
    /// [`end_step`](Self::end_step).
    #[inline]
    pub(super) fn at_site<R>(
        &mut self,
        pos: IVec3,
        source: IVec3,
        run: impl FnOnce(&mut Site) -> R,
    ) -> R {
        let mut requests = std::mem::take(&mut self.activity.requests);
        // A step that panicked may have left some.
        requests.clear();
        let _label = fsm_runtime::label(format_args!("block at {pos}"));
        let _timestamp = fsm_runtime::timestamp(|| Duration::from_nanos(self.activity.clock));
        let mut site = Site { world: self, pos, source, random: self.activity.random, requests };
        let result = run(&mut site);
        let Site { random, requests, .. } = site;
        (self.activity.random, self.activity.requests) = (random, requests);
        result
    }

    /// Does what the hooks of the block at `source` have asked for. No machine runs meanwhile.
    #[inline]
    pub(super) fn end_step(&mut self, source: IVec3) {
        if self.activity.requests.is_empty() {
            return;
        }
        let mut requests = std::mem::take(&mut self.activity.requests);
        for request in requests.drain(..) {
            match request {
                Request::Set(pos, block) => self.write_for_hook(pos, source, block),
                Request::Send(pos, event) => self.post_event(pos, source, event),
                Request::Move { from, to } => {
                    let (moved, (replaced, attachments)) = (self.lift(from), self.lift(to));
                    self.activity.drop_tile(to, replaced, attachments.tile);
                    self.put_down(from, Default::default());
                    self.put_down(to, moved);
                }
                Request::Swap(a, b) => {
                    let (first, second) = (self.lift(a), self.lift(b));
                    self.put_down(a, second);
                    self.put_down(b, first);
                }
                Request::Emit(value) => self.activity.outbox.emit(source, value),
            }
        }
        self.activity.requests = requests;
    }

    pub(super) fn write_for_hook(&mut self, pos: IVec3, source: IVec3, block: BlockId) {
        let payload = Payload::Block(block);
        if !Bounds::WORLD.contains(pos) {
            return self.activity.outbox.hand_back(pos, source, payload, Reason::OutsideWorld);
        }
        if self.known_block(pos).is_none() {
            return self.park(Message { pos, source, kind: None, body: Body::Sent(payload) });
        }
        let (old, has_effects) = self.write(pos, block).expect("both were checked");
        if has_effects {
            let tile = self.follow_up(pos, old, block);
            self.activity.drop_tile(pos, old, tile);
            self.post_start(pos, block);
        }
    }

    /// Takes away all that belongs to a block, which stays until another is put down.
    fn lift(&mut self, pos: IVec3) -> (BlockId, Attachments) {
        self.remember(pos);
        let block = self.get(pos);
        (block, self.detach(pos, block))
    }

    fn put_down(&mut self, pos: IVec3, (block, attachments): (BlockId, Attachments)) {
        let (old, _) = self.write(pos, block).expect("the site checked the place");
        self.attach(pos, block, attachments);
        self.on_placed(pos, block, true);
        if old != block {
            self.tell_neighbours(pos);
        }
        self.post_start(pos, block);
    }

    /// A block that a hook has placed starts as soon as that step is over.
    fn post_start(&mut self, pos: IVec3, block: BlockId) {
        if self.registry().starts(block) {
            self.post_notice(Target { pos, source: pos, block }, Notice::Start);
        }
    }
}

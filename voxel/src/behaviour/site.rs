//! What a block's hooks can see and do.

use std::any::Any;

use glam::IVec3;

use super::Message;
use super::activity::{Action, Change};
use super::ticks::Random;
use crate::{BlockId, World};

/// The context of a block's machine: where it stands, and the world around it.
///
/// Hooks read the world as it is, and ask for changes. Those are made in order once the machine has
/// finished its step. One for a chunk that a streamed world has not loaded waits for that chunk,
/// and one for a place outside the world is dropped.
pub struct Site<'a> {
    world: &'a World,
    pos: IVec3,
    source: IVec3,
    random: Random,
    requests: Vec<Change>,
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

    /// A random number in `0.0..1.0`, from the world's [seed](World::set_seed).
    pub fn random(&mut self) -> f32 {
        self.random.next_unit()
    }

    /// Asks for a block to be put at a position.
    ///
    /// # Panics
    /// If the id is from another registry.
    pub fn set(&mut self, pos: IVec3, block: BlockId) {
        assert!(self.world.registry().contains(block), "{}", crate::Error::UnknownBlock(block));
        self.request(pos, Action::Set(block));
    }

    /// Asks for an event to be [sent](World::send) to a position.
    pub fn send(&mut self, pos: IVec3, event: impl Any + Send + Sync) {
        self.request(pos, Action::Tell(Message::Event(Box::new(event))));
    }

    fn request(&mut self, pos: IVec3, action: Action) {
        self.requests.push(Change { pos, source: self.pos, action });
    }
}

impl World {
    /// Runs a machine's code at a position, and queues what it asked for.
    pub(super) fn at_site<R>(
        &mut self,
        pos: IVec3,
        source: IVec3,
        run: impl FnOnce(&mut Site) -> R,
    ) -> R {
        let mut site =
            Site { world: self, pos, source, random: self.activity.random, requests: Vec::new() };
        let result = run(&mut site);
        let Site { random, requests, .. } = site;
        self.activity.random = random;
        self.activity.queue.extend(requests);
        result
    }
}

//! What blocks are told when they, or their neighbours, have been put somewhere.

use glam::IVec3;

use super::mailbox::{Body, Message, Notice};
use super::vtable::{Input, Target};
use crate::{BlockId, Bounds, ChunkPos, SIDES, SectionPos, World};

/// A block that hears of its neighbours, with itself and those as they were before an edit.
pub(crate) struct Listener {
    pos: IVec3,
    block: BlockId,
    neighbours: [BlockId; 6],
}

impl World {
    #[inline]
    pub(super) fn post_notice(&mut self, target: Target, notice: Notice) {
        let Target { pos, source, block } = target;
        let kind = Some(self.registry().first_of_kind(block));
        self.activity.chain.push(Message { pos, source, kind, body: Body::Notice(notice) });
    }

    /// Starts a block's tile entity or timers, unless they have started.
    pub(crate) fn start_block(&mut self, pos: IVec3, block: BlockId) {
        if self.activity.is_replica {
            return;
        }
        match self.registry().vtable(block).and_then(|vtable| vtable.tile) {
            Some(vtable) => self.start_tile(pos, vtable),
            None if self.registry().timers(block).is_empty() => {}
            None => _ = self.step(Target { pos, source: pos, block }, Input::Time),
        }
    }

    /// Posts what a block is told when it has been put somewhere. It is not `new` if it only
    /// changed its state.
    #[inline]
    pub(crate) fn on_placed(&mut self, pos: IVec3, block: BlockId, is_new: bool) {
        let Some(vtable) = self.registry().vtable(block).filter(|_| !self.activity.is_replica)
        else {
            return;
        };
        let hears_placing = vtable.hears_placing && is_new;
        if vtable.hears_random_ticks {
            self.activity.ticking.insert(SectionPos::of(pos));
        }
        if hears_placing {
            self.post_notice(Target { pos, source: pos, block }, Notice::Placed);
        }
    }

    /// Tells the neighbours of a block that has changed.
    #[inline]
    pub(crate) fn tell_neighbours(&mut self, source: IVec3) {
        if self.registry().any_hears_neighbours() && !self.activity.is_replica {
            for (side, block) in SIDES.into_iter().zip(self.neighbours(source)) {
                if self.hears_neighbours(block) {
                    let target = Target { pos: source + side, source, block };
                    self.post_notice(target, Notice::Neighbour);
                }
            }
        }
    }

    #[inline]
    fn neighbours(&self, pos: IVec3) -> [BlockId; 6] {
        let home = ChunkPos::of(pos);
        let chunk = self.chunk(home);
        SIDES.map(|side| match chunk {
            Some(chunk) if ChunkPos::of(pos + side) == home => chunk.get(pos + side),
            _ => self.get(pos + side),
        })
    }

    #[inline]
    fn hears_neighbours(&self, block: BlockId) -> bool {
        self.registry().vtable(block).is_some_and(|vtable| vtable.hears_neighbours)
    }

    /// The blocks that an edit of a box may have to tell of it: those beside the box, and those in
    /// the parts `near_changes` that `stay` through the edit. So neither draining a sea nor an edit
    /// elsewhere takes memory for each of its blocks.
    pub(crate) fn listeners(
        &self,
        bounds: Bounds,
        near_changes: impl IntoIterator<Item = Bounds>,
        stay: impl Fn(BlockId) -> bool,
    ) -> Vec<Listener> {
        if !self.registry().any_hears_neighbours() || self.activity.is_replica {
            return Vec::new();
        }
        let mut found = Vec::new();
        for part in near_changes {
            found.extend(self.find(part, |block| self.hears_neighbours(block) && stay(block)));
        }
        for side in SIDES {
            found
                .extend(self.find(bounds.layer_beside(side), |block| self.hears_neighbours(block)));
        }
        found.sort_by_key(|&(pos, _)| (pos.y, pos.z, pos.x));
        found.dedup();
        found
            .into_iter()
            .map(|(pos, block)| Listener { pos, block, neighbours: self.neighbours(pos) })
            .collect()
    }

    /// Does what follows from the edit of a box, once it is whole. `placed` lists the blocks with
    /// machines that it put in, and whether each is new.
    pub(crate) fn wake_blocks(&mut self, placed: Vec<(IVec3, bool)>, listeners: Vec<Listener>) {
        placed.iter().for_each(|&(pos, is_new)| self.on_placed(pos, self.get(pos), is_new));
        self.tell_listeners(listeners);
        placed.into_iter().for_each(|(pos, _)| self.start_block(pos, self.get(pos)));
        self.deliver_messages();
    }

    /// Tells the listeners that outlived an edit of each neighbour that it changed.
    fn tell_listeners(&mut self, listeners: Vec<Listener>) {
        for Listener { pos, block, neighbours } in listeners {
            if !self.registry().same_kind(block, self.get(pos)) {
                continue;
            }
            let pairs = neighbours.into_iter().zip(self.neighbours(pos));
            for (side, _) in SIDES.into_iter().zip(pairs).filter(|(_, (old, new))| old != new) {
                self.post_notice(Target { pos, source: pos + side, block }, Notice::Neighbour);
            }
        }
    }
}

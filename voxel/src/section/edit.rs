//! Edits a section in the form that it has, or moves it to one that suits the edits better.

use glam::IVec3;

use super::bricks::{Bricks, Full};
use super::flat::Flat;
use super::{Blocks, Form, Section, Wear, cells};
use crate::BlockId;

impl Section {
    /// Puts a block at a position, and returns the one that was there.
    #[inline(always)]
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> BlockId {
        self.set_if_quick(pos, block).unwrap_or_else(|| self.set_in_any_form(pos, block))
    }

    /// Sets a block if the section is loose already, and in a form that takes few instructions.
    /// Scattered edits wait for memory, and the shorter each is, the more of them wait at once.
    #[inline(always)]
    pub(crate) fn set_if_quick(&mut self, pos: IVec3, block: BlockId) -> Option<BlockId> {
        match &mut self.0 {
            Form::Flat(flat) => flat.set_nibble(Self::index(pos), block),
            Form::Dense { blocks, wear } if wear.loose => {
                let old = std::mem::replace(&mut blocks[Self::index(pos)], block);
                wear.busy |= old != block;
                Some(old)
            }
            _ => None,
        }
    }

    pub(crate) fn set_in_any_form(&mut self, pos: IVec3, block: BlockId) -> BlockId {
        if let Form::Flat(flat) = &mut self.0
            && let Some(old) = flat.set(Self::index(pos), block)
        {
            return old;
        }
        let old = self.get(pos);
        if old == block {
            return old;
        }
        // Writing to bricks takes branches that scattered edits make hard to predict.
        if let Form::Bricks(bricks) = &mut self.0
            && bricks.wear.edits_are_scattered()
            && let Some(flat) = Flat::for_edits(bricks)
        {
            self.0 = Form::Flat(flat);
            return self.set(pos, block);
        }
        let (brick, cell) = cells::locate(Self::index(pos));
        self.edit(
            |bricks| {
                bricks.entry_for(block).and_then(|entry| bricks.paint(brick, 1 << cell, entry))
            },
            |blocks| blocks[Self::index(pos)] = block,
        );
        old
    }

    /// Makes one edit, written for both editable forms. It must be harmless to repeat, as bricks
    /// may run out of room half way.
    #[inline]
    pub(super) fn edit(
        &mut self,
        bricks: impl FnOnce(&mut Bricks) -> Result<(), Full>,
        dense: impl FnOnce(&mut Blocks),
    ) {
        if let Form::Uniform(block) = self.0 {
            self.0 = Form::Bricks(Bricks::of_one(block));
        }
        match &mut self.0 {
            Form::Bricks(packed) => {
                if bricks(packed).is_err() {
                    self.edit_unpacked(dense);
                }
            }
            Form::Uniform(_) | Form::Flat(_) => self.edit_unpacked(dense),
            Form::Dense { blocks, wear } => {
                dense(blocks);
                wear.touch();
            }
        }
    }

    #[cold]
    fn edit_unpacked(&mut self, edit: impl FnOnce(&mut Blocks)) {
        let mut blocks = Box::new([BlockId::AIR; Self::VOLUME]);
        self.unpack(&mut blocks);
        edit(&mut blocks);
        // Bricks that were only full of dead entries become bricks again.
        let repacked = matches!(&self.0, Form::Bricks(bricks) if !bricks.wear.is_worn_out())
            .then(|| Bricks::pack(&blocks));
        self.0 = match repacked.flatten().filter(Bricks::is_roomy) {
            Some(mut bricks) => {
                bricks.wear = Wear::EDITED;
                Form::Bricks(bricks)
            }
            None => Form::Dense { blocks, wear: Wear::EDITED },
        };
    }

    /// Whether it was edited since it was last packed.
    #[inline]
    pub(crate) fn is_loose(&self) -> bool {
        match &self.0 {
            Form::Bricks(Bricks { wear, .. })
            | Form::Flat(Flat { wear, .. })
            | Form::Dense { wear, .. } => wear.loose,
            Form::Uniform(_) => false,
        }
    }

    /// Whether it was edited since this was last asked.
    pub(crate) fn take_busy(&mut self) -> bool {
        match &mut self.0 {
            Form::Bricks(Bricks { wear, .. })
            | Form::Flat(Flat { wear, .. })
            | Form::Dense { wear, .. } => std::mem::take(&mut wear.busy),
            Form::Uniform(_) => false,
        }
    }

    /// Packs it again after edits. A [`World`](crate::World) does this by itself.
    pub fn compact(&mut self) {
        if self.is_loose() {
            *self = Self::from_blocks(&self.to_blocks());
        }
    }
}

//! Reading and editing a box of blocks in a section. A *part* is a box in `0..16`.

use std::ops::Range;

use glam::IVec3;

use super::bricks::{Bricks, Full};
use super::{Blocks, Form, Section, cells};
use crate::bits::ones;
use crate::{BlockId, Bounds, brick};

impl Section {
    pub(crate) const WHOLE: Bounds = Bounds::ordered(IVec3::ZERO, IVec3::splat(15));

    /// Fills a part, and says whether any block changed.
    pub(crate) fn fill(&mut self, part: Bounds, block: BlockId) -> bool {
        let changes = self.may_hold(|other| other != block) && self.holds_other(part, block);
        if part == Self::WHOLE {
            *self = Self::uniform(block);
        } else if changes {
            self.edit(
                |bricks| paint(bricks, part, block, |_, _| !0),
                |blocks| runs(part).for_each(|run| blocks[run].fill(block)),
            );
        }
        changes
    }

    fn holds_other(&self, part: Bounds, block: BlockId) -> bool {
        let mut found = self.get(part.min()) != block || self.get(part.max()) != block;
        if !found {
            self.count(part, |other, _| found |= other != block);
        }
        found
    }

    /// Turns `from` into `to` in a part, and says whether any block changed.
    pub(crate) fn replace(&mut self, part: Bounds, from: BlockId, to: BlockId) -> bool {
        let mut changed = 0;
        if from != to && self.may_hold(|block| block == from) {
            self.count(part, |block, count| changed += if block == from { count } else { 0 });
        }
        if changed == Self::VOLUME as u64 {
            *self = Self::uniform(to);
        } else if changed > 0 {
            let holding = |bricks: &Bricks, brick| {
                bricks.masks::<1>(brick, |block| u8::from(block == from))[0]
            };
            let swap = |block: &mut BlockId| *block = if *block == from { to } else { *block };
            self.edit(
                |bricks| paint(bricks, part, to, holding),
                |blocks| runs(part).for_each(|run| blocks[run].iter_mut().for_each(swap)),
            );
        }
        changed > 0
    }

    /// Writes the blocks of a part, and perhaps others, to their places in an array.
    pub(crate) fn unpack_part(&self, part: Bounds, blocks: &mut Blocks) {
        // Unpacking a whole section costs as much as reading a tenth of it.
        if part.volume() > 400 {
            self.unpack(blocks);
        } else {
            runs(part).flatten().for_each(|index| blocks[index] = self.at(index));
        }
    }

    fn for_each(&self, part: Bounds, mut visit: impl FnMut(usize, BlockId)) {
        let mut blocks = [BlockId::AIR; Self::VOLUME];
        self.unpack_part(part, &mut blocks);
        runs(part).flatten().for_each(|index| visit(index, blocks[index]));
    }

    /// Reports how many of each block a part holds. A block may be reported several times.
    #[inline]
    pub(crate) fn count(&self, part: Bounds, mut add: impl FnMut(BlockId, u64)) {
        match &self.0 {
            &Form::Uniform(block) => add(block, part.volume() as u64),
            Form::Bricks(bricks) => cells::for_each_brick(part, |brick, inside| {
                for (block, cells) in bricks.layers(brick).filter(|(_, cells)| cells & inside != 0)
                {
                    add(block, (cells & inside).count_ones().into());
                }
            }),
            _ => self.for_each(part, |_, block| add(block, 1)),
        }
    }

    /// For each of the lowest `N` bits of `flags`, the cells of a brick whose block has it.
    #[inline]
    pub(crate) fn masks<const N: usize>(
        &self,
        brick: usize,
        flags: impl Fn(BlockId) -> u8,
    ) -> [u64; N] {
        let spread = |block| cells::spread(flags(block));
        match &self.0 {
            &Form::Uniform(block) => brick::where_set(flags(block), !0),
            Form::Bricks(bricks) => bricks.masks(brick, flags),
            Form::Flat(flat) => cells::masks(
                brick,
                |index| flat.four_entries(index),
                |entry| spread(flat.block(entry)),
            ),
            Form::Dense { blocks, .. } => {
                cells::masks(brick, |index| blocks.as_chunks().0[index / 4], spread)
            }
        }
    }

    /// Reports the [`masks`](Self::masks) of each chosen brick, with its number.
    #[inline]
    pub(crate) fn for_each_masks<const N: usize>(
        &self,
        chosen: u64,
        flags: impl Fn(BlockId) -> u8,
        mut visit: impl FnMut(u32, [u64; N]),
    ) {
        let first = flags(self.at(0));
        if !self.may_hold(|block| flags(block) != first) {
            ones(chosen).for_each(|brick| visit(brick, brick::where_set(first, !0)));
        } else if let Form::Flat(flat) = &self.0 {
            let mut table = [0; 256];
            table
                .iter_mut()
                .zip(flat.palette())
                .for_each(|(it, block)| *it = cells::spread(flags(block)));
            let (four, flags) =
                (|index| flat.four_entries(index), |entry| table[usize::from(entry)]);
            ones(chosen).for_each(|brick| visit(brick, cells::masks(brick as usize, four, flags)));
        } else {
            ones(chosen).for_each(|brick| visit(brick, self.masks(brick as usize, &flags)));
        }
    }

    /// Reports each wanted block in a part, with its position there.
    pub(crate) fn find(
        &self,
        part: Bounds,
        wanted: impl Fn(BlockId) -> bool,
        mut found: impl FnMut(IVec3, BlockId),
    ) {
        match &self.0 {
            _ if !self.may_hold(&wanted) => {}
            Form::Bricks(bricks) => cells::for_each_brick(part, |brick, inside| {
                for (block, cells) in bricks.layers(brick).filter(|&(block, _)| wanted(block)) {
                    cells::positions(brick, cells & inside).for_each(|pos| found(pos, block));
                }
            }),
            _ => self.for_each(part, |index, block| {
                if wanted(block) {
                    found(Self::position(index), block);
                }
            }),
        }
    }
}

/// Gives `block` to the cells of a part that `choose` picks in each brick.
fn paint(
    bricks: &mut Bricks,
    part: Bounds,
    block: BlockId,
    choose: impl Fn(&Bricks, usize) -> u64,
) -> Result<(), Full> {
    let entry = bricks.entry_for(block)?;
    let mut result = Ok(());
    cells::for_each_brick(part, |brick, inside| {
        let chosen = inside & choose(bricks, brick);
        if chosen != 0 && result.is_ok() {
            result = bricks.paint(brick, chosen, entry);
        }
    });
    result
}

/// The stretches of a section's array that a part covers, each as long as it can be.
#[inline]
pub(crate) fn runs(part: Bounds) -> impl Iterator<Item = Range<usize>> {
    let size = (part.max() - part.min() + 1).as_usizevec3();
    let (length, rows, layers) = match (size.x, size.z) {
        (16, 16) => (256 * size.y, 1, 1),
        (16, _) => (16 * size.z, 1, size.y),
        _ => (size.x, size.z, size.y),
    };
    let first = Section::index(part.min());
    let starts = (0..layers).flat_map(move |y| (0..rows).map(move |z| first + 256 * y + 16 * z));
    starts.map(move |start| start..start + length)
}

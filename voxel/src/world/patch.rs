//! Some blocks of one section with all that belongs to them, which a paste or an undo puts in.

use std::collections::BTreeMap;

use glam::IVec3;

use super::{Attachments, World};
use crate::{BlockId, Bounds, Change, Error, Section, SectionPos, Tile};

/// A patch that changes more blocks than this is packed and told as a whole.
const FEW: usize = 64;

/// A set of cells of one section, by [`Section::index`].
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Mask(Box<[u64; Section::VOLUME / 64]>);

impl Mask {
    pub fn new() -> Self {
        Self(Box::new([0; _]))
    }

    /// Says whether the cell is new to the set.
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.0[index / 64] |= 1 << (index % 64);
        is_new
    }

    /// Adds a box in `0..16`.
    pub fn insert_part(&mut self, part: Bounds) {
        if part.volume() == Section::VOLUME as u128 {
            self.0.fill(u64::MAX);
        } else {
            part.positions().for_each(|pos| _ = self.insert(Section::index(pos)));
        }
    }

    /// The cells in which two sections differ.
    pub fn differences(a: &Section, b: &Section) -> Self {
        if let (Some(a), Some(b)) = (a.as_uniform(), b.as_uniform()) {
            return Self(Box::new([if a == b { 0 } else { u64::MAX }; _]));
        }
        let (mut mask, a, b) = (Self::new(), a.to_blocks(), b.to_blocks());
        (0..Section::VOLUME).filter(|&at| a[at] != b[at]).for_each(|at| _ = mask.insert(at));
        mask
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&*other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn keep_only(&mut self, other: &Self) {
        self.0.iter_mut().zip(&*other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|&(_, &word)| word != 0);
        let cells = words.flat_map(|(word, _)| 64 * word..64 * (word + 1));
        cells.filter(|&index| self.contains(index))
    }
}

#[derive(Clone)]
pub(super) struct Patch {
    /// The cells that it covers.
    pub mask: Mask,
    pub blocks: Section,
    /// By [`Section::index`].
    pub attachments: BTreeMap<usize, Attachments>,
}

pub(super) type Patches = BTreeMap<SectionPos, Patch>;

impl World {
    /// Puts patches in, and returns the tile entities that they replaced. Only when all are in, and
    /// only if they `wake` the blocks, does any hear of it.
    pub(super) fn apply_patches(
        &mut self,
        patches: Patches,
        wake: bool,
    ) -> Result<Vec<(IVec3, Tile)>, Error> {
        let bounds = |&section: &SectionPos| Bounds::of_section(section);
        patches.keys().try_for_each(|section| self.check_loaded(bounds(section)))?;
        let waking = patches.keys().filter(|_| wake);
        let listeners: Vec<_> = waking
            .flat_map(|section| self.listeners(bounds(section), [bounds(section)], |_| true))
            .collect();

        let (mut tiles, mut placed) = (Vec::new(), Vec::new());
        for (section, patch) in patches {
            self.apply_patch(section, patch, &mut tiles, &mut placed);
        }
        if wake {
            self.wake_blocks(placed, listeners);
        }
        Ok(tiles)
    }

    /// Lists in `placed` each block that has to be woken, and whether it is of another kind than before.
    fn apply_patch(
        &mut self,
        section: SectionPos,
        patch: Patch,
        tiles: &mut Vec<(IVec3, Tile)>,
        placed: &mut Vec<(IVec3, bool)>,
    ) {
        let (bounds, chunk) = (Bounds::of_section(section), section.chunk());
        let position = |index| bounds.min() + Section::position(index);
        let (old, new) = (self.section(section).to_blocks(), patch.blocks.to_blocks());
        let changed: Vec<_> = patch.mask.iter().filter(|&at| old[at] != new[at]).collect();
        if self.chunk(chunk).is_none() {
            if changed.is_empty() && patch.attachments.is_empty() {
                return;
            }
            self.make_chunk(chunk);
        }
        self.remember_cells(section, &patch.mask);

        for (pos, block) in self.attached_in(chunk, bounds) {
            if patch.mask.contains(Section::index(pos)) {
                tiles.extend(self.detach(pos, block).tile.map(|tile| (pos, tile.into())));
            }
        }
        if changed.len() > FEW {
            let mut blocks = old;
            changed.iter().for_each(|&at| blocks[at] = new[at]);
            self.replace_section(section, &blocks);
        } else {
            for at in changed {
                self.write(position(at), new[at]).expect("the place and the block were checked");
            }
        }
        for (at, attachments) in patch.attachments {
            self.attach(position(at), new[at], attachments);
        }
        if patch.blocks.may_hold(|block| self.hears_random_ticks(block)) {
            self.activity.ticking.insert(section);
        }
        if patch.blocks.may_hold(|block| self.is_woken(block)) {
            let machines = patch.mask.iter().filter(|&at| self.is_woken(new[at]));
            placed.extend(
                machines.map(|at| (position(at), !self.registry.same_kind(old[at], new[at]))),
            );
        }
    }

    fn replace_section(&mut self, section: SectionPos, blocks: &[BlockId; Section::VOLUME]) {
        let chunk = section.chunk();
        *self.loaded_mut(chunk).chunk.section_mut(section.y) = Section::from_blocks(blocks);
        self.touch(chunk);
        self.part_changed(section, Section::WHOLE);
        let bounds = Bounds::of_section(section);
        self.box_changed(bounds, [Change::Paste { bounds }]);
    }
}

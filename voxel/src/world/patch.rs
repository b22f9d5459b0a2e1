//! Some blocks of one section with all that belongs to them, which a paste or an undo puts in.

use std::collections::BTreeMap;

use glam::IVec3;

use super::mask::Mask;
use super::{Attachments, World};
use crate::{Bounds, Change, Error, Section, SectionPos, Tile};

/// A patch that changes more blocks than this is packed and told as a whole.
const FEW: usize = 64;

#[derive(Clone)]
pub(super) struct Patch {
    /// The cells that it covers.
    pub mask: Mask,
    pub blocks: Section,
    /// By [`Section::index`].
    pub attachments: BTreeMap<usize, Attachments>,
}

impl Patch {
    /// A section with the patch's blocks in the cells that it covers, packed.
    fn laid_over(&self, section: &Section) -> Section {
        if self.mask.len() == Section::VOLUME && !self.blocks.is_loose() {
            return self.blocks.clone();
        }
        let (mut blocks, new) = (section.to_blocks(), self.blocks.to_blocks());
        self.mask.iter().for_each(|at| blocks[at] = new[at]);
        Section::from_blocks(&blocks)
    }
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

        let waking = patches.iter().filter(|_| wake);
        let placed = waking.flat_map(|(&section, patch)| self.woken_by(section, patch)).collect();
        let mut tiles = Vec::new();
        for (section, patch) in patches {
            self.apply_patch(section, patch, &mut tiles);
        }
        if wake {
            self.wake_blocks(placed, listeners);
        }
        Ok(tiles)
    }

    /// The blocks that a patch will have to wake, and whether each will be of a new kind.
    fn woken_by(&self, section: SectionPos, patch: &Patch) -> Vec<(IVec3, bool)> {
        if !patch.blocks.may_hold(|block| self.is_woken(block)) {
            return Vec::new();
        }
        let (old, new) = (self.section(section).to_blocks(), patch.blocks.to_blocks());
        let woken = patch.mask.iter().filter(|&at| self.is_woken(new[at]));
        let is_new = |at: usize| !self.registry.same_kind(old[at], new[at]);
        woken.map(|at| (section.origin() + Section::position(at), is_new(at))).collect()
    }

    /// Adds the tile entities that it replaces to `tiles`.
    fn apply_patch(&mut self, section: SectionPos, patch: Patch, tiles: &mut Vec<(IVec3, Tile)>) {
        let (bounds, chunk) = (Bounds::of_section(section), section.chunk());
        let position = |index| bounds.min() + Section::position(index);
        let mut changed = Mask::differences(self.section(section), &patch.blocks);
        changed.keep_only(&patch.mask);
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
            self.replace_section(section, patch.laid_over(self.section(section)));
        } else {
            for pos in changed.iter().map(position) {
                self.write(pos, patch.blocks.get(pos))
                    .expect("the place and the block were checked");
            }
        }
        for (at, attachments) in patch.attachments {
            self.attach(position(at), patch.blocks.get(position(at)), attachments);
        }
        if patch.blocks.may_hold(|block| self.hears_random_ticks(block)) {
            self.activity.ticking.insert(section);
        }
    }

    fn replace_section(&mut self, section: SectionPos, blocks: Section) {
        let chunk = section.chunk();
        *self.loaded_mut(chunk).chunk.section_mut(section.y) = blocks;
        self.touch(chunk);
        self.part_changed(section, Section::WHOLE);
        let bounds = Bounds::of_section(section);
        self.box_changed(bounds, [Change::Paste { bounds }]);
    }
}

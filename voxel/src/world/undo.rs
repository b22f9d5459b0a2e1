//! Remembers what edits replace, so that they can be undone.

use std::fmt;

use glam::IVec3;

use super::mask::Mask;
use super::patch::{Patch, Patches};
use super::{Revision, World};
use crate::behaviour::Mark;
use crate::{Bounds, Error, Section, SectionPos};

/// The blocks, tile entities and timers that some edits replaced: see [`World::undoable`].
#[derive(Clone)]
pub struct Undo {
    world: u64,
    patches: Patches,
    before: Revision,
    /// The version that the edits ended in, if undoing them there leaves nothing else to mend.
    after: Option<Revision>,
    mark: Mark,
}

impl Undo {
    /// Whether the edits changed no block.
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }
}

impl fmt::Debug for Undo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Undo").field("sections", &self.patches.len()).finish_non_exhaustive()
    }
}

#[derive(Default)]
pub(super) struct Journal {
    /// One for each call of `undoable` that is under way. A patch has its section as it was before
    /// the first change, and covers the cells that were touched since.
    open: Vec<Patches>,
    /// The revision that the last exact undo ended in, and the one that the world is back to.
    undone: Option<(Revision, Revision)>,
}

impl World {
    /// Runs `edits`, and returns their result with what it takes to [`undo`](Self::undo) them. That
    /// includes whatever hooks did meanwhile.
    ///
    /// ```
    /// # use voxel::{BlockId, Bounds, Registry, World};
    /// # let mut world = World::new(Registry::new());
    /// # let stone = world.registry().intern("stone")?;
    /// let (filled, undo) = world.undoable(|world| world.fill(Bounds::new([0; 3], [9; 3]), stone));
    /// filled?;
    /// let redo = world.undo(&undo)?;
    /// assert_eq!(world.count(Bounds::WORLD, stone), 0);
    /// world.undo(&redo)?;
    /// assert_eq!(world.count(Bounds::WORLD, stone), 1000);
    /// # Ok::<(), voxel::Error>(())
    /// ```
    pub fn undoable<R>(&mut self, edits: impl FnOnce(&mut Self) -> R) -> (R, Undo) {
        let (before, mark) = (self.version(), self.activity.mark());
        self.journal.open.push(Patches::new());
        // After a panic, a journal that stayed open would grow for ever.
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| edits(self)));
        let mut patches = self.journal.open.pop().unwrap_or_default();
        let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        patches.retain(|&section, patch| self.keep_only_changes(section, patch));
        let after = (!self.activity.has_moved_on(&mark)).then(|| self.version());
        (result, Undo { world: self.id, patches, before, after, mark })
    }

    /// Puts back the blocks that some edits changed, with copies of their tile entities and timers.
    /// Returns what it takes to undo this in turn.
    ///
    /// If nothing else has happened since, no hook runs and the world is exactly as it was, without
    /// the messages, drops and emitted values that the edits left waiting. Otherwise the blocks hear
    /// of it as they would of a [paste](Self::paste).
    ///
    /// # Errors
    /// If the edits were made in another world, or one of their chunks is not loaded.
    pub fn undo(&mut self, undo: &Undo) -> Result<Undo, Error> {
        if undo.world != self.id {
            return Err(Error::OtherWorld);
        }
        let is_exact = undo.after == Some(self.version());
        let (result, mut redo) =
            self.undoable(|world| world.apply_patches(undo.patches.clone(), !is_exact));
        result?;
        if is_exact {
            let had_effects = self.activity.rewind(&undo.mark);
            self.journal.undone = Some((self.revision.advance(), undo.before));
            // A redo cannot bring back what was waiting, so it has to wake the blocks again.
            redo.after = (!had_effects).then_some(undo.before);
        }
        Ok(redo)
    }

    /// The revision, or the earlier one that an undo has taken the world back to.
    fn version(&self) -> Revision {
        let undone = self.journal.undone.filter(|&(at, _)| at == self.revision);
        undone.map_or(self.revision, |(_, version)| version)
    }

    /// Called before a block, its tile entity or its timers change.
    #[inline]
    pub(crate) fn remember(&mut self, pos: IVec3) {
        if !self.journal.open.is_empty() && Bounds::WORLD.contains(pos) {
            self.remember_block(pos);
        }
    }

    #[cold]
    fn remember_block(&mut self, pos: IVec3) {
        self.for_each_open_patch(SectionPos::of(pos), |world, patch| {
            if patch.mask.insert(Section::index(pos)) {
                world.remember_attachments(pos, patch);
            }
        });
    }

    /// Called before the edit of a box in `0..16` of a section.
    #[inline]
    pub(super) fn remember_part(&mut self, section: SectionPos, part: Bounds) {
        if !self.journal.open.is_empty() {
            let mut cells = Mask::new();
            cells.insert_part(part);
            self.remember_cells(section, &cells);
        }
    }

    pub(super) fn remember_cells(&mut self, section: SectionPos, cells: &Mask) {
        self.for_each_open_patch(section, |world, patch| {
            for pos in world.attached_in_section(section) {
                let index = Section::index(pos);
                if cells.contains(index) && !patch.mask.contains(index) {
                    world.remember_attachments(pos, patch);
                }
            }
            patch.mask.insert_all(cells);
        });
    }

    fn remember_attachments(&self, pos: IVec3, patch: &mut Patch) {
        let attachments = self.copy_attachments(pos);
        if !attachments.is_empty() {
            patch.attachments.insert(Section::index(pos), attachments);
        }
    }

    fn for_each_open_patch(
        &mut self,
        section: SectionPos,
        mut visit: impl FnMut(&Self, &mut Patch),
    ) {
        let mut open = std::mem::take(&mut self.journal.open);
        for patches in &mut open {
            let patch = patches.entry(section).or_insert_with(|| Patch {
                mask: Mask::new(),
                blocks: self.section(section).clone(),
                attachments: Default::default(),
            });
            visit(self, patch);
        }
        self.journal.open = open;
    }

    fn attached_in_section(&self, section: SectionPos) -> impl Iterator<Item = IVec3> + use<> {
        self.attached_in(section.chunk(), Bounds::of_section(section))
            .into_iter()
            .map(|(pos, _)| pos)
    }

    /// Takes out of a patch the cells that are as they were, so that an undo leaves later edits to
    /// them alone. Says whether any are left.
    fn keep_only_changes(&self, section: SectionPos, patch: &mut Patch) -> bool {
        let mut changed = Mask::differences(&patch.blocks, self.section(section));
        let attached = self.attached_in_section(section).map(Section::index);
        attached.chain(patch.attachments.keys().copied()).for_each(|at| _ = changed.insert(at));
        patch.mask.keep_only(&changed);
        !patch.mask.is_empty()
    }
}

//! Copying a box of blocks, and pasting it somewhere else.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::{IVec3, ivec3};

use super::fill::{check_machines, check_size};
use super::mask::Mask;
use super::patch::{Patch, Patches};
use super::{Attachments, World};
use crate::registry::Turn;
use crate::tile::LooseTile;
use crate::{BlockId, Bounds, Error, Registry, Section, SectionPos, Tile};

/// A box of blocks with their tile entities and timers: see [`World::copy`].
///
/// ```
/// # use voxel::{Bounds, Registry, World, ivec3};
/// # let mut world = World::new(Registry::new());
/// let stairs = world.registry().intern("stairs[facing=north]")?;
/// world.set(ivec3(0, 0, 0), stairs)?;
/// let clipboard = world.copy(Bounds::new([0, 0, 0], [2, 0, 0]))?;
/// world.paste(&clipboard.turned(1), ivec3(10, 0, 10))?;
/// assert_eq!(world.registry().name(world.get(ivec3(10, 0, 10))), "stairs[facing=east]");
/// # Ok::<(), voxel::Error>(())
/// ```
#[derive(Clone)]
pub struct Clipboard {
    registry: Arc<Registry>,
    size: IVec3,
    /// In the order of [`Bounds::positions`].
    blocks: Vec<BlockId>,
    attachments: Vec<(IVec3, Attachments)>,
    pastes_air: bool,
}

impl Clipboard {
    /// The most blocks that it can hold: 512 × 256 × 512, in 128 MiB.
    pub const LIMIT: u64 = 1 << 26;

    /// How many blocks it spans along each axis.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// The block at an offset from its least corner, if that is inside it.
    pub fn get(&self, offset: IVec3) -> Option<BlockId> {
        self.bounds().contains(offset).then(|| self.blocks[self.index(offset)])
    }

    /// The same, except that a paste leaves alone whatever stands where this has air.
    #[must_use]
    pub fn without_air(self) -> Self {
        Self { pastes_air: false, ..self }
    }

    /// A copy that is turned clockwise, as seen from above, by so many quarters: north (−Z) becomes
    /// east (+X). Blocks whose names have a direction, such as `facing=north` or `axis=x`, turn too.
    #[must_use]
    pub fn turned(&self, quarters: i32) -> Self {
        (0..quarters.rem_euclid(4)).fold(self.clone(), |clipboard, _| {
            let depth = clipboard.size.z;
            clipboard.rearranged(Turn::Clockwise, |at| ivec3(depth - 1 - at.z, at.y, at.x))
        })
    }

    /// A copy in which east and west have changed places, in its blocks' names too.
    #[must_use]
    pub fn mirrored_x(&self) -> Self {
        self.rearranged(Turn::MirrorX, |at| at.with_x(self.size.x - 1 - at.x))
    }

    /// A copy in which north and south have changed places, in its blocks' names too.
    #[must_use]
    pub fn mirrored_z(&self) -> Self {
        self.rearranged(Turn::MirrorZ, |at| at.with_z(self.size.z - 1 - at.z))
    }

    fn rearranged(&self, turn: Turn, place: impl Fn(IVec3) -> IVec3) -> Self {
        let size = (place(self.size - 1) - place(IVec3::ZERO)).abs() + 1;
        let mut new = Self { size, ..self.clone() };
        let mut turned = vec![None; self.registry.len()];
        for (at, &block) in self.bounds().positions().zip(&self.blocks) {
            let index = new.index(place(at));
            new.blocks[index] =
                *turned[block.index()].get_or_insert_with(|| self.registry.turned(block, turn));
        }
        new.attachments.iter_mut().for_each(|(at, _)| *at = place(*at));
        new
    }

    /// The same blocks in another registry, with the tile entities as they would be after a save.
    fn translated(&self, registry: &Arc<Registry>) -> Result<Self, Error> {
        let mut new = Self { registry: registry.clone(), ..self.clone() };
        let mut ids = vec![None; self.registry.len()];
        for block in &mut new.blocks {
            let properties = || self.registry.properties(*block).clone();
            *block = match ids[block.index()] {
                Some(id) => id,
                None => *ids[block.index()]
                    .insert(registry.intern_with(self.registry.name(*block), properties)?),
            };
        }
        for (at, Attachments { tile, .. }) in &mut new.attachments {
            let (old, block) = (self.blocks[self.index(*at)], new.blocks[self.index(*at)]);
            let is_same_type = |tile: &LooseTile| match (tile, registry.vtable(block)) {
                (LooseTile::Machine(machine), Some(vtable)) => {
                    vtable.tile.is_some() && vtable.machine == (&**machine as &dyn Any).type_id()
                }
                _ => false,
            };
            if let Some(tile) = tile.as_mut().filter(|tile| !is_same_type(tile)) {
                let data = tile.save(*at, self.registry.kind(old))?;
                let machine = registry.revive(*at, block, &data)?;
                *tile = LooseTile::new(machine, data);
            }
        }
        Ok(new)
    }

    /// Its blocks as they fall into the sections of a box of its size.
    fn patches(&self, target: Bounds) -> Patches {
        let mut patches = Patches::new();
        for section in target.sections() {
            let (mut mask, mut blocks) = (Mask::new(), [BlockId::AIR; Section::VOLUME]);
            let part = target.intersection(Bounds::of_section(section));
            for pos in part.into_iter().flat_map(Bounds::positions) {
                let block = self.blocks[self.index(pos - target.min())];
                if self.pastes_air || !block.is_air() {
                    mask.insert(Section::index(pos));
                    blocks[Section::index(pos)] = block;
                }
            }
            let (blocks, attachments) = (Section::from_blocks(&blocks), Default::default());
            patches.insert(section, Patch { mask, blocks, attachments });
        }
        for (offset, attachments) in &self.attachments {
            let pos = target.min() + offset;
            if let Some(patch) = patches.get_mut(&SectionPos::of(pos))
                && patch.mask.contains(Section::index(pos))
            {
                patch.attachments.insert(Section::index(pos), attachments.clone());
            }
        }
        patches
    }

    fn bounds(&self) -> Bounds {
        Bounds::new(IVec3::ZERO, self.size - 1)
    }

    #[inline]
    fn index(&self, at: IVec3) -> usize {
        ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize
    }
}

impl fmt::Debug for Clipboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clipboard").field("size", &self.size).finish_non_exhaustive()
    }
}

impl World {
    /// Copies a box, with its tile entities and timers.
    ///
    /// # Errors
    /// If the box reaches outside the world or into a chunk that a streamed world has not loaded,
    /// or is past [`Clipboard::LIMIT`] or [`CHUNK_LIMIT`](Self::CHUNK_LIMIT).
    pub fn copy(&self, bounds: Bounds) -> Result<Clipboard, Error> {
        if bounds.volume() > Clipboard::LIMIT.into() {
            return Err(Error::TooLargeToCopy(bounds));
        }
        check_size(bounds)?;
        if bounds.chunk_count() > Self::CHUNK_LIMIT.into() {
            return Err(Error::TooManyChunks(bounds));
        }
        self.check_loaded(bounds)?;
        let mut clipboard = Clipboard {
            registry: self.registry.clone(),
            size: bounds.max() - bounds.min() + 1,
            blocks: vec![BlockId::AIR; bounds.volume() as usize],
            attachments: Vec::new(),
            pastes_air: true,
        };
        self.blocks(bounds).for_each(|(pos, block)| {
            let index = clipboard.index(pos - bounds.min());
            clipboard.blocks[index] = block;
        });
        for chunk in self.loaded_in(bounds) {
            for (pos, _) in self.attached_in(chunk, bounds) {
                clipboard.attachments.push((pos - bounds.min(), self.copy_attachments(pos)));
            }
        }
        Ok(clipboard)
    }

    /// Pastes a clipboard with its least corner at a position, and returns the tile entities that
    /// were in the way. No block hears of it until the paste is whole.
    ///
    /// A clipboard from a world with another registry is pasted by name.
    ///
    /// # Errors
    /// If it would reach outside the world or into a chunk that a streamed world has not loaded, is
    /// past [`MACHINE_FILL_LIMIT`](Self::MACHINE_FILL_LIMIT), or has a tile entity that does not fit
    /// this registry's machine.
    pub fn paste(
        &mut self,
        clipboard: &Clipboard,
        corner: IVec3,
    ) -> Result<Vec<(IVec3, Tile)>, Error> {
        let target = Bounds::new(corner, corner.saturating_add(clipboard.size - 1));
        self.check_loaded(target)?;
        let clipboard = if Arc::ptr_eq(&clipboard.registry, &self.registry) {
            clipboard
        } else {
            &clipboard.translated(&self.registry)?
        };
        if target.volume() > Self::MACHINE_FILL_LIMIT.into() {
            let woken = clipboard.blocks.iter().filter(|&&block| self.is_woken(block));
            check_machines(target, woken.count() as u128)?;
        }
        self.apply_patches(clipboard.patches(target), true)
    }
}

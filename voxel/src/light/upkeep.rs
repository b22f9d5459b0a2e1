//! Keeps the light right as the world changes.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flood::{Flood, Scratch};
use super::levels::{Column, Levels};
use super::optics::{EMITS, Optics, SHAPED};
use super::window::Window;
use super::{Channel, Kind};
use crate::mesh::Stale;
use crate::{BlockId, Bounds, Chunk, ChunkPos, World};

const KINDS: [Kind; 2] = [Kind::Sky, Kind::Block];
/// Past this volume, it is quicker to light the chunks around an edit afresh than to mend them.
const MOST_BLOCKS_MENDED: u128 = 1 << 15;

pub(crate) struct Lighting {
    /// In the order of [`KINDS`].
    pub(super) channels: [Channel; 2],
    /// Chunks that wait to be lit, and are walls until then.
    unlit: FxHashSet<ChunkPos>,
    optics: Optics,
    scratch: Scratch,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            channels: [Levels::Full, Levels::Dark].map(Channel::new),
            unlit: FxHashSet::default(),
            optics: Optics::default(),
            scratch: Scratch::default(),
        }
    }
}

impl World {
    #[inline(never)]
    pub(crate) fn relight_block(&mut self, pos: IVec3, old: BlockId, new: BlockId) {
        self.update_light(|update| update.relight_block(pos, old, new));
    }

    pub(crate) fn relight_box(&mut self, edit: Bounds) {
        self.update_light(|update| {
            if Window::fits(edit) && edit.volume() <= MOST_BLOCKS_MENDED {
                for kind in KINDS {
                    update.flood(edit, kind, |flood| flood.relight(edit, kind));
                }
            } else {
                update.light_afresh(edit.grown(15));
            }
        });
    }

    /// Lights a chunk that has just come.
    pub(crate) fn light_chunk(&mut self, pos: ChunkPos) {
        self.update_light(|update| {
            // Unless the world is streamed, it stands in the place of air that let light through.
            if !update.world.is_streamed() {
                if update.blocks(pos).is_some_and(|chunk| chunk.sections().next().is_none()) {
                    return;
                }
                update.withdraw(pos);
            }
            update.light(pos);
        });
    }

    /// Takes back the light of a chunk that is about to go.
    pub(crate) fn unlight_chunk(&mut self, pos: ChunkPos) {
        self.update_light(|update| {
            update.withdraw(pos);
            update.going = Some(pos);
            update.light(pos);
        });
    }

    /// For when what a missing chunk means has changed.
    pub(crate) fn light_afresh(&mut self) {
        self.update_light(|update| update.light_afresh(Bounds::WORLD.grown(16)));
    }

    fn update_light(&mut self, work: impl FnOnce(&mut Update)) {
        let Some(mut lighting) = self.lighting.take() else {
            return;
        };
        let mut stale = std::mem::take(&mut self.stale);
        lighting.optics.catch_up(self.registry());
        work(&mut Update { world: self, lighting: &mut lighting, stale: &mut stale, going: None });
        (self.lighting, self.stale) = (Some(lighting), stale);
    }
}

/// The light, taken out of its world so that one can be changed while the other is read.
struct Update<'a> {
    world: &'a World,
    lighting: &'a mut Lighting,
    stale: &'a mut Stale,
    /// A chunk that counts as gone already.
    going: Option<ChunkPos>,
}

/// The blocks of a chunk, unless they are unknown.
fn blocks(world: &World, going: Option<ChunkPos>, pos: ChunkPos) -> Option<&Chunk> {
    static AIR: LazyLock<Chunk> = LazyLock::new(Chunk::new);
    let loaded = world.chunk(pos).filter(|_| going != Some(pos));
    loaded.or_else(|| (!world.is_streamed()).then(|| &*AIR))
}

impl<'a> Update<'a> {
    fn blocks(&self, pos: ChunkPos) -> Option<&'a Chunk> {
        blocks(self.world, self.going, pos)
    }

    fn relight_block(&mut self, pos: IVec3, old: BlockId, new: BlockId) {
        let optics = &self.lighting.optics;
        let [before, after] = [old, new].map(|block| optics.flags(block) & !EMITS);
        let shape = |block| self.world.registry().properties(block).shape;
        let passes_alike = before == after && (after & SHAPED == 0 || shape(old) == shape(new));
        let edit = Bounds::new(pos, pos);
        let kinds: &[_] = match (passes_alike, optics.emission(new).cmp(&optics.emission(old))) {
            (true, Ordering::Equal) => return,
            (true, Ordering::Greater) => {
                return self.flood(edit, Kind::Block, |it| it.light_lamp(pos));
            }
            (true, Ordering::Less) => &[Kind::Block],
            (false, _) => &KINDS,
        };
        let shines = optics.emission(new) > 0;
        for &kind in kinds {
            // Most edits are in daylight far from lamps, or underground far from the sky.
            let is_dark = self.lighting.channels[kind as usize].is_dark_around(pos);
            if !is_dark || kind == Kind::Block && shines {
                self.flood(edit, kind, |flood| flood.relight(edit, kind));
            }
        }
    }

    fn flood(&mut self, edit: Bounds, kind: Kind, job: impl FnOnce(&mut Flood)) {
        self.run(edit, kind, job, true);
    }

    fn run(&mut self, edit: Bounds, kind: Kind, job: impl FnOnce(&mut Flood), is_edit: bool) {
        let Lighting { channels, unlit, optics, scratch } = &mut *self.lighting;
        let channel = &mut channels[kind as usize];
        let blocks_of = |pos| blocks(self.world, self.going, pos).filter(|_| !unlit.contains(&pos));
        let mut flood =
            Flood::new(Window::around(edit, self.world, optics, channel, blocks_of), scratch);
        let floor = flood.window.floor;
        job(&mut flood);
        flood.finish(|brick, cells| {
            if is_edit {
                self.stale.mark_cells(self.world, brick, cells)
            }
        });

        for bricks in scratch.changes.iter_mut().filter(|bricks| !bricks.is_empty()) {
            let pos = ChunkPos::of(bricks[0].0 * 4);
            let column = channel.columns.entry(pos).or_insert_with(|| channel.open_air.clone());
            column.write(bricks, floor, is_edit);
            if column.is_even(channel.open_air.section(0)) {
                channel.columns.remove(&pos);
            }
            bricks.clear();
        }
    }

    /// Runs a job whose window is a chunk and its eight neighbours. The caller says what is stale.
    fn flood_chunk(&mut self, pos: ChunkPos, kind: Kind, job: impl FnOnce(&mut Flood)) {
        let y = self.world.chunk(pos).map_or(0, |chunk| chunk.heights().start);
        let cell = pos.origin().with_y(16 * y);
        self.run(Bounds::new(cell, cell), kind, job, false);
    }

    /// Makes a chunk a wall.
    fn withdraw(&mut self, pos: ChunkPos) {
        self.lighting.unlit.insert(pos);
        for kind in KINDS {
            let channel = &mut self.lighting.channels[kind as usize];
            let old = channel.columns.remove(&pos).unwrap_or_else(|| channel.open_air.clone());
            self.flood_chunk(pos, kind, |flood| flood.withdraw_chunk(pos, &old, kind));
        }
    }

    /// Lights a chunk that has been a wall.
    fn light(&mut self, pos: ChunkPos) {
        self.lighting.unlit.remove(&pos);
        let Some(chunk) = self.blocks(pos) else {
            return;
        };
        if let Some((top, _)) = chunk.sections().next_back() {
            self.lighting.channels[Kind::Sky as usize]
                .columns
                .insert(pos, Column::full_from(top + 1));
        }
        for kind in KINDS {
            self.flood_chunk(pos, kind, |flood| flood.light_chunk(pos, kind));
        }
    }

    /// Lights anew the chunks that a box touches. The light outside them must be right already.
    fn light_afresh(&mut self, area: Bounds) {
        let chunks = self.chunks_in(area);
        self.lighting.unlit.extend(&chunks);
        let old = self.lighting.channels.each_mut().map(|channel| {
            FxHashMap::from_iter(chunks.iter().filter_map(|pos| channel.columns.remove_entry(pos)))
        });
        chunks.iter().for_each(|&pos| self.light(pos));
        // This may have taken far more room than the edits of a game do.
        self.lighting.unlit.shrink_to_fit();
        self.lighting.scratch = Scratch::default();

        for pos in self.chunks_in(area).union(&chunks) {
            for (channel, old) in self.lighting.channels.iter().zip(&old) {
                let (old, new) = (old.get(pos).unwrap_or(&channel.open_air), channel.column(*pos));
                self.stale
                    .mark_around_chunk(self.world, *pos, |y| old.section(y) != new.section(y));
            }
        }
    }

    /// The loaded chunks that a box touches, and the missing ones there that light has entered.
    fn chunks_in(&self, area: Bounds) -> BTreeSet<ChunkPos> {
        let lit = self.lighting.channels.iter().flat_map(|it| area.chunks_among(&it.columns));
        lit.chain(self.world.loaded_in(area)).collect()
    }
}

impl Lighting {
    pub(super) fn resident_bytes(&self) -> usize {
        self.channels.iter().map(Channel::resident_bytes).sum::<usize>()
            + self.scratch.resident_bytes()
    }
}

//! Which tile entity stands where, and how those of a chunk come and go.

use fsm_runtime::AgentId;
use glam::IVec3;

use super::{Loaded, World};
use crate::behaviour::{AnyMachine, TileType};
use crate::chunk::Cell;
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error, Section, Tile, TileData, TileFormat};

type Revived = (IVec3, &'static dyn TileType, AnyMachine);

impl World {
    pub(crate) fn agent_at(&self, pos: IVec3) -> Option<AgentId> {
        self.chunks.get(&ChunkPos::of(pos))?.agents.get(&Cell::of(pos)).copied()
    }

    /// Records a machine that is new, or back from a step.
    pub(crate) fn set_agent_at(&mut self, pos: IVec3, agent: AgentId) {
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos)).expect("a machine's block is loaded");
        loaded.agents.insert(Cell::of(pos), agent);
        loaded.changed = self.revision.advance();
    }

    /// Removes the tile entity at a position, unless the block there is still of the `old` kind.
    pub(super) fn take_tile_of(&mut self, pos: IVec3, old: BlockId) -> Option<Tile> {
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos))?;
        if self.registry.same_kind(old, loaded.chunk.get(pos)) {
            return None;
        }
        match loaded.agents.remove(&Cell::of(pos)) {
            Some(agent) => self.tile_type(old)?.remove(&mut self.crowds, agent).map(Tile::Machine),
            None => loaded.chunk.remove_tile(pos).map(|data| Tile::Opaque(data.into())),
        }
    }

    fn tile_type(&self, block: BlockId) -> Option<&'static dyn TileType> {
        self.registry.role(block)?.tile
    }

    /// The position, type and id of each machine of a chunk.
    fn agents<'a>(
        &'a self,
        pos: ChunkPos,
        loaded: &'a Loaded,
    ) -> impl Iterator<Item = (IVec3, &'static dyn TileType, AgentId)> {
        loaded.agents.iter().filter_map(move |(cell, &agent)| {
            Some((pos.origin() + cell.pos(), self.tile_type(loaded.chunk.get(cell.pos()))?, agent))
        })
    }

    /// Takes out of a chunk each tile entity whose block has a machine here, as that machine.
    pub(super) fn revive_tiles(
        &self,
        pos: ChunkPos,
        chunk: &mut Chunk,
    ) -> Result<Vec<Revived>, Error> {
        let mut revived = Vec::new();
        for (at, data) in chunk.tiles().filter(|(_, data)| data.format == TileFormat::Machine) {
            let (pos, block) = (pos.origin() + at, chunk.get(at));
            if let Some(tile) =
                self.tile_type(block).filter(|_| self.registry.kind(block) == data.name)
            {
                let machine = tile.load(&data.bytes).map_err(|cause| Error::Tile {
                    name: data.name.clone(),
                    pos,
                    cause,
                })?;
                revived.push((pos, tile, machine));
            }
        }
        revived.iter().for_each(|&(pos, ..)| _ = chunk.remove_tile(pos));
        Ok(revived)
    }

    /// Gives the blocks of a chunk that was just inserted their machines, saved or new.
    pub(super) fn bring_to_life(&mut self, pos: ChunkPos, revived: Vec<Revived>) {
        for (at, tile, machine) in revived {
            tile.insert(self, at, machine);
        }
        let chunk = &self.chunks[&pos].chunk;
        let ticking = |(_, section): &(i32, &Section)| {
            section.may_hold(|block| self.hears_random_ticks(block))
        };
        for y in chunk.sections().filter(ticking).map(|(y, _)| y).collect::<Vec<_>>() {
            self.activity.ticking.insert(pos.section(y));
        }
        for (at, block) in self.find(pos.bounds(), |block| self.tile_type(block).is_some()) {
            let vacant = self.agent_at(at).is_none() && self.chunks[&pos].chunk.tile(at).is_none();
            if let Some(tile) = self.tile_type(block).filter(|_| vacant) {
                tile.start(self, at);
            }
        }
    }

    /// Drops the machines of a chunk that was just removed.
    pub(super) fn dismiss_tiles(&mut self, pos: ChunkPos, loaded: &Loaded) {
        for (_, tile, agent) in self.agents(pos, loaded).collect::<Vec<_>>() {
            tile.remove(&mut self.crowds, agent);
        }
    }

    /// Writes the machines of a chunk into a copy of it.
    pub(super) fn save_tiles(
        &self,
        pos: ChunkPos,
        loaded: &Loaded,
        copy: &mut Chunk,
    ) -> Result<(), Error> {
        for (pos, tile, _) in self.agents(pos, loaded) {
            let name = self.registry.kind(copy.get(pos)).to_owned();
            match tile
                .save(self, pos)
                .unwrap_or_else(|| Err("it is in the middle of a step".into()))
            {
                Ok(bytes) => {
                    copy.set_tile(pos, TileData { name, format: TileFormat::Machine, bytes })
                }
                Err(cause) => return Err(Error::Tile { name, pos, cause }),
            };
        }
        Ok(())
    }

    pub(super) fn has_ageing_tiles(&self, pos: ChunkPos, loaded: &Loaded) -> bool {
        self.agents(pos, loaded).any(|(at, tile, _)| tile.ages(self, at))
    }
}

impl Loaded {
    #[inline]
    pub fn has_tiles(&self) -> bool {
        self.chunk.tiles().len() + self.agents.len() > 0
    }

    /// The position and block of each tile entity in a box.
    pub fn tiles_in(&self, pos: ChunkPos, bounds: Bounds) -> Vec<(IVec3, BlockId)> {
        let layers = Cell::layers(bounds.min().y, bounds.max().y);
        let machines = self.agents.range(layers.clone()).map(|(&cell, _)| cell);
        let cells = self.chunk.tile_cells(layers).chain(machines);
        let positions = cells.map(|cell| pos.origin() + cell.pos());
        positions.filter(|&at| bounds.contains(at)).map(|at| (at, self.chunk.get(at))).collect()
    }
}

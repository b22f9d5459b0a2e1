//! Choosing, clearing and levelling land.

use std::collections::{BTreeMap, HashSet};

use glam::{IVec3, ivec3};
use voxel::{BlockId, Bounds, ChunkPos, Error, Registry, Shape, World};

use crate::Dice;
use crate::village::blocks::Blocks;

/// Water or a missing chunk counts as a cliff of this height.
const UNKNOWN_HEIGHT: u32 = 12;
const LEVEL_RADIUS: i32 = 14;
/// How far leaves grow from their trunk.
const CROWN: i32 = 2;

/// The middle of the chunk whose surroundings are the most level, given the height of each.
pub fn flattest_site(heights: &BTreeMap<ChunkPos, i32>) -> Option<IVec3> {
    let roughness = |&(pos, height): &(&ChunkPos, &i32)| -> u32 {
        let around = Bounds::new(pos.origin(), pos.origin()).grown(32).chunks();
        let step = |pos| heights.get(&pos).map_or(UNKNOWN_HEIGHT, |other| other.abs_diff(*height));
        around.map(|pos| step(pos).pow(2)).sum()
    };
    let (pos, height) = heights.iter().min_by_key(roughness)?;
    Some(pos.origin() + ivec3(8, height + 1, 8))
}

/// Whether a block is land or water, and not something that grows there.
pub fn is_surface(registry: &Registry, block: BlockId) -> bool {
    registry.properties(block).shape == Shape::Cube
        && !is_trunk(registry, block)
        && !is_crown(registry, block)
}

pub fn is_soil(world: &World, pos: IVec3) -> bool {
    let block = world.get(pos);
    is_surface(world.registry(), block) && !world.registry().kind(block).ends_with("tiles")
}

fn is_trunk(registry: &Registry, block: BlockId) -> bool {
    registry.kind(block).ends_with("log")
}

fn is_crown(registry: &Registry, block: BlockId) -> bool {
    let kind = registry.kind(block);
    ["leaves", "vine", "apple", "orange"].iter().any(|word| kind.ends_with(word))
}

/// Coordinates for one building: x to the right as seen from its front, y up from the level of
/// people's feet, and z into it.
#[derive(Clone, Copy)]
pub struct Plot {
    pub origin: IVec3,
    pub facing: IVec3,
}

impl Plot {
    pub fn at(self, x: i32, y: i32, z: i32) -> IVec3 {
        self.origin + IVec3::Y.cross(self.facing) * x + IVec3::Y * y - self.facing * z
    }

    pub fn bounds(self, [x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3]) -> Bounds {
        Bounds::new(self.at(x0, y0, z0), self.at(x1, y1, z1))
    }
}

/// Builds around a site. An x and z without a plot are relative to that.
pub struct Builder<'a> {
    pub world: &'a mut World,
    pub blocks: &'a Blocks,
    pub dice: &'a mut Dice,
    site: IVec3,
}

impl<'a> Builder<'a> {
    pub fn new(world: &'a mut World, blocks: &'a Blocks, site: IVec3, dice: &'a mut Dice) -> Self {
        Self { world, blocks, dice, site }
    }

    /// The cell on top of the land.
    pub fn surface(&self, x: i32, z: i32) -> IVec3 {
        let pos = self.site + ivec3(x, 0, z);
        let top = self.world.top(pos.x, pos.z, |block| is_surface(self.world.registry(), block));
        top.map_or(pos, |(y, _)| pos.with_y(y + 1))
    }

    /// A plot that is level with the land in front of it, so that its door can be reached.
    pub fn plot(&self, x: i32, z: i32, facing: IVec3) -> Plot {
        let front = self.surface(x + 2 * facing.x, z + 2 * facing.z);
        Plot { origin: front - 2 * facing, facing }
    }

    pub fn fill(
        &mut self,
        plot: Plot,
        from: [i32; 3],
        to: [i32; 3],
        block: BlockId,
    ) -> Result<(), Error> {
        self.world.fill(plot.bounds(from, to), block).map(drop)
    }

    pub fn set(&mut self, plot: Plot, at: [i32; 3], block: BlockId) -> Result<(), Error> {
        self.fill(plot, at, at, block)
    }

    /// Digs away or banks up a rectangle of x and z, and covers it.
    pub fn level(
        &mut self,
        plot: Plot,
        [x0, z0]: [i32; 2],
        [x1, z1]: [i32; 2],
        cover: BlockId,
    ) -> Result<(), Error> {
        self.fill(plot, [x0, 0, z0], [x1, 24, z1], BlockId::AIR)?;
        self.fill(plot, [x0, -6, z0], [x1, -2, z1], self.blocks.meadow.dirt)?;
        self.fill(plot, [x0, -1, z0], [x1, -1, z1], cover)
    }

    /// Evens out the land: it is level around the site, and may slope gently from there on.
    pub fn grade(&mut self, reach: i32) -> Result<(), Error> {
        let meadow = self.blocks.meadow;
        for offset in Bounds::new([-reach, 0, -reach], [reach, 0, reach]).positions() {
            let old = self.surface(offset.x, offset.z);
            let slack = (offset.length_squared().isqrt() - LEVEL_RADIUS).max(0) / 4;
            let new = old.with_y(old.y.clamp(self.site.y - slack, self.site.y + slack));
            if new != old || !self.world.properties(old - IVec3::Y).solid {
                self.world.fill(Bounds::new(old - IVec3::Y, new - IVec3::Y), meadow.dirt)?;
                self.world.fill(Bounds::new(new, new.max(old) + IVec3::Y), BlockId::AIR)?;
                self.world.set(new - IVec3::Y, meadow.grass)?;
            }
        }
        Ok(())
    }

    /// Removes the trunks within `reach` of the site, and the leaves that are left without one.
    pub fn fell_trees(&mut self, reach: i32) -> Result<(), Error> {
        let registry = self.world.registry().clone();
        let around = |reach| {
            Bounds::new(self.site - ivec3(reach, 16, reach), self.site + ivec3(reach, 40, reach))
        };
        let mut shaded = HashSet::new();
        for (pos, _) in
            self.world.find(around(reach + 4 * CROWN), |block| is_trunk(&registry, block))
        {
            if around(reach).contains(pos) {
                self.world.set(pos, BlockId::AIR)?;
            } else {
                let crown = Bounds::new([-CROWN, 0, -CROWN], [CROWN, 0, CROWN]);
                shaded.extend(crown.positions().map(|offset| pos.with_y(0) + offset));
            }
        }
        for (pos, _) in
            self.world.find(around(reach + 2 * CROWN), |block| is_crown(&registry, block))
        {
            if !shaded.contains(&pos.with_y(0)) {
                self.world.set(pos, BlockId::AIR)?;
            }
        }
        Ok(())
    }
}

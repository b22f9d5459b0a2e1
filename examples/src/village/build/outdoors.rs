//! Roads, the square, guard posts and all that grows.

use glam::{IVec3, ivec3};
use voxel::{BlockId, Bounds, Error};

use super::Pond;
use super::land::{Builder, Plot};

/// Where the square has these, as x and z.
pub const CHEST: (i32, i32) = (3, -6);
pub const FURNACE: (i32, i32) = (5, -5);
const SQUARE_RADIUS: i32 = 7;

impl Builder<'_> {
    /// It follows the land up and down.
    pub fn road(&mut self, direction: IVec3, length: i32) -> Result<(), Error> {
        let side = direction.cross(IVec3::Y);
        for offset in Bounds::new(-side, direction * length + side).positions() {
            self.cover(offset.x, offset.z, self.blocks.path, BlockId::AIR)?;
        }
        for (along, across) in (10..length).step_by(9).zip([2, -2].into_iter().cycle()) {
            let offset = direction * along + side * across;
            self.lamp_post(self.surface(offset.x, offset.z))?;
        }
        Ok(())
    }

    /// Cobbles around a fountain, with a chest and a furnace.
    pub fn square(&mut self) -> Result<Plot, Error> {
        let (plot, blocks) = (Plot { origin: self.surface(0, 0), facing: IVec3::Z }, self.blocks);
        for z in -SQUARE_RADIUS..=SQUARE_RADIUS {
            let half = (SQUARE_RADIUS * (SQUARE_RADIUS + 1) - z * z).isqrt();
            self.level(plot, [-half, z], [half, z], blocks.cobbles)?;
        }
        self.fill(plot, [-2, -1, -1], [2, -1, 1], blocks.water)?;
        self.fill(plot, [-1, -1, -2], [1, -1, 2], blocks.water)?;
        self.fill(plot, [0, -1, 0], [0, 0, 0], blocks.cobbles)?;
        self.lamp_post(plot.at(0, 1, 0))?;
        self.set(plot, [CHEST.0, 0, CHEST.1], blocks.chest)?;
        self.set(plot, [FURNACE.0, 0, FURNACE.1], blocks.furnace)?;
        Ok(plot)
    }

    /// A raised pond in a fenced yard, whose gate opens from a button at the end of a wire.
    pub fn pond(&mut self, x: i32, z: i32, facing: IVec3) -> Result<Pond, Error> {
        let (plot, blocks) = (self.plot(x, z, facing), self.blocks);
        self.level(plot, [-4, -1], [4, 8], blocks.meadow.grass)?;
        self.fill(plot, [-4, 0, 0], [4, 0, 8], blocks.fence)?;
        self.fill(plot, [-3, 0, 1], [3, 0, 7], BlockId::AIR)?;
        self.fill(plot, [-2, 0, 3], [2, 0, 7], blocks.cobbles)?;
        self.fill(plot, [-1, 0, 4], [1, 0, 6], blocks.water)?;
        self.set(plot, [0, 0, 0], blocks.gate)?;
        self.fill(plot, [0, 0, -1], [3, 0, -1], blocks.wire)?;
        self.set(plot, [4, 0, -1], blocks.button)?;
        Ok(Pond { bank: plot.at(0, 0, 3), gate: plot.at(0, 0, 0), button: plot.at(4, 0, -1) })
    }

    /// The soldiers' supplies, under an awning beside the road.
    pub fn guard_post(&mut self, road: IVec3, distance: i32) -> Result<(), Error> {
        let (side, blocks) = (road.cross(IVec3::Y), self.blocks);
        let offset = road * distance + side * 3;
        let plot = self.plot(offset.x, offset.z, -side);
        self.level(plot, [-2, -1], [2, 2], blocks.path)?;
        for [x, z] in [[-2, 0], [2, 0], [-2, 2], [2, 2]] {
            self.fill(plot, [x, 0, z], [x, 2, z], blocks.fence)?;
        }
        self.fill(plot, [-2, 3, 0], [2, 3, 2], blocks.roofs[2].ridge)?;
        self.set(plot, [-1, 0, 1], blocks.first_aid)?;
        self.set(plot, [1, 0, 1], blocks.ammo)
    }

    pub fn lamp_post(&mut self, foot: IVec3) -> Result<(), Error> {
        self.world.fill(Bounds::new(foot, foot + IVec3::Y), self.blocks.fence)?;
        self.world.set(foot + IVec3::Y * 2, self.blocks.lantern).map(drop)
    }

    /// Rows of wheat.
    pub fn field(&mut self, area: Bounds) -> Result<(), Error> {
        let ripe = self.world.registry().intern("crop[state=ripe]")?;
        for IVec3 { x, z, .. } in area.positions() {
            let crop = if z % 3 == 2 { BlockId::AIR } else { ripe };
            self.cover(x, z, self.blocks.meadow.dirt, crop)?;
        }
        Ok(())
    }

    /// Lower and richer than a wild tree, so that a village can live on a few.
    pub fn fruit_tree(&mut self, x: i32, z: i32) -> Result<(), Error> {
        let (foot, meadow) = (self.surface(x, z), self.blocks.meadow);
        let fruit = if self.dice.roll() < 0.5 { meadow.apple } else { meadow.orange };
        for offset in Bounds::new([-2, -1, -2], [2, 2, 2]).positions() {
            let (pos, spread) = (foot + IVec3::Y * 3 + offset, offset.with_y(0).length_squared());
            let block = match offset.y {
                -1 if (4..=5).contains(&spread) && self.dice.roll() < 0.6 => fruit,
                0 if spread == 8 => fruit,
                0 if spread <= 5 => meadow.leaves,
                1 if spread <= 4 || spread == 5 && self.dice.roll() < 0.5 => meadow.leaves,
                2 if spread <= 1 => meadow.leaves,
                _ => continue,
            };
            if !self.world.properties(pos).solid {
                self.world.set(pos, block)?;
            }
        }
        self.world.fill(Bounds::new(foot, foot + IVec3::Y * 3), meadow.log).map(drop)
    }

    /// In patches of one colour, on grass.
    pub fn sow_flowers(&mut self, reach: i32) -> Result<(), Error> {
        for flower in self.blocks.flowers.into_iter().cycle().take(60) {
            let patch = self.dice.offset(reach as f32);
            for _ in 0..6 {
                let offset = (patch + self.dice.offset(2.0)).as_ivec3();
                let pos = self.surface(offset.x, offset.z);
                if self.world.get(pos).is_air()
                    && self.world.get(pos - IVec3::Y) == self.blocks.meadow.grass
                {
                    self.world.set(pos, flower)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces the top of the land, and what grew on it.
    fn cover(&mut self, x: i32, z: i32, soil: BlockId, plant: BlockId) -> Result<(), Error> {
        let pos = self.surface(x, z);
        for (rise, block) in [(-1, soil), (0, plant), (1, BlockId::AIR)] {
            self.world.set(pos + ivec3(0, rise, 0), block)?;
        }
        Ok(())
    }
}

//! Cottages and the manor.

use glam::{IVec3, Vec3};
use voxel::{BlockId, Bounds, Error};

use super::land::{Builder, Plot};
use crate::village::Roof;
use crate::village::ground::place_of;

impl Builder<'_> {
    pub fn cottage(&mut self, x: i32, z: i32, facing: IVec3, roof: Roof) -> Result<(), Error> {
        let (plot, blocks) = (self.plot(x, z, facing), self.blocks);
        self.level(plot, [-4, -1], [4, 7], blocks.meadow.grass)?;
        self.fill(plot, [0, -1, -1], [0, -1, -3], blocks.path)?;
        self.house(plot, [3, 4, 6], roof)?;
        for bed in [[-2, 0, 2], [2, 0, 2], [-2, 0, 4], [2, 0, 4], [0, 0, 5]] {
            self.set(plot, bed, blocks.bed)?;
        }
        self.set(plot, [-2, 0, 5], blocks.chest)?;
        self.set(plot, [2, 0, 5], blocks.furnace)?;
        self.fill(plot, [2, 1, 5], [2, 8, 5], blocks.cobbles)
    }

    /// A tall house in a fenced garden, whose gate is at x and z. Returns the garden, and a round of it.
    pub fn manor(&mut self, x: i32, z: i32) -> Result<(Bounds, Vec<Vec3>), Error> {
        let (garden, blocks) = (self.plot(x, z, IVec3::Z), self.blocks);
        self.level(garden, [-11, -1], [11, 21], blocks.meadow.grass)?;
        self.fill(garden, [-11, 0, 0], [11, 0, 21], blocks.fence)?;
        self.fill(garden, [-10, 0, 1], [10, 0, 20], BlockId::AIR)?;
        self.fill(garden, [-1, 0, 0], [1, 0, 0], BlockId::AIR)?;
        self.fill(garden, [-1, -1, -1], [1, -1, 8], blocks.path)?;
        let plot = Plot { origin: garden.at(0, 0, 9), ..garden };
        self.house(plot, [5, 7, 8], blocks.roofs[2])?;
        for side in [-1, 1] {
            self.lamp_post(garden.at(2 * side, 0, 0))?;
            self.fill(garden, [3 * side, 0, 7], [8 * side, 0, 7], blocks.flowers[0])?;
            self.set(plot, [4 * side, 0, 7], blocks.chest)?;
        }
        let round = [[0, 3], [-8, 4], [0, 5], [0, 13], [0, 5], [8, 4]];
        let round = round.map(|[x, z]| place_of(garden.at(x, 0, z)));
        Ok((garden.bounds([-10, -1, 1], [10, 8, 20]), round.into()))
    }

    /// Timbered walls with windows and a door, under a roof whose gable faces the front.
    fn house(
        &mut self,
        plot: Plot,
        [half, height, depth]: [i32; 3],
        roof: Roof,
    ) -> Result<(), Error> {
        let blocks = self.blocks;
        let (log, top) = (blocks.meadow.log, height - 1);
        self.fill(plot, [-half, -1, 0], [half, -1, depth], blocks.planks)?;
        self.fill(plot, [-half, 0, 0], [half, 0, depth], blocks.cobbles)?;
        self.fill(plot, [-half, 1, 0], [half, top, depth], blocks.plaster)?;
        for y in (1..top).step_by(3) {
            for x in (2..half).step_by(2).flat_map(|x| [-x, x]) {
                self.fill(plot, [x, y, 0], [x, y + 1, depth], blocks.glass)?;
            }
            for z in (2..depth).step_by(2) {
                self.fill(plot, [-half, y, z], [half, y + 1, z], blocks.glass)?;
            }
        }
        for [x, z] in [[-half, 0], [half, 0], [-half, depth], [half, depth]] {
            self.fill(plot, [x, 0, z], [x, top, z], log)?;
        }
        self.fill(plot, [1 - half, 0, 1], [half - 1, top, depth - 1], BlockId::AIR)?;
        self.fill(plot, [0, 0, 0], [0, 1, 0], blocks.door_facing(plot.facing))?;
        self.set(plot, [1, 2, -1], blocks.wall_torch.facing(-plot.facing))?;
        for y in (2..height).step_by(3) {
            self.set(plot, [0, y, 1], blocks.wall_torch.facing(plot.facing))?;
            self.set(plot, [0, y, depth - 1], blocks.wall_torch.facing(-plot.facing))?;
        }

        for rise in 0..=half + 1 {
            let (x, y) = (half + 1 - rise, top + rise);
            if rise > 0 {
                let gable = if rise == 1 { blocks.planks } else { blocks.plaster };
                self.fill(plot, [-x, y, 0], [x, y, depth], gable)?;
            }
            for x in [-x, x] {
                let uphill = IVec3::Y.cross(plot.facing) * -x.signum();
                let tiles = if x == 0 { roof.ridge } else { roof.slope.facing(uphill) };
                self.fill(plot, [x, y, -1], [x, y, depth + 1], tiles)?;
            }
        }
        self.set(plot, [0, height + 1, 0], blocks.glass)
    }
}

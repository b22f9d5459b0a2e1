//! A mine, whose far end no daylight reaches.

use glam::IVec3;
use voxel::{BlockId, Error};

use super::land::Builder;

/// How many steps lead down.
const DEPTH: i32 = 9;
/// Where the stairs end, and where the hall does.
const HALL: [i32; 2] = [DEPTH + 6, DEPTH + 16];

impl Builder<'_> {
    /// Digs it from a mouth at x and z, and returns a cell on the floor of its hall.
    pub fn cave(&mut self, x: i32, z: i32, facing: IVec3) -> Result<IVec3, Error> {
        let (plot, blocks) = (self.plot(x, z, facing), self.blocks);
        let (stone, [near, far]) = (blocks.meadow.stone, HALL);
        self.level(plot, [-3, -2], [3, 0], blocks.path)?;
        for (half, top, end) in [(3, 1, 8), (2, 3, 6), (1, 4, 4)] {
            self.fill(plot, [-half, -1, 1], [half, top, end], stone)?;
        }
        self.fill(plot, [-2, -DEPTH - 1, 1], [2, -2, near], stone)?;
        self.fill(plot, [-5, -DEPTH - 1, near - 1], [5, 5 - DEPTH, far + 1], stone)?;

        for z in 1..near {
            let floor = -(z - 1).min(DEPTH);
            self.fill(
                plot,
                [-1, floor, z],
                [1, floor + if z == 1 { 2 } else { 3 }, z],
                BlockId::AIR,
            )?;
            if (2..=DEPTH + 1).contains(&z) {
                self.fill(plot, [-1, floor, z], [1, floor, z], blocks.steps.facing(facing))?;
            }
        }
        self.fill(plot, [-4, -DEPTH, near + 1], [4, 2 - DEPTH, far - 1], BlockId::AIR)?;
        self.fill(plot, [-3, -DEPTH, near], [3, 3 - DEPTH, far], BlockId::AIR)?;
        for [x, y, z] in [[-5, 1, 6], [-5, 0, 7], [5, 1, 4], [-1, 1, 11], [0, 2, 11], [2, 0, 11]] {
            self.set(plot, [x, y - DEPTH, near + z], blocks.meadow.ore)?;
        }
        self.set(plot, [3, -DEPTH, far], blocks.chest)?;
        for side in [-2, 2] {
            self.set(plot, [side, 2, 0], blocks.wall_torch.facing(-facing))?;
        }
        Ok(plot.at(0, -DEPTH, near + 5))
    }
}

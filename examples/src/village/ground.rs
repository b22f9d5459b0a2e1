//! Where an agent can stand and step, and the way from one cell to another.

use glam::{IVec3, Vec3, vec3};
use pathfinding::prelude::astar;
use voxel::{Cuboid, Shape, World};

use crate::blocks::{Door, DoorId};

/// Each side is followed by the next one around, so that neighbours add up to a diagonal.
const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];
const STRAIGHT: i32 = 10;
const DIAGONAL: i32 = 14;
/// A search that finds no way must not cost a frame.
const MOST_CELLS_SEARCHED: i32 = 1500;

/// The cell that feet at this place are in.
pub fn cell_of(place: Vec3) -> IVec3 {
    (place + Vec3::Y * 0.01).floor().as_ivec3()
}

/// The middle of a cell's floor.
pub fn place_of(cell: IVec3) -> Vec3 {
    cell.as_vec3() + vec3(0.5, 0.0, 0.5)
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Clear,
    Floor,
    /// Neither to be walked through nor on, like a fence or water.
    Obstacle,
}

/// The blocks as somebody two cells tall sees them, who can go one up or down with each step.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub world: &'a World,
    pub opens_doors: bool,
}

impl Ground<'_> {
    pub fn can_stand(self, cell: IVec3) -> bool {
        self.cell(cell - IVec3::Y) == Cell::Floor && self.has_room(cell)
    }

    /// The closest cell to stand in, at most `reach` above or below.
    pub fn footing(self, cell: IVec3, reach: i32) -> Option<IVec3> {
        (0..=reach)
            .flat_map(|dy| [cell - IVec3::Y * dy, cell + IVec3::Y * dy])
            .find(|&cell| self.can_stand(cell))
    }

    /// The closed door that somebody would have to open to stand in a cell.
    pub fn door_in(self, cell: IVec3) -> Option<IVec3> {
        [cell, cell + IVec3::Y].into_iter().find(|&cell| self.is_closed_door(cell))
    }

    fn is_closed_door(self, cell: IVec3) -> bool {
        let door = self.world.state::<Door>(cell);
        door.is_some_and(|door| door.is_in(DoorId::Closed))
    }

    /// Whether a step that was planned is still possible.
    pub fn can_step(self, from: IVec3, to: IVec3) -> bool {
        let along = (to - from).with_y(0);
        if along.x == 0 || along.z == 0 {
            return self.step(from, along) == Some(to);
        }
        let cells = [to, from + along.with_x(0), from + along.with_z(0)];
        cells.into_iter().all(|cell| self.is_open_floor(cell))
    }

    /// The cells to walk through after `from`, the last one first.
    pub fn way(self, from: IVec3, to: IVec3) -> Option<Vec<IVec3>> {
        let mut budget = (150 + 4 * estimate(from, to)).min(MOST_CELLS_SEARCHED);
        let steps = |&cell: &IVec3| {
            budget -= 1;
            let steps = if budget > 0 { self.steps(cell) } else { [None; 8] };
            steps.into_iter().flatten()
        };
        // Overestimating finds a nearly shortest way, in a fraction of the time.
        let remaining = |&cell: &IVec3| estimate(cell, to) * 3 / 2;
        let (cells, _) = astar(&from, steps, remaining, |&cell| cell == to)?;
        Some(cells.into_iter().skip(1).rev().collect())
    }

    /// Each cell that is one step away, with the step's cost.
    fn steps(self, from: IVec3) -> [Option<(IVec3, i32)>; 8] {
        let straight = SIDES.map(|side| self.step(from, side));
        let is_level =
            straight.map(|to| to.is_some_and(|to| to.y == from.y && self.door_in(to).is_none()));
        let mut steps = [None; 8];
        for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            steps[side] = straight[side].map(|to| (to, STRAIGHT + 4 * (to.y - from.y).abs()));
            let corner = from + SIDES[side] + SIDES[next];
            if is_level[side] && is_level[next] && self.is_open_floor(corner) {
                steps[4 + side] = Some((corner, DIAGONAL));
            }
        }
        steps
    }

    fn step(self, from: IVec3, side: IVec3) -> Option<IVec3> {
        let (ahead, up) = (from + side, IVec3::Y);
        match self.cell(ahead) {
            Cell::Floor if self.has_room(ahead + up) && self.is_clear(from + up * 2) => {
                Some(ahead + up)
            }
            Cell::Clear if self.is_clear(ahead + up) => match self.cell(ahead - up) {
                Cell::Floor => Some(ahead),
                Cell::Clear if self.cell(ahead - up * 2) == Cell::Floor => Some(ahead - up),
                _ => None,
            },
            _ => None,
        }
    }

    /// A diagonal step opens no door.
    fn is_open_floor(self, cell: IVec3) -> bool {
        let opens_doors = false;
        Self { opens_doors, ..self }.can_stand(cell)
    }

    fn has_room(self, cell: IVec3) -> bool {
        self.is_clear(cell) && self.is_clear(cell + IVec3::Y)
    }

    fn is_clear(self, cell: IVec3) -> bool {
        self.cell(cell) == Cell::Clear
    }

    fn cell(self, cell: IVec3) -> Cell {
        let properties = self.world.properties(cell);
        match (properties.solid, properties.shape) {
            (true, Shape::Cube) => Cell::Floor,
            (false, Shape::Cube | Shape::Liquid(_)) => Cell::Obstacle,
            (false, _) => Cell::Clear,
            _ if self.opens_doors && self.is_closed_door(cell) => Cell::Clear,
            (true, Shape::Boxes(boxes)) => {
                let height = boxes.cuboids().iter().map(|it| it.max[1]).max();
                let is_wide =
                    |it: &Cuboid| [it.min[0], it.min[2], it.max[0], it.max[2]] == [0, 0, 16, 16];
                match height {
                    Some(..=2) => Cell::Clear,
                    Some(8..) if boxes.cuboids().iter().any(is_wide) => Cell::Floor,
                    _ => Cell::Obstacle,
                }
            }
            (true, _) => Cell::Obstacle,
        }
    }
}

fn estimate(from: IVec3, to: IVec3) -> i32 {
    let IVec3 { x, z, .. } = (to - from).abs();
    STRAIGHT * x.max(z) + (DIAGONAL - STRAIGHT) * x.min(z)
}

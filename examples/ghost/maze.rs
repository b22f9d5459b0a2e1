//! The maze, and the ways to move through it a cell at a time.

use examples::Dice;
use glam::IVec2;
use pathfinding::prelude::bfs;

/// `#` wall, `.` dot, `o` power pellet.
const PLAN: &str = "\
###################
#........#........#
#o##.###.#.###.##o#
#.................#
#.##.#.#####.#.##.#
#....#...#...#....#
####.###.#.###.####
#....#       #....#
#.##.# ## ## #.##.#
#.##.  ## ##  .##.#
#.##.# ##### #.##.#
#....#       #....#
#.####.#####.####.#
#o....... .......o#
###################";
pub const SIZE: IVec2 = IVec2::new(19, 15);
/// A line of the plan, with its line break.
const STRIDE: i32 = SIZE.x + 1;
pub const HOME: IVec2 = IVec2::new(9, 9);
pub const START: IVec2 = IVec2::new(9, 13);

/// Every cell with this mark.
pub fn marked(mark: char) -> impl Iterator<Item = IVec2> {
    let indices = PLAN.match_indices(mark).map(|(index, _)| index as i32);
    indices.map(|index| IVec2::new(index % STRIDE, index / STRIDE))
}

pub fn is_wall(cell: IVec2) -> bool {
    PLAN.as_bytes()[(cell.y * STRIDE + cell.x) as usize] == b'#'
}

fn exits(cell: IVec2) -> impl Iterator<Item = IVec2> {
    let around = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y, IVec2::X].map(|step| cell + step);
    around.into_iter().filter(|&next| !is_wall(next))
}

pub struct Walker {
    pub cell: IVec2,
    pub heading: IVec2,
    dice: Dice,
}

impl Walker {
    pub fn new(cell: IVec2, dice: Dice) -> Self {
        let heading = IVec2::ZERO;
        Self { cell, heading, dice }
    }

    pub fn turn_round(&mut self) {
        self.heading = -self.heading;
    }

    /// Takes the turning that looks closest, which is not always the shortest way.
    pub fn step_towards(&mut self, aim: IVec2) {
        let ahead = self.ways_ahead().into_iter();
        self.step_to(ahead.min_by_key(|cell| cell.distance_squared(aim)));
    }

    pub fn step_at_random(&mut self) {
        let ahead = self.ways_ahead();
        let next = self.dice.pick(&ahead).copied();
        self.step_to(next);
    }

    pub fn step_home(&mut self) {
        self.step_along_path(|cell| cell == HOME, |_| true);
    }

    /// Takes one step on the shortest safe way to a goal, or any safe step if there is no way.
    pub fn step_along_path(
        &mut self,
        is_goal: impl Fn(IVec2) -> bool,
        is_safe: impl Fn(IVec2) -> bool,
    ) {
        let safe_exits = |&cell: &IVec2| exits(cell).filter(|&next| is_safe(next));
        let next = match bfs(&self.cell, safe_exits, |&cell| is_goal(cell)) {
            Some(path) => path.get(1).copied(),
            None => safe_exits(&self.cell).next(),
        };
        self.step_to(next);
    }

    fn ways_ahead(&self) -> Vec<IVec2> {
        let behind = self.cell - self.heading;
        exits(self.cell).filter(|&cell| cell != behind).collect()
    }

    /// With nowhere to go, as in a dead end, it turns round.
    fn step_to(&mut self, next: Option<IVec2>) {
        match next {
            Some(next) => (self.heading, self.cell) = (next - self.cell, next),
            None => self.turn_round(),
        }
    }
}

//! The dungeon's walls: what can be walked, and what can be seen.

use glam::IVec2;
use pathfinding::prelude::bfs;

/// `#` is a wall. Each other mark is where somebody starts.
const PLAN: &str = "\
#######################
#@     #       #      #
#      #  g    #   a  #
#   #             #   #
#      #       #      #
### ######## ###### ###
#      #       #      #
#  g   #  # #  #      #
#                     #
#      #   h   #      #
########### ###########
#                     #
#   #   #     #   #   #
#          B          #
#######################";

/// How many columns and rows the dungeon has.
pub const SIZE: IVec2 = IVec2::new(23, 15);

/// Every cell with this mark: `@` for the hero, and `g`, `a`, `h` or `B` for a kind of enemy.
pub fn marked(mark: char) -> impl Iterator<Item = IVec2> {
    // A line of the plan ends in a line break.
    let stride = SIZE.x + 1;
    PLAN.match_indices(mark).map(move |(at, _)| IVec2::new(at as i32 % stride, at as i32 / stride))
}

/// Whether nobody can stand in this cell.
pub fn is_wall(cell: IVec2) -> bool {
    let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(SIZE).all();
    !is_inside || PLAN.as_bytes()[(cell.y * (SIZE.x + 1) + cell.x) as usize] == b'#'
}

/// The cells that one step leads to.
pub fn neighbours(cell: IVec2) -> impl Iterator<Item = IVec2> {
    let around = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y, IVec2::X].map(|step| cell + step);
    around.into_iter().filter(|&next| !is_wall(next))
}

/// The shortest way between two cells, without the first. It is empty if there is none.
pub fn path(from: IVec2, to: IVec2) -> Vec<IVec2> {
    let cells = bfs(&from, |&cell| neighbours(cell), |&cell| cell == to);
    cells.into_iter().flatten().skip(1).collect()
}

/// Whether no wall stands on the straight line between two cells.
pub fn is_in_view(from: IVec2, to: IVec2) -> bool {
    let steps = (to - from).abs().max_element();
    let cell_at = |step| from.as_vec2().lerp(to.as_vec2(), step as f32 / steps as f32);
    (1..steps).all(|step| !is_wall(cell_at(step).round().as_ivec2()))
}

//! The map: walls, lines of sight and paths. A cell is a metre wide, with its centre on whole numbers.

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::astar;

/// `#` wall, `%` hedge, `$` silver, `+` first aid, `=` ammunition, digits the butler's round,
/// `@` the player's gates, and `B`, `S`, `W` where the butler, soldiers and wanderers start.
const PLAN: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b"###############%%%%%%%%%%",
    b"#$   #       $#@  +    =%",
    b"#  1 #   2    #         %",
    b"#             #  S    S %",
    b"#    #  ##              %",
    b"## ###  ##    #         %",
    b"#    #        #%%%  %%%%%",
    b"#    ####  ####         %",
    b"#             #         %",
    b"# 5     B     #  %%%%   %",
    b"#    ####  ####       W %",
    b"#   $#        #%%   %%%%%",
    b"## ###  ##    #         %",
    b"#    #  ##  3 #         %",
    b"#  4          #   %%    %",
    b"#    #       $#         %",
    b"## ####### ####      W  %",
    b"%                       %",
    b"%@    %%      %%        %",
    b"%%%%%%%%%%%%%%%%%%%%%%%%%",
];
pub const WIDTH: i32 = 25;
pub const HEIGHT: i32 = 20;

pub fn cell_of(place: Vec3) -> IVec2 {
    place.xz().round().as_ivec2()
}

pub fn centre_of(cell: IVec2) -> Vec3 {
    Vec3::new(cell.x as f32, 0.0, cell.y as f32)
}

pub fn cells() -> impl Iterator<Item = IVec2> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| IVec2::new(x, y)))
}

/// What the plan shows in a cell. All is wall beyond its edges.
pub fn mark(cell: IVec2) -> u8 {
    let row = PLAN.get(cell.y as usize);
    *row.and_then(|row| row.get(cell.x as usize)).unwrap_or(&b'#')
}

/// Every place with this mark.
pub fn places(wanted: u8) -> impl Iterator<Item = Vec3> {
    cells().filter(move |&cell| mark(cell) == wanted).map(centre_of)
}

/// The gate that is furthest from some trouble.
pub fn gate_away_from(trouble: Vec3) -> Vec3 {
    let distance = |gate: &Vec3| gate.distance(trouble);
    let furthest = places(b'@').max_by(|a, b| distance(a).total_cmp(&distance(b)));
    furthest.expect("a gate on the plan")
}

fn is_open_cell(cell: IVec2) -> bool {
    !matches!(mark(cell), b'#' | b'%')
}

pub fn is_open(place: Vec3) -> bool {
    is_open_cell(cell_of(place))
}

/// Whether nothing stands between two places.
pub fn is_clear(from: Vec3, to: Vec3) -> bool {
    let samples = (from.distance(to) * 4.0) as u32 + 1;
    (0..=samples).all(|sample| is_open(from.lerp(to, sample as f32 / samples as f32)))
}

/// The points to pass on a shortest way, of which the last is `to` itself.
pub fn path(from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let goal = cell_of(to);
    let estimate = |&cell: &IVec2| cost(goal - cell);
    let (cells, _) = astar(&cell_of(from), steps, estimate, |&cell| cell == goal)?;
    let between = cells.iter().skip(1).filter(|&&cell| cell != goal);
    Some(between.map(|&cell| centre_of(cell)).chain([to]).collect())
}

/// The neighbours of a cell and their costs. A diagonal step may not cut a corner.
fn steps(&cell: &IVec2) -> impl Iterator<Item = (IVec2, i32)> + use<> {
    let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
    around
        .filter(move |&step| {
            let swept = [step, step.with_x(0), step.with_y(0)];
            step != IVec2::ZERO && swept.iter().all(|&part| is_open_cell(cell + part))
        })
        .map(move |step| (cell + step, cost(step)))
}

/// The length of a way with nothing in it, in tenths of a metre.
fn cost(way: IVec2) -> i32 {
    10 * way.abs().max_element() + 4 * way.abs().min_element()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: i32, y: i32) -> Vec3 {
        centre_of(IVec2::new(x, y))
    }

    #[test]
    fn walls_block_sight_and_doors_do_not() {
        assert!(!is_clear(at(3, 2), at(9, 2)));
        assert!(is_clear(at(3, 3), at(9, 3)));
    }

    #[test]
    fn a_path_goes_round_by_the_door() {
        let way = path(at(4, 2), at(6, 2)).unwrap();
        assert_eq!(way, [at(4, 3), at(5, 3), at(6, 3), at(6, 2)]);
        assert_eq!(path(at(4, 2), at(5, 2)), None);
    }

    #[test]
    fn every_open_place_can_be_reached() {
        for place in cells().map(centre_of).filter(|&place| is_open(place)) {
            assert!(path(at(8, 9), place).is_some(), "{place}");
        }
    }
}

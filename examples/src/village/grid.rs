//! Finds the nearest of many things without looking at them all.

use glam::{IVec2, Vec3, Vec3Swizzles, ivec2};
use rustc_hash::FxHashMap;

/// The side of a square, in metres.
const SIDE: f32 = 8.0;

/// Things, filed by the square of the map that they are in.
pub struct Grid<T>(FxHashMap<IVec2, Vec<(Vec3, T)>>);

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> Grid<T> {
    pub fn clear(&mut self) {
        self.0.values_mut().for_each(Vec::clear);
    }

    pub fn insert(&mut self, place: Vec3, thing: T) {
        self.0.entry(square_of(place)).or_default().push((place, thing));
    }

    /// The nearest wanted thing within `reach`. `wanted` is asked only about one that would win.
    pub fn nearest(
        &self,
        from: Vec3,
        reach: f32,
        mut wanted: impl FnMut(Vec3, T) -> bool,
    ) -> Option<(Vec3, T)> {
        let centre = square_of(from);
        let inside = from.xz() - centre.as_vec2() * SIDE;
        let to_border = inside.min(SIDE - inside).min_element();
        let (mut best, mut limit) = (None, reach * reach);
        for radius in 0.. {
            for things in ring(radius).filter_map(|offset| self.0.get(&(centre + offset))) {
                for &(place, thing) in things {
                    let distance = from.distance_squared(place);
                    if distance < limit && wanted(place, thing) {
                        (best, limit) = (Some((place, thing)), distance);
                    }
                }
            }
            let searched = to_border + radius as f32 * SIDE;
            if searched * searched >= limit {
                break;
            }
        }
        best
    }
}

fn square_of(place: Vec3) -> IVec2 {
    (place.xz() / SIDE).floor().as_ivec2()
}

/// The border of the square from `-radius` to `radius`.
fn ring(radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |x| {
        let stride = if x.abs() == radius { 1 } else { 2 * radius };
        let along = (-radius..=radius).step_by(stride as usize);
        along.map(move |y| ivec2(x, y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;
    use crate::agents::closest;

    #[test]
    fn it_finds_what_looking_at_everything_finds() {
        let mut dice = Dice::new(1);
        let places: Vec<_> = (0..60).map(|_| dice.offset(50.0)).collect();
        let mut grid = Grid::default();
        places.iter().for_each(|&place| grid.insert(place, ()));
        for _ in 0..500 {
            let (from, reach) = (dice.offset(60.0), 40.0 * dice.roll());
            let expected = closest(from, places.clone()).filter(|at| at.distance(from) < reach);
            let found = grid.nearest(from, reach, |_, _| true);
            assert_eq!(found.map(|(place, _)| place), expected);
        }
    }
}

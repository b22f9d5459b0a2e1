//! Shapes that are sampled at every fourth block, and blended in between.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use glam::IVec3;
use rustc_hash::FxHashMap;

/// The distance between samples.
pub(super) const STEP: i32 = 4;

type SampleColumn<'a> = dyn Fn(i32, i32) -> Rc<[i32]> + 'a;

/// A shape: the blocks where a smooth function is positive.
///
/// The function is called for one block in 64. Blending is done in whole numbers, so that every
/// chunk that asks about a block gets exactly the same answer.
pub struct Field<'a> {
    /// The heights of the samples, divided by [`STEP`], without the one that closes the top.
    levels: Range<i32>,
    sample: Box<SampleColumn<'a>>,
    columns: FxHashMap<(i32, i32), Rc<[i32]>>,
}

/// The samples at the corners of a cube of [`STEP`] blocks, by Y, Z and X.
#[derive(Clone, Copy)]
pub(super) struct Cube([[[i32; 2]; 2]; 2]);

impl<'a> Field<'a> {
    /// `column(x, z)` does the work that all heights share, and returns the function of Y.
    /// Values count to 1/4,096, and up to 4,096 either way. Nothing is inside beyond `heights`,
    /// which are widened to multiples of four.
    ///
    /// ```
    /// use voxel::terrain::Field;
    ///
    /// let mut ramp = Field::new(0..64, |x, _z| move |y| (x - y) as f32);
    /// assert_eq!(ramp.top(10, 0), Some(9));
    /// ```
    pub fn new<F: Fn(i32) -> f32>(
        heights: Range<i32>,
        column: impl Fn(i32, i32) -> F + 'a,
    ) -> Self {
        let levels =
            heights.start.div_euclid(STEP)..heights.end.saturating_add(STEP - 1).div_euclid(STEP);
        let Range { start, end } = levels;
        let sample = move |x, z| {
            let value = column(x, z);
            (start..=end)
                .map(|level| (value(level * STEP).clamp(-4096.0, 4096.0) * 4096.0) as i32)
                .collect()
        };
        Self { levels, sample: Box::new(sample), columns: FxHashMap::default() }
    }

    /// The Y of the shape's highest block in a column, which may be in any chunk.
    pub fn top(&mut self, x: i32, z: i32) -> Option<i32> {
        self.cubes(x, z).rev().filter(|(_, cube)| cube.all() != Some(false)).find_map(
            |(bottom, cube)| {
                let inside = |&y: &i32| cube.contains(IVec3::new(x, y, z));
                (bottom..bottom + STEP).rev().find(inside)
            },
        )
    }

    /// The cubes that a column passes through, each with its lowest Y.
    pub(super) fn cubes(
        &mut self,
        x: i32,
        z: i32,
    ) -> impl DoubleEndedIterator<Item = (i32, Cube)> + use<> {
        let corners = [0, STEP].map(|dz| {
            [0, STEP].map(|dx| {
                let (x, z) = ((x & -STEP).saturating_add(dx), (z & -STEP).saturating_add(dz));
                self.columns.entry((x, z)).or_insert_with(|| (self.sample)(x, z)).clone()
            })
        });
        self.levels.clone().enumerate().map(move |(index, level)| {
            let layer =
                |index: usize| corners.each_ref().map(|[near, far]| [near[index], far[index]]);
            (level * STEP, Cube([layer(index), layer(index + 1)]))
        })
    }
}

impl Cube {
    /// The answer of [`contains`](Self::contains), if the corners show that all blocks share it.
    pub fn all(&self) -> Option<bool> {
        let corners = self.0.as_flattened().as_flattened();
        match corners.iter().filter(|&&value| value > 0).count() {
            0 => Some(false),
            8 => Some(true),
            _ => None,
        }
    }

    pub fn contains(&self, pos: IVec3) -> bool {
        let IVec3 { x, y, z } = pos & (STEP - 1);
        let blend = |[near, far]: [i32; 2], at| near * (STEP - at) + far * at;
        blend(self.0.map(|layer| blend(layer.map(|row| blend(row, x)), z)), y) > 0
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").finish_non_exhaustive()
    }
}

//! Greedy merging of the faces of cubes into rectangles.

use glam::IVec3;

use super::for_each_side;
use super::looks::Looks;
use super::shading::{Corners, Samples};
use super::volume::Volume;
use crate::bits::ones;
use crate::{BlockId, Bounds, Quad, SIDES, Section, brick};

/// A [`Quad`] in less room, with its light.
#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    /// The [`Section::index`] of its first and its last block.
    first: u16,
    last: u16,
    pub block: BlockId,
    pub corners: Corners,
}

impl Rectangle {
    #[inline(always)]
    pub fn quad(self, normal: IVec3) -> Quad {
        let [min, max] = [self.first, self.last].map(|index| Section::position(index.into()));
        Quad { blocks: Bounds::ordered(min, max), normal, block: self.block }
    }
}

pub(super) struct Merger {
    /// What two faces must share to merge, by [`Section::index`]. The corners are those of one side.
    blocks: Box<[BlockId; Section::VOLUME]>,
    corners: Vec<Corners>,
    /// For each side.
    pub rectangles: [Vec<Rectangle>; 6],
}

impl Merger {
    pub fn new() -> Self {
        Self {
            blocks: Box::new([BlockId::AIR; _]),
            corners: Vec::new(),
            rectangles: Default::default(),
        }
    }

    pub fn merge(
        &mut self,
        volume: &Volume,
        looks: &Looks,
        section: &Section,
        samples: Option<&Samples>,
    ) {
        if samples.is_some() {
            self.corners.resize(Section::VOLUME, Corners::default());
        }
        let visible = volume.with_faces.iter().fold(0, |all, bricks| all | bricks);
        if visible == 0 {
            return;
        }
        section.unpack_bricks(visible, |block| looks.of(block).drawn_as, &mut self.blocks);
        for_each_side!(SIDE => match samples {
            Some(samples) => self.merge_side::<SIDE>(volume, Some(samples)),
            None => self.merge_side::<SIDE>(volume, None),
        });
    }

    /// Two neighbouring faces share the corners of one edge. So if their light is equal it is
    /// constant along the way from one to the other, and merging them changes no pixel.
    #[inline(always)]
    fn merge_side<const SIDE: usize>(&mut self, volume: &Volume, samples: Option<&Samples>) {
        // The axes across a row, from row to row, and from layer to layer.
        let [across, along, through] = [[2, 1, 0], [0, 2, 1], [0, 1, 2]][SIDE / 2];
        let [across_step, along_step, through_step] =
            [across, along, through].map(|axis| [1, 256, 16][axis]);
        let Self { blocks, corners, rectangles } = self;

        // A bit for each face, in 16 layers of 16 rows.
        let (mut rows, mut used_rows) = ([0_u16; 256], [0_u64; 4]);
        for number in ones(volume.with_faces[SIDE]) {
            for cell in ones(volume.faces[SIDE][number as usize]) {
                let pos = brick::position(number) * 4 + brick::position(cell);
                let (index, row) = (Section::index(pos), (16 * pos[through] + pos[along]) as usize);
                rows[row] |= 1 << pos[across];
                used_rows[row / 64] |= 1 << (row % 64);
                if let Some(samples) = samples {
                    corners[index] = samples.corners(pos + SIDES[SIDE], SIDES[SIDE]);
                }
            }
        }

        let key = |index: usize| {
            let index = index % Section::VOLUME;
            (blocks[index], samples.map_or(Corners::default(), |_| corners[index]))
        };
        for (quarter, used) in used_rows.into_iter().enumerate() {
            for row in ones(used).map(|bit| 64 * quarter + bit as usize) {
                let mut left = u32::from(rows[row]);
                while left != 0 {
                    let start = left.trailing_zeros() as usize;
                    let first =
                        row / 16 * through_step + row % 16 * along_step + start * across_step;
                    let wanted @ (block, corners) = key(first);
                    let mut width = 1;
                    while left >> (start + width) & 1 != 0
                        && key(first + width * across_step) == wanted
                    {
                        width += 1;
                    }
                    let run = (((1_u32 << width) - 1) << start) as u16;
                    left &= !u32::from(run);
                    let (mut last_row, mut last_start) = (row, first);
                    while last_row % 16 < 15
                        && rows[last_row + 1] & run == run
                        && (0..width)
                            .all(|at| key(last_start + along_step + at * across_step) == wanted)
                    {
                        (last_row, last_start) = (last_row + 1, last_start + along_step);
                        rows[last_row] &= !run;
                    }
                    let last = (last_start + (width - 1) * across_step) as u16;
                    rectangles[SIDE].push(Rectangle { first: first as u16, last, block, corners });
                }
            }
        }
    }
}

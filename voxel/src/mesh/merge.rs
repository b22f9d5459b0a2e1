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
    /// What each block is drawn as, by [`Section::index`].
    blocks: Box<[BlockId; Section::VOLUME]>,

    /// For each side.
    pub rectangles: [Vec<Rectangle>; 6],
}

impl Merger {
    pub fn new() -> Self {
        Self { blocks: Box::new([BlockId::AIR; _]), rectangles: Default::default() }
    }

    pub fn merge(
        &mut self,
        volume: &Volume,
        looks: &Looks,
        section: &Section,
        samples: Option<&Samples>,
    ) {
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
        let axes = [[2, 1, 0], [0, 2, 1], [0, 1, 2]][SIDE / 2];
        let [across, along, through] = axes.map(|axis| [1, 256, 16][axis]);
        let Self { blocks, rectangles } = self;

        // A bit for each face, in 16 layers of 16 rows. A word holds four rows.
        let (mut words, mut used) = ([0_u64; 64], 0_u64);
        for number in ones(volume.with_faces[SIDE]) {
            let at = brick::position(number).as_usizevec3();
            let (column, rows, layers) = (at[axes[0]], at[axes[1]], at[axes[2]]);
            for layer in 0..4 {
                let faces = as_rows(volume.faces[SIDE][number as usize], axes[2], layer);
                let word = 16 * layers + 4 * layer + rows;
                words[word] |= faces << (4 * column);
                used |= u64::from(faces != 0) << word;
            }
        }

        let block_at = |index: usize| blocks[index % Section::VOLUME];
        let corners_at = |index| {
            let front = Section::position(index) + SIDES[SIDE];
            samples.map_or(Corners::default(), |samples| samples.corners(front, SIDES[SIDE]))
        };
        for word in ones(used).map(|word| word as usize) {
            // A copy in a register, so that no face waits for the one before to be stored.
            let mut left = words[word];
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                let (row, start) = (4 * word + bit / 16, bit % 16);
                let first = row / 16 * through + row % 16 * along + start * across;
                let (block, corners) = (block_at(first), corners_at(first));
                let is_alike = |index| block_at(index) == block && corners_at(index) == corners;

                let mut width = 1;
                left &= left - 1;
                while start + width < 16
                    && left >> (bit + width) & 1 != 0
                    && is_alike(first + width * across)
                {
                    width += 1;
                    left &= left - 1;
                }
                let mut last = first;
                for row in row + 1..(row | 15) + 1 {
                    let run = ((1 << width) - 1) << (16 * (row % 4) + start);
                    if words[row / 4] & run != run
                        || !(0..width).all(|at| is_alike(last + along + at * across))
                    {
                        break;
                    }
                    words[row / 4] &= !run;
                    left &= words[word];
                    last += along;
                }
                let last = (last + (width - 1) * across) as u16;
                rectangles[SIDE].push(Rectangle { first: first as u16, last, block, corners });
            }
        }
    }
}

/// The cells of a brick that are in one layer along an axis, as four rows. Each row takes the lowest
/// four of 16 bits.
#[inline(always)]
fn as_rows(cells: u64, axis: usize, layer: usize) -> u64 {
    const ROWS: u64 = 0x000f_000f_000f_000f;
    match axis {
        0 => {
            let apart = cells >> layer & brick::FACES[0];
            let pairs = (apart | apart >> 3) & 0x0303_0303_0303_0303;
            (pairs | pairs >> 6) & ROWS
        }
        1 => {
            let together = cells >> (16 * layer) & 0xffff;
            let halves = (together | together << 24) & 0x0000_00ff_0000_00ff;
            (halves | halves << 12) & ROWS
        }
        _ => cells >> (4 * layer) & ROWS,
    }
}

//! The 4³ cells of a brick, and sets of them as the bits of a `u64`.

use std::ops::Range;

use glam::{IVec3, ivec3};

use super::{Blocks, Section};
use crate::{BlockId, Bounds};

/// The blocks of one brick, at `16 y + 4 z + x`.
pub(super) type Cells = [BlockId; 64];

/// The number of the brick that holds the block at an index, and of its cell in that brick.
#[inline]
pub(super) fn locate(index: usize) -> (usize, u32) {
    let [brick, cell] = PLACES[index & 4095];
    (brick.into(), cell.into())
}

/// A lookup takes fewer steps than shuffling the bits.
static PLACES: [[u8; 2]; 4096] = {
    let mut places = [[0; 2]; 4096];
    let mut i = 0;
    while i < 4096 {
        let (x, z, y) = (i & 15, i >> 4 & 15, i >> 8);
        places[i] = [
            ((y >> 2) << 4 | (z >> 2) << 2 | x >> 2) as u8,
            ((y & 3) << 4 | (z & 3) << 2 | x & 3) as u8,
        ];
        i += 1;
    }
    places
};

/// The position in its section of a brick's first cell.
#[inline]
fn origin(brick: usize) -> IVec3 {
    offset(brick as u32) * 4
}

#[inline]
fn offset(cell: u32) -> IVec3 {
    let cell = cell as i32;
    ivec3(cell & 3, cell >> 4 & 3, cell >> 2 & 3)
}

/// The positions in its section of some cells of a brick.
pub(super) fn positions(brick: usize, cells: u64) -> impl Iterator<Item = IVec3> {
    crate::bits::ones(cells).map(move |cell| origin(brick) + offset(cell))
}

/// Calls `visit` with each brick that a part of a section touches, and the cells that it covers.
#[inline]
pub(super) fn for_each_brick(part: Bounds, mut visit: impl FnMut(usize, u64)) {
    // For each brick along an axis, the cells whose coordinate on that axis is in the part.
    let slabs = |axis: usize, stride: i32, first: u64| {
        let (min, max) = (part.min()[axis], part.max()[axis]);
        (min >> 2..(max >> 2) + 1).map(move |brick| {
            let layers = (min - 4 * brick).max(0)..(max - 4 * brick).min(3) + 1;
            (brick as usize, layers.fold(0, |cells, layer| cells | first << (stride * layer)))
        })
    };
    for (y, along_y) in slabs(1, 16, 0xffff) {
        for (z, along_z) in slabs(2, 4, 0x000f_000f_000f_000f) {
            for (x, along_x) in slabs(0, 1, 0x1111_1111_1111_1111) {
                visit(y << 4 | z << 2 | x, along_y & along_z & along_x);
            }
        }
    }
}

/// Where each row of four cells stands in a section's array.
#[inline]
fn row(brick: usize, row: usize) -> Range<usize> {
    let start = Section::index(origin(brick)) + (row >> 2 << 8 | (row & 3) << 4);
    start..start + 4
}

#[inline]
pub(super) fn gather(blocks: &Blocks, brick: usize) -> Cells {
    let mut cells = [BlockId::AIR; 64];
    for (index, cells) in cells.chunks_exact_mut(4).enumerate() {
        cells.copy_from_slice(&blocks[row(brick, index)]);
    }
    cells
}

#[inline]
pub(super) fn scatter(cells: &Cells, brick: usize, blocks: &mut Blocks) {
    for (index, cells) in cells.chunks_exact(4).enumerate() {
        blocks[row(brick, index)].copy_from_slice(cells);
    }
}

/// Sets the bits of some cells in a section's rows along X, four rows to a word.
#[inline]
pub(super) fn add_to_rows(chosen: u64, brick: usize, rows: &mut [u64; 64]) {
    for layer in 0..4 {
        let cells = chosen >> (16 * layer) & 0xffff;
        let halves = (cells | cells << 24) & 0x0000_00ff_0000_00ff;
        let quarters = (halves | halves << 12) & 0x000f_000f_000f_000f;
        rows[row(brick, 4 * layer).start / 64] |= quarters << origin(brick).x;
    }
}

/// The cells that hold a block.
#[inline]
pub(super) fn holding(cells: &Cells, block: BlockId) -> u64 {
    crate::bits::gather(cells.map(|cell| cell == block))
}

/// For each byte, a lane of ones for each of its set bits.
static LANES: [[u16; 8]; 256] = {
    let mut lanes = [[0; 8]; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        lanes[bit / 8][bit % 8] = u16::MAX * ((bit / 8) >> (bit % 8) & 1) as u16;
        bit += 1;
    }
    lanes
};

/// XORs `difference` into the chosen cells, eight at a time.
#[inline]
pub(super) fn toggle(cells: &mut Cells, chosen: u64, difference: u16) {
    for (cells, byte) in cells.as_chunks_mut::<8>().0.iter_mut().zip(chosen.to_le_bytes()) {
        let lanes = &LANES[usize::from(byte)];
        *cells = std::array::from_fn(|lane| BlockId(cells[lane].0 ^ (lanes[lane] & difference)));
    }
}

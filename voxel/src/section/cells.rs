//! Where the cells of a brick are in a section's array.

use std::ops::Range;

use glam::IVec3;

use super::{Blocks, Section};
use crate::{BlockId, Bounds, brick};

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
    brick::position(brick as u32) * 4
}

/// The positions in its section of some cells of a brick.
pub(super) fn positions(brick: usize, cells: u64) -> impl Iterator<Item = IVec3> {
    crate::bits::ones(cells).map(move |cell| origin(brick) + brick::position(cell))
}

/// Calls `visit` with each brick that a part of a section touches, and the cells that it covers.
#[inline]
pub(super) fn for_each_brick(part: Bounds, mut visit: impl FnMut(usize, u64)) {
    brick::for_each_in(part, |at, cells| visit(brick::index(at), cells));
}

/// A block's flags, as the lowest bit of one byte each. There may be seven.
#[inline(always)]
pub(super) fn spread(flags: u8) -> u64 {
    (u64::from(flags) * 0x0002_0408_1020_4081) & 0x0101_0101_0101_0101
}

/// See [`Section::masks`]. `four` reads the cells from an index on, and `flags` gives the [`spread`]
/// flags of one.
#[inline(never)]
pub(super) fn masks<const N: usize, T>(
    brick: usize,
    four: impl Fn(usize) -> [T; 4],
    flags: impl Fn(T) -> u64,
) -> [u64; N] {
    let mut masks = [0; N];
    for pair in (0..8).rev() {
        // Each byte collects one flag of eight cells.
        let mut bytes = 0;
        for half in [1, 0] {
            let [a, b, c, d] = four(row(brick, 2 * pair + half).start);
            bytes = 16 * bytes + flags(a) + 2 * flags(b) + 4 * (flags(c) + 2 * flags(d));
        }
        for (flag, mask) in masks.iter_mut().enumerate() {
            *mask = *mask << 8 | bytes >> (8 * flag) & 255;
        }
    }
    masks
}

/// Where each row of four cells stands in a section's array.
#[inline]
pub(super) fn row(brick: usize, row: usize) -> Range<usize> {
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

/// The cells that hold a block.
#[inline]
pub(super) fn holding(cells: &Cells, block: BlockId) -> u64 {
    crate::bits::gather(cells.map(|cell| cell == block))
}

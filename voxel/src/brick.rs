//! Sets of the 4³ cells of a brick, as the bits of a `u64`, in the order `16 y + 4 z + x`.
//!
//! A *side* is a place in [`SIDES`](crate::SIDES), so `side ^ 1` is the opposite one.

use glam::{IVec3, ivec3};

use crate::Bounds;

pub(crate) const DOWN: usize = 2;
pub(crate) const UP: usize = 3;

/// How far apart two neighbouring cells are along each axis.
const STRIDES: [u32; 3] = [1, 16, 4];

/// The cells on each side.
pub(crate) const FACES: [u64; 6] = [
    0x1111_1111_1111_1111,
    0x8888_8888_8888_8888,
    0x0000_0000_0000_ffff,
    0xffff_0000_0000_0000,
    0x000f_000f_000f_000f,
    0xf000_f000_f000_f000,
];

/// Moves cells one step towards a side, and keeps those that stay in the brick.
#[inline(always)]
pub(crate) fn step_within(cells: u64, side: usize) -> u64 {
    let (cells, stride) = (cells & !FACES[side], STRIDES[side / 2]);
    if side.is_multiple_of(2) { cells >> stride } else { cells << stride }
}

/// Moves cells one step towards a side, and keeps those that enter the next brick.
#[inline(always)]
pub(crate) fn step_across(cells: u64, side: usize) -> u64 {
    let (cells, stride) = (cells & FACES[side], 3 * STRIDES[side / 2]);
    if side.is_multiple_of(2) { cells << stride } else { cells >> stride }
}

/// A number from 0 to 63 as a position in `0..4`: of a cell in its brick, or a brick in its section.
#[inline(always)]
pub(crate) const fn position(index: u32) -> IVec3 {
    let index = index as i32;
    ivec3(index & 3, index >> 4 & 3, index >> 2 & 3)
}

/// The inverse of [`position`], modulo 4.
#[inline(always)]
pub(crate) const fn index(pos: IVec3) -> usize {
    ((pos.y & 3) << 4 | (pos.z & 3) << 2 | pos.x & 3) as usize
}

/// All cells if the lowest bit is set, or else none.
#[inline(always)]
pub(crate) const fn everywhere(bit: usize) -> u64 {
    (bit as u64 & 1).wrapping_neg()
}

/// Calls `visit` with the position of each brick that a box touches, and the cells that it covers.
#[inline]
pub(crate) fn for_each_in(bounds: Bounds, mut visit: impl FnMut(IVec3, u64)) {
    // For each brick along an axis, the cells whose coordinate on that axis is in the box.
    let slabs = |axis: usize| {
        let (min, max) = (bounds.min()[axis], bounds.max()[axis]);
        (min >> 2..(max >> 2) + 1).map(move |brick| {
            let layers = (min - 4 * brick).max(0)..(max - 4 * brick).min(3) + 1;
            let layer = |layer| FACES[2 * axis] << (STRIDES[axis] * layer as u32);
            (brick, layers.fold(0, |cells, at| cells | layer(at)))
        })
    };
    for (y, along_y) in slabs(1) {
        for (z, along_z) in slabs(2) {
            for (x, along_x) in slabs(0) {
                visit(ivec3(x, y, z), along_y & along_z & along_x);
            }
        }
    }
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

/// Changes the number of each chosen cell by XOR with `difference`, eight at a time.
#[inline(always)]
pub(crate) fn toggle<T: Copy>(
    cells: &mut [T; 64],
    chosen: u64,
    difference: u16,
    xor: impl Fn(T, u16) -> T,
) {
    for (cells, byte) in cells.as_chunks_mut::<8>().0.iter_mut().zip(chosen.to_le_bytes()) {
        let lanes = &LANES[usize::from(byte)];
        *cells = std::array::from_fn(|lane| xor(cells[lane], lanes[lane] & difference));
    }
}

/// For each of the lowest `N` bits of `flags`: these cells if it is set, or else none.
#[inline(always)]
pub(crate) fn where_set<const N: usize>(flags: u8, cells: u64) -> [u64; N] {
    std::array::from_fn(|bit| cells & everywhere(usize::from(flags) >> bit))
}

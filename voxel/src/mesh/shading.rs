//! Smooth light and ambient occlusion.
//!
//! A corner of a face takes the mean light of the four cells that meet there in front of the face,
//! and is occluded by as many of them as are opaque.

use glam::IVec3;

use super::looks::{Looks, OPAQUE};
use super::quad::axes;
use super::volume::{self, Volume, section_at};
use crate::bits::ones;
use crate::brick::{self, FACES};
use crate::light::Planes;
use crate::{Light, SectionPos, World};

/// A *sample* has the sky light of a cell from bit 0, its block light from bit 6, and this bit. That
/// of an opaque cell is zero. So four can be added up in 16 bits.
const OPEN: u16 = 1 << 12;
const BLOCK_SHIFT: usize = 6;
const EACH_LANE: u64 = 0x0001_0001_0001_0001;
/// The section, and a brick on each side.
const SIDE: i32 = 24;

/// The light at a vertex. Each value goes from 0 to 255, to be read by a shader as `unorm8x4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct VertexLight {
    /// The sky light: 17 for each level.
    pub sky: u8,
    /// The block light: 17 for each level.
    pub block: u8,
    /// 0 in the open, and 85 for each of the three opaque cubes that can crowd a corner.
    pub occlusion: u8,
    /// The block's own [`emission`](crate::Properties::emission): 17 for each level.
    pub emission: u8,
}

/// The light at the four corners of a [`Quad`](crate::Quad).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Corners(
    /// The sum of four samples for each.
    u64,
);

impl Corners {
    /// In the order of [`Quad::corners`](crate::Quad::corners), for a block with this emission.
    #[inline]
    pub fn light(self, emission: u8) -> [VertexLight; 4] {
        // 17 over the number of open cells, in 256ths.
        const SCALES: [u32; 8] = [0, 4352, 2176, 1451, 1088, 0, 0, 0];
        let mut corners = [VertexLight::default(); 4];
        for (at, corner) in corners.iter_mut().enumerate() {
            let sum = (self.0 >> (16 * at)) as u32;
            let open = sum >> 12 & 7;
            let mean = |total: u32| (((total & 63) * SCALES[open as usize]) >> 8) as u8;
            *corner = VertexLight {
                sky: mean(sum),
                block: mean(sum >> BLOCK_SHIFT),
                occlusion: (85 * (4 - open.clamp(1, 4))) as u8,
                emission: 17 * emission.min(Light::MAX),
            };
        }
        corners
    }
}

/// The samples of a section and its surroundings. Only those near something visible are right.
pub(super) struct Samples(Box<[u16; (SIDE * SIDE * SIDE) as usize]>);

#[inline(always)]
const fn offset(by: IVec3) -> isize {
    ((by.y * SIDE + by.z) * SIDE + by.x) as isize
}

#[inline(always)]
const fn index(pos: IVec3) -> usize {
    (offset(pos) + offset(IVec3::splat(4))) as usize
}

impl Samples {
    pub fn new() -> Self {
        Self(Box::new([0; _]))
    }

    pub fn load(&mut self, volume: &Volume, looks: &Looks, world: &World, at: SectionPos) {
        // The blocks and the light of each section around, found when first needed.
        let mut surroundings = [None; 27];
        for (layer, needed) in needed_bricks(volume).into_iter().enumerate() {
            for place in ones(needed).map(|bit| 36 * layer + bit as usize) {
                let pos = volume::position(place);
                let step = pos >> 2_i32;
                let around = surroundings[(step + 1).dot(IVec3::new(1, 9, 3)) as usize]
                    .get_or_insert_with(|| {
                        let at = at + step;
                        let columns = world.light_columns(at.chunk())?;
                        Some((section_at(world, at)?, columns.map(|column| column.section(at.y))))
                    });
                let mut cells = [0; 64];
                if let Some((section, [sky, block])) = around {
                    let number = brick::index(pos);
                    let [opaque] = match step.abs().element_sum() {
                        0 | 1 => [volume.opaque[place]],
                        _ => section.masks(number, |block| looks.of(block).flags & OPAQUE),
                    };
                    fill(&mut cells, !opaque, [sky.brick(number), block.brick(number)]);
                }
                let rows = &mut self.0[index(pos * 4)..][..=offset(IVec3::splat(3)) as usize];
                for (row, cells) in (0..).zip(cells.as_chunks::<4>().0) {
                    rows[offset(brick::position(4 * row)) as usize..][..4].copy_from_slice(cells);
                }
            }
        }
    }

    /// The corners of a face that looks into the open cell at `front`.
    #[inline(always)]
    pub fn corners(&self, front: IVec3, normal: IVec3) -> Corners {
        let [right, up] = axes(normal).map(offset);
        let reach = right.abs() + up.abs();
        let near = &self.0[index(front) - reach as usize..][..=2 * reach as usize];
        let sample = |offset: isize| u64::from(near[(reach + offset) as usize]);
        let lanes = |[a, b, c, d]: [isize; 4]| {
            sample(a) | sample(b) << 16 | sample(c) << 32 | sample(d) << 48
        };
        let edges = lanes([-right, right, right, -right]) + lanes([-up, -up, up, up]);
        let diagonals = lanes([-right - up, right - up, right + up, up - right]);
        // Two opaque cubes hide the cell between them, or light would leak through a wall's corner.
        let is_seen = ((edges >> 12 | edges >> 13) & EACH_LANE) * 0xffff;
        Corners(sample(0) * EACH_LANE + edges + (diagonals & is_seen))
    }

    /// The light of one cell, at every corner.
    pub fn even(&self, pos: IVec3) -> Corners {
        Corners(4 * u64::from(self.0[index(pos)]) * EACH_LANE)
    }
}

#[inline(always)]
fn fill(cells: &mut [u16; 64], open: u64, light: [Planes; 2]) {
    let mut add = |chosen, value| brick::toggle(cells, chosen, value, |cell, value| cell ^ value);
    let mut common = OPEN;
    for (planes, shift) in light.into_iter().zip([0, BLOCK_SHIFT]) {
        if planes.lit() & open == 0 {
            continue;
        }
        if planes.below(15) & open == 0 {
            common |= 15 << shift;
            continue;
        }
        for (bit, plane) in planes.0.into_iter().enumerate() {
            add(plane & open, 1 << (shift + bit));
        }
    }
    add(open, common);
}

/// For each layer of the volume, its bricks that are within one cell of something visible.
fn needed_bricks(volume: &Volume) -> [u64; 6] {
    let mut needed = [0; 6];
    for number in 0..64 {
        let cells =
            volume.faces.iter().fold(volume.models[number], |all, faces| all | faces[number]);
        if cells == 0 {
            continue;
        }
        let at = brick::position(number as u32);
        let touches = |side: usize| brick::everywhere(usize::from(cells & FACES[side] != 0));
        let mut layer = 1_u64 << volume::place(at.with_y(-1));
        layer |= layer >> 1 & touches(0) | layer << 1 & touches(1);
        layer |= layer >> 6 & touches(4) | layer << 6 & touches(5);
        let y = at.y as usize;
        needed[y] |= layer & touches(2);
        needed[y + 1] |= layer;
        needed[y + 2] |= layer & touches(3);
    }
    needed
}

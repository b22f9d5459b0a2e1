//! Rectangles of faces.

use glam::{IVec3, Vec3};

use crate::{BlockId, Bounds};

/// A rectangle of faces of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    /// The blocks that it covers one side of, relative to the section's origin.
    pub blocks: Bounds,
    /// Which side: one of [`SIDES`](crate::SIDES).
    pub normal: IVec3,
    /// The block. Liquids of one colour are all drawn as the first of them in the registry.
    pub block: BlockId,
}

impl Quad {
    /// Its corners, counter-clockwise as seen from outside. On a wall the first is the lower left.
    #[inline]
    pub fn corners(&self) -> [Vec3; 4] {
        corners(self.blocks.min().as_vec3(), (self.blocks.max() + 1).as_vec3(), self.normal)
    }
}

/// Right and up, for someone who looks at a face from outside.
#[inline(always)]
pub(super) fn axes(normal: IVec3) -> [IVec3; 2] {
    let up = if normal.y == 0 { IVec3::Y } else { IVec3::NEG_Z };
    [up.cross(normal), up]
}

/// The corners of one side of a box.
#[inline(always)]
pub(super) fn corners(min: Vec3, max: Vec3, normal: IVec3) -> [Vec3; 4] {
    let [right, up] = axes(normal);
    let corner = |towards: IVec3| Vec3::select((towards + normal).cmpgt(IVec3::ZERO), max, min);
    [corner(-right - up), corner(right - up), corner(right + up), corner(up - right)]
}

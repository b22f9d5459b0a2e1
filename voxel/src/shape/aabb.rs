//! Boxes with real coordinates.

use glam::DVec3;

use crate::Bounds;

/// A box along the axes, in blocks. The block at `pos` spans `pos..pos + 1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// The box between two opposite corners, the lesser first.
    pub fn new(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The box of someone whose feet are at a point.
    pub fn standing(feet: DVec3, width: f64, height: f64) -> Self {
        let half = DVec3::new(width, 0.0, width) / 2.0;
        Self { min: feet - half, max: feet + half.with_y(height) }
    }

    /// The middle of its bottom.
    pub fn feet(self) -> DVec3 {
        self.min.midpoint(self.max).with_y(self.min.y)
    }

    /// The same box in another place.
    #[must_use]
    pub fn moved(self, motion: DVec3) -> Self {
        Self { min: self.min + motion, max: self.max + motion }
    }

    /// Whether they share some volume. Boxes that only touch do not.
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// How far it would have to go along each axis to be out of another.
    pub(crate) fn depth_in(self, other: Self) -> DVec3 {
        (self.max - other.min).min(other.max - self.min)
    }

    pub(crate) fn with_bottom(self, y: f64) -> Self {
        Self { min: self.min.with_y(y), max: self.max.with_y(y + (self.max.y - self.min.y)) }
    }
}

/// The room that some blocks take.
impl From<Bounds> for Aabb {
    #[inline]
    fn from(blocks: Bounds) -> Self {
        Self { min: blocks.min().as_dvec3(), max: blocks.max().as_dvec3() + 1.0 }
    }
}

//! The first block along a line.

use glam::{BVec3, DVec3, IVec3, Vec3};

use super::World;
use crate::{Aabb, BlockId, Bounds, ChunkPos, SectionPos, Shape};

/// A ray always steps through this many missing chunks, before it looks for the next loaded one.
const MISSING_CHUNKS_WALKED: usize = 64;

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<Distance = f32> {
    /// The block's position.
    pub pos: IVec3,
    /// The block.
    pub block: BlockId,
    /// Points out of the face that was hit, so `pos + normal` is where to place a block against
    /// it. Zero if the ray starts inside the block.
    pub normal: IVec3,
    /// How far the ray went, in blocks.
    pub distance: Distance,
}

impl World {
    /// The first block that `stops` a ray within `reach`, which may be infinite. Air never does.
    ///
    /// The block at `pos` spans `pos..pos + 1`. A ray meets only the [`boxes`](Self::boxes) of its
    /// shape. The direction may have any length but zero.
    ///
    /// ```
    /// # use voxel::*;
    /// # let mut world = World::new(Registry::new());
    /// # let stone = world.registry().intern("stone")?;
    /// world.set(ivec3(0, -5, 0), stone)?;
    /// let solid = |block| world.registry().properties(block).solid;
    /// let hit = world.raycast(vec3(0.5, 2.0, 0.5), Vec3::NEG_Y, 10.0, solid).unwrap();
    /// assert_eq!((hit.pos, hit.normal, hit.distance), (ivec3(0, -5, 0), IVec3::Y, 6.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn raycast(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        stops: impl FnMut(BlockId) -> bool,
    ) -> Option<Hit> {
        let Hit { pos, block, normal, distance } =
            self.raycast_f64(origin.into(), direction.into(), reach.into(), stops)?;
        Some(Hit { pos, block, normal, distance: distance as f32 })
    }

    /// [`raycast`](Self::raycast) in double precision, which is exact all over the world. A million
    /// blocks from the origin, an `f32` has steps of a sixteenth of a block.
    pub fn raycast_f64(
        &self,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        mut stops: impl FnMut(BlockId) -> bool,
    ) -> Option<Hit<f64>> {
        let ray = Ray::new(origin, direction)?;
        let extent = self.extent?;
        let (mut at, mut missing_chunks) = (ray.enter(extent)?, 0);
        while at.distance <= reach && extent.contains(at.pos) {
            let block = self.get(at.pos);
            if !block.is_air()
                && stops(block)
                && let Some(Crossing { pos, normal, distance }) = self.meet_shape(&ray, at, block)
            {
                return (distance <= reach).then_some(Hit { pos, block, normal, distance });
            }
            let passed = if block.is_air() {
                self.air_around(at.pos)
            } else {
                Some(Bounds::new(at.pos, at.pos))
            };
            missing_chunks += usize::from(passed.is_none());
            // Looking at every loaded chunk once is now quicker than going on through the void.
            if passed.is_none() && missing_chunks > self.chunks.len() + MISSING_CHUNKS_WALKED {
                (at, missing_chunks) = (self.next_loaded_chunk(&ray, at.distance)?, 0);
            } else {
                at = ray.leave(passed.unwrap_or_else(|| ChunkPos::of(at.pos).bounds()), at.pos);
            }
        }
        None
    }

    /// Where a ray that has entered a cell meets the block's shape.
    fn meet_shape(&self, ray: &Ray, cell: Crossing, block: BlockId) -> Option<Crossing> {
        if !matches!(self.registry().properties(block).shape, Shape::Boxes(_) | Shape::Liquid(_)) {
            return Some(cell);
        }
        let met = self.boxes(cell.pos).filter_map(|part| ray.meet(part, cell.pos));
        met.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// A box of air around a block of air, as large as is known without a search. `None` if its
    /// whole chunk is missing.
    fn air_around(&self, pos: IVec3) -> Option<Bounds> {
        let is_all_air = self.chunk(ChunkPos::of(pos))?.section(pos.y >> 4).is_air();
        Some(if is_all_air {
            Bounds::of_section(SectionPos::of(pos))
        } else {
            Bounds::new(pos, pos)
        })
    }

    /// Where a ray that is in a missing chunk at this distance next enters a loaded one.
    #[cold]
    fn next_loaded_chunk(&self, ray: &Ray, distance: f64) -> Option<Crossing> {
        let entries = self.chunks.keys().filter_map(|pos| ray.enter(pos.bounds()));
        let ahead = entries.filter(|entry| entry.distance >= distance);
        ahead.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// Each distance is worked out afresh from the origin, so no error builds up along the way.
struct Ray {
    origin: DVec3,
    direction: DVec3,
    inverse: DVec3,
}

/// The ray's entry into a block.
#[derive(Clone, Copy)]
struct Crossing {
    pos: IVec3,
    normal: IVec3,
    distance: f64,
}

impl Ray {
    fn new(origin: DVec3, direction: DVec3) -> Option<Self> {
        // Scaled first, as the square of a huge or a tiny length is out of range.
        let direction = direction / direction.abs().max_element();
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let direction = DVec3::select(direction.recip().is_finite_mask(), direction, DVec3::ZERO);
        Some(Self { origin, direction, inverse: direction.recip() })
    }

    /// The distances at which it enters and leaves a box's range along each axis.
    #[inline]
    fn span(&self, aabb: Aabb) -> (DVec3, DVec3) {
        let low = (aabb.min - self.origin) * self.inverse;
        let high = (aabb.max - self.origin) * self.inverse;
        let still = self.direction.cmpeq(DVec3::ZERO);
        (
            DVec3::select(still, DVec3::NEG_INFINITY, low.min(high)),
            DVec3::select(still, DVec3::INFINITY, low.max(high)),
        )
    }

    /// Its entry into one box of the block at `pos`.
    fn meet(&self, part: Aabb, pos: IVec3) -> Option<Crossing> {
        let within = self.origin.cmpge(part.min) & self.origin.cmplt(part.max);
        if within.all() {
            return Some(Crossing { pos, normal: IVec3::ZERO, distance: 0.0 });
        }
        let (axis, distance) = self.entry(part, within)?;
        Some(Crossing { pos, normal: self.normal(axis), distance })
    }

    /// The axis across which it enters a box from outside, and the distance. `within` are the axes
    /// along which its origin is in the box's range.
    fn entry(&self, aabb: Aabb, within: BVec3) -> Option<(usize, f64)> {
        let (entries, exits) = self.span(aabb);
        let (axis, distance) = (entries.max_position(), entries.max_element());
        let passes_by = (self.direction.cmpeq(DVec3::ZERO) & !within).any();
        let meets = !passes_by && distance >= 0.0 && distance <= exits.min_element();
        meets.then_some((axis, distance.abs()))
    }

    /// Its first block in a box.
    fn enter(&self, bounds: Bounds) -> Option<Crossing> {
        let start = self.origin.floor().as_ivec3();
        if bounds.contains(start) {
            return Some(Crossing { pos: start, normal: IVec3::ZERO, distance: 0.0 });
        }
        let within = start.clamp(bounds.min(), bounds.max()).cmpeq(start);
        let (axis, distance) = self.entry(bounds.into(), within)?;
        Some(Crossing { pos: self.block_at(distance, bounds), normal: self.normal(axis), distance })
    }

    /// Its first block beyond a box, which it is crossing at `from`.
    #[inline]
    fn leave(&self, bounds: Bounds, from: IVec3) -> Crossing {
        let (_, exits) = self.span(bounds.into());
        let (axis, distance) = (exits.min_position(), exits.min_element());
        // Rounding must never lead backwards, or a ray along an edge could go round in circles.
        let corner = IVec3::select(self.direction.cmpgt(DVec3::ZERO), bounds.max(), bounds.min());
        let mut pos =
            if corner == from { from } else { self.block_at(distance, Bounds::new(from, corner)) };
        let normal = self.normal(axis);
        pos[axis] = corner[axis];
        Crossing { pos: pos - normal, normal, distance: distance.abs() }
    }

    fn block_at(&self, distance: f64, within: Bounds) -> IVec3 {
        (self.origin + self.direction * distance)
            .floor()
            .as_ivec3()
            .clamp(within.min(), within.max())
    }

    #[inline]
    fn normal(&self, axis: usize) -> IVec3 {
        IVec3::AXES[axis] * if self.direction[axis] > 0.0 { -1 } else { 1 }
    }
}

//! The first block along a line.

use glam::{DVec3, IVec3, Vec3};

use super::World;
use crate::{BlockId, Bounds};

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The block's position.
    pub pos: IVec3,
    /// The block.
    pub block: BlockId,
    /// Points out of the face that was hit, so `pos + normal` is where to place a block against
    /// it. Zero if the ray starts inside the block.
    pub normal: IVec3,
    /// How far the ray went, in blocks.
    pub distance: f32,
}

impl World {
    /// The first block that `stops` a ray within `reach`, which may be infinite. Air never does.
    ///
    /// The block at `pos` spans `pos..pos + 1`. The direction may have any length but zero.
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
        mut stops: impl FnMut(BlockId) -> bool,
    ) -> Option<Hit> {
        let ray = Ray::new(origin, direction)?;
        let extent = self.extent?;
        let mut at = ray.enter(extent)?;
        while at.distance <= f64::from(reach) && extent.contains(at.pos) {
            let block = self.get(at.pos);
            if !block.is_air() && stops(block) {
                return Some(Hit {
                    pos: at.pos,
                    block,
                    normal: at.normal,
                    distance: at.distance as f32,
                });
            }
            at = ray.leave(
                if block.is_air() { self.air_around(at.pos) } else { Bounds::new(at.pos, at.pos) },
                at.pos,
            );
        }
        None
    }

    /// A box of air around a block of air, as large as is known without a search.
    fn air_around(&self, pos: IVec3) -> Bounds {
        let column = crate::ChunkPos::of(pos);
        match self.chunk(column) {
            None => column.bounds(),
            Some(chunk) if chunk.section(pos.y >> 4).is_air() => Bounds::of_section(pos >> 4),
            Some(_) => Bounds::new(pos, pos),
        }
    }
}

/// Each distance is worked out afresh from the origin, so no error builds up along the way.
struct Ray {
    origin: DVec3,
    direction: DVec3,
    inverse: DVec3,
}

/// The ray's entry into a block.
struct Crossing {
    pos: IVec3,
    normal: IVec3,
    distance: f64,
}

impl Ray {
    fn new(origin: Vec3, direction: Vec3) -> Option<Self> {
        let direction = direction.as_dvec3().try_normalize().filter(|_| origin.is_finite())?;
        Some(Self { origin: origin.as_dvec3(), direction, inverse: direction.recip() })
    }

    /// The distances at which it enters and leaves a box's range along each axis.
    #[inline]
    fn span(&self, bounds: Bounds) -> (DVec3, DVec3) {
        let low = (bounds.min().as_dvec3() - self.origin) * self.inverse;
        let high = (bounds.max().as_dvec3() + 1.0 - self.origin) * self.inverse;
        let still = self.direction.cmpeq(DVec3::ZERO);
        (
            DVec3::select(still, DVec3::NEG_INFINITY, low.min(high)),
            DVec3::select(still, DVec3::INFINITY, low.max(high)),
        )
    }

    /// Its first block in a box.
    fn enter(&self, bounds: Bounds) -> Option<Crossing> {
        let start = self.origin.floor().as_ivec3();
        if bounds.contains(start) {
            return Some(Crossing { pos: start, normal: IVec3::ZERO, distance: 0.0 });
        }
        let (entries, exits) = self.span(bounds);
        let (axis, distance) = (entries.max_position(), entries.max_element());
        let inside = start.clamp(bounds.min(), bounds.max());
        let beside = (self.direction.cmpeq(DVec3::ZERO) & inside.cmpne(start)).any();
        (!beside && distance >= 0.0 && distance <= exits.min_element()).then(|| Crossing {
            pos: self.block_at(distance, bounds),
            normal: self.normal(axis),
            distance: distance.abs(),
        })
    }

    /// Its first block beyond a box, which it is crossing at `from`.
    #[inline]
    fn leave(&self, bounds: Bounds, from: IVec3) -> Crossing {
        let (_, exits) = self.span(bounds);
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

//! Moving a box through the world.

use glam::{BVec3, DVec3, IVec3};

use crate::{Aabb, Bounds, ChunkPos, Cuboid, Error, Shape, World};

/// A box that is no deeper than this in a block only touches it. That forgives the rounding of a
/// position that was kept as `f32`, or as a middle and a size.
const SKIN: f64 = 1.0 / 1024.0;
const SMALLEST_SIDE: f64 = 1.0 / 256.0;
const LARGEST_SIDE: f64 = 64.0;
const LONGEST_MOTION: f64 = 65_536.0;
/// Past the world's edge, and still far from where a cell's coordinates would overflow.
const FURTHEST: f64 = 2e9;
/// A long motion is searched in pieces of this length, or of the size of a larger box, so that its
/// time grows with the volume that it passes through and not with that around it.
const PIECE: f64 = 2.0;

/// Where [`World::sweep`] took a box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swept {
    /// The box at the end.
    pub body: Aabb,
    /// The axes along which something stopped it, and so along which its speed should be lost.
    pub blocked: BVec3,
    /// Whether it ends standing on something.
    pub on_ground: bool,
    /// The first thing that stopped it or turned it aside.
    pub contact: Option<Contact>,
}

/// A moving box meeting a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The block's position.
    pub pos: IVec3,
    /// Points out of the face that was met.
    pub normal: IVec3,
    /// How much of the motion was done by then, from 0 to 1.
    pub fraction: f64,
}

/// The first box in the way of a straight motion.
#[derive(Clone, Copy)]
struct Impact {
    pos: IVec3,
    obstacle: Aabb,
    axis: usize,
    fraction: f64,
    /// Whether edge met edge, as at the seam between two blocks of a wall.
    is_on_edge: bool,
}

impl World {
    /// Moves a box in a straight line until it meets a solid block, and slides it along for the rest
    /// of the motion. On the ground it climbs ledges up to `step` high. It never passes through a
    /// block, however fast it is.
    ///
    /// A chunk that has yet to be loaded is solid. A block that the box starts inside
    /// does not stop it, so it can get out.
    ///
    /// ```
    /// # use voxel::*;
    /// # let mut world = World::new(Registry::new());
    /// # let stone = world.registry().intern("stone")?;
    /// world.fill(Bounds::new([-9, -1, -9], [9, -1, 9]), stone)?;
    /// let player = Aabb::standing(dvec3(0.5, 3.0, 0.5), 0.5, 1.75);
    /// let swept = world.sweep(player, dvec3(2.0, -100.0, 0.0), 0.5)?;
    /// assert!(swept.body.feet().abs_diff_eq(dvec3(2.5, 0.0, 0.5), 1e-9));
    /// assert!(swept.on_ground && swept.blocked.y);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, a side of the box is not from 1/256 to 64 blocks, `step` is not
    /// from 0 to 64, or the motion is longer than 65,536 blocks along an axis.
    pub fn sweep(&self, body: Aabb, mut motion: DVec3, step: f64) -> Result<Swept, Error> {
        check(body, motion, step)?;
        let (mut body, mut on_ground) = self.trim_box(body);
        let (mut blocked, mut contact, mut left) = (BVec3::FALSE, None, 1.0);
        while motion != DVec3::ZERO {
            let Some(impact) = self.first_impact(body, motion) else {
                (body, on_ground) = self.trim_box(body.moved(motion));
                break;
            };
            let Impact { pos, obstacle, axis, fraction, .. } = impact;
            let is_forwards = motion[axis] > 0.0;
            let mut moved = body.moved(motion * fraction);
            // Exactly flush, whatever the rounding was.
            let size = body.max[axis] - body.min[axis];
            (moved.min[axis], moved.max[axis]) = match is_forwards {
                true => (obstacle.min[axis] - size, obstacle.min[axis]),
                false => (obstacle.max[axis], obstacle.max[axis] + size),
            };
            (body, on_ground) = self.trim_box(moved);
            motion *= 1.0 - fraction;
            left *= 1.0 - fraction;

            let normal = IVec3::AXES[axis] * if is_forwards { -1 } else { 1 };
            contact.get_or_insert(Contact { pos, normal, fraction: 1.0 - left });
            if axis != 1
                && on_ground
                && motion.y <= 0.0
                && motion[axis] != 0.0
                && let Some(raised) = self.climb(body, impact, -normal.as_dvec3(), step)
            {
                blocked.y |= motion.y < 0.0;
                (body, motion.y) = (raised, 0.0);
            } else {
                blocked.set(axis, true);
                motion[axis] = 0.0;
            }
        }
        Ok(Swept { body, blocked, on_ground, contact })
    }

    /// Whether a box is inside anything that would stop a [`sweep`](Self::sweep).
    ///
    /// # Errors
    /// If a sweep would refuse the box.
    pub fn collides(&self, body: Aabb) -> Result<bool, Error> {
        check(body, DVec3::ZERO, 0.0)?;
        let mut collides = false;
        self.obstacles(body, |_, it| collides |= body.depth_in(it).min_element() > SKIN);
        Ok(collides)
    }

    /// Trims what rounding has pushed into a block, and says whether the box stands on something.
    fn trim_box(&self, mut body: Aabb) -> (Aabb, bool) {
        let mut on_ground = false;
        let reach = Aabb { min: body.min - DVec3::Y * SKIN, ..body };
        self.obstacles(reach, |_, obstacle| {
            let depth = body.depth_in(obstacle);
            let is_under = (obstacle.max.y - body.min.y).abs() <= SKIN;
            on_ground |= is_under && depth.x > 0.0 && depth.z > 0.0;
            // A floor comes first: its seams are as shallow as it is.
            let axis = if is_under { 1 } else { depth.min_position() };
            if depth.min_element() > 0.0 && depth[axis] <= SKIN {
                if body.max[axis] - obstacle.min[axis] <= SKIN {
                    body.max[axis] = obstacle.min[axis];
                } else {
                    body.min[axis] = obstacle.max[axis];
                }
            }
        });
        (body, on_ground)
    }

    fn first_impact(&self, body: Aabb, motion: DVec3) -> Option<Impact> {
        let pieces = (motion.abs() / (body.max - body.min).max(DVec3::splat(PIECE))).max_element()
            as u32
            + 1;
        let rank = |it: &Impact| (it.fraction, it.is_on_edge, it.axis != 1);
        let mut first: Option<Impact> = None;
        for piece in 0..pieces {
            let [start, end] = [piece, piece + 1].map(|at| f64::from(at) / f64::from(pieces));
            let reach = body.moved(motion * start).union(body.moved(motion * end));
            self.obstacles(reach, |pos, obstacle| {
                let impact = impact(body, motion, pos, obstacle);
                if impact.is_some_and(|new| first.is_none_or(|old| rank(&new) < rank(&old))) {
                    first = impact;
                }
            });
            if first.is_some_and(|impact| impact.fraction < end) {
                break;
            }
        }
        first
    }

    /// The box on the lowest ledge from which it can go on in a direction, if it can get up there.
    fn climb(&self, body: Aabb, mut ledge: Impact, direction: DVec3, step: f64) -> Option<Aabb> {
        while ledge.obstacle.max.y - body.min.y <= step + SKIN.min(step) {
            let raised = body.with_bottom(ledge.obstacle.max.y);
            if let Some(higher) = self.first_impact(raised, direction * SKIN) {
                ledge = higher;
                continue;
            }
            let rise = DVec3::Y * (raised.min.y - body.min.y - SKIN / 2.0).max(0.0);
            return self.first_impact(body, rise).is_none().then(|| self.trim_box(raised).0);
        }
        None
    }

    /// Visits each solid box in the cells that `reach` overlaps, and any that may stick up into it.
    #[inline]
    fn obstacles(&self, reach: Aabb, mut visit: impl FnMut(IVec3, Aabb)) {
        let sticks_up = f64::from(Cuboid::BARRED_HEIGHT) / 16.0 - 1.0;
        let cells = Bounds::new(cell_of(reach.min), -cell_of(-reach.max) - 1);
        let (min, max) = (cells.min(), cells.max());
        let lowest = min.y - i32::from(reach.min.y - f64::from(min.y) < sticks_up);
        let cube = |pos| Aabb::from(Bounds::ordered(pos, pos));
        for (x, z) in (min.x..=max.x).flat_map(|x| (min.z..=max.z).map(move |z| (x, z))) {
            let column = (lowest..=max.y).map(|y| IVec3::new(x, y, z));
            let at = ChunkPos::new(x >> 4, z >> 4);
            let Some(chunk) = self.chunk(at) else {
                if !self.is_void(at) {
                    column.for_each(|pos| visit(pos, cube(pos)));
                }
                continue;
            };
            for (pos, block) in column.map(|pos| (pos, chunk.get(pos))) {
                if block.is_air() {
                    continue;
                }
                let properties = self.registry().properties(block);
                match properties.shape {
                    _ if !properties.solid => {}
                    Shape::Cube if pos.y < min.y => {}
                    Shape::Cube => visit(pos, cube(pos)),
                    _ => self.collision_boxes(pos).for_each(|obstacle| visit(pos, obstacle)),
                }
            }
        }
    }
}

/// `floor` is a call into the maths library on the plain x86-64, and this is not.
#[inline]
fn cell_of(point: DVec3) -> IVec3 {
    let truncated = point.as_ivec3();
    truncated - IVec3::from(truncated.as_dvec3().cmpgt(point))
}

#[inline]
fn impact(body: Aabb, motion: DVec3, pos: IVec3, obstacle: Aabb) -> Option<Impact> {
    let (mut fraction, mut exit, mut axis, mut is_on_edge) = (f64::MIN, 1.0_f64, 1, false);
    // Y first, so that a box which meets the edge of a floor lands on it.
    for along in [1, 0, 2] {
        let gaps = [obstacle.min[along] - body.max[along], obstacle.max[along] - body.min[along]];
        let [near, far] = match motion[along] {
            0.0 if gaps[0] < 0.0 && gaps[1] > 0.0 => continue,
            0.0 => return None,
            speed if speed > 0.0 => [gaps[0] / speed, gaps[1] / speed],
            speed => [gaps[1] / speed, gaps[0] / speed],
        };
        if near > fraction {
            (fraction, axis, is_on_edge) = (near, along, false);
        } else {
            is_on_edge |= near == fraction;
        }
        exit = exit.min(far);
    }
    (0.0..exit).contains(&fraction).then_some(Impact { pos, obstacle, axis, fraction, is_on_edge })
}

fn check(body: Aabb, motion: DVec3, step: f64) -> Result<(), Error> {
    let (Aabb { min, max }, size) = (body, body.max - body.min);
    let fault = if !motion.is_finite() {
        format!("the motion {motion} is not finite")
    } else if !min.is_finite() || !max.is_finite() {
        format!("the box {min} to {max} is not finite")
    } else if motion.abs().max_element() > LONGEST_MOTION {
        format!("the motion {motion} is longer than the limit of {LONGEST_MOTION} blocks")
    } else if size.min_element() < SMALLEST_SIDE || size.max_element() > LARGEST_SIDE {
        format!(
            "the box has the size {size}; each side must be from 1/256 to {LARGEST_SIDE} blocks"
        )
    } else if min.abs().max_element() > FURTHEST {
        format!("the box at {min} is far outside the world")
    } else if !(0.0..=LARGEST_SIDE).contains(&step) {
        format!("the step {step} is not from 0 to {LARGEST_SIDE} blocks")
    } else {
        return Ok(());
    };
    Err(Error::BadSweep(fault))
}

//! Shapes made of boxes.

use std::collections::HashSet;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use glam::{IVec3, U8Vec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, Cover, side_index};
use crate::Error;

/// One box of a shape, in sixteenths of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cuboid {
    /// The corner with the least coordinates, from 0.
    pub min: [u8; 3],
    /// The opposite corner, up to 16.
    pub max: [u8; 3],
    /// See [`joining`](Self::joining).
    pub joins: Option<IVec3>,
    /// In the place of the block's colour.
    pub colour: Option<[u8; 4]>,
    /// In the place of the block's textures.
    pub texture: Option<u16>,
    /// See [`barring`](Self::barring).
    #[serde(default)]
    pub bars: bool,
}

impl Cuboid {
    /// The top of a box that [bars](Self::barring) the way.
    pub(crate) const BARRED_HEIGHT: u8 = 24;

    /// The box between two corners. The whole block is `[0, 0, 0]` to `[16, 16, 16]`.
    pub const fn new(min: [u8; 3], max: [u8; 3]) -> Self {
        Self { min, max, joins: None, colour: None, texture: None, bars: false }
    }

    /// Makes it a part such as a fence's rail. It is there only if the neighbour on that side is a
    /// solid cube that is not cut out, or has such parts itself.
    #[must_use]
    pub const fn joining(self, side: IVec3) -> Self {
        Self { joins: Some(side), ..self }
    }

    /// Makes it stop moving boxes from the floor of its block up to a height of one and a half, as a
    /// fence does. Meshes, rays and light still go by its corners.
    #[must_use]
    pub const fn barring(self) -> Self {
        Self { bars: true, ..self }
    }

    /// Gives it a colour of its own.
    #[must_use]
    pub const fn with_colour(self, [red, green, blue]: [u8; 3]) -> Self {
        Self { colour: Some([red, green, blue, 255]), ..self }
    }

    /// Gives it a texture of its own.
    #[must_use]
    pub const fn with_texture(self, texture: u16) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// What a moving box meets of it.
    pub(crate) fn obstacle(mut self) -> Self {
        if self.bars {
            (self.min[1], self.max[1]) = (0, Self::BARRED_HEIGHT);
        }
        self
    }

    /// The room that it takes in the block at a position.
    pub(crate) fn at(self, pos: IVec3) -> Aabb {
        let corner = |at| pos.as_dvec3() + U8Vec3::from(at).as_dvec3() / 16.0;
        Aabb { min: corner(self.min), max: corner(self.max) }
    }

    pub(crate) fn turned(self, quarter_turns: i32) -> Self {
        let turn = |it: Self, _| it.transformed(|v| IVec3::new(-v.z, v.y, v.x));
        (0..quarter_turns.rem_euclid(4)).fold(self, turn)
    }

    /// Turns or mirrors it about the middle of the block.
    pub(crate) fn transformed(self, transform: impl Fn(IVec3) -> IVec3) -> Self {
        let corner = |at| (transform(U8Vec3::from(at).as_ivec3() - 8) + 8).as_u8vec3();
        let (a, b) = (corner(self.min), corner(self.max));
        Self {
            min: a.min(b).into(),
            max: a.max(b).into(),
            joins: self.joins.map(transform),
            ..self
        }
    }

    /// Whether it reaches a side of the block, given by its place in [`SIDES`](crate::SIDES).
    pub(crate) fn touches(self, side: usize) -> bool {
        if side.is_multiple_of(2) { self.min[side / 2] == 0 } else { self.max[side / 2] == 16 }
    }

    fn check(self) -> Result<(), Error> {
        let Self { min, max, joins, .. } = self;
        let fault = if (0..3).any(|axis| min[axis] >= max[axis]) {
            "is empty: each coordinate of the first corner must be less than the second's"
        } else if max.iter().any(|&end| end > 16) {
            "reaches out of the block, whose coordinates are sixteenths from 0 to 16"
        } else if joins.is_some_and(|side| side_index(side).is_none()) {
            "joins towards something that is not one of the six sides"
        } else {
            return Ok(());
        };
        Err(Error::BadShape(format!("the box {min:?} to {max:?} {fault}")))
    }
}

/// The boxes of a [`Shape`](crate::Shape).
///
/// Each distinct list is stored once for the whole program, so that a shape is cheap to copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<Cuboid>", into = "Vec<Cuboid>")]
pub struct Boxes(&'static Interned);

#[derive(PartialEq, Eq, Hash)]
struct Interned {
    cuboids: Vec<Cuboid>,
    covers: [Cover; 6],
}

impl Boxes {
    /// The most boxes that a shape can have.
    pub const LIMIT: usize = 64;

    /// The boxes, those that join included.
    pub fn cuboids(self) -> &'static [Cuboid] {
        &self.0.cuboids
    }

    /// What it covers of a side of the block, whatever its neighbours are.
    pub(crate) fn cover(self, side: usize) -> Cover {
        self.0.covers[side]
    }
}

impl TryFrom<Vec<Cuboid>> for Boxes {
    type Error = Error;

    fn try_from(cuboids: Vec<Cuboid>) -> Result<Self, Error> {
        static ALL: LazyLock<Mutex<HashSet<&'static Interned>>> = LazyLock::new(Mutex::default);
        if !(1..=Self::LIMIT).contains(&cuboids.len()) {
            return Err(Error::BadShape(format!("a shape has 1 to {} boxes", Self::LIMIT)));
        }
        cuboids.iter().try_for_each(|cuboid| cuboid.check())?;
        let covers = std::array::from_fn(|side| {
            let fixed = cuboids.iter().filter(|it| it.joins.is_none() && it.touches(side));
            fixed.map(|&cuboid| Cover::of(cuboid, side)).fold(Cover::NONE, Cover::union)
        });
        let new = Interned { cuboids, covers };
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let interned = all.get(&new).copied().unwrap_or_else(|| Box::leak(Box::new(new)));
        all.insert(interned);
        Ok(Self(interned))
    }
}

impl From<Boxes> for Vec<Cuboid> {
    fn from(boxes: Boxes) -> Self {
        boxes.cuboids().to_vec()
    }
}

impl fmt::Debug for Boxes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cuboids().fmt(f)
    }
}

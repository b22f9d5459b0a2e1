//! The room that a block takes. One shape serves the mesher, rays, sweeps and light.

mod aabb;
mod boxes;
mod common;
mod cover;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Error, SIDES, World};
pub use aabb::Aabb;
pub use boxes::{Boxes, Cuboid};
pub(crate) use cover::Cover;

/// How a block is drawn, and what of it a ray or a moving box meets.
///
/// ```
/// use voxel::{Cuboid, Properties, Shape};
///
/// let table = Shape::boxes([Cuboid::new([0, 14, 0], [16, 16, 16]), Cuboid::new([6, 0, 6], [10, 14, 10])])?;
/// let table = Properties::solid([150, 110, 60]).with_shape(table);
/// let upper_slab = Properties::solid([125, 125, 125]).with_shape(Shape::slab().upside_down());
/// # Ok::<(), voxel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Not drawn. It takes the room of a cube.
    Invisible,
    /// A cube.
    Cube,
    /// Two crossed quads. It takes the room of a cube.
    Plant,
    /// Boxes: see [`Shape::boxes`].
    Boxes(Boxes),
    /// A liquid that does not fill its cell: see [`Shape::liquid`].
    Liquid(Depth),
}

/// How deep a liquid is, in sixteenths of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Depth(u8);

impl TryFrom<u8> for Depth {
    type Error = Error;

    fn try_from(sixteenths: u8) -> Result<Self, Error> {
        match sixteenths {
            1..=16 => Ok(Self(sixteenths)),
            _ => Err(Error::BadShape(format!(
                "a liquid is 1 to 16 sixteenths deep, not {sixteenths}"
            ))),
        }
    }
}

impl From<Depth> for u8 {
    fn from(depth: Depth) -> Self {
        depth.0
    }
}

impl Shape {
    /// A shape made of boxes.
    ///
    /// # Errors
    /// If there are none or more than [`Boxes::LIMIT`], or one is empty, reaches out of the block or
    /// joins towards something other than one of [`SIDES`].
    pub fn boxes(cuboids: impl IntoIterator<Item = Cuboid>) -> Result<Self, Error> {
        let cuboids: Vec<_> = cuboids.into_iter().take(Boxes::LIMIT + 1).collect();
        cuboids.try_into().map(Self::Boxes)
    }

    /// A liquid of this depth in sixteenths. 16 or more is a [`Cube`](Self::Cube), and 0 counts as 1.
    ///
    /// Liquids of one colour are one body: no face lies between them, and a cell under more of the
    /// liquid is full.
    pub fn liquid(sixteenths: u8) -> Self {
        if sixteenths >= 16 { Self::Cube } else { Self::Liquid(Depth(sixteenths.max(1))) }
    }

    /// The same shape after quarter turns about the vertical. One turn takes what points towards
    /// −Z (north) to +X (east).
    #[must_use]
    pub fn turned(self, quarter_turns: i32) -> Self {
        self.map(|cuboid| cuboid.turned(quarter_turns))
    }

    /// The same shape, mirrored from top to bottom.
    #[must_use]
    pub fn upside_down(self) -> Self {
        self.map(|cuboid| cuboid.transformed(|v| v.with_y(-v.y)))
    }

    pub(crate) fn map(self, change: impl Fn(Cuboid) -> Cuboid) -> Self {
        let Self::Boxes(boxes) = self else {
            return self;
        };
        Self::of(boxes.cuboids().iter().copied().map(change))
    }

    /// For boxes that the crate itself gives.
    pub(crate) fn of(cuboids: impl IntoIterator<Item = Cuboid>) -> Self {
        Self::boxes(cuboids).expect("the crate's own shapes are well formed")
    }
}

impl World {
    /// The boxes that the block at a position takes, in world coordinates. Air takes none.
    ///
    /// These are what rays meet, and so what to outline under the cursor.
    pub fn boxes(&self, pos: IVec3) -> impl Iterator<Item = Aabb> {
        self.cuboids(pos).map(move |cuboid| cuboid.at(pos))
    }

    /// The boxes with which the block at a position stops a [`sweep`](Self::sweep). A block that is
    /// not solid has none, and those of a fence reach half a block above it.
    pub fn collision_boxes(&self, pos: IVec3) -> impl Iterator<Item = Aabb> {
        let is_solid = self.properties(pos).solid;
        self.cuboids(pos).filter(move |_| is_solid).map(move |cuboid| cuboid.obstacle().at(pos))
    }

    /// The boxes of a block, as its neighbours make them.
    pub(crate) fn cuboids(&self, pos: IVec3) -> impl Iterator<Item = Cuboid> {
        let block = self.get(pos);
        let (only, several) = match self.registry().properties(block).shape {
            _ if block.is_air() => (None, &[][..]),
            Shape::Boxes(boxes) => (None, boxes.cuboids()),
            _ => (Some(Cuboid::new([0; 3], [16, self.filled_height(pos), 16])), &[][..]),
        };
        let is_present =
            move |it: &Cuboid| it.joins.is_none_or(|side| self.is_joinable(pos + side));
        several.iter().copied().filter(is_present).chain(only)
    }

    /// How much of its cell a cube or a liquid fills, in sixteenths.
    pub(crate) fn filled_height(&self, pos: IVec3) -> u8 {
        let properties = self.properties(pos);
        match properties.shape {
            Shape::Liquid(depth)
                if !properties.shares_liquid_with(self.properties(pos + IVec3::Y)) =>
            {
                depth.0
            }
            _ => 16,
        }
    }

    fn is_joinable(&self, pos: IVec3) -> bool {
        let properties = self.properties(pos);
        match properties.shape {
            Shape::Cube => properties.solid && !properties.cut_out,
            Shape::Boxes(boxes) => boxes.cuboids().iter().any(|cuboid| cuboid.joins.is_some()),
            _ => false,
        }
    }
}

/// The place of a side in [`SIDES`].
#[inline]
pub(crate) fn side_index(side: IVec3) -> Option<usize> {
    SIDES.iter().position(|&other| other == side)
}

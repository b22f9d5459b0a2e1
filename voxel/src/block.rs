//! What a chunk stores for each block, and what the registry knows about it.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// One state of one kind of block, as numbered by a [`Registry`](crate::Registry).
///
/// The number depends on the order of registration, so store the name instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub(crate) u16);

impl BlockId {
    /// Empty space, named `air` in every registry.
    pub const AIR: Self = Self(0);

    /// How many block states a registry can hold.
    pub const LIMIT: usize = 1 << 16;

    /// The id with this number. It means something only to a registry that has given it out.
    pub const fn from_raw(raw: u16) -> Self {
        Self(raw)
    }

    /// The id's number.
    pub const fn raw(self) -> u16 {
        self.0
    }

    /// The id's number as an index. A registry's ids are `0..registry.len()`.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether this is [`AIR`](Self::AIR).
    pub const fn is_air(self) -> bool {
        self.0 == 0
    }
}

/// How a block is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    /// Not at all.
    Invisible,
    /// As a cube.
    Cube,
    /// As two crossed quads.
    Plant,
}

/// What all blocks of one state share.
///
/// ```
/// use voxel::Properties;
///
/// struct Hardness(f32);
/// let stone = Properties::solid([125, 125, 125]).with_data(Hardness(1.5));
/// let water = Properties { solid: false, ..Properties::see_through([40, 90, 200, 160]) };
/// assert_eq!(stone.data::<Hardness>().unwrap().0, 1.5);
/// assert!(!water.opaque);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Properties {
    /// Whether it stops things that move.
    pub solid: bool,
    /// Whether it hides the faces of its neighbours. Only a cube can.
    pub opaque: bool,
    /// How it is drawn.
    pub shape: Shape,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    /// The game's own data: see [`with_data`](Self::with_data).
    #[serde(skip)]
    pub data: Option<Arc<dyn Any + Send + Sync>>,
}

impl Properties {
    /// Neither seen nor felt, like air.
    pub const EMPTY: Self = Self::new(false, false, Shape::Invisible, [0; 4]);

    const fn new(solid: bool, opaque: bool, shape: Shape, colour: [u8; 4]) -> Self {
        Self { solid, opaque, shape, colour, data: None }
    }

    /// A solid, opaque cube, like stone.
    pub const fn solid([red, green, blue]: [u8; 3]) -> Self {
        Self::new(true, true, Shape::Cube, [red, green, blue, 255])
    }

    /// A solid cube that shows what is behind it, like glass.
    pub const fn see_through(colour: [u8; 4]) -> Self {
        Self::new(true, false, Shape::Cube, colour)
    }

    /// A see-through cube that stops nothing, like water.
    pub const fn liquid(colour: [u8; 4]) -> Self {
        Self::new(false, false, Shape::Cube, colour)
    }

    /// Two crossed quads that stop nothing, like a weed.
    pub const fn plant([red, green, blue]: [u8; 3]) -> Self {
        Self::new(false, false, Shape::Plant, [red, green, blue, 255])
    }

    /// Attaches a value of the game's own.
    #[must_use]
    pub fn with_data(self, data: impl Any + Send + Sync) -> Self {
        Self { data: Some(Arc::new(data)), ..self }
    }

    /// The attached value, if it is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.data.as_deref()?.downcast_ref()
    }
}

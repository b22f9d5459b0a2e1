//! What a chunk stores for each block, and what the registry knows about it.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Shape;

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
    /// How it is drawn, and the room that it takes.
    pub shape: Shape,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    /// Whether its texture has holes, as leaves have. It is drawn with the plants, and keeps its
    /// faces against blocks like itself.
    #[serde(default)]
    pub cut_out: bool,
    /// The game's number for the texture of each side, in the order of [`SIDES`](crate::SIDES).
    #[serde(default)]
    pub textures: [u16; 6],
    /// The block light that it gives. More than 15 counts as 15.
    #[serde(default)]
    pub emission: u8,
    /// Whether sky light fades on its way down through it, as in water.
    #[serde(default)]
    pub dims: bool,
    /// Whether light stops at the sides that its shape covers. `None` means that it does where the
    /// block cannot be seen through.
    #[serde(default)]
    pub stops_light: Option<bool>,
    /// The colour of the liquid that it stands in: see [`waterlogged`](Self::waterlogged).
    #[serde(default)]
    pub waterlogged: Option<[u8; 4]>,
    /// The game's own data: see [`with_data`](Self::with_data).
    #[serde(skip)]
    pub data: Option<Arc<dyn Any + Send + Sync>>,
}

impl Properties {
    /// Neither seen nor felt, like air.
    pub const EMPTY: Self = Self::new(false, false, Shape::Invisible, [0; 4]);

    const fn new(solid: bool, opaque: bool, shape: Shape, colour: [u8; 4]) -> Self {
        Self {
            solid,
            opaque,
            shape,
            colour,
            cut_out: false,
            textures: [0; 6],
            emission: 0,
            dims: false,
            stops_light: None,
            waterlogged: None,
            data: None,
        }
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
        let mut liquid = Self::new(false, false, Shape::Cube, colour);
        liquid.dims = true;
        liquid
    }

    /// A solid cube whose texture has holes, and which dims the light.
    pub const fn leaves([red, green, blue]: [u8; 3]) -> Self {
        let mut leaves = Self::new(true, false, Shape::Cube, [red, green, blue, 255]);
        (leaves.cut_out, leaves.dims) = (true, true);
        leaves
    }

    /// Two crossed quads that stop nothing, like a weed.
    pub const fn plant([red, green, blue]: [u8; 3]) -> Self {
        Self::new(false, false, Shape::Plant, [red, green, blue, 255])
    }

    /// Gives it another shape. Unless that is a cube, it is no longer `opaque`.
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, opaque: self.opaque && shape == Shape::Cube, ..self }
    }

    /// Fills the rest of its cell with the liquid of this colour, as for kelp or a sunken slab. It
    /// then dims the light too.
    #[must_use]
    pub fn waterlogged(self, liquid: [u8; 4]) -> Self {
        Self { waterlogged: Some(liquid), dims: true, ..self }
    }

    /// Makes it give block light, from 0 to 15. A torch gives 14.
    #[must_use]
    pub fn with_emission(self, emission: u8) -> Self {
        Self { emission, ..self }
    }

    /// Numbers its textures: see [`Mesher::with_textures`](crate::Mesher::with_textures).
    #[must_use]
    pub fn with_textures(self, top: u16, sides: u16, bottom: u16) -> Self {
        Self { textures: [sides, sides, bottom, top, sides, sides], ..self }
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

    pub(crate) fn is_opaque_cube(&self) -> bool {
        self.opaque && self.shape == Shape::Cube && !self.cut_out
    }

    /// Whether nothing can be seen through its shape.
    pub(crate) fn is_drawn_opaque(&self) -> bool {
        match self.shape {
            Shape::Boxes(_) => self.colour[3] == 255 && !self.cut_out,
            _ => self.is_opaque_cube(),
        }
    }

    pub(crate) fn is_liquid(&self) -> bool {
        match self.shape {
            Shape::Cube => !self.solid && !self.cut_out,
            shape => matches!(shape, Shape::Liquid(_)),
        }
    }

    /// The colour of the liquid that it is, or that shows around it.
    pub(crate) fn liquid_colour(&self) -> Option<[u8; 4]> {
        if self.is_liquid() {
            Some(self.colour)
        } else {
            self.waterlogged.filter(|_| !self.is_opaque_cube())
        }
    }

    /// Whether the cells of both hold one liquid.
    pub(crate) fn shares_liquid_with(&self, other: &Self) -> bool {
        self.liquid_colour().is_some_and(|colour| other.liquid_colour() == Some(colour))
    }
}

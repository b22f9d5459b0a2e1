//! Tile entities outside a world: saved, or handed back to the caller.

use std::any::Any;

/// How the bytes of a [`TileData`] are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TileFormat {
    /// A machine, serialized as CBOR. It comes to life in a world whose registry has its name.
    Machine,
    /// Data of another program, such as Minecraft's NBT. It is kept as it is.
    Foreign,
}

/// A tile entity as bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileData {
    /// What it is, such as `furnace` or `minecraft:chest`.
    pub name: String,
    /// How to read the bytes.
    pub format: TileFormat,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A tile entity whose block was replaced.
#[derive(Debug)]
pub enum Tile {
    /// A machine of a registered type.
    Machine(Box<dyn Any + Send + Sync>),
    /// One that was imported, or saved under a name that this registry lacks.
    Opaque(Box<TileData>),
}

impl Tile {
    /// The machine, if it is an `M`.
    pub fn downcast<M: Any>(self) -> Result<M, Self> {
        match self {
            Self::Machine(machine) => machine.downcast().map(|m| *m).map_err(Self::Machine),
            opaque => Err(opaque),
        }
    }
}

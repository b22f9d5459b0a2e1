//! Tile entities outside a world: saved, or handed back to the caller.

use std::any::Any;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::behaviour::AnyMachine;

/// How the bytes of a [`TileData`] are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TileFormat {
    /// A machine, serialized as CBOR. It comes to life in a world whose registry has its name.
    Machine,
    /// Data of another program, such as Minecraft's NBT. It is kept as it is.
    Foreign,
}

/// A tile entity as bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// A [`Tile`] that is still inside this crate, and so can be copied, saved and put back.
pub(crate) enum LooseTile {
    Machine(AnyMachine),
    Data(Box<TileData>),
}

impl LooseTile {
    /// The machine that was made of some data, or else the data.
    pub fn new(machine: Option<AnyMachine>, data: TileData) -> Self {
        machine.map_or_else(|| Self::Data(data.into()), Self::Machine)
    }

    /// Its bytes. A machine goes under the name of its `kind` of block.
    pub fn save(&self, pos: IVec3, kind: &str) -> Result<TileData, Error> {
        let name = kind.to_owned();
        match self {
            Self::Machine(machine) => match machine.save() {
                Ok(bytes) => Ok(TileData { name, format: TileFormat::Machine, bytes }),
                Err(cause) => Err(Error::Tile { name, pos, cause }),
            },
            Self::Data(data) => Ok(TileData::clone(data)),
        }
    }
}

impl Clone for LooseTile {
    fn clone(&self) -> Self {
        match self {
            Self::Machine(machine) => Self::Machine(machine.copy()),
            Self::Data(data) => Self::Data(data.clone()),
        }
    }
}

impl From<LooseTile> for Tile {
    fn from(tile: LooseTile) -> Self {
        match tile {
            LooseTile::Machine(machine) => Self::Machine(machine),
            LooseTile::Data(data) => Self::Opaque(data),
        }
    }
}

//! The village's kinds of block. All machines but the fruit's are those of the example `blocks`.

use voxel::terrain::{Meadow, MeadowBlocks};
use voxel::{BlockId, Error, Properties, Registry, Shape};

use super::Fruit;
use crate::blocks::{Chest, Crop, Door, DoorId, Furnace};

/// The id of each kind of block, in its initial state.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each field is the block of that name")]
pub struct Blocks {
    pub door: BlockId,
    pub chest: BlockId,
    pub furnace: BlockId,
    pub lit_furnace: BlockId,
    pub planks: BlockId,
    pub plaster: BlockId,
    pub cobbles: BlockId,
    pub roofs: [BlockId; 3],
    pub glass: BlockId,
    pub water: BlockId,
    pub path: BlockId,
    pub crop: BlockId,
    pub flowers: [BlockId; 3],
    pub fence: BlockId,
    pub lantern: BlockId,
    pub bed: BlockId,
    pub first_aid: BlockId,
    pub ammo: BlockId,
    pub meadow: MeadowBlocks,
}

impl Blocks {
    /// Registers them all.
    ///
    /// # Errors
    /// If the registry has one of their names already.
    pub fn register(registry: &Registry) -> Result<Self, Error> {
        let solid = |name, colour| registry.add(name, Properties::solid(colour));
        let plant = |name, colour| registry.add(name, Properties::plant(colour));
        // Registered first, so that the meadow's trees bear these in the place of its plain fruit.
        for (name, ripe) in [("apple", [222, 48, 44]), ("orange", [250, 152, 28])] {
            registry.add_stateful(name, |fruit: &Fruit| fitting(fruit.colour(ripe), false))?;
        }
        Ok(Self {
            door: registry.add_stateful("door", |door: &Door| {
                fitting([134, 84, 46], door.is_in(DoorId::Closed))
            })?,
            chest: registry.add_tile::<Chest>("chest", fitting([176, 120, 54], true))?,
            furnace: registry.add_tile::<Furnace>("furnace", fitting([112, 110, 114], true))?,
            lit_furnace: registry.add("furnace[lit=true]", fitting([112, 110, 114], true))?,
            planks: solid("planks", [186, 144, 92])?,
            plaster: solid("plaster", [238, 228, 204])?,
            cobbles: solid("cobbles", [158, 154, 148])?,
            roofs: [
                solid("red_tiles", [190, 82, 58])?,
                solid("straw_tiles", [212, 166, 78])?,
                solid("slate_tiles", [84, 106, 142])?,
            ],
            glass: registry.add("glass", Properties::see_through([150, 200, 226, 120]))?,
            water: registry.add("water", Properties::liquid([58, 132, 206, 190]))?,
            path: solid("path", [196, 172, 122])?,
            crop: registry.add_stateful("crop", Crop::properties)?,
            flowers: [
                plant("poppy", [226, 62, 56])?,
                plant("daisy", [250, 246, 232])?,
                plant("cornflower", [104, 128, 240])?,
            ],
            fence: registry.add("fence", fitting([142, 104, 64], true))?,
            lantern: registry.add("lantern", fitting([255, 214, 122], true))?,
            bed: registry.add("bed", fitting([186, 58, 62], false))?,
            first_aid: registry.add("first_aid", fitting([240, 240, 236], true))?,
            ammo: registry.add("ammo", fitting([96, 110, 62], true))?,
            meadow: Meadow::new(registry)?.blocks,
        })
    }
}

/// A block that is no cube. The mesher leaves it out, and the window draws a model of its own.
fn fitting(colour: [u8; 3], solid: bool) -> Properties {
    Properties { solid, opaque: false, shape: Shape::Invisible, ..Properties::solid(colour) }
}

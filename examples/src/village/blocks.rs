//! The village's kinds of block. All machines but the fruit's are those of the example `blocks`.

use voxel::terrain::{Meadow, MeadowBlocks};
use voxel::{BlockId, Error, IVec3, Properties, Registry, Shape};

use super::{Fruit, FruitId, Pattern, fittings};
use crate::blocks::{Button, Chest, Crop, CropId, Door, DoorId, Furnace, Water, Wire};

/// The id of each kind of block, in its initial state.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each field is the block of that name")]
pub struct Blocks {
    pub door: BlockId,
    /// For a wall that runs along Z.
    pub side_door: BlockId,
    pub gate: BlockId,
    pub wire: BlockId,
    pub button: BlockId,
    pub chest: BlockId,
    pub furnace: BlockId,
    pub lit_furnace: BlockId,
    pub planks: BlockId,
    pub plaster: BlockId,
    pub cobbles: BlockId,
    pub steps: Turned,
    pub roofs: [Roof; 3],
    pub glass: BlockId,
    pub water: BlockId,
    pub path: BlockId,
    pub crop: BlockId,
    pub flowers: [BlockId; 3],
    pub fence: BlockId,
    pub lantern: BlockId,
    pub torch: BlockId,
    pub wall_torch: Turned,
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
        let shaped = |colour, shape| Properties::solid(colour).with_shape(shape);
        let passable = |colour, shape| Properties { solid: false, ..shaped(colour, shape) };
        let stairs =
            |name, colour| Turned::register(registry, name, shaped(colour, Shape::stairs()));
        let flower = |name, colour| registry.add(name, passable(colour, fittings::flower()?));
        let flame = |shape| passable([255, 196, 84], shape).with_emission(14);

        // Registered first, so that the meadow's trees bear these in the place of its plain fruit.
        let (small, large) = (fittings::fruit(false)?, fittings::fruit(true)?);
        for (name, ripe) in [("apple", [222, 48, 44]), ("orange", [250, 152, 28])] {
            registry.add_stateful(name, |fruit: &Fruit| {
                passable(fruit.colour(ripe), if fruit.is_in(FruitId::Ripe) { large } else { small })
            })?;
        }
        let (open, closed) = (fittings::door(true)?, fittings::door(false)?);
        let door = |name, turns| {
            registry.add_stateful(name, |door: &Door| match door.is_in(DoorId::Closed) {
                true => shaped([134, 84, 46], closed.turned(turns)),
                false => passable([134, 84, 46], open.turned(turns)),
            })
        };
        let furnace = |is_lit| Ok::<_, Error>(shaped([112, 110, 114], fittings::furnace(is_lit)?));
        let roofs = [
            ("red_tiles", [190, 82, 58]),
            ("straw_tiles", [212, 166, 78]),
            ("slate_tiles", [84, 106, 142]),
        ];
        let [red, straw, slate] = roofs.map(|(name, colour)| {
            Ok::<_, Error>(Roof { ridge: solid(name, colour)?, slope: stairs(name, colour)? })
        });
        Ok(Self {
            door: door("door", 0)?,
            side_door: door("side_door", 1)?,
            gate: door("gate", 0)?,
            wire: registry.add_stateful("wire", Wire::properties)?,
            button: registry.add_stateful("button", Button::properties)?,
            chest: registry
                .add_tile::<Chest>("chest", shaped([176, 120, 54], fittings::chest()?))?,
            furnace: registry.add_tile::<Furnace>("furnace", furnace(false)?)?,
            lit_furnace: registry.add("furnace[lit=true]", furnace(true)?.with_emission(12))?,
            planks: solid("planks", [186, 144, 92])?,
            plaster: solid("plaster", [238, 228, 204])?,
            cobbles: solid("cobbles", [158, 154, 148])?,
            steps: stairs("steps", [158, 154, 148])?,
            roofs: [red?, straw?, slate?],
            glass: registry.add("glass", Properties::see_through([150, 200, 226, 120]))?,
            water: registry.add_stateful("water", Water::properties)?,
            path: solid("path", [196, 172, 122])?,
            crop: registry.add_stateful("crop", |crop: &Crop| {
                let pattern =
                    if crop.is_in(CropId::Seedling) { Pattern::Sprouts } else { Pattern::Blades };
                Properties { textures: [pattern as u16; 6], ..crop.properties() }
            })?,
            flowers: [
                flower("poppy", [226, 62, 56])?,
                flower("daisy", [250, 246, 232])?,
                flower("cornflower", [104, 128, 240])?,
            ],
            fence: registry.add("fence", shaped([142, 104, 64], Shape::fence()))?,
            lantern: registry
                .add("lantern", shaped([255, 214, 122], fittings::lantern()?).with_emission(15))?,
            torch: registry.add("torch", flame(Shape::torch()))?,
            wall_torch: Turned::register(registry, "wall_torch", flame(Shape::wall_torch()))?,
            bed: registry.add("bed", passable([186, 58, 62], fittings::bed()?))?,
            first_aid: registry
                .add("first_aid", shaped([240, 240, 236], fittings::supplies([214, 48, 44])?))?,
            ammo: registry
                .add("ammo", shaped([96, 110, 62], fittings::supplies([226, 190, 70])?))?,
            meadow: Meadow::new(registry)?.blocks,
        })
    }

    /// The door for a wall that faces a direction.
    pub fn door_facing(&self, direction: IVec3) -> BlockId {
        if direction.x.abs() > direction.z.abs() { self.side_door } else { self.door }
    }
}

/// The blocks of one kind of roof.
#[derive(Clone, Copy, Debug)]
pub struct Roof {
    /// A cube.
    pub ridge: BlockId,
    /// Stairs.
    pub slope: Turned,
}

/// One kind of block, in each of the four level directions.
#[derive(Clone, Copy, Debug)]
pub struct Turned([BlockId; 4]);

impl Turned {
    /// In the order of quarter turns.
    pub const DIRECTIONS: [IVec3; 4] = [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X];

    fn register(registry: &Registry, kind: &str, properties: Properties) -> Result<Self, Error> {
        let mut blocks = [BlockId::AIR; 4];
        for (turns, block) in (0..).zip(&mut blocks) {
            let turned = properties.clone().with_shape(properties.shape.turned(turns));
            *block = registry.add(&format!("{kind}[turns={turns}]"), turned)?;
        }
        Ok(Self(blocks))
    }

    /// Stairs that rise towards a direction, or a torch on the wall that lies that way.
    pub fn facing(self, direction: IVec3) -> BlockId {
        self.0[Self::DIRECTIONS.iter().position(|&it| it == direction).unwrap_or(0)]
    }
}

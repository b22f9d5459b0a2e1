//! Lays a hamlet out on whatever terrain there is.

mod cave;
mod house;
mod land;
mod outdoors;

use std::f32::consts::TAU;

use glam::{IVec3, Vec3, ivec3, vec3};
use serde::{Deserialize, Serialize};
use voxel::{Bounds, Error, World};

use self::land::Builder;
pub use self::land::{flattest_site, is_surface};
use super::folk::Kind;
use super::ground::{Ground, cell_of, place_of};
use super::{Blocks, Fruit};
use crate::Dice;

/// A hamlet and its wanderers keep within this many chunks of its site.
pub const HAMLET_RADIUS: u8 = 4;
/// How far the roads lead from the square, in blocks.
const ROAD_LENGTH: i32 = 34;
/// The roads that end at a guard post. The fourth leads to the manor.
const GUARDED_ROADS: [IVec3; 3] = [IVec3::X, IVec3::NEG_X, IVec3::Z];

/// The x and z of each cottage's door, and the way that it faces.
const COTTAGES: [(i32, i32, IVec3); 7] = [
    (-13, -5, IVec3::Z),
    (-24, -4, IVec3::Z),
    (13, -5, IVec3::Z),
    (24, -4, IVec3::Z),
    (-14, 5, IVec3::NEG_Z),
    (-25, 4, IVec3::NEG_Z),
    (-5, 27, IVec3::X),
];
#[rustfmt::skip]
const FRUIT_TREES: [(i32, i32); 20] = [
    (-16, -17), (-22, -15), (-28, -17), (-17, -24), (-24, -23), (-30, -25),
    (16, -17), (22, -15), (28, -17), (17, -24), (24, -23), (30, -25),
    (-16, 17), (-22, 15), (-28, 17), (-16, 24), (-23, 23), (-7, 15), (15, 7), (29, 15),
];

/// How many agents of each kind a hamlet has, beside its butler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field counts the agents of that name")]
pub struct Population {
    pub villagers: usize,
    pub wanderers: usize,
    pub soldiers: usize,
}

impl Default for Population {
    /// With the butler, 250.
    fn default() -> Self {
        Self { villagers: 192, wanderers: 39, soldiers: 18 }
    }
}

/// A square with cottages, orchards, guard posts and a manor around it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hamlet {
    /// The middle of the square, at the level of people's feet.
    pub site: IVec3,
    /// Where the player starts, within reach of the chest and the furnace.
    pub doorstep: IVec3,
    /// The chest on the square.
    pub chest: IVec3,
    /// The furnace on the square.
    pub furnace: IVec3,
    /// The floor of the cave, which is dark until somebody brings a torch.
    #[serde(default)]
    pub cave: Option<IVec3>,
    /// A village that was founded by 0.1.0 has none.
    #[serde(default)]
    pub pond: Option<Pond>,
    /// What the butler guards.
    pub(super) garden: Bounds,
    pub(super) patrol: Vec<Vec3>,
    /// Each fruit, bed and crate, after where to stand to use it.
    pub(super) landmarks: Vec<(Vec3, IVec3)>,
}

/// The parts of the pond and its yard.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pond {
    /// A block of the bank, on the side of the gate.
    pub bank: IVec3,
    /// The gate of the yard.
    pub gate: IVec3,
    /// The button that opens it.
    pub button: IVec3,
}

impl Hamlet {
    pub(super) fn build(
        world: &mut World,
        blocks: &Blocks,
        site: IVec3,
        dice: &mut Dice,
    ) -> Result<Self, Error> {
        let mut builder = Builder::new(world, blocks, site, dice);
        builder.fell_trees(ROAD_LENGTH)?;
        builder.grade(ROAD_LENGTH)?;
        for road in GUARDED_ROADS {
            builder.road(road, ROAD_LENGTH)?;
            builder.guard_post(road, ROAD_LENGTH - 2)?;
        }
        builder.road(IVec3::NEG_Z, 14)?;
        let square = builder.square()?;
        let (garden, patrol) = builder.manor(0, -14)?;
        for (number, (x, z, facing)) in COTTAGES.into_iter().enumerate() {
            builder.cottage(x, z, facing, blocks.roofs[number % 2])?;
        }
        builder.field(Bounds::new([6, 0, 12], [20, 0, 19]))?;
        for (x, z) in FRUIT_TREES {
            builder.fruit_tree(x, z)?;
        }
        let cave = builder.cave(5, 25, IVec3::NEG_X)?;
        let pond = builder.pond(23, 3, IVec3::NEG_Z)?;
        builder.sow_flowers(ROAD_LENGTH)?;
        Ok(Self {
            site: square.at(0, 0, 0),
            doorstep: square.at(1, 0, -5),
            chest: square.at(outdoors::CHEST.0, 0, outdoors::CHEST.1),
            furnace: square.at(outdoors::FURNACE.0, 0, outdoors::FURNACE.1),
            cave: Some(cave),
            pond: Some(pond),
            garden,
            patrol,
            landmarks: landmarks(world, blocks, site),
        })
    }

    /// Villagers start in the streets, soldiers at the posts, and wanderers beyond those.
    pub(super) fn birthplaces(
        &self,
        world: &World,
        population: Population,
        dice: &mut Dice,
    ) -> Vec<(Kind, IVec3)> {
        let ground = Ground { world, opens_doors: false };
        let mut births = vec![(Kind::Butler, cell_of(self.patrol[0]))];
        for (kind, count) in [
            (Kind::Villager, population.villagers),
            (Kind::Wanderer, population.wanderers),
            (Kind::Soldier, population.soldiers),
        ] {
            for road in GUARDED_ROADS.iter().cycle().take(count) {
                let mut tries = (0..50).map(|_| {
                    let end = (road * ROAD_LENGTH).as_vec3();
                    let offset = match kind {
                        Kind::Soldier => end * 0.9 + dice.offset(3.0),
                        Kind::Wanderer => end * 1.4 + dice.offset(9.0),
                        _ => {
                            let (sin, cos) = (dice.roll() * TAU).sin_cos();
                            vec3(cos, 0.0, sin) * (4.0 + 24.0 * dice.roll().sqrt())
                        }
                    };
                    cell_of(place_of(self.site) + offset)
                });
                // Not on a roof or a tree, from which there is no way down.
                let is_fit = |&cell: &IVec3| {
                    !self.garden.contains(cell) && land::is_soil(world, cell - IVec3::Y)
                };
                let cell = tries.find_map(|cell| ground.footing(cell, 8).filter(is_fit));
                births.push((kind, cell.unwrap_or(self.doorstep)));
            }
        }
        births
    }
}

fn landmarks(world: &World, blocks: &Blocks, site: IVec3) -> Vec<(Vec3, IVec3)> {
    let ground = Ground { world, opens_doors: true };
    let is_used = |block| {
        [blocks.bed, blocks.first_aid, blocks.ammo].contains(&block)
            || world.registry().state::<Fruit>(block).is_some()
    };
    let area = Bounds::new(site, site).grown(ROAD_LENGTH as u16 + 6);
    let mut found = world.find(area, is_used);
    found.sort_unstable_by_key(|(pos, _)| pos.to_array());
    // In it, under it, or beside it.
    let stands = [[0, 0, 0], [0, -2, 0], [0, -3, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
    let landmark = |(pos, _): (IVec3, _)| {
        let mut cells = stands.iter().map(|&[x, y, z]| pos + ivec3(x, y, z));
        Some((place_of(cells.find(|&cell| ground.can_stand(cell))?), pos))
    };
    found.into_iter().filter_map(landmark).collect()
}

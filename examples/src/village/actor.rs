//! The one [`Body`] through which all four kinds of agent sense and act among blocks.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use voxel::World;

use super::build::Hamlet;
use super::folk::Kind;
use super::ground::{Ground, cell_of, place_of};
use super::senses::Senses;
use super::trail::Trail;
use super::walker::{LANE_WIDTH, Walker};
use crate::Dice;
use crate::agents::{Body, Thing, Witness};

/// How far away anybody looks for anything.
const HORIZON: f32 = 48.0;

/// What a crowd keeps beside each machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    /// Unique in the village.
    pub number: u32,
    pub kind: Kind,
    /// The position of its hamlet in the village's list.
    pub home: usize,
    pub walker: Walker,
    pub trail: Trail,
    dice: Dice,
}

impl Person {
    pub fn new(number: u32, kind: Kind, home: usize, cell: IVec3, mut dice: Dice) -> Self {
        Self {
            number,
            kind,
            home,
            walker: Walker::new(cell, dice.offset(LANE_WIDTH - 0.01)),
            trail: Trail::default(),
            dice,
        }
    }

    pub fn ground<'a>(&self, world: &'a World) -> Ground<'a> {
        let opens_doors = self.kind != Kind::Wanderer;
        Ground { world, opens_doors }
    }
}

/// What an agent does to anything but itself. Agents only read the world while their crowd is
/// updated, and the village carries these out afterwards.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Deed {
    OpenDoor(IVec3),
    Pick(IVec3),
    Attack { by: Kind, place: Vec3 },
}

/// One agent's view of the village, for the length of one call.
pub struct Actor<'a> {
    pub person: &'a mut Person,
    pub senses: &'a Senses<'a>,
    pub deeds: &'a mut Vec<Deed>,
}

impl<'a> Actor<'a> {
    pub fn home(&self) -> &'a Hamlet {
        &self.senses.hamlets[self.person.home]
    }

    /// Moves the body as its machine last asked.
    pub fn walk(&mut self, dt: std::time::Duration) {
        let door = self.person.walker.advance(dt, self.ground(), self.senses.world.time());
        self.deeds.extend(door.map(Deed::OpenDoor));
    }

    fn ground(&self) -> Ground<'a> {
        self.person.ground(self.senses.world)
    }
}

impl Body for Actor<'_> {
    fn position(&self) -> Vec3 {
        self.person.walker.position()
    }

    fn nearest(&self, thing: Thing) -> Option<Vec3> {
        self.within(HORIZON, thing)
    }

    fn within(&self, distance: f32, thing: Thing) -> Option<Vec3> {
        self.senses.find(self.person, thing, distance)
    }

    fn walk_to(&mut self, place: Vec3, speed: f32) {
        let (ground, now) = (self.ground(), self.senses.world.time());
        self.person.walker.walk_to(place, speed, ground, now);
    }

    fn halt(&mut self) {
        self.person.walker.halt();
    }

    fn is_walking(&self) -> bool {
        self.person.walker.is_walking()
    }

    fn attack(&mut self, place: Vec3) {
        self.person.walker.face(place);
        let by = self.person.kind;
        self.deeds.push(Deed::Attack { by, place });
    }

    fn take(&mut self, thing: Thing, place: Vec3) {
        self.person.walker.face(place);
        // The soldiers' crates never run out.
        if thing == Thing::Food {
            let fruit = self.senses.landmark(thing, place, 0.5);
            self.deeds.extend(fruit.map(|(_, block)| Deed::Pick(block)));
        }
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.person.dice
    }

    fn random_place(&mut self, around: Vec3, reach: f32) -> Vec3 {
        let ground = self.ground();
        let mut tries = (0..4).map(|_| cell_of(around + self.person.dice.offset(reach)));
        let cell = tries.find_map(|cell| ground.footing(cell, 2));
        cell.map_or(around, place_of)
    }
}

impl Witness for Actor<'_> {
    fn transition(&mut self, source: &'static str, target: &'static str) {
        self.person.trail.record(self.senses.world.time(), source, target);
    }
}

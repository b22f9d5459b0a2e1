//! Where the shared machines meet this scene: their traits, on a pawn and the world around it.

use std::fmt;
use std::time::Duration;

use examples::Dice;
use examples::agents::player::PlayerBody;
use examples::agents::{Body, Thing, Witness, closest};
use glam::{Vec2, Vec3};

use super::house;
use super::pawn::{Pawn, Role};

/// What the agents sense, and what they have done in this tick.
#[derive(Default)]
pub struct World {
    pub now: Duration,
    pub silver: Vec<Vec3>,
    /// Who is alive, and where, as of the start of the tick.
    pub figures: Vec<(Role, Vec3)>,
    /// Who attacked, and where.
    pub attacks: Vec<(Role, Vec3)>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Copy)]
pub struct Transition {
    pub time: Duration,
    pub agent: &'static str,
    pub source: &'static str,
    pub target: &'static str,
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (time, agent) = (self.time.as_secs_f64(), self.agent);
        write!(f, "{time:8.3} s  {agent:10}  {} -> {}", self.source, self.target)
    }
}

/// The context of one call to one machine.
pub struct Actor<'a> {
    pub pawn: &'a mut Pawn,
    pub world: &'a mut World,
}

impl Pawn {
    pub fn acting_in<'a>(&'a mut self, world: &'a mut World) -> Actor<'a> {
        Actor { pawn: self, world }
    }
}

impl Actor<'_> {
    fn nearest_in_sight(&self, is_wanted: impl Fn(Role) -> bool) -> Option<Vec3> {
        let figures = self.world.figures.iter();
        let seen = figures.filter(|&&(role, place)| is_wanted(role) && self.pawn.sees(place));
        closest(self.position(), seen.map(|&(_, place)| place))
    }
}

impl Witness for Actor<'_> {
    fn transition(&mut self, source: &'static str, target: &'static str) {
        self.world.transitions.push(Transition {
            time: self.world.now,
            agent: self.pawn.name,
            source,
            target,
        });
    }
}

impl Body for Actor<'_> {
    fn position(&self) -> Vec3 {
        self.pawn.feet()
    }

    fn nearest(&self, thing: Thing) -> Option<Vec3> {
        match thing {
            Thing::Player => self.nearest_in_sight(|role| role == Role::Player),
            Thing::Enemy => self.nearest_in_sight(|role| self.pawn.role.fights(role)),
            Thing::Health => closest(self.position(), house::places(b'+')),
            Thing::Ammo => closest(self.position(), house::places(b'=')),
            Thing::Food | Thing::Bed | Thing::Friend => None,
        }
    }

    fn walk_to(&mut self, place: Vec3, speed: f32) {
        self.pawn.walk_to(place, speed);
    }

    fn halt(&mut self) {
        self.pawn.halt();
    }

    fn is_walking(&self) -> bool {
        self.pawn.is_walking()
    }

    fn attack(&mut self, place: Vec3) {
        self.world.attacks.push((self.pawn.role, place));
    }

    /// The crates here never run out.
    fn take(&mut self, _thing: Thing, _place: Vec3) {}

    fn dice(&mut self) -> &mut Dice {
        &mut self.pawn.dice
    }

    /// Beyond the wall of the house is no place to stroll or to search, however near.
    fn random_place(&mut self, around: Vec3, reach: f32) -> Vec3 {
        let mut tries = (0..20).map(|_| around + self.pawn.dice.offset(reach));
        let found = tries.find(|&place| house::is_clear(around, place));
        found.unwrap_or(around)
    }

    fn animate(&mut self, flag: &'static str, on: bool) {
        if on {
            self.pawn.flags.insert(flag);
        } else {
            self.pawn.flags.remove(flag);
        }
    }
}

impl PlayerBody for Actor<'_> {
    fn is_on_ground(&self) -> bool {
        self.pawn.position.y <= 0.0 && self.pawn.velocity.y <= 0.0
    }

    fn steer(&mut self, velocity: Vec2) {
        (self.pawn.velocity.x, self.pawn.velocity.z) = velocity.into();
    }

    fn jump(&mut self, speed: f32) {
        self.pawn.velocity.y = speed;
    }
}

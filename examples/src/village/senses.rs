//! What agents can find out: who is near, what is in sight, and where food and beds are.

use fsm_runtime::AgentId;
use glam::{IVec3, Vec3};
use voxel::{BlockId, World};

use super::actor::Person;
use super::build::Hamlet;
use super::folk::{Figure, Kind};
use super::grid::Grid;
use super::ground::cell_of;
use super::{Blocks, Fruit, FruitId};
use crate::agents::Thing;

const SIGHT: f32 = 12.0;
const EYES: Vec3 = Vec3::new(0.0, 1.4, 0.0);

/// One agent on the [`Map`].
#[derive(Clone, Copy)]
pub struct Marker {
    pub id: AgentId,
    number: u32,
    pub is_alive: bool,
}

/// Where everything is. It is worked out from the rest, and so is not saved.
#[derive(Default)]
pub struct Map {
    /// By kind, as of the start of the frame.
    agents: [Grid<Marker>; 4],
    /// The blocks that agents use, filed by where they stand to use them.
    landmarks: Grid<IVec3>,
}

impl Map {
    pub fn add_landmarks(&mut self, hamlet: &Hamlet) {
        for &(place, block) in &hamlet.landmarks {
            self.landmarks.insert(place, block);
        }
    }

    pub fn track(&mut self, figures: impl Iterator<Item = Figure>) {
        self.agents.iter_mut().for_each(Grid::clear);
        figures.for_each(|figure| {
            let marker = Marker {
                id: figure.who.id,
                number: figure.number,
                is_alive: figure.state != "Dead",
            };
            self.agents[figure.who.kind as usize].insert(figure.position, marker);
        });
    }

    pub fn agents(&self, kind: Kind) -> &Grid<Marker> {
        &self.agents[kind as usize]
    }

    pub fn is_anybody_near(&self, place: Vec3, distance: f32) -> bool {
        let mut kinds = self.agents.iter();
        kinds.any(|grid| grid.nearest(place, distance, |_, _| true).is_some())
    }
}

/// All that agents may read.
pub struct Senses<'a> {
    pub world: &'a World,
    pub blocks: &'a Blocks,
    pub hamlets: &'a [Hamlet],
    pub map: &'a Map,
    pub player: Vec3,
}

impl Senses<'_> {
    /// Where the nearest such thing is, within `reach` of somebody.
    pub fn find(&self, person: &Person, thing: Thing, reach: f32) -> Option<Vec3> {
        let from = person.walker.position();
        match thing {
            // The butler minds only those who are in his garden.
            Thing::Player => Some(self.player).filter(|&player| {
                self.hamlets[person.home].garden.contains(cell_of(player))
                    && from.distance(player) <= reach.min(SIGHT)
                    && self.can_see(from, player)
            }),
            Thing::Enemy => {
                let enemies = self.map.agents(person.kind.enemy()?);
                let is_seen = |place, enemy: Marker| enemy.is_alive && self.can_see(from, place);
                Some(enemies.nearest(from, reach.min(SIGHT), is_seen)?.0)
            }
            Thing::Friend => {
                let is_another = |_, friend: Marker| friend.number != person.number;
                Some(self.map.agents(person.kind).nearest(from, reach, is_another)?.0)
            }
            Thing::Food | Thing::Bed | Thing::Health | Thing::Ammo => {
                Some(self.landmark(thing, from, reach)?.0)
            }
        }
    }

    /// The nearest block that offers a thing now, after where to stand for it.
    pub fn landmark(&self, thing: Thing, from: Vec3, reach: f32) -> Option<(Vec3, IVec3)> {
        let offers_it = |_, pos| self.offer(self.world.get(pos)) == Some(thing);
        self.map.landmarks.nearest(from, reach, offers_it)
    }

    fn offer(&self, block: BlockId) -> Option<Thing> {
        match block {
            _ if block == self.blocks.bed => Some(Thing::Bed),
            _ if block == self.blocks.first_aid => Some(Thing::Health),
            _ if block == self.blocks.ammo => Some(Thing::Ammo),
            _ => {
                let fruit = self.world.registry().state::<Fruit>(block)?;
                fruit.is_in(FruitId::Ripe).then_some(Thing::Food)
            }
        }
    }

    fn can_see(&self, from: Vec3, to: Vec3) -> bool {
        let is_opaque = |block| self.world.registry().properties(block).opaque;
        let wall = self.world.raycast(from + EYES, to - from, from.distance(to), is_opaque);
        wall.is_none()
    }
}

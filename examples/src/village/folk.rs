//! The agents: one [`Crowd`] for each kind of machine.

use std::collections::BTreeSet;
use std::time::Duration;

use fsm_runtime::{AgentId, Crowd, Machine, StateId};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use voxel::ChunkPos;

use super::actor::{Actor, Deed, Person};
use super::ground::cell_of;
use super::senses::Senses;
use crate::agents::butler::{Butler, ButlerEvent};
use crate::agents::soldier::{Soldier, SoldierEvent};
use crate::agents::villager::Villager;
use crate::agents::wanderer::{Wanderer, WandererEvent};

/// Which machine an agent runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Eats fruit, sleeps indoors and chats.
    Villager,
    /// Roams outside the village, and bites soldiers.
    Wanderer,
    /// Guards a road, and shoots wanderers.
    Soldier,
    /// Keeps the player out of the manor's garden.
    Butler,
}

impl Kind {
    pub(super) fn enemy(self) -> Option<Self> {
        match self {
            Self::Wanderer => Some(Self::Soldier),
            Self::Soldier => Some(Self::Wanderer),
            Self::Villager | Self::Butler => None,
        }
    }
}

/// One agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Who {
    /// Which crowd it is in.
    pub kind: Kind,
    /// Its id there.
    pub id: AgentId,
}

/// What there is to see of an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// Whose it is.
    pub who: Who,
    /// Unique in the village.
    pub number: u32,
    /// Where its feet are.
    pub position: Vec3,
    /// The level direction that it looks in.
    pub facing: Vec3,
    /// Metres a second.
    pub speed: f32,
    /// The name of its innermost active state.
    pub state: &'static str,
}

impl Figure {
    /// Agents walk through the player. One who is this close is neither drawn nor pointed at.
    pub fn is_in_the_way_of(&self, eye: Vec3) -> bool {
        (self.position + Vec3::Y * 1.4).distance(eye) < 1.0
    }
}

/// The name of each state without children, and how many agents are in it.
pub type Tally = Vec<(&'static str, usize)>;

#[derive(Default, Serialize, Deserialize)]
pub struct Folk {
    pub villagers: Crowd<Villager, Person>,
    pub wanderers: Crowd<Wanderer, Person>,
    pub soldiers: Crowd<Soldier, Person>,
    pub butlers: Crowd<Butler, Person>,
    /// What they have done, and the village has yet to carry out.
    pub deeds: Vec<Deed>,
}

impl Folk {
    pub fn len(&self) -> usize {
        self.villagers.len() + self.wanderers.len() + self.soldiers.len() + self.butlers.len()
    }

    pub fn count_awake(&self) -> usize {
        self.villagers.count_awake()
            + self.wanderers.count_awake()
            + self.soldiers.count_awake()
            + self.butlers.count_awake()
    }

    pub fn census(&self) -> [(Kind, Tally); 4] {
        [
            (Kind::Villager, tally(&self.villagers)),
            (Kind::Wanderer, tally(&self.wanderers)),
            (Kind::Soldier, tally(&self.soldiers)),
            (Kind::Butler, tally(&self.butlers)),
        ]
    }

    pub fn add(&mut self, mut person: Person, senses: &Senses) {
        let kind = person.kind;
        let actor = &mut Actor { person: &mut person, senses, deeds: &mut self.deeds };
        let route = &actor.home().patrol;
        match kind {
            Kind::Villager => self.villagers.insert(Villager::start(actor), person),
            Kind::Wanderer => self.wanderers.insert(Wanderer::start(actor), person),
            Kind::Soldier => self.soldiers.insert(Soldier::start(actor), person),
            Kind::Butler => self.butlers.insert(Butler::start(actor, route), person),
        };
    }

    pub fn update(&mut self, dt: Duration, senses: &Senses) {
        let deeds = &mut self.deeds;
        live(&mut self.villagers, dt, senses, deeds, |it, dt, actor| _ = it.update(dt, actor));
        live(&mut self.wanderers, dt, senses, deeds, |it, dt, actor| _ = it.update(dt, actor));
        live(&mut self.soldiers, dt, senses, deeds, |it, dt, actor| _ = it.update(dt, actor));
        live(&mut self.butlers, dt, senses, deeds, |it, dt, actor| {
            let route = &actor.home().patrol;
            it.update(dt, actor, route);
        });
    }

    /// Only those who fight can be hurt.
    pub fn hit(&mut self, who: Who, damage: u32, senses: &Senses) {
        let deeds = &mut self.deeds;
        match who.kind {
            Kind::Wanderer => self.wanderers.with(who.id, |it, person| {
                it.handle(WandererEvent::Hit(damage), &mut Actor { person, senses, deeds })
            }),
            Kind::Soldier => self.soldiers.with(who.id, |it, person| {
                it.handle(SoldierEvent::Hit(damage), &mut Actor { person, senses, deeds })
            }),
            Kind::Villager | Kind::Butler => None,
        };
    }

    pub fn make_noise(&mut self, place: Vec3, senses: &Senses) {
        self.butlers.with_each(|_, butler, person| {
            let actor = &mut Actor { person, senses, deeds: &mut self.deeds };
            let route = &actor.home().patrol;
            butler.handle(ButlerEvent::Noise(place), actor, route);
        });
    }

    pub fn with_person<R>(&mut self, who: Who, visit: impl FnOnce(&mut Person) -> R) -> Option<R> {
        match who.kind {
            Kind::Villager => self.villagers.with(who.id, |_, person| visit(person)),
            Kind::Wanderer => self.wanderers.with(who.id, |_, person| visit(person)),
            Kind::Soldier => self.soldiers.with(who.id, |_, person| visit(person)),
            Kind::Butler => self.butlers.with(who.id, |_, person| visit(person)),
        }
    }

    /// The chunks that anybody stands in.
    pub fn chunks(&self) -> BTreeSet<ChunkPos> {
        self.figures().map(|figure| ChunkPos::of(cell_of(figure.position))).collect()
    }

    /// Moves everybody who stands in a chunk to other crowds.
    pub fn hand_over(&mut self, chunk: ChunkPos, to: &mut Self) {
        hand_over(chunk, &mut self.villagers, &mut to.villagers);
        hand_over(chunk, &mut self.wanderers, &mut to.wanderers);
        hand_over(chunk, &mut self.soldiers, &mut to.soldiers);
        hand_over(chunk, &mut self.butlers, &mut to.butlers);
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        figures(&self.villagers)
            .chain(figures(&self.wanderers))
            .chain(figures(&self.soldiers))
            .chain(figures(&self.butlers))
    }
}

/// Moves each body, then updates its machine. The crowd skips those who rest until a timer is due.
fn live<M: Machine>(
    crowd: &mut Crowd<M, Person>,
    dt: Duration,
    senses: &Senses,
    deeds: &mut Vec<Deed>,
    update: impl Fn(&mut M, Duration, &mut Actor),
) {
    crowd.update(dt, |machine, person, dt| {
        let mut actor = Actor { person, senses, deeds };
        actor.walk(dt);
        update(machine, dt, &mut actor);
    });
}

fn hand_over<M: Machine>(chunk: ChunkPos, from: &mut Crowd<M, Person>, to: &mut Crowd<M, Person>) {
    let there = figures(from).filter(|figure| ChunkPos::of(cell_of(figure.position)) == chunk);
    let ids: Vec<_> = there.map(|figure| figure.who.id).collect();
    to.extend(ids.into_iter().filter_map(|id| from.remove(id)));
}

fn tally<M: Machine>(crowd: &Crowd<M, Person>) -> Tally {
    let is_leaf = |state: &&M::Id| M::CHART.children(Some(state.index())).next().is_none();
    let leaves = M::Id::ALL.iter().filter(is_leaf);
    leaves.map(|&state| (state.name(), crowd.count_in(state))).collect()
}

fn figures<M: Machine>(crowd: &Crowd<M, Person>) -> impl Iterator<Item = Figure> {
    crowd.iter().map(|(id, machine, person)| Figure {
        who: Who { kind: person.kind, id },
        number: person.number,
        position: person.walker.position(),
        facing: person.walker.facing,
        speed: person.walker.speed(),
        state: machine.leaf().name(),
    })
}

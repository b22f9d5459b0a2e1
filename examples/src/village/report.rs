//! What the inspector shows of an agent, a block or the player.

use fsm_runtime::{AgentId, Crowd, Inspection, Machine};
use glam::{IVec3, Vec3};

use super::actor::Person;
use super::hands::contents;
use super::{Kind, Transition, Village, Who, place_of};
use crate::agents::soldier::{FULL_AMMO, FULL_HEALTH};
use crate::blocks::{Chest, Furnace, Item};

/// Something that has a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The player.
    Player,
    /// An agent.
    Agent(Who),
    /// The block at a position.
    Block(IVec3),
}

/// A named level, from 0 to 1.
pub type Gauge = (&'static str, f32);

/// A machine as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Whose it is.
    pub title: String,
    /// Where that stands.
    pub position: Vec3,
    /// Its chart, active states and timers.
    pub machine: Inspection,
    /// Its latest transitions, the newest first.
    pub trail: Vec<Transition>,
    /// Some of its fields.
    pub gauges: Vec<Gauge>,
    /// What it holds.
    pub items: Vec<Item>,
    /// The places that it has yet to walk through.
    pub way: Vec<Vec3>,
}

impl Report {
    fn new(title: String, position: Vec3, machine: Inspection, trail: Vec<Transition>) -> Self {
        let (gauges, items, way) = Default::default();
        Self { title, position, machine, trail, gauges, items, way }
    }
}

impl Village {
    /// Looks inside something, if it is there and has a machine. A block's transitions are noted
    /// from the first time that anybody touches or inspects it.
    pub fn inspect(&mut self, subject: Subject) -> Option<Report> {
        match subject {
            Subject::Player => {
                let player = &self.life.player;
                let machine = Inspection::of(&player.machine);
                Some(Report::new("You".into(), player.position(), machine, player.trail()))
            }
            Subject::Agent(who) => self.inspect_agent(who),
            Subject::Block(pos) => self.inspect_block(pos),
        }
    }

    fn inspect_agent(&mut self, Who { kind, id }: Who) -> Option<Report> {
        let folk = &mut self.life.folk;
        match kind {
            Kind::Villager => report_on(&mut folk.villagers, id, |villager| {
                vec![
                    ("hunger", villager.needs.hunger),
                    ("fatigue", villager.needs.fatigue),
                    ("loneliness", villager.needs.loneliness),
                ]
            }),
            Kind::Wanderer => report_on(&mut folk.wanderers, id, |_| Vec::new()),
            Kind::Soldier => report_on(&mut folk.soldiers, id, |soldier| {
                vec![
                    ("health", soldier.health as f32 / FULL_HEALTH as f32),
                    ("ammo", soldier.ammo as f32 / FULL_AMMO as f32),
                ]
            }),
            Kind::Butler => report_on(&mut folk.butlers, id, |butler| {
                vec![("doubt", butler.doubt().unwrap_or(0.0))]
            }),
        }
    }

    fn inspect_block(&mut self, pos: IVec3) -> Option<Report> {
        self.diary.watch(&self.world, pos);
        let title = self.world.registry().name(self.world.get(pos)).into();
        let machine = self.world.inspect(pos)?;
        let mut report = Report::new(title, place_of(pos), machine, self.diary.trail(pos));
        if let Some(chest) = self.world.tile::<Chest>(pos) {
            report.items = chest.items.clone();
        }
        if let Some(furnace) = self.world.tile::<Furnace>(pos) {
            report.items = contents(furnace).collect();
        }
        Some(report)
    }
}

/// `with`, unlike `get`, shows a sleeper's timers up to date.
fn report_on<M: Machine>(
    crowd: &mut Crowd<M, Person>,
    id: AgentId,
    gauges: impl FnOnce(&M) -> Vec<Gauge>,
) -> Option<Report> {
    crowd.with(id, |machine, person| {
        let title = format!("{:?} {}", person.kind, person.number);
        let (position, trail) = (person.walker.position(), person.trail.to_vec());
        Report {
            gauges: gauges(machine),
            way: person.walker.way().collect(),
            ..Report::new(title, position, Inspection::of(machine), trail)
        }
    })
}

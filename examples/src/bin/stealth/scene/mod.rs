//! The simulation, which knows nothing of the terminal.

mod actor;
mod autopilot;
pub mod house;
mod pawn;
#[cfg(test)]
mod tests;

use std::mem;
use std::time::Duration;

use examples::Dice;
use examples::agents::butler::{Butler, ButlerEvent};
use examples::agents::player::{Controls, Player, PlayerEvent, PlayerId};
use examples::agents::soldier::{Soldier, SoldierEvent};
use examples::agents::wanderer::{Wanderer, WandererEvent, WandererId};
use fsm_runtime::{Inspection, Machine, label};
use glam::Vec3;

pub use self::actor::Transition;
use self::actor::{Actor, World};
use self::autopilot::{Autopilot, AutopilotEvent};
pub use self::pawn::{Pawn, Role};

const SHOT_DAMAGE: u32 = 25;
const BITE_DAMAGE: u32 = 20;
/// An attack hits, and a hand takes silver, this close to where it aims.
const REACH: f32 = 0.6;

/// A machine and the body that it drives.
pub struct Agent<M> {
    pub machine: M,
    pub pawn: Pawn,
}

impl<M: Machine> Agent<M> {
    fn new(mut pawn: Pawn, world: &mut World, start: impl FnOnce(&mut Actor) -> M) -> Self {
        let _label = label(pawn.name);
        let machine = start(&mut pawn.acting_in(world));
        Self { machine, pawn }
    }

    fn inspect(&self) -> (&Pawn, Inspection) {
        (&self.pawn, Inspection::of(&self.machine))
    }
}

pub struct Scene {
    pub world: World,
    pub player: Agent<Player>,
    pub butler: Agent<Butler>,
    pub soldiers: [Agent<Soldier>; 2],
    pub wanderers: [Agent<Wanderer>; 2],
    pub stolen: u32,
    pub caught: u32,
    autopilot: Autopilot,
    round: Vec<Vec3>,
}

impl Scene {
    /// The step is fixed, so that a seed tells the same story at any frame rate.
    pub const TICK: Duration = Duration::from_millis(25);

    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut pawn = |name, role, mark, nth| {
            let start = house::places(mark).nth(nth).expect("a mark on the plan");
            Pawn::new(name, role, start, dice.fork())
        };
        let mut world = World::default();
        let round: Vec<Vec3> = (b'1'..=b'9').flat_map(house::places).collect();

        let player = pawn("player", Role::Player, b'@', 1);
        let mut player =
            Agent::new(player, &mut world, |me| Player::start(Controls::default(), me));
        let butler = pawn("butler", Role::Butler, b'B', 0);
        let butler = Agent::new(butler, &mut world, |me| Butler::start(me, &round));
        let soldiers = [("soldier 1", 0), ("soldier 2", 1)]
            .map(|(name, nth)| pawn(name, Role::Soldier, b'S', nth))
            .map(|pawn| Agent::new(pawn, &mut world, |me| Soldier::start(me)));
        let wanderers = [("wanderer 1", 0), ("wanderer 2", 1)]
            .map(|(name, nth)| pawn(name, Role::Wanderer, b'W', nth))
            .map(|pawn| Agent::new(pawn, &mut world, |me| Wanderer::start(me)));
        let autopilot = Autopilot::start(&mut player.pawn.acting_in(&mut world), &butler.pawn);
        world.silver.extend(house::places(b'$'));
        Self { world, player, butler, soldiers, wanderers, stolen: 0, caught: 0, autopilot, round }
    }

    /// Every agent, with a look inside its machine.
    pub fn inspect(&self) -> Vec<(&Pawn, Inspection)> {
        let mut agents = vec![self.butler.inspect(), self.player.inspect()];
        agents.extend(self.soldiers.iter().map(Agent::inspect));
        agents.extend(self.wanderers.iter().map(Agent::inspect));
        agents
    }

    /// Lets one tick pass and returns its transitions. Without controls, the player plays itself.
    pub fn tick(&mut self, controls: Option<Controls>) -> Vec<Transition> {
        self.world.now += Self::TICK;
        let controls = controls.unwrap_or_else(|| self.ask_autopilot());
        self.move_player(controls);
        self.take_silver();
        self.update_figures();
        self.move_others();
        for (attacker, place) in mem::take(&mut self.world.attacks) {
            self.land_attack(attacker, place);
        }
        mem::take(&mut self.world.transitions)
    }

    pub fn jump(&mut self, controls: Controls) {
        let Agent { machine, pawn } = &mut self.player;
        let _label = label(pawn.name);
        machine.handle(PlayerEvent::Jump, controls, &mut pawn.acting_in(&mut self.world));
    }

    fn ask_autopilot(&mut self) -> Controls {
        let me = &mut self.player.pawn.acting_in(&mut self.world);
        self.autopilot.update(Self::TICK, me, &self.butler.pawn);
        self.autopilot.controls(me.pawn)
    }

    /// The butler hears running and landing.
    fn move_player(&mut self, controls: Controls) {
        let Agent { machine, pawn } = &mut self.player;
        let (before, was_in_air) = (house::cell_of(pawn.position), machine.is_in(PlayerId::Air));
        let _label = label(pawn.name);
        machine.update(Self::TICK, controls, &mut pawn.acting_in(&mut self.world));
        pawn.slide(Self::TICK);

        let has_landed = was_in_air && machine.is_in(PlayerId::Ground);
        let has_stamped = machine.is_in(PlayerId::Run) && house::cell_of(pawn.position) != before;
        if has_landed || has_stamped {
            let noise = ButlerEvent::Noise(pawn.feet());
            let butler = &mut self.butler.pawn.acting_in(&mut self.world);
            let _label = label(butler.pawn.name);
            self.butler.machine.handle(noise, butler, &self.round);
        }
    }

    fn take_silver(&mut self) {
        let (silver, feet) = (&mut self.world.silver, self.player.pawn.feet());
        if let Some(piece) = silver.iter().position(|at| at.distance(feet) < REACH) {
            silver.remove(piece);
            self.stolen += 1;
        }
        // The table is laid again, behind the thief's back.
        if silver.is_empty() {
            silver.extend(house::places(b'$').filter(|at| at.distance(feet) > 3.0));
        }
    }

    fn update_figures(&mut self) {
        let soldiers = self.soldiers.iter().map(|soldier| &soldier.pawn);
        let wanderers = self.wanderers.iter();
        let alive = wanderers.filter(|wanderer| wanderer.machine.is_in(WandererId::Alive));
        let pawns = soldiers.chain(alive.map(|wanderer| &wanderer.pawn));
        let pawns = pawns.chain([&self.player.pawn]);
        self.world.figures = pawns.map(|pawn| (pawn.role, pawn.feet())).collect();
    }

    fn move_others(&mut self) {
        let (dt, world) = (Self::TICK, &mut self.world);
        let Agent { machine, pawn } = &mut self.butler;
        pawn.follow_route(dt);
        let _label = label(pawn.name);
        machine.update(dt, &mut pawn.acting_in(world), &self.round);
        for Agent { machine, pawn } in &mut self.soldiers {
            pawn.follow_route(dt);
            let _label = label(pawn.name);
            machine.update(dt, &mut pawn.acting_in(world));
        }
        for Agent { machine, pawn } in &mut self.wanderers {
            pawn.follow_route(dt);
            let _label = label(pawn.name);
            machine.update(dt, &mut pawn.acting_in(world));
        }
    }

    fn land_attack(&mut self, attacker: Role, place: Vec3) {
        let hits = |pawn: &Pawn| attacker.fights(pawn.role) && pawn.feet().distance(place) < REACH;
        let world = &mut self.world;
        if hits(&self.player.pawn) {
            self.player.pawn.put_at(house::gate_away_from(place));
            let me = &mut self.player.pawn.acting_in(world);
            self.autopilot.handle(AutopilotEvent::Caught, me, &self.butler.pawn);
            self.caught += 1;
        }
        for Agent { machine, pawn } in self.soldiers.iter_mut().filter(|it| hits(&it.pawn)) {
            let _label = label(pawn.name);
            machine.handle(SoldierEvent::Hit(BITE_DAMAGE), &mut pawn.acting_in(world));
        }
        for Agent { machine, pawn } in self.wanderers.iter_mut().filter(|it| hits(&it.pawn)) {
            let _label = label(pawn.name);
            machine.handle(WandererEvent::Hit(SHOT_DAMAGE), &mut pawn.acting_in(world));
            if machine.is_in(WandererId::Dead) {
                pawn.put_at(pawn.start);
            }
        }
    }
}

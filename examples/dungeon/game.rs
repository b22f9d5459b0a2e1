//! The rules of the game: a hero, and enemies that each have a machine and a body.

use std::time::Duration;

use examples::dungeon::{Archer, Body, Boss, Combat, Enemy, Grunt, Hound, Stimulus, map};
use fsm_runtime::Inspection;
use glam::IVec2;

pub const TICK: Duration = Duration::from_millis(50);
pub const FULL_HEALTH: u32 = 10;

/// An enemy's machine, whatever its way of fighting.
pub trait Mind {
    fn sense(&mut self, stimulus: Stimulus, body: &mut Body);
    fn think(&mut self, body: &mut Body);
    fn inspect(&self) -> Inspection;
}

impl<C: Combat> Mind for Enemy<C> {
    fn sense(&mut self, stimulus: Stimulus, body: &mut Body) {
        self.handle(stimulus, body);
    }

    fn think(&mut self, body: &mut Body) {
        self.update(TICK, body);
    }

    fn inspect(&self) -> Inspection {
        Inspection::of(self)
    }
}

pub struct Foe {
    pub name: &'static str,
    pub mind: Box<dyn Mind>,
    pub body: Body,
}

impl Foe {
    /// Its innermost active state, and that of each machine inside.
    pub fn states(&self) -> Vec<&'static str> {
        let outermost = self.mind.inspect();
        let machines =
            std::iter::successors(Some(&outermost), |outer| Some(&outer.inner.first()?.1));
        machines.filter_map(|machine| machine.active_names().pop()).collect()
    }
}

/// What the hero can do.
#[derive(Clone, Copy)]
pub enum Move {
    /// Walks, or hits an enemy that stands in the way.
    Step(IVec2),
    /// Stuns the enemies next to the hero.
    Bash,
    /// Freezes the enemies nearby.
    Frost,
}

pub struct Hero {
    pub cell: IVec2,
    pub health: u32,
    pub deaths: u32,
    // Each of these is the time from which the hero can do that again.
    next_step: Duration,
    next_wound: Duration,
    pub next_bash: Duration,
    pub next_frost: Duration,
}

pub struct Game {
    pub time: Duration,
    pub hero: Hero,
    pub foes: Vec<Foe>,
    /// Each arrow in flight: where it will land, and when.
    pub arrows: Vec<(IVec2, Duration)>,
}

fn entrance() -> IVec2 {
    map::marked('@').next().expect("the map has an entrance")
}

fn spawn<M: Mind + 'static>(
    name: &'static str,
    mark: char,
    health: u32,
    start: fn(&mut Body) -> M,
) -> impl Iterator<Item = Foe> {
    map::marked(mark).map(move |cell| {
        let mut body = Body::new(cell, health);
        Foe { name, mind: Box::new(start(&mut body)), body }
    })
}

impl Game {
    pub fn new() -> Self {
        let foes = spawn("grunt", 'g', 5, Grunt::start)
            .chain(spawn("archer", 'a', 4, Archer::start))
            .chain(spawn("hound", 'h', 5, Hound::start))
            .chain(spawn("Boss", 'B', 18, Boss::start));
        let hero = Hero {
            cell: entrance(),
            health: FULL_HEALTH,
            deaths: 0,
            next_step: Duration::ZERO,
            next_wound: Duration::ZERO,
            next_bash: Duration::ZERO,
            next_frost: Duration::ZERO,
        };
        Self { time: Duration::ZERO, hero, foes: foes.collect(), arrows: Vec::new() }
    }

    pub fn living(&self) -> impl Iterator<Item = &Foe> {
        self.foes.iter().filter(|foe| foe.body.health > 0)
    }

    /// The living enemy with the shortest way to the hero. There is none once the game is won.
    pub fn nearest(&self) -> Option<&Foe> {
        self.living().min_by_key(|foe| map::path(self.hero.cell, foe.body.cell).len())
    }

    pub fn play(&mut self, action: Move) {
        let (now, hero) = (self.time, &mut self.hero);
        let cell = hero.cell;
        match action {
            Move::Step(direction) if now >= hero.next_step => self.step(cell + direction),
            Move::Bash if now >= hero.next_bash => {
                hero.next_bash = now + Duration::from_secs(4);
                self.send(Stimulus::Stun(Duration::from_secs(1)), cell, 1);
            }
            Move::Frost if now >= hero.next_frost => {
                hero.next_frost = now + Duration::from_secs(12);
                self.send(Stimulus::Freeze, cell, 3);
            }
            _ => {}
        }
    }

    fn step(&mut self, cell: IVec2) {
        let mut time = Duration::from_millis(150);
        if self.living().any(|foe| foe.body.cell == cell) {
            time = Duration::from_millis(600);
            self.send(Stimulus::Hit, cell, 0);
            self.send(Stimulus::Noise(cell), cell, 7);
        } else if !map::is_wall(cell) {
            self.hero.cell = cell;
        }
        self.hero.next_step = self.time + time;
    }

    /// Gives a stimulus to each enemy within `reach` of a cell.
    fn send(&mut self, stimulus: Stimulus, cell: IVec2, reach: i32) {
        for foe in self.foes.iter_mut().filter(|foe| foe.body.is_within(reach, cell)) {
            foe.mind.sense(stimulus, &mut foe.body);
        }
    }

    pub fn tick(&mut self) {
        self.time += TICK;
        let (now, hero) = (self.time, &mut self.hero);
        let mut is_hit = false;
        for Foe { mind, body, .. } in &mut self.foes {
            body.look(hero.cell);
            mind.think(body);
            is_hit |= body.is_striking && body.is_within(1, hero.cell);
            let landing = now + Duration::from_millis(400);
            self.arrows.extend(body.shots.drain(..).map(|cell| (cell, landing)));
        }
        for (cell, _) in self.arrows.extract_if(.., |(_, landing)| *landing <= now) {
            is_hit |= cell == hero.cell;
        }
        if is_hit && now >= hero.next_wound {
            hero.next_wound = now + Duration::from_secs(1);
            hero.health -= 1;
        }
        if hero.health == 0 {
            (hero.cell, hero.health, hero.deaths) = (entrance(), FULL_HEALTH, hero.deaths + 1);
        }
    }

    /// Plays the hero: goes for the nearest enemy, and interrupts its attacks when it can.
    pub fn autopilot(&mut self) {
        let Some(Foe { body, .. }) = self.nearest() else {
            return;
        };
        let hero = &self.hero;
        let is_threatened = body.is_striking && body.is_within(1, hero.cell);
        let towards = map::path(hero.cell, body.cell).first().copied();
        let aside = map::neighbours(hero.cell).next();
        self.play(match towards.or(aside) {
            _ if is_threatened && self.time >= hero.next_bash => Move::Bash,
            _ if is_threatened && self.time >= hero.next_frost => Move::Frost,
            next => Move::Step(next.unwrap_or(hero.cell) - hero.cell),
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_autopilot_meets_every_behaviour_and_wins() {
        let mut game = Game::new();
        let mut seen = HashSet::new();
        while game.nearest().is_some() {
            assert!(game.time < Duration::from_secs(120));
            game.autopilot();
            game.tick();
            seen.extend(game.foes.iter().flat_map(Foe::states));
        }
        for state in ["Curious", "Swinging", "Aiming", "Charging", "Stunned", "Frozen", "Raging"] {
            assert!(seen.contains(state), "{state}");
        }
    }
}

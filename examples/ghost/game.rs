//! The rules of the game, with a player who plays itself.

use std::collections::HashSet;
use std::time::Duration;

use examples::Dice;
use fsm_runtime::Machine;
use glam::IVec2;

use crate::ghost::{Aims, Ghost, GhostEvent, GhostId};
use crate::maze::{self, Walker};

pub const TICK: Duration = Duration::from_millis(50);
const TICKS_A_STEP: u32 = 3;

pub struct Haunter {
    pub name: &'static str,
    pub machine: Ghost,
    pub body: Walker,
    corner: IVec2,
    /// How many cells ahead of the player it aims.
    lead: i32,
}

impl Haunter {
    /// What it is doing.
    pub fn mood(&self) -> &'static str {
        self.machine.leaf().name()
    }
}

pub struct Game {
    pub player: Walker,
    pub ghosts: [Haunter; 4],
    pub dots: HashSet<IVec2>,
    pub pellets: HashSet<IVec2>,
    pub deaths: u32,
    ticks: u32,
}

impl Game {
    pub fn new() -> Self {
        let mut dice = Dice::new(1);
        let ghosts = [
            ("red", IVec2::X, 0),
            ("pink", IVec2::ZERO, 4),
            ("cyan", IVec2::ONE, 2),
            ("amber", IVec2::Y, -3),
        ];
        let ghosts = ghosts.map(|(name, side, lead)| {
            let (corner, prey) = (side * maze::SIZE, maze::START);
            let mut body = Walker::new(maze::HOME, dice.fork());
            let machine = Ghost::start(&mut body, Aims { corner, prey });
            Haunter { name, machine, body, corner, lead }
        });
        Self {
            player: Walker::new(maze::START, dice),
            ghosts,
            dots: maze::marked('.').collect(),
            pellets: maze::marked('o').collect(),
            deaths: 0,
            ticks: 0,
        }
    }

    pub fn time(&self) -> Duration {
        TICK * self.ticks
    }

    pub fn is_over(&self) -> bool {
        self.dots.is_empty() || self.time() >= Duration::from_secs(120)
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_A_STEP) {
            self.move_player();
        }
        let Walker { cell, heading, .. } = self.player;
        self.dots.remove(&cell);
        let has_power = self.pellets.remove(&cell);

        let mut is_caught = false;
        for Haunter { machine, body, corner, lead, .. } in &mut self.ghosts {
            let aims = Aims { corner: *corner, prey: cell + heading * *lead };
            if has_power {
                machine.handle(GhostEvent::PowerPellet, body, aims);
            }
            // Before its move too, or the two could swap cells and pass through each other.
            let was_touching = body.cell == cell;
            machine.update(TICK, body, aims);
            if was_touching || body.cell == cell {
                is_caught |= machine.is_in(GhostId::Hunting);
                machine.handle(GhostEvent::Touched, body, aims);
            }
        }
        if is_caught {
            self.deaths += 1;
            self.player.cell = maze::START;
            self.ghosts.iter_mut().for_each(|ghost| ghost.body.cell = maze::HOME);
        }
    }

    /// Goes for a blue ghost, or else the nearest thing to eat, and keeps clear of hunters.
    fn move_player(&mut self) {
        let cells_of = |state| -> Vec<IVec2> {
            let ghosts = self.ghosts.iter().filter(|ghost| ghost.machine.is_in(state));
            ghosts.map(|ghost| ghost.body.cell).collect()
        };
        let (prey, hunters) = (cells_of(GhostId::Blue), cells_of(GhostId::Hunting));
        let is_goal = |cell| match prey[..] {
            [] => self.dots.contains(&cell) || self.pellets.contains(&cell),
            _ => prey.contains(&cell),
        };
        let is_safe = |cell| hunters.iter().all(|hunter| hunter.distance_squared(cell) > 1);
        self.player.step_along_path(is_goal, is_safe);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_shows_every_mood_and_clears_the_maze() {
        let mut game = Game::new();
        let mut moods = HashSet::new();
        while !game.is_over() {
            game.tick();
            moods.extend(game.ghosts.iter().map(Haunter::mood));
        }
        assert_eq!(moods, ["Scatter", "Chase", "Blue", "Flashing", "Eaten"].into());
        assert!(game.dots.is_empty());
    }
}

//! Nested states, conditions and coyote time: a player runs off a ledge and jumps a moment late.
//!
//! The machine is in `src/agents/player.rs`. This file gives it physics and presses its keys.

use std::time::Duration;

use examples::agents::Witness;
use examples::agents::player::{Controls, Player, PlayerBody, PlayerEvent};
use glam::{Vec2, Vec3};

const FRAME: Duration = Duration::from_millis(10);
const GRAVITY: f32 = 20.0;
/// The ground is at height 0 up to this x, and 2 m lower beyond it.
const LEDGE: f32 = 6.0;

#[derive(Default)]
struct Physics {
    position: Vec3,
    velocity: Vec3,
    now: Duration,
}

impl Physics {
    fn floor(&self) -> f32 {
        if self.position.x <= LEDGE { 0.0 } else { -2.0 }
    }

    fn advance(&mut self, dt: Duration) {
        self.now += dt;
        self.velocity.y -= GRAVITY * dt.as_secs_f32();
        self.position += self.velocity * dt.as_secs_f32();
        if self.is_on_ground() {
            self.position.y = self.floor();
            self.velocity.y = 0.0;
        }
    }
}

impl PlayerBody for Physics {
    fn is_on_ground(&self) -> bool {
        self.position.y <= self.floor() && self.velocity.y <= 0.0
    }

    fn steer(&mut self, velocity: Vec2) {
        self.velocity = Vec3::new(velocity.x, self.velocity.y, velocity.y);
    }

    fn jump(&mut self, speed: f32) {
        self.velocity.y = speed;
    }
}

impl Witness for Physics {
    fn transition(&mut self, source: &'static str, target: &'static str) {
        let (time, x) = (self.now.as_secs_f32(), self.position.x);
        println!("{time:5.2} s  {source} -> {target} at x = {x:.1}");
    }
}

struct Game {
    player: Player,
    physics: Physics,
    controls: Controls,
}

impl Game {
    fn new() -> Self {
        let (controls, mut physics) = (Controls::default(), Physics::default());
        Self { player: Player::start(controls, &mut physics), physics, controls }
    }

    /// Holds keys for some frames. A capital letter is a key with shift.
    fn hold(&mut self, keys: &str, frames: u32) {
        self.controls = Controls::from_keys(keys);
        for _ in 0..frames {
            self.physics.advance(FRAME);
            self.player.update(FRAME, self.controls, &mut self.physics);
        }
    }

    fn run_off_the_ledge(&mut self) {
        while self.physics.is_on_ground() {
            self.hold("D", 1);
        }
    }

    fn press_jump(&mut self) {
        self.player.handle(PlayerEvent::Jump, self.controls, &mut self.physics);
    }
}

fn main() {
    let mut game = Game::new();
    game.hold("", 50);
    game.hold("d", 100);
    game.run_off_the_ledge();
    game.hold("D", 6);
    game.press_jump();
    game.hold("D", 120);
    game.hold("", 10);
}

#[cfg(test)]
mod tests {
    use examples::agents::player::PlayerId::*;
    use examples::agents::player::{RUN_SPEED, WALK_SPEED};

    use super::*;

    #[test]
    fn the_keys_choose_the_gait() {
        let mut game = Game::new();
        for (keys, gait, speed) in [
            ("w", Walk, WALK_SPEED),
            ("WA", Run, RUN_SPEED),
            ("s", Walk, WALK_SPEED),
            ("ad", Idle, 0.0),
            ("D", Run, RUN_SPEED),
            ("", Idle, 0.0),
        ] {
            game.hold(keys, 2);
            assert!(game.player.active().eq([Ground, gait]), "{keys}");
            assert!((game.physics.velocity.length() - speed).abs() < 1e-4);
        }
    }

    #[test]
    fn a_late_jump_works_only_within_the_coyote_time() {
        for (frames_late, state) in [(9, Jumping), (10, Falling)] {
            let mut game = Game::new();
            game.run_off_the_ledge();
            game.hold("D", frames_late);
            game.press_jump();
            assert!(game.player.is_in(state), "{frames_late} frames late");
        }
    }

    #[test]
    fn a_save_keeps_what_is_left_of_the_coyote_time() -> serde_json::Result<()> {
        let mut game = Game::new();
        game.run_off_the_ledge();
        game.hold("D", 6);
        game.player = serde_json::from_str(&serde_json::to_string(&game.player)?)?;
        game.hold("D", 4);
        game.press_jump();
        assert!(game.player.is_in(Falling));
        Ok(())
    }

    #[test]
    fn there_is_no_second_jump_before_landing() {
        let mut game = Game::new();
        game.press_jump();
        game.hold("", 5);
        let rising = game.physics.velocity.y;
        game.press_jump();
        assert_eq!(game.physics.velocity.y, rising);
        game.hold("", 100);
        assert!(game.player.is_in(Idle));
    }
}

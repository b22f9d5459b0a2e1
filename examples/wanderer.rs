//! Random timers, fields and conditions: a wanderer roams until the player comes too close.
//!
//! The machine is in `src/agents/wanderer.rs`.

use examples::Lawn;
use examples::agents::wanderer::Wanderer;
use examples::agents::{Body, Thing};
use glam::Vec3;

fn place_player(lawn: &mut Lawn, distance: f32) {
    lawn.say(&format!("the player is {distance} m away"));
    lawn.things = vec![(Thing::Enemy, lawn.position() + Vec3::X * distance)];
}

fn main() {
    let mut lawn = Lawn::new(1);
    let mut wanderer = Wanderer::start(&mut lawn);
    for (distance, seconds) in [(50.0, 20.0), (4.0, 3.0), (50.0, 10.0)] {
        place_player(&mut lawn, distance);
        lawn.play(seconds, |dt, lawn| wanderer.update(dt, lawn));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use examples::agents::wanderer::WandererId::*;
    use examples::agents::wanderer::*;

    use super::*;

    fn start(seed: u64) -> (Wanderer, Lawn) {
        let mut lawn = Lawn::new(seed);
        (Wanderer::start(&mut lawn), lawn)
    }

    #[test]
    fn the_seed_decides_how_long_it_idles() {
        let first_walk = |seed| {
            let (mut wanderer, mut lawn) = start(seed);
            (0..400).position(|_| {
                wanderer.update(Duration::from_millis(10), &mut lawn);
                wanderer.is_in(Walking)
            })
        };
        assert!(first_walk(1).is_some_and(|frame| frame >= 99));
        assert_eq!(first_walk(1), first_walk(1));
        assert_ne!(first_walk(1), first_walk(2));
    }

    #[test]
    fn it_walks_until_it_is_less_than_a_tenth_away() {
        let (mut wanderer, mut lawn) = start(3);
        let mut walks = 0;
        lawn.play(60.0, |dt, lawn| {
            let WandererState::Alive {
                child:
                    WandererAliveState::Roaming {
                        child: WandererRoamingState::Walking { goal },
                    },
                ..
            } = *wanderer.state()
            else {
                wanderer.update(dt, lawn);
                return;
            };
            wanderer.update(dt, lawn);
            assert_eq!(wanderer.is_in(Idle), lawn.distance_to(goal) < 0.1);
            walks += u32::from(wanderer.is_in(Idle));
        });
        assert!(walks >= 3);
    }

    #[test]
    fn it_runs_at_a_player_within_its_detection_distance() {
        let (mut wanderer, mut lawn) = start(1);
        place_player(&mut lawn, DETECTION_DISTANCE + 0.1);
        lawn.play(0.5, |dt, lawn| wanderer.update(dt, lawn));
        assert!(wanderer.is_in(Idle));

        place_player(&mut lawn, DETECTION_DISTANCE - 0.1);
        lawn.play(1.04, |dt, lawn| wanderer.update(dt, lawn));
        assert!(wanderer.is_in(Attacking));
        assert!((lawn.position().x - RUN_SPEED).abs() < 0.01);
        lawn.play(0.5, |dt, lawn| wanderer.update(dt, lawn));
        assert_eq!(lawn.attacks, 1);

        place_player(&mut lawn, 50.0);
        lawn.play(0.1, |dt, lawn| wanderer.update(dt, lawn));
        assert!(wanderer.is_in(Idle) && !lawn.is_walking());
    }

    #[test]
    fn it_comes_back_to_life_with_full_health() {
        let (mut wanderer, mut lawn) = start(1);
        for _ in 0..2 {
            wanderer.handle(WandererEvent::Hit(60), &mut lawn);
            assert!(wanderer.is_in(Alive));
            wanderer.handle(WandererEvent::Hit(60), &mut lawn);
            assert!(wanderer.is_in(Dead));
            lawn.play(15.0, |dt, lawn| wanderer.update(dt, lawn));
        }
    }
}

//! The butler of the examples, in a body that costs next to nothing, beside one written by hand.

mod body;
mod plain;

use std::time::Duration;

use body::{Body, Chase, Doubt, Search};
use features::{frames, in_release};
use fsm_runtime::fsm;
use harness::{EVENTS, Race, random};
use plain::PlainButler;

fsm! {
    machine Butler(body: &mut Body, route: &[f32]) {
        states {
            points_passed: usize = 0,
            Calm {
                Idle,
                Patrolling {
                    enter { body.walk_to(route[*points_passed % route.len()]); }
                    exit { body.halt(); }
                },
            },
            Alert {
                last_seen: f32,
                update(_dt) { *last_seen = body.spot().unwrap_or(*last_seen); }
                Suspect {
                    doubt: Doubt = Doubt::default(),
                    update(dt) { doubt.update(body, dt); }
                },
                Searching {
                    search: Search = Search::default(),
                    enter { body.walk_to(*last_seen); }
                    update(dt) { search.update(body, *last_seen, dt); }
                    exit { body.halt(); }
                },
                Chasing {
                    chase: Chase = Chase::default(),
                    update(dt) { chase.update(body, *last_seen, dt); }
                    exit { body.halt(); }
                },
            },
            Catching,
        }
        events { Noise(f32) }
        transitions {
            Idle       + after(2s) if !route.is_empty() => Patrolling;
            Patrolling if !body.is_walking()            => Idle do { *points_passed += 1; };

            Calm      if let Some(at) = body.spot()  => Suspect { last_seen: at };
            Calm      + Noise(at) if body.hears(at)  => Searching { last_seen: at };
            Suspect   if doubt.is_full()             => Chasing;
            Suspect   if doubt.is_unanswered()       => Searching;
            Searching if body.spot().is_some()       => Suspect;
            Searching + Noise(at) if body.hears(at)  => Searching do { *last_seen = at; };
            Searching if search.is_over()            => history(Calm);
            Chasing   if let Some(at) = body.reach() => Catching do { body.attack(at); };
            Chasing   if chase.is_lost()             => Searching;
            Catching  + after(1.5s)                  => history(Calm);
        }
    }
}

const ROUTE: [f32; 3] = [2.0, 11.0, 5.0];

/// How many frames the player stays at one distance, and how many lie between two noises.
const SCENE: usize = 128;

fn main() {
    if let Some(race) = Race::named("butler") {
        let frames = frames();
        let distances = random(&[0.5, 4.0, 8.0, 20.0, 20.0, 20.0, 20.0, 20.0, 20.0, 20.0]);
        let noises = random(&[3.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0]);
        let scenes: Vec<_> = frames.chunks(SCENE).zip(distances.into_iter().zip(noises)).collect();
        race.per(EVENTS, "frame")
            .entry("fsm", || {
                play(
                    &scenes,
                    |body| Butler::start(body, &ROUTE),
                    |butler, dt, body| _ = butler.update(dt, body, &ROUTE),
                    |butler, at, body| _ = butler.handle(ButlerEvent::Noise(at), body, &ROUTE),
                )
            })
            .entry("by hand", || {
                let update = |butler: &mut PlainButler, dt, body: &mut Body| {
                    butler.update(dt, body, &ROUTE);
                };
                play(&scenes, |_| PlainButler::START, update, PlainButler::hear)
            })
            .target("by hand", in_release(1.1))
            .run();
    }
    harness::summary();
}

/// Each scene has its frames, the player's distance, and that of a noise at its end.
fn play<B>(
    scenes: &[(&[Duration], (f32, f32))],
    start: impl Fn(&mut Body) -> B,
    update: impl Fn(&mut B, Duration, &mut Body),
    hear: impl Fn(&mut B, f32, &mut Body),
) -> u64 {
    let mut body = Body::ALONE;
    let mut butler = start(&mut body);
    for &(frames, (player, noise)) in scenes {
        for &dt in frames {
            body.step(player);
            update(&mut butler, dt, &mut body);
        }
        hear(&mut butler, noise, &mut body);
    }
    body.checksum()
}

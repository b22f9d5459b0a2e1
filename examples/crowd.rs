//! A million wanderers in a `Crowd`. Those that idle or sleep wait on a timer and cost nothing.
//!
//! Run it with `--release`.

use std::time::{Duration, Instant};

use clap::Parser;
use examples::Dice;
use fsm_runtime::{Crowd, fsm};
use glam::Vec3;

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// Metres a second.
const SPEED: f32 = 1.5;
const REACH: f32 = 8.0;

struct Body {
    position: Vec3,
    dice: Dice,
}

impl Body {
    fn time_to(&self, goal: Vec3) -> Duration {
        Duration::from_secs_f32(self.position.distance(goal) / SPEED)
    }
}

fsm! {
    /// No state polls a condition: arriving is a timer, and a noise comes as an event.
    #[fsm(deny(all))]
    machine Wanderer(body: &mut Body) {
        states {
            Idle,
            Walking {
                goal: Vec3 = body.dice.offset(REACH),
                update(dt) {
                    body.position = body.position.move_towards(*goal, SPEED * dt.as_secs_f32());
                }
            },
            Sleeping,
        }
        events { Noise }
        transitions {
            Idle + after(body.dice.time(0s..4s))
                => weighted(body.dice.roll()) { 2.0 => Walking, 1.0 => Sleeping };
            Walking  + after(body.time_to(*goal))      => Idle;
            Sleeping + after(body.dice.time(10s..60s)) => Idle;
            Sleeping + Noise                           => Idle;
        }
    }
}

type Wanderers = Crowd<Wanderer, Body>;

fn gather(count: usize) -> Wanderers {
    let mut dice = Dice::new(1);
    let wanderer = |_| {
        let mut body = Body { position: Vec3::ZERO, dice: dice.fork() };
        (Wanderer::start(&mut body), body)
    };
    (0..count).map(wanderer).collect()
}

fn play_frame(crowd: &mut Wanderers) {
    crowd.update(FRAME, |wanderer, body, dt| {
        wanderer.update(dt, body);
    });
}

fn ring_bell(crowd: &mut Wanderers) {
    crowd.with_each(|_, wanderer, body| {
        wanderer.handle(WandererEvent::Noise, body);
    });
}

/// Runs a crowd at 60 frames a second of game time, and prints what each second's frames cost.
#[derive(Parser)]
struct Options {
    /// How many wanderers there are.
    #[arg(long, default_value_t = 1_000_000)]
    wanderers: usize,
    /// How many seconds of game time to run. A bell wakes the sleepers every fifteen.
    #[arg(long, default_value_t = 20)]
    seconds: u32,
}

fn main() {
    let options = Options::parse();
    let mut crowd = gather(options.wanderers);
    let names = WandererId::ALL.iter().map(|id| format!("{:>10}", id.name()));
    println!("second  mean frame  worst frame{}", String::from_iter(names));
    for second in 1..=options.seconds {
        let times = [(); 60].map(|()| {
            let start = Instant::now();
            play_frame(&mut crowd);
            start.elapsed().as_secs_f64() * 1000.0
        });
        let mean = times.iter().sum::<f64>() / 60.0;
        let worst = times.into_iter().fold(0.0, f64::max);
        let counts = WandererId::ALL.iter().map(|&id| format!("{:>10}", crowd.count_in(id)));
        println!("{second:>6}{mean:>9.2} ms{worst:>10.2} ms{}", String::from_iter(counts));
        if second % 15 == 0 {
            println!("the bell rings");
            ring_bell(&mut crowd);
        }
    }
}

#[test]
fn only_walkers_are_awake_and_the_bell_wakes_the_sleepers() {
    let mut crowd = gather(300);
    (0..300).for_each(|_| play_frame(&mut crowd));
    assert!(WandererId::ALL.iter().all(|&id| crowd.count_in(id) > 20));
    assert_eq!(crowd.count_awake(), crowd.count_in(WandererId::Walking));

    ring_bell(&mut crowd);
    assert_eq!(crowd.count_in(WandererId::Sleeping), 0);
}

//! The plugin beside a system that updates every machine: `cargo bench -p fsm-bevy`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fsm_bevy::prelude::*;
use harness::Race;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SECONDS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(5));
const FEW_FRAMES: (Duration, Duration) = (Duration::from_millis(34), Duration::from_millis(100));

/// What agents choose by.
#[derive(Resource, Clone, Copy)]
struct Habits {
    /// The share of choices that are to rest.
    rests: f32,
    /// The least and the most time in one state.
    stay: (Duration, Duration),
}

#[derive(Component)]
struct Body {
    position: [f32; 2],
    velocity: [f32; 2],
    goods: f32,
}

#[derive(Component)]
struct Dice(u32);

impl Dice {
    fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    fn stay(&mut self, Habits { stay: (least, most), .. }: &Habits) -> Duration {
        *least + Duration::from_nanos(((*most - *least).as_nanos() as f32 * self.roll()) as u64)
    }
}

#[derive(Clone, Message)]
struct Nudge;

/// The same table for both contenders.
macro_rules! agent {
    ($library:ident, $name:ident) => {
        $library::fsm! {
            #[derive(Component)]
            machine $name(body: &mut Body, dice: &mut Dice, habits: &Habits) {
                states {
                    Resting,
                    Walking { update(dt) { body.position[0] += body.velocity[0] * dt.as_secs_f32(); } },
                    Turning { update(dt) { body.velocity[0] -= body.velocity[1] * dt.as_secs_f32(); } },
                    Working { update(dt) { body.goods += dt.as_secs_f32(); } },
                }
                events = Nudge;
                transitions {
                    Resting | Walking | Turning | Working + after(dice.stay(habits))
                        => weighted(dice.roll()) {
                            3.0 * habits.rests => Resting,
                            1.0 - habits.rests => Walking,
                            1.0 - habits.rests => Turning,
                            1.0 - habits.rests => Working,
                        };
                    _ + Nudge do { body.position[1] += 1.0; };
                }
            }
        }
    };
}

agent!(fsm_bevy, Managed);
agent!(fsm_runtime, Plain);

type PlainAgents<'w, 's> =
    Query<'w, 's, (&'static mut Plain, &'static mut Body, &'static mut Dice)>;

fn update_each(time: Res<Time>, habits: Res<Habits>, mut agents: PlainAgents) {
    for (mut machine, mut body, mut dice) in &mut agents {
        machine.update(time.delta(), &mut body, &mut dice, &habits);
    }
}

/// An app whose agents have all left their initial state.
fn app_with<B: Bundle>(
    count: u32,
    habits: Habits,
    set_up: fn(&mut App) -> &mut App,
    machine: impl Fn(&mut Body, &mut Dice) -> B,
) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    set_up(&mut app).insert_resource(habits);
    for number in 0..count {
        let mut body = Body { position: [0.0; 2], velocity: [1.0, 0.5], goods: 0.0 };
        let mut dice = Dice(number.wrapping_mul(2_654_435_761));
        app.world_mut().spawn((machine(&mut body, &mut dice), body, dice));
    }
    for _ in 0..=habits.stay.1.div_duration_f32(FRAME) as u32 {
        app.update();
    }
    app
}

fn apps(count: u32, habits: Habits) -> [App; 2] {
    [
        app_with(
            count,
            habits,
            |app| app.add_machine::<Managed>(Update),
            |_, _| Start::<Managed>::default(),
        ),
        app_with(
            count,
            habits,
            |app| app.add_systems(Update, update_each),
            |body, dice| Plain::start(body, dice, &habits),
        ),
    ]
}

/// A contender that times `work`, and then sums up the bodies.
fn timed(mut app: App, work: impl Fn(&mut App)) -> impl FnMut() -> (Duration, u64) {
    move || {
        // These rounds are too long to fit between a busy machine's other work, which this leaves out.
        let start = cpu_time::ThreadTime::now();
        work(&mut app);
        let time = start.elapsed();
        let bits =
            |body: &Body| u64::from((body.position[0] + body.position[1] + body.goods).to_bits());
        (time, app.world_mut().query::<&Body>().iter(app.world()).map(bits).sum())
    }
}

fn frames(name: &str, count: u32, habits: Habits, target: Option<f64>) {
    const FRAMES: usize = 4;
    let Some(race) = Race::named(&format!("bevy/update/{name}/{count}_agents")) else {
        return;
    };
    let [plugin, system] =
        apps(count, habits).map(|app| timed(app, |app| (0..FRAMES).for_each(|_| app.update())));
    let race = race
        .per(count as usize * FRAMES, "agent")
        .entry_timed("plugin", plugin)
        .entry_timed("system", system);
    target.into_iter().fold(race, |race, target| race.target("system", target)).run();
}

fn events(count: u32) {
    let habits = Habits { rests: 0.9, stay: SECONDS };
    let nudge_each = |mut agents: PlainAgents, habits: Res<Habits>| {
        for (mut machine, mut body, mut dice) in &mut agents {
            machine.handle(Nudge, &mut body, &mut dice, &habits);
        }
    };
    let to_each = |agents: Query<Entity, With<Managed>>, mut commands: Commands| {
        agents.iter().for_each(|agent| commands.send_to(agent, Nudge));
    };
    let Some(race) = Race::named(&format!("bevy/events/{count}_agents")) else {
        return;
    };
    let ([all, system], [each, _]) = (apps(count, habits), apps(count, habits));
    race.per(count as usize, "event")
        .entry_timed("send_to_all", timed(all, |app| app.world_mut().send_to_all(Nudge)))
        .entry_timed(
            "send_to",
            timed(each, |app| app.world_mut().run_system_cached(to_each).unwrap()),
        )
        .entry_timed(
            "system",
            timed(system, |app| app.world_mut().run_system_cached(nudge_each).unwrap()),
        )
        .run();
}

fn main() {
    for count in [10_000, 100_000, 1_000_000] {
        let habits = |rests, stay| Habits { rests, stay };
        frames("all_wait", count, habits(1.0, SECONDS), None);
        frames("90%_wait", count, habits(0.9, SECONDS), (count == 100_000).then_some(2.0));
        frames("half_wait", count, habits(0.5, SECONDS), None);
        frames("none_wait", count, habits(0.0, SECONDS), None);
        frames("restless", count, habits(0.5, FEW_FRAMES), None);
    }
    events(100_000);
    harness::summary();
}

//! A machine in Bevy's ECS, with no glue crate: `cargo run --features bevy --example bevy`.
//!
//! The machine is a component, a system lends it query data as its context, and its transitions
//! reach other systems as messages.

use std::time::Duration;

use bevy_ecs::message::{MessageRegistry, message_update_system};
use bevy_ecs::prelude::*;
use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_millis(100);
/// Metres a second.
const SPEED: f32 = 2.0;

/// How far along the wall something is.
#[derive(Component)]
struct Position(f32);

/// The length of this frame. A whole Bevy app has `Time::delta` for it.
#[derive(Resource)]
struct Delta(Duration);

/// Something made a noise there.
#[derive(Message)]
struct Noise(f32);

/// A sentry's machine took a row.
#[derive(Message)]
struct Transitioned {
    sentry: Entity,
    source: SentryId,
    target: SentryId,
}

#[derive(Resource, Default)]
struct Log(Vec<String>);

fsm! {
    #[derive(Component)]
    #[fsm(deny(all))]
    machine Sentry(sentry: Entity, position: &mut Position, out: &mut MessageWriter<Transitioned>) {
        states {
            Watching,
            Approaching {
                goal: f32,
                update(dt) {
                    let stride = SPEED * dt.as_secs_f32();
                    position.0 += (*goal - position.0).clamp(-stride, stride);
                }
            },
            Searching,
        }
        events { Heard(f32) }
        transitions {
            Watching + Heard(at) if (at - position.0).abs() < 5.0 => Approaching { goal: at };
            Approaching if (*goal - position.0).abs() < 0.01      => Searching;
            Searching + after(1s)                                 => Watching;
        }
        observe {
            transition(source, target) { out.write(Transitioned { sentry, source, target }); }
        }
    }
}

/// `start` runs hooks, so it takes the same context as every other call.
fn post_sentries(mut commands: Commands, mut out: MessageWriter<Transitioned>) {
    for (name, at) in [("Ada", 0.0), ("Bo", 20.0)] {
        let (mut sentry, mut position) = (commands.spawn(Name::new(name)), Position(at));
        let machine = Sentry::start(sentry.id(), &mut position, &mut out);
        sentry.insert((machine, position));
    }
}

/// Messages go in as events, then the frame's time passes.
fn run_sentries(
    delta: Res<Delta>,
    mut noises: MessageReader<Noise>,
    mut sentries: Query<(Entity, &mut Sentry, &mut Position)>,
    mut out: MessageWriter<Transitioned>,
) {
    let noises: Vec<_> = noises.read().collect();
    for (entity, mut sentry, mut position) in &mut sentries {
        let events = noises.iter().map(|noise| SentryEvent::Heard(noise.0));
        sentry.handle_all(events, entity, &mut position, &mut out);
        sentry.update(delta.0, entity, &mut position, &mut out);
    }
}

/// Knows nothing of the machine but its messages, as a system for sound or animation would.
fn report(
    mut transitions: MessageReader<Transitioned>,
    sentries: Query<(&Name, &Position)>,
    mut log: ResMut<Log>,
) -> Result {
    for Transitioned { sentry, source, target } in transitions.read() {
        let (name, Position(at)) = sentries.get(*sentry)?;
        log.0.push(format!("{name} at {at:.1}: {source} -> {target}"));
    }
    Ok(())
}

/// Three seconds, at the start of which there is a noise near one sentry.
fn play() -> Vec<String> {
    let mut world = World::new();
    world.insert_resource(Delta(FRAME));
    world.init_resource::<Log>();
    MessageRegistry::register_message::<Noise>(&mut world);
    MessageRegistry::register_message::<Transitioned>(&mut world);
    let mut frame = Schedule::default();
    frame.add_systems(
        (message_update_system, post_sentries.run_if(run_once), run_sentries, report).chain(),
    );

    world.write_message(Noise(3.0));
    for _ in 0..30 {
        frame.run(&mut world);
    }
    std::mem::take(&mut world.resource_mut::<Log>().0)
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn only_the_near_sentry_goes_to_look() {
    let expected = [
        "Ada at 0.2: Watching -> Approaching",
        "Ada at 3.0: Approaching -> Searching",
        "Ada at 3.0: Searching -> Watching",
    ];
    assert_eq!(play(), expected);
}

//! The dungeon's enemies hunt each other in a Bevy app without a renderer:
//! `cargo run --features bevy --example bevy`.
//!
//! The enemies' machines know nothing of Bevy. `Hunter` holds one, finds it prey, and turns its blows
//! into events for the other side.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use examples::dungeon::{
    Archery, Body, Charge, Combat, Enemy, EnemyId, Melee, Phases, Stimulus, map,
};
use fsm_bevy::prelude::*;
use glam::IVec2;

#[derive(Component)]
struct Creature(Body);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
enum Side {
    Guards,
    Beasts,
}

/// Where the others see a creature. They cannot read its `Creature`, which its own machine writes.
#[derive(Component)]
struct Seen(IVec2);

#[derive(Component, Default)]
struct InCombat;

/// What has happened so far.
#[derive(Resource, Default)]
struct Chronicle(Vec<String>);

fsm! {
    #[derive(Component)]
    machine Hunter<C: Combat + Send + Sync + 'static>(
        me: Entity,
        creature: &mut Creature,
        side: &Side,
        everyone: &Query<(Entity, &Seen, &Side)>,
        commands: &mut Commands,
    ) {
        states {
            Hunting {
                prey: Option<Entity> = None,
                update(_dt) {
                    let body = &mut creature.0;
                    let foes = everyone.iter().filter(|(.., other)| *other != side);
                    let nearest =
                        foes.min_by_key(|(_, seen, _)| seen.0.distance_squared(body.cell));
                    *prey = nearest.map(|(foe, ..)| foe);
                    match nearest {
                        Some((_, seen, _)) => body.look(seen.0),
                        None => body.sees_hero = false,
                    }
                }
                machine enemy: Enemy<C>(&mut creature.0),
            },
            final Dead { enter { commands.entity(me).despawn(); } },
        }
        events = Stimulus;
        transitions {
            Hunting + every(200ms) if let Some(prey) = *prey do {
                let body = &mut creature.0;
                let strikes = body.is_striking && body.is_within(1, body.hero);
                if body.shots.pop().is_some() || strikes {
                    commands.send_to(prey, Stimulus::Hit);
                }
            };
            // A howl draws the prey, wherever it is.
            Hunting + every(5s) if let Some(prey) = *prey do {
                commands.send_to(prey, Stimulus::Noise(creature.0.cell));
            };
            Hunting + done => Dead;
        }
    }
}

fn spawn<C: Combat + Send + Sync + 'static>(
    commands: &mut Commands,
    name: &'static str,
    side: Side,
    health: u32,
) {
    // The map marks where each kind starts with its initial.
    for cell in name.chars().take(1).flat_map(map::marked) {
        let creature = Creature(Body::new(cell, health));
        commands.spawn((
            Start::<Hunter<C>>::default(),
            creature,
            Name::new(name),
            side,
            Seen(cell),
        ));
    }
}

fn spawn_roster(mut commands: Commands) {
    spawn::<Melee>(&mut commands, "grunt", Side::Guards, 6);
    spawn::<Archery>(&mut commands, "archer", Side::Guards, 5);
    spawn::<Charge>(&mut commands, "hound", Side::Beasts, 4);
    spawn::<Phases>(&mut commands, "Boss", Side::Beasts, 18);
}

fn show_creatures(mut creatures: Query<(&Creature, &mut Seen)>) {
    for (creature, mut seen) in &mut creatures {
        seen.0 = creature.0.cell;
    }
}

fn note_attacks(
    attackers: Query<&Name, Added<InCombat>>,
    time: Res<Time>,
    mut chronicle: ResMut<Chronicle>,
) {
    for name in &attackers {
        chronicle.0.push(format!("{:5.1} s  {name} attacks", time.elapsed_secs()));
    }
}

fn note_death(
    entered: On<Entered<HunterId>>,
    names: Query<&Name>,
    time: Res<Time>,
    mut chronicle: ResMut<Chronicle>,
) -> Result {
    if entered.state == HunterId::Dead {
        let name = names.get(entered.entity)?;
        chronicle.0.push(format!("{:5.1} s  {name} dies", time.elapsed_secs()));
    }
    Ok(())
}

fn end_when_one_side_is_left(
    sides: Query<&Side>,
    mut chronicle: ResMut<Chronicle>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(first) = sides.iter().next().filter(|first| sides.iter().all(|side| side == *first))
    {
        chronicle.0.push(format!("The {first:?} win."));
        exit.write(AppExit::Success);
    }
}

fn dungeon() -> App {
    // In this order, so that every run gives the same fight.
    let hunters = (
        MachineSystems::of::<Hunter<Melee>>(),
        MachineSystems::of::<Hunter<Archery>>(),
        MachineSystems::of::<Hunter<Charge>>(),
        MachineSystems::of::<Hunter<Phases>>(),
    );
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        // Nobody watches, so the frames need not wait for the clock.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .init_resource::<Chronicle>()
        .add_machine::<Hunter<Melee>>(FixedUpdate)
        .add_machine::<Hunter<Archery>>(FixedUpdate)
        .add_machine::<Hunter<Charge>>(FixedUpdate)
        .add_machine::<Hunter<Phases>>(FixedUpdate)
        .configure_sets(FixedUpdate, hunters.chain())
        .add_marker::<InCombat>(EnemyId::Fighting)
        .add_observer(note_death)
        .add_systems(Startup, spawn_roster)
        .add_systems(FixedUpdate, (show_creatures, note_attacks).after(MachineSystems::ALL))
        .add_systems(Update, end_when_one_side_is_left);
    app
}

/// Plays until one side has won, or for ten minutes of game time.
fn play() -> Vec<String> {
    let mut app = dungeon();
    while app.should_exit().is_none()
        && app.world().resource::<Time>().elapsed() < Duration::from_mins(10)
    {
        app.update();
    }
    std::mem::take(&mut app.world_mut().resource_mut::<Chronicle>().0)
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn one_side_wins_and_every_run_is_the_same() {
    let chronicle = play();
    assert!(chronicle.last().unwrap().ends_with("win."), "{chronicle:#?}");
    assert!(chronicle.iter().any(|line| line.ends_with("Boss attacks")));
    assert!(chronicle.iter().filter(|line| line.ends_with("dies")).count() >= 2);
    assert_eq!(play(), chronicle);
}

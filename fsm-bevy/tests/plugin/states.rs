//! Observers, markers and change detection.

use fsm_bevy::StateId;
use fsm_bevy::prelude::*;

use crate::*;

#[derive(Clone)]
enum Stimulus {
    Seen,
    Stun,
    Hit,
    Blink,
}

#[derive(Component, Default)]
struct InCombat;

#[derive(Component, Default)]
struct Busy;

#[derive(Component, Default)]
struct Swinging;

fsm! {
    machine Melee(_reach: f32) {
        states { Guarding, Swinging }
        transitions {
            Guarding + after(300ms) => Swinging;
            Swinging + after(300ms) => Guarding;
        }
    }
}

fsm! {
    #[derive(Component)]
    machine Grunt(log: &mut Log) {
        states {
            hits: u32 = 0,
            Calm { update(_dt) {} },
            Blinking,
            Combat { machine melee: Melee(1.5) },
            Stunned,
        }
        events = Stimulus;
        transitions {
            Calm     + Stimulus::Seen  => Combat;
            Calm     + Stimulus::Blink => Blinking;
            Blinking if true           => Calm;
            _        + Stimulus::Stun  => push Stunned;
            _        + Stimulus::Hit   do { *hits += 1; };
            Stunned  + after(200ms)    => pop;
        }
        observe {
            enter(state) {
                if state == GruntId::Stunned {
                    log.add("own observer");
                }
            }
        }
    }
}

fn log_states<Id: StateId>(app: &mut App) {
    app.add_observer(|on: On<Entered<Id>>, mut log: ResMut<Log>| log.add(format!("+{}", on.state)))
        .add_observer(|on: On<Exited<Id>>, mut log: ResMut<Log>| log.add(format!("-{}", on.state)))
        .add_observer(|on: On<Paused<Id>>, mut log: ResMut<Log>| log.add(format!("({}", on.state)))
        .add_observer(|on: On<Resumed<Id>>, mut log: ResMut<Log>| {
            log.add(format!("{})", on.state))
        });
}

fn grunt() -> (App, Entity) {
    let mut app = app();
    app.add_machine::<Grunt>(Update)
        .add_marker::<InCombat>(GruntId::Combat)
        .add_marker::<Swinging>(MeleeId::Swinging)
        .add_marker::<Busy>(GruntId::Combat)
        .add_marker::<Busy>(GruntId::Stunned);
    let grunt = app.world_mut().spawn(Start::<Grunt>::default()).id();
    (app, grunt)
}

#[test]
fn observers_hear_every_change_in_order() {
    let (mut app, grunt) = grunt();
    log_states::<GruntId>(&mut app);
    log_states::<MeleeId>(&mut app);
    let mut heard = |work: &dyn Fn(&mut App)| {
        work(&mut app);
        take_log(&mut app).join(" ")
    };
    let send = |event: Stimulus| move |app: &mut App| app.world_mut().send_to(grunt, event.clone());
    assert_eq!(heard(&App::update), "+Calm");
    assert_eq!(heard(&send(Stimulus::Blink)), "-Calm +Blinking -Blinking +Calm");
    assert_eq!(heard(&send(Stimulus::Seen)), "-Calm +Combat +Guarding");
    assert_eq!(heard(&send(Stimulus::Stun)), "own observer (Guarding (Combat +Stunned");
    assert_eq!(heard(&|app| run(app, 2)), "-Stunned Combat) Guarding)");
    assert_eq!(heard(&|app| _ = app.world_mut().despawn(grunt)), "-Guarding -Combat");
}

#[test]
fn an_observer_that_answers_hears_the_rest_of_the_step_first() {
    let (mut app, grunt) = grunt();
    run(&mut app, 1);
    log_states::<GruntId>(&mut app);
    let other = app.world_mut().spawn(Start::<Grunt>::default()).id();
    app.world_mut().entity_mut(grunt).observe(|on: On<Exited<GruntId>>, mut commands: Commands| {
        commands.send_to(on.entity, Stimulus::Stun);
    });
    app.world_mut().send_to(grunt, Stimulus::Seen);
    assert_eq!(take_log(&mut app), ["-Calm", "+Combat", "own observer", "(Combat", "+Stunned"]);
    app.world_mut().send_to(other, Stimulus::Seen);
    assert!(get::<Grunt>(&app, other).is_in(GruntId::Combat));
}

#[test]
fn markers_follow_states_through_push_and_pop_and_into_inner_machines() {
    let (mut app, grunt) = grunt();
    let markers = |app: &App| {
        (has::<InCombat>(app, grunt), has::<Swinging>(app, grunt), has::<Busy>(app, grunt))
    };
    app.world_mut().send_to(grunt, Stimulus::Seen);
    assert_eq!(markers(&app), (true, false, true));
    run(&mut app, 3);
    assert_eq!(markers(&app), (true, true, true));
    app.world_mut().send_to(grunt, Stimulus::Stun);
    assert_eq!(markers(&app), (false, false, true));
    run(&mut app, 2);
    assert_eq!(markers(&app), (true, true, true));
    app.world_mut().entity_mut(grunt).remove::<Grunt>();
    assert_eq!(markers(&app), (false, false, false));
}

#[test]
fn a_system_after_the_machines_sees_this_frames_markers() {
    let (mut app, grunt) = grunt();
    let count =
        |swinging: Query<(), With<Swinging>>, mut log: ResMut<Log>| log.add(swinging.count());
    app.add_systems(Update, count.after(MachineSystems::ALL));
    app.world_mut().send_to(grunt, Stimulus::Seen);
    run(&mut app, 3);
    assert_eq!(take_log(&mut app), ["0", "0", "1"]);
}

#[test]
fn changed_means_that_a_state_has_changed() {
    let (mut app, grunt) = grunt();
    let count = |changed: Query<(), Changed<Grunt>>, mut log: ResMut<Log>| log.add(changed.count());
    app.add_systems(PostUpdate, count);
    run(&mut app, 2);
    app.world_mut().send_to(grunt, Stimulus::Hit);
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["1", "0", "0"]);
    app.world_mut().send_to(grunt, Stimulus::Seen);
    run(&mut app, 4);
    assert_eq!(take_log(&mut app), ["1", "0", "1", "0"]);
}

#[test]
fn markers_reach_an_inner_machine_that_knows_nothing_of_bevy() {
    fsm_runtime::fsm! {
        machine Blink {
            states { Open, Shut }
            transitions {
                Open + after(200ms) => Shut;
                Shut + after(1s)    => Open;
            }
        }
    }
    fsm! {
        #[derive(Component)]
        machine Eye {
            states { Awake { machine blink: Blink() } }
            transitions {}
        }
    }
    let mut app = app();
    app.add_machine::<Eye>(Update).add_marker::<Busy>(BlinkId::Shut);
    let eye = app.world_mut().spawn(Start::<Eye>::default()).id();
    run(&mut app, 1);
    assert!(!has::<Busy>(&app, eye));
    run(&mut app, 1);
    assert!(has::<Busy>(&app, eye));
}

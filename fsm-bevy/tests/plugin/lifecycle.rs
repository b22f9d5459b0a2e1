//! Starting, time and stopping.

use bevy_ecs::entity_disabling::Disabled;
use bevy_time::Virtual;
use fsm_bevy::Machine;
use fsm_bevy::prelude::*;

use crate::*;

#[derive(Component, Default)]
struct Burnt(Duration);

#[derive(Component)]
struct Flame;

fsm! {
    #[derive(Component)]
    #[require(Burnt)]
    machine Torch(burnt: &mut Burnt, log: &mut Log, commands: &mut Commands) {
        states {
            Lit {
                flame: Entity = commands.spawn(Flame).id(),
                enter { log.add("lit"); }
                update(dt) { burnt.0 += dt; }
                exit {
                    log.add(format!("out after {:?}", burnt.0));
                    commands.entity(*flame).despawn();
                }
            },
            Cooling,
        }
        transitions {
            Lit     + after(1s) => Cooling;
            Cooling + after(1s) => Lit;
        }
    }
}

fn torch(schedule: impl bevy_ecs::schedule::ScheduleLabel) -> (App, Entity) {
    let mut app = app();
    app.add_machine::<Torch>(schedule);
    let torch = app.world_mut().spawn(Start::<Torch>::default()).id();
    (app, torch)
}

fn flames(app: &mut App) -> usize {
    app.world_mut().query::<&Flame>().iter(app.world()).count()
}

#[test]
fn a_machine_starts_once_and_follows_its_timers() {
    let (mut app, torch) = torch(Update);
    run(&mut app, 19);
    assert!(!has::<Start<Torch>>(&app, torch));
    assert_eq!(take_log(&mut app), ["lit", "out after 1s"]);
    // The clocks of a machine that waits are up to date.
    assert!(get::<Torch>(&app, torch).timers().eq([(1, FRAME)]));
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["lit"]);
}

#[test]
fn fixed_update_gives_fixed_time() {
    let (mut app, torch) = torch(FixedUpdate);
    run(&mut app, 5);
    assert_eq!(get::<Burnt>(&app, torch).0, 4 * FRAME);
}

#[test]
fn pausing_and_slowing_virtual_time_reach_both_schedules() {
    for (mut app, torch) in [torch(Update), torch(FixedUpdate)] {
        run(&mut app, 2);
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        let changed = app.world().entity(torch).get_ref::<Burnt>().unwrap().last_changed();
        run(&mut app, 50);
        assert_eq!(app.world().entity(torch).get_ref::<Burnt>().unwrap().last_changed(), changed);

        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        time.unpause();
        time.set_relative_speed(0.5);
        run(&mut app, 4);
        assert_eq!(get::<Burnt>(&app, torch).0, 4 * FRAME);
    }
}

#[test]
fn many_machines_in_several_tables_each_get_their_own_time() {
    let (mut app, _) = torch(Update);
    let mut torches = Vec::new();
    for age in (1..=12).rev() {
        for number in 0..100 {
            let mut torch = app.world_mut().spawn((Start::<Torch>::default(), Burnt::default()));
            if number % 3 == 0 {
                torch.insert(Name::new("named"));
            }
            torches.push((torch.id(), age));
        }
        app.update();
    }
    let last = app.world().entity(torches[1199].0).get_ref::<Burnt>().unwrap().last_changed();
    for (torch, age) in torches {
        let burnt = app.world().entity(torch).get_ref::<Burnt>().unwrap();
        assert_eq!(burnt.0, FRAME * age.min(10));
        assert_eq!(
            burnt.last_changed() == last,
            age <= 10,
            "only a machine that runs touches its components"
        );
    }
}

#[test]
fn a_run_condition_holds_machines_back() {
    let (mut app, torch) = torch(Update);
    app.configure_sets(Update, MachineSystems::of::<Torch>().run_if(|| false));
    run(&mut app, 3);
    assert!(!has::<Torch>(&app, torch));
}

#[test]
fn despawning_and_removing_run_the_exit_hooks() {
    let ways: [fn(EntityWorldMut); 3] = [
        |torch| torch.despawn(),
        |mut torch| _ = torch.remove::<(Burnt, Torch)>(),
        |mut torch| {
            torch.insert(Disabled);
            torch.despawn();
        },
    ];
    for stop in ways {
        let (mut app, torch) = torch(Update);
        run(&mut app, 3);
        assert_eq!(flames(&mut app), 1);
        stop(app.world_mut().entity_mut(torch));
        assert_eq!(take_log(&mut app), ["lit", "out after 300ms"]);
        assert_eq!(flames(&mut app), 0);
    }
}

#[test]
fn despawning_a_parent_stops_its_childs_machine() {
    let (mut app, torch) = torch(Update);
    let wall = app.world_mut().spawn_empty().add_child(torch).id();
    run(&mut app, 1);
    app.world_mut().despawn(wall);
    assert_eq!(flames(&mut app), 0);
}

#[test]
fn a_disabled_entity_stands_still() {
    let (mut app, torch) = torch(Update);
    run(&mut app, 1);
    app.world_mut().entity_mut(torch).insert(Disabled);
    run(&mut app, 5);
    assert_eq!(get::<Burnt>(&app, torch).0, FRAME);
}

#[test]
fn start_leaves_a_running_machine_alone_and_restarts_a_removed_one() {
    let (mut app, torch) = torch(Update);
    run(&mut app, 1);
    app.world_mut().entity_mut(torch).insert(Start::<Torch>::default());
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["lit"]);
    app.world_mut().entity_mut(torch).remove::<Torch>().insert(Start::<Torch>::default());
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["out after 200ms", "lit"]);
}

#[test]
fn start_takes_the_fields_without_a_default() {
    fsm! {
        #[derive(Component)]
        machine Fuse(me: Entity, log: &mut Log, commands: &mut Commands) {
            states {
                name: &'static str,
                Burning { length: Duration },
                final Bang {
                    enter { log.add(name); commands.entity(me).despawn(); }
                    exit { log.add("gone"); }
                },
            }
            transitions { Burning + after(*length) => Bang; }
        }
    }
    let mut app = app();
    app.add_machine::<Fuse>(Update);
    app.world_mut().spawn(Start::<Fuse>::with(("long", 3 * FRAME)));
    app.world_mut().spawn(Start::<Fuse>::with(("short", FRAME)));
    run(&mut app, 3);
    assert_eq!(take_log(&mut app), ["short", "gone", "long", "gone"]);
}

#[test]
fn a_machines_error_reaches_the_apps_handler_and_the_others_go_on() {
    fsm! {
        #[derive(Component)]
        machine Reader(name: &Name, log: &mut Log) -> Result {
            states { Reading { update(_dt) { log.add(name.parse::<u8>()?); } } }
            transitions {}
        }
    }
    let mut app = app();
    app.add_machine::<Reader>(Update);
    let [bad, _] = ["x", "7"]
        .map(|name| app.world_mut().spawn((Start::<Reader>::default(), Name::new(name))).id());
    let errors = errors_of(&mut app, App::update);
    assert_one_error(&errors, &["`Reader`", &bad.to_string(), "invalid digit"]);
    assert_eq!(take_log(&mut app), ["7"]);
}

#[test]
fn an_interrupted_machine_is_left_out_and_can_be_despawned() {
    fsm! {
        #[derive(Component)]
        machine Vase(name: &Name) {
            states {
                Whole { water: String = String::new(), exit { water.clear(); } },
                Cracked {
                    enter {
                        if name.as_str() == "frail" {
                            std::panic::resume_unwind(Box::new(()));
                        }
                    }
                },
            }
            events { Knock }
            transitions {
                Whole   + Knock        => Cracked;
                Cracked + after(100ms) => Whole;
            }
        }
    }
    let mut app = app();
    app.add_machine::<Vase>(Update);
    let [frail, sound] = ["frail", "sound"]
        .map(|name| app.world_mut().spawn((Start::<Vase>::default(), Name::new(name))).id());
    let knock = std::panic::AssertUnwindSafe(|| app.world_mut().send_to(frail, VaseEvent::Knock));
    assert!(std::panic::catch_unwind(knock).is_err());

    let errors = errors_of(&mut app, |app| app.world_mut().send_to_all(VaseEvent::Knock));
    assert_one_error(&errors, &["`Vase`", "interrupted"]);
    assert!(get::<Vase>(&app, sound).is_in(VaseId::Cracked));
    let errors = errors_of(&mut app, |app| {
        app.update();
        app.world_mut().despawn(frail);
    });
    assert!(errors.is_empty() && get::<Vase>(&app, sound).is_in(VaseId::Whole));
}

#[test]
#[should_panic(expected = "Torch` was added twice")]
fn adding_a_machine_twice_is_refused() {
    torch(Update).0.add_machine::<Torch>(FixedUpdate);
}

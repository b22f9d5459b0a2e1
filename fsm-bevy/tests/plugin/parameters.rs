//! What a machine can ask for, and what it is told when that cannot be fetched.

use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

use crate::*;

#[derive(Component)]
struct Health(u32);

// In a sparse set, so that the machine that names it takes the plugin's slower path.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Armour(u32);

#[derive(Component)]
struct Position(i32);

#[derive(Component)]
struct Player;

#[derive(Resource)]
struct Rules(u32);

#[derive(Message)]
struct Shout(u32);

#[derive(SystemParam)]
struct Senses<'w, 's> {
    names: Query<'w, 's, &'static Name>,
}

#[test]
fn every_kind_of_parameter_is_fetched() {
    fsm! {
        #[derive(Component)]
        machine Probe(
            me: Entity,
            name: &Name,
            health: &mut Health,
            position: &mut Mut<Position>,
            armour: Option<&Armour>,
            player: &mut Option<Mut<Player>>,
            rules: &Rules,
            maybe_rules: Option<&Rules>,
            log: &mut Log,
            time: &Res<Time>,
            senses: &Senses,
            others: &mut Query<&mut Health, Without<Probe>>,
            shouts: &mut MessageWriter<Shout>,
        ) {
            states {
                Looking {
                    update(_dt) {
                        assert_eq!(senses.names.get(me), Ok(name));
                        assert!(armour.is_none_or(|armour| armour.0 == 0) && player.is_none());
                        health.0 += rules.0 + maybe_rules.unwrap().0;
                        others.iter_mut().for_each(|mut other| other.0 -= 1);
                        shouts.write(Shout(health.0));
                        log.add(format!("{name} at {} after {:?}", position.0, time.delta()));
                    }
                },
            }
            transitions {}
        }
    }
    let mut app = app();
    app.add_message::<Shout>().insert_resource(Rules(2)).add_machine::<Probe>(Update);
    let world = app.world_mut();
    let probe =
        world.spawn((Start::<Probe>::default(), Name::new("Ann"), Health(1), Position(9))).id();
    let other = world.spawn(Health(5)).id();
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["Ann at 9 after 100ms"]);
    assert_eq!(get::<Health>(&app, other).0, 4);
    let shout = app.world_mut().resource_mut::<Messages<Shout>>().drain().next();
    assert_eq!(shout.unwrap().0, 5);
    let position = app.world().entity(probe).get_ref::<Position>().unwrap();
    assert_eq!(position.last_changed(), position.added());
}

type Prey<'w, 's> = Single<'w, 's, &'static Position, (With<Player>, Without<Hound>)>;

fsm! {
    #[derive(Component)]
    machine Hound(
        me: Entity,
        position: &mut Position,
        prey: Option<&Prey>,
        names: &Query<&Name>,
        rules: &Rules,
        log: &mut Log,
    ) {
        states {
            Chasing {
                enter { assert!(names.contains(me), "a starting machine sees its own entity"); }
                update(_dt) {
                    let way = prey.map_or(0, |prey| prey.0 - position.0);
                    position.0 += way.signum() * rules.0 as i32;
                }
                exit { log.add("gives up"); }
            },
        }
        events { Whistle }
        transitions { Chasing + Whistle => Chasing do { log.add("whistled"); }; }
    }
}

fn hunt() -> (App, Entity, Entity) {
    let mut app = app();
    app.insert_resource(Rules(1)).add_machine::<Hound>(Update);
    let hound =
        app.world_mut().spawn((Start::<Hound>::default(), Name::new("Rex"), Position(0))).id();
    let player = app.world_mut().spawn((Player, Position(10))).id();
    (app, hound, player)
}

#[test]
fn a_missing_component_is_named() {
    let (mut app, hound, _) = hunt();
    let names = |task| ["Panic", task, "`Hound`", "`position: &mut Position`", "no such component"];
    app.world_mut().entity_mut(hound).remove::<Position>();
    assert_one_error(&errors_of(&mut app, App::update), &names("cannot start"));

    app.world_mut().entity_mut(hound).insert(Position(0));
    run(&mut app, 2);
    assert_eq!(get::<Position>(&app, hound).0, 2);

    app.world_mut().entity_mut(hound).remove::<Position>();
    assert_one_error(&errors_of(&mut app, App::update), &names("cannot update"));
    let errors = errors_of(&mut app, |app| app.world_mut().send_to(hound, HoundEvent::Whistle));
    assert_one_error(&errors, &names("cannot handle"));
    assert_one_error(
        &errors_of(&mut app, |app| _ = app.world_mut().despawn(hound)),
        &names("`exit`"),
    );
}

#[test]
fn a_missing_resource_is_named_but_only_while_there_are_machines() {
    let (mut app, hound, _) = hunt();
    run(&mut app, 1);
    app.world_mut().remove_resource::<Rules>();
    assert_one_error(
        &errors_of(&mut app, App::update),
        &["Panic", "`rules: &Rules`", "does not exist"],
    );
    errors_of(&mut app, |app| _ = app.world_mut().despawn(hound));
    assert!(errors_of(&mut app, App::update).is_empty());
}

#[test]
fn a_machine_takes_events_and_exits_while_its_single_matches_nothing() {
    let (mut app, hound, player) = hunt();
    run(&mut app, 1);
    app.world_mut().despawn(player);
    run(&mut app, 1);
    assert_eq!(get::<Position>(&app, hound).0, 1);
    app.world_mut().send_to(hound, HoundEvent::Whistle);
    app.world_mut().despawn(hound);
    assert_eq!(take_log(&mut app), ["gives up", "whistled", "gives up"]);
}

#[test]
fn a_single_inside_a_parameter_of_the_users_is_an_error_in_every_call() {
    #[derive(SystemParam)]
    struct Sight<'w, 's> {
        _player: Single<'w, 's, &'static Player>,
    }
    fsm! {
        #[derive(Component)]
        machine Watcher(_sight: &Sight) {
            states { Watching }
            events { Blink }
            transitions { Watching + Blink => Watching; }
        }
    }
    let names = |task| ["Panic", task, "`_sight: &Sight`", "No matching entities", "`Option`"];
    let mut app = app();
    app.add_machine::<Watcher>(Update);
    let watcher = app.world_mut().spawn(Start::<Watcher>::default()).id();
    assert_one_error(&errors_of(&mut app, App::update), &names("cannot start"));

    let player = app.world_mut().spawn(Player).id();
    assert!(errors_of(&mut app, App::update).is_empty());
    app.world_mut().despawn(player);
    assert_one_error(&errors_of(&mut app, App::update), &names("cannot update"));
    let errors = errors_of(&mut app, |app| app.world_mut().send_to(watcher, WatcherEvent::Blink));
    assert_one_error(&errors, &names("cannot handle"));
    let errors = errors_of(&mut app, |app| _ = app.world_mut().despawn(watcher));
    assert_one_error(&errors, &names("`exit`"));
}

#[test]
fn a_component_that_is_a_parameter_keeps_a_query_off_the_machines_entity() {
    fsm! {
        #[derive(Component)]
        machine Wolf(
            _armour: &Armour,
            position: &mut Position,
            others: &Query<&Position, Without<Armour>>,
        ) {
            states { final Lurking { enter { position.0 = others.single().unwrap().0; } } }
            transitions {}
        }
    }
    let mut app = app();
    app.add_machine::<Wolf>(Update);
    app.world_mut().spawn(Position(7));
    let wolf = app.world_mut().spawn((Start::<Wolf>::default(), Armour(0), Position(0))).id();
    run(&mut app, 1);
    assert_eq!(get::<Position>(&app, wolf).0, 7);
}

#[test]
fn an_optional_single_lets_a_machine_run_without_it() {
    fsm! {
        #[derive(Component)]
        machine Mourner(player: &Option<Single<&Player>>) {
            states { Following, final Alone }
            transitions { Following if player.is_none() => Alone; }
        }
    }
    let mut app = app();
    app.add_machine::<Mourner>(Update);
    let player = app.world_mut().spawn(Player).id();
    let mourner = app.world_mut().spawn(Start::<Mourner>::default()).id();
    run(&mut app, 1);
    assert!(get::<Mourner>(&app, mourner).is_in(MournerId::Following));
    app.world_mut().despawn(player);
    run(&mut app, 1);
    assert!(get::<Mourner>(&app, mourner).is_in(MournerId::Alone));
}

#[test]
#[should_panic(
    expected = "`_mine: &mut Position` and `_all: &Query<&Position>` of `Clash` conflict"
)]
fn a_query_that_reaches_an_own_component_is_named() {
    fsm! {
        #[derive(Component)]
        machine Clash(_mine: &mut Position, _all: &Query<&Position>) {
            states { final A }
            transitions {}
        }
    }
    app().add_machine::<Clash>(Update);
}

#[test]
#[should_panic(expected = "`_read: &Rules` and `_write: &mut Rules` of `Clash` conflict")]
fn a_resource_that_is_taken_twice_is_named() {
    fsm! {
        #[derive(Component)]
        machine Clash(_read: &Rules, _write: &mut Rules) {
            states { final A }
            transitions {}
        }
    }
    app().add_machine::<Clash>(Update);
}

#[test]
#[should_panic(expected = "`_kin: &Query<&Clash>` of `Clash` can reach the machine itself")]
fn a_query_for_the_machine_itself_is_named() {
    fsm! {
        #[derive(Component)]
        machine Clash(_kin: &Query<&Clash>) {
            states { final A }
            transitions {}
        }
    }
    app().add_machine::<Clash>(Update);
}

#[test]
fn a_machine_may_be_generic_and_have_parts_under_cfg() {
    fsm! {
        #[derive(Component)]
        machine Counter<T: Component + ToString>(label: &T, log: &mut Log) {
            states {
                kind: std::marker::PhantomData<T> = std::marker::PhantomData,
                #[cfg(not(test))]
                unused: u8,
                final Counting { enter { log.add(label.to_string()); } },
            }
            transitions {}
        }
    }
    let mut app = app();
    app.add_machine::<Counter<Name>>(Update);
    app.world_mut().spawn((Start::<Counter<Name>>::default(), Name::new("one")));
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["one"]);
}

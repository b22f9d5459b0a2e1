//! Reflection, scenes and rollbacks.

use std::collections::HashMap;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use fsm_bevy::StateId;
use fsm_bevy::prelude::*;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Component, Default)]
struct Hunting;

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component)]
struct Bites(u32);

fsm! {
    #[derive(Reflect, Clone, Debug, PartialEq)]
    machine Stalk(prey: Entity, bites: &mut Bites) {
        states { Creeping, Biting { victim: Entity, enter { bites.0 += 1; let _ = victim; } } }
        transitions {
            Creeping + after(300ms) => Biting { victim: prey };
            Biting   + after(400ms) => Creeping;
        }
    }
}

fsm! {
    #[derive(Component, Reflect, Clone, Debug, PartialEq)]
    machine Wolf(bites: &mut Bites, log: &mut Log) {
        states {
            pub den: Entity,
            pub pack: EntityHashSet = EntityHashSet::new(),
            pub debts: HashMap<Entity, Option<Entity>> = HashMap::new(),
            Resting { Asleep, Awake },
            Hunt {
                prey: Entity,
                enter { log.add("hunt"); }
                exit { log.add("rest"); }
                machine stalk: Stalk(*prey, bites),
            },
            Stunned,
        }
        #[derive(Clone, Debug, PartialEq)]
        events { Scent(Entity), Stun }
        transitions {
            Asleep  + after(200ms) => Awake;
            Resting + Scent(prey)  => Hunt { prey };
            Hunt    + after(2s)    => history(Resting);
            Stunned + Scent(_)     => defer;
            _       + Stun         => push Stunned;
            Stunned + after(500ms) => pop;
        }
    }
}

fn forest() -> App {
    let mut app = app();
    app.register_type::<Bites>().add_machine::<Wolf>(Update).add_marker::<Hunting>(WolfId::Hunt);
    app
}

/// Spawns a wolf and its den, and returns both.
fn wolf(app: &mut App) -> (Entity, Entity) {
    let den = app.world_mut().spawn_empty().id();
    (app.world_mut().spawn((Start::<Wolf>::with(den), Bites(0))).id(), den)
}

/// An entity's reflected components as text, as Bevy saves them in a scene.
fn save(app: &App, entity: Entity) -> Vec<String> {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let components = registry.iter_with_data::<ReflectComponent>();
    let values =
        components.filter_map(|(_, component)| component.reflect(app.world().entity(entity)));
    let text = |value: &dyn Reflect| {
        ron::to_string(&ReflectSerializer::new(value.as_partial_reflect(), &registry))
    };
    values.map(|value| text(value).unwrap()).collect()
}

/// Writes them to an entity, as Bevy loads a scene.
fn load(app: &mut App, entity: Entity, saved: &[String], mut map: EntityHashMap<Entity>) {
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    for text in saved {
        let mut text = ron::Deserializer::from_str(text).unwrap();
        let value = ReflectDeserializer::new(&registry).deserialize(&mut text).unwrap();
        let id = value.get_represented_type_info().unwrap().type_id();
        let component = registry.get_type_data::<ReflectComponent>(id).unwrap();
        let entity = &mut app.world_mut().entity_mut(entity);
        component.apply_or_insert_mapped(
            entity,
            &*value,
            &registry,
            &mut map,
            RelationshipHookMode::Skip,
        );
    }
}

/// A scene's wolf in a world where the entities have other ids, and the new id of `den`.
fn in_another_world(saved: &[String], den: Entity) -> (App, Entity, Entity) {
    let mut app = forest();
    let [.., wolf, new_den] = [(); 9].map(|()| app.world_mut().spawn_empty().id());
    load(&mut app, wolf, saved, EntityHashMap::from([(den, new_den)]));
    assert_ne!(den, new_den);
    (app, wolf, new_den)
}

#[test]
fn reflection_shows_the_active_states_and_their_fields() {
    let mut app = forest();
    let (wolf, den) = wolf(&mut app);
    app.world_mut().send_to(wolf, WolfEvent::Scent(den));
    run(&mut app, 3);
    let shown = format!("{:?}", get::<Wolf>(&app, wolf).to_dynamic().unwrap());
    for part in ["Hunt", &format!("prey: {den}"), "Biting", &format!("victim: {den}")] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
fn a_loaded_machine_goes_on_with_every_entity_remapped() {
    // The den is in fields, collections, a paused state, its inner machine and a deferred event.
    let play = |app: &mut App, wolf, den| {
        run(app, 2);
        let mut machine = app.world_mut().get_mut::<Wolf>(wolf).unwrap();
        machine.pack.insert(den);
        machine.debts.insert(den, Some(den));
        app.world_mut().send_to(wolf, WolfEvent::Scent(den));
        run(app, 4);
        app.world_mut().send_to(wolf, WolfEvent::Stun);
        app.world_mut().send_to(wolf, WolfEvent::Scent(den));
        run(app, 2);
    };
    let mut first = forest();
    let (wolf, den) = wolf(&mut first);
    play(&mut first, wolf, den);
    let (mut app, loaded, new_den) = in_another_world(&save(&first, wolf), den);
    assert!(take_log(&mut app).is_empty(), "loading runs no hook");

    let mut twin_app = forest();
    let twin = twin_app.world_mut().spawn((Start::<Wolf>::with(new_den), Bites(0))).id();
    play(&mut twin_app, twin, new_den);
    for _ in 0..30 {
        assert_eq!(get::<Wolf>(&app, loaded), get::<Wolf>(&twin_app, twin));
        assert_eq!(get::<Bites>(&app, loaded), get::<Bites>(&twin_app, twin));
        assert_eq!(has::<Hunting>(&app, loaded), has::<Hunting>(&twin_app, twin));
        app.update();
        twin_app.update();
    }
    assert!(get::<Wolf>(&app, loaded).is_in(WolfId::Awake));
}

#[test]
fn a_loaded_machine_has_its_markers_at_once() {
    let mut first = forest();
    let (wolf, den) = wolf(&mut first);
    first.world_mut().send_to(wolf, WolfEvent::Scent(den));
    let (app, loaded, _) = in_another_world(&save(&first, wolf), den);
    assert!(has::<Hunting>(&app, loaded));
}

#[test]
fn a_machine_that_was_saved_before_it_started_starts_after_loading() {
    let mut first = forest();
    let (wolf, den) = wolf(&mut first);
    let (mut app, loaded, new_den) = in_another_world(&save(&first, wolf), den);
    run(&mut app, 1);
    assert_eq!(get::<Wolf>(&app, loaded).den, new_den);
}

#[test]
fn a_rollback_replays_the_same_frames() {
    type Snapshot = ((Wolf, Bites), Vec<String>);
    let ways: [fn(&mut App, Entity, &Snapshot); 3] = [
        |app, wolf, (components, _)| {
            _ = app.world_mut().entity_mut(wolf).insert(components.clone())
        },
        |app, wolf, (components, _)| {
            *app.world_mut().get_mut(wolf).unwrap() = components.0.clone();
            *app.world_mut().get_mut(wolf).unwrap() = components.1.clone();
        },
        |app, wolf, (_, scene)| load(app, wolf, scene, EntityHashMap::new()),
    ];
    let play = |app: &mut App, wolf, den, frames: std::ops::Range<usize>| {
        let mut seen = Vec::new();
        for frame in frames {
            match frame {
                3 | 12 | 33 => app.world_mut().send_to(wolf, WolfEvent::Scent(den)),
                10 | 31 => app.world_mut().send_to(wolf, WolfEvent::Stun),
                _ => {}
            }
            app.update();
            let machine = get::<Wolf>(app, wolf);
            let names = Vec::from_iter(machine.active().map(StateId::name));
            let state =
                (names, machine.next_wake(), get::<Bites>(app, wolf).0, has::<Hunting>(app, wolf));
            seen.push((state, take_log(app)));
        }
        seen
    };
    for restore in ways {
        for (from, to) in [(1, 8), (5, 13), (8, 14), (13, 30), (20, 34)] {
            let mut app = forest();
            let (wolf, den) = wolf(&mut app);
            play(&mut app, wolf, den, 0..from);
            let components = (get::<Wolf>(&app, wolf).clone(), get::<Bites>(&app, wolf).clone());
            let snapshot = (components, save(&app, wolf));
            let first = play(&mut app, wolf, den, from..to);
            restore(&mut app, wolf, &snapshot);
            assert_eq!(play(&mut app, wolf, den, from..to), first);
        }
    }
}

#[test]
fn with_serde_a_scene_outlives_an_edit_of_the_table() {
    mod before {
        use super::*;
        fsm! {
            #[derive(Component, Reflect, Serialize, Deserialize)]
            #[reflect(Serialize, Deserialize)]
            pub machine Door {
                states { Open }
                transitions { Open + after(1s) => Open; }
            }
        }
    }
    fsm! {
        #[derive(Component, Reflect, Serialize, Deserialize)]
        #[reflect(Serialize, Deserialize)]
        machine Door {
            states { Shut, Open }
            transitions {
                Shut + after(1s) => Open;
                Open + every(50ms);
                Open + after(1s) => Shut;
            }
        }
    }
    let mut first = app();
    first.add_machine::<before::Door>(Update);
    let door = first.world_mut().spawn(Start::<before::Door>::default()).id();
    run(&mut first, 7);
    let scene = save(&first, door)[0].replace("::before::", "::");

    let mut app = app();
    app.add_machine::<Door>(Update);
    let door = app.world_mut().spawn_empty().id();
    load(&mut app, door, &[scene], EntityHashMap::new());
    run(&mut app, 2);
    assert!(get::<Door>(&app, door).is_in(DoorId::Open));
    run(&mut app, 1);
    assert!(get::<Door>(&app, door).is_in(DoorId::Shut));
}

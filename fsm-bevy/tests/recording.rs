//! A recording tells entities apart, and has the app's time.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::prelude::*;
use serde_json::Value;

fsm! {
    #[derive(Component)]
    machine Trap(_name: &mut Option<Mut<Name>>) {
        states { Hidden, Sprung }
        #[derive(Clone)]
        events { Reset }
        transitions {
            Hidden + after(3s) => Sprung;
            Sprung + Reset     => Hidden;
        }
    }
}

/// Each update lasts 100 ms, except for the first.
fn play() {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let pit = app.world_mut().spawn((Name::new("pit"), Start::<Trap>::default())).id();
    app.add_machine::<Trap>(Update);
    (0..10).for_each(|_| app.update());
    app.world_mut().spawn((Name::new("spikes"), Start::<Trap>::default()));
    app.world_mut().spawn(Start::<Trap>::default());
    (0..31).for_each(|_| app.update());
    app.world_mut().send_to(pit, TrapEvent::Reset);
    app.world_mut().despawn(pit);
}

#[test]
fn each_entity_has_a_timeline_in_the_time_of_the_app() {
    // The recorder reads its variable once, so the app runs in a process of its own.
    if env::var_os("FSM_RECORDING").is_some() {
        return play();
    }
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/traps.jsonl");
    fs::write(path, "").unwrap();
    let output = Command::new(env::current_exe().unwrap()).env("FSM_RECORDING", path).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");

    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let all = |kind: &'static str| lines.iter().filter_map(move |line| line.get(kind));
    // The call and the millisecond of each step in which a state is left.
    let exits_of = |label: &str| {
        let agent = all("agent").find(|agent| agent[3].as_str().unwrap().starts_with(label));
        let is_exit =
            |step: &&Value| step[1] == agent.unwrap()[1] && step[5].to_string().contains("exit");
        let describe = |step: &Value| {
            format!("{} {}", step[3].as_str().unwrap(), step[2].as_u64().unwrap() / 1_000_000)
        };
        all("step").filter(is_exit).map(describe).collect::<Vec<_>>()
    };
    assert_eq!(all("agent").count(), 3, "{text}");
    assert_eq!(exits_of("pit ("), ["update 3000", "handle 4000", "stop 4000"]);
    assert_eq!(exits_of("spikes ("), ["update 3900"]);
    assert_eq!(exits_of("entity "), ["update 3900"]);
}

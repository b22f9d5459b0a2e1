use cargo_fsm::recording::{Recording, RecordingFile};
use cargo_fsm::step::Explanation;

use crate::browser::Browser;
use crate::project::{GAME, Project};

/// A program that has the runtime only through a library, which has renamed it.
fn game() -> Project {
    let project = Project::empty();
    let runtime = concat!(env!("CARGO_MANIFEST_DIR"), "/../fsm-runtime");
    let package = |name: &str, dependency: &str| {
        let manifest =
            format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}\n");
        project.write(&format!("{name}/Cargo.toml"), manifest);
    };
    package("ai", &format!("machines = {{ package = 'fsm-runtime', path = '{runtime}' }}"));
    package("game", "ai.path = '../ai'");
    project.write("Cargo.toml", "[workspace]\nmembers = ['ai', 'game']\nresolver = '3'\n");
    project.write("Cargo.lock", include_str!("../../../Cargo.lock"));
    project.write("ai/src/lib.rs", GAME);
    project.write("game/src/main.rs", include_str!("../samples/game/game/src/main.rs"));
    project
}

fn farm() -> Project {
    let project = Project::empty();
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let manifest = format!(
        "[workspace]\n[package]\nname = 'farm'\nedition = '2024'\n[dependencies]\n\
         fsm-runtime.path = '{root}/fsm-runtime'\n\
         fsm-voxel = {{ path = '{root}/voxel', default-features = false }}\n\
         serde = {{ version = '1', default-features = false }}\n"
    );
    project.write("Cargo.toml", manifest);
    project.write("Cargo.lock", include_str!("../../../Cargo.lock"));
    project.write("src/main.rs", include_str!("../samples/farm.rs"));
    project
}

fn steps(recording: &Recording, machine: &str, name: &str) -> Vec<Explanation> {
    let mut agents = recording
        .agents
        .iter()
        .filter(|agent| recording.machines[agent.machine].table.name == machine);
    let agent =
        agents.find(|agent| agent.name == name).unwrap_or_else(|| panic!("{:?}", recording.agents));
    (0..).map_while(|step| recording.explain(agent, step)).collect()
}

fn summaries(steps: &[Explanation]) -> Vec<String> {
    steps
        .iter()
        .map(|step| format!("{} {} {}", step.time.unwrap(), step.cause, step.result))
        .collect()
}

#[test]
#[ignore = "it builds a workspace"]
fn a_program_is_recorded_and_its_tests_are_covered() {
    let project = game();
    let output = project.run("record -- run --quiet --package game");
    assert_eq!(output.code, Some(3), "{}", output.err);
    let file = RecordingFile::open(project.path("target/fsm/recording.jsonl")).unwrap();
    assert_eq!(file.warning(), None);

    let captain = steps(&file.recording, "Guard", "captain");
    let expected = [
        "0 start → Calm",
        "0 Seen(50) refused",
        "1 Seen(5) → Combat",
        "1 Hit → Recovering",
        "1 Stun → Stunned",
        "3 after(2s) → Combat, Recovering",
        "3 Hit → Calm",
    ];
    assert_eq!(summaries(&captain), expected);
    assert_eq!(captain[1].notes[0].text, "Calm + Stimulus::Seen(metres) if metres < 10 => Combat");
    assert_eq!(captain[3].active, ["0", "2", "2.1"]);
    assert_eq!(captain[4].paused, ["2"]);
    let melee = summaries(&steps(&file.recording, "Melee", "captain"));
    assert_eq!(melee[1..3], ["0 Stun ignored", "0 its outer state paused"]);
    for agent in ["agent 0", "agent 1"] {
        assert_eq!(summaries(&steps(&file.recording, "Guard", agent)), ["1 if is_tired → Asleep"]);
    }
    for door in ["front", "back"] {
        assert_eq!(
            summaries(&steps(&file.recording, "Door", door)),
            ["0 start → Shut", "0 Push → Open"]
        );
    }

    let output = project.run("coverage --fail-under 36");
    assert_eq!(output.code, Some(0), "{}", output.err);
    let missed: Vec<_> =
        output.out.lines().filter_map(|line| line.split_once(": never fired: ")).collect();
    let line =
        |row: &str| format!("ai/src/lib.rs:{}", GAME[..GAME.find(row).unwrap()].lines().count());
    assert_eq!(missed.len(), 7, "{}", output.out);
    assert_eq!(missed[0], (&*line("Recovering + after"), "Recovering + after(1s) => Swinging"));
    assert_eq!(missed[6], (&*line("Open + Push"), "Open + Push => Shut"));
    assert!(output.out.ends_with("4 of 11 rows fired (36.3%)\n"), "{}", output.out);
    assert_eq!(project.run("coverage --fail-under 37 -- --lib").code, Some(1));
}

#[test]
#[ignore = "it builds a workspace, and needs Chromium"]
fn blocks_and_generic_machines_are_told_apart() {
    let project = farm();
    let output = project.run("record --output farm.jsonl -- run --quiet");
    assert_eq!(output.code, Some(0), "{}", output.err);
    let recording = RecordingFile::open(project.path("farm.jsonl")).unwrap().recording;
    let told = |machine, agent| summaries(&steps(&recording, machine, agent));
    assert_eq!(
        told("Crop", "block at [1, 0, 0]"),
        ["1 Order::Begin → Growing", "3 after(2s) → Ripe"]
    );
    assert_eq!(
        told("Crop", "block at [0, 1, 0]"),
        ["2 Order::Begin → Growing", "4 after(2s) → Ripe"]
    );
    let oven = told("Oven", "block at [0, 0, 1]");
    assert_eq!(oven[oven.len() - 2..], ["3 Order::Begin → Baking", "6 after(3s) → Cold"]);

    // One step leaves a state and enters another, and both hold the same type of machine.
    let notes = steps(&recording, "Farmer", "reaper").pop().unwrap().notes;
    let keys = |kind| {
        let notes = notes.iter().filter(|note| note.kind == kind);
        notes.map(|note| note.key.as_deref().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(keys("exit"), ["0.0", "0.1", "0"]);
    assert_eq!(keys("enter"), ["0.1", "1"]);

    // Two regions hold the same type of machine, which the outer machine calls, or else its rows do.
    for machine in ["Team", "Yard"] {
        let notes = steps(&recording, machine, "pair").pop().unwrap().notes;
        let entered = notes.iter().filter(|note| note.kind == "enter");
        assert_eq!(Vec::from_iter(entered.flat_map(|note| &note.key)), ["1.1", "2.1"], "{machine}");
    }

    let view = project.view("farm.jsonl");
    let page = Browser::open(&format!("{}#src/main.rs:Farmer", view.address));
    page.click("#agents .entry", "sower");
    page.click("#open-all", "");
    page.expect(".leaf > .name", &["Digging", "Sown", "Digging", "Sown"]);
    page.click("#agents .entry", "reaper");
    page.expect(".leaf > .name", &["Cutting", "Binding", "Cutting", "Binding"]);
    page.expect(".host > .note", &["machine J = Reap"; 2]);
}

#[test]
fn a_recording_replaces_no_other_file() {
    let project = Project::with(GAME);
    let output = project.run("record --output src/lib.rs -- run");
    assert!(output.err.ends_with("it exists, and is not a recording\n"), "{output:?}");
    assert_eq!(project.read("src/lib.rs"), GAME);
}

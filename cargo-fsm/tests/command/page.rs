//! The page, in Chromium.

use serde_json::json;

use crate::browser::Browser;
use crate::project::{GAME, Project};
use crate::recording;

const ACTIVE: &str = ".state.active > .name";
const NAMES: &str = ".state > .name";

#[test]
#[ignore = "it needs Chromium"]
fn a_machine_is_explored_and_simulated() {
    let project = Project::with(GAME);
    let view = project.view("");
    let page = Browser::open(&view.address);
    page.expect("#machines .entry", &["Melee", "Guard", "Door"]);
    page.click("#machines .entry", "Guard");
    page.expect("#question .code", &["is_tired"]);
    page.click("#question button", "No");
    page.expect(ACTIVE, &["Awake", "Calm"]);

    page.click("#events button", "Seen");
    page.click("#question button", "Yes");
    page.click("[data-state='2'] .toggle", "");
    page.expect(ACTIVE, &["Awake", "Combat", "Swinging"]);
    page.click("#events button", "Stun");
    page.expect(".state.paused > .name", &["Combat", "Swinging"]);
    page.click("button.timer", "after(2s)");
    page.expect(ACTIVE, &["Awake", "Combat", "Swinging"]);
    page.click("#undo", "");
    page.expect(ACTIVE, &["Awake", "Stunned"]);

    page.click("#restart", "");
    page.click("#question button", "No");
    page.click("[role=switch]", "");
    page.expect(ACTIVE, &["Asleep"]);

    page.click("[data-row='2.1']", "");
    page.expect_value(
        "document.querySelector('.line.chosen')?.textContent.includes('Recovering + after(1s)')",
        json!(true),
    );
    page.click("[data-state='4']", "");
    page.expect_value(
        "document.querySelector('.line.chosen')?.textContent.endsWith(' Asleep,')",
        json!(true),
    );
    page.click("#fold-all", "");
    page.expect(NAMES, &["Awake", "Asleep"]);

    let width = "document.querySelector('#canvas svg').getBoundingClientRect().width";
    let before = page.evaluate(width).unwrap();
    page.click("#zoom-in", "");
    page.expect_value(&format!("{width} > 1.2 * {before}"), json!(true));
}

#[test]
#[ignore = "it needs Chromium"]
fn the_page_follows_the_file_and_shows_its_problems() {
    let gun = r#"fsm! { machine Gun(name: &str) {
        states { parallel Held { Trigger { Safe, Firing }, Magazine { Loaded, Reloading } } }
        events { Pull, Reload, Rest }
        transitions {
            Safe + Pull if name == "<img src=x onerror=alert(1)>" => Firing;
            Loaded + Reload => Reloading;
            Held + Rest => Held;
        }
    } }"#;
    let project = Project::with(gun);
    let view = project.view("");
    let page = Browser::open(&view.address);
    page.click("#events button", "Pull");
    page.click("[data-row='0']", "");
    page.expect("#question .code", &[r#"name == "<img src=x onerror=alert(1)>""#]);
    page.expect("img", &[]);

    project.write("src/lib.rs", gun.replace("Safe, Firing", "Safe, Firing, Jammed"));
    page.expect(".state.warned > .name", &["Jammed"]);
    page.expect(".problem b", &["unreachable_state"]);

    project.write("src/lib.rs", gun.replace("    } }", "checks { never(Firing, Reloading); } } }"));
    page.expect(".state.failed > .name", &["Firing", "Reloading"]);
    page.click(".problem .play", "");
    page.expect(".step .cause", &["start", "Pull", "Reload"]);
    page.expect(".leaf.active > .name", &["Firing", "Reloading"]);

    project.write("src/lib.rs", gun.replace("=> Reloading", "=> Reloding"));
    page.expect(".problem.error .link", &["line 6"]);
}

#[test]
#[ignore = "it needs Chromium"]
fn a_recording_is_replayed_and_followed() {
    let project = Project::with(GAME);
    let cut = recording::GAME.find(r#""event":"Stun""#).unwrap();
    project.write("run.jsonl", &recording::GAME[..cut]);
    let view = project.view("run.jsonl");
    let page = Browser::open(&format!("{}#src/lib.rs:Guard", view.address));
    page.expect("#recording-note", &["The recording was cut short."]);
    page.click("#agents .entry", "captain");
    page.click("#forward", "");
    page.expect(
        ".current .refused .what",
        &["Calm + Stimulus::Seen(metres) if metres < 10 => Combat"],
    );
    page.expect_value("document.querySelector('.row.refused').dataset.row", json!("0"));

    page.click("#follow", "");
    page.expect(ACTIVE, &["Awake", "Combat"]);
    project.write("run.jsonl", recording::GAME);
    page.expect("#position", &["step 7 of 7, at 3 s of 3 s"]);
    page.drag("#track", -430);
    page.expect(".current .cause", &["start"]);

    page.click("#agents .entry", "agent 1");
    page.expect(ACTIVE, &["Asleep"]);
    page.click("#coverage", "");
    page.expect_value(
        "[...document.querySelectorAll('.row.uncovered')].map(row => row.dataset.row)",
        json!(["5"]),
    );
}

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::project::{GAME, Project, View};

/// The status of the response to a request with this first line and these headers.
fn status(view: &View, request: &str, headers: &str) -> u16 {
    let host = view.address.trim_start_matches("http://").trim_end_matches('/');
    let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "{request} HTTP/1.1\r\n{}\r\n\r\n", headers.replace("OWN", host)).unwrap();
    stream.read_to_string(&mut response).unwrap();
    response[9..12].parse().unwrap()
}

#[test]
fn only_the_page_on_this_computer_is_answered() {
    let project = Project::with(GAME);
    let view = project.view("");
    assert!(view.address.starts_with("http://127.0.0.1:"));
    assert_eq!(status(&view, "GET /", "Host: OWN"), 200);
    assert_eq!(status(&view, "GET /", "Host: OWN\r\nOrigin: http://OWN"), 200);
    for headers in [
        "Host: other.example",
        "Host: localhost.example",
        "Accept: */*",
        "Host: OWN\r\nOrigin: http://other.example",
        "Host: OWN\r\nOrigin: null",
    ] {
        assert_eq!(status(&view, "GET /", headers), 403, "{headers}");
        assert_eq!(status(&view, "POST /api/machines", headers), 403, "{headers}");
    }
    for path in ["/src/lib.rs", "/../Cargo.toml", "/api/machines"] {
        assert_eq!(status(&view, &format!("GET {path}"), "Host: OWN"), 404, "{path}");
    }
    assert_eq!(status(&view, "POST /api/machine", "Host: OWN"), 400);
    assert_eq!(status(&view, "POST /api/machine", "Host: OWN\r\nContent-Length: 99999999999"), 413);
}

/// Simulates the guard. Each move is an input with its answers.
fn simulate(view: &View, moves: &[(Value, &[usize])]) -> Value {
    let moves: Value = moves
        .iter()
        .map(|(input, answers)| json!({ "input": input, "answers": answers }))
        .collect();
    view.ask("simulate", json!({ "machine": "src/lib.rs:Guard", "moves": moves }))
}

#[test]
fn a_simulation_asks_about_guards_and_runs_inner_machines_and_timers() {
    let project = Project::with(GAME);
    let view = project.view("");
    let asked = simulate(&view, &[(json!("Start"), &[])]);
    assert_eq!(asked["question"]["code"], "is_tired");
    assert_eq!(asked["steps"][0]["active"], json!(["0", "1"]));

    let event = |name: &str| {
        let mut events = asked["events"].as_array().unwrap().iter();
        json!({ "Event": events.find(|event| event["name"].as_str().unwrap().contains(name)).unwrap()["key"] })
    };
    let moves = [
        (json!("Start"), &[1][..]),
        (event("Seen"), &[0]),
        (event("Hit"), &[]),
        (event("Stun"), &[]),
        (json!({ "Wait": 2.25 }), &[]),
    ];
    let report = simulate(&view, &moves);
    let results: Vec<_> =
        report["steps"].as_array().unwrap().iter().map(|step| &step["result"]).collect();
    assert_eq!(
        results,
        ["→ Calm", "→ Combat, Swinging", "→ Recovering", "→ Stunned", "→ Combat, Recovering", ""]
    );
    assert_eq!(
        (&report["timers"][0]["key"], &report["timers"][0]["left"]),
        (&json!("2.1"), &json!(0.75))
    );
}

#[test]
fn a_broken_file_keeps_its_machines_and_a_new_file_is_found() {
    let project = Project::with(GAME);
    let view = project.view("");
    let names = || {
        view.ask("status", json!({}));
        let list = view.ask("machines", json!({}));
        let name = |machine: &Value| {
            format!("{} {}", machine["name"].as_str().unwrap(), machine["hasMistake"])
        };
        list["machines"].as_array().unwrap().iter().map(name).collect::<Vec<_>>()
    };
    project.write("src/lib.rs", GAME.replace("Asleep,", "Asleep {"));
    assert_eq!(names(), ["Melee true", "Guard true", "Door true"]);
    project.write("src/lib.rs", "mod new;");
    assert_eq!(names(), [""; 0]);
    project.write("src/new.rs", "fsm! { machine New { states { accept Only } transitions {} } }");
    assert_eq!(names(), ["New false"]);
}

//! How the time and memory of a build grow with the table, in projects under `target/growth`.

use std::fs;
use std::path::Path;
use std::process::Command;

use harness::{at_most, figure, section};
use wait4::Wait4;

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The most that three times the size may cost.
const MOST_GROWTH: f64 = 4.0;

/// Writes a program with a machine of some size.
type Program = fn(usize) -> String;

fn main() {
    let kinds: [(&str, Program, usize, &str); 8] = [
        ("history", history, 100, "dev"),
        ("async", awaiting, 100, "dev"),
        ("regions", regions, 50, "dev"),
        ("push", pushing, 100, "dev"),
        ("stacks", stacks, 200, "dev"),
        ("saves", saving, 100, "dev"),
        ("inner", |states| inner(4, states), 4, "dev"),
        // Small machines are inlined by force, which must not multiply with the levels.
        ("depth", |levels| inner(levels, 2), 3, "release"),
    ];
    for (name, program, size, profile) in kinds {
        if !section(&format!("growth/{name}")) {
            continue;
        }
        // This builds the dependencies, which are not to be timed.
        build(&program(2), profile);
        let [small, large] = [size, 3 * size].map(|size| {
            let cost = build(&program(size), profile);
            figure(&format!("size {size}"), cost.seconds, "s of processor time");
            figure("", cost.megabytes, "MB");
            cost
        });
        at_most("time for three times the size", large.seconds / small.seconds, MOST_GROWTH);
        at_most("memory for three times the size", large.megabytes / small.megabytes, MOST_GROWTH);
    }
    harness::summary();
}

struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn build(program: &str, profile: &str) -> Cost {
    let root = Path::new(BENCHES).join("target/growth");
    let manifest = "[package]\nname = 'growth'\nedition = '2024'\n[workspace]\n[dependencies]
        fsm-runtime = { path = '../../../fsm-runtime', features = ['serde'] }
        serde = { version = '1', features = ['derive'] }
        serde_json = '1'";
    fs::create_dir_all(root.join("src")).unwrap();
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(BENCHES).join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    fs::write(root.join("src/main.rs"), format!("#![allow(unused)]\n{program}")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--config=build.incremental=false", "--target-dir=target"]);
    cargo.args(["--profile", profile]);
    let used = cargo.current_dir(&root).spawn().unwrap().wait4().unwrap();
    assert!(used.status.success());
    Cost {
        seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        megabytes: used.rusage.maxrss as f64 / 1e6,
    }
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// A machine with the context `sum` and the event `Go(u32)`, and a `main` that runs `body` on it.
fn program(head: &str, states: &str, rows: &str, body: &str) -> String {
    format!(
        "fsm_runtime::fsm! {{ #[fsm(allow(all))] {head} machine Subject(sum: &mut u32) {{
            states {{ {states} }} events {{ Go(u32), Leave }} transitions {{ {rows} }}
        }} }}
        fn main() {{
            let (sum, dt) = (&mut 0, std::time::Duration::from_secs(1));
            let event = SubjectEvent::Go(std::env::args().count() as u32);
            {body}
        }}"
    )
}

const RUN: &str = "let mut machine = Subject::start(sum);
    machine.handle(event, sum); machine.update(dt, sum);";

/// As many rows to `history(Parent)` as `Parent` has children.
fn history(size: usize) -> String {
    let children = each(size, |n| format!("In{n} {{ enter {{ *sum += {n}; }} }},"));
    let states = format!("Parent {{ {children} }}, {}", each(size, |n| format!("Out{n},")));
    let rows = each(size, |n| {
        let next = (n + 1) % size;
        format!(
            "In{n} + Go(_) => In{next}; In{n} + Leave => Out{n}; Out{n} + Go(_) => history(Parent);"
        )
    });
    program("", &states, &rows, RUN)
}

/// Levels of machines, in which each state holds a machine of the level below.
fn inner(levels: usize, size: usize) -> String {
    let machine = |level: usize, member: &str| {
        let states = each(size, |n| format!("S{n} {{ {member} }},"));
        let rows = each(size, |n| format!("S{n} + after(1s) => S{};", (n + 1) % size));
        format!(
            "fsm_runtime::fsm! {{ machine M{level}(sum: &mut u32) {{
                states {{ {states} }} events = (); transitions {{ {rows} }}
            }} }}"
        )
    };
    let outer = each(levels - 1, |n| machine(n, &format!("machine inner: M{}(sum)", n + 1)));
    let innermost = machine(levels - 1, "update(dt) { *sum += dt.subsec_millis(); }");
    let body = "let sum = &mut 0;
        let mut machine = M0::start(sum);
        machine.handle((), sum);
        machine.update(std::hint::black_box(std::time::Duration::ZERO), sum);
        fsm_runtime::Machine::try_skip(&mut machine, std::time::Duration::ZERO);
        std::hint::black_box((machine, sum));";
    format!("{outer} {innermost} fn main() {{ {body} }}")
}

/// A ring of states, each with a field, a hook and a timer.
fn ring(size: usize, hook: &str) -> (String, String) {
    let states = each(size, |n| format!("S{n} {{ count: u32 = {n}, enter {{ {hook} }} }},"));
    let rows = each(size, |n| {
        let (next, far) = ((n + 1) % size, (n + 7) % size);
        format!("S{n} + Go(count) => S{next} {{ count }}; S{n} + after(1s) => S{far};")
    });
    (states, rows)
}

fn awaiting(size: usize) -> String {
    let (states, rows) = ring(size, "*sum += std::future::ready(*count).await;");
    let body = "let future = std::pin::pin!(async {
            let mut machine = Subject::start(sum).await;
            machine.handle(event, sum).await;
            machine.update(dt, sum).await;
        });
        future.poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));";
    program("async", &states, &rows, body)
}

/// Regions of two states, each with a row that leaves them all.
fn regions(size: usize) -> String {
    let regions =
        each(size, |n| format!("R{n} {{ Off{n}, On{n} {{ exit {{ *sum += {n}; }} }} }},"));
    let rows = each(size, |n| format!("Off{n} + Go(_) => On{n}; On{n} + Go({n}) => Out;"));
    let rows = rows + "Out + Leave => All;";
    program("", &format!("parallel All {{ {regions} }}, Out"), &rows, RUN)
}

/// Screens that are pushed over each other.
fn pushing(size: usize) -> String {
    let states =
        each(size, |n| format!("S{n} {{ count: u32 = {n}, resume {{ *sum += *count; }} }},"));
    let rows =
        each(size, |n| format!("S{n} + Go(_) => push S{}; S{n} + Leave => pop;", (n + 1) % size));
    program("", &states, &rows, RUN)
}

/// Parents that each have a stack of their own.
fn stacks(size: usize) -> String {
    let states = each(size, |n| format!("P{n} {{ Low{n}, Top{n} }},"));
    let rows = each(size, |n| {
        let next = (n + 1) % size;
        format!("Low{n} + Go(_) => push Top{n}; Top{n} + Go(_) => pop; P{n} + Leave => P{next};")
    });
    program("", &states, &rows, RUN)
}

fn saving(size: usize) -> String {
    let (states, rows) = ring(size, "*sum += *count;");
    let body = "let save = serde_json::to_string(&Subject::start(sum)).unwrap();
        serde_json::from_str::<Subject>(&save).unwrap().handle(event, sum);";
    program("#[derive(serde::Serialize, serde::Deserialize)]", &states, &rows, body)
}

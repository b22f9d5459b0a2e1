//! Build times, in small projects that are written under `target/compile`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use charts::{Chart, Hooks, Style};
use harness::{Race, at_most};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const STYLES: [(&str, Style); 5] = [
    ("fsm", Style::Fsm),
    ("statig", Style::Statig),
    ("smlang", Style::Smlang),
    ("rust-fsm", Style::RustFsm),
    ("match", Style::Match),
];

/// A program with one machine.
struct Project {
    root: PathBuf,
    chart: Chart,
    style: Style,
}

impl Project {
    /// One whose machine has five rows for each state.
    fn new(style: Style, states: usize, hooks: Hooks) -> Self {
        let name = format!("{style:?}_{states}_{hooks:?}").to_lowercase();
        let root = Path::new(BENCHES).join("target/compile").join(&name);
        let dependency = match style {
            Style::Fsm => "fsm-runtime.path = '../../../../fsm-runtime'",
            Style::Statig => "statig = '0.4.1'",
            Style::Smlang => "smlang = '0.8'",
            Style::RustFsm => "rust-fsm = '0.8'",
            Style::Match | Style::Boxed => "",
        };
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependency}"
        );
        fs::create_dir_all(root.join("src")).unwrap();
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        // The same versions as were raced, which are therefore downloaded already.
        fs::copy(Path::new(BENCHES).join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let chart = Chart::random(&[states], 8, 5, hooks);
        Self { root, chart, style }
    }

    /// Changes one row, and times a command of cargo.
    fn after_edit(&mut self, command: &[&str], target: &Path) -> (Duration, u64) {
        self.chart.edit();
        let machine = self.chart.source(self.style);
        let main = r#"fn main() { println!("{}", run(EVENTS)); }"#;
        fs::write(self.root.join("src/main.rs"), format!("#![allow(unused)]\n{machine}\n{main}"))
            .unwrap();

        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command).args(["--quiet", "--offline", "--target-dir"]).arg(target);
        let start = Instant::now();
        assert!(cargo.current_dir(&self.root).status().unwrap().success());
        (start.elapsed(), 0)
    }

    fn checks(mut self) -> impl FnMut() -> (Duration, u64) {
        move || self.after_edit(&["check"], Path::new("../checked"))
    }

    fn cold_builds(mut self) -> impl FnMut() -> (Duration, u64) {
        move || {
            let target = self.root.join(format!("cold-{}", std::process::id()));
            // Cargo builds a dependency incrementally only if it is given by path, as ours is here.
            let time = self.after_edit(&["build", "--config=build.incremental=false"], &target);
            fs::remove_dir_all(target).unwrap();
            time
        }
    }
}

pub fn races() {
    for (name, hooks, styles) in
        [("bare", Hooks::None, &STYLES[..]), ("hooks", Hooks::Plain, &STYLES[..3])]
    {
        let Some(mut race) = Race::named(&format!("compile/edit_1000_rows/{name}")) else {
            continue;
        };
        for &(name, style) in styles {
            race = race.entry_timed(name, Project::new(style, 200, hooks).checks());
        }
        let large = "fsm, 10,000 rows";
        let race = race.entry_timed(large, Project::new(Style::Fsm, 2000, hooks).checks());
        let times = race.per(1, "check").target("statig", 1.0).run();
        at_most("cost of ten times the rows", times.of(large) / times.of("fsm"), 12.0);
    }

    if let Some(mut race) = Race::named("compile/cold") {
        for &(name, style) in &STYLES[..4] {
            race = race.entry_timed(name, Project::new(style, 4, Hooks::None).cold_builds());
        }
        race.per(1, "build").target("statig", 0.7).run();
    }
}

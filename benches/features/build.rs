//! Writes the charts that `src/bin/nested.rs` and `src/bin/fields.rs` race.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use charts::{Chart, Hooks, Style};

/// Code placement alone moves a tight loop by half, so one chart says little.
const SEEDS: [u64; 3] = [11, 12, 13];

fn main() {
    for (file, hooks) in [("nested.rs", Hooks::Plain), ("fields.rs", Hooks::Fields)] {
        let (mut modules, mut contests) = (String::new(), String::new());
        for seed in SEEDS {
            let chart = Chart::seeded(seed, &[4, 4, 4], 8, 4, hooks);
            for (name, style) in [("fsm", Style::Fsm), ("match", Style::Match)] {
                writeln!(modules, "mod {name}_{seed} {{ {} }}", chart.source(style)).unwrap();
            }
            writeln!(contests, "features::contest!(fsm_{seed}, match_{seed}),").unwrap();
        }
        let source = format!("{modules} pub const CHARTS: &[features::Contest] = &[{contests}];");
        fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join(file), source).unwrap();
    }
    println!("cargo::rerun-if-changed=build.rs");
}

//! Compares `fsm!` machines, tables and crowds with their peers. See `docs/speed.md`.

mod compile;
mod crowd;
mod dispatch;
mod recognisers;
mod regions;
mod tables;

use harness::{EVENTS, random, repeating};

#[allow(warnings, reason = "one template serves every style and chart")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

/// The target of code that can be no faster than the hand-written: within 1.1x of it.
const LEVEL: f64 = 1.0 / 1.1;

/// The races of tables have other names and targets with the `simd` feature.
const TABLES: &str = if cfg!(feature = "simd") { "vector" } else { "table" };

fn main() {
    dispatch::races();
    tables::races();
    recognisers::races();
    regions::races();
    crowd::races();
    compile::races();
    harness::summary();
}

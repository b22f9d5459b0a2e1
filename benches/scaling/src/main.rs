//! Times each public call on a usual input and on ten times that. See `docs/speed.md`.

mod machines;
mod worlds;

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Work that grows with the square costs ten times as much for each item; caches explain less.
const MOST_GROWTH: f64 = 3.0;

fn main() {
    machines::run();
    worlds::run();
    harness::summary();
}

/// Times `work` on what `setup` makes for `usual` items, and for ten times as many.
fn scale<S, T>(name: &str, usual: usize, setup: impl Fn(usize) -> S, work: impl Fn(&mut S) -> T) {
    if !harness::section(name) {
        return;
    }
    let [small, large] = [usual, 10 * usual].map(|items| {
        let times = (0..5).map(|_| {
            let mut subject = setup(items);
            let start = Instant::now();
            let _result = black_box(work(black_box(&mut subject)));
            start.elapsed()
        });
        times.min().unwrap_or(Duration::ZERO).as_nanos() as f64 / items as f64
    });
    harness::figure(&format!("each of {usual}"), small, "ns");
    harness::at_most("each of ten times as many, against that", large / small, MOST_GROWTH);
}

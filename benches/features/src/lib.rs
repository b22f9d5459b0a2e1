//! What the programs in `src/bin` share. Each races one feature, and builds alone. See
//! `docs/speed.md`.

use std::time::Duration;

use harness::{EVENTS, Race, Times, at_least, random, repeating, section};

/// The target for any ratio in a debug build.
const DEBUG_TARGET: f64 = 0.6;

/// The target of a ratio, given what it is in a release build.
pub fn in_release(target: f64) -> f64 {
    if cfg!(debug_assertions) { DEBUG_TARGET } else { target }
}

/// Frames of uneven length.
pub fn frames() -> Vec<Duration> {
    random(&[15, 16, 17, 33].map(Duration::from_millis))
}

/// The order in which events come.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Random,
    Repeating,
}

impl Order {
    /// Each order, with its name.
    pub const ALL: [(&str, Self); 2] = [("random", Self::Random), ("repeating", Self::Repeating)];

    /// An input made of these events.
    pub fn of<T: Copy>(self, choices: &[T]) -> Vec<T> {
        match self {
            Self::Random => random(choices),
            Self::Repeating => repeating(choices),
        }
    }
}

/// Races two ways to work through the same input, which comes in each order in turn.
pub fn race_orders<T: Copy>(
    name: &str,
    choices: &[T],
    target: f64,
    ours: impl Fn(&[T]) -> u64,
    by_hand: impl Fn(&[T]) -> u64,
) {
    for (order_name, order) in Order::ALL {
        if let Some(race) = Race::named(&format!("{name}/{order_name}")) {
            let input = order.of(choices);
            race.per(EVENTS, "call")
                .entry("fsm", || ours(&input))
                .entry("by hand", || by_hand(&input))
                .target("by hand", in_release(target))
                .run();
        }
    }
}

/// Runs a race between `fsm` and `match` on one generated chart.
pub type Contest = fn(Race, Order) -> Times;

/// The [`Contest`] between two modules that `charts` wrote.
#[macro_export]
macro_rules! contest {
    ($ours:ident, $theirs:ident) => {
        |race, order| {
            let (ours, theirs) = (order.of($ours::EVENTS), order.of($theirs::EVENTS));
            let race = race.entry("fsm", move || $ours::run(&ours));
            race.entry("match", move || $theirs::run(&theirs)).run()
        }
    };
}

/// Races several charts, and judges the median. The target is for random input.
pub fn race_charts(name: &str, charts: &[Contest], target: f64) {
    for ((order_name, order), target) in Order::ALL.into_iter().zip([target, 0.9]) {
        let mut ratios = Vec::new();
        for (number, contest) in charts.iter().enumerate() {
            if let Some(race) = Race::named(&format!("{name}/{order_name}/chart {number}")) {
                let times = contest(race.per(EVENTS, "event"), order);
                ratios.push(times.of("match") / times.of("fsm"));
            }
        }
        ratios.sort_by(f64::total_cmp);
        if !ratios.is_empty() && section(&format!("{name}/{order_name}")) {
            at_least("median speed of fsm / match", ratios[ratios.len() / 2], in_release(target));
        }
    }
}

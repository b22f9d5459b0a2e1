//! Features used together, where each alone is not enough to tell what must happen.

mod clocks;
mod failures;
mod pausing;
mod queues;
mod saves;
mod starting;

use std::time::Duration;

/// The events of every machine here, so that any of them can hold another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
enum Input {
    Go,
    Stun,
    Wake,
    Quit,
    Job(u8),
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

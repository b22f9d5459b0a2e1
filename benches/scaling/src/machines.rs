//! Queues, long updates, diagrams and crowds.

use std::time::Duration;

use fsm_runtime::__private::describe;
use fsm_runtime::chart::Kind;
use fsm_runtime::{Chart, Crowd, fsm};
use serde::{Deserialize, Serialize};

use crate::scale;

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Clerk {
        states { done: u64 = 0, Away, Present }
        #[derive(Clone, Serialize, Deserialize)]
        events { Job(u64), Batch(u64), Return }
        transitions {
            Away    + Job(_)      => defer;
            Away    + Return      => Present;
            Present + Job(size)   do { *done += size; };
            Present + Batch(jobs) do { (0..jobs).for_each(|size| raise!(Job(size))); };
            Present + every(1s)   do { *done += 1; };
        }
    }
}

pub fn run() {
    queues_and_time();
    scale("chart/mermaid", 1_000, chart, |chart| chart.mermaid().to_string());
    scale("chart/dot", 1_000, chart, |chart| chart.dot().to_string());
    crowds();
}

fn behind(jobs: usize) -> Clerk {
    let mut clerk = Clerk::start();
    clerk.handle_all((0..jobs as u64).map(ClerkEvent::Job));
    clerk
}

fn present() -> Clerk {
    let mut clerk = Clerk::start();
    clerk.handle(ClerkEvent::Return);
    clerk
}

fn queues_and_time() {
    scale("machine/defer", 5_000, |jobs| jobs, |jobs| behind(*jobs));
    scale("machine/offer deferred", 5_000, behind, |clerk| clerk.handle(ClerkEvent::Return));
    scale("machine/save and load deferred", 5_000, behind, |clerk| reloaded(clerk));
    let with = |count| (present(), count as u64);
    scale("machine/raise", 900, with, |(clerk, jobs)| clerk.handle(ClerkEvent::Batch(*jobs)));
    scale("machine/timers in one update", 100_000, with, |(clerk, seconds)| {
        clerk.update(Duration::from_secs(*seconds))
    });
}

fn reloaded<T: Serialize + for<'de> Deserialize<'de>>(value: &T) -> T {
    serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap()
}

/// Parents of nine leaves each, and five rows for each state, one of them a loop.
fn chart(rows: usize) -> Chart {
    let count = rows / 5;
    let states = (0..count).map(|number| {
        let mut state = match number % 10 {
            0 => describe::state("State", Kind::Compound),
            _ => describe::child(number / 10 * 10, "State", Kind::Atomic),
        };
        state.initial = number == 0 || number % 10 == 1;
        state
    });
    let rows =
        (0..rows).map(|row| describe::plain("", row / 5, "Go", (row / 5 + row % 5 * 7) % count));
    describe::chart("Large", Vec::leak(states.collect()), Vec::leak(rows.collect()))
}

fn crowds() {
    let crowd = |agents| (0..agents).map(|number| (present(), number)).collect::<Crowd<_, _>>();
    scale("crowd/collect", 100_000, |agents| agents, |agents| crowd(*agents));
    scale("crowd/clone", 100_000, crowd, |crowd| crowd.clone());
    scale("crowd/iter", 100_000, crowd, |crowd| crowd.iter().map(|(.., n)| n).sum::<usize>());
    scale("crowd/retain", 100_000, crowd, |crowd| crowd.retain(|_, _, number| *number % 2 == 0));
    scale("crowd/wake all", 100_000, crowd, |crowd| {
        crowd.update(Duration::from_secs(1), |clerk, _, dt| _ = clerk.update(dt));
    });
    scale("crowd/save and load", 10_000, crowd, |crowd| reloaded(crowd));
}

//! The calls that take many events or many machines, and the size of a machine.

use std::hint::black_box;

use fsm_runtime::{Enumerable, Outcome};
use harness::{Race, at_most, heap_use, section};

use crate::generated::{bare_8, bare_100, flat_8};
use crate::{EVENTS, TABLES, random};

pub fn races() {
    handle_all_small();
    handle_all_large();
    handle_each();
    size();
}

macro_rules! handle_all {
    ($name:ident, $chart:ident) => {
        fn $name() {
            use $chart::by_fsm::{self, Subject};

            let name = format!("{TABLES}/handle_all/{}", stringify!($chart));
            let Some(race) = Race::named(&name) else {
                return;
            };
            let events = random(by_fsm::EVENTS);
            let sum =
                |ignored: usize, machine: Subject| (ignored * 256 + machine.to_index()) as u64;
            race.per(EVENTS, "event")
                .entry("handle_all", || {
                    let mut machine = Subject::start();
                    sum(machine.handle_all(events.iter().copied()), machine)
                })
                .entry("a loop of handle", || {
                    let mut machine = Subject::start();
                    let ignored =
                        events.iter().filter(|&&event| machine.handle(event) == Outcome::Ignored);
                    sum(ignored.count(), machine)
                })
                .run();
        }
    };
}

handle_all!(handle_all_small, bare_8);
handle_all!(handle_all_large, bare_100);

fn handle_each() {
    use bare_8::by_fsm::{Subject, SubjectEvent};

    let Some(mut race) = Race::named(&format!("{TABLES}/handle_each")) else {
        return;
    };
    let mut rng = fastrand::Rng::with_seed(3);
    let states: Vec<u8> = (0..1_000_000).map(|_| rng.u8(..8)).collect();
    let machine = |state: u8| Subject::from_index(state.into()).unwrap();
    let event = black_box(SubjectEvent::E1);
    // A row for every byte, so that the hand-written lookup needs no bounds check.
    let table: [u8; 256] = std::array::from_fn(|state| {
        let mut machine = machine(state as u8 % 8);
        machine.handle(event);
        machine.to_index() as u8
    });
    let mix = |sum: u64, state: u8| sum.wrapping_mul(31).wrapping_add(state.into());
    if cfg!(feature = "simd") {
        race = race.target("scalar table", 10.0);
    }
    race.per(states.len(), "machine")
        .entry_with(
            "handle_each",
            || states.iter().map(|&state| machine(state)).collect::<Vec<_>>(),
            |machines| Subject::handle_each(machines, event),
            |machines| machines.iter().map(|machine| machine.to_index() as u8).fold(0, mix),
        )
        .entry_with(
            "scalar table",
            || states.clone(),
            |states| states.iter_mut().for_each(|state| *state = table[usize::from(*state)]),
            |states| states.iter().copied().fold(0, mix),
        )
        .run();
}

fn size() {
    use flat_8::by_fsm::{self, Subject};

    if section("size") {
        let events = random(by_fsm::EVENTS);
        let (_, heap) = heap_use(|| by_fsm::run(&events));
        at_most("bytes, 8 states", size_of::<Subject>() as f64, 1.0);
        at_most("allocations", heap.allocations as f64, 0.0);
    }
}

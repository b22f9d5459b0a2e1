//! `handle`, on the charts that `build.rs` writes in every style.

use harness::Race;

use crate::{EVENTS, LEVEL, generated, random, repeating};

/// Races the styles of one chart on one kind of input, with these calls of `Race` for targets.
macro_rules! race {
    ($chart:ident, $input:ident, [$($style:ident),+] $($targets:tt)*) => {
        if let Some(race) = Race::named(&format!("handle/{}/{}", stringify!($chart), stringify!($input))) {
            race.per(EVENTS, "event")
                $(.entry(stringify!($style).trim_start_matches("by_"), {
                    use generated::$chart::$style::{EVENTS, run};
                    let events = $input(EVENTS);
                    move || run(&events)
                }))+
                $($targets)*
                .run();
        }
    };
}

macro_rules! flat {
    ($chart:ident, $input:ident) => {
        race!(
            $chart,
            $input,
            [by_fsm, by_match, by_statig, by_smlang, by_boxed].target("match", LEVEL)
        )
    };
}

macro_rules! nested {
    ($chart:ident, $input:ident, $over_statig:expr) => {
        race!(
            $chart,
            $input,
            [by_fsm, by_match, by_statig, by_boxed]
                .target("match", LEVEL)
                .target("statig", $over_statig)
        )
    };
}

macro_rules! bare {
    ($chart:ident, $input:ident $($targets:tt)*) => {
        race!($chart, $input, [by_fsm, by_match, by_statig, by_smlang, by_rustfsm, by_boxed] $($targets)*)
    };
}

pub fn races() {
    flat!(flat_8, random);
    flat!(flat_8, repeating);
    flat!(flat_100, random);
    flat!(flat_100, repeating);

    nested!(nested_8, random, 1.4);
    nested!(nested_8, repeating, 3.0);
    nested!(nested_64, random, 1.4);
    nested!(nested_64, repeating, 3.0);

    let peers = ["match", "statig", "smlang", "rustfsm", "boxed"];
    bare!(bare_8, random.target_best(&peers, 5.0));
    bare!(bare_8, repeating);
    bare!(bare_100, random.target_best(&peers, 5.0));
    bare!(bare_100, repeating);
    race!(bare_nested_8, random, [by_fsm, by_match, by_statig, by_boxed]);

    awaited();
}

fn awaited() {
    use generated::async_8::{by_fsm, by_statig};

    let Some(race) = Race::named("handle/async_8/random") else {
        return;
    };
    let (ours, theirs) = (random(by_fsm::EVENTS), random(by_statig::EVENTS));
    race.per(EVENTS, "event")
        .entry("fsm", || pollster::block_on(by_fsm::run(&ours)))
        .entry("statig", || pollster::block_on(by_statig::run(&theirs)))
        .run();
}

//! Writes random machines for `fsm!`, each with its source as text.
//!
//! `FSM_SEED` and `FSM_CHARTS` choose other and more machines.

mod features;
mod mistakes;
mod rows;
mod states;
mod writer;

use std::fmt::Write;
use std::{env, fs, path::Path};

use fastrand::Rng;
use features::{Features, Format};
use writer::Writer;

fn main() {
    let (first, count) = (setting("FSM_SEED", 0), setting("FSM_CHARTS", 76));
    let (mut modules, mut cases) = (String::new(), String::new());
    for seed in first..first + count {
        let mut rng = Rng::with_seed(seed);
        let features = Features::new(seed, &mut rng);
        let sources = Writer::new("M", features, rng).machines();
        let machines: String = sources
            .iter()
            .map(|source| format!("fsm! {{ #[fsm(allow(all))] {source} }}\n"))
            .collect();
        let calls = calls(features);
        writeln!(modules, "mod chart{seed} {{ use super::*;\n{machines}{calls} }}").unwrap();

        let crowd = match features.has_crowd {
            true => format!("Some(crate::crowds::run::<chart{seed}::M>)"),
            false => "None".to_owned(),
        };
        let Features { has_all_hooks, is_async, .. } = features;
        writeln!(
            cases,
            "Case {{ seed: {seed}, sources: &{sources:?}, start: start::<chart{seed}::M>, crowd: {crowd}, \
             has_all_hooks: {has_all_hooks}, is_async: {is_async} }},"
        )
        .unwrap();
    }
    let file = Path::new(&env::var("OUT_DIR").unwrap()).join("cases.rs");
    fs::write(file, format!("{modules} pub const CASES: &[Case] = &[{cases}];")).unwrap();
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// The implementation of `Calls`, which hides how the machines' signatures differ.
fn calls(features: Features) -> String {
    let count = if features.has_mut_context { ", &mut w.counted.get()" } else { "" };
    let call = |method: &str| {
        let call = format!("{method} w, w.flag(){count})");
        let ended =
            if features.is_async { format!("w.drive({call})") } else { format!("Some({call})") };
        if features.can_fail { ended } else { format!("{ended}.map(Ok)") }
    };
    let event = "event!(MEvent, input)";
    let dt = if features.has_ticks { "(dt.as_millis() / 50) as u32" } else { "dt" };
    let (start, stop) = (call("M::start("), call("self.stop_mut("));
    let (handle, update) =
        (call(&format!("self.handle({event},")), call(&format!("self.update({dt},")));
    let can = match features.has_can {
        true => format!("Some(M::can(self, {event}, w, w.flag(){count}))"),
        false => "None".to_owned(),
    };
    let begin_like = match features.has_start_in {
        true => call("M::start_in(self.state().clone(),"),
        false => "None".to_owned(),
    };
    let reload = match features.format {
        Some(Format::Json) => {
            "Some(serde_json::from_str(&serde_json::to_string(self).unwrap()).unwrap())"
        }
        Some(Format::Postcard) => {
            "Some(postcard::from_bytes(&postcard::to_allocvec(self).unwrap()).unwrap())"
        }
        None => "None",
    };
    let json = match features.format {
        Some(Format::Json) => {
            "fn to_json(&self) -> Option<String> { serde_json::to_string(self).ok() }
             fn from_json(save: &str) -> Option<Self> { serde_json::from_str(save).ok() }"
        }
        _ => "",
    };
    format!(
        "impl Calls for M {{
            fn begin(w: &World) -> Ending<Self> {{ {start} }}
            fn begin_like(&self, w: &World) -> Ending<Self> {{ {begin_like} }}
            fn give(&mut self, input: Input, w: &World) -> Ending<Outcome> {{
                match input {{ Input::Update(dt) => {update}, _ => {handle} }}
            }}
            fn end(&mut self, w: &World) -> Ending<()> {{ {stop} }}
            fn would_take(&self, input: Input, w: &World) -> Option<bool> {{ {can} }}
            fn reload(&self) -> Option<Self> {{ {reload} }}
            {json}
        }}"
    )
}

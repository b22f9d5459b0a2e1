//! A save whose states were mixed up, by damage or by an edit of the table, is refused or runs.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::invariants::{Ledger, runs};
use crate::subject::{CASES, Run, compile, inputs};

/// Exchanges two names wherever they stand for a state, or only under some of the keys.
fn swap(save: &mut Value, [a, b]: [&str; 2], rng: &mut Rng) {
    let [a, b] = [a, b].map(|name| format!("\"{name}\""));
    let is_thorough = rng.bool();
    for key in ["active", "leaves", "paused", "history"] {
        if is_thorough || rng.bool() {
            let parts: Vec<_> =
                save[key].to_string().split(&a).map(|it| it.replace(&b, &a)).collect();
            save[key] = serde_json::from_str(&parts.join(&b)).unwrap();
        }
    }
}

/// Gives each state its field, so that it may turn out to be active.
fn fill_fields(save: &mut Value) {
    for (state, record) in save["fields"].as_object_mut().unwrap() {
        if record.is_null() {
            *record = json!({ state.replace('S', "f"): 0 });
        }
    }
}

#[test]
fn a_save_with_swapped_states_is_refused_or_runs_in_a_legal_configuration() {
    let (mut rng, mut changed) = (Rng::with_seed(1), 0);
    for (case, mut run, history) in runs(4, |case| case.mentions("Serialize")) {
        let chart = compile(case.source());
        let names: Vec<_> = chart.ids().map(|state| chart[state].name.as_str()).collect();
        for input in history {
            let Some(mut save) = run.machine.to_json() else { break };
            fill_fields(&mut save);
            for _ in 0..8 {
                let mut save = save.clone();
                swap(&mut save, [(); 2].map(|()| *rng.choice(&names).unwrap()), &mut rng);
                let Some(machine) = run.machine.load_json(&save) else { continue };
                if machine.view() == run.machine.view() && rng.u8(..8) > 0 {
                    continue;
                }
                changed += usize::from(machine.view() != run.machine.view());
                let mut loaded = Run { machine, world: run.world.clone() };
                loaded.world.take_log();
                // The ledger cannot know the states of inner machines.
                let is_followed = case.has_all_hooks && case.sources.len() == 1;
                let mut ledger = Ledger::of(&loaded.machine.view());
                for input in inputs(rng.u64(..)).into_iter().take(10) {
                    if loaded.give(input).is_err() {
                        break;
                    }
                    let is_legal = !is_followed
                        || ledger.follow(&loaded.world).is_ok()
                            && ledger.agrees_with(&loaded.machine.view());
                    assert!(is_legal, "{case}{input:?} after loading {save}");
                }
            }
            if run.give(input).is_err() {
                break;
            }
        }
    }
    assert!(changed > 2 * CASES.len(), "only {changed} saves");
}

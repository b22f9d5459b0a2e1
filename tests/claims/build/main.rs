//! Writes random machines, each with what the macro's lints and checks say about it.
//!
//! `FSM_SEED` and `FSM_CHARTS` choose other and more machines.

#![allow(dead_code, unused_imports, reason = "only a part of the compiler is used")]

#[path = "../../../fsm-macros/src/chart/mod.rs"]
mod chart;
#[path = "../../../fsm-macros/src/check/mod.rs"]
mod check;
#[path = "../../../fsm-macros/src/errors.rs"]
mod errors;
mod random;
#[path = "../../../fsm-macros/src/syntax/mod.rs"]
mod syntax;

use std::{collections::BTreeMap, env, fs, path::Path};

use proc_macro2::TokenTree;
use random::RandomChart;

fn main() {
    let (seed, count) = (setting("FSM_SEED", 0), setting("FSM_CHARTS", 80));
    let (mut modules, mut cases) = (String::new(), String::new());
    for seed in seed..seed + count {
        let chart = RandomChart::new(seed);
        let source = chart.source(&[]);
        let (findings, mut failures) = judge(&chart.source(&chart.claims));
        let first_claim = source.lines().count();
        let verdicts: Vec<_> = (chart.claims.iter().zip(first_claim..))
            .map(|(claim, line)| (claim, failures.remove(&line)))
            // Whether patterns cover a payload is left to rustc.
            .filter(|(claim, _)| *claim != "exhaustive;" || findings.coverages.is_empty())
            .collect();
        let warnings = findings.warnings.into_iter();
        let warnings: Vec<_> = warnings
            .map(|found| (found.lint, found.span.source_text().unwrap(), found.span.start().line))
            .collect();
        modules += &format!(
            "mod chart{seed} {{ use super::*; fsm! {{ #[fsm(allow(all))] {source} }} subject!(); }}\n"
        );
        cases += &format!(
            "Case {{ start: chart{seed}::start, source: {source:?}, warnings: &{warnings:?}, verdicts: &{verdicts:?} }},\n"
        );
    }
    let file = Path::new(&env::var("OUT_DIR").unwrap()).join("cases.rs");
    fs::write(file, format!("{modules} pub const CASES: &[Case] = &[{cases}];")).unwrap();
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// The findings, and each error's message by its line.
fn judge(source: &str) -> (check::Findings, BTreeMap<usize, String>) {
    let mut errors = errors::Errors::default();
    let machine = syntax::parse(source.parse().unwrap(), &mut errors).unwrap();
    let chart = chart::Chart::new(&machine, &mut errors);
    assert!(errors.is_empty(), "{source}\n{}", errors.into_tokens());
    let findings = check::run(&chart, &mut errors);
    let messages = errors.into_tokens().into_iter().filter_map(|token| match token {
        TokenTree::Group(message) => syn::parse2::<syn::LitStr>(message.stream()).ok(),
        _ => None,
    });
    let messages = messages.map(|message| (message.span().start().line, message.value()));
    (findings, messages.collect())
}

//! What holds of every run, whatever the table.

use std::collections::BTreeMap;
use std::time::Duration;

use fsm_runtime::Outcome;

use crate::search::FRAME;
use crate::subject::{CASES, Case, Input, Run, View, compile, inputs};
use crate::world::{TOKENS, World, attempt};

/// Follows the hooks of a machine that has them all.
#[derive(Clone, Default)]
pub struct Ledger {
    /// The states that were entered and have not exited, each with whether it is paused.
    states: BTreeMap<String, bool>,
}

impl Ledger {
    /// The ledger of a machine that was loaded, and so has run no hook.
    pub fn of(view: &View) -> Self {
        let active = view.active.iter().map(|&state| (state.to_owned(), false));
        let paused = view.paused.iter().map(|&state| (state.to_owned(), true));
        Self { states: active.chain(paused).collect() }
    }

    /// Takes in the world's log, unless a hook in it runs out of turn.
    pub fn follow(&mut self, world: &World) -> Result<(), String> {
        let log = world.take_log();
        for (hook, state) in log.iter().filter_map(|line| line.split_once(' ')) {
            let is_in_turn = match hook {
                "enter" => self.states.insert(state.to_owned(), false).is_none(),
                "exit" => self.states.remove(state).is_some(),
                "pause" => self.states.insert(state.to_owned(), true) == Some(false),
                "resume" => self.states.insert(state.to_owned(), false) == Some(true),
                _ => true,
            };
            if !is_in_turn {
                return Err(format!("`{hook} {state}` is out of turn in {log:?}"));
            }
        }
        Ok(())
    }

    /// Whether the hooks have left the outer machine where it says that it is.
    pub fn agrees_with(&self, view: &View) -> bool {
        let own = self.states.iter().filter(|(state, _)| state.starts_with('S'));
        own.eq(&Self::of(view).states)
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }
}

/// Each case that passes a test, started with each of some seeds.
pub fn runs(
    seeds: u64,
    test: fn(&Case) -> bool,
) -> impl Iterator<Item = (&'static Case, Run, Vec<Input>)> {
    CASES.iter().filter(move |case| test(case)).flat_map(move |case| {
        (0..seeds).filter_map(move |seed| Some((case, Run::start(case, seed)?, inputs(seed))))
    })
}

#[test]
fn every_entry_has_one_exit_and_every_field_one_drop() {
    let mut fields_seen = 0;
    'runs: for (case, mut run, inputs) in runs(10, |case| case.has_all_hooks) {
        let (mut ledger, mut values) = (Ledger::default(), BTreeMap::new());
        for input in inputs.into_iter().map(Some).chain([None]) {
            // A field keeps its value, also while paused, until its state is entered again.
            let log = run.world.clone().take_log();
            let hooks = log.iter().filter_map(|line| line.split_once(' '));
            let mut hooks =
                hooks.filter(|(hook, _)| ["enter", "exit", "pause", "resume"].contains(hook));
            for (state, value) in run.world.looks.take() {
                let (hook, _) = hooks.find(|(_, own)| *own == state).unwrap();
                let earlier = values.insert(state, value);
                assert!(hook == "enter" || earlier == Some(value), "{case}{state} in {log:?}");
            }
            assert_eq!(ledger.follow(&run.world), Ok(()), "{case}");
            assert!(ledger.agrees_with(&run.machine.view()), "{case}{log:?}");
            let fields = values.keys().filter(|&&state| ledger.states.contains_key(state)).count();
            assert_eq!(TOKENS.get(), fields, "{case}{log:?}");
            fields_seen += fields;
            if input.is_some_and(|input| run.give(input).is_err()) {
                continue 'runs;
            }
        }
        run.machine.end(&run.world);
        assert_eq!(ledger.follow(&run.world), Ok(()), "{case}");
        assert!(ledger.is_empty() && TOKENS.get() == 0, "{case}after the stop");
    }
    assert!(fields_seen > 20 * CASES.len(), "only {fields_seen} fields");
}

#[test]
fn start_in_enters_the_states_that_it_is_given() {
    let mut starts = 0;
    // An inner machine is given as it is, so its `enter` hooks have run before.
    for (case, mut run, inputs) in runs(3, |case| case.has_all_hooks && case.sources.len() == 1) {
        for input in inputs {
            let world = World::seeded(case.seed);
            let Ok(Some(mut machine)) = attempt(|| run.machine.begin_like(&world)) else { break };
            // The machine may go on from there as it settles.
            let (log, given) = (world.clone().take_log(), run.machine.view().active);
            let entered = log.iter().filter_map(|line| line.strip_prefix("enter "));
            assert_eq!(Vec::from_iter(entered.take(given.len())), given, "{case}");

            let mut ledger = Ledger::default();
            assert_eq!(ledger.follow(&world), Ok(()), "{case}");
            assert!(ledger.agrees_with(&machine.view()), "{case}{log:?}");
            machine.end(&world);
            assert_eq!(ledger.follow(&world), Ok(()), "{case}from {given:?}");
            assert!(ledger.is_empty(), "{case}from {given:?}");
            starts += 1;
            if run.give(input).is_err() {
                break;
            }
            run.world.take_log();
        }
    }
    assert!(starts > 5 * CASES.len(), "only {starts} starts");
}

#[test]
fn cutting_time_differently_changes_no_timer() {
    const PIECE: Duration = Duration::from_millis(50);
    // Conditions and `update` hooks run once for each piece, so they must have nothing to do. That
    // is tested after each piece, and so any deadline must end one.
    let counts_no_calls = |case: &Case| {
        let polls = |source: &&str| compile(source).rows.iter().any(|row| row.is_condition());
        let mut hooks = case.sources.iter().flat_map(|source| source.split("update(dt)").skip(1));
        let acts = |hook: &str| {
            let body = hook.split("(\"update ").next();
            body.is_some_and(|body| body.contains("raise") || body.contains("fail"))
        };
        let may_poll_unseen = !case.has_all_hooks || case.mentions("220ms");
        !(case.mentions("(0ms)")
            || hooks.any(acts)
            || may_poll_unseen && case.sources.iter().any(polls))
    };
    let is_at_rest = |run: &Run| run.copy().give(FRAME) == Ok(Some(Ok(Outcome::Ignored)));
    let mut timed_rows = 0;
    for (case, mut whole, inputs) in runs(30, counts_no_calls) {
        let mut cut = whole.copy();
        for input in inputs {
            let pieces = match input {
                Input::Update(dt) if !dt.is_zero() => {
                    vec![Input::Update(PIECE); dt.div_duration_f32(PIECE).round() as usize]
                }
                _ => vec![input],
            };
            if whole.give(input).is_err()
                || pieces.into_iter().any(|piece| {
                    !(piece.is_event() || is_at_rest(&cut)) || cut.give(piece).is_err()
                })
            {
                break;
            }
            let [expected, found] = [&whole, &cut].map(|run| {
                let mut log = run.world.take_log();
                log.retain(|line| !line.starts_with("update"));
                (log, run.machine.view())
            });
            assert_eq!(found, expected, "{case}{input:?}");
            timed_rows += if input.is_event() { 0 } else { found.0.len() };
        }
    }
    assert!(timed_rows > 5 * CASES.len(), "only {timed_rows} lines");
}

#[test]
fn saving_and_loading_at_every_step_changes_nothing() {
    let (mut saves, mut paused_saves) = (0, 0);
    for (case, mut kept, inputs) in runs(20, |case| case.mentions("Serialize")) {
        let mut saved = kept.copy();
        for input in inputs {
            saved.machine = saved.machine.reload().unwrap();
            let view = saved.machine.view();
            assert_eq!(view, kept.machine.view(), "{case}");
            saves += 1;
            paused_saves += usize::from(!view.paused.is_empty());

            let [expected, found] = [&mut kept, &mut saved]
                .map(|run| (run.give(input), run.world.take_log(), run.world.looks.take()));
            assert_eq!(found, expected, "{case}{input:?} in {view:?}");
            if found.0.is_err() {
                break;
            }
        }
    }
    assert!(
        saves > 20 * CASES.len() && paused_saves > CASES.len(),
        "only {saves} and {paused_saves}"
    );
}

//! After a panic or a dropped future, a machine is whole or says that it was interrupted.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::invariants::{Ledger, runs};
use crate::subject::{CASES, Case, Input, Run};
use crate::world::{TOKENS, World};

#[derive(Debug, Default)]
struct Tally {
    whole: usize,
    interrupted: usize,
}

/// Cuts each call short at each point that `countdown` can name.
fn sabotage(test: fn(&Case) -> bool, countdown: fn(&World) -> &Cell<Option<usize>>) -> Tally {
    let mut tally = Tally::default();
    for (case, mut run, inputs) in runs(3, test) {
        let mut ledger = Ledger::default();
        for input in inputs {
            ledger.follow(&run.world).unwrap();
            let before = run.copy();
            if run.give(input).is_err() {
                break;
            }
            let tokens = TOKENS.get();
            for point in 0.. {
                let mut victim = before.copy();
                countdown(&victim.world).set(Some(point));
                if let Ok(Some(_)) = victim.give(input) {
                    break;
                }
                let log = victim.world.clone().take_log();
                if let Err(fault) =
                    judge(case, &before, victim, &run, input, ledger.clone(), &mut tally)
                {
                    panic!("{case}{input:?} in {:?} ran {log:?}, and then {fault}", before.machine);
                }
                assert_eq!(TOKENS.get(), tokens, "{case}a field outlived its machine");
            }
        }
    }
    tally
}

fn judge(
    case: &Case,
    before: &Run,
    mut victim: Run,
    undisturbed: &Run,
    input: Input,
    mut ledger: Ledger,
    tally: &mut Tally,
) -> Result<(), String> {
    let has_changed_timer =
        victim.world.clone().take_log().iter().any(|it| changes_timer(case, it));
    ledger.follow(&victim.world)?;
    if victim.machine.is_interrupted() {
        tally.interrupted += 1;
        // Each panic prints, so not every machine is tried.
        if tally.interrupted.is_multiple_of(20) {
            let call = AssertUnwindSafe(|| victim.machine.give(input, &victim.world));
            if catch_unwind(call).is_ok() || !victim.world.take_log().is_empty() {
                return Err("the interrupted machine went on".to_owned());
            }
        }
        return Ok(());
    }

    tally.whole += 1;
    let mut skipped = before.machine.copy();
    if let Input::Update(dt) = input {
        skipped.skip(dt);
    }
    // `Debug` shows the clocks, the history and the queue of deferred events.
    let found = format!("{:?}", victim.machine);
    let wholes = [&before.machine, &skipped, &undisturbed.machine];
    // An event may have been deferred before a condition's guard ran.
    let copies = |machine: &str| machine.matches(&format!("{input:?}")).count();
    let has_deferred = victim.machine.view() == before.machine.view()
        && copies(&found) == copies(&format!("{:?}", before.machine)) + 1;
    // A row without a target may have changed a timer, as it may a field.
    let has_acted =
        has_changed_timer && victim.machine.view().active == before.machine.view().active;
    if !(has_deferred || has_acted || wholes.iter().any(|whole| format!("{whole:?}") == found))
        || !ledger.agrees_with(&victim.machine.view())
    {
        return Err(format!("was left as {found}"));
    }
    victim.machine.end(&victim.world);
    ledger.follow(&victim.world)?;
    if ledger.is_empty() { Ok(()) } else { Err("some state never exited".to_owned()) }
}

/// Whether a line of the log is that of a row without a target which restarts or cancels a timer.
fn changes_timer(case: &Case, logged: &str) -> bool {
    let line = logged.strip_prefix("row M:").map(|line| line.parse::<usize>().unwrap());
    let row = line.and_then(|line| case.source().lines().nth(line - 1));
    row.is_some_and(|row| {
        !row.contains("=>") && (row.contains("restart!") || row.contains("cancel!"))
    })
}

#[test]
fn any_hook_guard_or_action_may_panic() {
    let tally = sabotage(|case| case.has_all_hooks, |world| &world.panics_after);
    assert!(tally.whole.min(tally.interrupted) > 3 * CASES.len(), "{tally:?}");
}

#[test]
fn a_future_may_be_dropped_at_any_await() {
    let tally = sabotage(|case| case.has_all_hooks && case.is_async, |world| &world.drops_after);
    assert!(tally.whole > 0 && tally.interrupted > CASES.len(), "{tally:?}");
}

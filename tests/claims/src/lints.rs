//! Whatever a lint says is true of the real machine.

use fsm_model::{Lint, RowId, StateId, Subject};
use fsm_runtime::Outcome;

use crate::search::{FRAME, Move, SEARCHES, Search};
use crate::subject::CASES;

/// Asserts `holds` of each warning, and that there are at least so many for every ten machines.
fn assert_warnings(lint: Lint, per_ten: usize, holds: impl Fn(&Search, Subject) -> bool) {
    let mut count = 0;
    for search in SEARCHES.iter() {
        for warning in search.report.warnings.iter().filter(|warning| warning.lint == lint) {
            assert!(holds(search, warning.subject), "{}{warning:?}", search.case);
            count += 1;
        }
    }
    assert!(count > per_ten * CASES.len() / 10, "{lint:?} fired only {count} times");
}

fn state(subject: Subject) -> StateId {
    let Subject::State(state) = subject else { panic!("{subject:?} is no state") };
    state
}

fn fired(search: &Search, made: &Move, row: RowId) -> bool {
    made.log.contains(&format!("row M:{}", search.chart.facts[row].line))
}

fn never_fires(search: &Search, subject: Subject) -> bool {
    let Subject::Row(row) = subject else { panic!("{subject:?} is no row") };
    // The log does not say from which of its sources a row fired.
    let rows = search.chart.facts.rows.iter();
    let has_other_sources =
        rows.filter(|it| it.written == search.chart.facts[row].written).count() > 1;
    has_other_sources || !search.moves().any(|made| fired(search, made, row))
}

#[test]
fn an_unreachable_state_is_never_entered() {
    assert_warnings(Lint::UnreachableState, 10, |search, subject| {
        !search.nodes.iter().any(|node| search.is_in(node, state(subject)))
            && !search.moves().any(|made| search.ran(made, &["enter"], state(subject)))
    });
}

#[test]
fn no_row_fires_in_a_dead_end() {
    assert_warnings(Lint::DeadEnd, 0, |search, subject| {
        let nodes = search.nodes.iter().filter(|node| search.is_in(node, state(subject)));
        let mut moves = nodes.flat_map(|node| &node.moves);
        moves.all(|(_, made)| made.log.iter().all(|line| line.starts_with("saw")))
    });
}

#[test]
fn a_shadowed_row_never_fires() {
    assert_warnings(Lint::ShadowedRow, 2, never_fires);
}

#[test]
fn a_dead_row_never_fires() {
    assert_warnings(Lint::DeadRow, 10, never_fires);
}

#[test]
fn a_row_that_is_never_done_never_fires() {
    assert_warnings(Lint::NeverDone, 1, never_fires);
}

#[test]
fn an_unused_event_is_always_ignored() {
    assert_warnings(Lint::UnusedEvent, 1, |search, subject| {
        let Subject::Event(event) = subject else { panic!("{subject:?} is no event") };
        let name = &search.chart.facts.events[event.index()].name;
        let moves = search.nodes.iter().flat_map(|node| &node.moves);
        let mut given = moves
            .filter(|(input, made)| made.to.is_some() && format!("{input:?}").starts_with(name));
        given.all(|(_, made)| made.outcome.unwrap_or(Outcome::Ignored) == Outcome::Ignored)
    });
}

#[test]
fn an_endless_loop_goes_round_again_or_never_ends() {
    assert_warnings(Lint::EndlessLoop, 0, |search, subject| {
        let never_ends = search.moves().any(|made| made.to.is_none());
        let Subject::Row(row) = subject else { return never_ends };
        let frames =
            |node: usize| search.nodes[node].moves.iter().filter(|(input, _)| *input == FRAME);
        let rounds =
            (0..search.nodes.len()).flat_map(frames).filter(|(_, made)| fired(search, made, row));
        let mut ends = rounds.filter_map(|(_, made)| made.to).peekable();
        let goes_round = search.chart[row].is_condition()
            && (ends.peek().is_none()
                || ends.flat_map(frames).any(|(_, again)| fired(search, again, row)));
        // The real search may not get as far as the loop, or the checks took something on trust.
        never_ends || goes_round || !search.is_complete || search.case.sources.len() > 1
    });
}

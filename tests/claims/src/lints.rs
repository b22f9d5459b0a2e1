//! Whatever a lint says is true of the real machine.

use fsm_runtime::Outcome;

use crate::search::{FRAME, SEARCHES, Search};

/// Asserts `holds` of each warning's token and line, and that there are enough for this to mean something.
fn assert_warnings(lint: &str, at_least: usize, holds: impl Fn(&Search, &str, usize) -> bool) {
    let mut count = 0;
    for search in SEARCHES.iter() {
        for &(_, token, line) in search.case.warnings.iter().filter(|(found, ..)| *found == lint) {
            assert!(
                holds(search, token, line),
                "{lint} at `{token}` on line {line} of\n{}",
                search.case.source
            );
            count += 1;
        }
    }
    assert!(count >= at_least, "{lint} fired only {count} times");
}

fn never_fires(search: &Search, _: &str, line: usize) -> bool {
    search.moves().all(|made| !made.fired.contains(&line))
}

#[test]
fn an_unreachable_state_is_never_entered() {
    assert_warnings("unreachable_state", 20, |search, state, _| {
        search.moves().all(|made| !made.entered.contains(&state))
    });
}

#[test]
fn nothing_happens_in_a_dead_end() {
    assert_warnings("dead_end", 3, |search, state, _| {
        let nodes = search.nodes.iter().filter(|node| node.active.contains(&state));
        let mut moves = nodes.flat_map(|node| &node.moves);
        moves.all(|(_, made)| made.outcome == Outcome::Ignored && made.fired.is_empty())
    });
}

#[test]
fn a_shadowed_row_never_fires() {
    assert_warnings("shadowed_row", 20, never_fires);
}

#[test]
fn a_row_that_is_never_done_never_fires() {
    assert_warnings("never_done", 5, never_fires);
}

#[test]
fn an_unused_event_is_always_ignored() {
    assert_warnings("unused_event", 3, |search, event, _| {
        let moves = search.nodes.iter().flat_map(|node| &node.moves);
        let mut given = moves.filter(|(input, _)| format!("{input:?}").starts_with(event));
        given.all(|(_, made)| made.outcome == Outcome::Ignored)
    });
}

#[test]
fn an_endless_loop_goes_round_again_on_the_next_call() {
    assert_warnings("endless_loop", 3, |search, _, line| {
        // These can pull the machine out of a ring, which is a mistake all the same.
        let can_escape =
            ["parallel", "is_in!", "done"].iter().any(|word| search.case.source.contains(word));
        let frames = |node: usize| {
            let moves = search.nodes[node].moves.iter();
            moves
                .filter(|(input, made)| *input == FRAME && made.all_guards_failed)
                .map(|(_, made)| made)
        };
        let rounds =
            (0..search.nodes.len()).flat_map(frames).filter(|made| made.fired.contains(&line));
        can_escape
            || rounds
                .filter_map(|made| made.to)
                .flat_map(frames)
                .all(|again| again.fired.contains(&line))
    });
}

//! Works out which conditions can hide which, so that a poll tracks only those.

use std::ops::Range;

use fsm_model::{ROOT, Row, RowId, StateId, Transition, TransitionKind};
use fsm_syntax::resolve::Resolved;

use super::Layout;

/// The conditions of a machine, numbered by state. A choice has a number for each option.
#[derive(Default)]
pub struct Conditions {
    /// In the order of their states.
    list: Vec<(RowId, Condition)>,
    /// For each row, its place in that list.
    positions: Vec<Option<usize>>,
    /// How many numbers are given out.
    pub count: usize,
}

#[derive(Default)]
pub struct Condition {
    /// Its first number.
    pub number: usize,
    /// It can match again in the step in which it has fired.
    pub can_recur: bool,
    /// An `else` row follows it.
    pub has_else: bool,
    /// Its guard may have to be run while its target is active.
    pub is_tested_when_arrived: bool,
    /// Its guard may have to be run after it has fired.
    pub is_tested_when_spent: bool,
    /// For each transition, the conditions that hide it while they hold.
    pub holders: Vec<Vec<Range<usize>>>,
    /// The conditions that hide it once they have fired.
    pub spent: Vec<Range<usize>>,
}

impl Condition {
    /// Whether the poll must note it when it passes it over.
    pub fn is_tested(&self) -> bool {
        self.is_tested_when_arrived || self.is_tested_when_spent
    }
}

impl Conditions {
    pub fn new(chart: &Resolved, layout: &Layout) -> Self {
        let mut conditions = Self::default();
        if !layout.has_conditions {
            return conditions;
        }
        conditions.positions = vec![None; chart.rows.len()];
        let is_reentered = reentered_by_conditions(chart);
        for state in chart.subtree(ROOT).iter() {
            for (id, row) in chart.rows_of(state).filter(|(_, row)| row.is_condition()) {
                let leaves_for_good =
                    chart.always_exits(row, state) && !is_reentered[state.index()];
                let condition = Condition {
                    number: conditions.count,
                    // An `error` row can lead anywhere between two polls.
                    can_recur: !leaves_for_good || layout.catches,
                    ..Condition::default()
                };
                if let Some((_, above)) = conditions.list.last_mut() {
                    above.has_else = row.else_of.is_some();
                }
                conditions.count += row.transitions.len().max(1);
                conditions.positions[id.index()] = Some(conditions.list.len());
                conditions.list.push((id, condition));
            }
        }
        for later in 0..conditions.list.len() {
            conditions.find_hiders(chart, later);
        }
        conditions
    }

    fn find_hiders(&mut self, chart: &Resolved, position: usize) {
        let id = self.list[position].0;
        let later = &chart[id];
        let mut holders = vec![Vec::new(); later.transitions.len()];
        let mut spent = Vec::new();

        // A state's conditions and its descendants' are together in the list.
        let first = self.list.partition_point(|(row, _)| chart[*row].source < later.source);
        let end =
            self.list.partition_point(|(row, _)| chart[*row].source < chart[later.source].end);
        for (other, condition) in &mut self.list[first..end] {
            let earlier = &chart[*other];
            let is_sibling = earlier.source == later.source;
            // An `else` row is not even tried while a row of its own chain matches.
            if is_sibling && *other >= later.else_of.unwrap_or(id) {
                continue;
            }
            for (option, held) in earlier.transitions.iter().enumerate() {
                for (hiders, transition) in holders.iter_mut().zip(&later.transitions) {
                    if chart.can_hold(earlier, held) && chart.undoes(transition, earlier, held) {
                        add(hiders, condition.number + option);
                        condition.is_tested_when_arrived = true;
                    }
                }
            }
            if is_sibling && condition.can_recur && moves(earlier) == moves(later) {
                add(&mut spent, condition.number);
                condition.is_tested_when_spent = true;
            }
        }

        let own = &mut self.list[position].1;
        (own.holders, own.spent) = (holders, spent);
        if own.has_else {
            own.is_tested_when_spent |= own.can_recur;
            own.is_tested_when_arrived |=
                later.transitions.iter().any(|held| chart.can_hold(later, held));
        }
    }

    pub fn get(&self, row: RowId) -> Option<&Condition> {
        let position = (*self.positions.get(row.index())?)?;
        Some(&self.list[position].1)
    }

    /// Those whose guards may have to be run for another row's sake.
    pub fn tested(&self) -> impl Iterator<Item = (RowId, &Condition)> {
        let tested = self.list.iter().filter(|(_, condition)| condition.is_tested());
        tested.map(|(row, condition)| (*row, condition))
    }

    /// Whether a poll keeps any record.
    pub fn are_tracked(&self) -> bool {
        self.list.iter().any(|(_, own)| own.can_recur || own.has_else || own.is_tested())
    }
}

fn moves(row: &Row) -> bool {
    !row.transitions.is_empty()
}

/// Adds a number that is above all the others.
fn add(ranges: &mut Vec<Range<usize>>, number: usize) {
    match ranges.last_mut() {
        Some(last) if last.end == number => last.end += 1,
        _ => ranges.push(number..number + 1),
    }
}

/// For each state, whether some condition may enter or resume it.
fn reentered_by_conditions(chart: &Resolved) -> Vec<bool> {
    let mut is_entered = vec![false; chart.states.len()];
    let mut note = |state: StateId| is_entered[state.index()] = true;
    for row in chart.rows.iter().filter(|row| row.is_condition()) {
        for transition @ Transition { kind, slot, .. } in &row.transitions {
            match kind {
                TransitionKind::Pop => chart.within(*slot).iter().for_each(&mut note),
                _ => transition.entries().iter().for_each(|entry| note(entry.state)),
            }
        }
    }
    is_entered
}

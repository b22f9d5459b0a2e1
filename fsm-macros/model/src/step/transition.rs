//! What picked rows do: all exits, then all actions, then all entries.

use super::pick::Pick;
use super::{Effect, Input, Mark, Outcome, Step};
use crate::{Entry, Kind, Place, ROOT, RowId, Slot, StateId, Transition, TransitionKind};

impl Step<'_> {
    /// Fires a row as if it had been picked alone.
    pub fn force(&mut self, row: RowId) -> Outcome {
        self.fire(&mut vec![Pick { row, option: 0 }])
    }

    /// Runs the picks. One that exits what an earlier one does is dropped.
    pub(super) fn fire(&mut self, picks: &mut Vec<Pick>) -> Outcome {
        let chart = self.chart;
        if picks.is_empty() {
            return Outcome::Ignored;
        }
        if picks.len() > 1 {
            let mut exited_up_to = ROOT;
            picks.retain(|pick| match pick.transition(chart).map(|it| chart.within(it.slot)) {
                Some(exits) if exits.start < exited_up_to => false,
                Some(exits) => {
                    exited_up_to = exits.end;
                    true
                }
                None => true,
            });
        }

        let mut outcome = Outcome::Handled;
        for pick in picks.iter().rev() {
            if let Some(transition) = pick.transition(chart) {
                outcome = Outcome::Transitioned;
                self.vacate(transition);
            }
        }
        for &pick in &*picks {
            self.act(pick);
        }
        for pick in &*picks {
            match pick.transition(chart) {
                Some(Transition { entry: Some(entry), places, .. }) => self.enter(entry, places),
                Some(pop) => {
                    if let Some(paused) = self.take_paused(chart.owner_of(pop.slot)) {
                        self.resume(paused);
                    }
                }
                None => {}
            }
        }
        self.record(outcome)
    }

    /// Exits or pauses what stands in a transition's slot.
    fn vacate(&mut self, transition: &Transition) {
        let chart = self.chart;
        let old = match transition.slot {
            Slot::Region(region) => Some(region),
            Slot::Child(parent) => self.current_child(parent),
        };
        let Some(old) = old else {
            return;
        };
        let parent = chart[old].parent;
        let is_replaced = matches!(&transition.entry, Some(entry) if entry.state != old);
        if is_replaced && transition.kind == TransitionKind::Push {
            self.pause(old);
            let stack = &mut self.configuration.stack;
            stack.insert(stack.partition_point(|&paused| chart[paused].parent <= parent), old);
        } else {
            self.exit(old);
            if is_replaced {
                self.exit_paused(parent);
            }
        }
    }

    fn act(&mut self, pick: Pick) {
        let row = &self.chart[pick.row];
        let facts = &self.chart.facts;
        if row.is_condition() {
            self.configuration.mark(Mark::Fired(pick.row));
        }
        self.oracle.hear(Effect::Fire(pick.row, pick.option));
        self.run(facts.observers.row);
        if !row.transitions.is_empty() {
            self.run(facts.observers.transition);
        }
        self.run(facts[pick.row].action);
        for &value in facts[pick.row].values.get(pick.option).map_or(&[][..], Vec::as_slice) {
            self.run(Some(value));
        }
    }

    /// Enters a state and what lies inside it, on the way to these places.
    pub fn enter(&mut self, entry: &Entry, places: &[Place]) {
        let chart = self.chart;
        let state = entry.state;
        let facts = &chart.facts[state];
        let mut child = chart[state].initial;
        if !self.configuration.marks.is_empty() {
            let is_named = |place: &Place| place.state == state && place.history.is_some();
            if places.iter().any(is_named) {
                self.forget_if_finished(state);
            }
            child = self.remembered_child(state);
            // An active state's memory is of no use, and would only tell equal configurations apart.
            self.configuration.unmark(|mark| mark == Mark::Remembered(child));
        }

        for &default in &facts.defaults {
            self.run(Some(default));
        }
        self.configuration.set_active(state, true);
        self.oracle.hear(Effect::Enter(state));
        if state != ROOT {
            self.run(chart.facts.observers.states.enter);
        }
        self.run(facts.hooks.enter);
        if facts.machine.is_some() {
            self.drive_inner(state, Input::Start);
        }
        for &row in &self.offers.timers[state.index()] {
            self.oracle.hear(Effect::StartTimer(row));
            self.run(chart.facts[row].length.as_ref().map(|length| length.code));
        }
        if chart[state].kind == Kind::Final {
            self.complete(chart[state].parent);
        }
        for inner in &entry.children {
            if !entry.from_history || inner.state == child {
                self.enter(inner, places);
            }
        }
    }

    /// Exits an active or a paused state, and all inside it.
    pub(super) fn exit(&mut self, state: StateId) {
        let chart = self.chart;
        let facts = &self.chart.facts[state];
        if !chart[state].children.is_empty() {
            let children = self.current_children(state);
            for &child in children.iter().rev() {
                self.exit(child);
            }
            if let Some(last) = self.exit_paused(state).or(children.first().copied())
                && self.offers.is_remembered[last.index()]
            {
                self.configuration.mark(Mark::Remembered(last));
            }
        }
        self.call_inner(state, Input::Stop);
        self.oracle.hear(Effect::Exit(state));
        self.run(facts.hooks.exit);
        if state != ROOT {
            self.run(chart.facts.observers.states.exit);
        }
        self.configuration.set_active(state, false);
        self.configuration.unmark(|mark| match mark {
            Mark::Paused(marked) | Mark::InnerFinished(marked) => marked == state,
            Mark::CameDue(row) => chart[row].source == state,
            _ => false,
        });
    }

    /// Exits the children that are paused under a parent, latest first. Returns the last to exit.
    fn exit_paused(&mut self, parent: StateId) -> Option<StateId> {
        let mut last = None;
        while let Some(paused) = self.take_paused(parent) {
            self.exit(paused);
            last = Some(paused);
        }
        last
    }

    fn take_paused(&mut self, parent: StateId) -> Option<StateId> {
        let stack = &mut self.configuration.stack;
        if stack.is_empty() {
            return None;
        }
        let position = stack.iter().rposition(|&paused| self.chart[paused].parent == parent)?;
        Some(stack.remove(position))
    }

    /// The child of a compound state that is active, or would be if that state resumed.
    fn current_child(&self, parent: StateId) -> Option<StateId> {
        let node = &self.chart[parent];
        let configuration = &*self.configuration;
        if configuration.is_active(parent) {
            return configuration.next_active(parent).filter(|&child| child < node.end);
        }
        let is_current = |child: &StateId| {
            configuration.is_paused(*child) && !configuration.stack.contains(child)
        };
        node.children.iter().copied().find(is_current)
    }

    pub(super) fn current_children(&self, state: StateId) -> Vec<StateId> {
        match self.chart[state].kind {
            Kind::Parallel => self.chart[state].children.clone(),
            _ => Vec::from_iter(self.current_child(state)),
        }
    }

    fn remembered_child(&self, parent: StateId) -> StateId {
        let remembered = self.configuration.marks.iter().find_map(|&mark| match mark {
            Mark::Remembered(child) if self.chart[child].parent == parent => Some(child),
            _ => None,
        });
        remembered.unwrap_or(self.chart[parent].initial)
    }

    /// The history of a state that had finished starts afresh.
    fn forget_if_finished(&mut self, state: StateId) {
        let chart = self.chart;
        let is_final = |parent: StateId| {
            chart[parent].kind == Kind::Compound
                && chart[self.remembered_child(parent)].kind == Kind::Final
        };
        if chart.holds_in_every_region(state, &is_final) {
            let mut forgotten = Vec::new();
            for entry in chart.entry(state, &[]).entries() {
                forgotten.push(Mark::Remembered(self.remembered_child(entry.state)));
            }
            self.configuration.unmark(|mark| forgotten.contains(&mark));
        }
    }
}

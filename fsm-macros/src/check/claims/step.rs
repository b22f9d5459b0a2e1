//! The moments that can follow a moment: the rules of a step, with every choice left open.
//!
//! A deferred event is dropped here. When it comes back the machine has settled, so it does only
//! what the same event could do from outside.

use super::graph::Limit;
use super::guard::Truth;
use super::inputs::{Input, InputKind, Offer};
use super::model::Model;
use super::moment::Moment;
use crate::chart::{Entry, Jump, Kind, ROOT, StateId};

/// How often one signal waits in the queue before the search gives up on its order and number.
const MAX_WAITING: usize = 2;

type Flow = Result<(), Limit>;
/// Receives each moment that can come next.
type Next<'n> = &'n mut dyn FnMut(Moment) -> Flow;

#[derive(Clone, Copy)]
struct Pick<'m> {
    offer: &'m Offer,
    jump: Option<&'m Jump<'m>>,
}

impl Model<'_, '_> {
    pub fn start(&self) -> Moment {
        let mut moment = Moment::new(self.bits.count);
        self.enter(&mut moment, &self.chart.start);
        self.go_on(moment)
    }

    pub fn is_settled(&self, moment: &Moment) -> bool {
        !moment.has(self.bits.settling)
    }

    pub fn is_finished(&self, moment: &Moment) -> bool {
        moment.has(self.bits.finished)
    }

    /// What an input from outside can do to a settled machine.
    pub fn give(&self, from: &Moment, input: &Input, next: Next) -> Flow {
        match &input.kind {
            InputKind::Timer(row) => {
                let plan = &self.rows[*row];
                if !from.has(input.offers[0].source) || plan.bit.is_some_and(|bit| from.has(bit)) {
                    return Ok(());
                }
                let mut due = from.clone();
                plan.bit.into_iter().for_each(|bit| due.set(bit));
                self.queue(&mut due, &plan.on_rewind);
                self.deliver(&due, input, next)
            }
            InputKind::Event { key, .. } => {
                self.pick(from, &input.offers, &mut Vec::new(), &mut |picks| {
                    // What other patterns' rows do is left to their inputs, so that a trace names the right one.
                    let is_own = key.is_none() || picks.iter().any(|pick| pick.offer.is_own);
                    match is_own && !(picks.is_empty() && self.on_ignored.is_empty()) {
                        true => next(self.run(from, input, picks)),
                        false => Ok(()),
                    }
                })
            }
            _ if self.conditions.is_none() && self.signals.is_empty() => Ok(()),
            _ => {
                let mut updated = from.clone();
                for (state, plan) in self.states.iter().enumerate() {
                    if !plan.on_update.is_empty() && from.has(state) {
                        self.queue(&mut updated, &plan.on_update);
                    }
                }
                next(self.go_on(updated))
            }
        }
    }

    /// One round of settling: the conditions, or else a signal.
    pub fn settle(&self, from: &Moment, next: Next) -> Flow {
        let mut is_quiet = self.conditions.is_none();
        if let Some(input) = self.conditions.map(|input| &self.inputs[input]) {
            self.pick(from, &input.offers, &mut Vec::new(), &mut |picks| {
                let is_fresh =
                    |pick: &Pick| self.rows[pick.offer.row].bit.is_none_or(|bit| !from.has(bit));
                let fresh: Vec<_> = picks.iter().copied().filter(is_fresh).collect();
                is_quiet |= fresh.is_empty();
                if fresh.is_empty() { Ok(()) } else { next(self.run(from, input, &fresh)) }
            })?;
        }
        if is_quiet { self.take_signal(from, next) } else { Ok(()) }
    }

    fn take_signal(&self, from: &Moment, next: Next) -> Flow {
        let mut rest = from.clone();
        if from.queue.is_empty() {
            for signal in self.loose(from) {
                self.signal(from, signal, next)?;
            }
            return next(self.at_rest(rest));
        }
        let id = rest.queue.remove(0);
        let signal = &self.signals[id];
        self.signal(if signal.repeats { from } else { &rest }, id, next)?;
        if signal.is_sure { Ok(()) } else { next(self.go_on(rest)) }
    }

    fn signal(&self, from: &Moment, signal: usize, next: Next) -> Flow {
        let mut from = from.clone();
        from.clear_all(&self.bits.fired);
        let mut inputs = self.signals[signal].inputs.iter();
        inputs.try_for_each(|&input| self.deliver(&from, &self.inputs[input], next))
    }

    fn deliver(&self, from: &Moment, input: &Input, next: Next) -> Flow {
        self.pick(from, &input.offers, &mut Vec::new(), &mut |picks| {
            next(self.run(from, input, picks))
        })
    }

    /// Calls `each` with every set of rows that can be picked, the last region's first.
    fn pick<'m>(
        &'m self,
        from: &Moment,
        mut offers: &'m [Offer],
        picks: &mut Vec<Pick<'m>>,
        each: &mut dyn FnMut(&[Pick<'m>]) -> Flow,
    ) -> Flow {
        while let [offer, rest @ ..] = offers {
            offers = rest;
            if !from.has(offer.source)
                || matches!(picks[..], [.., last] if self.chart.contains(offer.source, last.offer.source))
            {
                continue;
            }
            let (row, plan) = (&self.chart.rows[offer.row], &self.rows[offer.row]);
            let is_open =
                |choice: usize| !(plan.yields[choice] && from.has(row.jumps[choice].target));
            if plan.may_fail {
                each(&[])?;
            }
            let truth = plan.guard.truth(from).min(offer.matches);
            if truth == Truth::No {
                continue;
            }
            let mut is_taken = false;
            for choice in 0..row.jumps.len().max(1) {
                let jump = row.jumps.get(choice);
                if jump.is_none() || is_open(choice) {
                    is_taken = true;
                    picks.push(Pick { offer, jump });
                    self.pick(from, rest, picks, each)?;
                    picks.pop();
                }
            }
            if is_taken && truth == Truth::Yes && !row.chooses() {
                return Ok(());
            }
        }
        each(picks)
    }

    /// Resolves the picks, and runs all exits, all actions and all entries.
    fn run(&self, from: &Moment, input: &Input, picks: &[Pick]) -> Moment {
        let mut moment = from.clone();
        if picks.is_empty() && matches!(input.kind, InputKind::Event { .. }) {
            self.queue(&mut moment, &self.on_ignored);
        }
        let resolved;
        let winners = if picks.len() > 1 {
            resolved = self.resolve(picks);
            &resolved
        } else {
            picks
        };
        let conditions = matches!(input.kind, InputKind::Conditions);
        for pick in winners.iter().rev() {
            if let Some(jump) = pick.jump {
                self.exit(&mut moment, jump);
            }
        }
        for pick in winners {
            let plan = &self.rows[pick.offer.row];
            self.queue(&mut moment, &plan.on_fire);
            if conditions && let Some(bit) = plan.bit {
                moment.set(bit);
            }
        }
        for pick in winners {
            if let Some(jump) = pick.jump {
                self.enter(&mut moment, &jump.entry);
            }
        }
        self.go_on(moment)
    }

    /// The picks in the order of declaration, without those that exit what an earlier one does.
    fn resolve<'m>(&self, picks: &[Pick<'m>]) -> Vec<Pick<'m>> {
        let mut winners = Vec::new();
        let mut exited_up_to = 0;
        for pick in picks.iter().rev() {
            match pick.jump.map(|jump| self.chart.within(jump.slot)) {
                Some(exits) if exits.start < exited_up_to => continue,
                Some(exits) => exited_up_to = exits.end,
                None => {}
            }
            winners.push(*pick);
        }
        winners
    }

    fn exit(&self, moment: &mut Moment, jump: &Jump) {
        let exits = self.chart.within(jump.slot);
        if !self.busy_exits.is_empty() {
            let [first, end] = [exits.start, exits.end]
                .map(|bound| self.busy_exits.partition_point(|&state| state < bound));
            for &state in self.busy_exits[first..end].iter().rev() {
                if !moment.has(state) {
                    continue;
                }
                let plan = &self.states[state];
                if plan.is_remembered && exits.contains(&self.chart.states[state].parent) {
                    moment.set(self.bits.remembered + state);
                }
                moment.clear_all(&plan.spent);
                self.queue(moment, &plan.on_exit);
            }
        }
        moment.clear_all(&exits);
    }

    fn enter(&self, moment: &mut Moment, entry: &Entry) {
        let state = &self.chart.states[entry.state];
        moment.set(entry.state);
        self.queue(moment, &self.states[entry.state].on_enter);
        if entry.children.is_empty() {
            if state.kind == Kind::Final {
                self.complete(moment, state.parent);
            }
            return;
        }
        // While a state is active its memory is of no use, and would only tell equal moments apart.
        let mut chosen = state.initial;
        for &child in &state.children {
            if self.states[child].is_remembered && moment.has(self.bits.remembered + child) {
                moment.clear(self.bits.remembered + child);
                chosen = child;
            }
        }
        for child in &entry.children {
            if !entry.from_history || child.state == chosen {
                self.enter(moment, child);
            }
        }
    }

    fn complete(&self, moment: &mut Moment, parent: StateId) {
        if parent == ROOT {
            return moment.set(self.bits.finished);
        }
        for state in self.chart.lineage(parent) {
            let is_parallel = self.chart.states[state].kind == Kind::Parallel;
            if state != parent && !(is_parallel && self.is_done(moment, state)) {
                break;
            }
            self.queue(moment, self.states[state].done.as_slice());
        }
    }

    fn is_done(&self, moment: &Moment, state: StateId) -> bool {
        let node = &self.chart.states[state];
        match node.kind {
            Kind::Parallel => node.children.iter().all(|&region| self.is_done(moment, region)),
            _ => self.chart.finals(state).any(|child| moment.has(child)),
        }
    }

    /// Signals that breed would make the queue endless. So from some point on they are loose: any
    /// of them may come, in any order, until the step ends.
    fn queue(&self, moment: &mut Moment, mut signals: &[usize]) {
        while let [signal, rest @ ..] = signals {
            let waiting = moment.queue.iter().filter(|&other| other == signal).count();
            if waiting == MAX_WAITING || moment.has(self.bits.overflowed) {
                moment.set(self.bits.overflowed);
                moment.set(self.bits.loose.start + signal);
            } else {
                moment.queue.push(*signal);
            }
            signals = rest;
        }
    }

    fn loose(&self, moment: &Moment) -> impl Iterator<Item = usize> {
        (0..self.signals.len()).filter(|signal| moment.has(self.bits.loose.start + signal))
    }

    /// The moment after a round, which is settled at once if nothing can follow.
    fn go_on(&self, mut moment: Moment) -> Moment {
        let is_idle = self.conditions.is_none()
            && moment.queue.is_empty()
            && !moment.has(self.bits.overflowed);
        if is_idle || self.is_finished(&moment) {
            return self.at_rest(moment);
        }
        moment.set(self.bits.settling);
        moment
    }

    fn at_rest(&self, mut moment: Moment) -> Moment {
        moment.queue.clear();
        moment.clear(self.bits.settling);
        moment.clear(self.bits.overflowed);
        moment.clear_all(&self.bits.fired);
        moment.clear_all(&self.bits.loose);
        moment
    }
}

//! What each piece of the user's code can do to its machine.

use std::time::Duration;

use fsm_model::{
    CaseId, Certainty, CodeId, Raise, RaiseId, RowId, StateId, TimerAction, TimerChange,
    insert_sorted,
};
use fsm_syntax::{Builtin, Code};
use proc_macro2::{Span, TokenStream, TokenTree};

use crate::builtins::{Call, When, calls};
use crate::facts::Gatherer;

/// What a piece of code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A hook or an action, which may end in a `Result`.
    Block,
    /// A guard, a score or a target's value.
    Expression,
    /// A field's default or a timer's length, which other code may replace.
    Default,
    /// The arguments of an inner machine, and the call that they are for.
    InnerCall,
}

impl Gatherer<'_, '_> {
    /// Adds code that runs in one go, and sees the fields and timers of `state`.
    pub fn add_code(&mut self, state: StateId, parts: &[&Code], role: Role) -> CodeId {
        let chart = self.chart;
        let is_fallible = chart.machine.output.is_some();
        let mut facts = fsm_model::Code {
            can_fail: is_fallible && role == Role::InnerCall,
            ..Default::default()
        };
        let machine = chart.inner_machine(state).map(|field| &chart.field(field).name);
        for &code in parts {
            facts.can_fail |= is_fallible && can_fail(code, role);
            if role == Role::Block && machine.is_some_and(|name| code.mentions(name)) {
                facts.drives = Some(state);
            }
            if !code.builtins.is_empty() {
                let when = match role {
                    Role::Block | Role::Expression => When::Always,
                    Role::Default => When::Perhaps,
                    Role::InnerCall => When::AnyTime,
                };
                self.add_builtins(&mut facts, state, code, when);
            }
        }
        self.facts.code.push(facts);
        CodeId::new(self.facts.code.len() - 1)
    }

    fn add_builtins(
        &mut self,
        facts: &mut fsm_model::Code,
        state: StateId,
        code: &Code,
        when: When,
    ) {
        let chart = self.chart;
        let mut raises = false;
        let mut names_timer = false;
        for builtin in &code.builtins {
            raises |= matches!(builtin, Builtin::Raise(..));
            names_timer |= builtin.timer().is_some();
            facts.reads_clock |= matches!(builtin, Builtin::Elapsed(_) | Builtin::TimeLeft(..));
        }
        if !raises && !names_timer {
            return;
        }

        let macros = if names_timer { &["raise", "restart", "cancel"][..] } else { &["raise"] };
        let mut sequence = RaiseSequence::default();
        for Call { name, arguments, when } in calls(code.tokens.clone(), macros, when) {
            if name == "raise" {
                let (cases, key) = self.cases.of_raised(chart, &self.facts, &arguments);
                sequence.push(cases, key, when);
            } else if let Some((timer, action)) =
                self.timer_call(state, code, name.span(), arguments)
            {
                let action = if name == "cancel" { TimerAction::Cancel } else { action };
                facts.timer_changes.push(TimerChange { timer, action, certainty: certainty(when) });
                // The timer's own length is evaluated again.
                let length = chart.row(timer).syntax.timer().map(|timer| &timer.length);
                if action == TimerAction::Restart && length.is_some_and(|it| it.raise().is_some()) {
                    sequence.push(self.facts.case_ids().collect(), None, When::AnyTime);
                }
            }
        }
        for raise in sequence.raises {
            facts.raises.push(RaiseId::new(self.facts.raises.len()));
            self.facts.raises.push(raise);
        }
    }

    /// The timer that a `restart!` or a `cancel!` names, and what a `restart!` would do to it.
    fn timer_call(
        &self,
        state: StateId,
        code: &Code,
        span: Span,
        arguments: TokenStream,
    ) -> Option<(RowId, TimerAction)> {
        let mut arguments = arguments.into_iter();
        let name = arguments.next()?.to_string();
        let name = code.builtins.iter().filter_map(Builtin::timer).find(|timer| **timer == name)?;
        let length: TokenStream = arguments.skip(1).collect();
        let action = match length.is_empty() {
            true => TimerAction::Restart,
            false => TimerAction::RestartWith(self.literal_length(length, span)),
        };
        Some((self.chart.find_timer(state, name)?, action))
    }

    fn literal_length(&self, tokens: TokenStream, span: Span) -> Option<Duration> {
        let length = Code::new(tokens, span, &mut Default::default());
        Some(self.in_whole_ticks(fsm_syntax::Timer { repeats: false, length }.fixed_length()?))
    }

    /// With `#[fsm(tick = …)]`, lengths round up.
    pub fn in_whole_ticks(&self, length: Duration) -> Duration {
        match self.chart.machine.attrs.tick.map(|tick| tick.as_nanos()) {
            Some(tick @ 1..) => Duration::from_nanos_u128(length.as_nanos().next_multiple_of(tick)),
            _ => length,
        }
    }
}

/// Whether code can end in an error, if its machine can fail.
fn can_fail(code: &Code, role: Role) -> bool {
    let has_value = || {
        let last = code.tokens.clone().into_iter().last();
        last.is_some_and(|last| !matches!(last, TokenTree::Punct(end) if end.as_char() == ';'))
    };
    code.may_return || role == Role::Block && has_value() || has_question_mark(code.tokens.clone())
}

/// One in a closure counts too, since tokens do not always show where a closure ends.
fn has_question_mark(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_question_mark(group.stream()),
        TokenTree::Punct(punct) => punct.as_char() == '?',
        _ => false,
    })
}

fn certainty(when: When) -> Certainty {
    match when {
        When::Always => Certainty::Once,
        When::Perhaps => Certainty::AtMostOnce,
        When::Repeatedly | When::AnyTime => Certainty::AnyNumber,
    }
}

/// The raises of some code, in an order that holds every way that it can run.
#[derive(Default)]
struct RaiseSequence {
    raises: Vec<Raise>,
    /// What the closures so far raise, which may happen after any later `raise!` too.
    floating: Vec<CaseId>,
}

impl RaiseSequence {
    fn push(&mut self, cases: Vec<CaseId>, key: Option<String>, when: When) {
        if when == When::AnyTime {
            self.floating.extend(&cases);
        }
        match certainty(when) {
            Certainty::AnyNumber => self.push_repeated(cases),
            certainty => self.raises.push(Raise { cases, key, certainty }),
        }
        if !self.floating.is_empty() {
            self.push_repeated(self.floating.clone());
        }
    }

    /// Raises that repeat next to each other may be in one loop, and so take turns.
    fn push_repeated(&mut self, more: Vec<CaseId>) {
        let last = self.raises.pop_if(|last| last.certainty == Certainty::AnyNumber);
        let mut cases = last.map_or_else(Vec::new, |last| last.cases);
        for case in more {
            insert_sorted(&mut cases, case);
        }
        self.raises.push(Raise { cases, key: None, certainty: Certainty::AnyNumber });
    }
}

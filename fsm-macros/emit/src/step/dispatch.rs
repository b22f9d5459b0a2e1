//! The Pick phase: one descent through the active states, in which children try their rows first.
//!
//! A row that fires alone runs in its arm and returns. One that may fire with rows of other
//! regions is only noted there, and runs after the descent.

use fsm_model::{ROOT, RowId, Trigger};
use proc_macro2::TokenStream;

use super::arms::{Arm, deciding_links, is_possible, require, try_in_order};
use super::transition::run_row;
use super::{concurrent, conditions, deferral, inner, observers, routes};
use crate::code::{Access, Frame, Test, use_bindings};
use crate::plan::{Plan, generated};
use crate::{inline, when};

/// What is offered to the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Event,
    Error,
    Condition,
    Done,
}

impl Subject {
    fn triggers(self, trigger: &Trigger) -> bool {
        matches!(
            (self, trigger),
            (Self::Event, Trigger::Event(_))
                | (Self::Error, Trigger::Error)
                | (Self::Condition, Trigger::Condition)
                | (Self::Done, Trigger::Done)
        )
    }
}

/// `__poll` for conditions, `__complete` for `done` and `__recover` for errors.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let layout = &plan.layout;
    let function = |name, params: TokenStream, subject, unpicked: TokenStream| {
        let picking = pick(plan, subject);
        let ignored = plan.ok(quote!(__fsm::Outcome::Ignored));
        let output = plan.result(quote!(__fsm::Outcome));
        let body = quote!(#picking #unpicked #ignored);
        let function =
            plan.private(name, &plan.generics.call, quote!(&mut self, #params), output, body);
        let inline = inline(plan.inlining.settling);
        quote!(#inline #function)
    };
    let id = &plan.names.id;
    let error = plan.error_type();
    let poll = when(layout.has_conditions, || {
        function("__poll", conditions::param(plan), Subject::Condition, quote!())
    });
    let complete = when(layout.has_done, || {
        function("__complete", quote!(done: #id,), Subject::Done, quote!())
    });
    let recover = when(layout.catches, || {
        function("__recover", quote!(error: #error,), Subject::Error, quote!(step.give_up(error);))
    });
    let test = conditions::test_function(plan);
    let deferral = deferral::functions(plan);
    quote!(#poll #test #complete #recover #deferral)
}

/// The body of the function that offers `event` to the active states, and gives the outcome.
pub fn dispatch<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let frame = &Frame::method(plan, Access::Write);
    let heard = observers::event(frame);
    let picking = is_heeded(frame).then(|| match plan.uses_routes() {
        true => routes::pick(plan),
        false => pick(plan, Subject::Event),
    });
    let unheeded = observers::ignored(frame);
    let ignored = plan.ok(quote!(__fsm::Outcome::Ignored));
    quote!(#heard #picking #unheeded #ignored)
}

/// Whether the machine has not finished, and `event` is not an internal one from outside.
pub fn is_heeded(frame: &Frame) -> Test {
    let plan = frame.plan;
    let owner = &plan.names.event;
    let names = plan
        .chart
        .internal_events
        .iter()
        .map(|event| generated(&plan.chart.events[event.index()].ident));
    let is_forged = match plan.chart.internal_events.is_empty() {
        true => Test::No,
        false => Test::If(quote!(
            (sender.is_outside() && __fsm::matches!(event, #(#owner::#names { .. })|*))
        )),
    };
    frame.is_finished().or(is_forged).negated()
}

/// Whether a row is only noted when it is picked.
pub fn is_noted(plan: &Plan, id: RowId) -> bool {
    plan.chart[id].is_concurrent
        || plan.chart[id].defers() && !plan.layout.defers_directly(plan.chart, id)
}

/// Returns if any row that the subject triggers fires.
fn pick<'p>(plan: &'p Plan<'p>, subject: Subject) -> TokenStream {
    let chart = plan.chart;
    let frame = Frame::method(plan, Access::Write);
    let mut noted = Vec::new();
    for state in chart.subtree(ROOT).iter() {
        let is_wanted = |&&id: &&RowId| subject.triggers(&chart[id].trigger) && is_noted(plan, id);
        noted.extend(chart[state].rows.iter().filter(is_wanted));
    }
    let shares_event = subject == Subject::Event && inner::any_shares_events(plan);

    // Testing another row's guard borrows the whole machine, so such a poll binds nothing.
    let is_unbound = subject == Subject::Condition && plan.conditions.tested().next().is_some();
    let descent = &mut Descent { subject, is_unbound, may_be_closed: false };
    let mut matching = if is_unbound {
        let state = &plan.names.state;
        let matching = descent.state(&frame);
        quote!(if let __fsm::Running(_) = self.#state { #matching })
    } else {
        frame.if_running(&mut |frame| descent.state(frame))
    };
    if noted.is_empty() && !shares_event {
        return matching;
    }
    if shares_event {
        matching = [inner::offer_copies(&frame), matching].into_iter().collect();
    }
    concurrent::around(&frame, &noted, shares_event, matching)
}

struct Descent {
    subject: Subject,
    is_unbound: bool,
    /// A row in the state at hand or below it can have been picked without returning.
    may_be_closed: bool,
}

impl Descent {
    /// Tries the rows of the frame's state, after those of its active descendants.
    fn state<'p>(&mut self, frame: &Frame<'p>) -> TokenStream {
        let plan = frame.plan;
        let beside = std::mem::take(&mut self.may_be_closed);
        let is_unbound = self.is_unbound;
        let visit = &mut |child: &Frame<'p>| self.state(child);
        let mut statements =
            if is_unbound { frame.for_children_unbound(visit) } else { frame.for_children(visit) };
        if self.subject == Subject::Event {
            statements.extend(inner::offer(frame));
            self.may_be_closed |= inner::shares_events(plan, frame.state);
        }

        let mut arms = Vec::new();
        for (id, row) in
            plan.chart.rows_of(frame.state).filter(|(_, row)| self.subject.triggers(&row.trigger))
        {
            let mut links = Vec::new();
            if row.trigger == Trigger::Done {
                let state = plan.id(row.source);
                links.push(quote!(__fsm::matches!(done, #state)));
            }
            arms.extend(row_arms(frame, id, links, self.may_be_closed));
            self.may_be_closed |= is_noted(plan, id);
        }
        // The machine's own `done` is never sent.
        if self.subject != Subject::Done || frame.state != ROOT {
            statements.extend(reborrowing(plan, try_in_order(frame, &arms)));
        }
        self.may_be_closed |= beside;
        statements
    }
}

/// Gives a large table's statements borrows of the context of their own. The borrow checker's time
/// grows with the square of the loans that are made from one local.
pub fn reborrowing(plan: &Plan, statements: TokenStream) -> TokenStream {
    const FEW_ROWS: usize = 200;
    if plan.chart.rows.len() <= FEW_ROWS || statements.is_empty() {
        return statements;
    }
    let mut loans = TokenStream::new();
    for (param, name) in plan.machine.params.iter().zip(&plan.names.context) {
        if let syn::Type::Reference(syn::TypeReference { mutability, lifetime: None, .. }) =
            &param.ty
        {
            loans.extend(quote!(let #name = &#mutability *#name; let _ = &#name;));
        }
    }
    quote!({ #loans #statements })
}

/// The arms of rows that nothing before them can have closed.
pub fn open_arms(frame: &Frame, rows: &[RowId]) -> Vec<Arm> {
    let mut arms = Vec::new();
    rows.iter().for_each(|&row| arms.append(&mut row_arms(frame, row, Vec::new(), false)));
    arms
}

/// A row's arm after these first `links`, and one more to tell that its guard has failed.
fn row_arms(
    frame: &Frame,
    id: RowId,
    mut links: Vec<TokenStream>,
    may_be_closed: bool,
) -> Vec<Arm> {
    let plan = frame.plan;
    let row = &frame.plan.chart[id];
    let syntax = plan.chart.row(id).syntax;
    let is_noted = is_noted(plan, id);
    // Leaving an arm would move what its pattern binds, and later states still need the event.
    let stays_in_guard = is_noted && !syntax.trigger_bindings().is_empty();
    if may_be_closed || stays_in_guard {
        links.push(concurrent::is_open(plan, row.source));
    }
    require(&mut links, is_possible(frame, id));
    links.extend(concurrent::can_win(plan, id).filter(|_| !row.is_condition()));
    let before_guard = links.clone();
    links.extend(match row.is_condition() {
        true => conditions::links(frame, id),
        false => deciding_links(frame, id, false),
    });

    let mut body = if is_noted {
        concurrent::note(plan, id)
    } else if row.defers() {
        [observers::deferred(plan, id), deferral::defer(plan)].into_iter().collect()
    } else {
        let outcome =
            if row.transitions.is_empty() { quote!(Handled) } else { quote!(Transitioned) };
        let outcome = plan.ok(quote!(__fsm::Outcome::#outcome));
        let fired = conditions::note_fired(plan, id);
        let run = run_row(frame, id);
        quote!(#fired #run return #outcome;)
    };
    if stays_in_guard {
        links.push(quote!({ #body false }));
        body = quote!(__fsm::interrupted());
    }
    // The rows of a chain share a pattern, and a noted row runs elsewhere.
    if is_noted || row.else_of.is_some() || plan.chart.chain(id).nth(1).is_some() {
        // Noting a row moves what its guard binds.
        let unmoved = if is_noted { syntax.trigger_bindings() } else { syntax.bindings() };
        body = [use_bindings(plan, &unmoved), body].into_iter().collect();
    }

    let mut arms = vec![Arm { row: id, links, body }];
    if syntax.guard.is_some() && !row.is_condition() && plan.is_observed("refused") {
        let mut links = before_guard;
        let refused = observers::row(frame, "refused", id);
        links.push(quote!({ #refused false }));
        let uses = use_bindings(plan, &syntax.trigger_bindings());
        arms.push(Arm { row: id, links, body: quote!(#uses __fsm::interrupted()) });
    }
    arms
}

//! Rows of several regions that fire in one step: all exits, then all actions, then all entries.
//!
//! Each region has a local with the row that won there. Other locals carry a row's bindings and its
//! target's values from one phase to the next.

use fsm_model::{ROOT, Row, RowId, StateId, Trigger};
use fsm_syntax::Binding;
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::opened::Opened;
use super::transition::{Way, act_with_moved, announce, enter, exits, for_choice, stay, values};
use super::{conditions, deferral, observers};
use crate::code::{Frame, action, use_bindings};
use crate::plan::Plan;
use crate::{at, ident, when};

/// A row, with the transition that it takes if it has any.
#[derive(Clone, Copy)]
struct Pick<'p> {
    row: RowId,
    way: Option<Way<'p>>,
}

impl<'p> Pick<'p> {
    fn all(plan: &'p Plan<'p>, row: RowId) -> Vec<Self> {
        let mut picks: Vec<_> =
            Way::all(plan, row).map(|way| Self { row, way: Some(way) }).collect();
        picks.extend(
            (picks.is_empty() && !plan.chart[row].defers()).then_some(Self { row, way: None }),
        );
        picks
    }

    /// Its variant of `__Pick`.
    fn name(self, plan: &Plan) -> Ident {
        let row = plan.row_name(self.row);
        match self.way.filter(|_| plan.chart[self.row].chooses()) {
            Some(way) => ident(&format!("{row}Option{}", way.choice + 1)),
            None => row,
        }
    }

    fn carrier(self, plan: &Plan, what: &str) -> Ident {
        ident(&format!("{what}_of_{}", self.name(plan)))
    }
}

/// The local with the pick that won in a row's region.
fn winner(plan: &Plan, row: RowId) -> Ident {
    plan.names.about("pick_in", plan.chart.enclosing_region(plan.chart[row].source))
}

/// The bindings that a row's action or values use.
fn carried(plan: &Plan, row: RowId) -> Vec<Binding> {
    let syntax = plan.chart.row(row).syntax;
    let code = syntax.running_code();
    let mut bindings = syntax.bindings();
    // What a guard binds lives until the action even if it is unused, as a lock must.
    bindings.retain(|Binding { name, .. }| {
        is_from_guard(plan, row, name) || code.iter().any(|code| code.mentions(name))
    });
    bindings
}

fn is_from_guard(plan: &Plan, row: RowId, name: &Ident) -> bool {
    let guard = plan.chart.row(row).syntax.guard.as_ref();
    guard.is_some_and(|guard| guard.bindings.iter().any(|binding| binding.name == *name))
}

/// Whether nothing in a state has picked a row.
pub fn is_open(plan: &Plan, state: StateId) -> TokenStream {
    let id = plan.id(state);
    if state == ROOT { quote!(picks.is_empty()) } else { quote!(picks.is_open(#id)) }
}

/// The statement that hides the later rows of a state, and those of its ancestors.
pub fn close(plan: &Plan, state: StateId) -> TokenStream {
    let id = plan.id(state);
    if state == ROOT { quote!(picks.close_all();) } else { quote!(picks.close(#id);) }
}

/// The link that spares a row's `let` guard, which may take something, if an earlier region's row
/// has won its states. There is none if the guard still decides whether another row gets its turn.
pub fn can_win(plan: &Plan, id: RowId) -> Option<TokenStream> {
    let chart = plan.chart;
    let row = &plan.chart[id];
    let has_let = chart.row(id).syntax.has_let();
    if !row.is_concurrent || !has_let {
        return None;
    }
    let first_exited =
        |row: &Row| row.transitions.iter().map(|to| chart.within(to.slot).start).max();
    let first = first_exited(row)?;
    let shares_trigger = |other: &Row| match (&row.trigger, &other.trigger) {
        (Trigger::Event(own), Trigger::Event(others)) if chart.declares_events() => {
            chart.matched(own).iter().any(|event| chart.matched(others).contains(event))
        }
        (own, others) => own == others,
    };
    // A state outside the regions holds the winner too, which hides its rows.
    let has_rival = chart.lineage(row.source).any(|state| {
        chart.enclosing_region(state) != ROOT
            && chart.rows_of(state).any(|(other_id, other)| {
                (state != row.source || other_id > id)
                    && shares_trigger(other)
                    && first_exited(other).is_none_or(|its_first| its_first > first)
            })
    });
    let first = plan.id(first);
    (!has_rival).then(|| quote!(picks.can_leave(#first)))
}

/// Notes that a row matches, and resolves it against those before it.
pub fn note<'p>(plan: &'p Plan<'p>, id: RowId) -> TokenStream {
    let row = &plan.chart[id];
    let close = close(plan, row.source);
    if row.defers() {
        let record = observers::deferred(plan, id);
        return quote!(#close #record picks.stay(__fsm::Outcome::Deferred););
    }
    let mut values = Vec::new();
    for Binding { name, .. } in carried(plan, id) {
        let copy = quote_spanned!(at(name.span())=> __fsm::Shared::share(&#name));
        values.push(if is_from_guard(plan, id, &name) { quote!(#name) } else { copy });
    }
    let win = |pick: Pick| {
        let winner = winner(plan, id);
        let name = pick.name(plan);
        let bindings = pick.carrier(plan, "bindings");
        let carry = when(!values.is_empty(), || quote!(#bindings = __fsm::Some((#(#values,)*));));
        let fired = conditions::note_fired(plan, id);
        quote!(#winner = __fsm::Some(__Pick::#name); #carry #fired)
    };
    if row.transitions.is_empty() {
        let win = win(Pick { row: id, way: None });
        return quote!(#close #win picks.stay(__fsm::Outcome::Handled););
    }
    let resolve = for_choice(plan, id, &mut |way| {
        let exited = plan.chart.within(way.transition.slot);
        let first = plan.id(exited.start);
        let last = plan.id(StateId::new(exited.end.index() - 1));
        let win = win(Pick { row: id, way: Some(way) });
        quote!(if picks.leave(#first, #last) { #win })
    });
    quote!(#close #resolve)
}

/// Declares what `picking` notes the rows in, and then runs them or defers the event.
pub fn around(frame: &Frame, rows: &[RowId], has_inner: bool, picking: TokenStream) -> TokenStream {
    let plan = frame.plan;
    let region_of = |pick: &Pick| plan.chart.enclosing_region(plan.chart[pick.row].source);
    let mut picks: Vec<Pick> = Vec::new();
    for &row in rows {
        for pick in Pick::all(plan, row) {
            picks.insert(picks.partition_point(|other| region_of(other) <= region_of(&pick)), pick);
        }
    }
    let regions: Vec<_> = picks.chunk_by(|a, b| region_of(a) == region_of(b)).collect();

    let names = picks.iter().map(|pick| pick.name(plan));
    let declared = when(!picks.is_empty(), || quote!(enum __Pick { #(#names),* }));
    let winners = regions.iter().map(|picks| winner(plan, picks[0].row));
    let bindings = picks.iter().filter(|pick| !carried(plan, pick.row).is_empty());
    let bindings = bindings.map(|pick| pick.carrier(plan, "bindings"));

    let outcome = plan.ok(if has_inner { quote!(picks.total()) } else { quote!(picks.outcome) });
    let run = when(!picks.is_empty(), || {
        let phases = phases(frame, &picks, &regions);
        quote!(if picks.any_row_runs() { step.commit(); #phases return #outcome; })
    });
    let taken = when(has_inner, || {
        let outcome = plan.ok(quote!(picks.inner));
        quote!(if !__fsm::matches!(picks.inner, __fsm::Outcome::Ignored) { return #outcome; })
    });
    let defer = when(
        plan.layout.defers && rows.iter().any(|&row| plan.chart[row].defers()),
        || {
            let has_room = deferral::has_room(plan);
            let defer = deferral::defer(plan);
            quote!(if __fsm::matches!(picks.outcome, __fsm::Outcome::Deferred) && #has_room { #defer })
        },
    );
    quote! {
        #declared
        let mut picks = __fsm::Picks::NONE;
        #(let mut #winners = __fsm::None;)*
        #(let mut #bindings = __fsm::None;)*
        #picking
        #run
        #taken
        #defer
    }
}

fn phases<'p>(frame: &Frame<'p>, picks: &[Pick<'p>], regions: &[&[Pick<'p>]]) -> TokenStream {
    let plan = frame.plan;
    let source = |pick: Pick| plan.chart[pick.row].source;
    let any_moves = picks.iter().any(|pick| !plan.chart.row(pick.row).moved.is_empty());
    let opened = any_moves.then(|| Opened::new(frame, picks.iter().map(|&pick| source(pick))));
    let acting = opened.as_ref().map_or(frame, |opened| &opened.frame);

    let mut statements = TokenStream::new();
    for picks in regions.iter().rev() {
        let exit = |pick: Pick| {
            pick.way.map(|way| exits(&frame.at(source(pick)), way)).unwrap_or_default()
        };
        statements.extend(phase(plan, picks, exit));
    }
    statements.extend(opened.as_ref().map(Opened::open));
    for pick in picks.iter().filter(|pick| pick.way.is_some_and(|way| !way.given(plan).is_empty()))
    {
        let values = pick.carrier(plan, "values");
        statements.extend(quote!(let mut #values = __fsm::None;));
    }
    for picks in regions {
        statements.extend(phase(plan, picks, |pick| act(&acting.at(source(pick)), pick)));
    }
    for picks in regions {
        statements.extend(phase(plan, picks, |pick| {
            let Some(way) = pick.way else { return TokenStream::new() };
            let locals = way.value_locals(plan);
            let values = pick.carrier(plan, "values");
            let take = when(
                !locals.is_empty(),
                || quote!(let (#(#locals,)*) = __fsm::present(#values.take());),
            );
            let enter = opened
                .as_ref()
                .map_or_else(|| enter(&frame.at(source(pick)), way), |opened| opened.enter(way));
            quote!(#take #enter)
        }));
    }
    statements.extend(opened.as_ref().map(Opened::put_back));
    statements
}

/// Runs `write`'s statements for the pick that won in one region.
fn phase<'p>(
    plan: &Plan,
    picks: &[Pick<'p>],
    write: impl Fn(Pick<'p>) -> TokenStream,
) -> TokenStream {
    let mut arms = TokenStream::new();
    for &pick in picks {
        let name = pick.name(plan);
        let body = write(pick);
        let attrs = plan.chart.row(pick.row).syntax.attrs.except(&["doc"]);
        arms.extend(when(
            !body.is_empty(),
            || quote!(#(#attrs)* __fsm::Some(__Pick::#name) => { #body }),
        ));
    }
    let winner = winner(plan, picks[0].row);
    when(!arms.is_empty(), || quote!(match #winner { #arms _ => {} }))
}

/// A row's action and values, with its bindings in scope again.
fn act(frame: &Frame, pick: Pick) -> TokenStream {
    let plan = frame.plan;
    let carried = carried(plan, pick.row);
    let mut statements = when(!carried.is_empty(), || {
        let names = carried.iter().map(
            |Binding { name, is_mut }| if *is_mut { quote!(mut #name) } else { quote!(#name) },
        );
        let bindings = pick.carrier(plan, "bindings");
        let uses = use_bindings(plan, &carried);
        quote!(let (#(#names,)*) = __fsm::present(#bindings.take()); #uses)
    });
    let Some(way) = pick.way else {
        statements.extend(stay(frame, pick.row));
        return statements;
    };
    statements.extend(announce(frame, way));
    if plan.chart.row(pick.row).moved.is_empty() {
        statements.extend([action(frame, pick.row), values(frame, way)]);
    } else {
        statements.extend(act_with_moved(frame, way, &|field| {
            let local = plan.names.owned_field("old", field);
            quote!(__fsm::present(#local.take()))
        }));
    }
    let locals = way.value_locals(plan);
    let values = pick.carrier(plan, "values");
    statements.extend(when(!locals.is_empty(), || quote!(#values = __fsm::Some((#(#locals,)*));)));
    statements
}

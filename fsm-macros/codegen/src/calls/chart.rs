//! `CHART`: the table as static data.
//!
//! It spells states with the rows' own tokens, which is how an editor finds and renames them there.

use fsm_emit::plan::{Plan, plain};
use fsm_emit::{concat, number, option, when};
use fsm_model::{Kind, ROOT, RowId, StateId, TransitionKind};
use fsm_syntax::{History, Place, Target, Trigger, text};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

/// A table with more rows than this lists its plain rows in short.
const FEW_ROWS: usize = 32;

pub fn chart_const(plan: &Plan) -> TokenStream {
    let id = &plan.names.id;
    let name = plain(&plan.machine.name);
    let states = plan.chart.ids().map(|state| state_data(plan, state));
    let alias = when(plan.has_hints || plan.chart.rows.len() > FEW_ROWS, || quote!(type S = #id;));
    let mut rows = rows_data(plan);
    if plan.has_hints {
        let lines = plan.chart.row_ids().map(|row| number(plan.chart.facts[row].line));
        rows = quote!(c::locate(__fsm::file!(), [#(#lines),*], #rows));
    }
    rows = quote!(&c::number(#rows));
    let chart = if plan.chart.rows.len() <= FEW_ROWS {
        quote!(&c::chart(#name, &[#(#states),*], #rows))
    } else {
        // After a loop, rustc no longer makes a call's value static by itself. It evaluates the
        // constants of a generic function only once they are needed, which a check seldom does.
        quote! {
            const fn __chart<__Lazy>() -> &'static __fsm::Chart {
                const { &c::chart(#name, const { &[#(#states),*] }, const { #rows }) }
            }
            __chart::<()>()
        }
    };
    quote! {
        const CHART: &'static __fsm::Chart = {
            use __fsm::describe as c;
            #alias
            #chart
        };
    }
}

/// The position of a state. Its name would only be a hint for editors.
fn position(plan: &Plan, name: &Ident) -> TokenStream {
    match plan.chart.find(name).filter(|_| !plan.has_hints) {
        Some(state) => number(state.index() - 1).into_token_stream(),
        None => quote!(S::#name as usize),
    }
}

/// An array of all rows. Spelt out, they would take half of a large table's build time, so there a
/// loop makes those that are only `Source + event => Target`.
fn rows_data(plan: &Plan) -> TokenStream {
    let chart = plan.chart;
    if chart.rows.len() <= FEW_ROWS {
        let rows = chart.row_ids().map(|row| match plain_row(plan, row) {
            Some((text, source, event, target)) => {
                let source = position(plan, source);
                let target = position(plan, target);
                quote!(c::plain(#text, #source, #event, #target))
            }
            None => row_data(plan, row),
        });
        return quote!([#(#rows),*]);
    }
    let mut short = TokenStream::new();
    let mut others = TokenStream::new();
    for row in chart.row_ids() {
        if let Some((text, source, event, target)) = plain_row(plan, row) {
            short.extend(quote!((#text, S::#source, #event, S::#target),));
        } else {
            let position = number(row.index());
            let data = row_data(plan, row);
            let any = plan.names.of(StateId::new(1));
            short.extend(quote!(("", S::#any, "", S::#any),));
            others.extend(quote!(__rows[#position] = #data;));
        }
    }
    let count = number(chart.rows.len());
    quote!({
        let __short = [#short];
        let (mut __rows, mut __at) = ([c::plain("", 0, "", 0); #count], 0);
        while __at < #count {
            let __row = __short[__at];
            __rows[__at] = c::plain(__row.0, __row.1 as usize, __row.2, __row.3 as usize);
            __at += 1;
        }
        #others
        __rows
    })
}

/// The text, source, event and target of a row that has nothing more.
fn plain_row<'p>(plan: &Plan<'p>, id: RowId) -> Option<(String, &'p Ident, String, &'p Ident)> {
    let row = &plan.chart[id];
    let tokens = plan.chart.row(id);
    let (Trigger::Event(pattern), Target::To(places)) =
        (&tokens.syntax.trigger, &tokens.syntax.target)
    else {
        return None;
    };
    let [Place { name, history: None, .. }] = &places[..] else {
        return None;
    };
    let is_plain = row.source != ROOT
        && row.else_of.is_none()
        && tokens.syntax.guard.is_none()
        && !row.transitions.is_empty();
    is_plain.then(|| {
        let event = match &**pattern {
            // Without the source positions that `text` asks the compiler for.
            syn::Pat::Ident(syn::PatIdent {
                by_ref: None,
                mutability: None,
                subpat: None,
                ident,
                ..
            }) => ident.to_string(),
            _ => text(pattern),
        };
        (tokens.syntax.text(tokens.source_name), tokens.source_name, event, name)
    })
}

fn state_data(plan: &Plan, state: StateId) -> TokenStream {
    let node = &plan.chart[state];
    let name = plain(plan.names.of(state));
    let kind = match node.kind {
        Kind::Atomic => quote!(Atomic),
        Kind::Compound => quote!(Compound),
        Kind::Parallel => quote!(Parallel),
        Kind::Final => quote!(Final),
    };
    let parent = position(plan, plan.names.of(node.parent));
    let mut data = match node.parent {
        ROOT => quote!(c::state(#name, c::#kind)),
        _ => quote!(c::child(#parent, #name, c::#kind)),
    };
    if plan.chart[node.parent].initial == state && !plan.chart.is_region(state) {
        data = quote!(c::initial(#data));
    }
    if node.accept {
        data = quote!(c::accept(#data));
    }
    if let Some(machine) =
        plan.chart.inner_machine(state).map(|field| text(&plan.chart.field(field).ty))
    {
        data = quote!(c::holding(#machine, #data));
    }
    data
}

fn row_data(plan: &Plan, id: RowId) -> TokenStream {
    let row = &plan.chart[id];
    let tokens = plan.chart.row(id);
    let syntax = tokens.syntax;
    let source = tokens.source_name;
    let written = syntax.text(source);
    let source = option((row.source != ROOT).then(|| position(plan, source)));
    let (trigger, detail) = match &syntax.trigger {
        Trigger::Condition => (quote!(Condition), None),
        Trigger::Done(_) => (quote!(Done), None),
        Trigger::Event(pattern) => (quote!(Event), Some(text(pattern))),
        Trigger::Error(pattern) => (quote!(Error), Some(text(pattern))),
        Trigger::Timer(timer) if timer.repeats => (quote!(Every), Some(text(&timer.length))),
        Trigger::Timer(timer) => (quote!(After), Some(text(&timer.length))),
    };
    let detail = when(detail.is_some(), || quote!((#detail)));
    let guard = option(syntax.guard.as_ref().map(|guard| text(&guard.code)));
    let target = target_data(plan, id);
    let mut data = quote!(c::row(#written, #source, c::#trigger #detail, #guard, c::#target));
    if row.else_of.is_some() {
        data = quote!(c::otherwise(#data));
    }
    if let Some((_, slot)) = plan.layout.timer(id) {
        let slot = number(slot);
        data = quote!(c::timed(#slot, #data));
    }
    data
}

fn target_data(plan: &Plan, id: RowId) -> TokenStream {
    let row = &plan.chart[id];
    let syntax = plan.chart.row(id).syntax;
    let places = syntax.destinations().into_iter().map(|places| destination_data(plan, places));
    match (&syntax.target, row.transitions.first().map(|transition| transition.kind)) {
        (Target::Defer(_), _) => quote!(Defer),
        // It has no target, or one with an error.
        (_, None) => quote!(Stay),
        (Target::Choice { roll, options }, _) => {
            let kind = if roll.is_some() { quote!(Weighted) } else { quote!(Best) };
            let scores = options.iter().map(|(score, _)| text(score));
            quote!(#kind(&[#((#scores, #places)),*]))
        }
        (_, Some(TransitionKind::Replace)) => quote!(To(#(#places)*)),
        (_, Some(TransitionKind::Push)) => quote!(Push(#(#places)*)),
        (_, Some(TransitionKind::Pop)) => quote!(Pop),
    }
}

fn destination_data(plan: &Plan, places: &[Place]) -> TokenStream {
    let each = places.iter().map(|Place { name, history, .. }| {
        let state = position(plan, name);
        match history {
            None => quote!(c::State(#state)),
            Some(History::Shallow) => quote!(c::History(#state)),
            Some(History::Deep) => quote!(c::DeepHistory(#state)),
        }
    });
    if places.len() == 1 { concat(each) } else { quote!(c::Fork(&[#(#each),*])) }
}

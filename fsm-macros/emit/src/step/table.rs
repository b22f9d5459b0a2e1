//! Lookup tables in place of `match`, for a machine that runs no user code and has no regions.

use fsm_model::{EventId, Outcome, ROOT, Slot, StateId};
use fsm_syntax::{Events, constants, text};
use proc_macro2::{Literal, TokenStream};
use syn::{Fields, Pat};

use crate::code::use_bindings;
use crate::plan::{Plan, generated};
use crate::{number, when};

/// Past this many states times events, a table would crowd the cache and slow the build.
const MAX_STEPS: usize = 1 << 15;
/// What the runtime's `Packed` can hold.
const PACKED_STATES: usize = 16;
const BYTES: usize = 256;

/// The size of a machine's table.
struct Table {
    /// Each leaf is one configuration, and they are numbered in this order.
    leaves: Vec<StateId>,
    events: usize,
}

impl Table {
    /// The machine's table, if it can have one.
    fn of(plan: &Plan) -> Option<Self> {
        let chart = plan.chart;
        let machine = plan.machine;
        let is_bare = plan.layout.is_listed_with_numbers()
            && plan.layout.runs_no_code
            && !(plan.options.traces
                || plan.layout.settles()
                || plan.is_fallible()
                || machine.is_async)
            && chart.internal_events.is_empty()
            && !chart.has_gaps;
        let events = is_bare.then(|| countable_events(plan))??;
        let leaves: Vec<_> = plan.leaves().collect();
        (1..=MAX_STEPS).contains(&(leaves.len() * events)).then_some(Self { leaves, events })
    }

    fn is_packed(&self) -> bool {
        self.leaves.len() <= PACKED_STATES && self.events <= BYTES
    }

    /// A cell: the number of the next leaf, or why there is no transition.
    fn cell(&self, (leaf, outcome): (StateId, Outcome)) -> TokenStream {
        let next =
            Literal::u16_suffixed(self.leaves.partition_point(|&earlier| earlier < leaf) as u16);
        match outcome {
            Outcome::Transitioned => quote!(#next),
            Outcome::Handled => quote!(__HANDLED),
            _ => quote!(__IGNORED),
        }
    }
}

/// How many values the event type has, if they can be listed.
fn countable_events(plan: &Plan) -> Option<usize> {
    if let Events::Outside { ty, .. } = &plan.machine.events {
        return (text(ty) == "u8").then_some(BYTES);
    }
    let are_units = plan.chart.events.iter().all(|event| matches!(event.fields, Fields::Unit));
    let are_plain = plan.machine.rows.iter().filter_map(|row| row.pattern()).all(is_plain);
    (are_units && are_plain).then_some(plan.chart.events.len())
}

/// Whether a trigger holds only names that the chart has checked, so rustc need not see it.
fn is_plain(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) => true,
        Pat::Ident(name) => name.subpat.is_none(),
        Pat::Paren(paren) => is_plain(&paren.pat),
        Pat::Or(or) => or.cases.iter().all(is_plain),
        _ => false,
    }
}

pub fn is_packed(plan: &Plan) -> bool {
    Table::of(plan).is_some_and(|table| table.is_packed())
}

/// The body of `__handle`, if the machine is a table.
pub fn table_step(plan: &Plan) -> Option<TokenStream> {
    Table::of(plan)?;
    let state = &plan.names.state;
    Some(quote! {
        let mut outcome = __fsm::Outcome::Ignored;
        if let __fsm::Some(next) = __TABLE.step(__fsm::Tabled::number(self), Self::__column(event)) {
            (self.#state, outcome) = (__fsm::Running(next.0), next.1);
        }
        if let __fsm::Outcome::Ignored = outcome {
            sender.give_back(event);
        }
        outcome
    })
}

/// `__column`: the place of an event in the table.
pub fn column_function(plan: &Plan) -> TokenStream {
    let owner = &plan.names.event;
    let events = &plan.chart.events;
    when(Table::of(plan).is_some(), || {
        let names = events.iter().map(|event| generated(&event.ident));
        let numbers = (0..events.len()).map(number);
        let column = match events.iter().all(|event| event.discriminant.is_none()) {
            true => quote!(event as usize),
            false => quote!(match event { #(#owner::#names => #numbers,)* }),
        };
        let event = plan.event_type();
        quote!(#[inline(always)] fn __column(event: #event) -> usize { #column })
    })
}

/// `__TABLE`, and `__PACKED` if the machine is small. The linker drops what no call uses.
pub fn table_items(plan: &Plan) -> TokenStream {
    let Some(table) = Table::of(plan) else {
        return TokenStream::new();
    };
    let states = number(table.leaves.len());
    let events = number(table.events);
    let steps = if plan.chart.declares_events() {
        declared_steps(plan, &table)
    } else {
        byte_steps(plan, &table)
    };
    let ty = plan.slot_type(Slot::Child(ROOT));
    let values = table.leaves.iter().map(|&leaf| plan.pattern(Slot::Child(ROOT), leaf));
    let packed = when(
        table.is_packed(),
        || quote!(static __PACKED: __fsm::Packed<#events> = __fsm::Packed::new(&__STEPS);),
    );
    quote! {
        const __STEPS: __fsm::Steps<#states, #events> = {
            use __fsm::{HANDLED as __HANDLED, IGNORED as __IGNORED};
            #steps
        };
        static __TABLE: __fsm::Table<#ty, #states, #events> = __fsm::Table::new(&[#(#values),*], &__STEPS);
        #packed
    }
}

fn declared_steps(plan: &Plan, table: &Table) -> TokenStream {
    let lines = (0..table.events).map(EventId::new).map(|event| {
        let cells = table.leaves.iter().map(|&leaf| table.cell(plan.chart.leaf_after(leaf, event)));
        quote!([#(#cells),*])
    });
    // Naming the rows' own tokens lets an editor find and rename the events there.
    let mut names = Vec::new();
    for pattern in plan.machine.rows.iter().filter_map(|row| row.pattern()) {
        names.append(&mut constants(pattern));
    }
    let ty = &plan.names.event;
    let links = when(plan.options.for_editor, || quote!(#(let _ = #ty::#names;)*));
    quote!(#links [#(#lines),*])
}

/// Only rustc knows which bytes a pattern matches, so it tries them all.
fn byte_steps(plan: &Plan, table: &Table) -> TokenStream {
    let chart = plan.chart;
    let cells = table.leaves.iter().map(|&leaf| {
        let arms = chart.rows_tried(leaf).into_iter().filter_map(|row| {
            let syntax = chart.row(row).syntax;
            let attrs = syntax.attrs.except(&["doc"]);
            let pattern = syntax.pattern()?;
            let uses = use_bindings(plan, &syntax.trigger_bindings());
            let cell = table.cell(chart.leaf_after_row(leaf, row));
            // With a guard, rustc does not call a pattern that an earlier one covers unreachable.
            let guard = plan.hint(|| quote!(if true));
            Some(quote!(#(#attrs)* #pattern #guard => { #uses #cell }))
        });
        quote!(match event { #(#arms)* _ => __IGNORED })
    });
    let states = number(table.leaves.len());
    let bytes = number(BYTES);
    quote! {
        let mut steps = [[0; #states]; #bytes];
        let mut byte = 0;
        while byte < #bytes {
            let event = byte as u8;
            steps[byte] = [#(#cells),*];
            byte += 1;
        }
        steps
    }
}

//! The names under which a save knows the machine's states, fields and timers.

use std::collections::HashMap;

use fsm_model::{ROOT, RowId, Slot, StateId};
use fsm_syntax::{Row, Target, text};
use proc_macro2::TokenStream;

use super::options::SerdeOptions;
use super::records::Record;
use crate::plan::{Plan, plain};
use crate::{number, option};

/// `impl Saved for Machine { const SCHEMA: &Schema = …; }`
pub fn schema(plan: &Plan, records: &[Record]) -> TokenStream {
    let chart = plan.chart;
    let mut names = vec!["_".to_owned()];
    let mut aliases = Vec::new();
    for state in chart.ids() {
        let tokens = chart.state(state);
        let mut own = SerdeOptions::new(&tokens.attrs.plain).names(plain(&tokens.name));
        let position = plan.position(state);
        aliases.extend(own.drain(1..).map(|alias| quote!((#alias, #position))));
        names.append(&mut own);
    }
    let state_names = &names[1..];
    let tag = option(SerdeOptions::new(&plan.machine.attrs.plain).value("tag"));
    let owners = records.iter().map(|record| owner(plan, record.state));
    let owner_names = records.iter().map(|record| &names[record.state.index()]);
    let optional = optional_fields(plan, records);
    let timers = timers(plan, &names);
    let watches = watches(plan).map(|(state, slot)| (owner(plan, state), number(slot)));
    let watches = watches.map(|(state, slot)| quote!((#state, #slot)));
    let pushed =
        chart.ids().filter(|&state| chart[state].is_pushed).map(|state| plan.position(state));
    let header = plan.impl_header(Some(quote!(__fsm::save::Saved)));
    quote! {
        #header {
            const SCHEMA: &'static __fsm::save::Schema = &__fsm::save::Schema {
                chart: <Self as __fsm::Machine>::CHART,
                names: &[#(#state_names),*],
                aliases: &[#(#aliases),*],
                tag: #tag,
                owners: &[#(#owners),*],
                owner_names: &[#(#owner_names),*],
                optional: &[#(#optional),*],
                timers: &[#(#timers),*],
                watches: &[#(#watches),*],
                pushed: &[#(#pushed),*],
            };
        }
    }
}

/// The lengths that the runtime's `Snapshot` takes: of the states, the timers and the stopwatches.
pub fn snapshot_lengths(plan: &Plan) -> TokenStream {
    let lengths = [plan.chart.ids().len(), plan.layout.timers.len(), watches(plan).count()];
    let lengths = lengths.map(number);
    quote!(#(#lengths),*)
}

/// How many fields a format may leave out.
pub fn count_optional(records: &[Record]) -> usize {
    records.iter().flat_map(|record| &record.members).filter_map(|member| member.optional).count()
}

/// A state as the runtime names it, with `None` for the machine.
pub fn owner(plan: &Plan, state: StateId) -> TokenStream {
    option((state != ROOT).then(|| plan.position(state)))
}

/// The first slots of the clocks that the stack of a state holds.
pub fn stack_slots(plan: &Plan, parent: StateId) -> TokenStream {
    let slot = Slot::Child(parent);
    let timer = number(plan.layout.timer_slots.within(slot).start);
    let watch = number(plan.layout.watch_slots.within(slot).start);
    quote!(__fsm::save::FirstSlots { timer: #timer, watch: #watch })
}

fn watches(plan: &Plan) -> impl Iterator<Item = (StateId, usize)> {
    let states = plan.chart.subtree(ROOT).iter();
    states.filter_map(|state| Some((state, plan.layout.watch_slots.of(state).next()?)))
}

fn optional_fields(plan: &Plan, records: &[Record]) -> Vec<TokenStream> {
    let mut fields = Vec::new();
    for record in records {
        for member in record.members.iter().filter(|member| member.optional.is_some()) {
            let owner = owner(plan, record.state);
            let names = member.options.names(plain(&member.field.name));
            let has_default = member.table_default.is_some() || member.options.has(&["default"]);
            let is_unset = member.options.has(&["skip_serializing_if"]) || !has_default;
            fields.push(quote! {
                __fsm::save::Optional { owner: #owner, names: &[#(#names),*], is_unset_in_format_1: #is_unset }
            });
        }
    }
    fields
}

/// Each timer with its key, such as `Open + after(90s) as hold #2 @0000c41d07be`.
fn timers(plan: &Plan, state_names: &[String]) -> Vec<TokenStream> {
    let mut equals: HashMap<String, usize> = HashMap::new();
    let mut timers = Vec::new();
    for &(id, slot) in &plan.layout.timers {
        let source = plan.chart[id].source;
        let row = plan.chart.row(id).syntax;
        let Some(timer) = row.timer() else { continue };
        let source_name = &state_names[source.index()];
        let mut key = format!("{source_name} + {}({})", timer.keyword(), text(&timer.length));
        let place = equals.entry(key.replace(' ', "")).or_default();
        *place += 1;
        if let Some(name) = timer_name(plan, id) {
            key += &format!(" as {name}");
        }
        if *place > 1 {
            key += &format!(" #{place}");
        }
        let [guard, target, action] = rest_of(row).map(|part| mark(&part));
        key += &format!(" @{guard:04x}{target:04x}{action:04x}");
        let source = owner(plan, source);
        let slot = number(slot);
        timers.push(quote!(__fsm::save::Timer { key: #key, source: #source, slot: #slot }));
    }
    timers
}

fn timer_name<'p>(plan: &'p Plan, row: RowId) -> Option<&'p str> {
    plan.chart[row].timer()?.name.as_deref()
}

/// The text of a row's guard, target and action.
fn rest_of(row: &Row) -> [String; 3] {
    let mut target = String::from(match row.target {
        Target::Push(..) => "push",
        Target::Pop(_) => "pop",
        _ => "",
    });
    for place in row.places() {
        target += &plain(&place.name);
        for (field, value) in &place.values {
            target += &format!("{field}:{}", text(value));
        }
    }
    let guard = row.guard.as_ref().map(|guard| text(&guard.code));
    [guard.unwrap_or_default(), target, row.action.as_ref().map(text).unwrap_or_default()]
}

/// A short hash of some code, which is zero only if there is none. It leaves out all that a
/// formatter may add or drop. Saves hold these, so the function must never change.
fn mark(code: &str) -> u16 {
    let mut hash = 0x811c_9dc5_u32;
    for letter in code.bytes().filter(|letter| !b" ,;{}".contains(letter)) {
        hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
    }
    if code.is_empty() { 0 } else { (hash % 0xffff) as u16 + 1 }
}

//! The calls that read public fields of states, named timers and ticks.

use fsm_emit::code::{Access, Frame, Location, Part};
use fsm_emit::plan::{Plan, free_name, plain};
use fsm_emit::types::{declared_name, timer_variant, timer_variants};
use fsm_emit::{ident, number, when};
use fsm_model::{ROOT, Slot};
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Field, text};
use proc_macro2::{Ident, TokenStream};

/// The calls of a machine, its traits' among them. A field with such a name gets no accessor.
const CALLS: [&str; 34] = [
    "accepts",
    "active",
    "can",
    "clone",
    "cmp",
    "eq",
    "fields",
    "fmt",
    "from_index",
    "handle",
    "handle_all",
    "handle_each",
    "hash",
    "is_accepting",
    "is_finished",
    "is_in",
    "is_interrupted",
    "is_stopped",
    "leaf",
    "next_tick",
    "next_wake",
    "paused",
    "set_timer",
    "skip",
    "start",
    "start_at",
    "start_in",
    "start_typed",
    "state",
    "stop",
    "time_left",
    "timers",
    "to_index",
    "update",
];

pub fn accessors<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let mut calls = time_left(plan);
    calls.extend(next_tick(plan));

    let chart = plan.chart;
    let is_public =
        |&field: &FieldId| !matches!(chart.field(field).vis, syn::Visibility::Inherited);
    let name_of = |field: FieldId| plain(&chart.field(field).name);
    let mut fields = Vec::new();
    for state in chart.ids() {
        for field in chart.fields_of(state).filter(is_public) {
            fields.insert(fields.partition_point(|&other| name_of(other) <= name_of(field)), field);
        }
    }
    let is_field = |name: &str| fields.iter().any(|&field| name_of(field) == name);
    for sharing in fields.chunk_by(|&a, &b| name_of(a) == name_of(b)) {
        let Field { name, ty, .. } = chart.field(sharing[0]);
        let has_one_type = sharing.iter().all(|&field| {
            text(&chart.field(field).ty).replace(' ', "") == text(ty).replace(' ', "")
        });
        if has_one_type && !is_taken(plan, &plain(name)) {
            calls.extend(accessor(plan, sharing, declared_name(plan, name), Access::Read));
            let mutable = format!("{}_mut", plain(name));
            calls.extend(when(!is_field(&mutable), || {
                accessor(plan, sharing, free_name(&mutable, |_| false), Access::Write)
            }));
        }
    }
    calls
}

/// Whether the machine has a call of this name.
fn is_taken(plan: &Plan, name: &str) -> bool {
    match name {
        "can" => plan.machine.attrs.can.is_some(),
        "next_tick" => plan.tick().is_some(),
        "time_left" => !timer_variants(plan).is_empty(),
        "stop_mut" => true,
        _ => CALLS.contains(&name),
    }
}

/// `pub fn doubt(&self) -> Option<&f32>`, for the fields that share this name.
fn accessor<'p>(
    plan: &'p Plan<'p>,
    fields: &[FieldId],
    name: Ident,
    access: Access,
) -> TokenStream {
    let Field { vis, ty, name: field_name, .. } = plan.chart.field(fields[0]);
    let mutable = when(access == Access::Write, || quote!(mut));
    let mut frame = Frame::empty(plan, ROOT, access);
    frame.put(Part::Slot(Slot::Child(ROOT)), Location::Behind(ident("state")));
    let mut tries = TokenStream::new();
    for &field in fields {
        let links = frame.reach(&[(Part::Field(field), access, ident("field"))]);
        let links = links.links();
        tries.extend(quote!(if #(#links)* { return __fsm::Some(field); }));
    }
    let doc = format!(" The field `{}`, while its state is active.", plain(field_name));
    let state = &plan.names.state;
    let running = if access == Access::Write { quote!(running_mut) } else { quote!(running) };
    quote! {
        #[doc = #doc]
        #[inline]
        #[must_use]
        #vis fn #name(&#mutable self) -> __fsm::Option<&#mutable #ty> {
            let state = self.#state.#running()?;
            #tries
            __fsm::None
        }
    }
}

fn time_left(plan: &Plan) -> TokenStream {
    let vis = &plan.machine.vis;
    let timer = &plan.names.timer;
    let clocks = &plan.names.clocks;
    let mut arms = TokenStream::new();
    for &(id, slot) in &plan.layout.timers {
        let row = &plan.chart[id];
        if let Some(variant) =
            row.timer().and_then(|timer| timer.name.as_deref()).map(timer_variant)
        {
            let source = plan.id(row.source);
            let is_active = when(row.source != ROOT, || quote!(if self.is_in(#source)));
            let slot = number(slot);
            arms.extend(quote!(#timer::#variant #is_active => self.#clocks.left(#slot),));
        }
    }
    when(!arms.is_empty(), || {
        quote! {
            /// The time left on a named timer, if it is running.
            #[inline]
            #[must_use]
            #vis fn time_left(&self, timer: #timer) -> __fsm::Option<__fsm::Duration> {
                match timer { _ if self.is_finished() => __fsm::None, #arms _ => __fsm::None }
            }
        }
    })
}

fn next_tick(plan: &Plan) -> TokenStream {
    let vis = &plan.machine.vis;
    let clocks = &plan.names.clocks;
    let deadline = match (plan.layout.holders.is_empty(), plan.layout.has_clocks()) {
        (false, _) => quote!(self.#clocks.next_tick(__fsm::Machine::__inner_deadline(self))),
        (true, true) => quote!(self.#clocks.next_tick(__fsm::NEVER)),
        (true, false) => quote!(__fsm::None),
    };
    when(plan.tick().is_some(), || {
        quote! {
            /// How many ticks may pass before `update` has work, or `None` if only an event gives it any.
            #[inline]
            #[must_use]
            #vis fn next_tick(&self) -> __fsm::Option<u32> {
                if self.is_finished() { return __fsm::None; }
                if __fsm::Machine::__is_busy(self) { __fsm::Some(1) } else { #deadline }
            }
        }
    })
}

//! Takes the states out of the machine, so that a row can move or drop their fields without `unsafe`.
//!
//! ```text
//! let Running(Session { key: mut old_key, child: Loading { bytes: mut old_bytes } }) = self.state.take() else { … };
//! …
//! self.state = Running(Session { key: old_key, child: Ready { bytes: new_bytes } });
//! ```
//!
//! A panic in between leaves the machine interrupted.

use fsm_model::{ROOT, RowId, Slot, StateId};
use proc_macro2::{Ident, TokenStream};

use super::entry::Built;
use super::transition::{Way, make};
use crate::code::{Frame, Location, Part};
use crate::ident;
use crate::plan::{Members, Plan, generated};

/// The states, taken out and opened along the way to a row's source.
pub struct Taken<'p> {
    /// The statement that takes them.
    pub take: TokenStream,
    pub frame: Frame<'p>,
    /// The parts that are in locals, innermost and latest first.
    parts: Vec<(Part, Ident)>,
}

/// Whether the order in which a transition drops fields could show, so that it must drop them
/// itself: innermost first, and before any new state is made.
pub fn must_vacate(frame: &Frame, way: Way) -> bool {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let exited = chart.within(way.transition.slot);
    if !plan.layout.has_data[chart.owner_of(way.transition.slot).index()] {
        return false;
    }
    let dropping =
        |state| chart.state(state).fields.iter().filter(|field| may_drop(&field.ty)).count();
    let known: usize =
        chart.lineage(frame.state).filter(|&state| exited.contains(state)).map(dropping).sum();
    let mut others = chart.lineage(frame.state).flat_map(|state| {
        let is_open = move |slot: &Slot| {
            !chart.within(*slot).contains(frame.state) && exited.contains(chart.within(*slot).start)
        };
        chart.slots_of(state).into_iter().filter(is_open)
    });
    let unknown = others.any(|slot| chart.within(slot).iter().any(|state| dropping(state) > 0));
    let count = known + usize::from(unknown);
    count > 1 || count == 1 && way.runs_code_on_entry(plan)
}

/// Whether dropping a value of this type may run code, as far as its spelling tells.
fn may_drop(ty: &syn::Type) -> bool {
    const PLAIN: [&str; 17] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize", "Duration",
    ];
    match ty {
        syn::Type::Reference(_) => false,
        syn::Type::Array(array) => may_drop(&array.elem),
        syn::Type::Tuple(tuple) => tuple.elems.iter().any(may_drop),
        syn::Type::Path(ty) => {
            !ty.path.get_ident().is_some_and(|name| PLAIN.iter().any(|plain| name == plain))
        }
        _ => true,
    }
}

/// A state's members, each with its name and the local that owns it while the state is open.
pub fn members(plan: &Plan, state: StateId) -> Vec<(Part, Ident, Ident)> {
    let chart = plan.chart;
    let mut members = Vec::new();
    // The machine's own fields stay where they are.
    for field in chart.fields_of(state).filter(|_| state != ROOT) {
        members.push((
            Part::Field(field),
            generated(&chart.field(field).name),
            plan.names.owned_field("old", field),
        ));
    }
    for slot in chart.slots_of(state) {
        members.push((Part::Slot(slot), plan.member_of(slot), slot_local(plan, slot)));
    }
    members
}

/// The local that owns what stands in a slot.
pub fn slot_local(plan: &Plan, slot: Slot) -> Ident {
    match slot {
        Slot::Region(region) if plan.is_bare_region(region) => {
            slot_local(plan, Slot::Child(region))
        }
        _ => ident(&format!("old_{}", plan.names.slot_local(slot))),
    }
}

impl<'p> Taken<'p> {
    /// `frame` is that of the row's source.
    pub fn new(frame: &Frame<'p>, id: RowId) -> Self {
        let plan = frame.plan;
        let mut frame = frame.clone();
        frame.forget(Slot::Child(ROOT));
        let mut parts = Vec::new();
        let pattern = plan.nest(Slot::Child(ROOT), plan.chart[id].source, &mut |state, through| {
            let mut members = members(plan, state);
            members.retain(|(part, ..)| Some(*part) != through.map(Part::Slot));
            for (part, _, local) in members.iter().rev() {
                frame.put(*part, Location::Place(quote!(#local)));
                parts.push((*part, local.clone()));
            }
            members.into_iter().map(|(_, member, local)| (member, quote!(mut #local))).collect()
        });
        let state = &plan.names.state;
        let take = quote!(let __fsm::Running(#pattern) = self.#state.take() else { __fsm::interrupted() };);
        Self { take, frame, parts }
    }

    /// Drops what the row has exited, makes the new states, and puts the machine together again.
    pub fn enter(&self, way: Way) -> TokenStream {
        let plan = self.frame.plan;
        let chart = self.frame.plan.chart;
        let slot = way.transition.slot;
        let exited = chart.within(slot);
        let is_moved = |field| chart.row(way.row).moved.iter().any(|(moved, _)| *moved == field);
        let left = self.parts.iter().filter(|(part, _)| match *part {
            Part::Field(field) => exited.contains(field.owner) && !is_moved(field),
            Part::Slot(inner) => exited.contains(chart.within(inner).start),
            _ => false,
        });
        let left = left.map(|(_, local)| local);
        let Built { statements, value } = make(&self.frame, way);

        let whole = plan.nest(Slot::Child(ROOT), chart.owner_of(slot), &mut |state, through| {
            let mut kept = Members::new();
            for (part, member, local) in members(plan, state) {
                if part == Part::Slot(slot) {
                    kept.push((member, value.clone()));
                } else if Some(part) != through.map(Part::Slot) {
                    kept.push((member, quote!(#local)));
                }
            }
            kept
        });
        let state = &plan.names.state;
        quote!(#(__fsm::discard(#left);)* #statements self.#state = __fsm::Running(#whole);)
    }
}

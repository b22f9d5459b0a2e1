//! The enum of each compound state's children, and the struct of each region that needs one.

use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;
use syn::Visibility;

use super::attributes::{Contents, declared_name, derives, doc_if_missing, inherited, keyword};
use crate::plan::{Plan, plain};
use crate::when;

pub fn state_types(plan: &Plan) -> TokenStream {
    let mut types = TokenStream::new();
    for state in plan.chart.subtree(ROOT).iter() {
        if state != ROOT && plan.chart.is_region(state) && !plan.is_bare_region(state) {
            types.extend(region_struct(plan, state));
        }
        if plan.chart[state].kind == Kind::Compound {
            types.extend(children_enum(plan, state));
        }
    }
    types
}

/// `pub enum SentryState { Calm, Alert { last_seen: u32, child: SentryAlertState } }`
fn children_enum(plan: &Plan, parent: StateId) -> TokenStream {
    let mut variants = TokenStream::new();
    for &child in &plan.chart[parent].children {
        let state = plan.chart.state(child);
        let attrs = &state.attrs.plain;
        let doc = doc_if_missing(plan, attrs, || format!("The state `{}`.", plain(&state.name)));
        let name = declared_name(plan, &state.name);
        let members = members(plan, child, None);
        let members = when(!members.is_empty(), || quote!({ #members }));
        variants.extend(quote!(#doc #(#attrs)* #name #members,));
    }
    let name = plain(&plan.chart.state(parent).name);
    let own_docs = plan.machine.state_attrs.named(&["doc"]).filter(|_| parent == ROOT);
    let own_docs = quote!(#(#own_docs)*);
    let doc = match parent {
        ROOT => format!(" The active states of a `{name}`, with their fields."),
        _ => format!(" The active child of `{name}`."),
    };
    let doc = if own_docs.is_empty() { quote!(#[doc = #doc]) } else { own_docs };
    let head = head(plan, Slot::Child(parent), "enum", &["doc"]);
    quote!(#doc #head { #variants })
}

fn region_struct(plan: &Plan, region: StateId) -> TokenStream {
    let doc = format!(" The region `{}`.", plain(&plan.chart.state(region).name));
    // A `repr` is for the tags of the enums.
    let head = head(plan, Slot::Region(region), "struct", &["doc", "repr"]);
    let members = members(plan, region, Some(&plan.machine.vis));
    let members = if members.is_empty() { quote!(;) } else { quote!({ #members }) };
    quote!(#[doc = #doc] #head #members)
}

/// A type's attributes and name. It has those before `states`, except for the `skipped` ones.
fn head(plan: &Plan, slot: Slot, kind: &str, skipped: &[&str]) -> TokenStream {
    let machine = plan.machine;
    let has_data = plan.chart.within(slot).iter().any(|state| plan.layout.has_data[state.index()]);
    let derives =
        derives(plan, inherited(plan).chain(&machine.state_attrs.derives), Contents::of(has_data));
    let shared = machine.attrs.named(&["serde", "allow"]);
    let own = machine.state_attrs.except(skipped);
    let keyword = keyword(&machine.vis, kind, machine.keyword);
    let (name, generics) = plan.slot_name(slot);
    let params = plan.generics.declare_type(&generics);
    let bounds = plan.generics.bounds(&generics);
    quote!(#derives #(#shared)* #(#own)* #keyword #name #params #bounds)
}

/// A state's fields and slots, as members of a struct or a variant.
fn members(plan: &Plan, state: StateId, vis: Option<&Visibility>) -> TokenStream {
    let mut members = TokenStream::new();
    for fsm_syntax::Field { attrs, name, ty, .. } in &plan.chart.state(state).fields {
        let attrs = &attrs.plain;
        let doc = doc_if_missing(plan, attrs, || format!("The state's `{}`.", plain(name)));
        let name = declared_name(plan, name);
        members.extend(quote!(#doc #(#attrs)* #vis #name: #ty,));
    }
    for slot in plan.chart.slots_of(state) {
        let (attrs, text) = match slot {
            Slot::Region(region) => (&plan.chart.state(region).attrs.plain[..], "A region."),
            Slot::Child(_) => (&[][..], "The active child."),
        };
        let doc = doc_if_missing(plan, attrs, || text.to_owned());
        let name = plan.member_of(slot);
        let ty = plan.slot_type(slot);
        members.extend(quote!(#doc #(#attrs)* #vis #name: #ty,));
    }
    members
}

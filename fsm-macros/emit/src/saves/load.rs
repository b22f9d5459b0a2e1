//! `Deserialize`: builds a machine from the parts that the runtime has read.

use fsm_model::{Kind, ROOT, Slot, StateId};
use fsm_syntax::Code;
use fsm_syntax::resolve::FieldId;
use proc_macro2::{Ident, TokenStream};

use super::records::{self, Member, Record};
use super::{Side, events, impl_header, schema};
use crate::code::{Access, Frame, Role, Site, expand};
use crate::plan::{Members, Plan, generated, plain};
use crate::types::queue_type;
use crate::{number, when};

pub fn load(plan: &Plan, records: &[Record]) -> TokenStream {
    let holders = records.iter().map(Record::holder);
    let positions = (0..records.len()).map(number);
    let read = quote! {
        fn read<__D: __fsm::serde::Deserializer<'de>>(&mut self, owner: usize, from: __D)
            -> __fsm::Result<bool, __D::Error>
        {
            match owner {
                #(#positions => __fsm::save::read_record(&mut self.#holders, from),)*
                _ => __fsm::Ok(false),
            }
        }
    };
    let implemented = quote!(__fsm::save::ReadFields<'de>);
    let (structs, no_records) =
        records::definitions(plan, Side::Deserialize, records, implemented, read);
    let event_enums = events::readers(plan);
    let event_types = events::read_types(plan);
    let queue = match plan.layout.defers {
        true => queue_type(plan, &quote!(__fsm)),
        false => quote!(__fsm::Ring<__fsm::save::NoEvent, 0>),
    };
    let lengths = schema::snapshot_lengths(plan);
    let optional = number(schema::count_optional(records));
    let machine = machine(plan, records);
    let header = impl_header(plan, Side::Deserialize, records);
    quote! {
        #structs
        #event_enums
        #header {
            fn deserialize<__D: __fsm::serde::Deserializer<'de>>(deserializer: __D) -> __fsm::Result<Self, __D::Error> {
                let schema = <Self as __fsm::save::Saved>::SCHEMA;
                let loaded = &mut __fsm::save::load::<#(#event_types,)* _, #queue, __D, #lengths, #optional>(
                    schema, #no_records, deserializer,
                )?;
                let snapshot = &loaded.snapshot;
                #machine
            }
        }
    }
}

/// The statements that end in the loaded machine.
fn machine(plan: &Plan, records: &[Record]) -> TokenStream {
    let names = &plan.names;
    let layout = &plan.layout;
    let (own_fields, mut members) = fields(plan, records, ROOT);
    let mut stacks = TokenStream::new();
    for &parent in &layout.stacks {
        let stack = names.stack(parent);
        let ty = plan.stack_type(&quote!(__fsm), parent);
        stacks.extend(quote!(let mut #stack: #ty = __fsm::Stack::EMPTY;));
        members.push((stack.clone(), quote!(#stack)));
    }
    let top = child(plan, records, ROOT);
    if layout.keeps_leaf {
        let any = plan.id(StateId::new(1));
        let leaf = quote!(__fsm::Leaf(life.running().map_or(#any, Self::__leaf_of)));
        members.push((names.leaf.clone(), leaf));
    }
    members.push((names.state.clone(), quote!(life)));
    if layout.has_clocks() {
        let clocks =
            quote!(snapshot.clocks(__fsm::save::Group::ACTIVE, __fsm::save::FirstSlots::ZERO));
        members.push((names.clocks.clone(), clocks));
    }
    if !layout.remembered.is_empty() {
        let states = layout.remembered.iter().map(|&state| plan.id(state));
        members.push((names.history.clone(), quote!([#(snapshot.remembered(#states)),*])));
    }
    if layout.defers {
        let queue = quote!(__fsm::replace(&mut loaded.deferred, __fsm::Queue::EMPTY));
        members.push((names.deferred.clone(), queue));
    }
    let members = plan.member_list(&members);
    quote! {
        #own_fields
        #stacks
        let life = if snapshot.is_stopped() { __fsm::Stopped } else { __fsm::Running(#top) };
        __fsm::Ok(Self { #members })
    }
}

/// The child of a compound state, as an expression that also fills the state's stack.
fn child(plan: &Plan, records: &[Record], parent: StateId) -> TokenStream {
    let children = &plan.chart[parent].children;
    let arms = children.iter().map(|&child| {
        let pattern = if children.last() == Some(&child) { quote!(_) } else { plan.id(child) };
        let value = state(plan, records, child);
        quote!(#pattern => #value,)
    });
    let id = &plan.names.id;
    let owner = schema::owner(plan, parent);
    if !plan.layout.has_stack(parent) {
        return quote!(match snapshot.child::<#id>(#owner) { #(#arms)* });
    }
    let stack = plan.names.stack(parent);
    let slots = schema::stack_slots(plan, parent);
    quote!({
        let mut build = |child: #id| __fsm::Ok::<_, __D::Error>(match child { #(#arms)* });
        for (child, group) in snapshot.paused(#owner) {
            #stack.push(build(child)?, snapshot.clocks(group, #slots));
        }
        build(snapshot.child(#owner))?
    })
}

/// A state with all that is inside it.
fn state(plan: &Plan, records: &[Record], id: StateId) -> TokenStream {
    let (statements, mut members) = fields(plan, records, id);
    let mut inside = Members::new();
    if plan.chart[id].kind == Kind::Compound {
        inside.push((plan.member_of(Slot::Child(id)), child(plan, records, id)));
    } else {
        for &region in &plan.chart[id].children {
            inside.push((plan.member_of(Slot::Region(region)), state(plan, records, region)));
        }
    }
    // Defaults inside borrow the state's fields, so those move last.
    members.splice(..0, inside);
    let value = plan.shape(id, members);
    if statements.is_empty() { value } else { quote!({ #statements #value }) }
}

fn local(plan: &Plan, field: FieldId) -> Ident {
    plan.names.owned_field("loaded", field)
}

/// The statements that put a state's fields in locals, and those as members.
fn fields(plan: &Plan, records: &[Record], state: StateId) -> (TokenStream, Members) {
    let mut statements = TokenStream::new();
    let mut members = Members::new();
    let Some(record) = records::find(records, state) else {
        return (statements, members);
    };
    for member in &record.members {
        let name = generated(&member.field.name);
        let ty = &member.field.ty;
        let local = local(plan, member.id);
        let holder = record.holder();
        let unset = member.optional.map(number).zip(unset_value(member));
        let unset = unset.map(|(at, value)| quote!(__fsm::None if loaded.unset[#at] => #value,));
        let added = added_value(plan, member);
        statements.extend(quote! {
            let #local: #ty = match loaded.fields.#holder.as_mut().and_then(|record| record.#name.take()) {
                __fsm::Some(value) => value,
                #unset
                __fsm::None => #added,
            };
        });
        members.push((name, quote!(#local)));
    }
    (statements, members)
}

/// The value of a field that was left out as it was saved: what serde would give in a struct.
fn unset_value(member: &Member) -> Option<TokenStream> {
    let none = member.is_option().then(|| quote!(__fsm::None));
    if !member.options.has(&["skip_serializing_if"]) {
        return none;
    }
    let of_the_type = member.has_serde_default().then(|| quote!(__fsm::Default::default()));
    member.options.code("default").map(|function| quote!(#function())).or(of_the_type).or(none)
}

/// The value of a field that the machine did not have as it was saved, or that is never saved.
fn added_value(plan: &Plan, member: &Member) -> TokenStream {
    if let Some(function) = member.options.code("default") {
        quote!(#function())
    } else if let Some(default) = member.table_default {
        table_default(plan, member, default)
    } else if member.has_serde_default() {
        quote!(__fsm::Default::default())
    } else {
        let state = plain(&plan.chart.state(member.id.owner).name);
        let field = plain(&member.field.name);
        quote!(return __fsm::Err(__fsm::save::missing_field(#state, #field)))
    }
}

/// A default, with the loaded fields that it reads.
fn table_default(plan: &Plan, member: &Member, default: &Code) -> TokenStream {
    let chart = plan.chart;
    let frame = &Frame::empty(plan, member.id.owner, Access::Read);
    let (_, value) = expand(default, &Site { frame, role: Role::Default });
    if default.is_literal() {
        return value;
    }
    let mut loans = TokenStream::new();
    for earlier in chart.visible_fields(member.id.owner).filter(|other| *other < member.id) {
        let name = &chart.field(earlier).name;
        let local = local(plan, earlier);
        loans.extend(when(default.mentions(name), || quote!(let #name = &#local; let _ = #name;)));
    }
    let ty = &member.field.ty;
    quote!(__fsm::run(|| -> #ty { #loans #value }))
}

//! `Serialize`: walks the active and the paused states, and hands their parts to the runtime.

use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;

use super::records::{self, Member, Record};
use super::{Side, events, impl_header, schema};
use crate::plan::{Members, Plan, generated};
use crate::{number, when};

pub fn store(plan: &Plan, records: &[Record]) -> TokenStream {
    let holders = records.iter().map(Record::holder);
    let positions = (0..records.len()).map(number);
    let write = quote! {
        fn write<__S: __fsm::serde::ser::SerializeStruct>(&self, names: &[&'static str], to: &mut __S)
            -> __fsm::Result<(), __S::Error>
        {
            #(to.serialize_field(names[#positions], &self.#holders)?;)*
            __fsm::Ok(())
        }
    };
    let implemented = quote!(__fsm::save::WriteFields);
    let (structs, no_records) =
        records::definitions(plan, Side::Serialize, records, implemented, write);
    let (event_enum, events) = events::writer(plan);

    let names = &plan.names;
    let layout = &plan.layout;
    let state = &names.state;
    let clocks = &names.clocks;
    let history = &names.history;
    let lengths = schema::snapshot_lengths(plan);
    let optional = number(schema::count_optional(records));
    let own_fields = records::find(records, ROOT).map(|record| {
        let locals = record.members.iter().map(|member| local(plan, member));
        let fields = record.members.iter().map(|member| generated(&member.field.name));
        let keep = keep_record(plan, record);
        quote!(#(let #locals = &self.#fields;)* #keep)
    });
    let top = names.slot_local(Slot::Child(ROOT));
    let walk = walk_children(plan, records, ROOT);
    let add_clocks = when(
        layout.has_clocks(),
        || quote!(snapshot.add_clocks(group, &self.#clocks, __fsm::save::FirstSlots::ZERO);),
    );
    let add_history =
        when(!layout.remembered.is_empty(), || quote!(snapshot.add_history(&self.#history);));
    let header = impl_header(plan, Side::Serialize, records);
    quote! {
        #structs
        #event_enum
        #header {
            fn serialize<__S: __fsm::serde::Serializer>(&self, serializer: __S) -> __fsm::Result<__S::Ok, __S::Error> {
                let schema = <Self as __fsm::save::Saved>::SCHEMA;
                if __fsm::Machine::is_interrupted(self) {
                    return __fsm::save::interrupted(schema);
                }
                let snapshot = &mut __fsm::save::Snapshot::<#lengths>::new(schema);
                let (fields, unset) = (&mut #no_records, &mut [false; #optional]);
                #own_fields
                if let __fsm::Running(#top) = &self.#state {
                    let group = snapshot.open_group();
                    #walk
                    #add_clocks
                }
                #add_history
                __fsm::save::store(snapshot, fields, unset, #events, serializer)
            }
        }
    }
}

fn local(plan: &Plan, member: &Member) -> proc_macro2::Ident {
    plan.names.owned_field("saved", member.id)
}

/// `fields.of_2 = Some(__Fields2 { celsius: saved_celsius });`, and which of the fields are unset.
fn keep_record(plan: &Plan, record: &Record) -> TokenStream {
    let mut statements = TokenStream::new();
    for member in &record.members {
        let Some(position) = member.optional.map(number) else { continue };
        let is_unset = member.options.code("skip_serializing_if");
        let is_unset = is_unset.unwrap_or_else(|| quote!(__fsm::Option::is_none));
        let local = local(plan, member);
        statements.extend(quote!(unset[#position] = #is_unset(#local);));
    }
    let holder = record.holder();
    let name = record.name();
    let fields = record.members.iter().map(|member| generated(&member.field.name));
    let locals = record.members.iter().map(|member| local(plan, member));
    quote!(#statements fields.#holder = __fsm::Some(#name { #(#fields: #locals),* });)
}

/// Visits the child of a compound state, which is in its slot's local, and then the paused ones.
fn walk_children(plan: &Plan, records: &[Record], parent: StateId) -> TokenStream {
    let child = plan.names.slot_local(Slot::Child(parent));
    let arms = plan.chart[parent].children.iter().map(|&child| {
        let (pattern, body) = walk(plan, records, child);
        quote!(#pattern => { #body })
    });
    let visit = quote!(match #child { #(#arms)* });
    if !plan.layout.has_stack(parent) {
        return visit;
    }
    let stack = plan.names.stack(parent);
    let slots = schema::stack_slots(plan, parent);
    quote! {
        for (#child, paused_clocks) in __fsm::save::layers(#child, &self.#stack) {
            let group = if paused_clocks.is_some() { snapshot.open_group() } else { group };
            #visit
            if let __fsm::Some(clocks) = paused_clocks {
                snapshot.add_clocks(group, clocks, #slots);
            }
        }
    }
}

/// The pattern that takes a state apart, and the statements that visit the parts.
fn walk(plan: &Plan, records: &[Record], state: StateId) -> (TokenStream, TokenStream) {
    let mut members = Members::new();
    let mut body = TokenStream::new();
    if let Some(record) = records::find(records, state) {
        for member in &record.members {
            let local = local(plan, member);
            members.push((generated(&member.field.name), quote!(#local)));
        }
        body = keep_record(plan, record);
    }
    match plan.chart[state].kind {
        Kind::Compound => {
            let child = plan.names.slot_local(Slot::Child(state));
            members.push((plan.member_of(Slot::Child(state)), quote!(#child)));
            body.extend(walk_children(plan, records, state));
        }
        Kind::Parallel => {
            for &region in &plan.chart[state].children {
                let (pattern, inside) = walk(plan, records, region);
                members.push((plan.member_of(Slot::Region(region)), pattern));
                body.extend(inside);
            }
        }
        Kind::Atomic | Kind::Final => {
            let position = plan.position(state);
            body.extend(quote!(snapshot.add_leaf(#position, group);));
        }
    }
    (plan.shape(state, members), body)
}

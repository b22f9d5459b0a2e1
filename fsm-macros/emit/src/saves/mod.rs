//! `Serialize` and `Deserialize` for the machine. The runtime knows the format. This supplies the
//! names of the machine's parts, and takes its value apart or builds it.

mod attributes;
mod events;
mod load;
mod options;
mod records;
mod schema;
mod store;

use fsm_syntax::{Derive, Machine};
use proc_macro2::TokenStream;

use super::plan::{Plan, clause};
pub use events::add_loadable_events;
use records::Record;

/// One of serde's two traits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Serialize,
    Deserialize,
}

impl Side {
    /// The derive that asks for this side, if the machine has one.
    fn derive(self, machine: &Machine) -> Option<&Derive> {
        let name = self.pick("Serialize", "Deserialize");
        machine.attrs.derives.iter().find(|derive| derive.is_any_of(&[name]))
    }

    fn pick<T>(self, serialize: T, deserialize: T) -> T {
        if self == Self::Serialize { serialize } else { deserialize }
    }

    /// The trait, as a bound or in an impl.
    fn bound(self) -> TokenStream {
        self.pick(quote!(__fsm::serde::Serialize), quote!(__fsm::serde::Deserialize<'de>))
    }

    /// The attributes that derive the trait for a type of the macro's own.
    fn derive_attributes(self) -> TokenStream {
        let name = self.pick(quote!(Serialize), quote!(Deserialize));
        quote!(#[derive(__fsm::serde::#name)] #[serde(crate = "__fsm::serde")])
    }

    /// The lifetime for which the types of this side borrow from the machine.
    fn loan(self) -> Option<TokenStream> {
        self.pick(Some(quote!('__save)), None)
    }

    /// The lifetime that an impl of the trait declares.
    fn input(self) -> Option<TokenStream> {
        self.pick(None, Some(quote!('de)))
    }
}

/// The impls that the machine's derives ask for.
pub fn impls(plan: &Plan) -> TokenStream {
    let serialize = Side::Serialize.derive(plan.machine);
    let deserialize = Side::Deserialize.derive(plan.machine);
    if serialize.or(deserialize).is_none() {
        return TokenStream::new();
    }
    let records = records::records(plan);
    let schema = schema::schema(plan, &records);
    // Each side has types of the same names, which formats such as RON write.
    let store = serialize.map(|_| store::store(plan, &records)).into_iter();
    let load = deserialize.map(|_| load::load(plan, &records)).into_iter();
    quote!(#schema #(const _: () = { #store };)* #(const _: () = { #load };)*)
}

/// `impl Serialize for Machine<T> where …`, asking of generic parts just what serde's derives ask.
fn impl_header(plan: &Plan, side: Side, records: &[Record]) -> TokenStream {
    let own = &plan.generics.machine;
    let mut needs: Vec<_> = plan.generics.predicates(own).collect();
    for record in records {
        needs.extend(record.need(plan, side));
        needs.extend(record.default_needs(plan).filter(|_| side == Side::Deserialize));
    }
    needs.extend(events::needs(plan, side));
    let params = plan.generics.declare_after(side.input(), own);
    let implemented = side.bound();
    let ty = plan.machine_type();
    let bounds = clause(needs.into_iter());
    quote!(impl #params #implemented for #ty #bounds)
}

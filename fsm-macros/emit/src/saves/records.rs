//! The structs through which serde writes and reads the fields of each state.
//!
//! For writing they hold references, and for reading a `Field<T>`, which may be missing.

use fsm_model::{ROOT, StateId};
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Builtin, Code, Field};
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Side;
use super::attributes::{Adapters, inferred_bound, option_of};
use super::options::SerdeOptions;
use crate::plan::{Chosen, Plan, angled, generated};

/// The fields of one state, or of the machine itself.
pub struct Record<'a> {
    pub state: StateId,
    pub members: Vec<Member<'a>>,
    generics: Chosen,
}

pub struct Member<'a> {
    pub id: FieldId,
    pub field: &'a Field,
    pub options: SerdeOptions,
    /// Its position among the machine's fields that a format may leave out, if it is one.
    pub optional: Option<usize>,
    /// Its default in the table, if that needs no context.
    pub table_default: Option<&'a Code>,
}

/// A record for each state that has fields.
pub fn records<'a>(plan: &Plan<'a>) -> Vec<Record<'a>> {
    let chart = plan.chart;
    let mut records = Vec::new();
    let mut optional_fields = 0..;
    for state in chart.subtree(ROOT).iter() {
        let mut members = Vec::new();
        for id in chart.fields_of(state) {
            let field = chart.field(id);
            let options = SerdeOptions::new(&field.attrs.plain);
            let is_optional = !options.has(&["skip", "skip_serializing", "skip_deserializing"])
                && (options.has(&["skip_serializing_if"]) || option_of(&field.ty).is_some());
            let optional = if is_optional { optional_fields.next() } else { None };
            let table_default =
                field.default.as_ref().filter(|code| !needs_context(plan, id, code));
            members.push(Member { id, field, options, optional, table_default });
        }
        if !members.is_empty() {
            let generics = plan.generics.named_by(members.iter().map(|member| &member.field.ty));
            records.push(Record { state, members, generics });
        }
    }
    records
}

/// The record of a state, if it has fields.
pub fn find<'r, 'a>(records: &'r [Record<'a>], state: StateId) -> Option<&'r Record<'a>> {
    records.binary_search_by_key(&state, |record| record.state).ok().map(|found| &records[found])
}

/// Whether a default uses anything that exists only during a call.
fn needs_context(plan: &Plan, id: FieldId, default: &Code) -> bool {
    let is_hidden = |name: &Ident| {
        let mut earlier = plan.chart.visible_fields(id.owner).filter(|other| *other < id);
        earlier.any(|other| plan.chart.field(other).name == *name)
    };
    let is_static = |builtin: &Builtin| matches!(builtin, Builtin::Time(..) | Builtin::Elapsed(_));
    plan.machine.params.iter().any(|param| default.mentions(&param.name) && !is_hidden(&param.name))
        || !default.builtins.iter().all(is_static)
        || !plan.generics.named_by([default]).is_subset(&plan.generics.machine)
}

impl Member<'_> {
    pub fn is_option(&self) -> bool {
        option_of(&self.field.ty).is_some()
    }

    /// Whether serde would take `Default::default()` for this field where a save lacks it.
    pub fn has_serde_default(&self) -> bool {
        self.options.value("default").is_none()
            && (self.options.has(&["default"]) || self.options.skips(Side::Deserialize))
    }
}

impl Record<'_> {
    /// The name of its struct.
    pub fn name(&self) -> Ident {
        format_ident!("__Fields{}", self.state.index())
    }

    /// The member of `__Fields` that holds it.
    pub fn holder(&self) -> Ident {
        format_ident!("of_{}", self.state.index())
    }

    fn ty(&self, plan: &Plan, side: Side) -> TokenStream {
        let name = self.name();
        let arguments =
            angled(side.loan().into_iter().chain(plan.generics.arguments(&self.generics)));
        quote!(#name #arguments)
    }

    /// What an impl must ask of a generic record.
    pub fn need(&self, plan: &Plan, side: Side) -> Option<TokenStream> {
        let loan = side.loan().into_iter();
        let ty = self.ty(plan, side);
        let bound = side.bound();
        (!self.generics.is_empty()).then(|| quote!(#(for<#loan>)* #ty: #bound))
    }

    /// `T: Default` for each generic field that may load as its type's default.
    pub fn default_needs(&self, plan: &Plan) -> impl Iterator<Item = TokenStream> {
        let may_take_it = |member: &&Member| {
            member.has_serde_default()
                && (member.table_default.is_none() || member.options.has(&["skip_serializing_if"]))
                && !plan.generics.named_by([&member.field.ty]).is_empty()
        };
        let types = self.members.iter().filter(may_take_it).map(|member| &member.field.ty);
        types.map(|ty| quote!(#ty: __fsm::Default))
    }

    /// ```text
    /// #[derive(Serialize)]
    /// pub struct __Fields2<'__save> { celsius: &'__save u32 }
    /// ```
    fn definition(&self, plan: &Plan, side: Side) -> TokenStream {
        let name = self.name();
        let mut adapters = Adapters::new(plan, &name, &self.generics);
        let mut members = TokenStream::new();
        for Member { field, options, .. } in &self.members {
            let name = generated(&field.name);
            let ty = &field.ty;
            let bound = inferred_bound(plan, ty, field.machine.is_some(), options, side);
            members.extend(match side {
                Side::Serialize => {
                    let attrs = adapters.for_reference(ty, options);
                    quote!(#attrs #bound #name: &'__save #ty,)
                }
                Side::Deserialize => {
                    let attrs = adapters.for_field(ty, options);
                    quote!(#attrs #bound #name: __fsm::save::Field<#ty>,)
                }
            });
        }
        let attributes = side.derive_attributes();
        let params = plan.generics.declare_after(side.loan(), &self.generics);
        let bounds = plan.generics.bounds(&self.generics);
        let adapters = adapters.finish(side);
        quote!(#attributes pub struct #name #params #bounds { #members } #adapters)
    }
}

/// Every record's struct, and `__Fields`, which has an `Option` of each. `methods` implement the
/// runtime's trait for it. Also gives a value of `__Fields` without any record.
pub fn definitions(
    plan: &Plan,
    side: Side,
    records: &[Record],
    implemented: TokenStream,
    methods: TokenStream,
) -> (TokenStream, TokenStream) {
    if records.is_empty() {
        return (TokenStream::new(), quote!(()));
    }
    let chosen = records.iter().fold(Chosen::default(), |all, record| all.with(&record.generics));
    let structs = records.iter().map(|record| record.definition(plan, side));
    let holders: Vec<_> = records.iter().map(Record::holder).collect();
    let types = records.iter().map(|record| record.ty(plan, side));
    let params = plan.generics.declare_after(side.loan(), &chosen);
    let impl_params = plan.generics.declare_after(side.loan().or(side.input()), &chosen);
    let arguments = angled(side.loan().into_iter().chain(plan.generics.arguments(&chosen)));
    let predicates: Vec<_> = plan.generics.predicates(&chosen).collect();
    let generic = records.iter().filter(|record| !record.generics.is_empty());
    let generic = generic.map(|record| record.ty(plan, side));
    let bound = side.bound();
    let items = quote! {
        #(#structs)*
        struct __Fields #params where #(#predicates,)* { #(#holders: __fsm::Option<#types>,)* }
        impl #impl_params #implemented for __Fields #arguments
        where #(#predicates,)* #(#generic: #bound,)*
        { #methods }
    };
    let turbofish = plan.generics.turbofish(&chosen);
    (items, quote!(__Fields #turbofish { #(#holders: __fsm::None),* }))
}

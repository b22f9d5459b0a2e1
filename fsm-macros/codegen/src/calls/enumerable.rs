//! `Enumerable` for a machine with fields, regions or timers. The runtime has the arithmetic.

use fsm_emit::code::{Access, Frame, Location, Part, default};
use fsm_emit::plan::{Members, Plan, clause, generated, plain};
use fsm_emit::step::start_timer;
use fsm_emit::{number, option, when};
use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;

use super::machine_value;

pub fn enumerable_impl<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let chart = plan.chart;
    let mut fields = Vec::new();
    chart
        .subtree(ROOT)
        .iter()
        .for_each(|state| fields.extend_from_slice(&chart.state(state).fields));
    if !plan.layout.is_countable() || fields.iter().any(|field| has_many_values(&field.ty)) {
        return TokenStream::new();
    }
    // Under `for`, a bound that does not hold only leaves the trait unimplemented.
    let types = fields.iter().map(|field| &field.ty);
    let finite = types.map(|ty| quote!(for<'finite> #ty: __fsm::Finite));
    let own = &plan.generics.machine;
    let params = plan.generics.declare(own);
    let ty = plan.machine_type();
    let bounds = clause(plan.generics.predicates(own).chain(finite));

    let values = chart.ids().chain([ROOT]).map(|state| {
        let types = chart.state(state).fields.iter().map(|field| &field.ty);
        quote!(1_usize #(.saturating_mul(<#types as __fsm::Finite>::COUNT))*)
    });
    let count = numbers(plan, ROOT);
    let frame = &Frame::method(plan, Access::Read);
    let index = frame.if_running(&mut |frame| {
        let index = index_of(frame);
        quote!(return #index;)
    });
    let mut members = Members::new();
    let fields = take_fields(plan, ROOT, &mut members);
    let machine = machine_value(plan, members, child_at(plan, ROOT));
    let state = &plan.names.state;
    let clocks = &plan.names.clocks;
    let stopped = when(plan.layout.has_clocks(), || quote!(let clocks = __fsm::Empty::EMPTY;));
    let set_timer = when(
        plan.layout.has_clocks(),
        || quote!(fn __set_timer(&mut self, slot: usize, left: __fsm::Option<__fsm::Duration>) { self.#clocks.set(slot, left); }),
    );
    let timers = start_timers(plan);
    let visit = visit_fields(frame);
    quote! {
        impl #params __fsm::numbering::Numbered for #ty #bounds {
            const NUMBERS: &'static [__fsm::numbering::Numbers] = &__fsm::numbering::numbers(Self::CHART, [#(#values),*]);
        }
        impl #params __fsm::Enumerable for #ty #bounds {
            const COUNT: usize = #count.count;
            #[inline]
            fn to_index(&self) -> usize { self.#state.state(); #index 0 }
            #[inline]
            fn from_index(mut index: usize) -> __fsm::Option<Self> {
                if index >= #count.count { return __fsm::None; }
                #stopped
                #fields
                let mut machine = #machine;
                #timers
                __fsm::Some(machine)
            }
            #set_timer
            #visit
        }
    }
}

/// Whether a type is surely not `Finite`, so that the impl would only take time to compile.
fn has_many_values(ty: &syn::Type) -> bool {
    const LARGE: [&str; 17] = [
        "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u16", "u32", "u64",
        "u128", "usize", "Duration", "String", "Vec",
    ];
    let syn::Type::Path(ty) = ty else {
        return !matches!(ty, syn::Type::Macro(_) | syn::Type::Paren(_) | syn::Type::Group(_));
    };
    ty.path.segments.last().is_some_and(|last| LARGE.iter().any(|name| last.ident == name))
}

fn numbers(plan: &Plan, state: StateId) -> TokenStream {
    let position = if state == ROOT {
        let last = number(plan.chart.ids().len());
        quote!(#last)
    } else {
        plan.position(state)
    };
    quote!(const { <Self as __fsm::numbering::Numbered>::NUMBERS[#position] })
}

/// The number of the frame's state among those of that state alone.
fn index_of(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let node = &frame.plan.chart[frame.state];
    let mut index = quote!(0);
    if node.kind == Kind::Compound {
        index = frame.match_child(&mut |child| {
            let numbers = numbers(plan, child.state);
            let inner = index_of(child);
            quote!(__fsm::numbering::join_digit(#numbers.first, 1, #inner))
        });
    }
    for &region in node.children.iter().rev().filter(|_| node.kind == Kind::Parallel) {
        let numbers = numbers(plan, region);
        let digit = frame.in_region(region, &mut index_of);
        index = quote!(__fsm::numbering::join_digit(#digit, #numbers.count, #index));
    }
    for field in plan.chart.fields_of(frame.state).rev() {
        let value = frame
            .locate(Part::Field(field), Access::Read)
            .map(|field| field.reference(Access::Read));
        index = quote!(__fsm::numbering::join_field(#value, #index));
    }
    index
}

/// Takes a state's fields off `index`, into locals.
fn take_fields(plan: &Plan, state: StateId, members: &mut Members) -> TokenStream {
    let mut statements = TokenStream::new();
    for field in plan.chart.fields_of(state) {
        let local = plan.names.owned_field("new", field);
        statements.extend(quote!(let #local = __fsm::numbering::take_field(&mut index)?;));
        members.push((generated(&plan.chart.field(field).name), quote!(#local)));
    }
    statements
}

/// The state whose number among its own is `index`.
fn state_at(plan: &Plan, state: StateId) -> TokenStream {
    let mut members = Members::new();
    let fields = take_fields(plan, state, &mut members);
    for slot in plan.chart.slots_of(state) {
        let first = plan.chart.within(slot).start;
        let value = if plan.chart.is_region(first) {
            let numbers = numbers(plan, first);
            let region = state_at(plan, first);
            quote!({ let mut index = __fsm::numbering::take_digit(&mut index, #numbers.count); #region })
        } else {
            child_at(plan, state)
        };
        members.push((plan.member_of(slot), value));
    }
    let value = plan.shape(state, members);
    quote!(#fields #value)
}

fn child_at(plan: &Plan, parent: StateId) -> TokenStream {
    let mut branches = TokenStream::new();
    for (position, &child) in plan.chart[parent].children.iter().enumerate().rev() {
        let numbers = numbers(plan, child);
        let value = state_at(plan, child);
        let has_digits =
            !plan.chart.slots_of(child).is_empty() || !plan.chart.state(child).fields.is_empty();
        let rest = when(has_digits && position > 0, || quote!(index -= #numbers.first;));
        let test = when(position > 0, || quote!(if index >= #numbers.first));
        branches.extend(quote!(() #test => { #rest #value }));
    }
    quote!(match () { #branches })
}

/// Starts the timers of `machine`'s active states, as far as that needs no context.
fn start_timers<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let state = &plan.names.state;
    let clocks = &plan.names.clocks;
    let mut frame = Frame::empty(plan, ROOT, Access::Read);
    frame.put(Part::Slot(Slot::Child(ROOT)), Location::Life(quote!(machine.#state)));
    frame.put(Part::Clocks, Location::Place(quote!(machine.#clocks)));
    frame.if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let mut statements = TokenStream::new();
            for (id, row) in plan.chart.rows_of(frame.state) {
                statements.extend(plan.layout.timer(id).map(|(_, slot)| {
                    let slot = number(slot);
                    let is_literal = row.timer().is_some_and(|timer| timer.length.is_some());
                    if is_literal {
                        start_timer(frame, id)
                    } else {
                        quote!(machine.#clocks.postpone(#slot);)
                    }
                }));
            }
            statements
        })
    })
}

fn visit_fields(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let visits = frame.if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let mut statements = TokenStream::new();
            for field in chart.fields_of(frame.state) {
                let declared = chart.field(field);
                let names = plan.machine.params.iter().map(|param| &param.name);
                let names: Vec<_> = names
                    .chain(chart.visible_fields(frame.state).map(|other| &chart.field(other).name))
                    .collect();
                let stands_alone = |code: &&fsm_syntax::Code| {
                    let is_time = |builtin: &_| matches!(builtin, fsm_syntax::Builtin::Time(..));
                    plan.generics.call.is_empty()
                        && code.builtins.iter().all(is_time)
                        && !names.iter().any(|name| code.mentions(name))
                };
                let default = option(
                    declared.default.as_ref().filter(stands_alone).map(|_| default(frame, field)),
                );
                let value = frame
                    .locate(Part::Field(field), Access::Read)
                    .map(|field| field.reference(Access::Read));
                let name = plain(&declared.name);
                statements
                    .extend(quote!(__fsm::numbering::visit_field(visit, #name, #value, #default);));
            }
            statements
        })
    });
    when(
        !visits.is_empty(),
        || quote!(fn fields(&self, visit: &mut dyn ::core::ops::FnMut(&'static str, &dyn __fsm::fmt::Display, bool)) { #visits }),
    )
}

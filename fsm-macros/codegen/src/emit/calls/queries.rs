//! The `Machine` trait. The runtime provides each method that this machine has no part in.

use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use super::chart::chart_const;
use crate::emit::code::{Access, Frame, Location, Part, Test};
use crate::emit::plan::Plan;
use crate::emit::step::{for_each_inner, is_busy};
use crate::emit::when;

/// A frame with the top-level state behind the local `state`.
fn reading<'p>(plan: &'p Plan<'p>) -> Frame<'p> {
    let mut frame = Frame::method(plan, Access::Read);
    frame.put(
        Part::Slot(Slot::Child(ROOT)),
        Location::Behind(plan.names.slot_local(Slot::Child(ROOT))),
    );
    frame
}

/// `__leaf_of`: the first active leaf.
pub fn leaf_function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    fn leaf(frame: &Frame) -> TokenStream {
        let node = &frame.plan.chart[frame.state];
        match node.children[..] {
            [] => frame.plan.id(frame.state),
            [first, ..] if node.kind == Kind::Parallel => frame.in_region(first, &mut leaf),
            _ => frame.match_child(&mut leaf),
        }
    }
    let (id, state) = (&plan.names.id, plan.slot_type(Slot::Child(ROOT)));
    let leaf = leaf(&reading(plan));
    quote!(#[inline] fn __leaf_of(state: &#state) -> #id { #leaf })
}

pub fn machine_impl<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let (id, state) = (&plan.names.id, &plan.names.state);
    let header = plan.impl_header(Some(quote!(__fsm::Machine)));
    let tick = plan.tick().map(|tick| quote!(const TICK: __fsm::Option<__fsm::Duration> = __fsm::Some(__fsm::Duration::from_nanos(#tick));));
    let starts_alone = when(!plan.chart.start_params().is_empty(), || {
        quote!(
            const __STARTS_ALONE: bool = false;
        )
    });
    let has_can = when(plan.machine.attrs.can.is_some(), || {
        quote!(
            const __HAS_CAN: bool = true;
        )
    });
    let methods = [configuration(plan), paused(plan), time(plan), inner(plan)];
    let chart = chart_const(plan);
    quote! {
        #header {
            type Id = #id;
            #tick
            #starts_alone
            #has_can
            __fsm::life!(#state);
            #(#methods)*
            #chart
        }
    }
}

/// A method that says no unless the machine is running.
fn question(plan: &Plan, head: TokenStream, answer: TokenStream) -> TokenStream {
    let state = &plan.names.state;
    quote!(#[inline] fn #head -> bool { self.#state.running().is_some_and(|state| #answer) })
}

fn configuration<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let (chart, id, frame) = (plan.chart, &plan.names.id, &reading(plan));
    let is_flat = chart[ROOT].children.len() == chart.ids().len();
    let mut methods = when(!is_flat, || {
        let ids = chart.ids().map(|state| plan.id(state));
        let tests = chart.ids().map(|state| frame.is_active(state));
        question(plan, quote!(is_in(&self, id: #id)), quote!(match id { #(#ids => #tests,)* }))
    });
    for (head, test) in [
        (quote!(is_finished(&self)), frame.is_finished()),
        (quote!(is_accepting(&self)), accepts(frame, ROOT)),
    ] {
        methods.extend(when(!matches!(test, Test::No), || question(plan, head, quote!(#test))));
    }
    // Without regions the active states follow from the leaf, but a step that asks wants them at once.
    methods.extend(when(plan.layout.has_regions || plan.layout.has_marks, || {
        let (state, visits) = (&plan.names.state, frame.for_children(&mut visit_active));
        quote! {
            #[inline]
            fn __visit_active(&self, mut visit: impl ::core::ops::FnMut(#id)) {
                if let __fsm::Some(state) = self.#state.running() { #visits }
            }
        }
    }));
    methods
}

/// Calls `visit` with the frame's state and its active descendants.
fn visit_active(frame: &Frame) -> TokenStream {
    frame.for_active(&mut |frame| {
        let id = frame.plan.id(frame.state);
        quote!(visit(#id);)
    })
}

/// Whether a state is active and accepts.
fn accepts(frame: &Frame, state: StateId) -> Test {
    let node = &frame.plan.chart[state];
    let children = node.children.iter().map(|&child| accepts(frame, child));
    match node.kind {
        _ if node.accept => frame.is_active(state),
        Kind::Parallel => children.fold(Test::Yes, Test::and),
        _ => children.fold(Test::No, Test::or),
    }
}

fn paused<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let mut walks = TokenStream::new();
    for &parent in &plan.layout.stacks {
        let mut frame = Frame::empty(plan, parent, Access::Read);
        frame.put(Part::Slot(Slot::Child(parent)), Location::Behind(crate::emit::ident("child")));
        let (stack, visits) = (plan.names.stack(parent), frame.for_children(&mut visit_active));
        walks.extend(quote!(for (child, _) in self.#stack.layers() { #visits }));
    }
    let (id, words) = (&plan.names.id, crate::emit::number(plan.state_words()));
    when(!walks.is_empty(), || {
        quote! {
            fn paused(&self) -> impl __fsm::Iterator<Item = #id> {
                let mut paused = __fsm::Set::<#words>::EMPTY;
                let mut visit = |id: #id| paused.insert(id as usize);
                #walks
                paused.states()
            }
        }
    })
}

fn time<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let (layout, clocks) = (&plan.layout, &plan.names.clocks);
    let busy = busy(&reading(plan));
    let mut methods = when(!busy.is_empty(), || {
        question(plan, quote!(__is_busy(&self)), quote!({ #busy false }))
    });
    if !layout.has_clocks() {
        return methods;
    }
    if layout.holders.is_empty() {
        methods.extend(quote!(__fsm::clocks!(#clocks);));
        return methods;
    }
    let frame = &Frame::method(plan, Access::Write);
    let skip = for_each_inner(frame, &mut |_, inner| quote!(__fsm::Machine::skip(#inner, dt);));
    let trace = when(plan.options.records, || quote!(__fsm::trace::skip::<Self>(dt);));
    let unpark = for_each_inner(frame, &mut |_, inner| quote!(__fsm::Machine::__unpark(#inner);));
    methods.extend(quote! {
        __fsm::clocks!(#clocks, with inner machines);
        #[inline]
        fn skip(&mut self, dt: __fsm::Duration) { #trace if !self.is_finished() { self.#clocks.skip(dt); #skip } }
        #[inline]
        fn __deadline(&self) -> __fsm::Option<__fsm::Duration> { __fsm::earlier(self.#clocks.deadline(), self.__inner_deadline()) }
        #[inline(always)]
        fn __may_be_due(&self, dt: __fsm::Duration) -> bool { self.#clocks.may_be_due(dt) || self.__inner_may_be_due(dt) }
        fn __unpark(&mut self) { self.#clocks.unpark(); #unpark }
    });
    methods
}

/// Returns `true` if the frame's state or an active descendant has work in every frame.
fn busy(frame: &Frame) -> TokenStream {
    let mut is_busy = is_busy(frame);
    if let Some(field) =
        frame.plan.chart.inner_machine(frame.state).filter(|_| !matches!(is_busy, Test::Yes))
    {
        let inner = frame.receiver(Part::Field(field), Access::Read);
        is_busy = is_busy.or(Test::If(
            quote!((!__fsm::Machine::is_finished(#inner) && __fsm::Machine::__is_busy(#inner))),
        ));
    }
    match is_busy {
        // After a bare `return`, rustc might call the rest unreachable.
        Test::Yes if frame.plan.has_hints => quote!(if true {
            return true;
        }),
        Test::Yes => quote!(return true;),
        is_busy => [is_busy.then(|| quote!(return true;)), frame.for_children(&mut busy)]
            .into_iter()
            .collect(),
    }
}

fn inner<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let visits = for_each_inner(&Frame::method(plan, Access::Read), &mut |state, inner| {
        let position = plan.position(state);
        quote!(__fsm::InnerVisitor::visit(visitor, #position, #inner);)
    });
    when(
        !visits.is_empty(),
        || quote!(fn visit_inner(&self, visitor: &mut impl __fsm::InnerVisitor) { #visits }),
    )
}

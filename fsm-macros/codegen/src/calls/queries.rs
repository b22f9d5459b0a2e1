//! The `Machine` trait. The runtime provides each method that this machine has no part in.

use fsm_emit::code::{Access, Frame, Location, Part, Test};
use fsm_emit::plan::Plan;
use fsm_emit::step::{for_each_inner, is_busy};
use fsm_emit::{ident, inline, number, when};
use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;

use super::chart::chart_const;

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
    let id = &plan.names.id;
    let state = plan.slot_type(Slot::Child(ROOT));
    let leaf = leaf(&reading(plan));
    quote!(#[inline] const fn __leaf_of(state: &#state) -> #id { #leaf })
}

pub fn machine_impl<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let id = &plan.names.id;
    let state = &plan.names.state;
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
    let settles = when(plan.layout.settles(), || {
        quote!(
            const __SETTLES: bool = true;
        )
    });
    let methods = [configuration(plan), paused(plan), time(plan), inner(plan)];
    let leaf = &plan.names.leaf;
    let leaf = when(plan.layout.keeps_leaf, || quote!(, #leaf));
    let chart = chart_const(plan);
    quote! {
        #header {
            type Id = #id;
            #tick
            #starts_alone
            #has_can
            #settles
            __fsm::life!(#state #leaf);
            #(#methods)*
            #chart
        }
    }
}

/// A method that says no unless the machine is running.
fn question(plan: &Plan, head: TokenStream, answer: TokenStream) -> TokenStream {
    let state = &plan.names.state;
    let uses = plan.hint(|| quote!(let _ = state;));
    let running = quote!(let __fsm::Some(state) = self.#state.running() else { return false });
    quote!(#[inline] fn #head -> bool { #running; #uses #answer })
}

fn configuration<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let chart = plan.chart;
    let id = &plan.names.id;
    let frame = &reading(plan);
    let is_flat = chart[ROOT].children.len() == chart.ids().len();
    let mut methods = when(!is_flat, || {
        let mut arms = TokenStream::new();
        let has_regions = plan.layout.has_regions;
        for state in chart.ids().filter(|&state| has_regions || !chart[state].children.is_empty()) {
            let id = plan.id(state);
            let test = frame.is_active(state);
            arms.extend(quote!(#id => #test,));
        }
        arms.extend(when(!has_regions, || quote!(_ => __fsm::Machine::leaf(self) == id,)));
        question(plan, quote!(is_in(&self, id: #id)), quote!(match id { #arms }))
    });
    let is_accepting = accepts(frame, ROOT);
    let has_finished = Frame::method(plan, Access::Read).is_finished();
    methods.extend(when(!matches!(is_accepting, Test::No), || {
        question(plan, quote!(is_accepting(&self)), quote!(#is_accepting))
    }));
    methods.extend(when(
        !matches!(has_finished, Test::No),
        || quote!(#[inline(always)] fn __has_finished(&self) -> bool { #has_finished }),
    ));
    // Without regions the active states follow from the leaf, but a step that asks wants them at once.
    methods.extend(when(plan.layout.has_regions || plan.layout.has_marks, || {
        let state = &plan.names.state;
        let visits = frame.for_children(&mut visit_active);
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
        frame.put(Part::Slot(Slot::Child(parent)), Location::Behind(ident("child")));
        let stack = plan.names.stack(parent);
        let visits = frame.for_children(&mut visit_active);
        // The borrow checker is slow on many loops in one function, but not on many closures.
        walks.extend(
            quote!(__fsm::Iterator::for_each(self.#stack.layers(), |(child, _)| { #visits });),
        );
    }
    let id = &plan.names.id;
    let words = number(plan.state_words());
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
    let layout = &plan.layout;
    let clocks = &plan.names.clocks;
    let busy = Frame::method(plan, Access::Read).if_running(&mut busy);
    let mut methods =
        when(!busy.is_empty(), || quote!(#[inline] fn __is_busy(&self) -> bool { #busy false }));
    let parks = when(layout.has_instant_timers, || quote!(, parks));
    methods.extend(when(layout.has_clocks(), || quote!(__fsm::clocks!(#clocks #parks);)));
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
            quote!((!__fsm::Machine::__has_finished(#inner) && __fsm::Machine::__is_busy(#inner))),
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

/// The methods that pass a call on to the inner machines of the active states.
fn inner<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let each = |access, write: &dyn Fn(StateId, TokenStream) -> TokenStream| {
        for_each_inner(&Frame::method(plan, access), &mut |state, inner| write(state, inner))
    };
    when(!plan.layout.holders.is_empty(), || {
        let visits = each(Access::Read, &|state, inner| {
            let position = plan.position(state);
            quote!(__fsm::InnerVisitor::visit(visitor, #position, #inner);)
        });
        let search = each(
            Access::Read,
            &|_, inner| quote!(earliest = __fsm::min(earliest, __fsm::Machine::__deadline(#inner));),
        );
        let tests = each(
            Access::Read,
            &|_, inner| quote!(if __fsm::Machine::__may_be_due(#inner, dt) { return true; }),
        );
        let skips = each(Access::Write, &|_, inner| quote!(__fsm::Machine::skip(#inner, dt);));
        let unparks = each(Access::Write, &|_, inner| quote!(__fsm::Machine::__unpark(#inner);));
        let inline = inline(plan.inlining.inner_calls);
        quote! {
            fn visit_inner(&self, visitor: &mut impl __fsm::InnerVisitor) { #visits }
            #inline
            fn __inner_deadline(&self) -> u64 { let mut earliest = __fsm::NEVER; #search earliest }
            #inline
            fn __inner_may_be_due(&self, dt: __fsm::Duration) -> bool { #tests false }
            #[inline]
            fn __skip_inner(&mut self, dt: __fsm::Duration) { #skips }
            #inline
            fn __unpark_inner(&mut self) { #unparks }
        }
    })
}

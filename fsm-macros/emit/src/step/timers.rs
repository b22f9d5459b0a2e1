//! Starts, clears and fires timers.

use fsm_model::{RowId, Slot};
use fsm_syntax::Builtin;
use proc_macro2::{Literal, TokenStream};

use super::arms::try_in_order;
use super::dispatch::open_arms;
use crate::code::{Access, Frame, Part, duration, length};
use crate::plan::{MAX_TICKS, Plan};
use crate::{concat, inline, number, when};

/// With more timers than this, their order is looked up instead of being proved at compile time.
const FEW_TIMERS: usize = 200;

/// The timers of the frame's state, each with its slot.
fn own_timers<'p>(frame: &Frame<'p>) -> impl Iterator<Item = (RowId, Literal)> + use<'p> {
    let plan = frame.plan;
    plan.chart
        .rows_of(frame.state)
        .filter_map(|(id, _)| Some((id, number(plan.layout.timer(id)?.1))))
}

fn clocks(frame: &Frame) -> TokenStream {
    frame.receiver(Part::Clocks, Access::Write)
}

/// Starts a row's timer, or starts it again.
pub fn start_timer(frame: &Frame, id: RowId) -> TokenStream {
    let plan = frame.plan;
    let slot = plan.layout.timer(id).map(|(_, slot)| number(slot));
    let clocks = clocks(frame);
    match (plan.chart[id].timer().and_then(|timer| timer.length), plan.machine.attrs.tick) {
        (Some(length), Some(tick)) => {
            let ticks = length.as_nanos().div_ceil(tick.as_nanos().max(1));
            let ticks = Literal::u128_unsuffixed(ticks.min(MAX_TICKS));
            quote!(#clocks.start_count(#slot, #ticks);)
        }
        (Some(length), None) => {
            let length = duration(length, proc_macro2::Span::call_site());
            quote!(#clocks.start(#slot, #length);)
        }
        (None, _) => {
            let length = length(frame, id);
            quote!(let length = #length; #clocks.set(#slot, length);)
        }
    }
}

/// Whether a state's `enter` hook may restart or cancel one of its own timers, which then stands.
fn is_set_by_hook(frame: &Frame, id: RowId) -> bool {
    let chart = frame.plan.chart;
    let changes = |builtin: &Builtin| {
        let named = builtin.timer().and_then(|name| chart.find_timer(frame.state, name));
        named == Some(id) && !matches!(builtin, Builtin::TimeLeft(..))
    };
    chart
        .state(frame.state)
        .hook("enter")
        .is_some_and(|hook| hook.body.builtins.iter().any(changes))
}

/// Marks the timers that start after the `enter` hook unless it has set them.
pub fn before_enter_hook(frame: &Frame) -> TokenStream {
    let mut statements = TokenStream::new();
    for (_, slot) in own_timers(frame).filter(|&(id, _)| is_set_by_hook(frame, id)) {
        let clocks = clocks(frame);
        statements.extend(quote!(#clocks.postpone(#slot);));
    }
    statements
}

/// Starts the timers of a state that is being entered.
pub fn start_all(frame: &Frame) -> TokenStream {
    let start = |(id, slot)| {
        if is_set_by_hook(frame, id) {
            start_if_postponed(frame, id, slot)
        } else {
            start_timer(frame, id)
        }
    };
    concat(own_timers(frame).map(start))
}

fn start_if_postponed(frame: &Frame, id: RowId, slot: Literal) -> TokenStream {
    let clocks = clocks(frame);
    let start = start_timer(frame, id);
    quote!(if #clocks.is_postponed(#slot) { #start })
}

/// Whether a machine can come from a save or a number that lacks some timer.
fn can_lack_timers(plan: &Plan) -> bool {
    let loads = plan.machine.attrs.derives.iter().any(|derive| derive.is_any_of(&["Deserialize"]));
    !plan.layout.timers.is_empty() && loads
        || plan.layout.is_countable() && plan.layout.computes_lengths
}

/// Whether some `every` evaluates its next length, which it does after its row has run.
fn rewinds_late(plan: &Plan) -> bool {
    let mut timers = plan.layout.timers.iter().filter_map(|&(id, _)| plan.chart[id].timer());
    timers.any(|timer| timer.repeats && timer.length.is_none())
}

/// Starts those timers of the frame's state that wait for their lengths.
pub fn start_postponed(frame: &Frame) -> TokenStream {
    let timers =
        own_timers(frame).filter(|_| can_lack_timers(frame.plan) || rewinds_late(frame.plan));
    concat(timers.map(|(id, slot)| start_if_postponed(frame, id, slot)))
}

fn call_start_postponed(plan: &Plan) -> TokenStream {
    let clocks = &plan.names.clocks;
    let start = plan.call_private(quote!(self.__start_postponed), &plan.generics.call, quote!());
    quote!(if self.#clocks.any_postponed() { #start; })
}

/// At the start of a call: starts the timers that a save lacked.
pub fn start_late(plan: &Plan) -> TokenStream {
    when(can_lack_timers(plan), || call_start_postponed(plan))
}

/// After a timer's row: starts an `every` again, unless the row has ended or set it.
pub fn rewind(plan: &Plan) -> TokenStream {
    when(rewinds_late(plan), || call_start_postponed(plan))
}

/// Frees the clocks of the states in a slot.
pub fn clear(frame: &Frame, slot: Slot) -> TokenStream {
    let layout = &frame.plan.layout;
    let timers = layout.timer_slots.within(slot);
    let watches = layout.watch_slots.within(slot);
    when(frame.plan.has_clocks_in(slot), || {
        let [first_timer, timers_end, first_watch, watches_end] =
            [timers.start, timers.end, watches.start, watches.end].map(number);
        let clocks = clocks(frame);
        quote!(#clocks.clear(#first_timer..#timers_end, #first_watch..#watches_end);)
    })
}

/// `timer, watch`: the first clocks of the states in a slot.
fn first_clocks(plan: &Plan, slot: Slot) -> TokenStream {
    let timer = number(plan.layout.timer_slots.within(slot).start);
    let watch = number(plan.layout.watch_slots.within(slot).start);
    quote!(#timer, #watch)
}

/// The clocks of the states in a slot, taken out so that they stand still.
pub fn pause(frame: &Frame, slot: Slot) -> TokenStream {
    if !frame.plan.has_clocks_in(slot) {
        return quote!(());
    }
    let clocks = clocks(frame);
    let first = first_clocks(frame.plan, slot);
    quote!(#clocks.pause(#first))
}

/// Exchanges the clocks of a slot with `paused_clocks`.
pub fn swap_paused(frame: &Frame, slot: Slot) -> TokenStream {
    when(frame.plan.has_clocks_in(slot), || {
        let clocks = clocks(frame);
        let first = first_clocks(frame.plan, slot);
        quote!(#clocks.swap(#first, &mut paused_clocks);)
    })
}

/// `fired: &mut Set<…>,` if a timer can be due twice at one instant.
pub fn fired_param(plan: &Plan) -> TokenStream {
    let words = number(plan.layout.timers.len().div_ceil(64));
    when(plan.layout.has_instant_timers, || quote!(fired: &mut __fsm::Set<#words>,))
}

/// `__fire_timer`, which fires the first timer that is due, and `__start_postponed`.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let frame = Frame::method(plan, Access::Write);
    let generics = &plan.generics.call;
    let postponed = when(can_lack_timers(plan) || rewinds_late(plan), || {
        let body = frame.if_running(&mut |frame| frame.for_active(&mut start_postponed));
        let function =
            plan.private("__start_postponed", generics, quote!(&mut self,), quote!(), body);
        quote!(#[inline(never)] #function)
    });

    let is_in_order = descent_is_in_table_order(plan);
    let first_due = when(!is_in_order, || first_due(plan));
    let firing = frame.if_running(&mut |frame| fire_in(frame, is_in_order));
    let ignored = plan.ok(quote!(__fsm::Outcome::Ignored));
    let fired = fired_param(plan);
    let output = plan.result(quote!(__fsm::Outcome));
    let fire = plan.private(
        "__fire_timer",
        generics,
        quote!(&mut self, #fired),
        output,
        quote!(#first_due #firing #ignored),
    );
    let inline = inline(plan.inlining.pieces);
    quote!(#inline #fire #postponed)
}

/// Whether trying children first, and regions in their order, meets due timers in table order.
fn descent_is_in_table_order(plan: &Plan) -> bool {
    let chart = plan.chart;
    let timers = &plan.layout.timers;
    let is_met_first = |a: RowId, b: RowId| {
        let a = chart[a].source;
        let b = chart[b].source;
        !chart.can_coexist(a, b) || chart.contains(b, a) || a < b && !chart.contains(a, b)
    };
    let has_no_rivals = plan.layout.timer_slots.total() == 1;
    has_no_rivals
        || timers.len() <= FEW_TIMERS
            && timers
                .iter()
                .enumerate()
                .all(|(rank, &(a, _))| timers[rank + 1..].iter().all(|&(b, _)| is_met_first(a, b)))
}

/// `let first_due = …;`: the place among the timers of the first that is due.
fn first_due<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let clocks = &plan.names.clocks;
    let search = Frame::method(plan, Access::Read).if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let timers = plan.chart.rows_of(frame.state).filter_map(|(id, _)| plan.layout.timer(id));
            let tests = timers.map(|(rank, slot)| [rank, slot].map(number));
            concat(tests.map(|[rank, slot]| quote!(if self.#clocks.is_due(#slot) { first_due = first_due.min(#rank); })))
        })
    });
    quote!(let mut first_due = usize::MAX; #search)
}

fn fire_in(frame: &Frame, is_in_order: bool) -> TokenStream {
    let plan = frame.plan;
    let ignored = plan.ok(quote!(__fsm::Outcome::Ignored));
    let mut statements = frame.for_children(&mut |child| fire_in(child, is_in_order));
    for (id, row) in plan.chart.rows_of(frame.state) {
        let (Some(timer), Some((rank, slot))) = (row.timer(), plan.layout.timer(id)) else {
            continue;
        };
        let rank = number(rank);
        let slot = number(slot);
        let clocks = clocks(frame);
        let is_first =
            if is_in_order { quote!(#clocks.is_due(#slot)) } else { quote!(first_due == #rank) };
        let park = when(
            plan.layout.has_instant_timers,
            || quote!(if !fired.insert_new(#rank) { #clocks.park(#slot); return #ignored; }),
        );
        let spend = match (timer.repeats, timer.length) {
            (false, _) => quote!(#clocks.cancel(#slot);),
            (true, Some(_)) => start_timer(frame, id),
            (true, None) => quote!(#clocks.postpone(#slot);),
        };
        let mut arms = open_arms(frame, &plan.chart.chain(id).collect::<Vec<_>>());
        let last = match arms.pop_if(|arm| arm.is_bare(plan)) {
            Some(unguarded) => unguarded.body,
            None => quote!(return #ignored;),
        };
        let rows = try_in_order(frame, &arms);
        statements.extend(quote!(if #is_first { #park #spend #rows #last }));
    }
    statements
}

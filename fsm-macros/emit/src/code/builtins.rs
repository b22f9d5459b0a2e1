//! What time literals, `raise!` and the other built-ins become.

use std::time::Duration;

use fsm_syntax::{Builtin, Code};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote_spanned;

use super::frame::{Access, Frame, Part};
use crate::plan::plain;
use crate::step::start_timer;
use crate::types::event_enum_at;
use crate::{at, ident, number};

/// Where a piece of code stands, which decides what the built-ins in it mean.
pub struct Site<'f, 'p> {
    /// Its state is the one that the code belongs to.
    pub frame: &'f Frame<'p>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A guard or a score. No transition is under way, so `is_in!` can look at the states.
    Deciding,
    /// A hook, an action, a target's value or an inner machine's argument.
    Running,
    /// A default, which is evaluated at the instant of entry.
    Default,
    /// A timer's length.
    Length,
}

/// The code as plain Rust, and the items that must stand before it.
pub fn expand(code: &Code, site: &Site) -> (TokenStream, TokenStream) {
    let mut restarted: Vec<Ident> = Vec::new();
    let mut items = TokenStream::new();
    let tokens = code.expand(|builtin| match builtin {
        Builtin::Time(span, length) => duration(length, span),
        Builtin::Elapsed(span) => elapsed(site, span),
        Builtin::IsIn(state) => is_in(site, &state),
        Builtin::Raise(span, event) => raise(site, span, event),
        Builtin::Restart { span, timer, length: None } if site.role == Role::Running => {
            // A macro's body means the names where it is defined, so no local of the user's can
            // hide what the timer's length uses.
            let name = ident(&format!("__restart_{}", plain(&timer)));
            if !restarted.contains(&timer) {
                let row = site.frame.plan.chart.find_timer(site.frame.state, &timer);
                let start = row.map(|row| start_timer(site.frame, row));
                items.extend(quote!(macro_rules! #name { () => {{ #start }}; }));
                restarted.push(timer);
            }
            quote_spanned!(at(span)=> #name!())
        }
        Builtin::Restart { span, timer, length: Some(length) } => {
            let set = timer_call(site, span, &timer, "set", quote!(, length));
            let length = super::routines::as_length(length, span);
            quote_spanned!(at(span)=> { let length = #length; #set })
        }
        Builtin::Restart { span, timer, .. } => {
            timer_call(site, span, &timer, "postpone", quote!())
        }
        Builtin::Cancel(span, timer) => timer_call(site, span, &timer, "cancel", quote!()),
        Builtin::TimeLeft(span, timer) => timer_call(site, span, &timer, "left", quote!()),
    });
    (items, tokens)
}

/// `Duration::from_millis(1500)`, in the largest unit that is exact.
pub fn duration(length: Duration, span: Span) -> TokenStream {
    let units = [("from_secs", 1_000_000_000), ("from_millis", 1_000_000), ("from_micros", 1_000)];
    let nanos = length.as_nanos();
    let exact = units.into_iter().find(|(_, size)| nanos.is_multiple_of(*size));
    let (unit, size) = exact.unwrap_or(("from_nanos", 1));
    let unit = Ident::new(unit, at(span));
    let count = Literal::u128_unsuffixed(nanos / size);
    quote_spanned!(at(span)=> __fsm::Duration::#unit(#count))
}

fn elapsed(Site { frame, role }: &Site, span: Span) -> TokenStream {
    if *role == Role::Default {
        return quote_spanned!(at(span)=> __fsm::Duration::ZERO);
    }
    let clocks = frame.receiver(Part::Clocks, Access::Read);
    let watch = number(frame.plan.layout.watch_slots.of(frame.state).start);
    quote_spanned!(at(span)=> #clocks.elapsed(#watch))
}

fn is_in(Site { frame, role }: &Site, name: &Ident) -> TokenStream {
    let id = &frame.plan.names.id;
    let span = at(name.span());
    match frame.plan.chart.find(name) {
        None => quote!(__fsm::missing::<bool>()),
        Some(state) if *role == Role::Deciding => {
            let test = frame.is_active(state);
            // The user's own token lets an editor find and rename the state.
            match frame.plan.has_hints {
                true => quote_spanned!(span=> ({ let _ = #id::#name; #test })),
                false => quote!(#test),
            }
        }
        Some(_) => {
            let step = frame.step();
            quote_spanned!(span=> #step.active.contains(#id::#name as usize))
        }
    }
}

fn raise(Site { frame, role }: &Site, span: Span, event: TokenStream) -> TokenStream {
    let chart = frame.plan.chart;
    let name = chart.raised_name(&event);
    if *role == Role::Deciding || name.as_ref().is_some_and(|name| chart.find_event(name).is_none())
    {
        return quote!(__fsm::missing::<()>());
    }
    let step = frame.step();
    let owner = name.map(|_| event_enum_at(frame.plan, span)).into_iter();
    quote_spanned!(at(span)=> #step.raise(#(#owner::)* #event))
}

/// Calls a method of the clocks for the timer of this name.
fn timer_call(
    site: &Site,
    span: Span,
    timer: &Ident,
    method: &str,
    more: TokenStream,
) -> TokenStream {
    let plan = site.frame.plan;
    let access = if method == "left" { Access::Read } else { Access::Write };
    let row = plan.chart.find_timer(site.frame.state, timer);
    match row.and_then(|row| plan.layout.timer(row)) {
        Some((_, slot)) if access == Access::Read || site.role != Role::Deciding => {
            let clocks = site.frame.receiver(Part::Clocks, access);
            let method = Ident::new(method, at(span));
            let slot = number(slot);
            quote_spanned!(at(span)=> #clocks.#method(#slot #more))
        }
        // The mistake has been reported.
        _ if access == Access::Read => quote!(__fsm::missing::<__fsm::Option<__fsm::Duration>>()),
        _ => quote!(__fsm::missing::<()>()),
    }
}

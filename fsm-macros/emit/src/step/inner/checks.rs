//! What an inner machine must be, as assertions for rustc.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::Inner;
use crate::option;
use crate::plan::Plan;

/// Refuses inner machines that cannot work here, which only rustc knows.
pub fn inner_checks(plan: &Plan) -> TokenStream {
    let outer_tick = option(plan.tick().map(|tick| quote!(__fsm::Duration::from_nanos(#tick))));
    let mut checks = TokenStream::new();
    for inner in plan
        .layout
        .holders
        .iter()
        .filter_map(|&state| Inner::of(plan, state))
        .filter(|_| plan.has_hints)
    {
        let name = &inner.declared.name;
        let ty = &inner.declared.ty;
        let machine = quote!(<#ty as __fsm::Machine>);
        let mut require = |test: TokenStream, message: String| {
            checks
                .extend(quote_spanned!(name.span()=> const { ::core::assert!(#test, #message) };));
        };
        require(
            quote!(#machine::__STARTS_ALONE),
            format!(
                "`{name}` cannot be an inner machine, because its `start` takes values; give those fields defaults, which can read its context"
            ),
        );
        require(
            quote!(__fsm::ticks_fit(#outer_tick, #machine::TICK)),
            format!(
                "`{name}` counts in ticks, so the outer machine needs `#[fsm(tick = …)]` with the same tick or a multiple of it"
            ),
        );
        if plan.machine.attrs.can.is_some() && inner.takes_events(plan) {
            require(
                quote!(#machine::__HAS_CAN),
                format!(
                    "`can` asks the inner machine `{name}` too; put `#[fsm(can)]` on that machine"
                ),
            );
        }
    }
    checks
}

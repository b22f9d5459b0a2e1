//! What depends on the runtime's Cargo features.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::chart::Chart;
use crate::errors::Errors;
use crate::syntax::Target;

/// Reports what the machine uses but the build has switched off.
pub fn check_features(chart: &Chart, errors: &mut Errors) {
    let attrs = &chart.machine.attrs;
    if let Some(span) = attrs.expansion.filter(|_| !cfg!(feature = "expansion")) {
        errors.at(span, "`#[fsm(expansion)]` needs the `expansion` feature of `fsm-runtime`; add it in Cargo.toml");
    }
    let defer = chart
        .machine
        .rows
        .iter()
        .find_map(|row| if let Target::Defer(span) = row.target { Some(span) } else { None });
    if let Some(span) = defer.filter(|_| attrs.queue.is_none() && !cfg!(feature = "alloc")) {
        errors.at(span, "deferred events need a queue; put `#[fsm(queue = N)]` on the machine, or turn on the `alloc` feature of `fsm-runtime`");
    }
}

impl Emitter<'_> {
    /// `EXPANSION`, if it was asked for.
    pub(super) fn expansion(&self) -> Option<TokenStream> {
        self.machine.attrs.expansion?;
        let (vis, header, text) = (&self.machine.vis, self.impl_header(None), self.formatted());
        let item = quote::quote! {
            #header {
                /// The code that `fsm!` generated for this machine, formatted.
                #vis const EXPANSION: &'static str = #text;
            }
        };
        Some(self.configured([], item))
    }

    /// Without tracing or hints, and under the runtime's own name, so that every build gives the same text.
    #[cfg(feature = "expansion")]
    fn formatted(&self) -> String {
        let runtime = quote::quote!(fsm_runtime);
        let items = Emitter { hints: false, ..Emitter::new(self.chart, &runtime, false) }.items();
        // If the user's code does not parse, rustc says so and this text is never seen.
        syn::parse2(items).map(|file| prettyplease::unparse(&file)).unwrap_or_default()
    }

    #[cfg(not(feature = "expansion"))]
    fn formatted(&self) -> String {
        String::new()
    }
}

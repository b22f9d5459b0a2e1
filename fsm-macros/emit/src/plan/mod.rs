//! What is decided about a machine before any code is written.

mod chosen;
mod conditions;
mod generics;
mod inlining;
mod layout;
mod names;
mod routes;
mod shapes;
mod signatures;
mod slots;

use fsm_syntax::Machine;
use fsm_syntax::resolve::Resolved;
use proc_macro2::TokenStream;

use super::code::{Location, Outlined};
use super::when;
use crate::Options;
pub use chosen::Chosen;
pub use conditions::{Condition, Conditions};
pub use generics::{Generics, angled, clause};
pub use inlining::Inlining;
pub use layout::{Layout, MAX_TICKS};
pub use names::{Names, free_name, generated, plain, snake_case};
pub use routes::Route;
pub use shapes::Members;

/// A chart, and all that the parts of the emitter must agree on.
pub struct Plan<'a> {
    pub chart: &'a Resolved<'a>,
    pub machine: &'a Machine,
    /// The path of `fsm-runtime`.
    pub runtime: &'a TokenStream,
    pub options: Options,
    /// Whether to write what only serves rustc's messages, its lints, editors and rustdoc.
    pub has_hints: bool,
    pub names: Names,
    pub layout: Layout,
    pub inlining: Inlining,
    pub generics: Generics,
    pub conditions: Conditions,
    /// The members that hold the stacks, in the order of the layout's.
    pub stacks: Vec<Location>,
    /// The private functions that have been asked for so far.
    pub outlined: Outlined,
}

impl<'a> Plan<'a> {
    pub fn new(
        chart: &'a Resolved<'a>,
        runtime: &'a TokenStream,
        options: Options,
        has_hints: bool,
    ) -> Self {
        let layout = Layout::new(chart);
        let names = Names::new(chart);
        let mut stacks = Vec::new();
        for &parent in &layout.stacks {
            let member = names.stack(parent);
            stacks.push(Location::Place(quote!(self.#member)));
        }
        Self {
            chart,
            machine: chart.machine,
            runtime,
            options,
            has_hints,
            names,
            stacks,
            generics: Generics::new(chart, &layout),
            conditions: Conditions::new(chart, &layout),
            inlining: Inlining::new(chart, &layout, options),
            layout,
            outlined: Outlined::default(),
        }
    }

    /// The tokens, unless hints are left out.
    pub fn hint(&self, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
        when(self.has_hints, tokens)
    }

    /// The runtime's support module, for items outside the scope that calls it `__fsm`.
    pub fn support(&self) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::__private)
    }

    /// Whether an observer of this name, tracing or a listener wants to hear.
    pub fn is_observed(&self, what: &str) -> bool {
        let is_of_a_state = matches!(what, "enter" | "exit" | "pause" | "resume");
        self.options.traces
            || self.machine.observer(what).is_some()
            || is_of_a_state && self.machine.attrs.listener.is_some()
    }
}

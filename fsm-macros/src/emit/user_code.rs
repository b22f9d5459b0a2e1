//! The user's code where it is written inline: guards, actions and targets' values.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::frame::{Access, Frame, Loans, Part};
use super::{Emitter, number};
use crate::chart::{FieldId, Row, StateId};
use crate::syntax::{Builtin, Code, braced};

/// Where a piece of code stands, which decides what the built-ins in it mean.
pub struct Site<'f> {
    pub state: StateId,
    /// Where `elapsed!()` reads, or `None` at the instant of entry.
    pub clocks: Option<&'f TokenStream>,
    /// No transition is under way, so `is_in!` can ask the machine.
    pub is_deciding: bool,
}

/// The macro's own hygiene, at the place of the user's token.
pub fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

impl Emitter<'_> {
    /// The code as plain Rust.
    pub(super) fn expand(&self, code: &Code, site: &Site) -> TokenStream {
        let id = &self.names.id;
        code.expand(|builtin| match builtin {
            Builtin::Time(span, length) => {
                let units = [
                    ("from_secs", 1_000_000_000),
                    ("from_millis", 1_000_000),
                    ("from_micros", 1_000),
                ];
                let nanos = length.as_nanos();
                let (unit, size) = units
                    .into_iter()
                    .find(|(_, size)| nanos.is_multiple_of(*size))
                    .unwrap_or(("from_nanos", 1));
                let (unit, count) = (
                    Ident::new(unit, at(span)),
                    proc_macro2::Literal::u128_unsuffixed(nanos / size),
                );
                quote_spanned!(at(span)=> __fsm::Duration::#unit(#count))
            }
            Builtin::Elapsed(span) => match site.clocks {
                Some(clocks) => {
                    let watch = number(self.layout.watches.of(site.state).start);
                    quote_spanned!(at(span)=> #clocks.elapsed(#watch))
                }
                None => quote_spanned!(at(span)=> __fsm::Duration::ZERO),
            },
            Builtin::IsIn(state) if self.chart.find(&state).is_some() => match site.is_deciding {
                true => quote_spanned!(at(state.span())=> self.is_in(#id::#state)),
                false => {
                    quote_spanned!(at(state.span())=> step.active.contains(#id::#state as usize))
                }
            },
            Builtin::Raise(span, event) if !site.is_deciding => {
                match self.chart.raised_name(&event) {
                    None => quote_spanned!(at(span)=> step.raise(#event)),
                    Some(name) if self.chart.find_event(&name).is_some() => {
                        let owner = self.event_enum_at(span);
                        quote_spanned!(at(span)=> step.raise(#owner::#event))
                    }
                    Some(_) => quote!(__fsm::missing::<()>()),
                }
            }
            Builtin::Raise(..) => quote!(__fsm::missing::<()>()),
            Builtin::IsIn(_) => quote!(__fsm::missing::<bool>()),
            Builtin::Broken(error) => {
                let error = error.into_compile_error();
                quote!((#error))
            }
        })
    }

    /// The body of a hook or an action. In a fallible machine it gives a `Result`.
    pub(super) fn body(&self, code: &Code, site: &Site) -> TokenStream {
        let block = braced(self.expand(code, site), at(code.span));
        if !self.is_fallible() {
            return block;
        }
        let error = self.error_type();
        let result = quote_spanned!(at(code.span)=> __fsm::Tail::<#error>::into_result(tail));
        quote!({
            let tail = #block;
            #[allow(unreachable_code)]
            #result
        })
    }

    /// What a hook or an action returns, in the user's own tokens.
    pub(super) fn block_type(&self) -> TokenStream {
        self.machine.output.as_ref().map_or_else(|| quote!(()), |output| quote!(#output))
    }

    /// Lends a row's code the fields and the context that it names.
    ///
    /// Its bindings hide both, as do the fields that it has `taken`.
    pub(super) fn lend_to_row(
        &self,
        frame: &Frame,
        row: &Row,
        code: &[&Code],
        taken: &[(FieldId, &Ident)],
        access: Access,
    ) -> Loans {
        let bindings = row.syntax.bindings();
        let is_bound = |name: &Ident| match access {
            // A guard's own `let`s come after the loans.
            Access::Read => {
                row.syntax.trigger_bindings().iter().any(|binding| binding.name == *name)
            }
            Access::Write => bindings.iter().any(|binding| binding.name == *name),
        };
        let is_wanted =
            |name: &Ident| code.iter().any(|code| code.mentions(name)) && !is_bound(name);
        let fields: Vec<_> = self
            .chart
            .visible_fields(row.source)
            .map(|field| (field, &self.chart.field(field).name))
            .collect();
        let lent = fields.iter().filter(|(field, name)| {
            is_wanted(name) && !taken.iter().any(|(taken, _)| taken == field)
        });
        let mut loans = self.lend(
            frame,
            &lent.map(|&(field, name)| (Part::Field(field), name.clone())).collect::<Vec<_>>(),
            access,
        );

        let guard_binds = row.syntax.guard.as_ref().is_some_and(|guard| !guard.bindings.is_empty());
        for (param, inner) in self.machine.params.iter().zip(&self.names.context) {
            let name = &param.name;
            if !is_wanted(name) || fields.iter().any(|(_, field)| *field == name) {
                continue;
            }
            // Code that hands a `&mut` to a generic function must not take it from the hooks that
            // follow. But what a guard binds may still borrow from it.
            let is_unique = matches!(&param.ty, syn::Type::Reference(reference) if reference.mutability.is_some());
            if is_unique && (inner != name || access == Access::Write && !guard_binds) {
                loans.bind(name, quote!(&mut *#inner));
            } else if inner != name {
                loans.bind(name, quote!(#inner));
            }
        }
        loans
    }

    /// A row's action, as statements. It has the fields that the row takes in scope.
    pub(super) fn action(&self, frame: &Frame, row: &Row) -> TokenStream {
        let Some(action) = &row.syntax.action else {
            return TokenStream::new();
        };
        let loans =
            self.lend_to_row(frame, row, &[action], &row.moved, Access::Write).quiet_statements();
        let body = self.body(
            action,
            &Site { state: row.source, clocks: Some(&frame.clocks), is_deciding: false },
        );
        let output = self.block_type();
        let run = match (action.may_return || self.is_fallible(), self.machine.is_async) {
            (false, _) => body,
            (true, false) => quote!(__fsm::run(|| -> #output #body)),
            // The first `return` gives an async block its type, and so puts errors on the user's.
            (true, true) => {
                quote!(async { if false { return __fsm::missing::<#output>(); } #body }.await)
            }
        };
        let statement = self.run_block(run);
        if loans.is_empty() { statement } else { quote!({ #loans #statement }) }
    }

    /// Runs a hook or an action, keeping its error.
    pub(super) fn run_block(&self, run: TokenStream) -> TokenStream {
        if self.is_fallible() {
            quote! {
                let result = #run;
                step.check(result);
            }
        } else {
            quote!(let _: () = #run;)
        }
    }

    /// One of a target's values.
    pub(super) fn value(&self, frame: &Frame, row: &Row, value: &Code) -> TokenStream {
        let loans =
            self.lend_to_row(frame, row, &[value], &row.moved, Access::Write).quiet_statements();
        let value = self.expand(
            value,
            &Site { state: row.source, clocks: Some(&frame.clocks), is_deciding: false },
        );
        if loans.is_empty() { value } else { quote!({ #loans #value }) }
    }
}

//! Lends the user's code what it names, and wraps actions and targets' values.

use fsm_model::RowId;
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Code, braced};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::builtins::{Role, Site, expand};
use super::frame::{Access, Frame, Location, Part};
use super::hints::{may_diverge, offers};
use super::loans::Loans;
use crate::plan::Plan;
use crate::{at, when};

/// What a piece of code is lent, and how.
pub struct Lending<'l> {
    pub code: &'l [&'l Code],
    /// The fields in its scope.
    pub fields: Vec<FieldId>,
    /// The names that it has from elsewhere, which hide fields and parameters.
    pub bound: Vec<Ident>,
    pub fields_access: Access,
    /// How it gets a `&mut` parameter: as a new loan, or else as it is.
    pub context_access: Option<Access>,
    /// Generated code uses the fields afterwards, so the code must not move their references.
    pub goes_on: bool,
}

/// The bindings that give code its names.
pub struct Lent<'p> {
    pub loans: Loans,
    /// The names that are bound, and that the code may not use after all.
    pub names: Vec<Ident>,
    /// The names that are `&mut` references.
    pub unique: Vec<Ident>,
    /// The frame inside the code.
    pub frame: Frame<'p>,
}

/// Binds the fields and the context parameters that code mentions.
pub fn lend<'p>(frame: &Frame<'p>, lending: &Lending) -> Lent<'p> {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let is_wanted = |name: &Ident| {
        lending.code.iter().any(|code| code.mentions(name)) && !lending.bound.contains(name)
    };
    let mut lent = Lent {
        loans: Loans::default(),
        names: Vec::new(),
        unique: Vec::new(),
        frame: frame.clone(),
    };
    let mut unreached = Vec::new();
    for &field in lending.fields.iter().filter(|&&field| is_wanted(&chart.field(field).name)) {
        let name = &chart.field(field).name;
        let access = lending.fields_access;
        match frame.locate(Part::Field(field), access) {
            Some(Location::Behind(local))
                if local == name && access == frame.access && !lending.goes_on => {}
            Some(location) => lent.loans.bind(name, location.reference(access)),
            None => unreached.push((Part::Field(field), access, name.clone())),
        }
        lent.names.push(name.clone());
        lent.unique.extend((access == Access::Write).then(|| name.clone()));
        lent.frame.put(Part::Field(field), Location::Behind(name.clone()));
    }
    lent.loans.append(frame.reach(&unreached));

    for (position, param) in plan.machine.params.iter().enumerate() {
        let name = &param.name;
        if !is_wanted(name) || lending.fields.iter().any(|&field| chart.field(field).name == *name)
        {
            continue;
        }
        let outer = frame.context(position);
        let is_unique = matches!(&param.ty, syn::Type::Reference(ty) if ty.mutability.is_some());
        match lending.context_access.filter(|_| is_unique) {
            Some(Access::Read) => lent.loans.bind(name, quote!(&*#outer)),
            None if outer == name => {}
            _ if is_unique => lent.loans.bind(name, quote!(&mut *#outer)),
            _ => lent.loans.bind(name, quote!(#outer)),
        }
        lent.names.push(name.clone());
        lent.unique.extend(is_unique.then(|| name.clone()));
    }
    lent
}

impl Lent<'_> {
    /// The bindings as statements.
    pub fn bindings(&self) -> TokenStream {
        let loans = self.loans.statements();
        let names = &self.names;
        let uses =
            when(!loans.is_empty(), || self.frame.plan.hint(|| quote!(#(let _ = &#names;)*)));
        quote!(#loans #uses)
    }

    /// The bindings, and the offers of the names that are not bound.
    pub fn statements(&self, lending: &Lending) -> TokenStream {
        [self.bindings(), offers(&self.frame, lending)].into_iter().collect()
    }

    /// The same as links before a guard.
    pub fn links(&self) -> Vec<TokenStream> {
        let plan = self.frame.plan;
        let mut links: Vec<_> = self.loans.links().collect();
        let names = &self.names;
        if plan.has_hints && !links.is_empty() {
            links.push(quote!({ #(let _ = &#names;)* true }));
        }
        links
    }
}

/// What a row's action or one of its values is lent.
fn row_lending<'l>(frame: &Frame, id: RowId, code: &'l [&'l Code]) -> Lending<'l> {
    let chart = frame.plan.chart;
    let tokens = chart.row(id);
    let mut bound: Vec<_> =
        tokens.syntax.bindings().into_iter().map(|binding| binding.name).collect();
    bound.extend(tokens.moved.iter().map(|&(_, name)| name.clone()));
    // Code that hands a `&mut` to a generic function must not take it from the hooks that follow.
    let goes_on = !chart[id].transitions.is_empty()
        || chart[id].is_concurrent
        || chart[frame.state].has_machine;
    // What a guard binds may still borrow from the context.
    let guard_binds = tokens.syntax.guard.as_ref().is_some_and(|guard| !guard.bindings.is_empty());
    Lending {
        code,
        fields: chart.visible_fields(frame.state).collect(),
        bound,
        fields_access: Access::Write,
        context_access: (goes_on && !guard_binds).then_some(Access::Write),
        goes_on,
    }
}

/// The body of a hook or an action. In a fallible machine it gives a `Result`.
pub(super) fn block(plan: &Plan, code: &Code, site: &Site) -> TokenStream {
    let (items, statements) = expand(code, site);
    let block = braced(quote!(#items #statements), at(code.span));
    if !plan.is_fallible() {
        return block;
    }
    let error = plan.error_type();
    // One expression, so that a block that always returns leaves no statement unreachable.
    let tail = may_diverge(plan, block);
    quote_spanned!(at(code.span)=> { let tail = #tail; __fsm::Tail::<#error>::into_result(tail) })
}

/// What a hook or an action returns, in the user's own tokens.
pub(super) fn block_type(plan: &Plan) -> TokenStream {
    plan.machine.output.as_ref().map_or_else(|| quote!(()), |output| quote!(#output))
}

/// The statement that runs a hook or an action, and keeps its error.
pub(super) fn run_block(frame: &Frame, run: TokenStream) -> TokenStream {
    if !frame.plan.is_fallible() {
        return quote!(#run;);
    }
    let step = frame.step();
    quote!(let result = #run; #step.check(result);)
}

/// A row's action, as statements. The fields that the row takes are in scope.
pub fn action(frame: &Frame, id: RowId) -> TokenStream {
    let plan = frame.plan;
    let syntax = plan.chart.row(id).syntax;
    let Some(action) = &syntax.action else {
        return TokenStream::new();
    };
    let code = [action];
    let lending = row_lending(frame, id, &code);
    let lent = lend(frame, &lending);
    let body = block(plan, action, &Site { frame: &lent.frame, role: Role::Running });
    let output = block_type(plan);

    let run = if !action.may_return && !plan.is_fallible() {
        let run = may_diverge(plan, body);
        if plan.has_hints { quote!(let _: () = #run;) } else { run }
    } else if plan.machine.is_async && action.may_await {
        // The first `return` gives an async block its type, and so puts errors on the user's.
        let typed = quote!(if false { return __fsm::missing::<#output>(); });
        run_block(frame, awaited(&lent, &lending, quote!(#typed #body)))
    } else {
        run_block(frame, quote!(__fsm::run(|| -> #output #body)))
    };
    let loans = lent.statements(&lending);
    if loans.is_empty() { run } else { quote!({ #loans #run }) }
}

/// Code in an async block that is awaited at once.
///
/// A block that only reads through a `&mut` would capture it as a shared reference, and be `Send`
/// only if the value is `Sync`. So the block borrows each such name mutably.
fn awaited(lent: &Lent, lending: &Lending, code: TokenStream) -> TokenStream {
    let unique =
        lent.unique.iter().filter(|_| lending.context_access.is_some() || !lending.goes_on);
    let wait = lent.frame.wait(true);
    quote!(async { #(let _ = &mut *#unique;)* #code } #wait)
}

/// One of a target's values.
pub fn value(frame: &Frame, id: RowId, value: &Code, ty: &syn::Type) -> TokenStream {
    let plan = frame.plan;
    let code = [value];
    let lending = row_lending(frame, id, &code);
    let lent = lend(frame, &lending);
    let (items, mut tokens) = expand(value, &Site { frame: &lent.frame, role: Role::Running });
    if value.size > 1 {
        tokens = may_diverge(plan, tokens);
    }
    if value.may_return {
        let wrapper = quote_spanned!(at(value.span)=> __fsm::ValueThatCannotReturnEarly);
        let made = quote!(let value: #ty = #tokens; #wrapper(value));
        let run = if plan.machine.is_async && value.may_await {
            let typed = quote!(if false { return __fsm::missing::<#wrapper<#ty>>(); });
            awaited(&lent, &lending, quote!(#typed #made))
        } else {
            quote!(__fsm::run(|| -> #wrapper<#ty> { #made }))
        };
        tokens = quote!(#run.0);
    }
    let loans = lent.statements(&lending);
    if loans.is_empty() && items.is_empty() { tokens } else { quote!({ #loans #items #tokens }) }
}

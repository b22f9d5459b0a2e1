//! Shares out the machine's generic parameters: each type takes those that it names, and the
//! methods take the rest.

use fsm_model::{ROOT, StateRange, Trigger};
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{Code, Events, mentioned_names};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{GenericParam, WhereClause, WherePredicate};

use super::{Chosen, Layout};
use crate::when;

pub struct Generics {
    params: Vec<Param>,
    bounds: Vec<Bound>,
    /// Those of the machine's struct.
    pub machine: Chosen,
    /// Those of the event type.
    pub event: Chosen,
    /// Those of a method that takes no event.
    pub call: Chosen,
    /// Those of a method that takes one.
    pub event_call: Chosen,
}

struct Param {
    name: String,
    is_lifetime: bool,
    /// Without bounds or a default.
    declaration: TokenStream,
    argument: TokenStream,
    default: Option<TokenStream>,
}

/// One `Subject: Bound`, so that an item can have some of a parameter's bounds without the rest.
struct Bound {
    subject: Chosen,
    mentions: Chosen,
    tokens: TokenStream,
}

impl Generics {
    pub fn new(chart: &Resolved, layout: &Layout) -> Self {
        let machine = chart.machine;
        let mut declared = Vec::new();
        for lifetimes in [true, false] {
            for param in machine.generics.params.iter().chain(&machine.events.lifetimes().params) {
                if matches!(param, GenericParam::Lifetime(_)) == lifetimes {
                    declared.push(param);
                }
            }
        }
        let params = declared.iter().copied().map(Param::new).collect();
        let none = Chosen::default;
        let mut generics = Self {
            params,
            bounds: Vec::new(),
            machine: none(),
            event: none(),
            call: none(),
            event_call: none(),
        };
        if declared.is_empty() && machine.generics.where_clause.is_none() {
            return generics;
        }
        generics.add_bounds(&declared, machine.generics.where_clause.as_ref());

        let mut stored = generics.named_by_fields(chart, chart.subtree(ROOT));
        match &machine.events {
            Events::Declared(_) => {
                generics.event = generics.named_by(chart.events.iter().map(|event| &event.fields));
                stored.add(&generics.named_by(
                    layout.deferred_events.iter().map(|&event| &chart.events[event.index()].fields),
                ));
            }
            Events::Outside { ty, .. } => {
                generics.event = generics.named_by([ty]);
                stored.add(&generics.event.only(&|_| layout.defers));
            }
        }

        // A parameter that only events name could not be inferred in `start` or `update`.
        let mut always =
            generics.named_by(machine.params.iter().map(|param| &param.ty).chain(&machine.output));
        always.add(&generics.named_by(code_without_event(chart)));
        always.add(&stored);
        let only_events = if layout.raises || layout.defers {
            none()
        } else {
            generics.closed(generics.event.clone()).without(&generics.closed(always))
        };

        generics.event_call = Chosen::first(declared.len()).without(&stored);
        generics.call = generics.event_call.without(&only_events);
        generics.machine = stored;
        generics
    }

    fn add_bounds(&mut self, declared: &[&GenericParam], clause: Option<&WhereClause>) {
        for param in declared {
            match param {
                GenericParam::Lifetime(param) => self.add_each(&param.lifetime, &param.bounds),
                GenericParam::Type(param) => self.add_each(&param.ident, &param.bounds),
                GenericParam::Const(_) => {}
            }
        }
        let Some(clause) = clause else { return };
        for predicate in &clause.predicates {
            match predicate {
                WherePredicate::Lifetime(own) => self.add_each(&own.lifetime, &own.bounds),
                WherePredicate::Type(syn::PredicateType {
                    lifetimes, bounded_ty, bounds, ..
                }) => {
                    self.add_each(&quote!(#lifetimes #bounded_ty), bounds);
                }
                _ => {}
            }
        }
    }

    fn add_each(&mut self, subject: &dyn ToTokens, bounds: impl IntoIterator<Item: ToTokens>) {
        for bound in bounds {
            let tokens = quote!(#subject: #bound);
            let subject = self.named_in(subject);
            let mentions = self.named_in(&tokens);
            self.bounds.push(Bound { subject, mentions, tokens });
        }
    }

    /// The parameters that any of these types name.
    pub fn named_by(&self, types: impl IntoIterator<Item: ToTokens>) -> Chosen {
        let mut chosen = Chosen::default();
        if !self.params.is_empty() {
            for ty in types {
                chosen.add(&self.named_in(&ty));
            }
        }
        chosen
    }

    /// The parameters that the fields of these states name.
    pub fn named_by_fields(&self, chart: &Resolved, states: StateRange) -> Chosen {
        let mut chosen = Chosen::default();
        if !self.params.is_empty() {
            for state in states.iter() {
                for field in &chart.state(state).fields {
                    chosen.add(&self.named_in(&field.ty));
                }
            }
        }
        chosen
    }

    fn named_in(&self, tokens: &dyn ToTokens) -> Chosen {
        let names = mentioned_names(tokens.to_token_stream());
        Chosen::first(self.params.len()).only(&|param| names.contains(&self.params[param].name))
    }

    /// Whether a parameter is a lifetime.
    pub fn is_lifetime(&self, param: usize) -> bool {
        self.params[param].is_lifetime
    }

    /// These parameters and all that their bounds name.
    fn closed(&self, mut chosen: Chosen) -> Chosen {
        while let Some(bound) = self
            .bounds
            .iter()
            .find(|bound| !bound.subject.is_disjoint(&chosen) && !bound.mentions.is_subset(&chosen))
        {
            chosen.add(&bound.mentions);
        }
        chosen
    }

    /// `<'a, T, const N: usize>`
    pub fn declare(&self, chosen: &Chosen) -> TokenStream {
        self.declare_after(None, chosen)
    }

    /// The same behind a lifetime of the macro's own.
    pub fn declare_after(&self, lifetime: Option<TokenStream>, chosen: &Chosen) -> TokenStream {
        angled(lifetime.into_iter().chain(self.declarations(chosen)))
    }

    pub fn declarations(&self, chosen: &Chosen) -> impl Iterator<Item = TokenStream> {
        chosen.positions().iter().map(|&param| self.params[param].declaration.clone())
    }

    /// The same with defaults, for a type.
    pub fn declare_type(&self, chosen: &Chosen) -> TokenStream {
        angled(chosen.positions().iter().map(|&param| {
            let Param { declaration, default, .. } = &self.params[param];
            let default =
                default.iter().filter(|default| self.named_by([default]).is_subset(chosen));
            quote!(#declaration #(= #default)*)
        }))
    }

    /// `<'a, T, N>`
    pub fn apply(&self, chosen: &Chosen) -> TokenStream {
        angled(self.arguments(chosen))
    }

    pub fn arguments(&self, chosen: &Chosen) -> impl Iterator<Item = TokenStream> {
        chosen.positions().iter().map(|&param| self.params[param].argument.clone())
    }

    /// `::<T, N>`, leaving lifetimes to inference.
    pub fn turbofish(&self, chosen: &Chosen) -> TokenStream {
        let named = chosen.only(&|param| !self.is_lifetime(param));
        let arguments = self.apply(&named);
        when(!named.is_empty(), || quote!(::#arguments))
    }

    /// The `where` clause of a type or an impl with these parameters.
    pub fn bounds(&self, chosen: &Chosen) -> TokenStream {
        clause(self.predicates(chosen))
    }

    pub fn predicates(&self, chosen: &Chosen) -> impl Iterator<Item = TokenStream> {
        self.bounds
            .iter()
            .filter(|bound| bound.mentions.is_subset(chosen))
            .map(|bound| bound.tokens.clone())
    }

    /// The predicates that a method with these parameters adds to those of the machine.
    pub fn method_predicates(&self, chosen: &Chosen) -> impl Iterator<Item = TokenStream> {
        let known = chosen.with(&self.machine);
        let is_added = move |bound: &&Bound| {
            bound.mentions.is_subset(&known) && !bound.mentions.is_subset(&self.machine)
        };
        self.bounds.iter().filter(is_added).map(|bound| bound.tokens.clone())
    }
}

/// The user's code that can run in a call that has no event.
fn code_without_event<'a>(chart: &Resolved<'a>) -> Vec<&'a Code> {
    let mut code = Vec::new();
    for id in chart.row_ids().filter(|&id| !matches!(chart[id].trigger, Trigger::Event(_))) {
        let row = chart.row(id).syntax;
        code.extend(row.deciding_code());
        code.extend(row.running_code());
        code.extend(row.timer().map(|timer| &timer.length));
    }
    for state in chart.subtree(ROOT).iter() {
        code.extend(chart.state(state).hooks.iter().map(|hook| &hook.body));
        for field in &chart.state(state).fields {
            code.extend(&field.default);
            if let Some(inner) = &field.machine {
                code.extend(&inner.arguments);
            }
        }
    }
    for observer in &chart.machine.observers {
        code.extend(
            (observer.name != "ignored" && observer.name != "event").then_some(&observer.body),
        );
    }
    code
}

impl Param {
    fn new(param: &GenericParam) -> Self {
        let (argument, declaration, default) = match param {
            GenericParam::Lifetime(param) => (param.lifetime.to_token_stream(), None, None),
            GenericParam::Type(param) => (
                param.ident.to_token_stream(),
                None,
                param.default.as_ref().map(|(_, ty)| quote!(#ty)),
            ),
            GenericParam::Const(syn::ConstParam { ident, ty, default, .. }) => (
                quote!(#ident),
                Some(quote!(const #ident: #ty)),
                default.as_ref().map(|(_, value)| quote!(#value)),
            ),
        };
        Self {
            name: mentioned_names(argument.clone()).into_iter().next().unwrap_or_default(),
            is_lifetime: matches!(param, GenericParam::Lifetime(_)),
            declaration: declaration.unwrap_or_else(|| argument.clone()),
            argument,
            default,
        }
    }
}

/// `<a, b>`, or nothing.
pub fn angled(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    let items: Vec<_> = items.collect();
    when(!items.is_empty(), || quote!(<#(#items),*>))
}

/// `where a, b`, or nothing.
pub fn clause(predicates: impl Iterator<Item = TokenStream>) -> TokenStream {
    let predicates: Vec<_> = predicates.collect();
    when(!predicates.is_empty(), || quote!(where #(#predicates),*))
}

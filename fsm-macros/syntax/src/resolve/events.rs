//! The declared events, and which of them a trigger matches.

use crate::errors::{Errors, unknown};
use crate::{self as syntax, Events, binds};
use fsm_model::{EventId, Matches};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Fields, Pat};

use super::Resolved;

impl Resolved<'_> {
    pub(super) fn add_events(&mut self, errors: &mut Errors) {
        let Events::Declared(declared) = &self.machine.events else {
            return;
        };
        for (event, options) in declared.variants.iter().zip(&declared.options) {
            if let Some(first) = self.find_event(&event.ident) {
                let first = &self.events[first.index()].ident;
                errors.duplicate("event", &event.ident, first, "remove or rename one");
                continue;
            }
            let id = EventId::new(self.events.len());
            self.event_positions.insert(event.ident.to_string(), id.index());
            self.events.push(event);
            if options.internal.is_some() {
                self.internal_events.push(id);
            }
        }
    }

    /// The declared event of this name, or nothing once an error on the name is noted.
    pub(super) fn resolve_event(&self, name: &Ident, errors: &mut Errors) -> Option<EventId> {
        let event = self.find_event(name);
        if event.is_some() || errors.is_full() {
            return event;
        }
        if self.find(name).is_some() {
            errors.at(name.span(), format!("`{name}` is a state, and an event is needed here; declare one in `events`, or test the state with `if is_in!({name})`"));
            return None;
        }
        let word = name.to_string().to_lowercase();
        let hint =
            |hint: &str| syn::Error::new(name.span(), format!("unknown event `{name}`; {hint}"));
        let error = match word.as_str() {
            "done" => hint("a state's completion is the trigger `done`"),
            "after" | "every" => hint(&format!("a timer is written `{word}(2s)`")),
            "timeout" | "wait" | "delay" if binds(name) => hint("a timer is written `after(2s)`"),
            "error" | "err" if self.machine.output.is_some() => {
                hint("the machine's own errors are the trigger `error(pattern)`")
            }
            _ => {
                let known = self.events.iter().map(|event| &event.ident);
                unknown("event", name, known, "declare it in `events`")
            }
        };
        errors.undeclared(name, error);
        None
    }

    /// The declared event that `raise!` names, unless it is given some other expression.
    pub fn raised_name(&self, event: &TokenStream) -> Option<Ident> {
        let mut tokens = event.clone().into_iter();
        match (tokens.next(), tokens.next()) {
            (Some(TokenTree::Ident(name)), None | Some(TokenTree::Group(_)))
                if self.declares_events() =>
            {
                (!binds(&name) || self.find_event(&name).is_some()).then_some(name)
            }
            _ => None,
        }
    }

    /// The events that the pattern of a row, and of the `else` rows after it, can match.
    pub(super) fn matches_of(
        &self,
        pattern: &Pat,
        chain: &[syntax::Row],
        errors: &mut Errors,
    ) -> Option<Matches> {
        let name = match pattern {
            Pat::Ident(ident) if ident.subpat.is_none() && binds(&ident.ident) => {
                return errors
                    .keep(self.check_catch_all(&ident.ident, chain))
                    .map(|()| Matches::Any);
            }
            _ if !self.declares_events() => return Some(Matches::Any),
            Pat::Wild(_) => return Some(Matches::Any),
            Pat::Paren(paren) => return self.matches_of(&paren.pat, chain, errors),
            Pat::Or(or) => {
                let mut all = Matches::Only(Vec::new());
                for case in &or.cases {
                    match (&mut all, self.matches_of(case, chain, errors)?) {
                        (Matches::Only(all), Matches::Only(events)) => all.extend(events),
                        _ => all = Matches::Any,
                    }
                }
                return Some(all);
            }
            Pat::Ident(ident) => match &ident.subpat {
                Some((_, inner)) => return self.matches_of(inner, chain, errors),
                None => &ident.ident,
            },
            Pat::Path(syn::PatPath { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. })
                if let Some(last) = path.segments.last() =>
            {
                &last.ident
            }
            _ => {
                let message = "expected the name of an event; to match values of another type, declare `events = Type;`";
                errors.push(syn::Error::new_spanned(pattern, message));
                return None;
            }
        };
        let event = self.resolve_event(name, errors)?;
        errors.keep(check_payload(name, &self.events[event.index()].fields, pattern))?;
        Some(Matches::Only(vec![event]))
    }

    /// A lower-case name takes every event, which is a trap if it was meant to name one.
    fn check_catch_all(&self, name: &Ident, chain: &[syntax::Row]) -> syn::Result<()> {
        let fold = |name: &Ident| name.to_string().replace('_', "").to_lowercase();
        let is_used = chain.iter().any(|row| row.code().iter().any(|code| code.mentions(name)));
        let message = match self.events.iter().find(|event| fold(&event.ident) == fold(name)) {
            Some(event) if event.ident == *name => format!(
                "a lower-case name matches every event, so the event `{name}` needs a capital letter"
            ),
            Some(event) if !is_used => format!(
                "`{name}` is lower-case, so it would match every event; did you mean `{}`?",
                event.ident
            ),
            None if name == "error" && !is_used && self.machine.output.is_some() => {
                "a lone `error` would match every event; to take the machine's errors write `error(_)` or `error(e)`, and otherwise choose another name".to_owned()
            }
            _ => return Ok(()),
        };
        Err(syn::Error::new(name.span(), message))
    }
}

/// A pattern has the shape of its event's data.
fn check_payload(event: &Ident, declared: &Fields, pattern: &Pat) -> syn::Result<()> {
    let advice = match (declared, pattern) {
        (Fields::Named(declared), Pat::Struct(given)) => {
            return check_fields(event, declared, given);
        }
        (_, Pat::Struct(_))
        | (Fields::Unnamed(_), Pat::TupleStruct(_))
        | (Fields::Unit, Pat::Ident(_) | Pat::Path(_)) => return Ok(()),
        (Fields::Unit, _) => format!("carries nothing; write `{event}`"),
        (Fields::Unnamed(_), _) => {
            format!("carries data; bind it with `{event}(value)`, or skip it with `{event}(..)`")
        }
        (Fields::Named(_), _) => format!(
            "has named fields; bind them with `{event} {{ field }}`, or skip them with `{event} {{ .. }}`"
        ),
    };
    Err(syn::Error::new(event.span(), format!("the event `{event}` {advice}")))
}

/// A pattern names only fields that the event has, and all of them unless it ends in `..`.
fn check_fields(
    event: &Ident,
    declared: &syn::FieldsNamed,
    pattern: &syn::PatStruct,
) -> syn::Result<()> {
    let names = declared.named.iter().filter_map(|field| field.ident.as_ref());
    let mut left: Vec<_> = names.clone().map(Ident::unraw).collect();
    for field in &pattern.fields {
        let syn::Member::Named(name) = &field.member else {
            continue;
        };
        if !names.clone().any(|known| known.unraw() == name.unraw()) {
            return Err(unknown("field", name, names, &format!("`{event}` does not declare it")));
        }
        left.retain(|known| *known != name.unraw());
    }
    match left.first().filter(|_| pattern.rest.is_none()) {
        Some(field) => Err(syn::Error::new(
            event.span(),
            format!("this pattern leaves out `{field}`; name it, or end the pattern with `..`"),
        )),
        None => Ok(()),
    }
}

//! The declared events, and which of them a trigger matches.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Fields, Pat, Path};

use super::Chart;
use crate::errors::{Errors, unknown};
use crate::syntax::{self, Events, binds, is_named};

/// The events that a trigger can match, whatever their payloads.
#[derive(Clone, PartialEq, Eq)]
pub enum Matches {
    /// Every event: a catch-all, or any pattern over an outside type.
    Any,
    /// These positions in [`Chart::events`]; none if no event triggers the row.
    Only(Vec<usize>),
}

impl Chart<'_> {
    pub(super) fn add_events(&mut self, errors: &mut Errors) {
        let Events::Declared(declared) = &self.machine.events else {
            return;
        };
        for event in &declared.variants {
            match self.find_event(&event.ident) {
                Some(first) => errors.duplicate(
                    "event",
                    &event.ident,
                    &self.events[first].ident,
                    "remove or rename one",
                ),
                None => {
                    self.event_ids.insert(event.ident.to_string(), self.events.len());
                    self.events.push(event);
                }
            }
        }
    }

    pub fn declares_events(&self) -> bool {
        matches!(self.machine.events, Events::Declared(_))
    }

    /// The position of the declared event of this name.
    pub fn find_event(&self, name: &Ident) -> Option<usize> {
        self.event_ids.get(&name.to_string()).copied()
    }

    pub(super) fn resolve_event(&self, name: &Ident) -> syn::Result<usize> {
        self.find_event(name).ok_or_else(|| {
            let word = name.to_string().to_lowercase();
            let message = match word.as_str() {
                _ if self.find(name).is_some() => format!("`{name}` is a state, and an event is needed here; declare one in `events`, or test the state with `if is_in!({name})`"),
                "done" => format!("unknown event `{name}`; a state's completion is the trigger `done`"),
                "after" | "every" => format!("unknown event `{name}`; a timer is written `{word}(2s)`"),
                "timeout" | "wait" | "delay" if binds(name) => format!("unknown event `{name}`; a timer is written `after(2s)`"),
                _ => return unknown("event", name, self.event_ids.keys(), "declare it in `events`"),
            };
            syn::Error::new(name.span(), message)
        })
    }

    /// The positions of the declared events among these.
    pub fn matched(&self, matches: &Matches) -> Vec<usize> {
        match matches {
            Matches::Any => (0..self.events.len()).collect(),
            Matches::Only(events) => events.clone(),
        }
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

    pub(super) fn matches_of(&self, pattern: &Pat, row: &syntax::Row) -> syn::Result<Matches> {
        if !self.declares_events() {
            return Ok(Matches::Any);
        }
        let name = match pattern {
            Pat::Wild(_) => return Ok(Matches::Any),
            Pat::Paren(paren) => return self.matches_of(&paren.pat, row),
            Pat::Or(or) => {
                let mut all = Vec::new();
                let mut is_any = false;
                for case in &or.cases {
                    match self.matches_of(case, row)? {
                        Matches::Any => is_any = true,
                        Matches::Only(events) => all.extend(events),
                    }
                }
                return Ok(if is_any { Matches::Any } else { Matches::Only(all) });
            }
            Pat::Ident(ident) => match &ident.subpat {
                Some((_, inner)) => return self.matches_of(inner, row),
                None if binds(&ident.ident) => return self.catch_all(&ident.ident, row),
                None => &ident.ident,
            },
            Pat::Path(syn::PatPath { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. }) => last_name(path)?,
            _ => {
                let message = "expected the name of an event; to match values of another type, declare `events = Type;`";
                return Err(syn::Error::new_spanned(pattern, message));
            }
        };

        let event = self.resolve_event(name)?;
        let written = match (&self.events[event].fields, pattern) {
            (Fields::Named(declared), Pat::Struct(given)) => {
                check_fields(name, declared, given)?;
                return Ok(Matches::Only(vec![event]));
            }
            (_, Pat::Struct(_))
            | (Fields::Unnamed(_), Pat::TupleStruct(_))
            | (Fields::Unit, Pat::Ident(_) | Pat::Path(_)) => {
                return Ok(Matches::Only(vec![event]));
            }
            (Fields::Unit, _) => format!("carries nothing; write `{name}`"),
            (Fields::Unnamed(_), _) => {
                format!("carries data; bind it with `{name}(value)`, or skip it with `{name}(..)`")
            }
            (Fields::Named(_), _) => format!(
                "has named fields; bind them with `{name} {{ field }}`, or skip them with `{name} {{ .. }}`"
            ),
        };
        Err(syn::Error::new(name.span(), format!("the event `{name}` {written}")))
    }

    /// A lower-case name takes every event, which is a trap if it was meant to name one.
    fn catch_all(&self, name: &Ident, row: &syntax::Row) -> syn::Result<Matches> {
        let fold = |name: &Ident| name.to_string().replace('_', "").to_lowercase();
        let is_used = row
            .deciding_code()
            .into_iter()
            .chain(row.running_code())
            .any(|code| code.mentions(name));
        let message = match self.events.iter().find(|event| fold(&event.ident) == fold(name)) {
            Some(event) if event.ident == *name => format!(
                "a lower-case name matches every event, so the event `{name}` needs a capital letter"
            ),
            Some(event) if !is_used => format!(
                "`{name}` is lower-case, so it would match every event; did you mean `{}`?",
                event.ident
            ),
            _ => return Ok(Matches::Any),
        };
        Err(syn::Error::new(name.span(), message))
    }
}

/// A pattern names only fields that the event has, and all of them unless it ends in `..`.
fn check_fields(
    event: &Ident,
    declared: &syn::FieldsNamed,
    pattern: &syn::PatStruct,
) -> syn::Result<()> {
    // rustc knows which of them a `#[cfg]` leaves.
    let is_conditional = |field: &syn::Field| field.attrs.iter().any(|attr| is_named(attr, "cfg"));
    if declared.named.iter().any(is_conditional) {
        return Ok(());
    }
    let names = declared.named.iter().filter_map(|field| field.ident.as_ref());
    let mut left: BTreeSet<_> = names.clone().map(Ident::unraw).collect();
    for field in &pattern.fields {
        if let syn::Member::Named(name) = &field.member
            && !left.remove(&name.unraw())
            && !names.clone().any(|known| known == name)
        {
            return Err(unknown("field", name, names, &format!("`{event}` does not declare it")));
        }
    }
    match left.first().filter(|_| pattern.rest.is_none()) {
        Some(field) => Err(syn::Error::new(
            event.span(),
            format!("this pattern leaves out `{field}`; name it, or end the pattern with `..`"),
        )),
        None => Ok(()),
    }
}

fn last_name(path: &Path) -> syn::Result<&Ident> {
    path.segments
        .last()
        .map(|last| &last.ident)
        .ok_or_else(|| syn::Error::new_spanned(path, "expected the name of an event"))
}

//! `error(…)` and `pop`, which are keywords unless the machine declares those names itself.

use std::rc::Rc;

use quote::ToTokens;
use syn::Pat;
use syn::parse::Parser;

use crate::errors::Errors;
use crate::{Events, Machine, Row, Target, Trigger};

/// Gives the keywords their meaning, once all states and events are known.
pub fn recognise(machine: &mut Machine, errors: &mut Errors) {
    let declares_pop = machine.body.descendants().iter().any(|state| state.name == "pop");
    let declares_error = matches!(&machine.events, Events::Declared(events)
        if events.variants.iter().any(|event| event.ident == "error"));
    let cannot_fail = machine.output.is_none().then(|| {
        format!(
            "an `error` row needs a machine that can fail; declare it as `machine {}(…) -> Result<(), E>`",
            machine.name
        )
    });
    machine.rows.retain_mut(|row| {
        if !declares_pop && errors.keep(pop(row)).is_none() {
            (row.target, row.is_whole) = (Target::Stay, false);
        }
        declares_error || errors.keep(error(row, cannot_fail.as_deref())).is_some()
    });
}

fn pop(row: &mut Row) -> syn::Result<()> {
    let Some(place) = row.places().into_iter().find(|place| place.name == "pop") else {
        return Ok(());
    };
    let span = place.name.span();
    let message = match &row.target {
        Target::To(places) if places.len() == 1 && place.history.is_none() => {
            if place.values.is_empty() {
                row.target = Target::Pop(span);
                return Ok(());
            }
            "`pop` gives no values: the state that it resumes has kept its fields"
        }
        _ => "`pop` is a whole target; give it a row of its own: `From + Event if guard => pop;`",
    };
    Err(syn::Error::new(span, message))
}

/// `cannot_fail` is the message for a machine without a `Result`.
fn error(row: &mut Row, cannot_fail: Option<&str>) -> syn::Result<()> {
    let Trigger::Event(pattern) = &row.trigger else {
        return Ok(());
    };
    let alternatives = match &**pattern {
        Pat::Or(or) => or.cases.iter().collect(),
        pattern => vec![pattern],
    };
    let call = alternatives.iter().find_map(|pattern| match pattern {
        Pat::TupleStruct(call) if call.path.is_ident("error") => Some(call),
        _ => None,
    });
    let Some(call) = call else {
        return Ok(());
    };
    let message = match call.elems.first() {
        _ if let Some(message) = cannot_fail => message,
        _ if alternatives.len() > 1 => {
            "a row has one trigger; give `error(…)` a row of its own, with the alternatives inside: `error(A | B)`"
        }
        Some(inner) if call.elems.len() == 1 => {
            let inner = match inner {
                Pat::Rest(rest) => syn::parse_quote_spanned!(rest.dot2_token.spans[0]=> _),
                inner => Pat::parse_multi_with_leading_vert.parse2(inner.to_token_stream())?,
            };
            row.trigger = Trigger::Error(Rc::new(inner));
            return Ok(());
        }
        _ => "`error` takes one pattern: `error(e)`, or `error(_)` for any",
    };
    Err(syn::Error::new_spanned(&call.path, message))
}

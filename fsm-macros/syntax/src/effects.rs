//! Refuses `?`, `.await` and `self` where they cannot work.
//!
//! rustc would blame a generated function, which the user cannot see or change.

use crate::code::Effect;
use crate::errors::Errors;
use crate::{Body, Code, Machine, Target, Trigger};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A hook, an action, a guard or a score.
    Work,
    Value,
    Default,
    Length,
}

pub fn check(machine: &mut Machine, errors: &mut Errors) {
    let (name, is_fallible, is_async) =
        (machine.name.clone(), machine.output.is_some(), machine.is_async);
    // A head that lacks something is one mistake, however often the code shows it.
    let (mut not_fallible, mut not_async) = (None, None);
    for (role, code) in all_code(machine) {
        let what = match role {
            Role::Work => "",
            Role::Value => "a target's value",
            Role::Default => "a field's default",
            Role::Length => "a timer's length",
        };
        if let Some(span) = code.first(Effect::Try) {
            if role != Role::Work {
                let message = format!(
                    "`?` cannot be used in {what}, which comes too late to refuse the transition; do the work in a guard: `if let value = work()? => State {{ value }}`"
                );
                code.refuse(Effect::Try, &errors.stand_in(syn::Error::new(span, message)));
            } else if !is_fallible {
                let message = format!(
                    "`?` needs a machine that can fail; declare it as `machine {name}(…) -> Result<(), E>`"
                );
                code.refuse(
                    Effect::Try,
                    not_fallible
                        .get_or_insert_with(|| errors.stand_in(syn::Error::new(span, message))),
                );
            }
        }
        if let Some(span) = code.first(Effect::Receiver) {
            let message = "a machine's code has no `self`; it sees each field by name, as a reference (`*count += 1`), and tests states with `is_in!(State)`";
            code.refuse(Effect::Receiver, &errors.stand_in(syn::Error::new(span, message)));
        }
        if let Some(span) = code.first(Effect::Await) {
            if matches!(role, Role::Default | Role::Length) {
                let message = format!(
                    "`.await` cannot be used in {what}; await in a target's value, and keep the result in a field"
                );
                code.refuse(Effect::Await, &errors.stand_in(syn::Error::new(span, message)));
            } else if !is_async {
                let message = format!(
                    "`.await` needs an async machine; declare it as `async machine {name}`"
                );
                code.refuse(
                    Effect::Await,
                    not_async
                        .get_or_insert_with(|| errors.stand_in(syn::Error::new(span, message))),
                );
            }
        }
    }
}

fn all_code(machine: &mut Machine) -> Vec<(Role, &mut Code)> {
    let mut all = Vec::new();
    add_body(&mut machine.body, &mut all);
    for row in &mut machine.rows {
        if let Trigger::Timer(timer) = &mut row.trigger {
            all.push((Role::Length, &mut timer.length));
        }
        all.extend(row.guard.iter_mut().map(|guard| (Role::Work, &mut guard.code)));
        let mut places = Vec::new();
        match &mut row.target {
            Target::To(place) => places.push(place),
            Target::Choice { roll, options } => {
                all.extend(roll.iter_mut().map(|roll| (Role::Work, roll)));
                for (score, place) in options {
                    all.push((Role::Work, score));
                    places.push(place);
                }
            }
            Target::Stay | Target::Defer(_) => {}
        }
        let values = places.into_iter().flat_map(|place| &mut place.values);
        all.extend(values.map(|(_, value)| (Role::Value, value)));
        all.extend(row.action.iter_mut().map(|action| (Role::Work, action)));
    }
    all.extend(machine.observers.iter_mut().map(|hook| (Role::Work, &mut hook.body)));
    all
}

fn add_body<'a>(body: &'a mut Body, all: &mut Vec<(Role, &'a mut Code)>) {
    let defaults = body.fields.iter_mut().filter_map(|field| field.default.as_mut());
    all.extend(defaults.map(|default| (Role::Default, default)));
    all.extend(body.hooks.iter_mut().map(|hook| (Role::Work, &mut hook.body)));
    for state in &mut body.states {
        add_body(&mut state.body, all);
    }
}

//! Refuses `?`, `.await`, `return` and `self` where they cannot work.
//!
//! rustc would blame a generated function, which the user cannot see or change.

use proc_macro2::TokenStream;

use crate::code::Effect;
use crate::errors::Errors;
use crate::{Body, Builtin, Code, Machine, Target, Trigger};

/// What a piece of code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A hook or an action.
    Work,
    /// A guard, a roll or a score.
    Decision,
    Value,
    Default,
    Length,
    Argument,
}

impl Role {
    /// How a message names code that only gives a value.
    fn value_name(self) -> Option<&'static str> {
        match self {
            Self::Work | Self::Decision => None,
            Self::Value => Some("a target's value"),
            Self::Default => Some("a field's default"),
            Self::Length => Some("a timer's length"),
            Self::Argument => Some("an inner machine's argument"),
        }
    }
}

/// What the machine's head lacks. That is one mistake, however often the code shows it.
struct Lack {
    message: String,
    stand_in: Option<TokenStream>,
}

pub fn check(machine: &mut Machine, errors: &mut Errors) {
    let name = &machine.name;
    let lack = |message| Lack { message, stand_in: None };
    let mut lacks_result = machine.output.is_none().then(|| {
        lack(format!(
            "`?` needs a machine that can fail; declare it as `machine {name}(…) -> Result<(), E>`"
        ))
    });
    let mut lacks_async = (!machine.is_async).then(|| {
        lack(format!("`.await` needs an async machine; declare it as `async machine {name}`"))
    });

    let has_timers = machine.rows.iter().any(|row| row.attrs.timer.is_some());
    for (role, code) in all_code(machine) {
        if has_timers {
            code.enable_timer_macros(errors);
        }
        check_builtins(role, code, errors);
        for effect in [Effect::Try, Effect::Receiver, Effect::Await, Effect::Return] {
            let Some(span) = code.first(effect) else {
                continue;
            };
            let lack = match effect {
                Effect::Try => lacks_result.as_mut(),
                Effect::Await => lacks_async.as_mut(),
                Effect::Receiver | Effect::Return => None,
            };
            if let Some(message) = refusal(effect, role) {
                code.refuse(effect, &errors.stand_in(syn::Error::new(span, message)));
            } else if let Some(Lack { message, stand_in }) = lack {
                let report = || errors.stand_in(syn::Error::new(span, message));
                code.refuse(effect, stand_in.get_or_insert_with(report));
            }
        }
    }
}

/// Why an effect cannot stand in this kind of code, whatever the machine's head says.
fn refusal(effect: Effect, role: Role) -> Option<String> {
    if effect == Effect::Receiver {
        return Some("a machine's code has no `self`; it sees each field by name, as a reference (`*count += 1`), and tests states with `is_in!(State)`".to_owned());
    }
    let what = role.value_name()?;
    let word = match effect {
        Effect::Await if role == Role::Value => return None,
        Effect::Await => {
            return Some(format!(
                "`.await` cannot be used in {what}; await in a target's value, and keep the result in a field"
            ));
        }
        Effect::Try => "?",
        _ => "return",
    };
    Some(format!(
        "`{word}` cannot be used in {what}, which comes too late to refuse the transition; do the work in a guard: `if let value = work()? => State {{ value }}`"
    ))
}

/// Refuses the built-ins that change the machine, in code that must not.
fn check_builtins(role: Role, code: &Code, errors: &mut Errors) {
    for builtin in &code.builtins {
        let (span, name) = match builtin {
            Builtin::Raise(span, _) => (*span, "raise"),
            Builtin::Restart { span, .. } => (*span, "restart"),
            Builtin::Cancel(span, _) => (*span, "cancel"),
            _ => continue,
        };
        let message = match (role, role.value_name()) {
            (Role::Decision, _) => format!(
                "a guard or a score only decides, so it cannot `{name}!`; move this into `do {{ … }}`"
            ),
            (Role::Default | Role::Length, _) if matches!(builtin, Builtin::Raise(..)) => continue,
            (Role::Default | Role::Length | Role::Argument, Some(what)) => {
                format!("`{name}!` cannot be used in {what}; move it into a hook or an action")
            }
            _ => continue,
        };
        errors.at(span, message);
    }
}

fn all_code(machine: &mut Machine) -> Vec<(Role, &mut Code)> {
    let mut all = Vec::new();
    add_body(&mut machine.body, &mut all);
    for row in &mut machine.rows {
        if let Trigger::Timer(timer) = &mut row.trigger {
            all.push((Role::Length, &mut timer.length));
        }
        if let Some(guard) = &mut row.guard {
            all.push((Role::Decision, &mut guard.code));
        }
        let mut places = Vec::new();
        match &mut row.target {
            Target::To(named) | Target::Push(_, named) => places.extend(named),
            Target::Choice { roll, options } => {
                if let Some(roll) = roll {
                    all.push((Role::Decision, roll));
                }
                for (score, named) in options {
                    all.push((Role::Decision, score));
                    places.extend(named);
                }
            }
            Target::Stay | Target::Defer(_) | Target::Pop(_) => {}
        }
        for place in places {
            for (_, value) in &mut place.values {
                all.push((Role::Value, value));
            }
        }
        if let Some(action) = &mut row.action {
            all.push((Role::Work, action));
        }
    }
    for hook in &mut machine.observers {
        all.push((Role::Work, &mut hook.body));
    }
    all
}

fn add_body<'a>(body: &'a mut Body, all: &mut Vec<(Role, &'a mut Code)>) {
    for field in &mut body.fields {
        if let Some(default) = &mut field.default {
            all.push((Role::Default, default));
        }
        if let Some(machine) = &mut field.machine {
            for argument in &mut machine.arguments {
                all.push((Role::Argument, argument));
            }
        }
    }
    for hook in &mut body.hooks {
        all.push((Role::Work, &mut hook.body));
    }
    for state in &mut body.states {
        add_body(&mut state.body, all);
    }
}

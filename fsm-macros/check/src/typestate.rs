//! Whether `#[fsm(typestate)]` applies to a machine.

use fsm_syntax::Trigger;
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;

pub fn check(chart: &Resolved, errors: &mut Errors) {
    let Some(attribute) = chart.machine.attrs.typestate else {
        return;
    };
    let mut refuse = |span, reason: &str| {
        errors.at(span, format!("`#[fsm(typestate)]` {reason}, or remove the attribute"));
    };
    if !chart.declares_events() {
        refuse(
            attribute,
            "makes a method of each event, so it needs their names; declare them with `events { … }`",
        );
    }
    if let Some(parent) = chart.ids().find(|&state| !chart[state].children.is_empty()) {
        let parent = chart.state(parent);
        refuse(
            parent.name.span(),
            &format!("needs a flat machine, and `{}` has children; move them out", parent.name),
        );
    }
    for row in chart.machine.rows.iter().filter(|row| row.else_keyword.is_none()) {
        let (span, what) = match &row.trigger {
            Trigger::Timer(timer) => (timer.length.span, "timer"),
            Trigger::Condition => (row.sources[0].name.span(), "row without a trigger"),
            _ => continue,
        };
        refuse(
            span,
            &format!(
                "allows no {what}, which would change the state but not the type; use an event"
            ),
        );
    }
}

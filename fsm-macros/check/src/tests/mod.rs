mod claims;
mod lints;

use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;

/// Each warning as `lint token`, and each error's message.
fn run(source: &str) -> (Vec<String>, Vec<String>) {
    let mut errors = Errors::default();
    let machine = fsm_syntax::parse(source.parse().unwrap(), &mut errors).unwrap();
    let findings = super::run(&mut Resolved::new(&machine, &mut errors), &mut errors);
    let warnings = findings.warnings.iter();
    let warnings = warnings.map(|it| format!("{} {}", it.lint, it.span.source_text().unwrap()));
    (warnings.collect(), errors.iter().map(ToString::to_string).collect())
}

//! Reads a machine from its source, with the compiler's own crates.

mod counterexample;
mod extents;
mod problems;
mod tabulate;

use std::ops::RangeInclusive;

use fsm_model::Chart;
use fsm_syntax::cfg;
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use proc_macro2::TokenStream;

use self::extents::Extents;
pub use self::problems::Problem;
pub(crate) use self::tabulate::position;
use crate::source::{self, Invocation, Mistake, with_tokens};
use crate::table::Table;

/// Lines of a file, counted from 1.
pub type Lines = RangeInclusive<usize>;

/// A machine as its source declares it. Parts with a mistake are left out.
#[derive(Clone, Debug)]
pub struct Machine {
    /// Its states and rows.
    pub table: Table,
    /// The whole of its `fsm!`.
    pub lines: Lines,
    /// Where each state is declared.
    pub state_lines: Vec<Lines>,
    /// Where each row is written.
    pub row_lines: Vec<Lines>,
    /// What keeps it from compiling, apart from its checks.
    pub mistakes: Vec<Mistake>,
    /// What lints and claims say, if they were run.
    pub problems: Vec<Problem>,
    /// The chart that can be simulated, if the checks were run.
    pub chart: Option<Chart>,
}

/// The machines of one file.
#[derive(Clone, Debug, Default)]
pub struct Machines {
    /// Those that have at least a name.
    pub found: Vec<Machine>,
    /// The mistakes that belong to none of them.
    pub mistakes: Vec<Mistake>,
}

/// Whether to run the lints and the claims, which can take a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Checks {
    Run,
    Skip,
}

impl Machines {
    /// Reads the text of the file with this name.
    pub fn read(file: &str, text: &str, checks: Checks) -> Self {
        with_tokens(|| {
            let mut machines = Self::default();
            let invocations =
                source::invocations(text).map_err(|mistake| machines.mistakes.push(mistake));
            for invocation in invocations.unwrap_or_default() {
                match Machine::read(file, &invocation, checks) {
                    Ok(machine) if machine.mistakes.is_empty() => machines.found.push(machine),
                    _ if invocation.is_template => {}
                    Ok(machine) => machines.found.push(machine),
                    Err(mistakes) => machines.mistakes.extend(mistakes),
                }
            }
            machines
        })
    }

    /// Every mistake in the file.
    pub fn all_mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.mistakes.iter().chain(self.found.iter().flat_map(|machine| &machine.mistakes))
    }
}

impl Machine {
    fn read(file: &str, invocation: &Invocation, checks: Checks) -> Result<Self, Vec<Mistake>> {
        let mut errors = Errors::default();
        let Some(syntax) = fsm_syntax::parse(configured(invocation), &mut errors) else {
            return Err(Mistake::all(&errors));
        };
        let mut resolved = Resolved::new(&syntax, &mut errors);
        let extents = Extents::of(invocation.group.stream());
        let mut machine = Self {
            table: tabulate::table(&resolved, file),
            lines: invocation.name.start().line..=invocation.group.span().end().line,
            state_lines: resolved
                .ids()
                .map(|id| extents.state(resolved.state(id).name.span()))
                .collect(),
            row_lines: resolved.row_ids().map(|id| extents.row(resolved.row(id).span())).collect(),
            mistakes: Mistake::all(&errors),
            problems: Vec::new(),
            chart: None,
        };
        if checks == Checks::Run && errors.is_empty() {
            machine.problems = problems::find(&mut resolved, &machine);
            machine.chart = Some(resolved.chart);
        }
        Ok(machine)
    }
}

/// The mistakes in a machine, if it has any. A claim that fails is not one.
///
/// A machine that `#[cfg]` can switch off may name what does not exist, so its list is empty.
pub(crate) fn validate(invocation: &Invocation) -> Result<(), Vec<Mistake>> {
    let mistakes = match Machine::read("", invocation, Checks::Skip) {
        Ok(machine) if machine.mistakes.is_empty() => return Ok(()),
        Ok(Machine { mistakes, .. }) | Err(mistakes) => mistakes,
    };
    let is_off = |is_set| {
        let machine = cfg::assume(invocation.group.stream(), is_set);
        cfg::expand(&TokenStream::new(), machine).is_err_and(|items| items.is_empty())
    };
    Err(if is_off(true) || is_off(false) { Vec::new() } else { mistakes })
}

/// The machine with every `cfg` option set. If it has mistakes then, as where two options exclude
/// each other, it is taken with the first choice of options that gives none.
fn configured(invocation: &Invocation) -> TokenStream {
    const MAX_VARIED_OPTIONS: usize = 6;

    let (tokens, mut options) = (invocation.group.stream(), Vec::new());
    let all_set = cfg::assume_each(tokens.clone(), &mut |option| {
        let name = option.to_string();
        if options.len() < MAX_VARIED_OPTIONS && !options.contains(&name) {
            options.push(name);
        }
        true
    });
    if options.is_empty() {
        return all_set;
    }
    let without = |unset: usize| {
        cfg::assume_each(tokens.clone(), &mut |option| {
            let position = options.iter().position(|name| *name == option.to_string());
            position.is_none_or(|position| unset >> position & 1 == 0)
        })
    };
    (0..1 << options.len()).map(without).find(is_sound).unwrap_or(all_set)
}

fn is_sound(machine: &TokenStream) -> bool {
    let mut errors = Errors::default();
    fsm_syntax::parse(machine.clone(), &mut errors).is_some_and(|syntax| {
        Resolved::new(&syntax, &mut errors);
        errors.is_empty()
    })
}

//! The syntax tree of a row.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use fsm_model::History;
use proc_macro2::{Ident, Span, TokenTree};
use syn::Pat;

use crate::text::tokens_text;
use crate::{Attributes, Binding, Builtin, Code, pattern, text};

/// One row of the table, with all its sources.
#[derive(Debug)]
pub struct Row {
    /// Its attributes.
    pub attrs: Attributes,
    /// The `else` that it starts with. It then has the sources and the trigger of the row above.
    pub else_keyword: Option<Span>,
    /// The states that it leaves from.
    pub sources: Vec<Source>,
    /// What follows `+`.
    pub trigger: Trigger,
    /// What follows `if`.
    pub guard: Option<Guard>,
    /// What follows `=>`.
    pub target: Target,
    /// What stands in `do { }`.
    pub action: Option<Code>,
    /// It parsed to its end. The rest of one that did not is kept only for editors.
    pub is_whole: bool,
    /// What is written between its sources and its `;`.
    pub(crate) written: Vec<TokenTree>,
}

/// A state that a row leaves from.
#[derive(Clone, Debug)]
pub struct Source {
    /// A state, or `_`.
    pub name: Ident,
    /// The fields that the row takes by value.
    pub moved: Vec<Ident>,
}

/// What makes a row fire.
#[derive(Clone)]
pub enum Trigger {
    /// Nothing: the row is polled.
    Condition,
    /// An event that matches the pattern.
    Event(Rc<Pat>),
    /// `after(…)` or `every(…)`.
    Timer(Timer),
    /// `done`.
    Done(Span),
    /// `error(pattern)`.
    Error(Rc<Pat>),
}

/// `after(length)` or `every(length)`.
#[derive(Clone, Debug)]
pub struct Timer {
    /// It is an `every` rather than an `after`.
    pub repeats: bool,
    /// A `Duration`, or an `Option` of one.
    pub length: Code,
}

/// The condition after `if`.
#[derive(Debug)]
pub struct Guard {
    /// The expression.
    pub code: Code,
    /// It is a chain with `let`, which parentheses would break.
    pub has_let: bool,
    /// The names that its `let`s bind.
    pub bindings: Vec<Binding>,
}

/// What follows `=>`. Where it has a list of places, several are a fork.
#[derive(Debug)]
pub enum Target {
    /// The row has no `=>`.
    Stay,
    /// `defer`.
    Defer(Span),
    /// A place or a fork.
    To(Vec<Place>),
    /// `push` and its places.
    Push(Span, Vec<Place>),
    /// `pop`.
    Pop(Span),
    /// `weighted` or `best`.
    Choice {
        /// The argument of `weighted`; `best` has none.
        roll: Option<Code>,
        /// Each weight or score, with its places.
        options: Vec<(Code, Vec<Place>)>,
    },
}

/// A state as a target names it.
#[derive(Debug)]
pub struct Place {
    /// The state.
    pub name: Ident,
    /// Whether it stands in `history(…)` or `deep_history(…)`.
    pub history: Option<History>,
    /// The fields in its braces, with their values.
    pub values: Vec<(Ident, Code)>,
}

impl Timer {
    /// `"after"` or `"every"`.
    pub fn keyword(&self) -> &'static str {
        if self.repeats { "every" } else { "after" }
    }

    /// The length, if it is a literal.
    pub fn fixed_length(&self) -> Option<Duration> {
        match self.length.builtins[..] {
            [Builtin::Time(_, length)] if self.length.is_literal() => Some(length),
            _ => None,
        }
    }
}

impl Row {
    /// The places of each transition that the row can make. `pop` names none, and is left out.
    pub fn destinations(&self) -> Vec<&[Place]> {
        match &self.target {
            Target::Stay | Target::Defer(_) | Target::Pop(_) => Vec::new(),
            Target::To(places) | Target::Push(_, places) => vec![places],
            Target::Choice { options, .. } => options.iter().map(|(_, to)| &to[..]).collect(),
        }
    }

    /// Every place that the row names.
    pub fn places(&self) -> Vec<&Place> {
        let mut all = Vec::new();
        for places in self.destinations() {
            all.extend(places);
        }
        all
    }

    /// The code that decides whether the row matches: its guard, roll and scores.
    pub fn deciding_code(&self) -> Vec<&Code> {
        let mut code = Vec::new();
        if let Some(guard) = &self.guard {
            code.push(&guard.code);
        }
        if let Target::Choice { roll, options } = &self.target {
            code.extend(roll);
            for (score, _) in options {
                code.push(score);
            }
        }
        code
    }

    /// The code that runs once the row is picked: its action and its targets' values.
    pub fn running_code(&self) -> Vec<&Code> {
        let mut code = Vec::new();
        code.extend(&self.action);
        for place in self.places() {
            for (_, value) in &place.values {
                code.push(value);
            }
        }
        code
    }

    /// The code that decides, and then the code that runs.
    pub fn code(&self) -> Vec<&Code> {
        let mut code = self.deciding_code();
        code.append(&mut self.running_code());
        code
    }

    /// Whether its guard has a `let`, and so may take something.
    pub fn has_let(&self) -> bool {
        self.guard.as_ref().is_some_and(|guard| guard.has_let)
    }

    /// The timer that triggers it. An `else` row shares that of the row above.
    pub fn timer(&self) -> Option<&Timer> {
        match &self.trigger {
            Trigger::Timer(timer) => Some(timer),
            _ => None,
        }
    }

    /// The pattern of the event or the error that triggers it.
    pub fn pattern(&self) -> Option<&Pat> {
        match &self.trigger {
            Trigger::Event(pattern) | Trigger::Error(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// The names that its pattern binds.
    pub fn trigger_bindings(&self) -> Vec<Binding> {
        self.pattern().map_or_else(Vec::new, pattern::bindings)
    }

    /// What the trigger and the guard bind. Of two with one name, the later hides the earlier.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut bindings = self.trigger_bindings();
        for binding in self.guard.as_ref().map_or(&[][..], |guard| &guard.bindings) {
            bindings.retain(|earlier| earlier.name != binding.name);
            bindings.push(binding.clone());
        }
        bindings
    }

    /// The row as it is written, on one line and for one of its sources, without its attributes
    /// and its `;`. That of an `else` row starts with `else`.
    pub fn text(&self, source: &Ident) -> String {
        let mut line = String::from("else");
        if self.else_keyword.is_none() {
            line = source.to_string();
            let own = self.sources.iter().find(|own| own.name == *source);
            if let Some(own) = own.filter(|own| !own.moved.is_empty()) {
                let moved: Vec<_> = own.moved.iter().map(Ident::to_string).collect();
                line += &format!(" {{ {} }}", moved.join(", "));
            }
        }
        if !self.written.is_empty() {
            line.push(' ');
            line += &tokens_text(&self.written);
        }
        line
    }
}

impl fmt::Debug for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Condition => f.write_str("Condition"),
            Self::Event(pattern) => write!(f, "Event({})", text(pattern)),
            Self::Timer(timer) => timer.fmt(f),
            Self::Done(_) => f.write_str("Done"),
            Self::Error(pattern) => write!(f, "Error({})", text(pattern)),
        }
    }
}

//! Tokens to a tree that keeps the user's tokens and spans.
//!
//! The parser notes an error and goes on with the next member or row.

#![allow(missing_docs)]

mod attributes;
mod builtin;
mod checks;
mod code;
mod depth;
mod effects;
pub mod errors;
mod events;
mod fragments;
mod guard;
mod head;
mod hooks;
mod machine;
mod mend;
mod pattern;
mod recover;
mod rows;
mod states;
mod target;
mod text;
mod time;
mod tokens;

use proc_macro2::{Ident, Span};
use syn::{Generics, Pat, Type, Variant, Visibility};

pub use attributes::{Attributes, Derive, is_named};
pub use builtin::Builtin;
pub use checks::{Claim, ClaimKind};
pub use code::{Code, Effect, braced};
pub use machine::parse;
pub use pattern::{Binding, binds, constants, is_disjoint};
pub use text::{count_tokens, mentioned_names, text};

pub struct Machine {
    pub attrs: Attributes,
    pub vis: Visibility,
    pub is_async: bool,
    pub name: Ident,
    pub generics: Generics,
    pub params: Vec<Param>,
    /// The type after `->`.
    pub output: Option<Type>,
    /// What stands directly in `states { }`.
    pub body: Body,
    pub events: Events,
    pub rows: Vec<Row>,
    pub observers: Vec<Hook>,
    pub checks: Vec<Claim>,
}

/// One parameter of the context.
pub struct Param {
    pub name: Ident,
    pub ty: Type,
}

/// The members of a state.
#[derive(Default)]
pub struct Body {
    pub fields: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub states: Vec<State>,
}

pub struct State {
    pub attrs: Attributes,
    pub initial: Option<Span>,
    pub accept: Option<Span>,
    pub parallel: Option<Span>,
    pub is_final: Option<Span>,
    pub name: Ident,
    pub body: Body,
}

pub struct Field {
    pub attrs: Attributes,
    pub vis: Visibility,
    pub name: Ident,
    pub ty: Type,
    pub default: Option<Code>,
}

/// A hook of a state, or an entry of `observe`.
pub struct Hook {
    pub attrs: Attributes,
    pub name: Ident,
    /// Names, or `_`.
    pub params: Vec<Ident>,
    pub body: Code,
}

pub enum Events {
    Declared(Box<DeclaredEvents>),
    /// `events = Type;`
    Outside {
        lifetimes: Generics,
        ty: Box<Type>,
    },
}

#[derive(Default)]
pub struct DeclaredEvents {
    pub attrs: Attributes,
    pub lifetimes: Generics,
    pub variants: Vec<Variant>,
    /// For each variant, its `#[fsm(…)]` options.
    pub options: Vec<Attributes>,
}

pub struct Row {
    pub attrs: Attributes,
    pub sources: Vec<Source>,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub target: Target,
    pub action: Option<Code>,
    /// It parsed to its end. The rest of one that did not is kept only for editors.
    pub is_whole: bool,
}

pub struct Source {
    /// A state, or `_`.
    pub name: Ident,
    /// The fields that the row takes by value.
    pub moved: Vec<Ident>,
}

pub enum Trigger {
    Condition,
    Event(Box<Pat>),
    Timer(Timer),
    Done(Span),
}

pub struct Timer {
    /// `every` rather than `after`.
    pub repeats: bool,
    pub length: Code,
}

pub struct Guard {
    pub code: Code,
    /// It is a chain with `let`, which parentheses would break.
    pub has_let: bool,
    pub bindings: Vec<Binding>,
}

pub enum Target {
    Stay,
    Defer(Span),
    To(Place),
    /// `weighted` with its roll, or `best` without one.
    Choice {
        roll: Option<Code>,
        options: Vec<(Code, Place)>,
    },
}

pub struct Place {
    pub name: Ident,
    pub history: Option<History>,
    pub values: Vec<(Ident, Code)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum History {
    Shallow,
    Deep,
}

impl Machine {
    pub fn observer(&self, name: &str) -> Option<&Hook> {
        self.observers.iter().find(|hook| hook.name == name)
    }
}

impl Events {
    /// Lifetimes that last one call.
    pub fn lifetimes(&self) -> &Generics {
        match self {
            Self::Declared(declared) => &declared.lifetimes,
            Self::Outside { lifetimes, .. } => lifetimes,
        }
    }
}

impl Timer {
    pub fn keyword(&self) -> &'static str {
        if self.repeats { "every" } else { "after" }
    }

    /// The length, if it is a literal.
    pub fn fixed_length(&self) -> Option<std::time::Duration> {
        match self.length.builtins[..] {
            [Builtin::Time(_, length)] if self.length.is_literal() => Some(length),
            _ => None,
        }
    }
}

impl Row {
    /// The places that the row can lead to.
    pub fn places(&self) -> Vec<&Place> {
        match &self.target {
            Target::Stay | Target::Defer(_) => Vec::new(),
            Target::To(place) => vec![place],
            Target::Choice { options, .. } => options.iter().map(|(_, place)| place).collect(),
        }
    }

    /// The code that decides whether the row matches: its guard, roll and scores.
    pub fn deciding_code(&self) -> Vec<&Code> {
        let mut code: Vec<&Code> = self.guard.iter().map(|guard| &guard.code).collect();
        if let Target::Choice { roll, options } = &self.target {
            code.extend(roll.iter().chain(options.iter().map(|(score, _)| score)));
        }
        code
    }

    /// The code that runs once the row is picked: its action and its targets' values.
    pub fn running_code(&self) -> Vec<&Code> {
        let values = self.places().into_iter().flat_map(|place| &place.values);
        self.action.iter().chain(values.map(|(_, value)| value)).collect()
    }

    pub fn timer(&self) -> Option<&Timer> {
        match &self.trigger {
            Trigger::Timer(timer) => Some(timer),
            _ => None,
        }
    }

    pub fn trigger_bindings(&self) -> Vec<Binding> {
        match &self.trigger {
            Trigger::Event(pattern) => pattern::bindings(pattern),
            _ => Vec::new(),
        }
    }

    /// What the trigger and the guard bind. Of two with one name, the later hides the earlier.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut bindings = self.trigger_bindings();
        for binding in self.guard.iter().flat_map(|guard| &guard.bindings) {
            bindings.retain(|earlier| earlier.name != binding.name);
            bindings.push(binding.clone());
        }
        bindings
    }
}

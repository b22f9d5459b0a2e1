//! The syntax tree of a machine. A part that `#[cfg]` switches off is not in it.

mod rows;

use std::fmt;

use proc_macro2::{Ident, Span};
use syn::{Attribute, Generics, Type, Variant, Visibility};

use crate::{Attributes, Claim, Code, text};
pub use fsm_model::History;
pub use rows::{Guard, Place, Row, Source, Target, Timer, Trigger};

/// All that one `fsm!` holds.
pub struct Machine {
    /// The first word after its attributes.
    pub keyword: Span,
    /// The attributes before `machine`.
    pub attrs: Attributes,
    /// The attributes before `states`.
    pub state_attrs: Attributes,
    /// The visibility of the generated types.
    pub vis: Visibility,
    /// It is an `async machine`.
    pub is_async: bool,
    /// Its name.
    pub name: Ident,
    /// Its generic parameters and its `where` clause.
    pub generics: Generics,
    /// Its context.
    pub params: Vec<Param>,
    /// The type after `->`.
    pub output: Option<Type>,
    /// What stands directly in `states { }`.
    pub body: Body,
    /// The `events` section, which is empty if it is left out.
    pub events: Events,
    /// The rows of `transitions`, in table order.
    pub rows: Vec<Row>,
    /// The hooks of `observe`.
    pub observers: Vec<Hook>,
    /// The claims of `checks`.
    pub checks: Vec<Claim>,
}

/// One parameter of the context.
pub struct Param {
    /// Its lint attributes, such as `#[allow(unused)]`.
    pub attrs: Vec<Attribute>,
    /// Its name.
    pub name: Ident,
    /// Its type.
    pub ty: Type,
}

/// The members of a state.
#[derive(Debug, Default)]
pub struct Body {
    /// Its fields. An inner machine is the last of them.
    pub fields: Vec<Field>,
    /// Its hooks.
    pub hooks: Vec<Hook>,
    /// Its children.
    pub states: Vec<State>,
}

/// A state with its marks.
#[derive(Debug)]
pub struct State {
    /// Its attributes.
    pub attrs: Attributes,
    /// The mark `initial`.
    pub initial: Option<Span>,
    /// The mark `accept`.
    pub accept: Option<Span>,
    /// The mark `parallel`.
    pub parallel: Option<Span>,
    /// The mark `final`.
    pub final_mark: Option<Span>,
    /// Its name.
    pub name: Ident,
    /// What stands in its braces.
    pub body: Body,
}

/// A field of a state or of the machine, or an inner machine.
pub struct Field {
    /// Its attributes.
    pub attrs: Attributes,
    /// Its visibility.
    pub vis: Visibility,
    /// Its name.
    pub name: Ident,
    /// Its type.
    pub ty: Type,
    /// The expression after `=`. An inner machine has none.
    pub default: Option<Code>,
    /// It is written `machine name: Type(arguments)`.
    pub machine: Option<InnerMachine>,
}

/// How a state calls its inner machine.
#[derive(Debug)]
pub struct InnerMachine {
    /// It is written `async machine`.
    pub is_async: bool,
    /// Its context, which is evaluated for each call.
    pub arguments: Vec<Code>,
}

/// A hook of a state, or an entry of `observe`.
#[derive(Debug)]
pub struct Hook {
    /// Its attributes.
    pub attrs: Attributes,
    /// Which hook it is, such as `enter`.
    pub name: Ident,
    /// Its parameters, each a name or `_`.
    pub params: Vec<Ident>,
    /// What stands in its braces.
    pub body: Code,
}

/// The `events` section.
pub enum Events {
    /// `events { variants }`
    Declared(Box<DeclaredEvents>),
    /// `events = Type;`
    Outside {
        /// The lifetimes in `events<'a>`.
        lifetimes: Generics,
        /// The user's type.
        ty: Box<Type>,
    },
}

/// The events that a machine declares itself.
#[derive(Default)]
pub struct DeclaredEvents {
    /// The word `events`, if the machine has the section.
    pub keyword: Option<Span>,
    /// The attributes before `events`.
    pub attrs: Attributes,
    /// The lifetimes in `events<'a>`.
    pub lifetimes: Generics,
    /// The events, without their `#[fsm(…)]` options.
    pub variants: Vec<Variant>,
    /// For each variant, its `#[fsm(…)]` options.
    pub options: Vec<Attributes>,
}

impl Machine {
    /// The observer of this name.
    pub fn observer(&self, name: &str) -> Option<&Hook> {
        self.observers.iter().find(|hook| hook.name == name)
    }
}

impl Body {
    /// Every state inside, at any depth, in the order of declaration.
    pub fn descendants(&self) -> Vec<&State> {
        let mut all = Vec::new();
        for state in &self.states {
            all.push(state);
            all.append(&mut state.body.descendants());
        }
        all
    }
}

impl Events {
    /// The lifetimes that last one call.
    pub fn lifetimes(&self) -> &Generics {
        match self {
            Self::Declared(declared) => &declared.lifetimes,
            Self::Outside { lifetimes, .. } => lifetimes,
        }
    }
}

debug_with! {
    Machine { name, is_async, params, body, events, rows, observers, checks }
    Param { name }
    Field { name, default, machine }
}

impl fmt::Debug for Events {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Declared(declared) => declared.fmt(f),
            Self::Outside { ty, .. } => f.write_str(&text(ty)),
        }
    }
}

impl fmt::Debug for DeclaredEvents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.variants.iter().map(text)).finish()
    }
}

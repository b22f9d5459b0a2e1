//! Parses the tokens of a machine into a tree that keeps the user's tokens and spans, and then
//! [resolves](resolve) its names.
//!
//! The parser notes an error and goes on with the next member or row, so that one compile reports
//! every mistake and an editor can complete half-typed code.
//!
//! ```
//! use fsm_syntax::errors::Errors;
//!
//! let source = "machine Lamp { states { Off, On } transitions { Off + after(1s) => On; } }";
//! let mut errors = Errors::default();
//! let machine = fsm_syntax::parse(source.parse().unwrap(), &mut errors).unwrap();
//! assert!(errors.is_empty());
//! assert_eq!(machine.rows[0].places()[0].name, "On");
//! ```
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

/// Implements `Debug` with the fields that have it. syn's types have it only with a feature that
/// would slow every user's build.
macro_rules! debug_with {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    )*};
}

mod attributes;
mod builtin;
pub mod cfg;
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
mod inner;
mod keywords;
mod machine;
mod options;
mod pattern;
mod recover;
mod repair;
pub mod resolve;
mod rows;
mod scan;
mod states;
mod target;
mod text;
mod time;
mod tokens;
mod tree;
mod trigger;

pub use attributes::{Attributes, Derive, is_named};
pub use builtin::Builtin;
pub use checks::{Claim, ClaimKind, ClaimedState};
pub use code::{Code, Effect, braced};
pub use machine::{parse, parse_decided};
pub use pattern::{Binding, binds, constants, is_disjoint};
pub use text::{count_tokens, mentioned_names, text};
pub use tokens::{continues_path, is_block, is_punct, starts_expression};
pub use tree::*;

//! Writes a machine's types and steps as Rust. Nothing here can fail.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.
//!
//! One emitter serves plain, fallible and async machines. Tokens that `quote!` makes have the
//! hygiene of the `fsm!` wrapper, so `event`, `step` and other locals never meet the user's names.
//!
//! | Folder | Writes |
//! |---|---|
//! | `plan` | Nothing: it decides the names, the storage and the generics that the others use |
//! | `types` | The struct and the enums |
//! | `step` | The private functions that pick rows and run them |
//! | `code` | The user's code, with what it borrows |
//! | `saves` | `Serialize` and `Deserialize` |
//!
//! Those modules serve `fsm-codegen` alone, which adds the public calls.

// `values!` takes one step for each token of a template.
#![recursion_limit = "512"]

#[macro_use]
#[doc(hidden)]
pub mod template;

#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod plan;
#[cfg(feature = "saves")]
#[doc(hidden)]
pub mod saves;
#[doc(hidden)]
pub mod step;
mod tokens;
#[doc(hidden)]
pub mod types;

pub use tokens::{at, concat, ident, inline, number, option, when};

/// What the build that a machine is compiled for has switched on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The runtime has a heap, so queues can grow.
    pub has_alloc: bool,
    /// Machines tell the runtime of all that observers could see.
    pub traces: bool,
    /// They also tell it what only a recording needs.
    pub records: bool,
    /// An editor is asking, so the code only serves completion and renaming, and is never run.
    pub for_editor: bool,
}

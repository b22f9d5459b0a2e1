//! A state machine's chart as plain data, and what follows from it.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

mod chart;

pub use chart::*;

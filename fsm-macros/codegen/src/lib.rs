//! Turns the tokens of a machine into a chart, and the chart into Rust.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

pub mod check;
pub mod resolve;

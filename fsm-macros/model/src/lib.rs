//! A state machine's chart as plain data, and what follows from it.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.
//!
//! - A [`Chart`] has the states and rows, and its [`Facts`] say what is known of the user's code.
//! - [`step`] runs a chart on one [`Input`]. It asks an [`Oracle`] whatever that code would decide.
//!   All else in this crate learns the rules of the language from it.
//! - A [`Simulation`] adds clocks and inner machines to the step.
//! - [`check`] runs the lints and judges the claims.

mod chart;
mod claims;
mod facts;
mod lints;
mod report;
mod search;
mod simulation;
mod sorted;
mod static_targets;
mod step;

pub use chart::*;
pub use claims::{Claim, Coverage, Failure, TraceStep};
pub use facts::*;
pub use lints::{Level, Levels, Lint, Subject, Warning};
pub use report::{Report, check, check_within};
pub use search::Limit;
pub use simulation::{Environment, Simulation};
pub use sorted::insert_sorted;
pub use step::{Configuration, Effect, Endless, Input, Oracle, Outcome, Question, step};

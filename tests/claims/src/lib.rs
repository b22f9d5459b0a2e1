//! Property tests on random machines that `fsm!` really generates.
//!
//! The build script writes the machines. All that their code decides, it asks of a [`world::World`].

#![cfg(test)]

mod claims;
mod crowds;
mod damage;
mod interruptions;
mod invariants;
mod lints;
mod search;
mod subject;
mod traces;
mod world;

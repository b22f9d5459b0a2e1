//! Holds the lints and the checks to what really generated machines do.
//!
//! The build script writes random machines, with the macro's verdict on each. The tests here run
//! those machines on every input and every answer of their guards.

#![cfg(test)]

mod checks;
mod lints;
mod search;
mod subject;

//! Tests of `cargo fsm`, mostly by running it.

mod browser;
mod diagram;
mod format;
mod invariants;
mod page;
mod project;
mod record;
mod recording;
mod server;

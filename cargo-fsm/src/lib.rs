//! The work behind `cargo fsm`. It is a library for the sake of its tests and fuzz targets, and
//! its interface may change in any release.

pub mod coverage;
pub mod diagram;
pub mod format;
pub mod machine;
pub mod record;
pub mod recording;
pub mod simulator;
pub mod source;
pub mod step;
pub mod table;
pub mod view;

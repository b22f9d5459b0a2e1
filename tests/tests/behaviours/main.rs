//! Things that users of other state machine libraries reported as bugs, or asked for.

mod nesting;
mod order;
mod rust;
mod time;

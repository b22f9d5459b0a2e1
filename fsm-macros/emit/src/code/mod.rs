//! The user's code, and how generated code lends it the parts of a machine.

mod builtins;
mod descend;
mod frame;
mod hints;
mod inline;
mod loans;
mod outline;
mod routines;
mod test;

pub use builtins::{Role, Site, duration, expand};
pub use frame::{Access, Frame, Location, Part};
pub use hints::{field_links, offers, quiet_lints, use_bindings};
pub use inline::{Lending, Lent, action, lend, value};
pub use loans::Loans;
pub use outline::{Function, Outlined, outline};
pub use routines::{default, hook, length, observer, outlined_functions};
pub use test::Test;

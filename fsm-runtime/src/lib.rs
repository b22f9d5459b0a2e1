//! State machines from a table.
//!
//! [`fsm!`] declares a machine, and its calls need no trait in scope. The rest of this crate is what
//! those calls return ([`Outcome`], [`Wake`], [`Chart`]), the traits for code that is generic over
//! machines ([`Machine`], [`Run`], [`StateId`], [`Enumerable`]), and `Crowd`, which runs many at once.
//!
//! The page of [`fsm!`] has the guide, and the reference with the rules and the Cargo features. The
//! module [`manual`] has the other pages, such as [recipes](manual::recipes) and
//! [saves](manual::saves).

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", feature = "record"))]
extern crate std;

#[doc(hidden)]
#[path = "support/mod.rs"]
pub mod __private;
mod change;
pub mod chart;
#[cfg(feature = "alloc")]
mod crowd;
mod enumerable;
mod finite;
#[cfg(feature = "alloc")]
mod inspection;
mod label;
mod machine;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod outcome;
#[cfg(feature = "record")]
#[doc(hidden)]
pub mod record;
mod run;
mod state_id;
mod table;
mod wake;

pub use change::Change;
pub use chart::Chart;
#[cfg(feature = "alloc")]
pub use crowd::{AgentId, Crowd};
pub use enumerable::Enumerable;
pub use finite::Finite;
pub use fsm_macros::Finite;
#[cfg(feature = "alloc")]
pub use inspection::Inspection;
pub use label::{Label, Timestamp, label, labelled, timestamp};
pub use machine::{InnerVisitor, Machine};
pub use outcome::Outcome;
pub use run::{Run, Time};
pub use state_id::{StateId, UnknownState};
pub use wake::Wake;

/// Turns a table of states and transitions into a machine.
///
/// ```
/// use fsm_runtime::{Outcome, fsm};
///
/// fsm! {
///     pub machine Turnstile {
///         states { Locked, Unlocked }
///         events { Coin, Push }
///         transitions {
///             Locked   + Coin => Unlocked;
///             Unlocked + Push => Locked;
///         }
///     }
/// }
///
/// let mut gate = Turnstile::start();
/// assert_eq!(gate.handle(TurnstileEvent::Push), Outcome::Ignored);
/// assert_eq!(gate.handle(TurnstileEvent::Coin), Outcome::Transitioned);
/// assert!(gate.is_in(TurnstileId::Unlocked));
/// ```
///
/// The [guide](#guide-from-a-match-to-a-roster-of-enemies) below adds one feature at a time, and the
/// [reference](#reference) after it has the exact rules. To find the feature for a task, see
/// ["I want to…"](manual::recipes).
///
// The manual's code is tested with the rest of the manual.
#[cfg_attr(all(doc, not(doctest)), doc = include_str!("manual/links.md"))]
#[cfg_attr(all(doc, not(doctest)), doc = include_str!("manual/guide.md"))]
#[cfg_attr(all(doc, not(doctest)), doc = include_str!("manual/reference.md"))]
#[macro_export]
macro_rules! fsm {
    // Passing `$crate` on lets users rename this crate.
    ($($machine:tt)*) => {
        $crate::__private::compile! { $crate; $($machine)* }
    };
}

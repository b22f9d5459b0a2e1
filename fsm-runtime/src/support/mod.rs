//! What generated code calls. None of it is part of the public API.

mod choice;
mod clocks;
mod conditions;
pub mod describe;
mod errors;
mod inner;
mod life;
mod macros;
pub mod numbering;
mod offers;
mod picks;
mod queue;
mod routes;
#[cfg(feature = "serde")]
pub mod save;
mod set;
mod signals;
mod stack;
mod step;
pub mod trace;
mod user_code;

pub use core::convert::Infallible;
pub use core::default::Default;
pub use core::iter::{IntoIterator, Iterator};
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;
pub use core::{
    assert, clone::Clone, cmp::min, file, fmt, matches, mem::replace, ops::Fn, str::FromStr,
};

#[cfg(feature = "alloc")]
pub use alloc::collections::VecDeque;
pub use fsm_macros::compile;
#[cfg(feature = "serde")]
pub use serde;

pub use crate::__recorded as recorded;
pub use crate::chart::{Chart, Row};
#[cfg(feature = "record")]
pub use crate::record;
pub use crate::table::{HANDLED, IGNORED, Packed, Steps, Table, Tabled};
pub use crate::{
    __calls as calls, __clocks as clocks, __leaves as leaves, __life as life, __queries as queries,
    __run as impl_run, __state_id as state_id,
};
pub use crate::{
    Change, Enumerable, Finite, InnerVisitor, Machine, Outcome, Run, StateId, UnknownState, Wake,
};
pub use choice::{best, weighted};
pub use clocks::{
    Clocks, Counters, Length, NEVER, TickClocks, duration_of_nanos, duration_of_ticks, whole_ticks,
};
pub use conditions::Conditions;
pub use errors::{Caught, Errors, Fallible, Function, InnerError, Tail};
pub use inner::{
    InnerEvents, NoEvents, Notice, Request, Span, finishes, forward, has_ended, ticks_fit,
};
pub use life::Life::{self, Interrupted, Running, Stopped};
pub use life::{interrupted, present};
pub use offers::{Offers, Sender};
pub use picks::Picks;
pub use queue::{Queue, Ring};
pub use routes::{Leaf, Routes};
pub use set::Set;
pub use signals::{Signal, Signals};
pub use stack::Stack;
pub use step::{Call, Step};
pub use user_code::{Shared, ValueThatCannotReturnEarly, check_context, discard, missing, run};

/// A recording takes no more steps once its file is this large.
pub const MAX_RECORDING_BYTES: u64 = 512 << 20;

/// A part of a [`Step`] as a call begins, or clocks that have stopped.
pub trait Empty: Sized {
    /// The part, holding nothing.
    const EMPTY: Self;

    /// The same, for a part with room for a queue. A constant would be copied with all that room.
    #[inline(always)]
    fn empty() -> Self {
        Self::EMPTY
    }
}

impl Empty for () {
    const EMPTY: Self = ();
}

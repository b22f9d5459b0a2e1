//! `Crowd`, driven through machines that `fsm!` made.

mod calls;
mod composed;
mod guard;
mod model;
mod panics;
#[cfg(feature = "serde")]
mod saves;

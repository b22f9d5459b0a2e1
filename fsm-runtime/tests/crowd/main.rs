//! `Crowd`, driven through machines that `fsm!` made.

mod calls;
mod guard;
mod model;
#[cfg(feature = "serde")]
mod saves;

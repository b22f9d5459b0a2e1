//! What the tests in `tests/` share.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// A trace of effects. Clones write to the same one.
#[derive(Clone, Debug, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    /// Adds a line.
    pub fn push(&self, line: impl ToString) {
        self.0.borrow_mut().push(line.to_string());
    }

    /// The lines since the last call, with commas between them.
    pub fn take(&self) -> String {
        self.0.take().join(", ")
    }

    /// A value that logs `make NAME` now and `drop NAME` at its end.
    pub fn token(&self, name: &'static str) -> Token {
        self.push(format!("make {name}"));
        Token { name, log: self.clone() }
    }
}

/// A value with no derives, whose drop shows in a [`Log`].
pub struct Token {
    /// What the log calls it.
    pub name: &'static str,
    log: Log,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.log.push(format!("drop {}", self.name));
    }
}

/// Polls a future that waits for nothing outside itself until it is done.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("edition_2021.md")]
mod edition_2021 {}

/// Compiles and runs the code of the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/guide.md")]
    mod guide {}
    #[doc = include_str!("../../docs/reference.md")]
    mod reference {}
    #[doc = include_str!("../../docs/recipes.md")]
    mod recipes {}
    #[doc = include_str!("../../docs/saves.md")]
    mod saves {}
    #[doc = include_str!("../../docs/crowd.md")]
    mod crowd {}
    #[doc = include_str!("../../docs/checks.md")]
    mod checks {}
    #[doc = include_str!("../../docs/diagrams.md")]
    mod diagrams {}
    #[doc = include_str!("../../docs/cargo-fsm.md")]
    mod cargo_fsm {}
    #[doc = include_str!("../../docs/errors.md")]
    mod errors {}
}

//! What the random machines' code calls: it notes what they do, and decides for them.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// After this many lines in one call, the call is taken to be endless.
const MAX_LINES: usize = 300;

/// The machines' error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault(pub u8);

/// Why a call did not return.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unwound {
    Endless,
    Sabotaged,
}

/// Its answers depend on how far the machine has come, and not on how often it asks. So two
/// machines that behave alike get the same answers.
#[derive(Clone, Default)]
pub struct World {
    seed: u64,
    /// If there is one, it gives the answers instead, and then they are all no.
    script: Option<Vec<bool>>,
    pub answers_given: Cell<usize>,
    events: Cell<u64>,
    rows: Cell<u64>,
    raises: Cell<u64>,
    tokens: Cell<u32>,
    /// How often the machines' code has counted in their `&mut` context.
    pub counted: Cell<u32>,
    dt: Cell<Duration>,
    log: RefCell<Vec<String>>,
    /// Each state whose hook has seen its field, with the value.
    pub looks: RefCell<Vec<(&'static str, u32)>>,
    /// How many more calls from the machine's code succeed before one panics.
    pub panics_after: Cell<Option<usize>>,
    /// How often a future may still be pending before it is dropped.
    pub drops_after: Cell<Option<usize>>,
}

impl World {
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn scripted(script: Vec<bool>) -> Self {
        Self { script: Some(script), ..Self::default() }
    }

    /// An event is about to be given.
    pub fn count_event(&self) {
        self.events.update(|events| events + 1);
    }

    /// What the machine has done since this was last asked.
    pub fn take_log(&self) -> Vec<String> {
        self.log.take()
    }

    fn roll(&self, question: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.seed, question).hash(&mut hasher);
        hasher.finish()
    }

    fn one_in(&self, times: u64, question: impl Hash) -> bool {
        let asked = self.answers_given.replace(self.answers_given.get() + 1);
        match &self.script {
            Some(script) => script.get(asked) == Some(&true),
            None => self.roll(question).is_multiple_of(times),
        }
    }

    fn may_panic(&self) {
        if runs_out(&self.panics_after) {
            resume_unwind(Box::new(Unwound::Sabotaged));
        }
    }

    /// The parameter `on`.
    pub fn flag(&self) -> bool {
        self.one_in(2, self.events.get())
    }

    pub fn run(&self, label: &str) {
        let mut log = self.log.borrow_mut();
        match label.starts_with("update") {
            true => log.push(format!("{label} {:?}", self.dt.get())),
            false => log.push(label.to_owned()),
        }
        self.rows.update(|rows| rows + u64::from(label.starts_with("row")));
        if log.len() > MAX_LINES {
            resume_unwind(Box::new(Unwound::Endless));
        }
        self.may_panic();
    }

    pub fn observe(&self, observer: &str, subject: impl Display) {
        self.run(&format!("saw {observer} {subject}"));
    }

    /// All code of a call must be lent the same counter.
    pub fn count(&self, counter: &mut u32) {
        assert_eq!(*counter, self.counted.get());
        *counter += 1;
        self.counted.set(*counter);
    }

    pub fn read_clock(&self, elapsed: Duration) {
        self.log.borrow_mut().push(format!("elapsed {elapsed:?}"));
    }

    /// The piece of time that the next `update` hook gets.
    pub fn pass(&self, dt: Duration) {
        self.dt.set(dt);
    }

    /// Nothing fails before the first event, since a `start` that fails gives no machine.
    pub fn fault(&self, label: &str) -> Result<(), Fault> {
        let question = ("fault", label, self.events.get());
        match self.events.get() > 0 && self.one_in(3, question) {
            true => Err(Fault(self.one_in(2, (question, "kind")).into())),
            false => Ok(()),
        }
    }

    pub fn run_or_fail(&self, label: &str) -> Result<(), Fault> {
        self.run(label);
        self.fault(label)
    }

    pub fn guard(&self, label: &str) -> bool {
        self.may_panic();
        self.one_in(2, (label, self.events.get(), self.rows.get()))
    }

    pub fn guard_or_fail(&self, label: &str) -> Result<bool, Fault> {
        self.fault(label).map(|()| self.guard(label))
    }

    pub fn take(&self, label: &str) -> Option<Token> {
        self.guard(label).then(|| Token::from(0))
    }

    pub fn score(&self, label: &str, option: usize) -> f32 {
        if self.guard(&format!("{label} option {option}")) { 1.0 } else { f32::NAN }
    }

    pub fn raises(&self) -> bool {
        self.one_in(3, ("raise", self.raises.replace(self.raises.get() + 1)))
    }

    pub fn length(&self) -> Option<Duration> {
        self.may_panic();
        let is_on = !self.one_in(4, "timers are off");
        is_on.then(|| Duration::from_millis(100 * (1 + self.seed % 3)))
    }

    pub fn token(&self) -> Token {
        self.may_panic();
        self.tokens.update(|tokens| tokens + 1);
        Token::from(self.tokens.get())
    }

    pub fn look(&self, state: &'static str, token: &Token) {
        self.looks.borrow_mut().push((state, token.0));
    }

    /// Gives the value, after being pending once.
    pub async fn wait<T>(&self, value: T) -> T {
        let mut has_waited = false;
        let poll = |_: &mut Context| match std::mem::replace(&mut has_waited, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        };
        std::future::poll_fn(poll).await;
        value
    }

    /// Polls a future to its end, unless it is to be dropped before.
    pub fn drive<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        let mut future = pin!(future);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(value) => return Some(value),
                Poll::Pending if runs_out(&self.drops_after) => return None,
                Poll::Pending => {}
            }
        }
    }
}

/// Counts down, and says whether the count was at its end.
fn runs_out(count: &Cell<Option<usize>>) -> bool {
    count.replace(count.get().and_then(|left| left.checked_sub(1))) == Some(0)
}

/// Makes a call. Only an endless step and sabotage may unwind from it.
pub fn attempt<T>(call: impl FnOnce() -> T) -> Result<T, Unwound> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| match panic.downcast::<Unwound>() {
        Ok(unwound) => *unwound,
        Err(panic)
            if panic.downcast_ref::<String>().is_some_and(|text| text.contains("settle")) =>
        {
            Unwound::Endless
        }
        // Only events that multiply fill the long inline queue.
        Err(panic)
            if panic
                .downcast_ref::<&str>()
                .is_some_and(|text| text.contains("too many raised")) =>
        {
            Unwound::Endless
        }
        Err(panic) => resume_unwind(panic),
    })
}

thread_local! {
    /// How many tokens exist.
    pub static TOKENS: Cell<usize> = const { Cell::new(0) };
}

/// The value of a field, which counts its own kind.
#[derive(Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub struct Token(u32);

impl From<u32> for Token {
    fn from(value: u32) -> Self {
        TOKENS.set(TOKENS.get() + 1);
        Self(value)
    }
}

impl From<Token> for u32 {
    fn from(token: Token) -> Self {
        token.0
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        Self::from(self.0)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        TOKENS.set(TOKENS.get() - 1);
    }
}

/// The search tells machines apart by their `Debug`, and a value decides nothing.
impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Token")
    }
}

/// What happens to a state, as a machine with `#[fsm(listener = function)]` tells that function.
///
/// A listener serves an engine's glue, which cannot use the machine's own `observe` block.
///
/// ```
/// use fsm_runtime::{Change, StateId, fsm};
///
/// fn announce(change: Change, state: impl StateId) {
///     println!("{change:?} {state}");
/// }
///
/// fsm! {
///     #[fsm(listener = announce)]
///     machine Lamp { states { Off, On } transitions { Off + after(1s) => On; On + after(1s) => Off; } }
/// }
///
/// let lamp = Lamp::start(); // Enter Off
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// The state is entered, and its `enter` hook has yet to run.
    Enter,
    /// The state is exited, and its `exit` hook has run.
    Exit,
    /// A `push` pauses the state.
    Pause,
    /// A `pop` resumes the state.
    Resume,
}

/// What happens to a state. A machine with `#[fsm(listener = function)]` passes it to that function.
///
/// A listener lets a macro that wraps `fsm!`, such as a game engine's, watch the states and leave the
/// `observe` block to its user.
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

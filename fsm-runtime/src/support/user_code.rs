//! What wraps the user's blocks and values, and checks their types.

/// Runs a user's block as a closure, so that `return` ends only that block.
#[inline(always)]
pub fn run<T>(block: impl FnOnce() -> T) -> T {
    block()
}

/// A value that is made in the middle of a transition. rustc names this type when a `return` in a
/// macro would leave the transition half done, so its name is the message.
pub struct ValueThatCannotReturnEarly<T>(pub T);

/// `drop`, without its warnings about references and `Copy` values.
#[inline(always)]
pub fn discard<T>(_: T) {}

/// Stands for a value in code that never runs, such as that of a table with errors.
pub const fn missing<T>() -> T {
    panic!("this machine has compile errors")
}

/// `Clone`, with a message that says why an event or a trigger's binding needs it.
#[diagnostic::on_unimplemented(
    message = "rows in two regions can fire on this event, so `{Self}` must be `Clone`",
    label = "each row gets its own copy of this",
    note = "derive `Clone`, or borrow the value with `ref`"
)]
pub trait Shared: Sized {
    /// One row's copy.
    fn share(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Shared for T {
    #[inline(always)]
    fn share(&self) -> Self {
        self.clone()
    }
}

/// A type that one call can hand to many hooks. `How` only keeps the two impls apart.
#[diagnostic::on_unimplemented(
    message = "a context parameter is a reference or a `Copy` value, and `{Self}` is neither",
    label = "every hook and guard of a call gets this",
    note = "make it `&{Self}` or `&mut {Self}`, or make it `Copy`; what the machine should own is a field in `states`"
)]
pub trait Context<How> {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Context<()> for T {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Context<((),)> for &mut T {}

/// Fails to compile unless the value can be a context parameter.
#[inline(always)]
pub const fn check_context<How>(_: &impl Context<How>) {}

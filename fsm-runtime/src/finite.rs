//! Values so few that a number can stand for each.

use core::fmt::{self, Display};

/// A type with few values, which a field of an [`Enumerable`](crate::Enumerable) machine can have.
///
/// Derive it for an enum without fields:
///
/// ```
/// use fsm_runtime::Finite;
///
/// #[derive(Finite, Debug, PartialEq)]
/// enum Facing { North, East, South, West }
///
/// assert_eq!(<Option<Facing>>::COUNT, 5);
/// assert_eq!(Facing::from_index(Facing::South.to_index()), Some(Facing::South));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type with few values",
    note = "use `bool`, `u8`, an enum with `#[derive(Finite)]`, or an `Option` of one of them"
)]
pub trait Finite: Sized {
    /// How many values there are.
    const COUNT: usize;

    /// This value's number, below [`COUNT`](Self::COUNT).
    fn to_index(&self) -> usize;

    /// The value with this number.
    fn from_index(index: usize) -> Option<Self>;

    /// Writes a name that no other value of the type has.
    ///
    /// # Errors
    ///
    /// Those of the formatter.
    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl Finite for bool {
    const COUNT: usize = 2;

    fn to_index(&self) -> usize {
        usize::from(*self)
    }

    fn from_index(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(index == 1)
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

impl Finite for u8 {
    const COUNT: usize = 256;

    fn to_index(&self) -> usize {
        usize::from(*self)
    }

    fn from_index(index: usize) -> Option<Self> {
        index.try_into().ok()
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

impl<T: Finite> Finite for Option<T> {
    const COUNT: usize = T::COUNT.saturating_add(1);

    fn to_index(&self) -> usize {
        self.as_ref().map_or(0, |value| 1 + value.to_index())
    }

    fn from_index(index: usize) -> Option<Self> {
        index.checked_sub(1).map_or(Some(None), |index| T::from_index(index).map(Some))
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Some(value) => value.write_name(f),
            None => f.write_str("none"),
        }
    }
}

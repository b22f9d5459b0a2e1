//! A small number, as a field of a stateful block.

use std::fmt;

use fsm_runtime::Finite;
use serde::{Deserialize, Serialize};

/// A number from 0 to `MAX`, such as a water level. As a field it gives a stateful block `MAX + 1`
/// times as many states, where a `u8` would give 256 times.
///
/// ```
/// type Power = voxel::UpTo<15>;
/// assert_eq!(Power::new(99), Power::MAX);
/// assert_eq!(Power::MAX.minus(1).get(), 14);
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "u8", into = "u8")]
pub struct UpTo<const MAX: u8>(u8);

impl<const MAX: u8> UpTo<MAX> {
    /// The least value.
    pub const ZERO: Self = Self(0);

    /// The greatest value.
    pub const MAX: Self = Self(MAX);

    /// This number, or [`MAX`](Self::MAX) if it is greater.
    #[inline]
    pub const fn new(value: u8) -> Self {
        Self(if value < MAX { value } else { MAX })
    }

    /// The number.
    #[inline]
    pub const fn get(self) -> u8 {
        self.0
    }

    /// The sum, or [`MAX`](Self::MAX) if that is greater.
    #[inline]
    #[must_use]
    pub const fn plus(self, more: u8) -> Self {
        Self::new(self.0.saturating_add(more))
    }

    /// The difference, or zero if that is less.
    #[inline]
    #[must_use]
    pub const fn minus(self, less: u8) -> Self {
        Self(self.0.saturating_sub(less))
    }
}

impl<const MAX: u8> Finite for UpTo<MAX> {
    const COUNT: usize = MAX as usize + 1;

    #[inline]
    fn to_index(&self) -> usize {
        self.0.into()
    }

    #[inline]
    fn from_index(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index as u8))
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<const MAX: u8> fmt::Display for UpTo<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const MAX: u8> From<u8> for UpTo<MAX> {
    fn from(value: u8) -> Self {
        Self::new(value)
    }
}

impl<const MAX: u8> From<UpTo<MAX>> for u8 {
    fn from(value: UpTo<MAX>) -> Self {
        value.0
    }
}

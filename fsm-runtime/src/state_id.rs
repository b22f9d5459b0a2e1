//! The names of a machine's states.

use core::error::Error;
use core::fmt::{self, Debug, Display};
use core::hash::Hash;
use core::str::FromStr;

/// The fieldless enum of a machine's states, such as `ButlerId`.
pub trait StateId:
    Copy + Ord + Hash + Debug + Display + FromStr<Err = UnknownState> + Send + Sync + 'static
{
    /// Every state, in the order of declaration.
    const ALL: &'static [Self];

    /// The state's name as written.
    fn name(self) -> &'static str;

    /// The state's position in [`ALL`](Self::ALL) and in [`Chart::states`](crate::Chart::states).
    fn index(self) -> usize;
}

/// The error of parsing a [`StateId`] from a name that no state has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct UnknownState {
    /// The machine that was asked.
    pub machine: &'static str,
}

impl UnknownState {
    /// The state of this name, or the error.
    #[doc(hidden)]
    pub fn parse<Id: StateId>(machine: &'static str, name: &str) -> Result<Id, Self> {
        Id::ALL.iter().copied().find(|id| id.name() == name).ok_or(Self { machine })
    }
}

impl Display for UnknownState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` has no state of that name", self.machine)
    }
}

impl Error for UnknownState {}

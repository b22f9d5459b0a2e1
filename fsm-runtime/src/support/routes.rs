//! Finds the rows for an event with one jump, however deep the active state lies.

use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};

use crate::Chart;

/// For each state and each kind of event, the innermost rows that may take it. The last of the
/// `LINES` is for the rows from `_` alone.
pub struct Routes<Route, const LINES: usize, const KINDS: usize>([[Route; KINDS]; LINES]);

impl<Route: Copy, const LINES: usize, const KINDS: usize> Routes<Route, LINES, KINDS> {
    /// Each of the `routes` comes with its line and its kinds of event. Those from `_` are listed
    /// first, and the others in the order of their states.
    pub const fn new(
        chart: &Chart,
        nowhere: Route,
        mut routes: &[(Route, usize, &[usize])],
    ) -> Self {
        let top = LINES - 1;
        let mut lines = [[nowhere; KINDS]; LINES];
        let mut turn = 0;
        while turn < LINES {
            let line = (top + turn) % LINES;
            if line != top {
                lines[line] = match chart.states[line].parent {
                    Some(parent) => lines[parent],
                    None => lines[top],
                };
            }
            while let [(route, own_line, kinds), later @ ..] = routes
                && *own_line == line
            {
                let mut kinds = *kinds;
                while let [kind, others @ ..] = kinds {
                    (lines[line][*kind], kinds) = (*route, others);
                }
                routes = later;
            }
            turn += 1;
        }
        Self(lines)
    }

    /// The route for a kind of event, from this line outwards.
    #[inline(always)]
    pub const fn find(&self, line: usize, kind: usize) -> Route {
        self.0[line][kind]
    }
}

/// The active leaf, kept beside nested states so that no event has to descend to it. It only
/// repeats what the states say, so it is no part of a machine's value.
#[derive(Clone, Copy)]
pub struct Leaf<Id>(pub Id);

impl<Id: Debug> Debug for Leaf<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl<Id: crate::StateId> defmt::Format for Leaf<Id> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.0.name().format(f);
    }
}

impl<Id> PartialEq for Leaf<Id> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<Id> Eq for Leaf<Id> {}

impl<Id> PartialOrd for Leaf<Id> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Id> Ord for Leaf<Id> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<Id> Hash for Leaf<Id> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

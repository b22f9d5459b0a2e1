//! The children of one state that `push` has paused.

use super::present;

/// Up to `N` paused children, each with the clocks that stand still for it. A stack never holds a
/// state twice, so `N` is the number of children that rows push.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Stack<Child, Clocks, const N: usize> {
    /// The earliest first. The full places come before the empty ones.
    layers: [Option<(Child, Clocks)>; N],
}

impl<Child, Clocks, const N: usize> Stack<Child, Clocks, N> {
    /// Nothing is paused.
    pub const EMPTY: Self = Self { layers: [const { None }; N] };

    /// Whether nothing is paused.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.layers[0].is_none()
    }

    /// The paused children with their clocks, earliest first.
    #[inline]
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &(Child, Clocks)> {
        self.layers.iter().flatten()
    }

    /// Whether a paused child passes the test.
    #[inline(always)]
    pub fn any(&self, test: impl Fn(&Child) -> bool) -> bool {
        self.layers().any(|(child, _)| test(child))
    }

    /// The child that was paused last. There must be one.
    #[inline]
    pub fn top(&self) -> &Child {
        &present(self.layers().next_back()).0
    }

    /// Pauses a child. There must be room.
    #[inline(always)]
    pub fn push(&mut self, child: Child, clocks: Clocks) {
        let mut depth = 0;
        while depth + 1 < N && self.layers[depth].is_some() {
            depth += 1;
        }
        self.layers[depth] = Some((child, clocks));
    }

    /// Takes the child that was paused last.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Child, Clocks)> {
        let mut depth = N - 1;
        while depth > 0 && self.layers[depth].is_none() {
            depth -= 1;
        }
        self.layers[depth].take()
    }
}

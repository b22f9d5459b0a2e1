//! Which conditions have fired since the last event, and which may hide others in this poll.
//!
//! A condition is passed over without running its guard if it has fired or its target is active.
//! It is noted here, and its guard runs only once a row that it would hide has matched.

use core::ops::Range;

use super::Set;

/// Conditions are numbered by state, and a choice has a number for each of its options.
pub struct Conditions<const WORDS: usize> {
    fired: Set<WORDS>,
    /// What had fired when this poll began. The rows that it picks fire only if no guard fails.
    fired_before: Set<WORDS>,
    /// Their targets are active, so they hold if they are true.
    arrived: Set<WORDS>,
    /// They have fired, so they hide later rows of their state if they are true again.
    spent: Set<WORDS>,
    /// They are known to be true in this poll.
    confirmed: Set<WORDS>,
    /// Their guards have failed with an error, so they count as true until the next event.
    failed: Set<WORDS>,
    /// The condition whose guard runs, in a machine with `error` rows.
    current: usize,
}

impl<const WORDS: usize> Conditions<WORDS> {
    /// No condition has fired.
    pub const NEW: Self = Self {
        fired: Set::EMPTY,
        fired_before: Set::EMPTY,
        arrived: Set::EMPTY,
        spent: Set::EMPTY,
        confirmed: Set::EMPTY,
        failed: Set::EMPTY,
        current: 0,
    };

    /// Forgets what the last poll found.
    #[inline(always)]
    pub fn begin_poll(&mut self) -> &mut Self {
        let Self { fired, failed, .. } = *self;
        *self = Self { fired, fired_before: fired, confirmed: failed, failed, ..Self::NEW };
        self
    }

    /// Notes whose guard is about to run, and says yes.
    #[inline(always)]
    pub fn begin_guard(&mut self, condition: usize) -> bool {
        self.current = condition;
        true
    }

    /// The guard that ran last has failed, so its condition is not tried again before the next event.
    pub fn give_up(&mut self) {
        self.fired = self.fired_before;
        self.fire(self.current);
        self.failed.insert(self.current);
    }

    /// Notes that a condition fires.
    #[inline(always)]
    pub fn fire(&mut self, condition: usize) {
        self.fired.insert(condition);
    }

    /// Whether a condition has fired since the last event.
    #[inline(always)]
    pub fn has_fired(&self, condition: usize) -> bool {
        self.fired.contains(condition)
    }

    /// Whether a condition could fire. If it could not, it is noted as one that may hide others.
    #[inline(always)]
    pub fn can_fire(&mut self, condition: usize, has_arrived: bool) -> bool {
        if has_arrived {
            self.arrived.insert(condition);
        } else if self.has_fired(condition) {
            self.spent.insert(condition);
        } else {
            return true;
        }
        false
    }

    /// [`can_fire`](Self::can_fire) for a choice, given whether each option's target is active.
    #[inline]
    pub fn can_choose(&mut self, first: usize, have_arrived: &[bool]) -> bool {
        let active = have_arrived.iter().position(|has_arrived| *has_arrived);
        let option = first + active.unwrap_or(0);
        // The options share one guard, which is not run again once it has failed.
        if self.failed.contains(first) {
            self.confirm(option);
        }
        !self.has_fired(first) || self.can_fire(option, active.is_some())
    }

    /// Whether the winner of a choice is active already. If so, the condition holds.
    #[inline]
    pub fn holds_choice(&mut self, first: usize, choice: usize, have_arrived: &[bool]) -> bool {
        if have_arrived[choice] {
            self.arrived.insert(first + choice);
            self.confirm(first + choice);
        }
        have_arrived[choice]
    }

    /// Those of these conditions that were passed over because their targets are active.
    #[inline(always)]
    pub fn arrived(&self, among: &[Range<usize>]) -> Set<WORDS> {
        self.arrived.among(among)
    }

    /// Those of these conditions that were passed over because they have fired.
    #[inline(always)]
    pub fn spent(&self, among: &[Range<usize>]) -> Set<WORDS> {
        self.spent.among(among)
    }

    /// Notes that a condition is true, and says so.
    #[inline(always)]
    pub fn confirm(&mut self, condition: usize) -> bool {
        self.confirmed.insert(condition);
        true
    }

    /// Notes that a condition is false, so that its guard is not run again in this poll.
    #[inline(always)]
    pub fn refute(&mut self, condition: usize) {
        self.arrived.remove(condition);
        self.spent.remove(condition);
    }

    /// Whether any of these conditions is known to be true.
    #[inline(always)]
    pub fn any_confirmed(&self, among: Range<usize>) -> bool {
        !self.confirmed.among(&[among]).is_empty()
    }
}

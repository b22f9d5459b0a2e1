//! The calls that read a machine.

/// The inherent forms of what [`Machine`](crate::Machine) answers:
/// `queries!(pub TurnstileId, state: TurnstileState)`. A generic machine adds `, use<T>`.
#[doc(hidden)]
#[macro_export]
macro_rules! __queries {
    ($vis:vis $Id:ident, $state:ident: $State:ty $(, use<$($captured:tt),*>)?) => {
        /// The states and rows as static data.
        $vis const CHART: &'static $crate::Chart = $crate::__private::describe::chart_of::<Self>();

        /// The active states with their fields.
        ///
        /// # Panics
        ///
        /// If the machine was stopped or interrupted.
        #[inline(always)]
        #[track_caller]
        $vis const fn state(&self) -> &$State {
            self.$state.state()
        }

        /// Whether a state is active.
        #[inline]
        #[must_use]
        $vis fn is_in(&self, id: $Id) -> bool {
            $crate::Machine::is_in(self, id)
        }

        /// Every active state, parents included, in the order of declaration.
        #[inline]
        $vis fn active(&self) -> impl ::core::iter::Iterator<Item = $Id> + use<$($($captured),*)?> {
            self.__active().states()
        }

        /// Whether the machine is in a top-level `final` state.
        #[inline(always)]
        #[must_use]
        $vis fn is_finished(&self) -> bool {
            $crate::Machine::is_finished(self)
        }

        /// Whether the machine is in an accepting state.
        #[inline]
        #[must_use]
        $vis fn is_accepting(&self) -> bool {
            $crate::Machine::is_accepting(self)
        }

        /// Whether a panic or a dropped future left a step half done. If so, the other calls panic.
        #[inline]
        #[must_use]
        $vis fn is_interrupted(&self) -> bool {
            $crate::Machine::is_interrupted(self)
        }

        /// When `update` next has work.
        #[inline]
        #[must_use]
        $vis fn next_wake(&self) -> $crate::Wake {
            $crate::Machine::next_wake(self)
        }

        #[inline]
        fn __active(&self) -> $crate::__private::Set<{ <$Id as $crate::StateId>::ALL.len().div_ceil(64) }> {
            let mut active = $crate::__private::Set::EMPTY;
            $crate::Machine::__visit_active(self, |id| active.insert(id as usize));
            active
        }
    };
}

/// The methods of [`Machine`](crate::Machine) that only read or set the member with the states.
#[doc(hidden)]
#[macro_export]
macro_rules! __life {
    ($state:ident $(, $leaf:ident)?) => {
        #[inline(always)]
        fn is_interrupted(&self) -> bool {
            ::core::matches!(self.$state, $crate::__private::Interrupted)
        }

        #[inline(always)]
        fn __is_running(&self) -> bool {
            ::core::matches!(self.$state, $crate::__private::Running(_))
        }

        #[inline(always)]
        fn is_stopped(&self) -> bool {
            self.$state.running().is_none()
        }

        #[inline]
        fn leaf(&self) -> Self::Id {
            let _state = self.$state.state();
            $crate::__either!([$($leaf)?] { $(self.$leaf.0)? } { Self::__leaf_of(_state) })
        }

        #[inline]
        fn active(&self) -> impl ::core::iter::Iterator<Item = Self::Id> {
            self.__active().states()
        }

        fn __interrupt(&mut self) {
            self.$state = $crate::__private::Interrupted;
        }

        #[inline]
        fn __halt(&mut self) {
            self.$state = $crate::__private::Stopped;
            $crate::Machine::__clear_clocks(self);
        }
    };
}

/// The methods of [`Machine`](crate::Machine) that work on the member with the clocks. A machine
/// whose timers can be due twice at one instant adds `, parks`.
#[doc(hidden)]
#[macro_export]
macro_rules! __clocks {
    ($clocks:ident $(, $parks:ident)?) => {
        #[inline]
        fn skip(&mut self, dt: ::core::time::Duration) {
            $crate::__private::trace::skip::<Self>(dt);
            if !self.is_finished() {
                self.$clocks.skip(dt);
                self.__skip_inner(dt);
            }
        }

        #[inline(always)]
        fn __deadline(&self) -> u64 {
            if self.__has_finished() {
                return $crate::__private::NEVER;
            }
            ::core::cmp::min(self.$clocks.deadline(), self.__inner_deadline())
        }

        #[inline(always)]
        fn __may_be_due(&self, dt: ::core::time::Duration) -> bool {
            self.$clocks.may_be_due(dt) || self.__inner_may_be_due(dt)
        }

        #[inline(always)]
        fn __pass_idly(&mut self, dt: ::core::time::Duration) -> bool {
            let is_busy = self.__is_busy() | self.__inner_may_be_due(dt);
            let has_passed = self.$clocks.try_skip(dt, is_busy);
            if has_passed {
                $crate::__private::trace::skip::<Self>(dt);
                self.__skip_inner(dt);
            }
            has_passed
        }

        #[inline(always)]
        fn __unpark(&mut self) {
            $crate::__either! { [$($parks)?] { self.$clocks.unpark(); } {} }
            self.__unpark_inner();
        }

        fn __time_left(&self, slot: usize) -> ::core::option::Option<::core::time::Duration> {
            self.$clocks.left(slot)
        }

        #[inline]
        fn __clear_clocks(&mut self) {
            self.$clocks = $crate::__private::Empty::EMPTY;
        }
    };
}

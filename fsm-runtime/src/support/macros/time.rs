//! The calls that let time pass.

/// The part of `calls!` that writes `update`.
#[doc(hidden)]
#[macro_export]
macro_rules! __time_calls {
    (
        $vis:vis [$($name:ident: $Type:ty),*] [$($async:ident $await:ident)?] [$($Error:ty)?]
        [$($generics:tt)*] [$($turbofish:tt)*] [$($bounds:tt)*] [$($tick:literal)?] [$($update:ident)?] [$($clocks:ident)?]
    ) => {
        /// Lets `dt` pass: runs the `update` hooks, polls the conditions and fires the timers.
        $(#[doc = $crate::__calls!(@errors $Error)])?
        #[inline]
        $vis $($async)? fn update $($generics)* (
            &mut self,
            dt: $crate::__calls!(@time $($tick)?),
            $($name: $Type),*
        ) -> $crate::__output!($crate::Outcome $(, $Error)?)
        $($bounds)* {
            $crate::__to_output!(self.__pass_time $($turbofish)* (dt, false, $($name),*) $(.$await)? $(, $Error)?)
        }

        /// `update`, for a whole frame or for a piece of an outer machine's.
        #[inline(always)]
        $($async)? fn __pass_time $($generics)* (
            &mut self,
            dt: $crate::__calls!(@time $($tick)?),
            is_piece: bool,
            $($name: $Type),*
        ) -> $crate::__calls!(@result $($Error)?)
        $($bounds)* {
            $crate::__recorded!([$($await)?] "update", $crate::__calls!(@duration dt $($tick)?), self, {
                $crate::__either! { [$($update)?] {
                    let mut call = $crate::__calls!(@begin self $($async)?);
                    if $crate::Machine::__has_finished(call.machine) {
                        return $crate::__private::Ok($crate::Outcome::Ignored);
                    }
                    $crate::__either! { [$($clocks)?] {
                        let length = $crate::__calls!(@duration dt $($tick)?);
                        if !call.machine $(.$clocks)? .is_quiet(dt) || $crate::Machine::__inner_may_be_due(call.machine, length) {
                            return call.machine.__pass_deadlines $($turbofish)* (dt, is_piece, $($name),*) $(.$await)?;
                        }
                    } {} }
                    $(call.machine.$clocks.pass_quietly(dt);)?
                    call.step.is_piece = is_piece;
                    call.machine.__update $($turbofish)* (dt, &mut call.step, $($name),*) $(.$await)?;
                    call.step.end(call.step.outcome)
                } {
                    let _ = ($crate::Machine::is_stopped(self), dt, is_piece, $(&$name),*);
                    $crate::__private::Ok($crate::Outcome::Ignored)
                } }
            })
        }

        $crate::__either! { [$($clocks)?] {
            /// Few frames have a deadline in them. This has a step of its own, so that the others can
            /// keep theirs in registers.
            #[cold]
            #[inline]
            $($async)? fn __pass_deadlines $($generics)* (
                &mut self,
                dt: $crate::__calls!(@time $($tick)?),
                is_piece: bool,
                $($name: $Type),*
            ) -> $crate::__calls!(@result $($Error)?)
            $($bounds)* {
                let mut call = $crate::__private::Call::go_on(self);
                call.step.is_piece = is_piece;
                call.machine.__update_in_pieces $($turbofish)* (dt, &mut call.step, $($name),*) $(.$await)?;
                call.step.end(call.step.outcome)
            }
        } {} }
    };
}

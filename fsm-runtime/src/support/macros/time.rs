//! The calls that let time pass.

/// The part of `calls!` that writes `update`.
#[doc(hidden)]
#[macro_export]
macro_rules! __time_calls {
    (
        $vis:vis [$($name:ident: $Type:ty),*] [$($async:ident $await:ident)?] [$($Error:ty)?]
        [$($generics:tt)*] [$($turbofish:tt)*] [$($bounds:tt)*] [$($tick:literal)?]
        [$($update:ident)?] [$($clocks:ident $($inlined:ident)?)?]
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
            let span = $crate::__private::Span::Frame;
            $crate::__to_output!(self.__pass_time $($turbofish)* (dt, span, $($name),*) $(.$await)? $(, $Error)?)
        }

        /// `update`, for a whole frame or for a piece of an outer machine's.
        #[inline(always)]
        $($async)? fn __pass_time $($generics)* (
            &mut self,
            dt: $crate::__calls!(@time $($tick)?),
            span: $crate::__private::Span,
            $($name: $Type),*
        ) -> $crate::__calls!(@result $($Error)?)
        $($bounds)* {
            $crate::__recorded!([$($await)?] "update", $crate::__calls!(@duration dt $($tick)?), self, {
                $crate::__calls!(@if_stopped self [$($async)?] return $crate::__private::Ok($crate::Outcome::Ignored));
                $crate::__either! { [$($update)?] {
                    if $crate::Machine::__has_finished(self) {
                        return $crate::__private::Ok($crate::Outcome::Ignored);
                    }
                    let is_piece = !::core::matches!(span, $crate::__private::Span::Frame);
                    $crate::__either! { [$($clocks)?] {
                        if !::core::matches!(span, $crate::__private::Span::QuietPiece)
                            && (!self $(.$clocks)? .is_quiet(dt)
                                || $crate::Machine::__inner_may_be_due(self, $crate::__calls!(@duration dt $($tick)?)))
                        {
                            ::core::hint::cold_path();
                            return self.__pass_deadlines $($turbofish)* (dt, is_piece, $($name),*) $(.$await)?;
                        }
                        self $(.$clocks)? .pass_quietly(dt);
                    } {} }
                    let call = $crate::__private::Call { machine: self, step: &mut $crate::__private::Step::new() };
                    (call.step.is_piece, call.step.is_quiet) = (is_piece, true);
                    call.machine.__update $($turbofish)* (dt, call.step, $($name),*) $(.$await)?;
                    call.step.end(call.step.outcome)
                } {
                    let _ = (dt, span, $(&$name),*);
                    $crate::__private::Ok($crate::Outcome::Ignored)
                } }
            })
        }

        $crate::__either! { [$($clocks)?] {
            $crate::__inlined! { [$($($inlined)?)?]
                /// Few frames have a deadline in them. This has a step of its own, so that the others
                /// can keep theirs in registers.
                #[cold]
                $($async)? fn __pass_deadlines $($generics)* (
                    &mut self,
                    dt: $crate::__calls!(@time $($tick)?),
                    is_piece: bool,
                    $($name: $Type),*
                ) -> $crate::__calls!(@result $($Error)?)
                $($bounds)* {
                    let call = $crate::__private::Call { machine: self, step: &mut $crate::__private::Step::new() };
                    call.step.is_piece = is_piece;
                    let left = $crate::__either!([$($tick)?] { dt } { dt.as_nanos() });
                    call.machine.__update_in_pieces $($turbofish)* (left, call.step, $($name),*) $(.$await)?;
                    call.step.end(call.step.outcome)
                }
            }
        } {} }
    };
}

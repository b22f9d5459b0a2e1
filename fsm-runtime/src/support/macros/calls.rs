//! The calls that run a machine's code.

/// Writes `handle`, `update`, `stop` and what follows from them, around the private functions that
/// `fsm!` generated. Each line but the first two may be left out:
///
/// ```text
/// pub fn(npc: &mut Npc);         the visibility and the context
/// events GuardEvent;
/// async await;                   the machine is async
/// error MyError;
/// generics [<W>] [::<W>] [where W: Write] [<P, W>] [::<P, W>] [where …];   without and with events
/// handle inlined;                `handle` is short enough to stand in its callers
/// tick 1000000;                  `update` takes ticks of so many nanoseconds
/// time __update;                 the machine has work in `update`
/// pieces clocks;                 a deadline of these clocks, or of an inner machine, cuts a frame
/// pieces clocks inlined;         the same, by code that is short enough to stand in the caller
/// holds machines;                it has inner machines
/// hooks __notify;                it has `exit`, `pause` or `resume` hooks
/// can __can;                     it has `#[fsm(can)]`
/// packed __PACKED;               it is a small table
/// start takes_values;            `start` has parameters of its own
/// check [statements];            these refuse a context that cannot be passed on twice
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __calls {
    (
        $vis:vis fn($($name:ident: $Type:ty),*);
        events $Event:ty;
        $(async $await:ident;)?
        $(error $Error:ty;)?
        $(generics
            [$($generics:tt)*] [$($turbofish:tt)*] [$($bounds:tt)*]
            [$($event_generics:tt)*] [$($event_turbofish:tt)*] [$($event_bounds:tt)*];)?
        $(handle $handle_inlined:ident;)?
        $(tick $tick:literal;)?
        $(time $update:ident;)?
        $(pieces $clocks:ident $($inlined:ident)?;)?
        $(holds $holds:ident;)?
        $(hooks $notify:ident;)?
        $(can $can:ident;)?
        $(packed $packed:ident;)?
        $(start $takes_values:ident;)?
        $(check [$($check:tt)*];)?
    ) => {
        $crate::__calls! { @with
            $vis [$($name: $Type),*] $Event, [$(async $await)?] [$($Error)?]
            [$($($generics)*)?] [$($($turbofish)*)?] [$($($bounds)*)?]
            [$($($event_generics)*)?] [$($($event_turbofish)*)?] [$($($event_bounds)*)?]
            [$($tick)?] [$($update)?] [$($clocks $($inlined)?)?] [$($notify)?] [$($can)?] [$($packed)?] [$($takes_values)?]
            [$($handle_inlined)?] [$($holds)?] [$($($check)*)?]
        }
    };

    (@with
        $vis:vis [$($name:ident: $Type:ty),*] $Event:ty, [$($async:ident $await:ident)?] [$($Error:ty)?]
        [$($generics:tt)*] [$($turbofish:tt)*] [$($bounds:tt)*]
        [$($event_generics:tt)*] [$($event_turbofish:tt)*] [$($event_bounds:tt)*]
        [$($tick:literal)?] [$($update:ident)?] [$($pieces:tt)*] [$($notify:ident)?] [$($can:ident)?]
        [$($packed:ident)?] [$($takes_values:ident)?] [$($handle_inlined:ident)?] [$($holds:ident)?] [$($check:tt)*]
    ) => {
        $crate::__inlined! { [$($handle_inlined)?]
            /// Gives the machine one event, and says what became of it.
            $(#[doc = $crate::__calls!(@errors $Error)])?
            $vis $($async)? fn handle $($event_generics)* (&mut self, event: $Event, $($name: $Type),*)
                -> $crate::__output!($crate::Outcome $(, $Error)?)
            $($event_bounds)* {
                $crate::__recorded!([$($await)?] "handle", ::core::time::Duration::ZERO, self, {
                    $crate::__calls!(@if_stopped self [$($async)?] return $crate::__to_output!($crate::__private::Ok($crate::Outcome::Ignored) $(, $Error)?));
                    let call = $crate::__private::Call { machine: self, step: &mut $crate::__private::Step::new() };
                    let sender = $crate::__private::Sender::Caller;
                    let outcome = call.machine.__handle $($event_turbofish)* (event, sender, call.step, $($name),*) $(.$await)?;
                    $crate::__to_output!(call.step.end(outcome) $(, $Error)?)
                })
            }
        }

        /// Gives the machine each event in turn, and returns how many it ignored.
        $(#[doc = $crate::__calls!(@errors $Error)])?
        #[inline]
        $vis $($async)? fn handle_all $($event_generics)* (
            &mut self,
            events: impl ::core::iter::IntoIterator<Item = $Event>,
            $($name: $Type),*
        ) -> $crate::__output!(usize $(, $Error)?)
        $($event_bounds)* {
            $($check)*
            $crate::__either! { [$($packed)?] {
                $(let _ = &$name;)*
                $($packed)?.handle_all(self, $crate::__calls!(@columns events))
            } {
                let mut ignored = $crate::__private::Ok(0);
                for event in events {
                    let outcome = self.handle $($event_turbofish)* (event, $($name),*) $(.$await)?;
                    ignored = match (ignored, $crate::__to_result!(outcome $(, $Error)?)) {
                        ($crate::__private::Ok(count), $crate::__private::Ok(outcome)) => {
                            $crate::__private::Ok(count + ::core::matches!(outcome, $crate::Outcome::Ignored) as usize)
                        }
                        ($crate::__private::Err(error), _) | (_, $crate::__private::Err(error)) => $crate::__private::Err(error),
                    };
                }
                $crate::__to_output!(ignored $(, $Error)?)
            } }
        }

        $crate::__either! { [$($takes_values)?] {} {
            /// Whether a new machine ignores none of the events, and ends in an accepting state.
            $(#[doc = $crate::__calls!(@errors $Error)])?
            #[inline]
            $vis $($async)? fn accepts $($event_generics)* (
                events: impl ::core::iter::IntoIterator<Item = $Event>,
                $($name: $Type),*
            ) -> $crate::__output!(bool $(, $Error)?)
            $($event_bounds)* {
                $($check)*
                let machine = Self::start $($turbofish)* ($($name),*) $(.$await)?;
                $crate::__either! { [$($packed)?] {
                    let end = $($packed)?.follow(&machine, $crate::__calls!(@columns events));
                    end.is_some_and(|machine| machine.is_accepting())
                } {
                    let mut machine = $crate::__either!([$($Error)?] { machine? } { machine });
                    let mut is_refused = false;
                    for event in events {
                        let outcome = machine.handle $($event_turbofish)* (event, $($name),*) $(.$await)?;
                        if let $crate::Outcome::Ignored = $crate::__either!([$($Error)?] { outcome? } { outcome }) {
                            is_refused = true;
                            break;
                        }
                    }
                    $crate::__to_output!($crate::__private::Ok(!is_refused && machine.is_accepting()) $(, $Error)?)
                } }
            }
        } }

        $crate::__either! { [$($name)* $($async)? $($Error)?] {} {
            $crate::__calls! { @each $vis $Event, [$($event_generics)*] [$($event_turbofish)*] [$($event_bounds)*] [$($packed)?] }
        } }

        $crate::__time_calls! {
            $vis [$($name: $Type),*] [$($async $await)?] [$($Error)?]
            [$($generics)*] [$($turbofish)*] [$($bounds)*] [$($tick)?] [$($update)?] [$($pieces)*]
        }

        /// Runs the `exit` hooks of the active and the paused states. Dropping a machine runs none.
        $(#[doc = $crate::__calls!(@errors $Error)])?
        #[inline]
        $vis $($async)? fn stop $($generics)* (mut self, $($name: $Type),*) $(-> $crate::__private::Result<(), $Error>)?
        $($bounds)* {
            self.stop_mut $($turbofish)* ($($name),*) $(.$await)?
        }

        /// Stops a machine in place. Afterwards it is in no state, and ignores events and time.
        $(#[doc = $crate::__calls!(@errors $Error)])?
        #[inline]
        $vis $($async)? fn stop_mut $($generics)* (&mut self, $($name: $Type),*) $(-> $crate::__private::Result<(), $Error>)?
        $($bounds)* {
            $crate::__recorded!([$($await)?] "stop", ::core::time::Duration::ZERO, self, {
                $crate::__either! { [$($notify)?] {
                    $crate::__calls!(@if_stopped self [$($async)?] return $crate::__to_output!($crate::__private::Ok(()) $(, $Error)?));
                    let call = $crate::__private::Call { machine: self, step: &mut $crate::__private::Step::new() };
                    call.machine.__notify $($turbofish)* ($crate::__private::Notice::Exit, call.step, $($name),*) $(.$await)?;
                    $crate::Machine::__halt(call.machine);
                    $crate::__to_output!(call.step.end(()) $(, $Error)?)
                } {
                    let _ = ($crate::Machine::is_stopped(self), $(&$name),*);
                    $crate::Machine::__halt(self);
                    $crate::__to_output!($crate::__private::Ok(()) $(, $Error)?)
                } }
            })
        }

        $crate::__either! { [$($can)?] {
            /// Whether a row would take the event now. This runs guards and nothing else.
            $(#[doc = $crate::__calls!(@errors $Error)])?
            #[inline]
            $vis $($async)? fn can $($event_generics)* (&self, event: $Event, $($name: $Type),*)
                -> $crate::__output!(bool $(, $Error)?)
            $($event_bounds)* {
                self.__can $($event_turbofish)* (event, $crate::__private::Sender::Caller, $($name),*) $(.$await)?
            }
        } {} }

        $crate::__serve! {
            $vis [$($name: $Type),*] $Event, [$($async $await)?] [$($Error)?]
            [$($turbofish)*] [$($event_generics)*] [$($event_turbofish)*] [$($event_bounds)*]
            [$($tick)?] [$($pieces)*] [$($notify)?] [$($can)?] [$($takes_values)?] [$($holds)?]
        }
    };

    (@each $vis:vis $Event:ty, [$($generics:tt)*] [$($turbofish:tt)*] [$(where $($bounds:tt)*)?] [$($packed:ident)?]) => {
        /// Gives one event to each machine of a slice.
        #[inline]
        $vis fn handle_each $($generics)* (machines: &mut [Self], event: $Event)
        where
            // Under `for`, a bound that does not hold is an error only where the function is called.
            for<'each> $Event: ::core::clone::Clone,
            $($($bounds)*)?
        {
            $crate::__either! { [$($packed)?] {
                $($packed)?.handle_each(machines, Self::__column(event) as u8);
            } {
                for machine in machines {
                    machine.handle $($turbofish)* (::core::clone::Clone::clone(&event));
                }
            } }
        }
    };

    // Returns from a call on a stopped machine, and panics if the machine was interrupted.
    (@if_stopped $machine:ident [$($async:ident)?] return $value:expr) => {
        if !$crate::Machine::__is_running($machine) {
            ::core::hint::cold_path();
            // Where panics abort, only a dropped future can interrupt, and firmware is spared the message.
            if $crate::__either!([$($async)?] { true } { ::core::cfg!(panic = "unwind") }) && $crate::Machine::is_interrupted($machine) {
                $crate::__private::interrupted();
            }
            return $value;
        }
    };

    (@time) => { ::core::time::Duration };
    (@time $tick:literal) => { u32 };

    (@result) => { $crate::__private::Result<$crate::Outcome, $crate::__private::Infallible> };
    (@result $Error:ty) => { $crate::__private::Result<$crate::Outcome, $Error> };

    (@duration $dt:ident) => { $dt };
    (@duration $dt:ident $tick:literal) => { $crate::__private::duration_of_ticks($dt, $tick) };

    (@columns $events:ident) => {
        ::core::iter::Iterator::map(::core::iter::IntoIterator::into_iter($events), |event| Self::__column(event) as u8)
    };

    (@errors $Error:ty) => {
        "\n # Errors\n\n The first error of a guard, a hook or an action that no `error` row takes."
    };
}

//! The one call through which an outer machine, or `Run`, drives a machine.

/// The part of `calls!` that writes `__serve`.
#[doc(hidden)]
#[macro_export]
macro_rules! __serve {
    (
        $vis:vis [$($name:ident: $Type:ty),*] $Event:ty, [$($async:ident $await:ident)?] [$($Error:ty)?]
        [$($turbofish:tt)*] [$($event_generics:tt)*] [$($event_turbofish:tt)*] [$($event_bounds:tt)*]
        [$($tick:literal)?] [$($pieces:tt)*] [$($notify:ident)?] [$($can:ident)?] [$($takes_values:ident)?]
        [$($holds:ident)?]
    ) => {
        $crate::__inlined! { unless [$($holds)?]
            /// Serves an outer machine, or [`Run`]($crate::Run). The request is known where it is made,
            /// so an inlined copy keeps only its arm. But forced copies would multiply at each
            /// level of nesting.
            #[doc(hidden)]
            $vis $($async)? fn __serve $($event_generics)* (
                request: $crate::__private::Request<'_, Self, $Event>,
                ($($name),*): ($($Type),*),
            ) -> $crate::__calls!(@result $($Error)?)
            $($event_bounds)* {
                match request {
                    $crate::__private::Request::Start(place) => $crate::__either!([$($takes_values)?] { {
                        let _ = place;
                        $crate::__private::missing()
                    } } { $crate::__either!([$($Error)?] { {
                        let step = &mut $crate::__private::Step::new();
                        *place = $crate::__private::Some(Self::__start $($turbofish)* (step, $($name),*) $(.$await)?);
                        step.end($crate::Outcome::Ignored)
                    } } { {
                        *place = $crate::__private::Some(Self::start $($turbofish)* ($($name),*) $(.$await)?);
                        $crate::__private::Ok($crate::Outcome::Ignored)
                    } }) }),
                    $crate::__private::Request::Handle(machine, event) => {
                        $crate::__to_result!(machine.handle $($event_turbofish)* (event, $($name),*) $(.$await)? $(, $Error)?)
                    }
                    $crate::__private::Request::Offer(machine, place) => {
                        $crate::__calls!(@if_stopped machine [$($async)?] return $crate::__private::Ok($crate::Outcome::Ignored));
                        let $crate::__private::Some(event) = place.take() else {
                            return $crate::__private::Ok($crate::Outcome::Ignored);
                        };
                        $crate::__recorded!([$($await)?] "handle", ::core::time::Duration::ZERO, machine, {
                            let call = $crate::__private::Call { machine, step: &mut $crate::__private::Step::new() };
                            let sender = $crate::__private::Sender::Outer(place);
                            let outcome = call.machine.__handle $($event_turbofish)* (event, sender, call.step, $($name),*) $(.$await)?;
                            call.step.end(outcome)
                        })
                    }
                    $crate::__private::Request::Update { machine, dt, span } => {
                        $(let dt = $crate::__private::whole_ticks(dt, $tick);)?
                        machine.__pass_time $($turbofish)* (dt, span, $($name),*) $(.$await)?
                    }
                    // Only a machine with ticks can hold one with ticks, and it cuts time for it.
                    $crate::__private::Request::Spend(machine, nanos) => $crate::__either!([$($tick)?] { {
                        let _ = (machine, nanos);
                        $crate::__private::missing()
                    } } { $crate::__either!([$($pieces)*] {
                        $crate::__recorded!([$($await)?] "update", $crate::__private::duration_of_nanos(*nanos), machine, {
                            $crate::__calls!(@if_stopped machine [$($async)?] return $crate::__private::Ok($crate::Outcome::Ignored));
                            let call = $crate::__private::Call { machine, step: &mut $crate::__private::Step::new() };
                            call.step.is_piece = true;
                            *nanos = call.machine.__update_in_pieces $($turbofish)* (*nanos, call.step, $($name),*) $(.$await)?;
                            call.step.end(call.step.outcome)
                        })
                    } { {
                        let dt = $crate::__private::duration_of_nanos(::core::mem::take(nanos));
                        machine.__pass_time $($turbofish)* (dt, $crate::__private::Span::Piece, $($name),*) $(.$await)?
                    } }) }),
                    $crate::__private::Request::Stop(machine) => {
                        let result = $crate::__to_result!(machine.stop_mut $($turbofish)* ($($name),*) $(.$await)? $(, $Error)?);
                        result.map(|()| $crate::Outcome::Ignored)
                    }
                    request => {
                        $crate::__either! { [$($notify)?] {
                            if let $crate::__private::Request::Notify(machine, notice) = request {
                                $crate::__calls!(@if_stopped machine [$($async)?] return $crate::__private::Ok($crate::Outcome::Ignored));
                                return $crate::__recorded!([$($await)?] "notify", ::core::time::Duration::ZERO, machine, {
                                    let call = $crate::__private::Call { machine, step: &mut $crate::__private::Step::new() };
                                    call.machine.__notify $($turbofish)* (notice, call.step, $($name),*) $(.$await)?;
                                    call.step.end(call.step.outcome)
                                });
                            }
                        } {} }
                        $crate::__either! { [$($can)?] {
                            if let $crate::__private::Request::Can(machine, place) = request
                                && let $crate::__private::Some(event) = place.take()
                            {
                                let sender = $crate::__private::Sender::Outer(place);
                                let can = machine.__can $($event_turbofish)* (event, sender, $($name),*) $(.$await)?;
                                let outcome = |can| if can { $crate::Outcome::Handled } else { $crate::Outcome::Ignored };
                                return $crate::__to_result!(can $(, $Error)?).map(outcome);
                            }
                        } { let _ = request; } }
                        $crate::__private::Ok($crate::Outcome::Ignored)
                    }
                }
            }
        }
    };
}

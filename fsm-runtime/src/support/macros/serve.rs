//! The one call through which an outer machine, or `Run`, drives a machine.

/// The part of `calls!` that writes `__serve`.
#[doc(hidden)]
#[macro_export]
macro_rules! __serve {
    (
        $vis:vis [$($name:ident: $Type:ty),*] $Event:ty, [$($async:ident $await:ident)?] [$($Error:ty)?]
        [$($turbofish:tt)*] [$($event_generics:tt)*] [$($event_turbofish:tt)*] [$($event_bounds:tt)*]
        [$($tick:literal)?] [$($notify:ident)?] [$($can:ident)?] [$($takes_values:ident)?]
    ) => {
        /// Serves an outer machine, or [`Run`]($crate::Run). The request is known where it is made,
        /// so an optimised build keeps only its arm.
        #[doc(hidden)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[cfg_attr(debug_assertions, inline)]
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
                    let $crate::__private::Some(event) = place.take() else {
                        return $crate::__private::Ok($crate::Outcome::Ignored);
                    };
                    $crate::__recorded!([$($await)?] "handle", ::core::time::Duration::ZERO, machine, {
                        let mut call = $crate::__calls!(@begin machine $($async)?);
                        let sender = $crate::__private::Sender::Outer(place);
                        let outcome = call.machine.__handle $($event_turbofish)* (event, sender, &mut call.step, $($name),*) $(.$await)?;
                        call.step.end(outcome)
                    })
                }
                $crate::__private::Request::Update { machine, dt, is_piece } => {
                    $(let dt = $crate::__private::whole_ticks(dt, $tick);)?
                    machine.__pass_time $($turbofish)* (dt, is_piece, $($name),*) $(.$await)?
                }
                $crate::__private::Request::Stop(machine) => {
                    let result = $crate::__to_result!(machine.stop_mut $($turbofish)* ($($name),*) $(.$await)? $(, $Error)?);
                    result.map(|()| $crate::Outcome::Ignored)
                }
                request => {
                    $crate::__either! { [$($notify)?] {
                        if let $crate::__private::Request::Notify(machine, notice) = request {
                            return $crate::__recorded!([$($await)?] "notify", ::core::time::Duration::ZERO, machine, {
                                let mut call = $crate::__calls!(@begin machine $($async)?);
                                call.machine.__notify $($turbofish)* (notice, &mut call.step, $($name),*) $(.$await)?;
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
    };
}

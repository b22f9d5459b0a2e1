//! The impl of [`Run`](crate::Run).

/// Implements `Run` by forwarding to the machine's `__serve`:
///
/// ```text
/// impl_run!(impl[C0] Run[C0, TurnstileEvent] for Turnstile as fn(&mut u32, TurnstileEvent));
/// ```
///
/// The brackets name the context and the event as an `impl` header can, mostly by parameters. The
/// `fn` type names them as the user wrote them, and a bound says that the two are the same.
#[doc(hidden)]
#[macro_export]
macro_rules! __run {
    // A machine without a context runs with any, so that one bound serves it and its neighbours.
    (impl[$($generics:tt)*] Run[_, $($event:tt)*] $($rest:tt)*) => {
        $crate::__run!(@event [$($generics)* __Context,] __Context, (), |_| (), [$($event)*] $($rest)*);
    };
    (impl[$($generics:tt)*] Run[$Context:ty, $($event:tt)*] $($rest:tt)*) => {
        $crate::__run!(@event [$($generics)*] $Context, $Context, |context| context, [$($event)*] $($rest)*);
    };

    // Likewise, a machine without events runs among any, and ignores them.
    (@event [$($generics:tt)*] $Context:ty, $Passed:ty, $pass:expr, [_ $(, $Time:ty)?]
        for $Machine:ty as fn($WrittenContext:ty, $WrittenEvent:ty) $($rest:tt)*
    ) => {
        $crate::__run! { @with
            [$($generics)* __Event,] $Context, $Passed, $pass,
            __Event, $WrittenEvent, $crate::__private::Request::without_events,
            [$($Time)?] for $Machine as fn($WrittenContext, $WrittenEvent) $($rest)*
        }
    };
    (@event [$($generics:tt)*] $Context:ty, $Passed:ty, $pass:expr, [$Event:ty $(, $Time:ty)?] $($rest:tt)*) => {
        $crate::__run! { @with
            [$($generics)*] $Context, $Passed, $pass, $Event, $Event, $crate::__private::Some, [$($Time)?] $($rest)*
        }
    };

    (@with
        [$($generics:tt)*] $Context:ty, $Passed:ty, $pass:expr, $Event:ty, $PassedEvent:ty, $pass_request:expr,
        [$($Time:ty)?] for $Machine:ty as fn($WrittenContext:ty, $WrittenEvent:ty) $(-> $Output:ty)?
        $(; with [$($turbofish:tt)*] where $($bounds:tt)*)?
    ) => {
        // The error is a parameter too, because an associated type cannot name a private type.
        impl<$($generics)* __Error> $crate::Run<$Context, $Event $(, $Time)?> for $Machine
        where
            fn() -> $crate::__run!(@output $($Output)?):
                $crate::__private::Function<Output = $crate::__private::Result<(), __Error>>,
            fn($crate::__private::Request<'_, Self, $WrittenEvent>, $WrittenContext) -> $crate::__run!(@result $($Output)?):
                $crate::__private::Fn(
                    $crate::__private::Request<'_, Self, $PassedEvent>,
                    $Passed,
                ) -> $crate::__private::Result<$crate::Outcome, __Error>,
            $($($bounds)*)?
        {
            type Error = __Error;

            #[inline(always)]
            fn __serve(
                request: $crate::__private::Request<'_, Self, $Event>,
                context: $Context,
            ) -> $crate::__private::Result<$crate::Outcome, __Error> {
                let $crate::__private::Some(request) = $pass_request(request) else {
                    return $crate::__private::Ok($crate::Outcome::Ignored);
                };
                let serve: fn($crate::__private::Request<'_, Self, $WrittenEvent>, $WrittenContext)
                    -> $crate::__run!(@result $($Output)?) = Self::__serve $($($turbofish)*)?;
                $crate::__private::forward(serve, request, $pass(context))
            }
        }
    };

    (@output) => { $crate::__private::Result<(), $crate::__private::Infallible> };
    (@output $Output:ty) => { $Output };

    (@result $($Output:ty)?) => {
        $crate::__private::Result<$crate::Outcome, <$crate::__run!(@output $($Output)?) as $crate::__private::Fallible>::Error>
    };
}

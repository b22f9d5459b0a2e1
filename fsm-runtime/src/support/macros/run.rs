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
    (impl[$($generics:tt)*] Run[_, $Event:ty $(, $Time:ty)?] for $Machine:ty as fn((), $WrittenEvent:ty) $(-> $Output:ty)?
        $(; with [$($turbofish:tt)*] where $($bounds:tt)*)?
    ) => {
        $crate::__run! { @with
            [$($generics)* __Context,] __Context, (), |_| (), $Event, [$($Time)?] $Machine, (), $WrittenEvent,
            $crate::__either!([$($Output)?] { $($Output)? } { $crate::__private::Result<(), $crate::__private::Infallible> }),
            [$($($turbofish)*)?] [$($($bounds)*)?]
        }
    };

    (
        impl[$($generics:tt)*] Run[$Context:ty, $Event:ty $(, $Time:ty)?] for $Machine:ty
            as fn($WrittenContext:ty, $WrittenEvent:ty) $(-> $Output:ty)?
        $(; with [$($turbofish:tt)*] where $($bounds:tt)*)?
    ) => {
        $crate::__run! { @with
            [$($generics)*] $Context, $Context, |context| context, $Event, [$($Time)?] $Machine, $WrittenContext, $WrittenEvent,
            $crate::__either!([$($Output)?] { $($Output)? } { $crate::__private::Result<(), $crate::__private::Infallible> }),
            [$($($turbofish)*)?] [$($($bounds)*)?]
        }
    };

    (@with
        [$($generics:tt)*] $Context:ty, $Passed:ty, $pass:expr, $Event:ty, [$($Time:ty)?] $Machine:ty,
        $WrittenContext:ty, $WrittenEvent:ty, $Output:ty, [$($turbofish:tt)*] [$($bounds:tt)*]
    ) => {
        // The error is a parameter too, because an associated type cannot name a private type.
        impl<$($generics)* __Error> $crate::Run<$Context, $Event $(, $Time)?> for $Machine
        where
            fn() -> $Output: $crate::__private::Function<Output = $crate::__private::Result<(), __Error>>,
            fn($crate::__private::Request<'_, Self, $WrittenEvent>, $WrittenContext)
                -> $crate::__private::Result<$crate::Outcome, <$Output as $crate::__private::Fallible>::Error>:
                $crate::__private::Fn(
                    $crate::__private::Request<'_, Self, $Event>,
                    $Passed,
                ) -> $crate::__private::Result<$crate::Outcome, __Error>,
            $($bounds)*
        {
            type Error = __Error;

            #[inline(always)]
            fn __serve(
                request: $crate::__private::Request<'_, Self, $Event>,
                context: $Context,
            ) -> $crate::__private::Result<$crate::Outcome, __Error> {
                let serve: fn($crate::__private::Request<'_, Self, $WrittenEvent>, $WrittenContext)
                    -> $crate::__private::Result<$crate::Outcome, <$Output as $crate::__private::Fallible>::Error> =
                    Self::__serve $($turbofish)*;
                $crate::__private::forward(serve, request, $pass(context))
            }
        }
    };
}

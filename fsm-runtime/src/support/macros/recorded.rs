//! Wraps a call for the recorder.

/// `recorded!([await] "handle", dt, machine, { body })` is the body, as one step of a recording.
///
/// Without `machine`, the body starts a machine, which is its value.
#[cfg(feature = "record")]
#[doc(hidden)]
#[macro_export]
macro_rules! __recorded {
    ([$($await:ident)?] $name:literal, $dt:expr, $($machine:ident,)? { $($body:tt)* }) => {{
        let mut call = $crate::__private::record::Call::new::<Self>($name, $dt);
        let value = $crate::__either!([$($await)?] {
            call.run_async(async { $($body)* }).await
        } {
            call.run(|| { $($body)* })
        });
        call.finish::<Self>($crate::__either!([$($machine)?] { $($machine)? } { &value }));
        value
    }};
}

/// The body.
#[cfg(not(feature = "record"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __recorded {
    ([$($await:ident)?] $name:literal, $dt:expr, $($machine:ident,)? { $($body:tt)* }) => {{ $($body)* }};
}

//! The items that are the same for every machine.
//!
//! A machine's calls need no trait in scope, so they are inherent methods. These macros write them,
//! which leaves only what is particular to a machine in its generated code.

mod calls;
mod id;
mod queries;
mod recorded;
mod run;
mod serve;
mod time;

/// The first tokens if the flag in brackets is given, and otherwise the second.
#[doc(hidden)]
#[macro_export]
macro_rules! __either {
    ([] { $($given:tt)* } { $($otherwise:tt)* }) => { $($otherwise)* };
    ([$($flag:tt)+] { $($given:tt)* } { $($otherwise:tt)* }) => { $($given)* };
}

/// The type that a call returns: a `Result` if the machine has an error type.
#[doc(hidden)]
#[macro_export]
macro_rules! __output {
    ($Value:ty) => { $Value };
    ($Value:ty, $Error:ty) => { $crate::__private::Result<$Value, $Error> };
}

/// A `Result` as a value of the type `__output!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __to_output {
    ($result:expr) => {
        match $result {
            $crate::__private::Ok(value) => value,
            $crate::__private::Err::<_, $crate::__private::Infallible>(never) => match never {},
        }
    };
    ($result:expr, $Error:ty) => {
        $result
    };
}

/// A value of the type `__output!` as a `Result`.
#[doc(hidden)]
#[macro_export]
macro_rules! __to_result {
    ($output:expr) => {
        $crate::__private::Ok::<_, $crate::__private::Infallible>($output)
    };
    ($output:expr, $Error:ty) => {
        $output
    };
}

/// A function that optimised builds always inline if the flag is given, and otherwise may.
#[doc(hidden)]
#[macro_export]
macro_rules! __inlined {
    (unless [] $function:item) => {
        $crate::__inlined! { [always] $function }
    };
    (unless [$flag:ident] $function:item) => {
        $crate::__inlined! { [] $function }
    };
    ([] $function:item) => {
        #[inline]
        $function
    };
    ([$flag:ident] $function:item) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[cfg_attr(debug_assertions, inline)]
        $function
    };
}

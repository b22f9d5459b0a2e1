//! The manual. It exists only in the documentation.
//!
//! The [guide](crate::fsm#guide-from-a-match-to-a-roster-of-enemies) and the
//! [reference](crate::fsm#reference) are on the page of [`fsm!`](crate::fsm).
//!
//! # In the repository
//!
//! The repository's folder `docs` has these pages too, and also those on `cargo fsm`, Bevy, speed
//! and block worlds. Its folder `examples` has programs to run and to copy from.

// The pages are symbolic links into `docs`. Each defines its links to other pages at its end. The
// first definition of a link wins, so `links.md` comes first, and leads them to rustdoc's pages.
macro_rules! pages {
    ($($(#[$summary:meta])* $page:ident,)*) => {$(
        $(#[$summary])*
        #[doc = include_str!("links.md")]
        #[doc = include_str!(concat!(stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages! {
    /// "I want to…", and then menus, cooldowns, retries, timeouts and driver loops.
    recipes,
    /// Lints, claims that the compiler proves, and typestate.
    checks,
    /// Compile errors, editors and limits of size.
    errors,
    /// Saving a machine, and loading it after its table has changed.
    saves,
    /// Running many thousands of machines.
    crowd,
    /// Drawing a machine with Mermaid or Graphviz.
    diagrams,
}

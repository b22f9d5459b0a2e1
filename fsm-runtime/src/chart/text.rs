//! What both kinds of diagram need to write their text.

use core::fmt::{self, Display, Write};

/// Displays text through `write`, which is given one character at a time.
pub fn escaped<W>(text: impl Display, write: W) -> impl Display
where
    W: FnMut(&mut fmt::Formatter, char) -> fmt::Result + Clone,
{
    struct Escaper<'f, 'o, W>(&'f mut fmt::Formatter<'o>, W);

    impl<W: FnMut(&mut fmt::Formatter, char) -> fmt::Result> Write for Escaper<'_, '_, W> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // A string literal in a guard may span lines.
            let mut letters =
                text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
            letters.try_for_each(|letter| (self.1)(self.0, letter))
        }
    }

    fmt::from_fn(move |f| write!(Escaper(f, write.clone()), "{text}"))
}

/// Displays the start of a line at this depth.
pub fn indent(depth: usize) -> impl Display {
    fmt::from_fn(move |f| (0..depth).try_for_each(|_| f.write_str("    ")))
}

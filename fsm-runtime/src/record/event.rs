//! Puts an event into words.

use core::fmt::{Debug, Write};
use std::string::String;

use super::file::is_recording_steps;
use super::json::quoted;
use super::note;

/// An event's text is cut after so many characters.
const MAX_EVENT_LETTERS: usize = 200;

/// An event is offered. It is described by `Debug` if it has that, or else by its name.
pub fn event(debug: Option<&dyn Debug>, name: Option<&str>) {
    /// Refuses text past the limit, so that a large payload is not formatted whole.
    struct Limited(String, usize);

    impl Write for Limited {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            for letter in text.chars() {
                self.1 = self.1.checked_sub(1).ok_or(core::fmt::Error)?;
                self.0.push(letter);
            }
            Ok(())
        }
    }

    if is_recording_steps() {
        let mut text = Limited(String::new(), MAX_EVENT_LETTERS);
        let written = match debug {
            Some(event) => write!(text, "{event:?}"),
            None => text.write_str(name.unwrap_or("an event")),
        };
        text.0.extend(written.err().map(|_| '…'));
        note(format_args!("{{\"event\":{}}}", quoted(&text.0)));
    }
}

/// Gives an event as `Debug` if it is that: `(&Described(&event)).as_debug()`.
///
/// Method lookup tries [`IsDebug`] on the value before [`IsOpaque`] on the reference to it.
#[derive(Debug)]
pub struct Described<'a, E>(pub &'a E);

/// See [`Described`].
pub trait IsDebug {
    /// The event.
    fn as_debug(&self) -> Option<&dyn Debug>;
}

/// See [`Described`].
pub trait IsOpaque {
    /// Nothing.
    fn as_debug(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<E: Debug> IsDebug for Described<'_, E> {
    fn as_debug(&self) -> Option<&dyn Debug> {
        Some(self.0)
    }
}

impl<E> IsOpaque for &Described<'_, E> {}

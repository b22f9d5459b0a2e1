//! A button with a long press, for a chip with no heap: edges come in, and gestures go out.
//!
//! Only `main` and the tests use `std`. On a chip, call `handle` for each edge of the pin, and set
//! a hardware timer to `next_wake()`.

#![no_std]

extern crate std;

use core::time::Duration;

use fsm_runtime::fsm;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    Click,
    LongPress,
}

fsm! {
    /// Believes a contact once it has been still for 20 ms.
    #[fsm(deny(all))]
    machine Button<F: FnMut(Gesture)>(report: &mut F) {
        states {
            Up { Open, Closing },
            // Two regions, so that a bounce in one does not restart the timer of the other.
            parallel Down {
                Contact { Closed, Opening },
                Press { Short, Long },
            },
        }
        events { Make, Break }
        transitions {
            Open    + Make        => Closing;
            Closing + Break       => Open;
            Closing + after(20ms) => Down;

            Closed  + Break                        => Opening;
            Opening + Make                         => Closed;
            Opening + after(20ms) if is_in!(Short) => Up do { report(Gesture::Click); };
            else                                   => Up;

            Short + after(1s) => Long do { report(Gesture::LongPress); };
        }
        checks { can_always_reach(Open); }
    }
}

/// Plays the times, in milliseconds, at which the contact closes and opens in turn.
fn play(edges: &[u64], mut report: impl FnMut(Duration, Gesture)) {
    let mut now = Duration::ZERO;
    let mut button = Button::start(&mut |gesture| report(now, gesture));
    let kinds = [ButtonEvent::Make, ButtonEvent::Break].into_iter().cycle();
    let times = edges.iter().map(|&time| Duration::from_millis(time));
    let mut edges = times.zip(kinds).peekable();
    loop {
        // Sleep until the timer or the pin interrupts, whichever is first.
        let wait = button.next_wake().sleep_time(Duration::from_millis(1));
        let alarm = wait.map(|wait| now + wait);
        let edge = edges.next_if(|&(time, _)| alarm.is_none_or(|alarm| time < alarm));
        let Some(woken) = edge.map(|(time, _)| time).or(alarm) else {
            return;
        };
        let report = &mut |gesture| report(woken, gesture);
        button.update(woken - now, report);
        if let Some((_, kind)) = edge {
            button.handle(kind, report);
        }
        now = woken;
    }
}

fn main() {
    use std::println;

    println!("The machine is {} bytes.", size_of::<Button>());
    for (name, edges) in [
        ("a spike of noise", &[100, 103][..]),
        ("a click that bounces", &[100, 102, 105, 300, 301, 304]),
        ("a long press with a crackle", &[100, 600, 605, 2000]),
    ] {
        println!("{name}, with edges at {edges:?} ms");
        play(edges, |time, gesture| println!("    {gesture:?} at {time:?}"));
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn gestures(edges: &[u64]) -> Vec<(u128, Gesture)> {
        let mut seen = Vec::new();
        play(edges, |time, gesture| seen.push((time.as_millis(), gesture)));
        seen
    }

    #[test]
    fn noise_is_nothing() {
        assert_eq!(gestures(&[100, 119, 130, 149]), []);
    }

    #[test]
    fn a_press_that_bounces_is_one_click() {
        assert_eq!(gestures(&[100, 102, 105, 300, 301, 304]), [(324, Gesture::Click)]);
    }

    #[test]
    fn a_long_press_survives_a_crackle_and_is_no_click() {
        let seen = gestures(&[100, 600, 605, 2000, 3000, 3100]);
        assert_eq!(seen, [(1120, Gesture::LongPress), (3120, Gesture::Click)]);
    }

    #[test]
    fn it_owns_no_heap() {
        assert!(!core::mem::needs_drop::<Button>());
    }
}

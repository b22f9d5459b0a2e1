//! A driver that is generic over `Run`, beside a hand-written door.

use std::convert::Infallible;

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::{Run, fsm};

fn main() {
    use DoorEvent::{Key, Pull, Push};
    let events = [Push, Pull, Key(4), Key(7)].map(Event);
    features::race::<Driven<Door>, PlainDoor, _>("run/events", &events, 0.9);
    let inputs = features::among_frames(&[Push, Key(7)]);
    features::race::<Driven<Door>, PlainDoor, _>("run/frames", &inputs, 0.9);
    harness::summary();
}

fsm! {
    machine Door(tally: &mut u64) {
        states {
            Shut,
            Open { enter { note(tally, 1); } exit { note(tally, 2); } },
            Locked { code: u32 },
        }
        #[derive(Clone, Copy)]
        events { Push, Pull, Key(u32) }
        transitions {
            Shut   + Push                     => Open;
            Open   + Pull                     => Shut;
            Open   + after(400ms)             => Shut;
            Shut   + Key(code)                => Locked { code };
            Locked + Key(key) if key == *code => Shut do { note(tally, key); };
        }
    }
}

/// Any machine, through the trait alone.
struct Driven<M>(M);

impl<M: for<'a> Run<&'a mut u64, E, Error = Infallible>, E> Contender<Input<E>> for Driven<M> {
    fn new(tally: &mut u64) -> Self {
        let Ok(machine) = M::start(tally);
        Self(machine)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<E>, tally: &mut u64) {
        let Ok(_) = match input {
            Event(event) => self.0.handle(event, tally),
            Frame(dt) => self.0.update(dt, tally),
        };
    }
}

enum PlainDoor {
    Shut,
    Open { left: u64 },
    Locked { code: u32 },
}

impl Contender<Input<DoorEvent>> for PlainDoor {
    fn new(_: &mut u64) -> Self {
        Self::Shut
    }

    #[inline(always)]
    fn take(&mut self, input: Input<DoorEvent>, tally: &mut u64) {
        match (&mut *self, input) {
            (Self::Shut, Event(DoorEvent::Push)) => {
                note(tally, 1);
                *self = Self::Open { left: 400_000_000 };
            }
            (Self::Open { left }, Frame(dt)) if (dt.as_nanos() as u64) < *left => {
                *left -= dt.as_nanos() as u64;
            }
            (Self::Open { .. }, Event(DoorEvent::Pull) | Frame(_)) => {
                note(tally, 2);
                *self = Self::Shut;
            }
            (Self::Shut, Event(DoorEvent::Key(code))) => *self = Self::Locked { code },
            (Self::Locked { code }, Event(DoorEvent::Key(key))) if key == *code => {
                note(tally, key);
                *self = Self::Shut;
            }
            _ => {}
        }
    }
}

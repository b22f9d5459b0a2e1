//! A driver that is generic over `Run`, beside a hand-written door.

use std::convert::Infallible;

use features::Input::{self, Event, Frame};
use features::note;
use fsm_runtime::{Run, fsm};

fn main() {
    use DoorEvent::{Key, Pull, Push};
    let events = [Push, Pull, Key(4), Key(7)].map(Event);
    features::race_orders("run/events", &events, 0.9, drive::<Door, _>, by_hand);
    let inputs = features::among_frames(&[Push, Key(7)]);
    features::race_orders("run/frames", &inputs, 0.9, drive::<Door, _>, by_hand);
    harness::summary();
}

fsm! {
    machine Door(tally: &mut u64) {
        states { Shut, Open { enter { note(tally, 1); } exit { note(tally, 2); } }, Locked { code: u32 } }
        #[derive(Clone, Copy)]
        events { Push, Pull, Key(u32) }
        transitions {
            Shut + Push => Open;
            Open + Pull => Shut;
            Open + after(400ms) => Shut;
            Shut + Key(code) => Locked { code };
            Locked + Key(key) if key == *code => Shut do { note(tally, key); };
        }
    }
}

fn drive<M, E: Copy>(inputs: &[Input<E>]) -> u64
where
    M: for<'a> Run<&'a mut u64, E, Error = Infallible>,
{
    let mut tally = 0;
    let Ok(mut machine) = M::start(&mut tally);
    for &input in inputs {
        let Ok(_) = match input {
            Event(event) => machine.handle(event, &mut tally),
            Frame(dt) => machine.update(dt, &mut tally),
        };
    }
    tally
}

enum PlainDoor {
    Shut,
    Open { left: u64 },
    Locked { code: u32 },
}

fn by_hand(inputs: &[Input<DoorEvent>]) -> u64 {
    let (mut door, mut tally) = (PlainDoor::Shut, 0);
    for &input in inputs {
        match (&mut door, input) {
            (PlainDoor::Shut, Event(DoorEvent::Push)) => {
                note(&mut tally, 1);
                door = PlainDoor::Open { left: 400_000_000 };
            }
            (PlainDoor::Open { left }, Frame(dt)) if (dt.as_nanos() as u64) < *left => {
                *left -= dt.as_nanos() as u64;
            }
            (PlainDoor::Open { .. }, Event(DoorEvent::Pull) | Frame(_)) => {
                note(&mut tally, 2);
                door = PlainDoor::Shut;
            }
            (PlainDoor::Shut, Event(DoorEvent::Key(code))) => door = PlainDoor::Locked { code },
            (PlainDoor::Locked { code }, Event(DoorEvent::Key(key))) if key == *code => {
                note(&mut tally, key);
                door = PlainDoor::Shut;
            }
            _ => {}
        }
    }
    tally
}

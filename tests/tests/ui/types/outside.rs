//! rustc must propose edits only to the user's code, never to the macro's or the runtime's.

use fsm_runtime::fsm;

struct Key;

enum Signal {
    Up,
    Down,
    Reset,
}

fsm! {
    #[derive(Debug)]
    machine Safe {
        states { Shut, Open { key: Key } }
        events { Turn(Key), Slam }
        transitions {
            Shut + Turn(key) => Open { key };
            Open + Slam      => Shut;
        }
    }
}

fsm! {
    machine Plain {
        states { accept Idle { key: Key = Key } }
        events { Turn(Key) }
        transitions { Idle + Turn(_); }
    }
}

fsm! {
    machine Level {
        states { accept Any }
        events = Signal;
        transitions { Any + Signal::Up | Signal::Down; }
        checks { exhaustive; }
    }
}

fn main() {
    let plain = Plain::start();
    println!("{plain:?}");
    println!("{:?}", plain.state());
    println!("{:?}", PlainEvent::Turn(Key));
}

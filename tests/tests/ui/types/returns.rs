//! `return` in code that only gives a value.

use fsm_runtime::fsm;

fsm! {
    machine Inner(level: u8) {
        states { accept On }
        transitions {}
    }
}

fsm! {
    machine Link(port: Option<u8>) {
        states {
            Idle { first: u8 = match port { Some(port) => port, None => return } },
            Online { at: u8 },
            Busy { machine inner: Inner(match port { Some(port) => port, None => return }) },
        }
        events { Dial }
        transitions {
            Idle + Dial => Online { at: match port { Some(port) => port, None => return } };
            Online + after(if *at > 0 { 1s } else { return }) => Busy;
            // A closure keeps its `return` to itself.
            Busy + Dial => Online { at: port.map_or(0, |port| { return port; }) };
        }
    }
}

fn main() {}

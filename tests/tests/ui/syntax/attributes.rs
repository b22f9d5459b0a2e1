//! Attributes that are misspelt or misplaced.

use fsm_runtime::fsm;

fsm! {
    #[derive(Default)]
    #[fsm(expanson)]
    #[fsm(allow(dead_ends))]
    #[fsm(reenter)]
    #[fsm(queue = 0)]
    machine Door {
        states {
            #[cfg(unix, windows)] A,
            #[derive(Clone)] B,
        }
        #[derive(Debug)]
        events = u8;
        transitions {
            #[fsm(internal)] A + 1 => B;
            #[fsm(queue = 4)] B + 1 => A;
        }
    }
}

fsm! {
    #[fsm(tick = 1)]
    #[fsm(tick)]
    #[fsm(can = true)]
    #[fsm(id = A, id = B)]
    #[fsm(id_attributes = "repr(u8)")]
    machine Options {
        states { #[fsm(own_events)] On }
        transitions {}
    }
}

// None of these would have an effect.
fsm! {
    machine Unused(#[inline] level: u8) {
        states { #[fsm(allow(dead_end))] count: u8 = 0, On }
        #[non_exhaustive]
        events = u8;
        #[repr(u8)]
        transitions {
            #[cfg_attr(all(), cold)] On + 1;
        }
        #[allow(unused)]
        checks { exhaustive; }
    }
}

fn main() {
    Door::start().handle(1);
}

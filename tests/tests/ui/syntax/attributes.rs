//! Attributes that are misspelt or misplaced.

use fsm_runtime::fsm;

fsm! {
    #[derive(Default)]
    #[fsm(expanson)]
    #[fsm(allow(dead_ends))]
    #[fsm(reenter)]
    #[fsm(queue = 0)]
    machine Door {
        #[derive(Debug)]
        states {
            #[cfg(test)] A,
            #[derive(Clone)] B,
        }
        #[derive(Debug)]
        events = u8;
        transitions {
            #[cfg(test)] A + 1 => B;
            #[fsm(queue = 4)] B + 1 => A;
        }
    }
}

fn main() {
    Door::start().handle(1);
}

//! Names that rustc cannot find. It keeps these back while a module has any of the macro's errors.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

fsm! {
    machine Door(log: &mut Vec<u32>, npc: &Npc) {
        states {
            A { doubt: f32 = 0.0, enter { *dobut = 1.0; } },
            B { at: Place = todo!(), enter { lgo.push(1); } },
        }
        events { Go, Hit(u32) }
        transitions {
            A + Go if *duobt > 1.0 => B;
            B + Go do { *doubt += 1.0; };
            A + Hit(LIMIT) => B;
        }
    }
}

fn main() {}

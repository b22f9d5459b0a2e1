//! rustc's own messages, which must read as they would in a function.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

struct Npc {
    hp: u32,
}

impl Npc {
    fn heal(&mut self, amount: u32) {
        self.hp += amount;
    }
}

fsm! {
    machine Hooks(npc: &mut Npc) {
        states {
            A { count: u32 = 0, enter { count += 1; } },
            B { doubt: f32 = 0.0, update(dt) { *doubt = dt; } },
            D { enter { npc.hp } },
            E { enter { npc.haal(1); } },
            F { name: String = "Jeeves" },
            G { count: u32 = 0, exit { self.count = 1; } },
            J { enter { raise!(Hit("hard")); } },
        }
        events { Hit(u32) }
        transitions {}
    }
}

fsm! {
    machine Rows(npc: &mut Npc) {
        states { A { count: u32 = 0 }, B { name: String = String::new() } }
        events { Go, Hit(u32), Move { x: f32 } }
        transitions {
            A + Go if npc.hp => B;
            A + Go if count > 3 => B;
            A + Go if npc.hp = 0 => B;
            A + Go if self.count > 3 => B;
            A + Hit(n) => B { name: n };
            A | B + Hit(n) do { npc.heal(n, n); };
            A + Hit(a, b) => B;
            A + after(npc.hp) => B;
            A + Go => best { npc.hp => B };
            A + Go => weighted(npc.hp) { 1.0 => B };
            A + Go do { npc.hp };
            A if elapsed!() > 2.0 => B;
        }
    }
}

fn main() {}

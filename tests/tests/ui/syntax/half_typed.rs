//! Rows and code as they are while someone types them.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

fsm! {
    machine Door(name: &str) {
        states {
            A { enter { name. } },
            B { exit { let x = ; } },
            C { x: usize = name., y: u32 = },
        }
        events { Go, Hit(u32) }
        transitions {
            A + ;
            A +
            B + Go => A;
            A + Go if;
            A + Go =>;
            A + Go if name. => B;
            A + Go if name.;
            A + Go if name. do {};
            A + Go if name.contains(name.) && true => B;
            A + Go if name == String:: => B;
            A + Go if name.len() > => B;
            A + Go if let Some(x) = name. => C { x };
            A + Go if let Some(x) = name.find('a') && x > => C { x };
            A + Go if let Some(x) => B;
            A + Go => C { x: name. };
            A + Go => C { x: };
            A + after(name.) => B;
            A + Go do { name. };
            A + Hit(n) if n > 1 => B do
        }
    }
}

fn main() {
    let mut door = Door::start("a");
    door.handle(DoorEvent::Go, "a");
}

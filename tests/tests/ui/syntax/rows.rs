//! Each row has one mistake, and gets one message.

use fsm_runtime::fsm;

fsm! {
    machine Door(n: u32) {
        states { A, B, C { x: u32 = 0, C1 } }
        events { Go, Hit(u32) }
        transitions {
            A + Go -> B;
            A + Go = B;
            A + Go B;
            A + Go if n > 1 -> B;
            A + Hit(k) if let Some(m) = k.checked_sub(n) -> C { x: m };
            A + Go => B,
            A + Go => B
            A + Go if n > 1 && n < 5
            A + Go do { let _ = n; }
            A, B + Go => C;
            A || B + Go => C;
            A | _ + Go => C;
            * + Go => B;
            *A + Go => B;
            A(Go) => B;
            A on Go => B;
            A after(1s) => B;
            A => B on Go;
            A => B + Go;
            A + Go => B if n > 1;
            A + Go do { } => B;
            A + Go [n > 1] => B;
            A + Go when n > 1 => B;
            A + Go / beep() => B;
            A + Go if n > 1 => B else C;
            A + Go + Hit(_) => B;
            A + after(1s) | Go => B;
            A + Go | after(1s) => B;
            A + Go | done => B;
            DoorState::A + Go => B;
            A + Go => C.C1;
            C { x: y } + Go => B;
            A + Go => B { println!("hi"); };
            A + Go => { println!("hi"); };
            A + Go do println!("hi");
            A + Go => _;
            A + Go => B | C;
            A + Go => if n > 1 { B } else { C };
            A + Go => C(5);
            A + Go => C { x = 5 };
            A + Go => C { x: 5, ..Default::default() };
            A + Go => history C;
            A + Go => History(C);
            A + Go => history;
            A + Go => best {};
            A + Go => best { A => 1.0, B => 2.0 };
            A + Go => best { 1.0 => A 2.0 => B };
            A + Go => best [1.0 => A];
            A + Go => weighted { 1.0 => A };
        }
    }
}

fn main() {
    let mut door = Door::start(1);
    door.handle(DoorEvent::Hit(1), 1);
    assert!(door.is_in(DoorId::C1));
}

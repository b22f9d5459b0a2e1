//! Names that are unknown, or declared twice.

use fsm_runtime::fsm;

fsm! {
    machine Door {
        states {
            Shut { tries: u32 = 0, tries: u32 = 1 },
            Open { width: f32 = 1.0, Ajar { width: f32 = 0.5 } },
        }
        events { Push, Hit(u32), Move { x: f32 }, Push, knock }
        transitions {
            Shut + Push => Opne;
            Sut | Open + Push => Broken;
            Shut + Psuh => Open;
            Shut + Explode => Open;
            Shut + push => Open;
            Shut + knock => Open;
            Shut + Done => Open;
            Push => Open;
            Shut + Open => Open;
            Shut + 'a' => Open;
            Shut + Hit => Open;
            Shut + Push(n) => Open;
            Shut + Move(x) => Open;
            Shut + Move { xx } => Open;
            Shut + Move {} => Open;
            Shut + Hit(n) => Open { widht: n as f32 };
            Shut { trys } + Push => Open;
            Shut if is_in!(Ajr) => Open;
            Shut if is_in!(DoorId::Ajar) => Open;
            Shut + Push do { raise!(Pus); };
            Shut + Push do { raise!(); };
            Shut + Push if { raise!(Push); true } => Open;
        }
    }
}

fsm! {
    machine Twins {
        states {
            Walking { Idle { steps: u32 = 0 }, Moving },
            Swimming { Idle { strokes: u32 = 0 }, Diving },
        }
        events { Go, Stop }
        transitions {
            Idle + Go if *strokes > 0 => Diving do { *strokes += 1; };
            Diving + Stop => Idle { strokes: 1 };
            Moving + Stop => Idle { steps: 1 };
        }
    }
}

fn main() {
    let mut door = Door::start();
    door.handle(DoorEvent::Push);
    assert!(door.is_in(DoorId::Ajar));
}

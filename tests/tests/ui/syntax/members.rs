//! Each line of `states`, `events` and `observe` has one mistake.

use fsm_runtime::fsm;

fsm! {
    machine Door {
        states {
            initial: A,
            A;
            B
            C(u32),
            D = 3,
            E: { E1 },
            F::F1,
            pub G,
            state H,
            inital I,
            Final J,
            #[default] K,
            L { *L1 },
            M { Go => A },
            N { count = 0, enter { *count += 1; } },
            O { let mut count = 0; enter { *count += 1; } },
            P { count: = 0, enter { *count += 1; } },
            Q { count: u32 = 0 enter { *count += 1; } },
            R { on_enter { println!("hi"); } },
            S { entry {} },
            T { tick(dt) { println!("{dt:?}"); } },
            U { update { println!("hi"); } },
            V { update(dt: Duration) {} },
            W { fn enter() {} },
            X { enter => { println!("hi"); } },
            Y { enter {} enter {} },
        }
        events {
            Go;
            Stop
            Hit(amount: u32),
            Heal: u32,
            Move { x: f32 y: f32 },
        }
        transitions {
            A + Hit(n) if n > 1 => B;
            B + Heal(n) if n > 1 => E1;
            _ + Stop => F;
        }
        observe {
            transition(target) {}
            ignore(event) {}
        }
    }
}

fn main() {
    let mut door = Door::start();
    door.handle_all([DoorEvent::Go, DoorEvent::Stop, DoorEvent::Hit(1), DoorEvent::Heal(1)]);
    let _ = [DoorId::C, DoorId::D, DoorId::E1, DoorId::G, DoorId::H, DoorId::I, DoorId::J, DoorId::L1];
}

//! `push` and `pop` where they cannot work.

use fsm_runtime::fsm;

fsm! {
    machine Pushes {
        states {
            Alive { Calm { name: String = String::new() }, Stunned { name: String = String::new() } },
            parallel Both { Left, Right },
        }
        events { Go }
        transitions {
            Both + Go => push Stunned;
            Both + Go => push Left;
            #[fsm(reenter)]
            Alive + Go => push Stunned;
            Calm { name } + Go => push Stunned { name };
            Calm + Go => push Stunned { name };
            Calm + Go => push;
            Calm + Go => push best { 1.0 => Stunned };
            Calm + Go => best { 1.0 => push Stunned };
            Stunned + Go => pop Calm;
            Stunned + Go => pop { name: String::new() };
            Stunned + Go => best { 1.0 => pop };
        }
    }
}

fsm! {
    machine Pops {
        states { Alive { Calm, Stunned }, Asleep { Dozing }, Dead }
        events { Go, Back }
        transitions {
            Calm + Go => push Stunned;
            Dead + Back => pop;
            Asleep + Back => pop;
            _ + Back => pop;
        }
    }
}

fn main() {
    Pops::start().handle(PopsEvent::Go);
}

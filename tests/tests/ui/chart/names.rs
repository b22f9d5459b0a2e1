use fsm_runtime::fsm;

fsm! {
    machine Door {
        states { Shut, Open }
        events { Push }
        transitions { Shut + Push => Opne; }
    }
}

fn main() {}

use fsm_runtime::fsm;

fsm! {
    #[fsm(typestate)]
    machine Gate {
        states { Locked, Open }
        events { Coin, Push }
        transitions { Locked + Coin => Open; Open + Push => Locked; }
    }
}

fsm! {
    #[fsm(typestate)]
    machine Unfit(ready: bool) {
        states { Idle, Busy { Reading } }
        events = u8;
        transitions {
            Idle + after(1s) => Busy;
            Busy if ready => Idle;
            Busy + 0 => Idle;
        }
    }
}

fn main() {
    let _ = Gate::start_typed().coin().push().push();
}

#![deny(warnings)]

fsm_runtime::fsm! {
    machine Warned {
        states { Idle, Ping, Pong, Stuck, Lost, #[fsm(allow(dead_end))] Parked }
        events { Go, Jam, Park, Unused }
        transitions {
            Idle + Go => Ping;
            Idle + Go => Pong;
            Idle + Jam => Stuck;
            Idle + Park => Parked;
            Idle + done => Ping;
            Ping => Pong;
            Pong => Ping;
        }
    }
}

fsm_runtime::fsm! {
    #[fsm(deny(all))]
    machine Denied {
        states { Open, Shut }
        events { Close }
        transitions { Open + Close => Shut; }
    }
}

fn main() {}

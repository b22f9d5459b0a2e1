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

fsm_runtime::fsm! {
    #[fsm(deny(all))]
    machine Searched(busy: bool) {
        states { Waiting, Menu { Main, Options }, Echoing }
        events { Open, Back, Ping }
        transitions {
            Waiting + every(1s) if busy do {};
            Waiting + every(1s) => Menu;
            Waiting + after(5s) => Menu;
            Main + Open => Options;
            Options + Back => history(Menu);
            Menu + Ping => Echoing;
            Echoing + Ping do { raise!(Ping); };
        }
    }
}

fn main() {}

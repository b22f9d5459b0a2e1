//! Timers' names, and the macros that use them.

use fsm_runtime::fsm;

fsm! {
    machine Session {
        states { Idle, Open { Sent, Confirmed } }
        events { Go }
        transitions {
            #[fsm(timer = hold)]
            Open + after(90s) => Idle;
            #[fsm(timer = hold)]
            Sent + after(4min) => Idle;
            #[fsm(timer = ping)]
            Confirmed + every(1s);
            #[fsm(timer = ping)]
            Confirmed + every(2s);
            #[fsm(timer = Ping)]
            Idle + every(2s);
            #[fsm(timer = _1)]
            Idle + every(3s);
            #[fsm(timer = go)]
            Idle + Go => Open;
            #[fsm(timer = "wait")]
            Idle + after(1s) => Open;

            Open + Go do { restart!(holt); };
            Open + Go do { cancel!(keepalive); };
            Idle + Go => Open do { restart!(hold); };
            Open + Go do { restart!(); };
            Open + Go do { cancel!(hold, 1s); };
            Open + Go if { restart!(hold); true };
            Open + after({ cancel!(hold); 1s });
        }
    }
}

fsm! {
    #[fsm(tick = 1us)]
    machine Fine {
        states { Off, On }
        transitions { Off + after(2h) => On; }
    }
}

fn main() {
    Session::start().handle(SessionEvent::Go);
}

//! Claims that are misshapen.

use fsm_runtime::fsm;

fsm! {
    machine Lamp {
        states { Off, On }
        transitions { Off + after(1s) => On; On + after(1s) => Off; }
        checks {
            time_out(On);
            times_out(On, Off);
            times_out(!On);
            never(On | Off);
            can_always_reach(On, Off);
        }
    }
}

fn main() {}

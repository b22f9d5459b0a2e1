//! Timers, and a loop that sleeps until the machine has work.

use std::thread;

use fsm_runtime::{Wake, fsm};

fsm! {
    /// Red for 2 s, green for 3 s, yellow for 1 s.
    #[fsm(deny(all))]
    machine TrafficLight {
        states { Red, Green, Yellow }
        transitions {
            Red    + after(2s) => Green;
            Green  + after(3s) => Yellow;
            Yellow + after(1s) => Red;
        }
    }
}

fn main() {
    let mut light = TrafficLight::start();
    for _ in TrafficLightId::ALL {
        if let Wake::After(wait) = light.next_wake() {
            println!("{:?} for {wait:?}", light.state());
            thread::sleep(wait);
            light.update(wait);
        }
    }
    println!("{:?} again", light.state());
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::TrafficLightState::{Green, Red, Yellow};
    use super::*;

    #[test]
    fn each_colour_lasts_its_time() {
        let mut light = TrafficLight::start();
        for colour in [Red, Red, Green, Green, Green, Yellow, Red] {
            assert_eq!(*light.state(), colour);
            light.update(Duration::from_secs(1));
        }
    }

    #[test]
    fn a_long_frame_loses_no_time() {
        let mut light = TrafficLight::start();
        light.update(Duration::from_millis(65_250));
        assert_eq!(*light.state(), Yellow);
        assert_eq!(light.next_wake(), Wake::After(Duration::from_millis(750)));
    }
}

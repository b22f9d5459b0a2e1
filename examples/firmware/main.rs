//! A microwave oven's firmware under embassy's executor, with a printout in the place of its pins.
//!
//! The machine is in `oven.rs`. The crate in `chip/` links the same file for a Cortex-M0.

mod oven;

use embassy_executor::Spawner;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use embassy_time::{Duration, Instant, Timer, with_deadline};

use crate::oven::{Oven, OvenEvent, Pin, Pins};

/// On a chip, the interrupts of the buttons and the sensors send to this.
static INPUTS: Channel<CriticalSectionRawMutex, OvenEvent, 4> = Channel::new();

struct Printout;

impl Pins for Printout {
    fn set(&mut self, pin: Pin, is_on: bool) {
        let level = if is_on { "on" } else { "off" };
        println!("{:5} ms      {pin:?} {level}", Instant::now().as_millis());
    }
}

/// Sleeps until an input or the machine's next timer, whichever comes first.
#[embassy_executor::task]
async fn control() {
    let pins = &mut Printout;
    let mut oven = Oven::start(pins);
    let mut last = Instant::now();
    loop {
        let alarm = oven.next_tick().map(|ticks| last + Duration::from_millis(ticks.into()));
        let input = with_deadline(alarm.unwrap_or(Instant::MAX), INPUTS.receive()).await;
        // Only whole ticks pass, and the rest is kept for the next round.
        let ticks = last.elapsed().as_millis();
        last += Duration::from_millis(ticks);
        oven.update(ticks.try_into().unwrap_or(u32::MAX), pins);
        if let Ok(event) = input {
            oven.handle(event, pins);
        }
    }
}

/// Plays the cook, who opens the door to stir.
#[embassy_executor::main]
async fn main(spawner: Spawner) {
    use OvenEvent::*;

    println!("The machine is {} bytes.", size_of::<Oven>());
    spawner.spawn(control().expect("the task is spawned once"));
    let cook = [
        (0, Add(2)),
        (200, Start),
        (700, DoorOpened),
        (900, Start),
        (1300, DoorShut),
        (1500, Start),
    ];
    for (time, event) in cook {
        Timer::at(Instant::from_millis(time)).await;
        println!("{time:5} ms  {event:?}");
        INPUTS.send(event).await;
    }
    Timer::after_secs(4).await;
    std::process::exit(0);
}

#[cfg(test)]
mod tests {
    use super::OvenEvent::*;
    use super::*;

    /// The pins that are on.
    impl Pins for Vec<Pin> {
        fn set(&mut self, pin: Pin, is_on: bool) {
            self.retain(|&other| other != pin);
            self.extend(is_on.then_some(pin));
        }
    }

    #[test]
    fn an_open_door_stops_the_heat_and_the_clock() {
        let pins = &mut Vec::new();
        let mut oven = Oven::start(pins);
        oven.handle_all([Add(10), Start], pins);
        oven.update(4_000, pins);
        oven.handle_all([DoorOpened, Start], pins);
        oven.update(60_000, pins);
        assert_eq!(*pins, [Pin::Lamp]);

        oven.handle_all([DoorShut, Start], pins);
        assert_eq!(*pins, [Pin::Magnetron, Pin::Fan]);
        assert_eq!(oven.next_tick(), Some(6_000));
        oven.update(6_000, pins);
        assert_eq!(*pins, [Pin::Fan, Pin::Buzzer]);
        oven.update(2_000, pins);
        assert_eq!((&pins[..], oven.next_tick()), (&[][..], None));
    }

    #[test]
    fn each_press_gives_the_cook_more_time_to_start() {
        let pins = &mut Vec::new();
        let mut oven = Oven::start(pins);
        oven.handle(Add(10), pins);
        oven.update(20_000, pins);
        oven.handle(Add(10), pins);
        assert_eq!(oven.next_tick(), Some(30_000));
    }

    #[test]
    fn it_owns_no_heap() {
        assert!(!core::mem::needs_drop::<Oven>());
    }
}

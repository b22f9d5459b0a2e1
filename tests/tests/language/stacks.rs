//! `push`, `pop` and forks.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

fsm! {
    machine Screens(log: &Log) {
        states {
            Game {
                pub score: u32 = 0,
                pause { log.push("pause Game"); }
                resume { log.push(format!("resume Game at {score} after {:?}", elapsed!())); }
                exit { log.push("exit Game"); }
            },
            Menu { exit { log.push("exit Menu"); } },
            Help { exit { log.push("exit Help"); } },
            Title,
        }
        events { Escape, Ask, Back, Quit }
        transitions {
            _           + Escape => push Menu;
            Menu        + Ask    => push Help;
            Menu | Help + Back   => pop;
            _           + Quit   => Title;
        }
    }
}

#[test]
fn a_paused_state_keeps_its_fields_and_its_clock() {
    let log = &Log::default();
    let mut screens = Screens::start(log);
    *screens.score_mut().unwrap() = 7;
    screens.update(Duration::from_secs(1), log);
    screens.handle(ScreensEvent::Escape, log);
    assert_eq!(screens.score(), None);
    screens.update(Duration::from_secs(9), log);
    screens.handle(ScreensEvent::Back, log);
    assert_eq!(log.take(), "pause Game, exit Menu, resume Game at 7 after 1s");
}

#[test]
fn a_stack_holds_no_state_twice_and_every_entry_has_one_exit() {
    let log = &Log::default();
    let mut screens = Screens::start(log);
    screens.handle_all([ScreensEvent::Escape, ScreensEvent::Ask], log);
    assert_eq!(screens.handle(ScreensEvent::Escape, log), Outcome::Ignored);
    screens.handle(ScreensEvent::Quit, log);
    assert_eq!(log.take(), "pause Game, exit Help, exit Menu, exit Game");
}

#[test]
fn a_fork_enters_no_default_child_on_its_way() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Car(log: &Log) {
            states {
                Parked,
                parallel Driving {
                    Lamps { Dark { enter { log.push("Dark"); } }, Lit },
                    Wipers { Still, Wiping },
                },
            }
            events { Start, Storm }
            transitions {
                Parked + Start => Driving;
                Parked + Storm => (Lit, Wiping);
            }
        }
    }
    let log = &Log::default();
    let mut car = Car::start(log);
    car.handle(CarEvent::Storm, log);
    assert!(car.is_in(CarId::Lit) && car.is_in(CarId::Wiping));
    assert_eq!(log.take(), "");
}

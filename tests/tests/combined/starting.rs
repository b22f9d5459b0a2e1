//! The other ways to start, drive and stop a machine, with inner machines and stacks.

use fsm_runtime::{Enumerable, Inspection, Machine, Outcome, Run, Wake, fsm};
use fsm_tests::Log;

use crate::Input::{self, *};
use crate::ms;

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    #[fsm(allow(all))]
    machine Errand(log: &Log) {
        states {
            Out { enter { log.push("enter Out"); } exit { log.push("exit Out"); } },
            final Back,
        }
        events = Input;
        transitions { Out + after(10ms) => Back; }
    }
}

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    #[fsm(allow(all))]
    machine Page(log: &Log) {
        states { Idle, Sent { pub tip: u8 = 1, machine errand: Errand(log) }, Held, final Paid }
        events = Input;
        transitions {
            Idle + Go   => Sent;
            Sent + done => Paid;
            _    + Stun => push Held;
            Held + Wake => pop;
        }
    }
}

#[test]
fn start_at_starts_the_inner_machine_and_leaves_nothing_to_pop() {
    let log = &Log::default();
    assert_eq!(Page::start_at(PageId::Sent, log).unwrap().next_wake(), Wake::After(ms(10)));
    assert_eq!(log.take(), "enter Out");
    let mut held = Page::start_at(PageId::Held, log).unwrap();
    assert_eq!(held.handle(Input::Wake, log), Outcome::Ignored);
}

#[test]
fn start_in_takes_an_inner_machine_as_it_is() {
    let log = &Log::default();
    let mut errand = Errand::start(log);
    errand.update(ms(4), log);
    let sent = |errand: &Errand| PageState::Sent { tip: 0, errand: errand.clone() };
    assert_eq!(Page::start_in(sent(&errand), log).next_wake(), Wake::After(ms(6)));

    let mut stopped = errand.clone();
    stopped.stop_mut(log);
    let mut page = Page::start_in(sent(&stopped), log);
    assert_eq!(page.next_wake(), Wake::Never);
    assert!(Inspection::of(&page).inner[0].1.active.is_empty());
    assert_eq!(page.update(ms(20), log), Outcome::Ignored);
    page.stop(log);
    assert_eq!(log.take(), "enter Out, exit Out");

    errand.update(ms(6), log);
    assert!(Page::start_in(sent(&errand), log).is_finished());
}

#[test]
fn the_accessors_of_a_paused_state_give_nothing() {
    let log = &Log::default();
    let mut page = Page::start(log);
    page.handle_all([Go, Stun], log);
    assert_eq!(page.tip_mut(), None);
    page.handle(Input::Wake, log);
    assert_eq!(page.tip(), Some(&1));
}

#[test]
fn skipped_time_reaches_an_inner_machine_unless_it_is_paused() {
    let log = &Log::default();
    let mut page = Page::start(log);
    page.handle(Go, log);
    assert!(page.try_skip(ms(3)));
    page.handle(Stun, log);
    assert!(page.try_skip(ms(100)));
    page.handle(Input::Wake, log);
    assert!(!page.try_skip(ms(7)));
    page.skip(ms(50));
    assert_eq!(page.next_wake(), Wake::After(ms(0)));
    Run::<_, Input>::update(&mut page, ms(0), log).unwrap();
    assert!(page.is_finished());
}

#[test]
fn an_inner_machine_that_finishes_as_it_starts_completes_its_region() {
    fsm! {
        machine Nothing {
            states { final Over }
            transitions {}
        }
    }
    fsm! {
        #[fsm(allow(all))]
        machine Pair {
            states {
                parallel Both {
                    Left { machine left: Nothing() },
                    Right { machine right: Nothing() },
                },
                final Over,
            }
            transitions { Both + done => Over; }
        }
    }
    assert!(Pair::start().is_finished());
    assert!(Pair::start_at(PairId::Right).unwrap().is_finished());
}

#[test]
fn a_recogniser_may_push_and_hold_another() {
    fsm! {
        machine Digits {
            states { None, Some, final Closed }
            events = char;
            transitions {
                _    + '0'..='9' => Some;
                Some + ']'       => Closed;
            }
        }
    }
    fsm! {
        #[fsm(allow(all))]
        machine Path {
            states { accept Name, Index { machine digits: Digits() }, Comment }
            events = char;
            transitions {
                Name    + 'a'..='z';
                Name    + '['  => Index;
                Index   + done => Name;
                Comment + ')'  => pop;
                Comment + _;
                _       + '('  => push Comment;
            }
        }
    }
    for (text, is_valid) in
        [("ab[1(c])2]c", true), ("a(b)", true), ("a[]", false), ("a[1", false), ("a(b", false)]
    {
        assert_eq!(Path::accepts(text.chars()), is_valid, "{text}");
    }
}

#[test]
fn a_machine_that_is_made_from_its_number_can_be_an_inner_one_and_be_paused() {
    fsm! {
        machine Bulb {
            states { watts: u8 = 5, On, final Burnt }
            transitions { On + after(ms(u64::from(*watts))) => Burnt; }
        }
    }
    fsm! {
        #[fsm(allow(all))]
        machine Lamp {
            states { Lit { machine bulb: Bulb() }, Off, final Dark }
            events = Input;
            transitions {
                Lit + Stun => push Off;
                Off + Wake => pop;
                Lit + done => Dark;
            }
        }
    }
    let bulb = Bulb::from_index(Bulb::start().to_index()).unwrap();
    let mut lamp = Lamp::start_in(LampState::Lit { bulb });
    lamp.handle_all([Stun, Input::Wake]);
    lamp.update(ms(4));
    assert_eq!(lamp.next_wake(), Wake::After(ms(1)));
}

#[test]
fn a_borrowed_event_passes_through_inner_machines_in_two_regions() {
    fsm! {
        machine Word(wanted: &str, log: &Log) {
            states { Listening }
            events<'a> = &'a str;
            transitions { Listening + word if word == wanted do { log.push(word); }; }
        }
    }
    fsm! {
        machine Ears(log: &Log) {
            states {
                parallel Head {
                    Left { machine left: Word("port", log) },
                    Right { machine right: Word("starboard", log) },
                },
            }
            events<'a> = &'a str;
            transitions { Head + word do { log.push(format!("{word}?")); }; }
        }
    }
    let (log, text) = (&Log::default(), String::from("starboard aft port"));
    Ears::start(log).handle_all(text.split(' '), log);
    assert_eq!(log.take(), "starboard, aft?, port");
}

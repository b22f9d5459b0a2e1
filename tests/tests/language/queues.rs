//! Raised and deferred events.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

fsm! {
    #[fsm(allow(all))]
    machine Shop(log: &Log, flicker: bool) {
        states { Closed, Dusk, Open, Serving }
        events { Buy(u32), Browse(u32), Unlock, Next, Rush(u32), Noted, Usher }
        transitions {
            Closed | Dusk + Buy(_) | Browse(_) | Usher => defer;
            Closed        if flicker                   => Dusk;
            Dusk          if flicker                   => Closed;
            Closed        + Unlock                     => Open;
            Open    + Buy(number) => Serving do { log.push(format!("buy {number}")); };
            Serving + Buy(_)      => defer;
            Open | Serving + Browse(number)
                do { log.push(format!("browse {number}")); raise!(Noted); };
            Serving + Usher       do { raise!(Buy(99)); };
            Serving + Next        => Open;
            _       + Rush(count) do { (0..count).for_each(|number| raise!(Browse(number))); };
        }
    }
}

use ShopEvent::*;

#[test]
fn deferred_events_keep_their_order_across_passes() {
    let log = &Log::default();
    let mut shop = Shop::start(log, false);
    shop.handle_all([Buy(1), Buy(2), Usher, Browse(3), Buy(4), Unlock], log, false);
    assert_eq!(log.take(), "buy 1, browse 3");
    shop.handle_all([Next, Next, Next, Next], log, false);
    assert_eq!(log.take(), "buy 2, buy 4, buy 99");
}

#[test]
fn queues_grow_and_a_long_backlog_is_not_an_endless_step() {
    let log = &Log::default();
    let mut shop = Shop::start(log, false);
    shop.handle_all([Rush(9000), Rush(9000), Rush(9000), Unlock], log, false);
    let expected: Vec<_> = (0..27_000).map(|number| format!("browse {}", number % 9000)).collect();
    assert!(log.take() == expected.join(", "));
}

#[test]
fn a_deferred_event_does_not_keep_conditions_firing() {
    let log = &Log::default();
    let mut shop = Shop::start(log, false);
    shop.handle(Buy(1), log, false);
    assert_eq!(shop.update(Duration::ZERO, log, true), Outcome::Transitioned);
    assert!(shop.is_in(ShopId::Closed));
}

#[test]
fn a_deferred_event_that_does_not_fit_is_ignored() {
    fsm! {
        #[fsm(queue = 2, allow(all))]
        machine Slot(log: &Log) {
            states { Shut, Open }
            events = char;
            transitions {
                Shut + ' '    => Open;
                Shut + _      => defer;
                Open + letter do { log.push(letter); };
            }
            observe { ignored(letter) { log.push(format!("lost {letter}")); } }
        }
    }
    let log = &Log::default();
    assert_eq!(Slot::start(log).handle_all("abc ".chars(), log), 1);
    assert_eq!(log.take(), "lost c, a, b");
}

#[test]
fn a_row_that_takes_an_event_beats_one_that_defers_it() {
    /// Not `Clone`.
    struct Letter(&'static str);

    fsm! {
        #[fsm(allow(all))]
        machine Desk(log: &Log) {
            states { parallel Office { Boss { Away, Back }, Clerk { Working, Home } } }
            events { Mail(Letter), Leave, Return }
            transitions {
                Away + Mail(letter) if !letter.0.is_empty() => defer;
                Working + Mail(letter) do { log.push(format!("clerk {}", letter.0)); };
                Office  + Mail(letter) do { log.push(format!("office {}", letter.0)); };
                Working + Leave        => Home;
                Away    + Return       => Back;
            }
        }
    }
    let log = &Log::default();
    let mut desk = Desk::start(log);
    let events = [
        DeskEvent::Mail(Letter("a")),
        DeskEvent::Leave,
        DeskEvent::Mail(Letter("b")),
        DeskEvent::Return,
    ];
    let outcomes = events.map(|event| desk.handle(event, log));
    assert_eq!(
        outcomes,
        [Outcome::Handled, Outcome::Transitioned, Outcome::Deferred, Outcome::Transitioned]
    );
    assert_eq!(log.take(), "clerk a, office b");
}

#[test]
fn two_signals_from_one_transition_both_arrive() {
    // Where a row sends at most one signal the machine has no queue, so each of these needs one.
    macro_rules! check {
        ({ $($hook:tt)* } { $($action:tt)* }) => {{
            fsm! {
                #[fsm(allow(all))]
                machine Sender(heard: &mut u8) {
                    states { Outer { Idle, Busy { $($hook)* } } }
                    events { Go, Ping }
                    transitions {
                        Idle + Go => Busy do { raise!(Ping); $($action)* };
                        Outer + Ping do { *heard += 1; };
                    }
                }
            }
            let mut heard = 0;
            Sender::start(&mut heard).handle(SenderEvent::Go, &mut heard);
            heard
        }};
    }
    assert_eq!(check!({} {}), 1);
    assert_eq!(check!({} { raise!(Ping); }), 2);
    assert_eq!(check!({ enter { raise!(Ping); } } {}), 2);
}

//! Timers that are named, optional, computed, or counted in ticks.

use std::time::Duration;

use fsm_runtime::{Wake, fsm};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_named_timer_is_restarted_cancelled_and_read() {
    fsm! {
        machine Peer(hold_time: Option<Duration>) {
            states { Up, final Down }
            events { Alive, Grant(Duration), Trust }
            transitions {
                #[fsm(timer = hold)]
                Up + after(hold_time) => Down;
                Up + Alive            do { restart!(hold); };
                Up + Grant(more)
                    do { restart!(hold, time_left!(hold).unwrap_or_default() + more); };
                Up + Trust            do { cancel!(hold); };
            }
        }
    }
    assert_eq!(Peer::start(None).next_wake(), Wake::Never);
    let hold_time = Some(3 * SECOND);
    let mut peer = Peer::start(hold_time);
    peer.update(2 * SECOND, hold_time);
    peer.handle_all([PeerEvent::Alive, PeerEvent::Grant(SECOND)], hold_time);
    assert_eq!(peer.time_left(PeerTimer::Hold), Some(4 * SECOND));
    peer.handle(PeerEvent::Trust, hold_time);
    peer.update(99 * SECOND, hold_time);
    assert!(peer.is_in(PeerId::Up));
}

#[test]
fn every_takes_its_next_length_after_its_row() {
    fsm! {
        machine Backoff {
            states { Waiting { wait: Duration = 1s } }
            transitions { Waiting + every(*wait) do { *wait *= 2; }; }
        }
    }
    let mut backoff = Backoff::start();
    backoff.update(SECOND);
    assert_eq!(backoff.next_wake(), Wake::After(2 * SECOND));
}

#[test]
fn a_timer_of_no_length_fires_once_in_an_instant() {
    fsm! {
        machine Spinner(length: Duration) {
            states { pub turns: u32 = 0, Spinning }
            transitions { Spinning + every(length) do { *turns += 1; }; }
        }
    }
    let mut spinner = Spinner::start(Duration::ZERO);
    for turns in 1..4 {
        spinner.update(Duration::ZERO, Duration::ZERO);
        assert_eq!(spinner.turns, turns);
    }
}

#[test]
fn lengths_round_up_to_whole_ticks() {
    fsm! {
        #[fsm(tick = 10ms)]
        machine Blinker {
            states { Dark, Lit }
            transitions {
                Dark + after(25ms) => Lit;
                Lit  + after(1s)   => Dark;
            }
        }
    }
    let mut blinker = Blinker::start();
    assert_eq!(blinker.next_tick(), Some(3));
    blinker.update(4);
    assert_eq!((blinker.is_in(BlinkerId::Lit), blinker.next_tick()), (true, Some(99)));
}

#[test]
fn a_length_that_ends_in_into_is_inferred() {
    #[derive(Clone, Copy)]
    struct Beats(u64);

    impl From<Beats> for Duration {
        fn from(beats: Beats) -> Self {
            Self::from_millis(500 * beats.0)
        }
    }

    fsm! {
        machine Note(length: Beats) {
            states { Sounding, final Over }
            events { Tie }
            transitions {
                #[fsm(timer = hold)]
                Sounding + after(length.into()) => Over;
                Sounding + Tie                  do { restart!(hold, Beats(4).into()); };
            }
        }
    }
    let mut note = Note::start(Beats(2));
    assert_eq!(note.time_left(NoteTimer::Hold), Some(Duration::from_secs(1)));
    note.handle(NoteEvent::Tie, Beats(2));
    assert_eq!(note.time_left(NoteTimer::Hold), Some(Duration::from_secs(2)));
}

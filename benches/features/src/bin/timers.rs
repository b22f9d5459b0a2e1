//! Named timers, beside a hand-written session with two countdowns.

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use SessionEvent::{Close, Heard, Mute, Open, Sent};
    let events = [Open, Heard, Sent, Heard, Mute, Sent, Close].map(Event);
    features::race::<Session, PlainSession, _>("timers/events", &events, 0.9);
    let inputs = features::among_frames(&[Open, Heard, Sent]);
    features::race::<Session, PlainSession, _>("timers/frames", &inputs, 0.9);
    harness::summary();
}

fsm! {
    machine Session(tally: &mut u64) {
        states { Down, Up }
        events { Open, Heard, Sent, Mute, Close }
        transitions {
            Down + Open         => Up;
            #[fsm(timer = hold)]
            Up   + after(900ms) => Down do { note(tally, 1); };
            #[fsm(timer = keepalive)]
            Up   + every(300ms) do { note(tally, 2); };
            Up   + Heard        do { restart!(hold); };
            Up   + Sent         do { restart!(keepalive); };
            Up   + Mute         do { cancel!(keepalive); };
            Up + Close => Down do { note(tally, 3 + u32::from(time_left!(keepalive).is_some())); };
        }
    }
}

impl Contender<Input<SessionEvent>> for Session {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<SessionEvent>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt, tally),
        };
    }
}

const HOLD: u64 = 900_000_000;
const KEEPALIVE: u64 = 300_000_000;

/// The nanoseconds that are left in a session which is up.
struct Up {
    hold: u64,
    keepalive: Option<u64>,
}

#[inline(always)]
fn handle(session: &mut Option<Up>, event: SessionEvent, tally: &mut u64) {
    match (&mut *session, event) {
        (None, SessionEvent::Open) => {
            *session = Some(Up { hold: HOLD, keepalive: Some(KEEPALIVE) })
        }
        (Some(up), SessionEvent::Heard) => up.hold = HOLD,
        (Some(up), SessionEvent::Sent) => up.keepalive = Some(KEEPALIVE),
        (Some(up), SessionEvent::Mute) => up.keepalive = None,
        (Some(up), SessionEvent::Close) => {
            note(tally, 3 + u32::from(up.keepalive.is_some()));
            *session = None;
        }
        _ => {}
    }
}

#[inline(always)]
fn update(session: &mut Option<Up>, mut dt: u64, tally: &mut u64) {
    let Some(up) = session else { return };
    while let Some(left) = up.keepalive.filter(|&left| left <= dt && left < up.hold) {
        (dt, up.hold, up.keepalive) = (dt - left, up.hold - left, Some(KEEPALIVE));
        note(tally, 2);
    }
    if dt < up.hold {
        up.hold -= dt;
        up.keepalive = up.keepalive.map(|left| left - dt);
    } else {
        note(tally, 1);
        *session = None;
    }
}

struct PlainSession(Option<Up>);

impl Contender<Input<SessionEvent>> for PlainSession {
    fn new(_: &mut u64) -> Self {
        Self(None)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<SessionEvent>, tally: &mut u64) {
        match input {
            Event(event) => handle(&mut self.0, event, tally),
            Frame(dt) => update(&mut self.0, dt.as_nanos() as u64, tally),
        }
    }
}

//! A protocol whose two phases are inner machines, with a timeout around the first.

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

pub fn race() {
    use Packet::{Ack, Close, Data, Hello};
    let events = [Hello, Ack, Data(3), Data(7), Ack, Close].map(Event);
    features::race::<Link, PlainLink, _>("link/events", &events, 0.9);
    let inputs = features::among_frames(&[Hello, Ack, Data(3), Ack, Close]);
    features::race::<Link, PlainLink, _>("link/frames", &inputs, 0.9);
}

#[derive(Clone, Copy)]
enum Packet {
    Hello,
    Ack,
    Data(u32),
    Close,
}

fsm! {
    machine Handshake(tally: &mut u64) {
        states { Greeting, Confirming, final Agreed }
        events = Packet;
        transitions {
            Greeting   + Packet::Hello => Confirming do { note(tally, 1); };
            Confirming + Packet::Ack   => Agreed;
            Confirming + every(300ms)  do { note(tally, 2); };
        }
    }
}

fsm! {
    machine Transfer(tally: &mut u64) {
        states { Ready, Waiting { size: u32 } }
        events = Packet;
        transitions {
            Ready   + Packet::Data(size) => Waiting { size };
            Waiting + Packet::Ack        => Ready do { note(tally, *size); };
            Waiting + after(500ms)       => Ready do { note(tally, 3); };
        }
    }
}

fsm! {
    machine Link(tally: &mut u64) {
        states {
            Opening { machine handshake: Handshake(tally) },
            Open { machine transfer: Transfer(tally) },
        }
        events = Packet;
        transitions {
            Opening + done          => Open;
            Opening + after(4s)     => Opening do { note(tally, 4); };
            Open    + Packet::Close => Opening;
        }
    }
}

impl Contender<Input<Packet>> for Link {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<Packet>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt, tally),
        };
    }
}

const RESEND: u64 = 300_000_000;

/// Times are the nanoseconds that are left.
enum PlainLink {
    /// It is confirming if it has a time to `resend`.
    Opening { timeout: u64, resend: Option<u64> },
    /// It is waiting if it has a size and a time.
    Open(Option<(u32, u64)>),
}

impl PlainLink {
    const OPENING: Self = Self::Opening { timeout: 4_000_000_000, resend: None };

    #[inline(always)]
    fn handle(&mut self, packet: Packet, tally: &mut u64) {
        match (&mut *self, packet) {
            (Self::Opening { resend: resend @ None, .. }, Packet::Hello) => {
                *resend = Some(RESEND);
                note(tally, 1);
            }
            (Self::Opening { resend: Some(_), .. }, Packet::Ack) => *self = Self::Open(None),
            (Self::Open(None), Packet::Data(size)) => *self = Self::Open(Some((size, 500_000_000))),
            (Self::Open(Some((size, _))), Packet::Ack) => {
                note(tally, *size);
                *self = Self::Open(None);
            }
            (Self::Open(_), Packet::Close) => *self = Self::OPENING,
            _ => {}
        }
    }

    #[inline(always)]
    fn update(&mut self, mut dt: u64, tally: &mut u64) {
        while let Self::Opening { timeout, resend } = self {
            let piece = dt.min(*timeout);
            if let Some(left) = resend {
                while *left <= piece {
                    *left += RESEND;
                    note(tally, 2);
                }
                *left -= piece;
            }
            (dt, *timeout) = (dt - piece, *timeout - piece);
            if *timeout > 0 {
                return;
            }
            note(tally, 4);
            *self = Self::OPENING;
        }
        match self {
            Self::Open(Some((_, left))) if dt < *left => *left -= dt,
            Self::Open(Some(_)) => {
                note(tally, 3);
                *self = Self::Open(None);
            }
            _ => {}
        }
    }
}

impl Contender<Input<Packet>> for PlainLink {
    fn new(_: &mut u64) -> Self {
        Self::OPENING
    }

    #[inline(always)]
    fn take(&mut self, input: Input<Packet>, tally: &mut u64) {
        match input {
            Event(packet) => self.handle(packet, tally),
            Frame(dt) => self.update(dt.as_nanos() as u64, tally),
        }
    }
}

//! `history`, beside a hand-written player that keeps its mode in a variable.

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use RadioEvent::{Mode, Power, Skip};
    features::race::<Radio, PlainRadio, _>("history", &[Power, Mode, Skip, Skip], 0.9);
    harness::summary();
}

fsm! {
    machine Radio(tally: &mut u64) {
        states {
            On { Tuner { enter { note(tally, 1); } }, Disc { enter { note(tally, 2); } }, Aux },
            Off,
        }
        events { Power, Mode, Skip }
        transitions {
            On    + Power => Off;
            Off   + Power => history(On);
            Tuner + Mode  => Disc;
            Disc  + Mode  => Aux;
            Aux   + Mode  => Tuner;
            Disc  + Skip  do { note(tally, 3); };
        }
    }
}

impl Contender<RadioEvent> for Radio {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: RadioEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

#[derive(Clone, Copy)]
enum Source {
    Tuner,
    Disc,
    Aux,
}

struct PlainRadio {
    is_on: bool,
    source: Source,
}

impl PlainRadio {
    #[inline(always)]
    fn playing(source: Source, tally: &mut u64) -> Self {
        match source {
            Source::Tuner => note(tally, 1),
            Source::Disc => note(tally, 2),
            Source::Aux => {}
        }
        Self { is_on: true, source }
    }
}

impl Contender<RadioEvent> for PlainRadio {
    fn new(tally: &mut u64) -> Self {
        Self::playing(Source::Tuner, tally)
    }

    #[inline(always)]
    fn take(&mut self, input: RadioEvent, tally: &mut u64) {
        match (self.is_on, input, self.source) {
            (true, RadioEvent::Power, _) => self.is_on = false,
            (false, RadioEvent::Power, source) => *self = Self::playing(source, tally),
            (true, RadioEvent::Mode, Source::Tuner) => *self = Self::playing(Source::Disc, tally),
            (true, RadioEvent::Mode, Source::Disc) => *self = Self::playing(Source::Aux, tally),
            (true, RadioEvent::Mode, Source::Aux) => *self = Self::playing(Source::Tuner, tally),
            (true, RadioEvent::Skip, Source::Disc) => note(tally, 3),
            _ => {}
        }
    }
}

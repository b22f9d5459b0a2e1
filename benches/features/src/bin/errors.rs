//! Errors that an `error` row takes or a call returns, beside a hand-written modem.

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use ModemEvent::{Dial, HangUp, Send};
    let events = [Dial(1), Dial(0), Send(3), Send(5), Send(8), Send(0), HangUp];
    features::race::<Modem, PlainModem, _>("errors", &events, 0.9);
    harness::summary();
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Busy,
    LineLost,
}

#[inline(always)]
fn write(tally: &mut u64, byte: u32, fault: Fault) -> Result<(), Fault> {
    if byte == 0 {
        return Err(fault);
    }
    note(tally, byte);
    Ok(())
}

fsm! {
    machine Modem(tally: &mut u64) -> Result<(), Fault> {
        states { Idle, Online }
        #[derive(Clone, Copy)]
        events { Dial(u32), Send(u32), HangUp }
        transitions {
            Idle + Dial(number) if let () = write(tally, number, Fault::Busy)? => Online;
            Online + Send(byte)             do { write(tally, byte, Fault::LineLost)?; };
            Online + HangUp                 => Idle;
            Online + error(Fault::LineLost) => Idle do { note(tally, 9); };
        }
    }
}

impl Contender<ModemEvent> for Modem {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally).unwrap()
    }

    #[inline(always)]
    fn take(&mut self, input: ModemEvent, tally: &mut u64) {
        if let Err(fault) = self.handle(input, tally) {
            note(tally, fault as u32);
        }
    }
}

struct PlainModem {
    is_online: bool,
}

impl PlainModem {
    #[inline(always)]
    fn handle(&mut self, event: ModemEvent, tally: &mut u64) -> Result<(), Fault> {
        match (self.is_online, event) {
            (false, ModemEvent::Dial(number)) => {
                write(tally, number, Fault::Busy)?;
                self.is_online = true;
            }
            (true, ModemEvent::Send(byte)) => match write(tally, byte, Fault::LineLost) {
                Err(Fault::LineLost) => {
                    note(tally, 9);
                    self.is_online = false;
                }
                other => other?,
            },
            (true, ModemEvent::HangUp) => self.is_online = false,
            _ => {}
        }
        Ok(())
    }
}

impl Contender<ModemEvent> for PlainModem {
    fn new(_: &mut u64) -> Self {
        Self { is_online: false }
    }

    #[inline(always)]
    fn take(&mut self, input: ModemEvent, tally: &mut u64) {
        if let Err(fault) = self.handle(input, tally) {
            note(tally, fault as u32);
        }
    }
}

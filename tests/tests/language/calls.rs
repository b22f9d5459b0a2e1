//! `can`, `start_at`, the values that `start` takes, `error` rows and the observers of rows.

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

fsm! {
    #[fsm(can, allow(dead_row))]
    machine Vendor(log: &Log) {
        states { price: u32, Idle, Serving { change: u32 }, Empty { pub calls: u8 = 2 } }
        events {
            Pay(u32),
            #[fsm(internal)]
            Served,
            Sell,
        }
        transitions {
            Idle + Pay(coins) if coins >= *price
                => Serving { change: coins - *price } do { raise!(Served); };
            Serving + Served => Idle do { log.push(change); };
            Idle    + Sell   => Empty;
            Empty   + Served => Idle;
        }
        observe {
            row(row) { log.push(format!("row {}", row.index)); }
            refused(row) { log.push(format!("refused {}", row.index)); }
        }
    }
}

#[test]
fn can_runs_guards_and_nothing_else() {
    let log = &Log::default();
    let vendor = Vendor::start(5, log);
    assert!(vendor.can(VendorEvent::Pay(5), log) && !vendor.can(VendorEvent::Pay(4), log));
    assert_eq!(log.take(), "");
}

#[test]
fn observers_hear_of_rows_that_fire_and_guards_that_fail() {
    let log = &Log::default();
    Vendor::start(5, log).handle_all([VendorEvent::Pay(4), VendorEvent::Pay(7)], log);
    assert_eq!(log.take(), "refused 0, row 0, row 1, 2");
}

#[test]
fn start_at_needs_defaults_and_an_internal_event_cannot_be_forged() {
    let log = &Log::default();
    assert!(Vendor::start_at(VendorId::Serving, 5, log).is_none());
    let mut vendor = Vendor::start_at(VendorId::Empty, 5, log).unwrap();
    assert_eq!(vendor.calls(), Some(&2));
    assert_eq!(vendor.handle(VendorEvent::Served, log), Outcome::Ignored);
}

#[test]
fn an_error_that_a_row_takes_is_not_returned() {
    fsm! {
        machine Pump(fault: Result<(), u8>) -> Result<(), u8> {
            states { Off, On { enter { fault?; } }, final Tripped }
            events { Start }
            transitions {
                Off + Start    => On;
                On  + error(1) => Tripped;
            }
        }
    }
    let start = |fault| {
        let mut pump = Pump::start(Ok(())).unwrap();
        (pump.handle(PumpEvent::Start, fault).err(), pump.is_in(PumpId::Tripped))
    };
    assert_eq!(start(Err(1)), (None, true));
    assert_eq!(start(Err(2)), (Some(2), false));
}

#[test]
fn one_action_may_raise_a_large_batch() {
    fsm! {
        machine Batch {
            states { pub count: u32 = 0, Counting }
            events { Go, One }
            transitions {
                Counting + Go do {
                    for _ in 0..50_000 {
                        raise!(One);
                    }
                };
                Counting + One do { *count += 1; };
            }
        }
    }
    let mut batch = Batch::start();
    batch.handle(BatchEvent::Go);
    assert_eq!(batch.count, 50_000);
}

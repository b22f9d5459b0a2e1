//! Each claim here holds, and would fail in a coarser search.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

fsm! {
    /// One key cannot be both letters, so the regions never move at once.
    machine Gun(jammed: bool) {
        states { parallel Held { Trigger { Safe, Firing }, Magazine { Loaded, Reloading } } }
        events = char;
        transitions {
            Safe      + 'f' if !is_in!(Reloading) && !jammed => Firing;
            Loaded    + 'r' | '0'..='9' if !is_in!(Firing)   => Reloading;
            Firing    + after(1s)                            => Safe;
            Reloading + after(2s)                            => Loaded;
            _         + '\0'..='m';
            _         + 'n'..;
        }
        checks { never(Firing, Reloading); can_always_reach(Firing); exhaustive; }
    }
}

#[test]
fn random_events_break_no_claim() {
    let (mut rng, mut gun) = (fastrand::Rng::with_seed(1), Gun::start(false));
    for _ in 0..10_000 {
        let key = ['f', 'r', '7', 'x'][rng.usize(..4)];
        assert_ne!(gun.handle(key, rng.bool()), Outcome::Ignored);
        assert!(!(gun.is_in(GunId::Firing) && gun.is_in(GunId::Reloading)));
        gun.update(Duration::from_millis(rng.u64(..900)), false);
    }
}

fsm! {
    /// It never rests in `Deciding` or `Worked`, and `Late` loses to a shorter timer.
    machine Job<T: Copy>(urgent: bool) {
        states { Idle, Deciding, Working { Busy, final Worked }, Late }
        events<'a> { Order(Option<(T, &'a str)>), Tick, Tock }
        transitions {
            Idle     + Order(Some(_)) => Deciding;
            Idle     + Order(None);
            Deciding if urgent        => Working;
            Deciding                  => Idle;
            Busy     + Tick           => Worked;
            Busy + Order(_) do {
                for _ in 0..3 {
                    raise!(Tock);
                }
            };
            Working + done      => Idle;
            Working + after(1s) => Idle;
            Busy    + after(2s) => Late;
            _       + Tick | Tock;
        }
        checks {
            never(Deciding);
            never(Worked);
            never(Late);
            can_always_reach(Worked);
            exhaustive;
        }
    }
}

#[test]
fn a_claim_is_about_the_settled_machine() {
    let mut job = Job::start::<u8>(true);
    job.handle(JobEvent::Order(Some((1, "rush"))), true);
    assert!(job.is_in(JobId::Busy));
    job.handle::<u8>(JobEvent::Tick, true);
    assert!(job.is_in(JobId::Idle));
}

fsm! {
    /// The regions talk through `raise!`, and every wait ends.
    #[fsm(deny(all))]
    machine Link(secure: bool) {
        states {
            parallel Up {
                Session { Idle, Choosing, Plain, Keyed { tries: u8 = 0 } },
                Lamp { Dark, Lit },
            },
            final Closed,
        }
        events {
            Dial,
            Close,
            #[fsm(internal)]
            Started,
            #[fsm(internal)]
            Ended,
        }
        transitions {
            Idle     + Dial                    => Choosing do { raise!(Started); };
            Choosing if secure                 => Keyed;
            Choosing if !secure                => Plain;
            Plain    + after(5s)               => Idle do { raise!(Ended); };
            Keyed    + every(1s) if *tries < 2 do { *tries += 1; };
            else                               => Idle do { raise!(Ended); };
            Dark     + Started                 => Lit;
            Lit      + Ended                   => Dark;
            Up       + Close                   => Closed;
        }
        checks {
            never(Choosing);
            never(Idle, Lit);
            never(Keyed, !Lit);
            times_out(Lit);
            can_always_reach(Idle | Closed);
        }
    }
}

#[test]
fn what_times_out_needs_no_event() {
    for secure in [false, true] {
        let mut link = Link::start(secure);
        link.handle(LinkEvent::Dial, secure);
        assert!(link.is_in(LinkId::Lit));
        link.update(Duration::from_secs(5), secure);
        assert!(link.is_in(LinkId::Dark));
    }
}

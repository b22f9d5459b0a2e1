//! The option negotiation automaton of PPP's LCP, compared with the table in RFC 1661, section 4.1.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

const MAX_CONFIGURE: u8 = 10;
const MAX_TERMINATE: u8 = 2;
const RESTART: Duration = Duration::from_secs(3);

/// The actions taken, by the RFC's abbreviations: `scr` sends a Configure-Request, `tlu` tells the
/// layer above that this one is up, and so on.
type Actions = Vec<&'static str>;

fsm! {
    #[fsm(deny(all))]
    machine Lcp(out: &mut Actions) {
        states {
            LinkDown { Initial, Starting },
            LinkUp {
                Resting { Closed, Stopped },
                Terminating { left: u8 = MAX_TERMINATE - 1, Closing, Stopping },
                Negotiating { left: u8 = MAX_CONFIGURE - 1, ReqSent, AckRcvd, AckSent },
                Opened { enter { out.push("tlu"); } exit { out.push("tld"); } },
            },
        }
        #[derive(Clone, Copy, Debug)]
        events {
            Up,
            Down,
            Open,
            Close,
            ConfigureRequest { is_good: bool },
            ConfigureAck,
            ConfigureNak,
            TerminateRequest,
            TerminateAck,
            UnknownCode,
            Reject { is_fatal: bool },
            Echo,
        }
        transitions {
            Initial  + Up    => Closed;
            Initial  + Open  => Starting do { out.push("tls"); };
            Starting + Up    => ReqSent do { out.push("scr"); };
            Starting + Close => Initial do { out.push("tlf"); };

            Closed | Closing     + Down  => Initial;
            Stopped              + Down  => Starting do { out.push("tls"); };
            LinkUp               + Down  => Starting;
            Closed               + Open  => ReqSent do { out.push("scr"); };
            Closing              + Open  => Stopping;
            Stopped              + Close => Closed;
            Stopping             + Close => Closing;
            Negotiating | Opened + Close => Closing do { out.push("str"); };

            #[fsm(timer = retry)]
            Negotiating + every(RESTART) if *left == 0 => Stopped do { out.push("tlf"); };
            else if is_in!(AckRcvd) => ReqSent do { *left -= 1; out.push("scr"); };
            else                    do { *left -= 1; out.push("scr"); };
            Terminating + every(RESTART) if *left > 0 do { *left -= 1; out.push("str"); };
            else if is_in!(Closing) => Closed do { out.push("tlf"); };
            else                    => Stopped do { out.push("tlf"); };

            Closed + ConfigureRequest { .. } do { out.push("sta"); };
            Stopped | Opened + ConfigureRequest { is_good } if is_good
                => AckSent do { out.extend(["scr", "sca"]); };
            else => ReqSent do { out.extend(["scr", "scn"]); };
            ReqSent | AckSent + ConfigureRequest { is_good } if is_good
                => AckSent do { out.push("sca"); };
            else => ReqSent do { out.push("scn"); };
            AckRcvd + ConfigureRequest { is_good: true }  => Opened do { out.push("sca"); };
            AckRcvd + ConfigureRequest { is_good: false } do { out.push("scn"); };

            Resting + (ConfigureAck | ConfigureNak) do { out.push("sta"); };
            ReqSent + ConfigureAck                  => AckRcvd do { *left = MAX_CONFIGURE; };
            AckSent + ConfigureAck                  => Opened;
            ReqSent | AckSent + ConfigureNak do {
                *left = MAX_CONFIGURE - 1;
                out.push("scr");
                restart!(retry);
            };
            AckRcvd + (ConfigureAck | ConfigureNak) => ReqSent do {
                *left = left.saturating_sub(1);
                out.push("scr");
                restart!(retry);
            };
            Opened + (ConfigureAck | ConfigureNak | TerminateAck)
                => ReqSent do { out.push("scr"); };

            Negotiating + TerminateRequest => ReqSent do { out.push("sta"); };
            Opened      + TerminateRequest => Stopping { left: 0 } do { out.push("sta"); };
            LinkUp      + TerminateRequest do { out.push("sta"); };
            AckRcvd + (TerminateAck | Reject { is_fatal: false }) => ReqSent;
            Closing + TerminateAck                                => Closed do { out.push("tlf"); };
            Stopping + TerminateAck => Stopped do { out.push("tlf"); };

            Closed | Closing + Reject { is_fatal: true } => Closed do { out.push("tlf"); };
            Opened           + Reject { is_fatal: true } => Stopping do { out.push("str"); };
            LinkUp           + Reject { is_fatal: true } => Stopped do { out.push("tlf"); };
            LinkUp           + UnknownCode               do { out.push("scj"); };
            Opened           + Echo                      do { out.push("ser"); };
        }
        checks {
            can_always_reach(Opened);
            can_always_reach(Initial);
            times_out(Negotiating);
            times_out(Terminating);
        }
    }
}

use LcpEvent::*;
use LcpId::*;

/// The states in the order of the RFC's numbers.
const STATES: [LcpId; 10] =
    [Initial, Starting, Closed, Stopped, Closing, Stopping, ReqSent, AckRcvd, AckSent, Opened];

/// For each state, the actions and the next state's number. `-` cannot happen. The restart counter
/// is private to the machine, so `irc` and `zrc` are left out.
#[rustfmt::skip]
const TABLE: [(LcpEvent, &str); 14] = [
    (Up,                                  "2 scr/6 - - - - - - - -"),
    (Down,                                "- - 0 tls/1 0 1 1 1 1 tld/1"),
    (Open,                                "tls/1 1 scr/6 3 5 5 6 7 8 9"),
    (Close,                               "0 tlf/0 2 2 4 4 str/4 str/4 str/4 tld,str/4"),
    (ConfigureRequest { is_good: true },  "- - sta/2 scr,sca/8 4 5 sca/8 sca,tlu/9 sca/8 tld,scr,sca/8"),
    (ConfigureRequest { is_good: false }, "- - sta/2 scr,scn/6 4 5 scn/6 scn/7 scn/6 tld,scr,scn/6"),
    (ConfigureAck,                        "- - sta/2 sta/3 4 5 7 scr/6 tlu/9 tld,scr/6"),
    (ConfigureNak,                        "- - sta/2 sta/3 4 5 scr/6 scr/6 scr/8 tld,scr/6"),
    (TerminateRequest,                    "- - sta/2 sta/3 sta/4 sta/5 sta/6 sta/6 sta/6 tld,sta/5"),
    (TerminateAck,                        "- - 2 3 tlf/2 tlf/3 6 6 8 tld,scr/6"),
    (UnknownCode,                         "- - scj/2 scj/3 scj/4 scj/5 scj/6 scj/7 scj/8 scj/9"),
    (Reject { is_fatal: false },          "- - 2 3 4 5 6 6 8 9"),
    (Reject { is_fatal: true },           "- - tlf/2 tlf/3 tlf/2 tlf/3 tlf/3 tlf/3 tlf/3 tld,str/5"),
    (Echo,                                "- - 2 3 4 5 6 7 8 ser/9"),
];

/// Checks one line of the RFC's table.
fn assert_line(name: &str, line: &str, mut give: impl FnMut(&mut Lcp, &mut Actions)) {
    for (state, cell) in STATES.into_iter().zip(line.split(' ')).filter(|(_, cell)| *cell != "-") {
        let mut lcp = Lcp::start_at(state, &mut Actions::new()).unwrap();
        let mut out = Actions::new();
        give(&mut lcp, &mut out);
        let next = STATES.iter().position(|&state| lcp.is_in(state)).unwrap();
        let found = format!("{}/{next}", out.join(","));
        assert_eq!(found.trim_start_matches('/'), cell, "{name} in {state}");
    }
}

#[test]
fn every_event_does_what_the_standard_s_table_says() {
    for (event, line) in TABLE {
        assert_line(&format!("{event:?}"), line, |lcp, out| _ = lcp.handle(event, out));
    }
    assert_line("a timeout", "- - - - str/4 str/5 scr/6 scr/6 scr/8 -", |lcp, out| {
        lcp.update(RESTART, out);
    });
}

#[test]
fn a_silent_peer_gets_ten_requests() {
    let out = &mut Actions::new();
    let mut lcp = Lcp::start(out);
    lcp.handle_all([Up, Open], out);
    assert_eq!(lcp.update(RESTART * 10, out), Outcome::Transitioned);
    assert_eq!(out.join(" "), "scr ".repeat(10) + "tlf");
    assert!(lcp.is_in(Stopped));
}

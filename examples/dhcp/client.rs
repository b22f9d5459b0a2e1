//! The DHCP client of RFC 2131, section 4.4. It does no I/O: it only says what to send.

use std::net::Ipv4Addr;
use std::time::Duration;

use examples::Dice;
use fsm_runtime::fsm;

use crate::message::{Kind, Lease, Message};

/// What the client asks of the program around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Send this to the server, or else to everyone.
    Send(Message, Option<Ipv4Addr>),
    /// Ask the network who has this address, and report `InUse` if somebody does.
    Probe(Ipv4Addr),
    /// Start using this address.
    Configure(Ipv4Addr),
    /// Stop using the address.
    Unconfigure,
}

/// The client's side of the network.
pub struct Link {
    /// The commands that the program has not carried out yet.
    pub commands: Vec<Command>,
    hardware: [u8; 6],
    /// The number by which the answers to the current exchange are known.
    xid: u32,
    dice: Dice,
}

impl Link {
    pub fn new(hardware: [u8; 6], seed: u64) -> Self {
        Self { commands: Vec::new(), hardware, xid: 0, dice: Dice::new(seed) }
    }

    /// The event for a message, unless it is meant for another client or an earlier exchange.
    pub fn receive(&self, message: &Message) -> Option<ClientEvent> {
        match message.kind {
            _ if message.xid != self.xid || message.hardware != self.hardware => None,
            Kind::Offer => message.lease().map(ClientEvent::Offer),
            Kind::Ack => message.lease().map(ClientEvent::Ack),
            Kind::Nak => Some(ClientEvent::Nak),
            _ => None,
        }
    }

    fn begin_exchange(&mut self) {
        self.xid = (f64::from(self.dice.roll()) * f64::from(u32::MAX)) as u32;
    }

    fn message(&self, kind: Kind) -> Message {
        Message::new(kind, self.xid, self.hardware)
    }

    fn discover(&mut self) {
        self.commands.push(Command::Send(self.message(Kind::Discover), None));
    }

    /// Requests or declines an address that the client is not using.
    fn answer(&mut self, kind: Kind, address: Ipv4Addr, server: Option<Ipv4Addr>) {
        let message = Message { requested: Some(address), server, ..self.message(kind) };
        self.commands.push(Command::Send(message, None));
    }

    /// Asks the lease's server, or else any server, for more time.
    fn extend(&mut self, lease: &Lease, to: Option<Ipv4Addr>) {
        let message = Message { client: lease.address, ..self.message(Kind::Request) };
        self.commands.push(Command::Send(message, to));
    }

    fn release(&mut self, lease: &Lease) {
        let (client, server) = (lease.address, Some(lease.server));
        let message = Message { client, server, ..self.message(Kind::Release) };
        self.commands.push(Command::Send(message, server));
    }
}

/// 4 s before the first retransmission and twice as long each time, give or take a second.
fn back_off(retries: u32, xid: u32) -> Duration {
    Duration::from_secs((4 << retries) - 1) + Duration::from_millis((xid % 2000).into())
}

/// Half of the time that is left, but at least a minute.
fn half(left: Option<Duration>) -> Option<Duration> {
    left.map(|left| (left / 2).max(Duration::from_secs(60)))
}

fsm! {
    /// Gets an address, and keeps it. `start` takes the address that it had before, if any.
    #[fsm(deny(all))]
    pub machine Client(link: &mut Link) {
        states {
            remembered: Option<Ipv4Addr>,
            InitReboot,
            Init { wait: Duration = link.dice.time(1s..10s) },
            Selecting {
                retries: u32 = 0,
                enter { link.begin_exchange(); link.discover(); }
            },
            Requesting {
                offer: Lease,
                retries: u32 = 0,
                enter { link.answer(Kind::Request, offer.address, Some(offer.server)); }
            },
            Rebooting {
                address: Ipv4Addr,
                retries: u32 = 0,
                enter { link.begin_exchange(); link.answer(Kind::Request, *address, None); }
            },
            Leased {
                pub lease: Lease,
                Probing { enter { link.commands.push(Command::Probe(lease.address)); } },
                Configured {
                    enter { link.commands.push(Command::Configure(lease.address)); }
                    exit { link.commands.push(Command::Unconfigure); }
                    Bound,
                    Extending {
                        enter { link.begin_exchange(); }
                        Renewing { enter { link.extend(lease, Some(lease.server)); } },
                        Rebinding { enter { link.extend(lease, None); } },
                    },
                },
            },
            final Stopped,
        }
        #[derive(Debug)]
        events { Offer(Lease), Ack(Lease), Nak, InUse, Stop }
        transitions {
            InitReboot if let Some(address) = *remembered => Rebooting { address };
            else => Init;
            Init + after(*wait) => Selecting;

            Selecting + Offer(offer) => Requesting { offer };
            Selecting + every(back_off(*retries, link.xid)) if *retries < 4 do {
                *retries += 1;
                link.discover();
            };
            else => Init;

            // A lease counts from when it was first asked for.
            Requesting | Rebooting + Ack(lease) => Leased { lease: lease.aged(elapsed!()) };
            Requesting | Rebooting + Nak        => Init;
            Requesting + every(back_off(*retries, link.xid)) if *retries < 3 do {
                *retries += 1;
                link.answer(Kind::Request, offer.address, Some(offer.server));
            };
            else => Init;
            Rebooting + every(back_off(*retries, link.xid)) if *retries < 1 do {
                *retries += 1;
                link.answer(Kind::Request, *address, None);
            };
            else => Init;

            Probing + after(1s) => Configured;
            Probing + InUse => Init { wait: 10s } do {
                link.answer(Kind::Decline, lease.address, Some(lease.server));
            };

            // An endless lease has `None` for all three lengths, and so no timers.
            #[fsm(timer = renewal)]
            Configured + after(lease.renewal)   => Renewing;
            #[fsm(timer = rebinding)]
            Configured + after(lease.rebinding) => Rebinding;
            #[fsm(timer = expiry)]
            Leased     + after(lease.expiry)    => Init;

            Renewing + every(half(time_left!(rebinding)))
                do { link.extend(lease, Some(lease.server)); };
            Rebinding + every(half(time_left!(expiry))) do { link.extend(lease, None); };
            Extending + Nak                             => Init;
            Extending + Ack(extended) => Bound do {
                *lease = extended.aged(elapsed!());
                restart!(renewal);
                restart!(rebinding);
                restart!(expiry);
            };

            Leased + Stop => Stopped do { link.release(lease); };
            _      + Stop => Stopped;
        }
        checks {
            // Every wait for the network times out.
            times_out(Init);
            times_out(Selecting);
            times_out(Requesting);
            times_out(Rebooting);
            times_out(Probing);
            times_out(Bound);
            times_out(Renewing);
            times_out(Rebinding);
            // No lease outlasts its time.
            times_out(Leased);
            // Until it is stopped, the client can always get an address.
            can_always_reach(Bound | Stopped);
        }
    }
}

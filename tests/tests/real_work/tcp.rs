//! The connection states of TCP, after figure 5 and section 3.10 of RFC 9293. Segments arrive in
//! order here, so only our own SYN and FIN are tracked.

use std::time::Duration;

use fsm_runtime::{Outcome, Wake, fsm};

/// The maximum segment lifetime.
const MSL: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Flags {
    syn: bool,
    /// It acknowledges all that we have sent.
    ack: bool,
    fin: bool,
    rst: bool,
}

const NONE: Flags = Flags { syn: false, ack: false, fin: false, rst: false };
const SYN: Flags = Flags { syn: true, ..NONE };
const ACK: Flags = Flags { ack: true, ..NONE };
const SYN_ACK: Flags = Flags { ack: true, ..SYN };
const FIN: Flags = Flags { fin: true, ..NONE };
const RST: Flags = Flags { rst: true, ..NONE };

#[derive(Default)]
struct Host {
    sent: Vec<Flags>,
    received: Vec<u8>,
}

fsm! {
    #[fsm(deny(all))]
    machine Tcp(host: &mut Host) {
        states {
            Closed,
            Listen,
            Connected {
                Opening {
                    timeout: Duration = 1s,
                    SynSent,
                    SynReceived { from_listen: bool },
                },
                Receiving { Established, FinWait1, FinWait2 },
                CloseWait,
                Closing,
                LastAck,
                TimeWait,
            },
        }
        events<'a> { PassiveOpen, ActiveOpen, Close, Abort, Segment(Flags, &'a [u8]) }
        transitions {
            Closed + PassiveOpen                          => Listen;
            Closed | Listen + ActiveOpen                  => SynSent do { host.sent.push(SYN); };
            Closed + Segment(Flags { rst: false, .. }, _) do { host.sent.push(RST); };
            Listen + Segment(SYN, _)
                => SynReceived { from_listen: true } do { host.sent.push(SYN_ACK); };
            Listen | SynSent + Close                      => Closed;

            SynSent     + Segment(SYN_ACK, _)       => Established do { host.sent.push(ACK); };
            SynSent + Segment(SYN, _)
                => SynReceived { from_listen: false } do { host.sent.push(SYN_ACK); };
            SynReceived + Segment(ACK | SYN_ACK, _) => Established;
            SynReceived + Segment(RST, _) if *from_listen => Listen;
            SynSent     + after(*timeout) => SynSent do { *timeout *= 2; host.sent.push(SYN); };
            SynReceived + every(*timeout) do { host.sent.push(SYN_ACK); };
            Opening     + after(3min)     => Closed;

            SynReceived | Established + Close => FinWait1 do { host.sent.push(FIN); };
            Established + Segment(Flags { fin: true, .. }, data)
                => CloseWait do { host.take(data); };
            FinWait1 + Segment(Flags { fin: true, ack: true, .. }, data)
                => TimeWait do { host.take(data); };
            FinWait1 + Segment(FIN, data)     => Closing do { host.take(data); };
            FinWait1 + Segment(ACK, data)     => FinWait2 do { host.received.extend(data); };
            FinWait2 + Segment(Flags { fin: true, .. }, data) => TimeWait do { host.take(data); };
            Receiving + Segment(Flags { rst: false, .. }, data @ [_, ..]) do { host.take(data); };
            CloseWait + Close                              => LastAck do { host.sent.push(FIN); };
            Closing + Segment(ACK, _)                      => TimeWait;
            LastAck + Segment(ACK, _)                      => Closed;
            FinWait1 | Closing | LastAck + every(1s)       do { host.sent.push(FIN); };
            TimeWait + Segment(Flags { fin: true, .. }, _) => TimeWait do { host.sent.push(ACK); };
            TimeWait + after(2 * MSL)                      => Closed;

            Connected + Segment(Flags { rst: true, .. }, _) => Closed;
            Connected + Abort                               => Closed do { host.sent.push(RST); };
        }
        checks {
            can_always_reach(Closed);
            can_always_reach(Established);
            never(Opening, Receiving);
        }
    }
}

impl Host {
    fn take(&mut self, data: &[u8]) {
        self.received.extend(data);
        self.sent.push(ACK);
    }
}

struct Peer {
    tcp: Tcp,
    host: Host,
}

impl Peer {
    fn new() -> Self {
        let mut host = Host::default();
        Self { tcp: Tcp::start(&mut host), host }
    }

    fn handle(&mut self, event: TcpEvent) -> Outcome {
        self.tcp.handle(event, &mut self.host)
    }
}

/// Carries segments both ways until the wire is quiet.
fn exchange(a: &mut Peer, b: &mut Peer) {
    while !(a.host.sent.is_empty() && b.host.sent.is_empty()) {
        let (to_b, to_a) = (std::mem::take(&mut a.host.sent), std::mem::take(&mut b.host.sent));
        for (peer, segments) in [(&mut *a, to_a), (&mut *b, to_b)] {
            peer.tcp.handle_all(
                segments.into_iter().map(|flags| TcpEvent::Segment(flags, &[])),
                &mut peer.host,
            );
        }
    }
}

fn connected(server_opens: TcpEvent) -> (Peer, Peer) {
    let (mut client, mut server) = (Peer::new(), Peer::new());
    server.handle(server_opens);
    client.handle(TcpEvent::ActiveOpen);
    exchange(&mut client, &mut server);
    assert!(client.tcp.is_in(TcpId::Established) && server.tcp.is_in(TcpId::Established));
    (client, server)
}

#[test]
fn opens_carries_borrowed_data_and_closes() {
    let (mut client, mut server) = connected(TcpEvent::PassiveOpen);
    let mut buffer = [0; 2];
    for bytes in [b"he", b"y!"] {
        buffer.copy_from_slice(bytes);
        server.handle(TcpEvent::Segment(ACK, &buffer));
    }
    assert_eq!(server.host.received, b"hey!");
    exchange(&mut client, &mut server);

    client.handle(TcpEvent::Close);
    exchange(&mut client, &mut server);
    assert!(client.tcp.is_in(TcpId::FinWait2) && server.tcp.is_in(TcpId::CloseWait));
    server.handle(TcpEvent::Close);
    exchange(&mut client, &mut server);
    assert!(client.tcp.is_in(TcpId::TimeWait) && server.tcp.is_in(TcpId::Closed));
    client.tcp.update(2 * MSL, &mut client.host);
    assert!(client.tcp.is_in(TcpId::Closed));
}

#[test]
fn opens_and_closes_from_both_ends_at_once() {
    let (mut a, mut b) = connected(TcpEvent::ActiveOpen);
    a.handle(TcpEvent::Close);
    b.handle(TcpEvent::Close);
    exchange(&mut a, &mut b);
    assert!(a.tcp.is_in(TcpId::TimeWait) && b.tcp.is_in(TcpId::TimeWait));

    a.tcp.update(MSL, &mut a.host);
    a.handle(TcpEvent::Segment(FIN, &[]));
    assert_eq!(a.tcp.next_wake(), Wake::After(2 * MSL));
}

#[test]
fn an_unanswered_syn_backs_off_and_gives_up() {
    let mut client = Peer::new();
    client.handle(TcpEvent::ActiveOpen);
    let mut waits = Vec::new();
    while let Wake::After(wait) = client.tcp.next_wake() {
        waits.push(wait.as_secs());
        client.tcp.update(wait, &mut client.host);
    }
    assert_eq!(waits, [1, 2, 4, 8, 16, 32, 64, 53]);
    assert_eq!(client.host.sent, [SYN; 8]);
    assert!(client.tcp.is_in(TcpId::Closed));
}

#[test]
fn a_reset_during_a_passive_open_goes_back_to_listening() {
    let mut server = Peer::new();
    for event in [TcpEvent::PassiveOpen, TcpEvent::Segment(SYN, &[]), TcpEvent::Segment(RST, &[])] {
        assert_eq!(server.handle(event), Outcome::Transitioned);
    }
    assert!(server.tcp.is_in(TcpId::Listen));
}

//! The client in simulated time, and once over real sockets.

use super::*;
use crate::message::{FOREVER, Kind};
use crate::server::{ADDRESS, answer};

struct Host {
    client: Client,
    link: Link,
    seconds: u32,
    /// Every command so far, with the second in which it came.
    log: Vec<(u32, Command)>,
}

impl Host {
    fn new(remembered: Option<Ipv4Addr>) -> Self {
        let mut link = Link::new([2; 6], 7);
        Self { client: Client::start(remembered, &mut link), link, seconds: 0, log: Vec::new() }
    }

    /// Lets time pass, with a server that grants leases of this length, or with none.
    fn run(&mut self, seconds: u32, lease: Option<u32>) {
        for _ in 0..seconds {
            while !self.link.commands.is_empty() {
                let command = self.link.commands.remove(0);
                self.log.push((self.seconds, command));
                if let Command::Send(message, _) = command
                    && let Some(reply) = lease.and_then(|lease| answer(&message, lease))
                    && let Some(event) = self.link.receive(&reply)
                {
                    self.client.handle(event, &mut self.link);
                }
            }
            self.client.update(Duration::from_secs(1), &mut self.link);
            self.seconds += 1;
        }
    }

    fn times_of(&self, kind: Kind) -> Vec<u32> {
        let is_it = |command| matches!(command, Command::Send(message, _) if message.kind == kind);
        self.log.iter().filter(|(_, command)| is_it(*command)).map(|&(time, _)| time).collect()
    }
}

#[test]
fn discovery_backs_off() {
    let mut host = Host::new(None);
    host.run(100, None);
    let times = host.times_of(Kind::Discover);
    assert_eq!(times.len(), 5);
    for (pair, expected) in times.windows(2).zip([4, 8, 16, 32]) {
        assert!((pair[1] - pair[0]).abs_diff(expected) <= 1, "{times:?}");
    }
}

#[test]
fn a_lease_is_renewed_without_letting_go_of_the_address() {
    let mut host = Host::new(Some(ADDRESS));
    host.run(1000, Some(600));
    assert_eq!(host.times_of(Kind::Request), [0, 301, 601, 901]);
    assert!(host.log.iter().all(|(_, command)| *command != Command::Unconfigure));
}

#[test]
fn a_lease_ends_on_time_when_no_server_answers() {
    let mut host = Host::new(Some(ADDRESS));
    host.run(1, Some(600));
    host.run(600, None);
    assert_eq!(host.times_of(Kind::Request), [0, 301, 414, 474, 526, 586]);
    assert_eq!(host.log.last(), Some(&(600, Command::Unconfigure)));
}

#[test]
fn an_endless_lease_needs_no_timer() {
    let mut host = Host::new(None);
    host.run(15, Some(FOREVER));
    assert_eq!(host.client.lease().map(|lease| lease.address), Some(ADDRESS));
    assert_eq!(host.client.next_wake(), fsm_runtime::Wake::Never);
}

#[test]
fn an_address_in_use_is_declined() {
    let Host { mut client, mut link, .. } = Host::new(Some(ADDRESS));
    let Some(Command::Send(request, _)) = link.commands.pop() else { panic!("no request") };
    client.handle(link.receive(&answer(&request, 600).unwrap()).unwrap(), &mut link);
    client.handle(ClientEvent::InUse, &mut link);
    assert!(
        matches!(link.commands[..], [Command::Probe(ADDRESS), Command::Send(sent, None)] if sent.kind == Kind::Decline)
    );
    assert_eq!(client.next_wake(), fsm_runtime::Wake::After(Duration::from_secs(10)));
}

#[test]
fn a_message_survives_its_bytes_and_no_cut_panics() {
    let offer = answer(&Message::new(Kind::Discover, 5, [2; 6]), 600).unwrap();
    let bytes = offer.to_bytes();
    assert_eq!(Message::from_bytes(&bytes), Some(offer));
    let leases = (0..bytes.len() - 1).filter_map(|end| Message::from_bytes(&bytes[..end])?.lease());
    assert_eq!(leases.count(), 0);
}

#[tokio::test]
async fn it_gets_an_address_over_sockets_that_lose_packets() {
    let states = run(&[1, 3], 1).await.unwrap();
    assert!(
        states.ends_with(&[ClientId::Probing, ClientId::Bound, ClientId::Stopped]),
        "{states:?}"
    );
}

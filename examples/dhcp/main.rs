//! A DHCP client under tokio, against a server of its own on loopback that loses packets.
//!
//! The machine is in `client.rs`. Its clock runs fast here, so that a lease passes in seconds.

mod client;
mod message;
mod server;
#[cfg(test)]
mod tests;

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use fsm_runtime::Machine;
use tokio::net::UdpSocket;
use tokio::time::{Instant, timeout};

use crate::client::{Client, ClientEvent, ClientId, ClientTimer, Command, Link};
use crate::message::Message;

/// How many seconds pass for the client in a real one.
const SPEED: u32 = 200;

/// The packets that never reach the server. The run of four outlasts the renewal.
const LOST: [u32; 6] = [1, 3, 5, 6, 7, 8];

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    run(&LOST, 3).await.map(drop)
}

/// Runs the client until it has been bound so many times, and gives the states that it went through.
async fn run(lost: &'static [u32], bindings: usize) -> io::Result<Vec<ClientId>> {
    let server = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    socket.connect(server.local_addr()?).await?;
    tokio::spawn(server::serve(server, lost));

    let link = &mut Link::new([2, 0, 0, 0, 0, 1], 1);
    // The server will refuse this address from another network.
    let mut client = Client::start(Some(Ipv4Addr::new(198, 51, 100, 9)), link);
    let (start, mut states) = (Instant::now(), Vec::new());
    let (mut last, mut buffer) = (start, [0; 576]);
    loop {
        let say = |line: String| println!("{:4} s  {line}", ((last - start) * SPEED).as_secs());
        if states.last() != Some(&client.leaf()) {
            states.push(client.leaf());
            let left = client.time_left(ClientTimer::Expiry);
            let note = left.map(|left| format!(", with {} s of the lease left", left.as_secs()));
            say(format!("{}{}", client.leaf(), note.unwrap_or_default()));
        }
        // A lease runs on through a stall, but the retransmissions that it missed are sent only once.
        link.commands.dedup();
        for command in link.commands.drain(..) {
            match command {
                // On loopback, everyone is the one server.
                Command::Send(message, to) => {
                    say(format!("    {:?} to {}", message.kind, to.unwrap_or(Ipv4Addr::BROADCAST)));
                    socket.send(&message.to_bytes()).await?;
                }
                command => say(format!("    {command:?}")),
            }
        }
        if client.is_finished() {
            return Ok(states);
        } else if states.iter().filter(|&&state| state == ClientId::Bound).count() == bindings {
            client.handle(ClientEvent::Stop, link);
            continue;
        }

        let patience = client.next_wake().sleep_time(Duration::ZERO).unwrap_or(Duration::MAX);
        let received = timeout(patience / SPEED, socket.recv(&mut buffer)).await;
        let now = Instant::now();
        client.update((now - last) * SPEED, link);
        last = now;
        if let Ok(length) = received
            && let Some(message) = Message::from_bytes(&buffer[..length?])
            && let Some(event) = link.receive(&message)
        {
            client.handle(event, link);
        }
    }
}

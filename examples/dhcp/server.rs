//! A server with one address to give, behind a network that loses packets.

use std::io;
use std::net::Ipv4Addr;

use tokio::net::UdpSocket;

use crate::message::{Kind, Message};

pub const SERVER: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
pub const ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 17);

/// The answer to a client's message, if it has one.
pub fn answer(message: &Message, lease_seconds: u32) -> Option<Message> {
    let kind = match message.kind {
        Kind::Discover => Kind::Offer,
        Kind::Request if message.requested.unwrap_or(message.client) == ADDRESS => Kind::Ack,
        Kind::Request => Kind::Nak,
        _ => return None,
    };
    let answer =
        Message { server: Some(SERVER), ..Message::new(kind, message.xid, message.hardware) };
    Some(match kind {
        Kind::Nak => answer,
        _ => Message { yours: ADDRESS, lease_seconds: Some(lease_seconds), ..answer },
    })
}

/// Grants leases of ten minutes. It never sees the packets whose numbers are `lost`.
pub async fn serve(socket: UdpSocket, lost: &[u32]) -> io::Result<()> {
    let mut buffer = [0; 576];
    for number in 0.. {
        let (length, client) = socket.recv_from(&mut buffer).await?;
        let message = Message::from_bytes(&buffer[..length]).filter(|_| !lost.contains(&number));
        if let Some(answer) = message.and_then(|message| answer(&message, 600)) {
            socket.send_to(&answer.to_bytes(), client).await?;
        }
    }
    Ok(())
}

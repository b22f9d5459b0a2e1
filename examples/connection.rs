//! An async machine under tokio: a client that reconnects, and backs off while that fails.
//!
//! Nothing interrupts an `.await` inside a machine, so the long waits (to connect, to read) are
//! outside it and come back as events. The loop sleeps until one comes, or until `next_wake()`.

use std::future::pending;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use fsm_runtime::fsm;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::{Instant, sleep, timeout};

const PONGS_WANTED: u32 = 5;
const MOST_RETRIES: u32 = 6;

fn back_off(retries: u32) -> Duration {
    (Duration::from_millis(100) * 2_u32.pow(retries)).min(Duration::from_secs(2))
}

fsm! {
    /// Pings a server until it has had enough answers.
    #[fsm(deny(all))]
    async machine Client(visited: &mut Vec<ClientId>) {
        states {
            pongs: u32 = 0,
            retries: u32 = 0,
            Connecting,
            // Leaving the state drops the socket, which closes it.
            Online { socket: TcpStream, Listening },
            BackingOff { enter { println!("    next try in {:?}", back_off(*retries)); } },
            final Done,
            final GaveUp,
        }
        events { Connected(TcpStream), Pong, Lost(io::Error) }
        transitions {
            Connecting + Connected(socket) => Online { socket };
            Online + every(100ms) do {
                if let Err(error) = socket.write_u8(b'p').await {
                    raise!(Lost(error));
                }
            };
            Listening + Pong if *pongs + 1 == PONGS_WANTED => Done;
            // Entering `Listening` again restarts its timeout, and leaves the pings alone.
            Listening + Pong => Listening do { *pongs += 1; *retries = 0; };

            Connecting | Listening + after(1s) do { raise!(Lost(ErrorKind::TimedOut.into())); };
            Connecting | Online + Lost(_) if *retries == MOST_RETRIES => GaveUp;
            Connecting | Online + Lost(error)      => BackingOff do { println!("    {error}"); };
            BackingOff + after(back_off(*retries)) => Connecting do { *retries += 1; };
        }
        observe {
            transition(source, target) {
                println!("{source} -> {target}");
                visited.push(target);
            }
        }
    }
}

/// Waits for what the network has to say in this state. It is safe to cancel.
async fn next_event(state: &ClientState, server: SocketAddr) -> io::Result<ClientEvent> {
    match state {
        ClientState::Connecting => TcpStream::connect(server).await.map(ClientEvent::Connected),
        ClientState::Online { socket, .. } => loop {
            socket.readable().await?;
            match socket.try_read(&mut [0]) {
                Ok(0) => return Err(io::Error::other("the server hung up")),
                Ok(_) => return Ok(ClientEvent::Pong),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        },
        _ => pending().await,
    }
}

/// Runs a client to its end, and returns the states that it went through.
async fn run_client(server: SocketAddr) -> Vec<ClientId> {
    let mut visited = Vec::new();
    let mut client = Client::start(&mut visited).await;
    let mut last = Instant::now();
    while !client.is_finished() {
        let wait = client.next_wake().sleep_time(Duration::from_millis(10));
        let wait = wait.unwrap_or(Duration::MAX);
        let event = timeout(wait, next_event(client.state(), server)).await;

        // Time first: the timers that the event starts must not be charged for the wait before it.
        let now = Instant::now();
        client.update(now - last, &mut visited).await;
        last = now;
        if let Ok(event) = event {
            let event = event.unwrap_or_else(ClientEvent::Lost);
            client.handle(event, &mut visited).await;
        }
    }
    visited
}

/// Starts a server on loopback that is slow to come up, and hangs up after every third pong.
fn spawn_flaky_server() -> io::Result<SocketAddr> {
    let socket = TcpSocket::new_v4()?;
    socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let address = socket.local_addr()?;
    tokio::spawn(serve(socket));
    Ok(address)
}

async fn serve(socket: TcpSocket) -> io::Result<()> {
    sleep(Duration::from_millis(500)).await;
    let listener = socket.listen(8)?;
    loop {
        let (client, _) = listener.accept().await?;
        let (pings, mut pongs) = client.into_split();
        tokio::spawn(async move { tokio::io::copy(&mut pings.take(3), &mut pongs).await });
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    run_client(spawn_flaky_server()?).await;
    Ok(())
}

#[cfg(test)]
mod tests {
    use fsm_runtime::Wake;

    use super::ClientId::*;
    use super::*;

    #[tokio::test]
    async fn it_outlasts_a_late_start_and_a_hang_up() {
        let client = tokio::spawn(run_client(spawn_flaky_server().unwrap()));
        let visited = client.await.unwrap();
        assert_eq!(visited[..2], [BackingOff, Connecting]);
        assert!(visited.iter().filter(|&&state| state == Online).count() >= 2);
        assert_eq!(visited.last(), Some(&Done));
    }

    #[tokio::test]
    async fn the_wait_doubles_up_to_a_limit_and_then_it_gives_up() {
        let visited = &mut Vec::new();
        let mut client = Client::start(visited).await;
        for wait in [100, 200, 400, 800, 1600, 2000].map(Duration::from_millis) {
            client.update(Duration::from_secs(1), visited).await;
            assert!(client.is_in(BackingOff));
            assert_eq!(client.next_wake(), Wake::After(wait));
            client.update(wait, visited).await;
        }
        client.update(Duration::from_secs(1), visited).await;
        assert!(client.is_in(GaveUp));
    }
}

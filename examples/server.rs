//! A server keeps two replicas in step over loopback, from its feed alone.
//!
//! Water runs out of a broken tank all the while, and the second replica joins in the middle of
//! that. The replicas run no machine: they only apply what they are sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use examples::blocks::{Blocks, Chest, ChestEvent, Item};
use voxel::{BlockId, Bounds, Delta, IVec3, Properties, Registry, ReplicaFeed, World, ivec3};

const FRAME: Duration = Duration::from_millis(50);
const FRAMES: u32 = 80;
/// The frame in which each client connects.
const ARRIVALS: [u32; 2] = [0, 20];

fn main() -> Result<()> {
    show(&mut io::stdout())
}

/// The server's end of one connection.
struct Client {
    socket: TcpStream,
    feed: ReplicaFeed,
    bytes_sent: usize,
}

impl Client {
    /// Sends what has changed since the last frame: the length of a delta, and then its bytes.
    fn catch_up(&mut self, world: &mut World) -> Result<()> {
        if let Some(delta) = self.feed.read(world)? {
            let bytes = delta.encode()?;
            self.socket.write_all(&u32::try_from(bytes.len())?.to_le_bytes())?;
            self.socket.write_all(&bytes)?;
            self.bytes_sent += 4 + bytes.len();
        }
        Ok(())
    }
}

/// A client: follows a server until that hangs up.
fn follow(server: SocketAddr) -> Result<World> {
    // It needs the blocks for their looks only, and may number them as it likes.
    let registry = Registry::new();
    Blocks::register(&registry)?;
    let mut replica = World::replica(registry);
    let (mut socket, mut len) = (BufReader::new(TcpStream::connect(server)?), [0; 4]);
    while !socket.fill_buf()?.is_empty() {
        socket.read_exact(&mut len)?;
        let mut bytes = Vec::new();
        socket.by_ref().take(u32::from_le_bytes(len).into()).read_to_end(&mut bytes)?;
        replica.apply(&Delta::decode(&bytes, replica.registry())?)?;
    }
    Ok(replica)
}

/// A tank of water on a plain, and a chest with something in it.
fn build() -> Result<(World, Blocks)> {
    let registry = Registry::new();
    let stone = registry.add("stone", Properties::solid([125, 125, 125]))?;
    let blocks = Blocks::register(&registry)?;
    let mut world = World::new(registry);
    world.fill(Bounds::new([-24, -1, -24], [23, -1, 23]), stone)?;
    world.fill(Bounds::new([-3, 0, -3], [3, 3, 3]), stone)?;
    world.fill(Bounds::new([-2, 1, -2], [2, 3, 2]), blocks.water)?;
    world.set(ivec3(-9, 0, -9), blocks.chest)?;
    world.send(ivec3(-9, 0, -9), ChestEvent::Put(Item::Ingot));
    Ok((world, blocks))
}

fn show(out: &mut impl Write) -> Result<()> {
    let (mut world, blocks) = build()?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let (mut clients, mut threads) = (Vec::new(), Vec::new());

    world.set(ivec3(3, 2, 0), BlockId::AIR)?;
    for frame in 0..FRAMES {
        if ARRIVALS.contains(&frame) {
            threads.push(thread::spawn(move || follow(address)));
            let (socket, _) = listener.accept()?;
            clients.push(Client { socket, feed: world.replica_feed(), bytes_sent: 0 });
            let water = count(&world, blocks.water);
            writeln!(out, "frame {frame:2}: a replica joins, with {water} blocks of water")?;
        }
        world.update(FRAME);
        clients.iter_mut().try_for_each(|client| client.catch_up(&mut world))?;
    }
    writeln!(
        out,
        "frame {FRAMES}: the server has {} blocks of water",
        count(&world, blocks.water)
    )?;

    for (number, (client, thread)) in (1..).zip(clients.into_iter().zip(threads)) {
        drop(client.socket);
        let replica = thread.join().expect("a replica has panicked")?;
        ensure!(named_blocks(&replica).eq(named_blocks(&world)), "replica {number} differs");
        writeln!(
            out,
            "replica {number} has the same blocks after {} bytes, and sees into {} chests",
            client.bytes_sent,
            replica.tiles::<Chest>().count()
        )?;
    }
    Ok(())
}

/// How many blocks of one kind there are, in any state.
fn count(world: &World, kind: BlockId) -> usize {
    world.find(Bounds::WORLD, |block| world.registry().same_kind(block, kind)).len()
}

fn named_blocks(world: &World) -> impl Iterator<Item = (IVec3, &str)> {
    let blocks = world.find(Bounds::WORLD, |_| true).into_iter();
    blocks.map(|(pos, block)| (pos, world.registry().name(block)))
}

#[test]
fn both_replicas_end_like_the_server() -> Result<()> {
    let mut out = Vec::new();
    show(&mut out)?;
    let out = String::from_utf8(out)?;
    let water = out.lines().take(3).filter_map(|line| line.split(' ').nth_back(3)?.parse().ok());
    let water: Vec<u32> = water.collect();
    assert!(water[0] < water[1] && water[1] < water[2], "{out}");
    assert_eq!(out.matches("sees into 0 chests").count(), 2, "{out}");
    Ok(())
}

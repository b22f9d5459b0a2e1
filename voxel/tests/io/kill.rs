//! A process that is killed while it creates, recovers, saves or compacts a world.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use voxel::store::{Store, Values};
use voxel::{ChunkPos, Registry};

use crate::support::*;

const WORLD: &str = "VOXEL_TEST_WRITER_WORLD";
const CHUNKS: i32 = 6;

/// The child process. Save number `n` writes `n` to every chunk and to a value.
#[test]
#[ignore = "run by the test below"]
fn writer() {
    let Some(path) = env::var_os(WORLD) else {
        return;
    };
    let mut world = empty_world();
    let chunks = [2, 16].map(|kinds| noisy_chunk(world.registry(), kinds, 1));
    println!("\nstarted");
    let mut store = Store::open(path).unwrap();
    store.load_all(&mut world).unwrap();
    for save in store.value("save").unwrap().unwrap_or(0) + 1.. {
        for x in 0..CHUNKS {
            world
                .insert_chunk(ChunkPos::new(x, 0), chunks[(save + x) as usize % 2].clone())
                .unwrap();
            put(&mut world, [16 * x, 20, 0], &format!("save[n={save}]"));
        }
        store.save(&mut world, Values::new().with("save", &save)).unwrap();
        println!("saved {save}");
        if save % 8 == 0 {
            store.compact().unwrap();
        }
    }
}

/// The number of the save that the file holds, having checked that it is whole.
fn saved(path: &Path) -> i32 {
    if !path.exists() {
        return 0;
    }
    let (store, registry) = (Store::open_read_only(path).unwrap(), Registry::new());
    let save = store.value("save").unwrap().unwrap_or(0);
    assert_eq!(store.positions().unwrap().len(), if save == 0 { 0 } else { CHUNKS as usize });
    for pos in store.positions().unwrap() {
        let block = store.chunk(pos, &registry).unwrap().unwrap().get([0, 20, 0].into());
        assert_eq!(registry.name(block), format!("save[n={save}]"));
    }
    save
}

#[test]
fn two_hundred_kills_each_leave_the_last_completed_save() {
    let (scratch, mut dice) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let (path, copy) = (scratch.path("a"), scratch.path("copy"));
    let (mut last, mut step) = (0, Duration::from_millis(10));
    for round in 0..200 {
        if round % 20 == 0 {
            _ = fs::remove_file(&path);
            last = 0;
        }
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["kill::writer", "--exact", "--ignored", "--nocapture"])
            .env(WORLD, &path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        lines.find(|line| line == "started").expect("the writer failed");
        let mut reports = lines.filter_map(|line| line.strip_prefix("saved ")?.parse().ok());

        // Paced by the writer itself, so that kills fall all over a save on a disk of any speed.
        for _ in 0..round % 3 {
            let start = Instant::now();
            last = reports.next().expect("the writer failed");
            step = start.elapsed();
        }
        thread::sleep(step.mul_f32(1.5 * dice.f32()));
        assert!(child.try_wait().unwrap().is_none(), "the writer failed");
        child.kill().unwrap();
        child.wait().unwrap();
        last = reports.last().unwrap_or(last);

        // Checking a copy leaves the recovery to the next writer, which may be killed during it.
        let checked = if round % 2 == 0 && fs::copy(&path, &copy).is_ok() { &copy } else { &path };
        let found = saved(checked);
        // It may have died between a commit and its report.
        assert!(found == last || found == last + 1, "round {round}: save {found} after {last}");
        last = found;
    }
}

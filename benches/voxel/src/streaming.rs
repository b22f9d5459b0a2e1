//! Memory and the cost to the frame, over a long walk through new terrain.

use std::time::Instant;

use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Meadow, Terrain};
use voxel::{Registry, World, ivec3};

const BLOCKS: i32 = 100_000;

/// Run this first: it reads the whole process's memory, so as to see the workers' and zstd's too.
pub fn run() {
    if !harness::section("stream/walk") {
        return;
    }
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(Registry::new()));
    let terrain = Terrain::new(1, Meadow::new(world.registry()).unwrap());
    let store = Store::open(folder.path().join("world")).unwrap();
    let mut streamer = Streamer::new(&mut world, store, terrain).unwrap();
    let (mut frames, mut memory) = (Vec::with_capacity(BLOCKS as usize), Vec::new());
    for x in (0..BLOCKS).step_by(4) {
        let (viewers, start) = ([Viewer::new(ivec3(x, 0, 0), 8)], Instant::now());
        streamer.update(&mut world, viewers, Values::new).unwrap();
        frames.push(start.elapsed().as_secs_f32() * 1e6);
        // The walker waits for the land, or it would outrun the workers and see none of it.
        streamer.settle(&mut world, viewers).unwrap();
        if x % 100 == 0 {
            memory.extend(resident_megabytes());
        }
    }
    streamer.flush(&mut world, Values::new()).unwrap();

    harness::figure("chunks saved", streamer.store().positions().unwrap().len() as f64, "");
    frames.sort_by(f32::total_cmp);
    for (label, share) in [("update, median", 0.5), ("update, 99th percentile", 0.99)] {
        harness::figure(label, frames[(frames.len() as f64 * share) as usize].into(), "µs");
    }
    if memory.is_empty() {
        return println!("The memory of a process is read only on Linux.");
    }
    let peak = |blocks: usize| memory[..blocks / 100].iter().copied().fold(0.0, f64::max);
    harness::figure("peak memory after 20,000 blocks", peak(20_000), "MB");
    harness::at_most("after 100,000 against 20,000", peak(100_000) / peak(20_000), 1.1);
}

fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1e3)
}

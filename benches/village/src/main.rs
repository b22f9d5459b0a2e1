//! Times whole frames of the village without a window: blocks, senses, ways and machines, on one
//! thread. The target is real time, a frame in 1/60 s.

use std::time::Duration;

use cpu_time::ThreadTime;
use examples::village::{Population, Village, cell_of};
use voxel::terrain::{Meadow, Seed, Terrain};
use voxel::{Bounds, ivec3};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SEED: u64 = 1;
/// Until then, hardly anybody is hungry or tired.
const WARM_UP: Duration = Duration::from_secs(60);
const FRAMES: usize = 600;
const ROUNDS: usize = 3;
const HAMLET_SPACING: i32 = 144;

fn main() {
    let usual = Population::default();
    time("village/250", 1, usual);
    time("village/10000 in 40 hamlets", 40, usual);
    let throng = Population { villagers: 7_719, wanderers: 1_560, soldiers: 720 };
    time("village/10000 in one hamlet", 1, throng);
    harness::summary();
}

fn time(name: &str, hamlets: i32, population: Population) {
    if !harness::section(name) {
        return;
    }
    // Each round does the same work, so a frame's least time is the one with the least noise.
    let mut times = [Duration::MAX; FRAMES];
    let mut ends = Vec::new();
    let mut awake = 0;
    for _ in 0..ROUNDS {
        let mut village = settled(hamlets, population);
        village.update(WARM_UP, Default::default());
        for least in &mut times {
            let start = ThreadTime::now();
            village.update(FRAME, Default::default());
            *least = start.elapsed().min(*least);
        }
        let is_free = |place| !village.world().properties(cell_of(place)).solid;
        assert!(village.figures().all(|figure| is_free(figure.position)));
        ends.push(village.figures().collect::<Vec<_>>());
        awake = village.count_awake();
    }
    assert!(ends.iter().all(|end| *end == ends[0]), "the rounds differ");

    let millis = times.map(|time| time.as_secs_f64() * 1e3);
    let (mean, agents) = (millis.iter().sum::<f64>() / FRAMES as f64, ends[0].len() as f64);
    harness::figure("agents", agents, "");
    harness::figure("of which awake in the last frame", awake as f64, "");
    harness::figure("mean for each agent", mean * 1e6 / agents, "ns");
    let budget = FRAME.as_secs_f64() * 1e3;
    harness::at_most("mean frame, ms", mean, budget);
    harness::at_most("slowest frame, ms", millis.into_iter().fold(0.0, f64::max), budget);
}

fn settled(hamlets: i32, population: Population) -> Village {
    let mut village = Village::new();
    let terrain = Terrain::new(SEED, Meadow::new(village.world().registry()).unwrap());
    for hamlet in 0..hamlets {
        let (x, z) = (hamlet % 8 * HAMLET_SPACING, hamlet / 8 * HAMLET_SPACING);
        let site = ivec3(x, Meadow::ground_height(Seed::new(SEED), x, z) + 1, z);
        terrain.generate(village.world_mut(), Bounds::new(site, site).grown(63)).unwrap();
        village.found(site, population, SEED + hamlet as u64).unwrap();
    }
    village.world_mut().set_lit(true);
    village
}

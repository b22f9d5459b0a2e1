//! A `Crowd` beside a `Vec` in which every agent is updated every frame.

mod agents;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use agents::{Body, Habits, Npc, NpcEvent, peer};
use fsm_runtime::{AgentId, Crowd};
use harness::{Race, at_most, figure, heap_use, section};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SECONDS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(5));
const FEW_FRAMES: (Duration, Duration) = (Duration::from_millis(34), Duration::from_millis(100));
const HALF_ASLEEP: Habits = Habits { rests: 15, stay: SECONDS };
const MILLION: usize = 1_000_000;

type Npcs<const HEAVY: bool> = Crowd<Npc, Body<HEAVY>>;

type Clock = fn() -> Duration;

/// These rounds are too long to fit between a busy machine's other work, which this leaves out.
fn thread_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn races() {
    for count in [100_000, MILLION] {
        let habits = |rests, stay| Habits { rests, stay };
        frames::<false>("90%_asleep", count, habits(27, SECONDS), 2.0);
        frames::<false>("half_asleep", count, HALF_ASLEEP, 3.0);
        frames::<false>("none_asleep", count, habits(0, SECONDS), 2.0);
        frames::<false>("restless", count, habits(0, FEW_FRAMES), 0.8);
        frames::<false>("restless_half_asleep", count, habits(15, FEW_FRAMES), 1.0);
        frames::<true>("heavy", count, habits(0, SECONDS), 0.8);
    }
    second_core::<false>("light");
    second_core::<true>("heavy");
    visits("data", |_, body| body.push());
    visits("same_state", |npc, body| _ = npc.handle(NpcEvent::Whisper, body, &HALF_ASLEEP));
    visits("new_state", |npc, body| _ = npc.handle(NpcEvent::Shuffle, body, &HALF_ASLEEP));
    worst_frame();
    single_agents();
}

fn agents<const HEAVY: bool>(
    count: usize,
    habits: Habits,
) -> impl Iterator<Item = (Npc, Body<HEAVY>)> {
    (0..count).map(Body::new).map(move |mut body| (Npc::start(&mut body, &habits), body))
}

fn update<const HEAVY: bool>(crowd: &mut Npcs<HEAVY>, habits: &Habits) {
    crowd.update(FRAME, |npc, body, dt| {
        npc.update(dt, body, habits);
    });
}

fn checksum<'a, const HEAVY: bool>(bodies: impl Iterator<Item = &'a Body<HEAVY>>) -> u64 {
    bodies.map(Body::checksum).sum()
}

/// A round is this many frames, so that it holds a fair share of every kind.
const FRAMES: usize = 4;

/// A contender whose agents live on from round to round. They first run until all have left
/// their initial state.
fn rounds<T>(
    mut agents: T,
    habits: Habits,
    clock: Clock,
    frame: impl Fn(&mut T),
    checksum: impl Fn(&T) -> u64,
) -> impl FnMut() -> (Duration, u64) {
    for _ in 0..=habits.stay.1.div_duration_f32(FRAME) as u32 {
        frame(&mut agents);
    }
    move || {
        let start = clock();
        (0..FRAMES).for_each(|_| frame(&mut agents));
        (clock() - start, checksum(&agents))
    }
}

fn crowd_rounds<const HEAVY: bool>(
    count: usize,
    habits: Habits,
    clock: Clock,
    frame: impl Fn(&mut Npcs<HEAVY>, &Habits),
) -> impl FnMut() -> (Duration, u64) {
    let sum = |crowd: &Npcs<HEAVY>| checksum(crowd.iter().map(|(.., body)| body));
    rounds(agents(count, habits).collect(), habits, clock, move |crowd| frame(crowd, &habits), sum)
}

fn frames<const HEAVY: bool>(name: &str, count: usize, habits: Habits, target: f64) {
    let Some(race) = Race::named(&format!("crowd/update/{name}/{count}")) else {
        return;
    };
    let statig = rounds(
        Vec::from_iter(
            (0..count).map(|number| peer::Npc::<HEAVY>::start(Body::new(number), &habits)),
        ),
        habits,
        thread_time,
        |agents| {
            let tick = peer::Tick::new(FRAME, habits);
            agents.iter_mut().for_each(|agent| agent.handle(&tick));
        },
        |agents| checksum(agents.iter().map(|agent| &agent.body)),
    );
    let plain = rounds(
        Vec::from_iter(agents::<HEAVY>(count, habits)),
        habits,
        thread_time,
        |agents| {
            for (npc, body) in agents {
                npc.update(FRAME, body, &habits);
            }
        },
        |agents| checksum(agents.iter().map(|(_, body)| body)),
    );
    race.per(count * FRAMES, "agent")
        .entry_timed("Crowd", crowd_rounds::<HEAVY>(count, habits, thread_time, update))
        .entry_timed("Vec of statig", statig)
        .entry_timed("Vec of fsm", plain)
        .target("Vec of statig", target)
        .run();
}

fn second_core<const HEAVY: bool>(name: &str) {
    let Some(race) = Race::named(&format!("crowd/par_update/{name}")) else {
        return;
    };
    let parallel = crowd_rounds::<HEAVY>(MILLION, HALF_ASLEEP, wall_time, |crowd, habits| {
        crowd.par_update(FRAME, |npc, body, dt| {
            npc.update(dt, body, habits);
        });
    });
    race.per(MILLION * FRAMES, "agent")
        .entry_timed("par_update", parallel)
        .entry_timed("update", crowd_rounds::<HEAVY>(MILLION, HALF_ASLEEP, wall_time, update))
        .run();
}

/// `with_each` on a million agents, of which half sleep. A frame passes between two visits.
fn visits(name: &str, visit: impl Fn(&mut Npc, &mut Body<false>) + Copy) {
    let Some(race) = Race::named(&format!("crowd/with_each/{name}")) else {
        return;
    };
    let pass = |npc: &mut Npc, body: &mut _, dt| _ = npc.update(dt, body, &HALF_ASLEEP);
    let mut crowd: Npcs<false> = agents(MILLION, HALF_ASLEEP).collect();
    let mut plain = Vec::from_iter(agents::<false>(MILLION, HALF_ASLEEP));
    crowd.update(SECONDS.1, pass);
    plain.iter_mut().for_each(|(npc, body)| pass(npc, body, SECONDS.1));
    race.per(MILLION, "agent")
        .entry_timed("Crowd", || {
            crowd.update(FRAME, pass);
            let start = thread_time();
            crowd.with_each(|_, npc, body| visit(npc, body));
            (thread_time() - start, checksum(crowd.iter().map(|(.., body)| body)))
        })
        .entry_timed("Vec of fsm", || {
            plain.iter_mut().for_each(|(npc, body)| pass(npc, body, FRAME));
            let start = thread_time();
            plain.iter_mut().for_each(|(npc, body)| visit(npc, body));
            (thread_time() - start, checksum(plain.iter().map(|(_, body)| body)))
        })
        .target("Vec of fsm", 0.5)
        .run();
}

/// Every run does the same work in its nth frame, so a frame's least time is free of noise.
fn worst_frame() {
    if !section("crowd/worst_frame") {
        return;
    }
    let mut frames = [Duration::MAX; 900];
    let mut run = || {
        let mut crowd: Npcs<false> = agents(MILLION, HALF_ASLEEP).collect();
        for frame in &mut frames {
            let start = thread_time();
            update(&mut crowd, &HALF_ASLEEP);
            *frame = (thread_time() - start).min(*frame);
        }
        crowd
    };
    let [.., heap] = [(); 3].map(|()| heap_use(&mut run).1);
    let millis = frames.map(|frame| frame.as_secs_f64() * 1e3);
    figure("mean frame", millis.iter().sum::<f64>() / millis.len() as f64, "ms");
    figure("worst frame", millis.into_iter().fold(0.0, f64::max), "ms");
    figure("machine and data", size_of::<(Npc, Body<false>)>() as f64, "bytes/agent");
    at_most("heap at the end, bytes/agent", heap.bytes as f64 / MILLION as f64, 72.0);
    at_most("heap at its peak, bytes/agent", heap.peak as f64 / MILLION as f64, 88.0);
}

/// Calls on the agents of a million, in random order.
fn single_agents() {
    if !section("crowd/single_agents") {
        return;
    }
    let mut best = [f64::MAX; 5];
    for _ in 0..5 {
        let mut crowd = Npcs::<false>::new();
        let mut ids = Vec::with_capacity(MILLION);
        let insert = nanos_each(agents(MILLION, HALF_ASLEEP).collect(), |(npc, body)| {
            ids.push(crowd.insert(npc, body))
        });
        crowd.update(SECONDS.1, |npc, body, dt| {
            npc.update(dt, body, &HALF_ASLEEP);
        });
        fastrand::Rng::with_seed(2).shuffle(&mut ids);
        let call = |npc: &mut Npc, body: &mut _| npc.handle(NpcEvent::Call, body, &HALF_ASLEEP);
        let times = [
            insert,
            nanos_each(ids.clone(), |id: AgentId| crowd.get(id).unwrap().1.checksum()),
            nanos_each(ids.clone(), |id| crowd.with(id, |_, body| body.checksum())),
            nanos_each(ids.clone(), |id| crowd.with(id, call)),
            nanos_each(ids.clone(), |id| crowd.remove(id)),
        ];
        best = std::array::from_fn(|call| best[call].min(times[call]));
    }
    let calls = ["insert", "get", "with, same state", "with, new state", "remove"];
    for (call, time) in calls.into_iter().zip(best) {
        figure(call, time, "ns");
    }
}

fn nanos_each<T, R>(inputs: Vec<T>, mut call: impl FnMut(T) -> R) -> f64 {
    let (start, count) = (thread_time(), inputs.len());
    for input in inputs {
        std::hint::black_box(call(input));
    }
    (thread_time() - start).as_nanos() as f64 / count as f64
}

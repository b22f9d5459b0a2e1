//! Which parts of the language a random machine uses.

use fastrand::Rng;

/// Most machines lack each feature, so that the others get a turn.
#[derive(Clone, Copy)]
pub struct Features {
    pub can_fail: bool,
    pub is_async: bool,
    pub has_ticks: bool,
    pub has_can: bool,
    pub has_crowd: bool,
    pub format: Option<Format>,
    /// Every state has every hook but `update`, and every row an action.
    pub has_all_hooks: bool,
    pub has_observers: bool,
    pub has_regions: bool,
    pub has_dones: bool,
    pub has_fields: bool,
    pub has_inner_machines: bool,
    pub has_stacks: bool,
    pub has_raises: bool,
    pub has_defers: bool,
    pub has_timers: bool,
    pub has_conditions: bool,
    /// `#[fsm(queue = N)]`.
    pub has_inline_queues: bool,
    /// Its actions and `exit` hooks read `elapsed!()`.
    pub reads_clocks: bool,
    /// Its context has a `&mut`, which it lends to its inner machines.
    pub has_mut_context: bool,
    /// Every other inner machine is marked `own_events`.
    pub has_own_events: bool,
    pub has_start_in: bool,
    /// It has no regions, and so many rows for events that a table finds them.
    pub has_routes: bool,
    /// It has a state that no row leaves.
    pub has_trap: bool,
    /// It has a state that no row enters.
    pub has_orphan: bool,
}

/// What a machine is saved in.
#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Postcard,
}

impl Features {
    /// Most features are drawn by chance. The rare ones that a test cannot do without come with every
    /// so many seeds, so that any series of seeds has its share of them.
    pub fn new(seed: u64, rng: &mut Rng) -> Self {
        // These draws leave `rng` alone, so that a new feature does not change every seed's machine.
        let mut aside = rng.clone().fork();
        let mut also = |percent: u8| aside.u8(..100) < percent;
        let mut chance = |percent: u8| rng.u8(..100) < percent;
        let is_for_dropped_futures = seed % 9 == 4;
        let (can_fail, is_async) = (chance(30), chance(5) || is_for_dropped_futures);
        let mut features = Self {
            can_fail,
            is_async,
            has_ticks: chance(15),
            has_can: !can_fail && !is_async && chance(30),
            has_crowd: !is_async && chance(15),
            format: chance(25).then(|| if chance(60) { Format::Json } else { Format::Postcard }),
            has_all_hooks: chance(75) || is_for_dropped_futures,
            has_observers: chance(30),
            has_regions: chance(65),
            has_dones: chance(50),
            has_fields: chance(50),
            has_inner_machines: chance(30),
            has_stacks: chance(50),
            has_raises: chance(50),
            has_defers: chance(30),
            has_timers: chance(55),
            has_conditions: chance(50),
            has_inline_queues: also(40),
            reads_clocks: also(25),
            has_mut_context: also(40),
            has_own_events: also(40),
            has_start_in: also(30),
            has_routes: also(42),
            has_trap: seed.is_multiple_of(8),
            has_orphan: seed % 2 == 1,
        };
        // Only the counterexamples of a machine without these can be replayed exactly.
        if seed.is_multiple_of(16) {
            features = Self {
                has_all_hooks: true,
                has_inner_machines: false,
                has_raises: false,
                has_defers: false,
                has_timers: false,
                ..features
            };
        }
        if seed % 19 == 3 {
            (features.format, features.has_stacks) = (Some(Format::Json), true);
        }
        // A clock makes the real search endless, and the claims need some that are complete.
        features.reads_clocks &= features.has_timers;
        // Large machines take the place of some with regions, for the same reason.
        features.has_routes &= features.has_regions;
        features.has_regions &= !features.has_routes;
        features
    }

    /// The features of a machine inside one that has these.
    pub fn inside(self, rng: &mut Rng) -> Self {
        Self {
            can_fail: self.can_fail && rng.u8(..3) == 0,
            is_async: self.is_async && rng.bool(),
            has_ticks: false,
            has_observers: false,
            has_regions: false,
            has_routes: false,
            has_inner_machines: false,
            has_trap: false,
            has_orphan: false,
            has_defers: self.has_defers && rng.bool(),
            ..self
        }
    }
}

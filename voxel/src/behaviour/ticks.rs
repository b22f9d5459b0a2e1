//! Time: updates, and random ticks.

use std::time::Duration;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::Message;
use crate::{BlockId, Section, Tile, World};

/// One update gives a block this many random ticks at most, on average, however long it is.
const MOST_TICKS_AT_ONCE: u128 = 64;

/// SplitMix64. It is saved with the world, so its numbers must be the same in every release.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn next_unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    fn hash(seed: u64, value: u64) -> u64 {
        Self(seed ^ value).next()
    }
}

impl World {
    /// Lets time pass: makes the changes that were waiting, and runs the tile entities that have
    /// work to do and the random ticks. Call it once a frame.
    ///
    /// Returns the tile entities whose blocks hooks have replaced since the last update.
    pub fn update(&mut self, dt: Duration) -> Vec<(IVec3, Tile)> {
        let before = self.activity.time;
        self.activity.time = before.saturating_add(dt);
        if !dt.is_zero() {
            self.note_time_passing();
        }
        self.update_tiles(dt);
        self.queue_random_ticks(before);
        self.activity.behind = false;
        self.settle();
        self.pack_some();
        std::mem::take(&mut self.activity.dropped)
    }

    /// The sum of all updates.
    pub fn time(&self) -> Duration {
        self.activity.time
    }

    /// Sets the seed of random ticks and of [`Site::random`](crate::Site::random). At first it is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.activity.seed = seed;
        self.activity.random = Random(seed);
    }

    /// Sets how long a block waits for a random tick, on average: at first a minute. With
    /// `Duration::MAX` there are none.
    pub fn set_random_tick_interval(&mut self, interval: Duration) {
        self.activity.tick_interval = interval;
    }

    #[inline]
    pub(crate) fn hears_random_ticks(&self, block: BlockId) -> bool {
        self.registry().role(block).is_some_and(|role| role.hears_random_ticks)
    }

    /// Time is cut into rounds, in each of which every section draws one block. The draw depends
    /// only on the seed, the round and the section, so not on the frame rate or on what is loaded.
    fn queue_random_ticks(&mut self, before: Duration) {
        let volume = Section::VOLUME as u128;
        let round_at = |time: Duration| {
            time.as_nanos() * volume / self.activity.tick_interval.as_nanos().max(1)
        };
        let end = round_at(self.activity.time);
        let start = round_at(before).max(end.saturating_sub(MOST_TICKS_AT_ONCE * volume));
        if start == end {
            return;
        }
        let (mut hits, mut barren) = (Vec::new(), Vec::new());
        for at in self.activity.ticking.iter() {
            let section = self.section(at);
            // Looking through the palette costs more than a draw, so it is done now and then.
            if start / 256 != end / 256 && !section.may_hold(|block| self.hears_random_ticks(block))
            {
                barren.push(at);
                continue;
            }
            let seed = at
                .to_array()
                .into_iter()
                .fold(self.activity.seed, |seed, along| Random::hash(seed, along as u64));
            for round in start..end {
                let pos = at * 16 + Section::position(Random::hash(seed, round as u64) as usize);
                if self.hears_random_ticks(section.get(pos)) {
                    hits.push((round, pos));
                }
            }
        }
        barren.into_iter().for_each(|at| self.activity.ticking.remove(at));
        hits.sort_by_key(|&(round, _)| round);
        for (_, pos) in hits {
            self.activity.tell(pos, pos, Message::RandomTick);
        }
    }
}

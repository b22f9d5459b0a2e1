//! Random ticks.

use std::ops::Range;
use std::time::Duration;

use glam::IVec3;

use super::mailbox::Notice;
use super::vtable::{Input, Target};
use crate::random::{Random, mix};
use crate::{BlockId, Section, World};

/// One update gives a block this many random ticks at most, on average, however long it is.
const MOST_TICKS_AT_ONCE: u128 = 64;

/// The ticks of this many rounds are drawn together, so a long update takes no more memory than one
/// of a few seconds.
const ROUNDS_IN_A_BATCH: u128 = 256;

impl World {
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
        self.registry().vtable(block).is_some_and(|vtable| vtable.hears_random_ticks)
    }

    /// Gives blocks the random ticks that fall between `before` and now.
    ///
    /// Time is cut into rounds, in each of which every section draws one block. The draw depends
    /// only on the seed, the round and the section, so not on the frame rate or on what is loaded.
    pub(super) fn run_random_ticks(&mut self, before: Duration, budget: &mut usize) {
        let volume = Section::VOLUME as u128;
        let round_at = |time: Duration| {
            time.as_nanos() * volume / self.activity.tick_interval.as_nanos().max(1)
        };
        let end = round_at(self.activity.time);
        let mut start = round_at(before).max(end.saturating_sub(MOST_TICKS_AT_ONCE * volume));
        while start < end {
            let rounds = start..end.min(start + ROUNDS_IN_A_BATCH);
            start = rounds.end;
            for (pos, drawn) in self.draw_ticks(rounds) {
                let is_still_there = |&block: &BlockId| self.registry().same_kind(block, drawn);
                if let Some(block) = self.running_block(pos).filter(is_still_there) {
                    let target = Target { pos, source: pos, block };
                    self.step_by_itself(target, Input::Notice(Notice::RandomTick), budget);
                }
            }
        }
    }

    /// The blocks that these rounds draw and that hear random ticks, in order.
    fn draw_ticks(&mut self, Range { start, end }: Range<u128>) -> Vec<(IVec3, BlockId)> {
        let (mut hits, mut barren) = (Vec::new(), Vec::new());
        for &at in &self.activity.ticking {
            if !self.is_running(at.chunk()) {
                continue;
            }
            let section = self.section(at);
            // Looking through the palette costs more than a draw, so it is done now and then.
            if start / 256 != end / 256 && !section.may_hold(|block| self.hears_random_ticks(block))
            {
                barren.push(at);
                continue;
            }
            let seed = [at.x, at.y, at.z]
                .into_iter()
                .fold(self.activity.seed, |seed, along| mix(seed ^ along as u64, 0));
            for round in start..end {
                let pos = at.origin() + Section::position(mix(seed ^ round as u64, 0) as usize);
                if self.hears_random_ticks(section.get(pos)) {
                    hits.push((round, pos, section.get(pos)));
                }
            }
        }
        barren.iter().for_each(|at| _ = self.activity.ticking.remove(at));
        hits.sort_by_key(|&(round, ..)| round);
        hits.into_iter().map(|(_, pos, block)| (pos, block)).collect()
    }
}

//! The latest transitions of agents and blocks, for the inspector.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use fsm_runtime::chart::Kind;
use glam::IVec3;
use serde::{Deserialize, Serialize};
use voxel::World;

const TRAIL_LENGTH: usize = 5;

/// A row led from one state to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    /// The world's time.
    pub at: Duration,
    /// The state that it left from.
    pub source: Cow<'static, str>,
    /// The state that it led to.
    pub target: Cow<'static, str>,
}

/// The latest few transitions of one machine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trail(VecDeque<Transition>);

impl Trail {
    pub fn record(&mut self, at: Duration, source: &'static str, target: &'static str) {
        let (source, target) = (source.into(), target.into());
        self.0.truncate(TRAIL_LENGTH - 1);
        self.0.push_front(Transition { at, source, target });
    }

    /// The newest comes first.
    pub fn to_vec(&self) -> Vec<Transition> {
        self.0.iter().cloned().collect()
    }
}

/// A stateful block is only an id, with no room for a trail. So the village watches each block that
/// somebody has touched or pointed at, and notes what changes.
#[derive(Default)]
pub struct Diary(BTreeMap<[i32; 3], Watched>);

struct Watched {
    leaves: Vec<&'static str>,
    trail: Trail,
}

impl Diary {
    pub fn watch(&mut self, world: &World, pos: IVec3) {
        if let Some(leaves) = leaves(world, pos) {
            let trail = Trail::default();
            self.0.entry(pos.into()).or_insert(Watched { leaves, trail });
        }
    }

    pub fn forget(&mut self, pos: IVec3) {
        self.0.remove(&pos.to_array());
    }

    pub fn catch_up(&mut self, world: &World) {
        self.0.retain(|&pos, watched| {
            let Some(leaves) = leaves(world, pos.into()) else {
                return false;
            };
            let pairs = watched.leaves.iter().zip(&leaves);
            for (old, new) in pairs.filter(|(old, new)| old != new) {
                watched.trail.record(world.time(), old, new);
            }
            watched.leaves = leaves;
            true
        });
    }

    pub fn trail(&self, pos: IVec3) -> Vec<Transition> {
        let watched = self.0.get(&pos.to_array());
        watched.map_or_else(Vec::new, |watched| watched.trail.to_vec())
    }
}

/// The active state of each region.
fn leaves(world: &World, pos: IVec3) -> Option<Vec<&'static str>> {
    let inspection = world.inspect(pos)?;
    let states = inspection.active.iter().map(|&state| inspection.chart.states[state]);
    let leaves = states.filter(|state| state.kind == Kind::Atomic);
    Some(leaves.map(|state| state.name).collect())
}

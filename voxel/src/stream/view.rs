//! Which chunks the viewers want.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Bounds, ChunkPos};

/// How many chunks past the radius one stays, so that pacing over a border loads nothing twice.
const MARGIN: i32 = 2;

/// Something around which chunks are kept in memory, such as a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Viewer {
    centre: ChunkPos,
    radius: u8,
}

impl Viewer {
    /// One that stands at this block, and wants the blocks of a disc of `radius` chunks around its
    /// own to [run](crate::World::is_running). One ring more is loaded for that.
    pub const fn new(position: IVec3, radius: u8) -> Self {
        Self { centre: ChunkPos::of(position), radius }
    }

    /// Each chunk in or beside a disc, with the square of its distance.
    fn disc(self, margin: i32) -> impl Iterator<Item = (ChunkPos, i32)> {
        let radius = i32::from(self.radius) + margin;
        let reach = IVec3::new(radius + 1, 0, radius + 1);
        let is_near = move |offset: &IVec3| {
            (offset - offset.signum()).length_squared() <= radius * (radius + 1)
        };
        let chunk = move |offset: IVec3| {
            let pos = ChunkPos::new(self.centre.x + offset.x, self.centre.z + offset.z);
            (pos, offset.length_squared())
        };
        let chunks = Bounds::new(-reach, reach).positions().filter(is_near).map(chunk);
        chunks.filter(|(pos, _)| pos.is_in_world())
    }
}

#[derive(Default)]
pub(super) struct View {
    viewers: Vec<Viewer>,
    /// The chunks in range of a viewer, nearest first.
    pub wanted: Vec<ChunkPos>,
    /// Those and the ones in the margin.
    pub kept: FxHashSet<ChunkPos>,
}

impl View {
    /// Follows the viewers, and says whether anything has changed.
    pub fn follow(&mut self, viewers: impl IntoIterator<Item = Viewer>) -> bool {
        let mut viewers: Vec<_> = viewers.into_iter().collect();
        viewers.sort_unstable();
        viewers.dedup();
        if viewers == self.viewers {
            return false;
        }
        let mut distances = FxHashMap::default();
        for (pos, distance) in viewers.iter().flat_map(|viewer| viewer.disc(0)) {
            let nearest = distances.entry(pos).or_insert(distance);
            *nearest = distance.min(*nearest);
        }
        let mut wanted: Vec<_> =
            distances.into_iter().map(|(pos, distance)| (distance, pos)).collect();
        wanted.sort_unstable();
        self.wanted = wanted.into_iter().map(|(_, pos)| pos).collect();
        self.kept =
            viewers.iter().flat_map(|viewer| viewer.disc(MARGIN)).map(|(pos, _)| pos).collect();
        self.viewers = viewers;
        true
    }
}

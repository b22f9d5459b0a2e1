//! What each block does to light.

use crate::shape::Cover;
use crate::{BlockId, Properties, Registry, Shape};

/// Light can enter it.
pub(super) const OPEN: u8 = 1;
/// Sky light cannot fall through it at full strength.
pub(super) const DIMS: u8 = 2;
/// Its shape stops light at some sides.
pub(super) const SHAPED: u8 = 4;
pub(super) const EMITS: u8 = 8;

/// A byte for each block of a registry: those flags, and above them the level that it emits.
#[derive(Default)]
pub(super) struct Optics(Vec<u8>);

impl Optics {
    #[inline]
    pub fn catch_up(&mut self, registry: &Registry) {
        for raw in self.0.len()..registry.len() {
            self.0.push(byte_of(registry.properties(BlockId(raw as u16))));
        }
    }

    #[inline(always)]
    pub fn flags(&self, block: BlockId) -> u8 {
        self.0[block.index()] & 15
    }

    #[inline]
    pub fn emission(&self, block: BlockId) -> usize {
        usize::from(self.0[block.index()] >> 4)
    }

    /// The part of one of its sides that a block's shape closes to light.
    pub fn cover(&self, registry: &Registry, block: BlockId, side: usize) -> Cover {
        match registry.properties(block).shape {
            Shape::Boxes(boxes) if self.flags(block) & SHAPED != 0 => boxes.cover(side),
            _ => Cover::NONE,
        }
    }
}

fn byte_of(properties: &Properties) -> u8 {
    let stops_light = properties.stops_light.unwrap_or_else(|| properties.is_drawn_opaque());
    let passage = match properties.shape {
        _ if !stops_light => OPEN,
        Shape::Boxes(boxes) if (0..6).all(|side| boxes.cover(side) == Cover::NONE) => OPEN,
        Shape::Boxes(_) => OPEN | SHAPED,
        _ => 0,
    };
    let dims = if properties.dims && passage != 0 { DIMS } else { 0 };
    let emits = if properties.emission > 0 { EMITS | properties.emission.min(15) << 4 } else { 0 };
    passage | dims | emits
}

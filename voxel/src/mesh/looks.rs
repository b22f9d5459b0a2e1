//! What the mesher needs to know of each block, in an array.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::buffers::Pass;
use crate::{BlockId, Registry, Shape};

/// A cube that hides its neighbours' faces.
pub(super) const OPAQUE: u8 = 1;
pub(super) const CUBE: u8 = 2;
/// Something to draw that is no cube.
pub(super) const MODEL: u8 = 4;
/// It has no face against a block that is drawn as the same one.
pub(super) const MERGES: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub flags: u8,
    /// If it is a cube.
    pub pass: Pass,
    /// Liquids of one colour are all drawn as the first of them, and so is the liquid around a
    /// waterlogged block.
    pub drawn_as: BlockId,
}

#[derive(Default)]
pub(super) struct Looks {
    registry: Weak<Registry>,
    looks: Vec<Look>,
    liquids: FxHashMap<[u8; 4], BlockId>,
    /// Each with the colour of its liquid, which may be registered after it.
    waterlogged: Vec<(BlockId, [u8; 4])>,
}

impl Looks {
    pub fn catch_up(&mut self, registry: &Arc<Registry>) {
        if self.registry.as_ptr() != Arc::as_ptr(registry) {
            *self = Self { registry: Arc::downgrade(registry), ..Self::default() };
        }
        if self.looks.len() < registry.len() {
            self.add_new_blocks(registry);
        }
    }

    fn add_new_blocks(&mut self, registry: &Registry) {
        for block in registry.ids().skip(self.looks.len()) {
            let properties = registry.properties(block);
            let liquid_around = properties.liquid_colour().filter(|_| !properties.is_liquid());
            self.waterlogged.extend(liquid_around.map(|colour| (block, colour)));
            let flags = match properties.shape {
                _ if liquid_around.is_some() => MODEL | MERGES,
                Shape::Invisible => 0,
                Shape::Cube if properties.cut_out => CUBE,
                Shape::Cube if properties.opaque => CUBE | OPAQUE,
                Shape::Cube => CUBE | MERGES,
                Shape::Liquid(_) => MODEL | MERGES,
                Shape::Plant | Shape::Boxes(_) => MODEL,
            };
            let drawn_as = match flags & MERGES != 0 && properties.is_liquid() {
                true => *self.liquids.entry(properties.colour).or_insert(block),
                false => block,
            };
            self.looks.push(Look {
                flags,
                pass: Pass::of(properties, properties.opaque),
                drawn_as,
            });
        }
        for (block, colour) in &self.waterlogged {
            self.looks[block.index()].drawn_as = *self.liquids.get(colour).unwrap_or(block);
        }
    }

    #[inline(always)]
    pub fn of(&self, block: BlockId) -> Look {
        self.looks[block.index()]
    }
}

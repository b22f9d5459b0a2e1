//! The built-in biome.

use std::ops::Range;

use glam::{IVec3, ivec3};

use super::{Biome, Canvas, Field, Seed};
use crate::{BlockId, Bounds, Error, Properties, Registry};

const HEIGHTS: Range<i32> = 0..128;
/// How far a tree's crown extends from its trunk.
const CROWN: i32 = 2;

/// Rolling grassland with crags, veins of ore, weeds and fruit trees.
#[derive(Clone, Debug)]
pub struct Meadow {
    /// What it paints with.
    pub blocks: MeadowBlocks,
    kept_out: Vec<Bounds>,
}

/// The blocks of a [`Meadow`], each registered under the name of its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field is the block of that name")]
#[non_exhaustive]
pub struct MeadowBlocks {
    pub stone: BlockId,
    pub ore: BlockId,
    pub dirt: BlockId,
    pub grass: BlockId,
    pub keep_out: BlockId,
    pub weed: BlockId,
    pub tall_weed: BlockId,
    pub log: BlockId,
    pub leaves: BlockId,
    pub apple: BlockId,
    pub orange: BlockId,
}

impl Meadow {
    /// Registers its blocks. One that the registry has already keeps its properties.
    ///
    /// # Errors
    /// If the registry is full.
    pub fn new(registry: &Registry) -> Result<Self, Error> {
        let block = |name, properties| registry.intern_with(name, || properties);
        let blocks = MeadowBlocks {
            stone: block("stone", Properties::solid([128, 128, 132]))?,
            ore: block("ore", Properties::solid([196, 150, 98]))?,
            dirt: block("dirt", Properties::solid([128, 92, 62]))?,
            grass: block("grass", Properties::solid([106, 168, 72]))?,
            keep_out: block("keep_out", Properties::EMPTY)?,
            weed: block("weed", Properties::plant([122, 182, 78]))?,
            tall_weed: block("tall_weed", Properties::plant([140, 178, 74]))?,
            log: block("log", Properties::solid([104, 76, 46]))?,
            leaves: block("leaves", Properties::solid([54, 118, 48]))?,
            apple: block("apple", Properties::solid([208, 44, 40]))?,
            orange: block("orange", Properties::solid([244, 150, 30]))?,
        };
        Ok(Self { blocks, kept_out: Vec::new() })
    }

    /// Reserves a box, as for a house. It is filled with the invisible block `keep_out`, the
    /// ground under it gets grass, and nothing grows into it.
    #[must_use]
    pub fn keep_out(mut self, bounds: Bounds) -> Self {
        self.kept_out.push(bounds);
        self
    }

    /// The Y of the highest ground in a column, before any box is kept out.
    pub fn ground_height(seed: Seed, x: i32, z: i32) -> i32 {
        land(seed).top(x, z).unwrap_or(HEIGHTS.start)
    }

    fn sow_weeds(&self, canvas: &mut Canvas, surface: &[IVec3]) {
        let (dice, lushness) =
            (canvas.seed().named("Weeds"), canvas.seed().noise("Lushness", 48.0));
        for &ground in surface {
            let roll = dice.at(ground).roll();
            let is_free = |height| canvas.get(ground + IVec3::Y * height) == Some(BlockId::AIR);
            if roll > 0.16 || !is_free(1) {
                continue;
            }
            let chance = 0.08 + 0.08 * lushness.over(ground.x, ground.z);
            if roll < chance / 5.0 && is_free(2) {
                canvas.fill(
                    Bounds::new(ground + IVec3::Y, ground + IVec3::Y * 2),
                    self.blocks.tall_weed,
                );
            } else if roll < chance {
                canvas.set(ground + IVec3::Y, self.blocks.weed);
            }
        }
    }

    fn plant_trees(&self, canvas: &mut Canvas, land: &mut Field) {
        let (trees, forest) = (canvas.seed().named("Trees"), canvas.seed().noise("Forest", 160.0));
        for spot in trees.spots(canvas.surroundings(CROWN as u16), 8) {
            if trees.at(spot).roll() < 0.22 + 0.4 * forest.over(spot.x, spot.z)
                && let Some(y) = land.top(spot.x, spot.z)
            {
                self.grow_tree(canvas, spot.with_y(y), trees.at(spot));
            }
        }
    }

    /// Decides from the seed alone, so that each chunk under the crown paints the same tree.
    fn grow_tree(&self, canvas: &mut Canvas, ground: IVec3, dice: Seed) {
        let MeadowBlocks { log, leaves, apple, orange, weed, tall_weed, .. } = self.blocks;
        let fork = ground + IVec3::Y * (4 + (dice.named("Height").roll() * 2.0) as i32);
        let whole = Bounds::new(ground - ivec3(CROWN, 0, CROWN), fork + CROWN);
        if self.kept_out.iter().any(|kept| kept.intersection(whole).is_some()) {
            return;
        }
        let fruit = if dice.named("Fruit").roll() < 0.5 { apple } else { orange };
        let mut grow = |pos, block| {
            let yields = |old: BlockId| {
                old.is_air()
                    || block == log && [weed, tall_weed, leaves, apple, orange].contains(&old)
            };
            if canvas.get(pos).is_some_and(yields) {
                canvas.set(pos, block);
            }
        };
        for offset in Bounds::new([-CROWN, 0, -CROWN], [CROWN; 3]).positions() {
            if offset.length_squared() <= CROWN * CROWN + 2 {
                grow(fork + offset, leaves);
                if offset.y == 0 && dice.at(offset).roll() < 0.12 {
                    grow(fork + offset - IVec3::Y, fruit);
                }
            }
        }
        Bounds::new(ground + IVec3::Y, fork).positions().for_each(|pos| grow(pos, log));
    }
}

impl Biome for Meadow {
    fn paint(&self, canvas: &mut Canvas) {
        let MeadowBlocks { stone, ore, dirt, grass, keep_out, .. } = self.blocks;
        let mut land = land(canvas.seed());
        canvas.replace(&mut land, BlockId::AIR, stone);
        canvas.replace(&mut veins(canvas.seed()), stone, ore);
        for &bounds in &self.kept_out {
            canvas.fill(bounds, keep_out);
        }
        let surface = canvas.cover(stone, &[BlockId::AIR, keep_out], &[grass, dirt, dirt, dirt]);
        self.sow_weeds(canvas, &surface);
        self.plant_trees(canvas, &mut land);
    }

    fn heights(&self) -> Range<i32> {
        HEIGHTS
    }
}

/// Hills, which "Terrain" pushes in and out by up to `relief` blocks: enough for overhangs in crags.
fn land(seed: Seed) -> Field<'static> {
    let (hills, crags) = (seed.noise("Hills", 256.0).octaves(3), seed.noise("Crags", 320.0));
    let terrain = std::rc::Rc::new(seed.noise("Terrain", 44.0).octaves(2));
    Field::new(HEIGHTS, move |x, z| {
        let ruggedness = (crags.over(x, z) - 0.3).max(0.0);
        let height = 60.0 + 12.0 * hills.over(x, z) + 24.0 * ruggedness;
        let (relief, terrain) = (1.5 + 44.0 * ruggedness, terrain.clone());
        move |y| {
            let depth = height - y as f32;
            // Far from the surface the noise cannot change the sign, here or at the next sample.
            let is_near = depth.abs() < relief + 4.0;
            if is_near { depth + relief * terrain.at(ivec3(x, y, z)) } else { depth }
        }
    })
}

fn veins(seed: Seed) -> Field<'static> {
    let vein = std::rc::Rc::new(seed.noise("Vein", 18.0));
    Field::new(4..44, move |x, z| {
        let vein = vein.clone();
        move |y| vein.at(ivec3(x, y, z)) - 0.55
    })
}

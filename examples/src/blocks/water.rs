//! Water that spreads, falls and drains. Only a block that has something to do keeps a timer.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, BlockId, Bounds, IVec3, Properties, Shape, Site, UpTo};

/// How full a block is. The highest level is a spring, which never runs dry.
pub type Level = UpTo<8>;

const LEVEL_SIDES: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];
/// The level of water that has more above it.
const FALLING: Level = Level::MAX.minus(1);

fsm! {
    /// Goes one block further four times a second, and one level lower with each step to the side.
    #[fsm(deny(all))]
    pub machine Water(site: &mut Site) {
        states {
            /// How full the block is.
            pub level: Level = Level::MAX,
            Still,
            Flowing,
        }
        #[derive(Serialize, Deserialize)]
        events { Disturbed }
        transitions {
            Still   + Disturbed if is_restless(site, *level) => Flowing;
            Flowing + after(250ms)                           => Still do { flow(site, level); };
        }
    }
}

impl Block for Water {
    type Event = WaterEvent;
    const ON_PLACE: Option<WaterEvent> = Some(WaterEvent::Disturbed);
    const ON_NEIGHBOUR: Option<WaterEvent> = Some(WaterEvent::Disturbed);

    fn concerns_neighbours(&self, before: &Self) -> bool {
        self.level != before.level
    }
}

impl Water {
    pub(crate) fn properties(&self) -> Properties {
        let shape = Shape::liquid(2 * self.level.get());
        Properties::liquid([58, 132, 206, 190]).with_shape(shape)
    }
}

fn is_restless(site: &Site, level: Level) -> bool {
    supply(site, level) != level || outlets(site, level).next().is_some()
}

fn flow(site: &mut Site, level: &mut Level) {
    *level = supply(site, *level);
    if *level == Level::ZERO {
        return site.set(site.pos(), BlockId::AIR);
    }
    let mut water = site.world().state::<Water>(site.pos()).expect("this block is water");
    for (pos, level) in outlets(site, *level) {
        water.level = level;
        site.set_state(pos, &water);
    }
}

/// The level that a block's neighbours keep it at.
fn supply(site: &Site, level: Level) -> Level {
    let level_at = |pos| Some(site.world().state::<Water>(pos)?.level);
    let from_side = |pos| level_at(pos).filter(|&level| spreads(site, pos, level));
    if level == Level::MAX {
        level
    } else if level_at(site.pos() + IVec3::Y).is_some() {
        FALLING
    } else {
        let sides = LEVEL_SIDES.into_iter().filter_map(|side| from_side(site.pos() + side));
        sides.max().unwrap_or_default().minus(1)
    }
}

/// The places of air that a block runs into, with the level that it gives them.
fn outlets<'w>(site: &Site<'w>, level: Level) -> impl Iterator<Item = (IVec3, Level)> + use<'w> {
    let (world, pos) = (site.world(), site.pos());
    let is_spreading = level.get() > 1 && spreads(site, pos, level);
    let sides = LEVEL_SIDES.map(|side| (pos + side, level.minus(1))).into_iter();
    let outlets = sides.filter(move |_| is_spreading).chain([(pos - IVec3::Y, FALLING)]);
    outlets.filter(move |&(pos, _)| world.get(pos).is_air() && Bounds::WORLD.contains(pos))
}

/// Whether water feeds the blocks beside it. Otherwise it only falls.
fn spreads(site: &Site, pos: IVec3, level: Level) -> bool {
    level == Level::MAX || site.world().properties(pos - IVec3::Y).solid
}

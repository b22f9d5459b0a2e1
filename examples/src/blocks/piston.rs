//! A piston, which pushes blocks with all that is in them.

use fsm_runtime::{Finite, fsm};
use serde::{Deserialize, Serialize};
use voxel::{Block, IVec3, Site};

use super::wire::powered;

/// The longest row that a piston moves.
const STRENGTH: i32 = 12;

/// The way that a piston pushes. A clipboard that is turned knows these words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Finite)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Facing {
    North,
    East,
    South,
    West,
    Up,
    Down,
}

fsm! {
    /// Shoves the row of blocks in front of it one step on, each time that its power comes.
    #[fsm(deny(all))]
    pub machine Piston(site: &mut Site) {
        states {
            /// The way that it pushes.
            pub facing: Facing = Facing::North,
            Retracted,
            Extended,
        }
        #[derive(Serialize, Deserialize)]
        events { LookAround }
        transitions {
            Retracted + LookAround if powered(site)  => Extended do { push(site, *facing); };
            Extended  + LookAround if !powered(site) => Retracted;
        }
    }
}

impl Block for Piston {
    type Event = PistonEvent;
    const ON_PLACE: Option<PistonEvent> = Some(PistonEvent::LookAround);
    const ON_NEIGHBOUR: Option<PistonEvent> = Some(PistonEvent::LookAround);
}

fn push(site: &mut Site, facing: Facing) {
    let steps = [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y];
    let (pos, step) = (site.pos(), steps[facing as usize]);
    let is_gap = |far: &i32| site.get(pos + step * far).is_some_and(|block| block.is_air());
    // The gap comes towards the piston, one block at a time. Where it cannot, nothing moves.
    let gap = (1..=STRENGTH + 1).find(is_gap).unwrap_or(0);
    (1..gap).rev().all(|far| site.move_block(pos + step * far, pos + step * (far + 1)));
}

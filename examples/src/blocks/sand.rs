//! Sand that falls through air and sinks in water.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, IVec3, Site};

fsm! {
    /// Changes places with whatever is under it and not solid, ten times a second.
    #[fsm(deny(all))]
    pub machine Sand(site: &mut Site) {
        states { Resting, Falling }
        #[derive(Serialize, Deserialize)]
        events { LookDown }
        transitions {
            Resting + LookDown if is_loose(site) => Falling;
            Falling + after(100ms) => Resting do {
                if is_loose(site) {
                    site.swap(site.pos(), site.pos() - IVec3::Y);
                }
            };
        }
    }
}

impl Block for Sand {
    type Event = SandEvent;
    // A block that was moved hears this too, and so falls on.
    const ON_PLACE: Option<SandEvent> = Some(SandEvent::LookDown);
    const ON_NEIGHBOUR: Option<SandEvent> = Some(SandEvent::LookDown);

    fn concerns_neighbours(&self, _: &Self) -> bool {
        false
    }
}

fn is_loose(site: &Site) -> bool {
    !site.world().properties(site.pos() - IVec3::Y).solid
}

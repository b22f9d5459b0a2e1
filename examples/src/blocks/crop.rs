//! A crop that grows on random ticks.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, BlockId, IVec3, Properties, Site};

fsm! {
    /// Grows unless it is covered, and is gone when its ground is.
    #[fsm(deny(all))]
    pub machine Crop(site: &mut Site) {
        states { Seedling, Green, Ripe }
        #[derive(Serialize, Deserialize)]
        events { Grow, Harvest, LookAround }
        transitions {
            Seedling + Grow if has_light(site)         => Green;
            Green    + Grow if has_light(site)         => Ripe;
            Ripe     + Harvest                         => Seedling;
            _        + LookAround if !has_ground(site) do { site.set(site.pos(), BlockId::AIR); };
        }
    }
}

fn has_light(site: &Site) -> bool {
    !site.world().properties(site.pos() + IVec3::Y).opaque
}

fn has_ground(site: &Site) -> bool {
    site.world().properties(site.pos() - IVec3::Y).solid
}

impl Crop {
    pub(crate) fn properties(&self) -> Properties {
        Properties::plant(match self.state() {
            CropState::Seedling => [130, 190, 90],
            CropState::Green => [70, 150, 50],
            CropState::Ripe => [225, 190, 70],
        })
    }
}

impl Block for Crop {
    type Event = CropEvent;
    const ON_PLACE: Option<CropEvent> = Some(CropEvent::LookAround);
    const ON_NEIGHBOUR: Option<CropEvent> = Some(CropEvent::LookAround);
    const ON_RANDOM_TICK: Option<CropEvent> = Some(CropEvent::Grow);
}

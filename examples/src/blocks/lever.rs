//! A lever: the smallest block that is a machine.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, Properties};

fsm! {
    /// Powers the blocks around it while it is on.
    #[fsm(deny(all))]
    pub machine Lever {
        states { Off, On }
        #[derive(Serialize, Deserialize)]
        events { Pull }
        transitions {
            Off + Pull => On;
            On  + Pull => Off;
        }
    }
}

impl Block for Lever {
    type Event = LeverEvent;
}

impl Lever {
    pub(super) fn properties(&self) -> Properties {
        Properties::solid(if self.is_in(LeverId::On) { [230, 50, 40] } else { [110, 40, 40] })
    }
}

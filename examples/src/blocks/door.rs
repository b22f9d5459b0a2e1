//! A door that opens by hand, or when it is powered.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, Properties, Site};

use super::wire::powered;

fsm! {
    /// Swings when it is used, and when its power comes or goes.
    #[fsm(deny(all))]
    pub machine Door(site: &mut Site) {
        states {
            parallel Hung {
                Hinge { Closed, Open },
                Power { Off, On },
            },
        }
        #[derive(Serialize, Deserialize)]
        events { Use, LookAround }
        transitions {
            Closed + Use => Open;
            Open   + Use => Closed;
            Closed + LookAround if is_in!(Off) && powered(site) => Open;
            Open   + LookAround if is_in!(On) && !powered(site) => Closed;
            Off    + LookAround if powered(site)                => On;
            On     + LookAround if !powered(site)               => Off;
        }
    }
}

impl Door {
    pub(super) fn properties(&self) -> Properties {
        if self.is_in(DoorId::Open) {
            Properties { solid: false, ..Properties::see_through([120, 80, 40, 60]) }
        } else {
            Properties::solid([120, 80, 40])
        }
    }
}

impl Block for Door {
    type Event = DoorEvent;
    const ON_PLACE: Option<DoorEvent> = Some(DoorEvent::LookAround);
    const ON_NEIGHBOUR: Option<DoorEvent> = Some(DoorEvent::LookAround);
}

//! A door that opens by hand, or by a lever beside it.

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::{Behaviour, Properties, Site};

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
            Closed + Use                                         => Open;
            Open   + Use                                         => Closed;
            Closed + LookAround if is_in!(Off) && powered(site)  => Open;
            Open   + LookAround if is_in!(On) && !powered(site)  => Closed;
            Off    + LookAround if powered(site)                 => On;
            On     + LookAround if !powered(site)                => Off;
        }
    }
}

fn powered(site: &Site) -> bool {
    let mut levers =
        site.neighbours().into_iter().filter_map(|pos| site.world().state::<Lever>(pos));
    levers.any(|lever| lever.is_in(LeverId::On))
}

impl Lever {
    pub(super) fn properties(&self) -> Properties {
        Properties::solid(if self.is_in(LeverId::On) { [230, 50, 40] } else { [110, 40, 40] })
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

impl Behaviour for Lever {
    type Event = LeverEvent;

    fn on_event(&mut self, event: LeverEvent, _: &mut Site) -> Outcome {
        self.handle(event)
    }
}

impl Behaviour for Door {
    type Event = DoorEvent;
    const ON_PLACE: Option<DoorEvent> = Some(DoorEvent::LookAround);
    const ON_NEIGHBOUR: Option<DoorEvent> = Some(DoorEvent::LookAround);

    fn on_event(&mut self, event: DoorEvent, site: &mut Site) -> Outcome {
        self.handle(event, site)
    }
}

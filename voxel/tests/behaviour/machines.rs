//! Small machines for the tests of behaviour.

#[path = "../../../examples/src/blocks/lever.rs"]
mod lever;

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::{
    Behaviour, Block, BlockId, IVec3, Properties, Registry, Site, TileEntity, UpTo, World,
};

pub use lever::{Lever, LeverEvent, LeverId};

fn powered(site: &Site) -> bool {
    let is_on =
        |pos| site.world().state::<Lever>(pos).is_some_and(|lever| lever.is_in(LeverId::On));
    site.neighbours().into_iter().any(is_on)
}

fsm! {
    pub machine Door(site: &mut Site) {
        states {
            BlownOff,
            initial parallel Hung {
                Power { Off, On },
                Hinge { Open, initial Closed },
            },
        }
        #[derive(Serialize, Deserialize)]
        events { Use, Check, Blast }
        transitions {
            Closed + Use                     => Open;
            Open   + Use                     => Closed;
            Off    + Check if powered(site)  => On;
            On     + Check if !powered(site) => Off;
            Hung     + Blast => BlownOff do { site.set(site.pos() + IVec3::Y, BlockId::AIR); };
            BlownOff + Use   => Hung;
        }
    }
}

impl Block for Door {
    type Event = DoorEvent;
    const ON_PLACE: Option<DoorEvent> = Some(DoorEvent::Check);
    const ON_NEIGHBOUR: Option<DoorEvent> = Some(DoorEvent::Check);
}

fsm! {
    pub machine Crop {
        states { Seed, Ripe }
        #[derive(Serialize, Deserialize)]
        events { Grow }
        transitions {
            Seed + Grow => Ripe;
            Ripe + Grow;
        }
    }
}

impl Block for Crop {
    type Event = CropEvent;
    const ON_RANDOM_TICK: Option<CropEvent> = Some(CropEvent::Grow);
}

fsm! {
    /// Notes what it hears, and does as it is told.
    #[derive(Clone, Serialize, Deserialize)]
    pub machine Probe(site: &mut Site) {
        states {
            pub heard: Vec<IVec3> = Vec::new(),
            pub notes: Vec<u32> = Vec::new(),
            Listening,
        }
        #[derive(Serialize, Deserialize)]
        events { Neighbour, Note(u32), Relay(u32), CopyFrom(IVec3), Roll }
        transitions {
            Listening + Neighbour  do { heard.push(site.source()); };
            Listening + Note(note) do { notes.push(note); };
            Listening + Relay(hops) do {
                notes.push(hops);
                site.send(site.pos() + IVec3::X, ProbeEvent::Relay(hops + 1));
            };
            Listening + CopyFrom(other)
                do { notes.extend(&site.world().tile::<Probe>(other).unwrap().notes); };
            Listening + Roll do { notes.push((site.random() * 1e6) as u32); };
        }
    }
}

impl Block for Probe {
    type Event = ProbeEvent;
    const ON_NEIGHBOUR: Option<ProbeEvent> = Some(ProbeEvent::Neighbour);
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    pub machine Oven {
        states {
            pub loaves: u32 = 0,
            pub updates: u32 = 0,
            Cold,
            Baking,
        }
        #[derive(Serialize, Deserialize)]
        events { Light }
        transitions {
            Cold   + Light     => Baking;
            Baking + after(2s) => Cold do { *loaves += 1; };
        }
    }
}

/// Written by hand, to count its updates.
impl Behaviour for Oven {
    type Event = OvenEvent;

    fn on_event(&mut self, event: OvenEvent, _: &mut Site) -> Outcome {
        self.handle(event)
    }
}

impl TileEntity for Oven {
    fn on_start(_: &mut Site) -> Self {
        Self::start()
    }

    fn on_update(&mut self, dt: Duration, _: &mut Site) {
        self.updates += 1;
        self.update(dt);
    }
}

fsm! {
    /// Has a clock, but no timer to wake it.
    #[derive(Clone, Serialize, Deserialize)]
    pub machine Cask {
        states { Ageing, final Drunk }
        #[derive(Serialize, Deserialize)]
        events { Tap }
        transitions { Ageing + Tap if elapsed!() >= 1min => Drunk; }
    }
}

impl Block for Cask {
    type Event = CaskEvent;
}

fsm! {
    /// A stateful block with a field and two timers. It burns down, and lights the next to the east.
    pub machine Fuse(site: &mut Site) {
        states { pub sparks: UpTo<3> = UpTo::new(2), Cold, Burning }
        #[derive(Serialize, Deserialize)]
        events { Light }
        transitions {
            Cold    + Light        => Burning;
            Burning + every(100ms) do { *sparks = sparks.plus(1); };
            Burning + after(250ms) => Cold do {
                site.emit(site.world().time());
                site.set(site.pos(), BlockId::AIR);
                site.send(site.pos() + IVec3::X, FuseEvent::Light);
            };
        }
    }
}

impl Block for Fuse {
    type Event = FuseEvent;
}

pub struct Blocks {
    pub stone: BlockId,
    pub lever: BlockId,
    pub door: BlockId,
    pub crop: BlockId,
    pub probe: BlockId,
    pub oven: BlockId,
    pub cask: BlockId,
    pub fuse: BlockId,
}

pub fn world() -> (World, Blocks) {
    let (registry, plain) = (Registry::new(), || Properties::solid([9; 3]));
    let door = |door: &Door| Properties { solid: door.is_in(DoorId::Closed), ..plain() };
    let blocks = Blocks {
        stone: registry.add("stone", plain()).unwrap(),
        lever: registry.add_stateful("lever", Lever::properties).unwrap(),
        door: registry.add_stateful("door", door).unwrap(),
        crop: registry.add_stateful("crop", |_: &Crop| plain()).unwrap(),
        probe: registry.add_tile::<Probe>("probe", plain()).unwrap(),
        oven: registry.add_tile::<Oven>("oven", plain()).unwrap(),
        cask: registry.add_tile::<Cask>("cask", plain()).unwrap(),
        fuse: registry.add_stateful("fuse", |_: &Fuse| plain()).unwrap(),
    };
    (World::new(registry), blocks)
}

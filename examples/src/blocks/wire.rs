//! Buttons, and the wire that carries the signal of buttons and levers.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, Cuboid, Error, IVec3, Properties, Shape, Site, UpTo, World};

use super::{Lever, LeverId};

/// The strength of a signal. It falls by one with each block of wire.
pub type Signal = UpTo<15>;

fsm! {
    /// Powers the blocks around it for a while after it was pressed.
    #[fsm(deny(all))]
    pub machine Button {
        states { Up, Down }
        #[derive(Serialize, Deserialize)]
        events { Press }
        transitions {
            _    + Press     => Down;
            Down + after(4s) => Up;
        }
    }
}

fsm! {
    /// Takes on the strongest signal around it, at once.
    #[fsm(deny(all))]
    pub machine Wire(site: &mut Site) {
        states {
            /// What it carries.
            pub signal: Signal = Signal::ZERO,
            Laid,
        }
        #[derive(Serialize, Deserialize)]
        events { LookAround }
        transitions {
            Laid + LookAround do { *signal = strongest(site, 1); };
        }
    }
}

impl Block for Button {
    type Event = ButtonEvent;
}

impl Block for Wire {
    type Event = WireEvent;
    const ON_PLACE: Option<WireEvent> = Some(WireEvent::LookAround);
    const ON_NEIGHBOUR: Option<WireEvent> = Some(WireEvent::LookAround);
}

/// Whether any signal reaches a block.
pub(super) fn powered(site: &Site) -> bool {
    strongest(site, 0) > Signal::ZERO
}

/// The strongest signal around a block, where that of a wire is weaker by `loss`.
fn strongest(site: &Site, loss: u8) -> Signal {
    let world = site.world();
    let signal_at = |pos| match world.state::<Wire>(pos) {
        Some(wire) => wire.signal.minus(loss),
        None if is_switched_on(world, pos) => Signal::MAX,
        None => Signal::ZERO,
    };
    site.neighbours().map(signal_at).into_iter().max().unwrap_or_default()
}

fn is_switched_on(world: &World, pos: IVec3) -> bool {
    world.state::<Lever>(pos).is_some_and(|lever| lever.is_in(LeverId::On))
        || world.state::<Button>(pos).is_some_and(|button| button.is_in(ButtonId::Down))
}

impl Button {
    /// A knob on a post.
    pub(crate) fn properties(&self) -> Properties {
        let top = if self.is_in(ButtonId::Down) { 13 } else { 15 };
        let post = Cuboid::new([4, 0, 4], [12, 12, 12]).with_colour([158, 154, 148]);
        passable([214, 48, 44], Shape::boxes([post, Cuboid::new([5, 12, 5], [11, top, 11])]))
    }
}

impl Wire {
    /// A cross on the ground, which is brighter with a stronger signal.
    pub(crate) fn properties(&self) -> Properties {
        let arms = [Cuboid::new([0, 0, 6], [16, 1, 10]), Cuboid::new([6, 0, 0], [10, 1, 16])];
        passable([100 + 10 * self.signal.get(), 30, 24], Shape::boxes(arms))
    }
}

fn passable(colour: [u8; 3], shape: Result<Shape, Error>) -> Properties {
    let shape = shape.expect("the boxes lie within a block");
    Properties { solid: false, ..Properties::solid(colour).with_shape(shape) }
}

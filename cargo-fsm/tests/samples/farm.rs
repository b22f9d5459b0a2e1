use std::convert::Infallible;
use std::time::Duration;

use fsm_runtime::{Run, fsm, label};
use serde::{Deserialize, Serialize};
use voxel::{Block, IVec3, Properties, Registry, World};

#[derive(Clone, Serialize, Deserialize)]
enum Order {
    Begin,
}

fsm! {
    machine Crop {
        states { Seed, Growing, accept Ripe }
        events = Order;
        transitions {
            Seed    + Order::Begin => Growing;
            Growing + after(2s)    => Ripe;
        }
    }
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Oven {
        states { loaves: u32 = 0, Cold, Baking }
        events = Order;
        transitions {
            Cold   + Order::Begin => Baking;
            Baking + after(3s)    => Cold do { *loaves += 1; };
        }
    }
}

impl Block for Crop {
    type Event = Order;
}

impl Block for Oven {
    type Event = Order;
}

fsm! {
    machine Sow {
        states { Digging, final Sown }
        events = Order;
        transitions { Digging + after(1s) => Sown; }
    }
}

fsm! {
    machine Reap {
        states { Cutting, Binding }
        events = Order;
        transitions {
            Cutting + after(1s) => Binding;
            Binding + after(1s) => Cutting;
        }
    }
}

fsm! {
    machine Farmer<J>
    where
        J: Run<(), Order, Error = Infallible>,
    {
        states { Morning { machine early: J() }, Evening { machine late: J() } }
        events = Order;
        transitions {
            Morning + after(1500ms) => Evening;
            Evening + after(1h)     => Morning;
        }
    }
}

fsm! {
    machine Team {
        states {
            parallel Working {
                Left { machine left: Reap() },
                Right { machine right: Reap() },
            },
        }
        events = Order;
        transitions {}
    }
}

fsm! {
    machine Yard {
        states {
            parallel Open {
                East { #[fsm(own_events)] machine east: Crop() },
                West { #[fsm(own_events)] machine west: Crop() },
            },
        }
        transitions {
            East + after(1s) do { east.handle(Order::Begin); };
            West + after(1s) do { west.handle(Order::Begin); };
        }
    }
}

fn main() -> Result<(), voxel::Error> {
    let second = Duration::from_secs(1);
    let registry = Registry::new();
    let crop = registry.add_stateful("crop", |_: &Crop| Properties::EMPTY)?;
    let oven = registry.add_tile::<Oven>("oven", Properties::EMPTY)?;
    let mut world = World::new(registry);
    for (pos, block) in [(IVec3::X, crop), (IVec3::Y, crop), (IVec3::Z, oven)] {
        world.update(second);
        world.set(pos, block)?;
        world.send(pos, Order::Begin);
    }
    world.update(10 * second);

    let _label = label("sower");
    Farmer::<Sow>::start().update(2 * second);
    let _label = label("reaper");
    Farmer::<Reap>::start().update(2 * second);
    let _label = label("pair");
    Team::start().update(second);
    Yard::start().update(second);
    Ok(())
}

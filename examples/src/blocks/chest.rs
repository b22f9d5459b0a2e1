//! A chest, whose contents are a field of its machine.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::Block;

const SLOTS: usize = 27;

/// Something to keep in a chest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Item {
    Apple,
    Orange,
    Wheat,
    Ore,
    Coal,
    Ingot,
}

fsm! {
    /// Opens to take an item, and falls shut a while later. When it is full it ignores `Put`.
    #[derive(Clone, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Chest {
        states {
            /// What is in it.
            pub items: Vec<Item> = Vec::new(),
            Shut,
            Open,
        }
        #[derive(Serialize, Deserialize)]
        events { Put(Item) }
        transitions {
            _    + Put(item) if items.len() < SLOTS => Open do { items.push(item); };
            Open + after(3s)                        => Shut;
        }
    }
}

impl Block for Chest {
    type Event = ChestEvent;
}

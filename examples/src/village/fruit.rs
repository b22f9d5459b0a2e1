use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::Block;

fsm! {
    /// A fruit on a tree, which grows back after it was picked.
    #[fsm(deny(all))]
    pub machine Fruit {
        states { Blossom, Green, initial Ripe }
        #[derive(Serialize, Deserialize)]
        events {
            /// A random tick.
            Grow,
            /// Somebody reached for it.
            Pick,
        }
        transitions {
            Blossom + Grow => Green;
            Green   + Grow => Ripe;
            Ripe    + Pick => Blossom;
        }
    }
}

impl Fruit {
    pub(super) fn colour(&self, ripe: [u8; 3]) -> [u8; 3] {
        match self.state() {
            FruitState::Blossom => [250, 222, 232],
            FruitState::Green => [160, 204, 84],
            FruitState::Ripe => ripe,
        }
    }
}

impl Block for Fruit {
    type Event = FruitEvent;
    const ON_RANDOM_TICK: Option<FruitEvent> = Some(FruitEvent::Grow);
}

//! A furnace that smelts on timers. Between them, and while it is cold, it costs no time.

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, Site};

pub(super) const COLD: &str = "furnace";
pub(super) const LIT: &str = "furnace[lit=true]";

fsm! {
    /// One coal burns long enough for four ingots.
    #[derive(Clone, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Furnace(site: &mut Site) {
        states {
            /// Waiting to be smelted.
            pub ore: u32 = 0,
            /// Waiting to be burnt.
            pub coal: u32 = 0,
            /// Waiting to be taken.
            pub ingots: u32 = 0,
            Cold,
            Burning {
                enter { *coal -= 1; look_like(LIT, site); }
                exit { look_like(COLD, site); }
            },
        }
        #[derive(Serialize, Deserialize)]
        events { AddOre(u32), AddCoal(u32), Light }
        transitions {
            _       + AddOre(more)                   do { *ore += more; };
            _       + AddCoal(more)                  do { *coal += more; };
            Cold    + Light if *coal > 0 && *ore > 0 => Burning;
            Burning + every(2s) if *ore > 0          do { *ore -= 1; *ingots += 1; };
            Burning + after(8s)                      => Cold do { raise!(Light); };
        }
    }
}

/// The block stays a furnace, so it keeps its machine.
fn look_like(name: &str, site: &mut Site) {
    let block = site.world().registry().id(name).expect("both looks are registered");
    site.set(site.pos(), block);
}

impl Block for Furnace {
    type Event = FurnaceEvent;
}

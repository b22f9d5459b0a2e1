//! Fields that get no value, or that a row cannot give or take.

use fsm_runtime::fsm;

fsm! {
    machine Loader {
        states {
            Idle,
            Loading { bytes: Vec<u8> = Vec::new() },
            Ready { bytes: Vec<u8> },
            Paused { Brief, Long { reason: String } },
            Busy { load: u32 = 0, Light, Heavy },
            parallel Both { Left { speed: f32 }, Right { speed: f32 } },
        }
        events { Go, Hit(u32) }
        transitions {
            Idle + Go => Ready;
            Idle + Go => history(Paused);
            Idle + Go => Both { speed: 1.0 };
            Idle + Go => Busy { load: 1, load: 2 };
            Light + Go => Heavy { load: 1 };
            Light { load } + Go => Heavy;
            Loading + Go => Ready { bytes };
            Loading { bytes, bytes } + Go => Ready { bytes };
        }
    }
}

fsm! {
    machine Regions {
        states {
            parallel Both { name: String = String::new(), Left, Right },
            Gone { name: String },
        }
        events { Go, Hit(u32) }
        transitions {
            Left { name } + Go => Gone { name };
            Right + Go do { name.clear(); };
        }
    }
}

fn main() {
    Loader::start().handle(LoaderEvent::Go);
}

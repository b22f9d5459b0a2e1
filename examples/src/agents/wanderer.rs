//! A creature that roams near its home, and attacks what comes close.

use fsm_runtime::fsm;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Body, Thing};

/// Metres a second.
pub const WALK_SPEED: f32 = 1.5;
/// Metres a second.
pub const RUN_SPEED: f32 = 4.0;
/// It attacks an enemy this close.
pub const DETECTION_DISTANCE: f32 = 5.0;
/// Further than it detects, so that an enemy on the border does not make it flicker.
const ESCAPE_DISTANCE: f32 = 7.0;
const BITE_DISTANCE: f32 = 1.2;
const ARRIVAL_DISTANCE: f32 = 0.1;
const ROAMING_DISTANCE: f32 = 8.0;
const FULL_HEALTH: u32 = 100;

fsm! {
    /// Idles, walks to a random place, and runs at an enemy within its detection distance.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Wanderer<B: Body>(body: &mut B) {
        states {
            home: Vec3 = body.position(),
            Alive {
                health: u32 = FULL_HEALTH,
                Roaming {
                    Idle,
                    Walking {
                        goal: Vec3,
                        enter { body.walk_to(*goal, WALK_SPEED); }
                        exit { body.halt(); }
                    },
                },
                Attacking {
                    update(_dt) { body.seek(Thing::Enemy, RUN_SPEED); }
                    exit { body.halt(); }
                },
            },
            Dead,
        }
        events {
            /// It lost this much health.
            Hit(u32),
        }
        transitions {
            Idle + after(body.dice().time(1s..4s))
                => Walking { goal: body.random_place(*home, ROAMING_DISTANCE) };
            Walking if body.distance_to(*goal) < ARRIVAL_DISTANCE || !body.is_walking() => Idle;

            Roaming   if body.within(DETECTION_DISTANCE, Thing::Enemy).is_some() => Attacking;
            Attacking if body.within(ESCAPE_DISTANCE, Thing::Enemy).is_none()    => Idle;
            Attacking + every(600ms) if let Some(enemy) = body.within(BITE_DISTANCE, Thing::Enemy)
                do { body.attack(enemy); };

            Alive + Hit(damage) if damage >= *health => Dead;
            Alive + Hit(damage)                      do { *health -= damage; };
            Dead  + after(15s)                       => Alive;
        }
        observe {
            transition(source, target) { body.transition(source.name(), target.name()); }
        }
    }
}

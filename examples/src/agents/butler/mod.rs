//! A butler who patrols a house and hunts intruders.
//!
//! The table says when things happen. How they happen is in a file for each of the larger states:
//! a plain type, which the state holds as a field and calls from its hooks.

mod chase;
mod doubt;
mod search;
#[cfg(test)]
mod tests;

use fsm_runtime::fsm;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::chase::Chase;
pub use self::doubt::Doubt;
pub use self::search::Search;
use super::{Body, Thing};

/// He notices a player in sight who is this close.
pub const SIGHT_DISTANCE: f32 = 9.0;
/// He catches a player who is this close.
pub const ATTACK_DISTANCE: f32 = 1.0;
/// He looks into a noise that is this close.
pub const HEARING_DISTANCE: f32 = 7.0;
const PATROL_SPEED: f32 = 2.0;

fsm! {
    /// Patrols the points of `route` in turn, and goes back to that after a hunt.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Butler<B: Body>(body: &mut B, route: &[Vec3]) {
        states {
            points_passed: usize = 0,
            Calm {
                Idle,
                Patrolling {
                    enter { body.walk_to(route[*points_passed % route.len()], PATROL_SPEED); }
                    exit { body.halt(); }
                },
            },
            Alert {
                last_seen: Vec3,
                update(_dt) { *last_seen = spot(body).unwrap_or(*last_seen); }
                Suspect {
                    doubt: Doubt = Doubt::default(),
                    update(dt) { doubt.update(body, dt); }
                },
                Searching {
                    search: Search = Search::default(),
                    enter { search.begin(body, *last_seen); }
                    update(dt) { search.update(body, *last_seen, dt); }
                    exit { body.halt(); }
                },
                Chasing {
                    chase: Chase = Chase::default(),
                    update(dt) { chase.update(body, *last_seen, dt); }
                    exit { body.halt(); }
                },
            },
            Catching,
        }
        events {
            /// Something made a sound there.
            Noise(Vec3),
        }
        transitions {
            Idle       + after(2s) if !route.is_empty() => Patrolling;
            Patrolling if !body.is_walking()            => Idle do { *points_passed += 1; };

            Calm      if let Some(at) = spot(body)   => Suspect { last_seen: at };
            Calm      + Noise(at) if hears(body, at) => Searching { last_seen: at };
            Suspect   if doubt.is_full()             => Chasing;
            Suspect   if doubt.is_unanswered()       => Searching;
            Searching if spot(body).is_some()        => Suspect;
            Searching + Noise(at) if hears(body, at) => Searching do { *last_seen = at; };
            Searching if search.is_over()            => history(Calm);
            Chasing   if let Some(at) = reach(body)  => Catching do { body.attack(at); };
            Chasing   if chase.is_lost()             => Searching;
            Catching  + after(1.5s)                  => history(Calm);
        }
        observe {
            enter(state) { body.animate(state.name(), true); }
            exit(state) { body.animate(state.name(), false); }
            transition(source, target) { body.transition(source.name(), target.name()); }
        }
    }
}

impl Butler {
    /// The doubt gauge, from 0 to 1, while he is in `Suspect`.
    pub fn doubt(&self) -> Option<f32> {
        match self.state() {
            ButlerState::Alert { child: ButlerAlertState::Suspect { doubt }, .. } => {
                Some(doubt.level())
            }
            _ => None,
        }
    }
}

fn spot(body: &impl Body) -> Option<Vec3> {
    body.within(SIGHT_DISTANCE, Thing::Player)
}

fn reach(body: &impl Body) -> Option<Vec3> {
    body.within(ATTACK_DISTANCE, Thing::Player)
}

fn hears(body: &impl Body, noise: Vec3) -> bool {
    body.distance_to(noise) <= HEARING_DISTANCE
}

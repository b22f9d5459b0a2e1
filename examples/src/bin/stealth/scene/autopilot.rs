//! Plays the player until somebody takes over.

use examples::agents::Body;
use examples::agents::player::{Controls, RUN_SPEED, WALK_SPEED};
use fsm_runtime::fsm;
use glam::{Vec3, Vec3Swizzles};

use super::actor::Actor;
use super::house;
use super::pawn::Pawn;

fsm! {
    /// Steals silver, now and then teases the butler, and runs from him.
    #[fsm(deny(all))]
    pub machine Autopilot(me: &mut Actor<'_>, butler: &Pawn) {
        states {
            Bold {
                Lurking { enter { me.halt(); } },
                Stealing {
                    enter {
                        if let Some(&piece) = me.pawn.dice.pick(&me.world.silver) {
                            me.walk_to(piece, WALK_SPEED);
                        }
                    }
                },
                Teasing {
                    Approaching { update(_dt) { me.walk_to(butler.position, WALK_SPEED); } },
                    Waving { enter { me.halt(); } },
                },
            },
            Fleeing {
                enter {
                    let refuge = refuge(me.position(), butler.position);
                    me.walk_to(refuge, RUN_SPEED);
                }
            },
            Hiding,
        }
        events { Caught }
        transitions {
            Lurking            + after(me.dice().time(1s..4s))     => Stealing;
            Stealing           if !me.is_walking()                 => Lurking;
            Lurking | Stealing if butler.flags.contains("Suspect") => Fleeing;

            _           + every(70s)                        => Teasing;
            Approaching if butler.flags.contains("Suspect") => Waving;
            Waving      + after(3s)                         => Approaching;
            Bold        if butler.flags.contains("Chasing") => Fleeing;

            Fleeing if !me.is_walking()              => Hiding;
            _       + Caught                         => Hiding;
            Hiding  + after(me.dice().time(6s..12s)) => Bold;
        }
    }
}

impl Autopilot {
    /// The keys that lead along the pawn's route.
    pub fn controls(&self, pawn: &mut Pawn) -> Controls {
        Controls { direction: pawn.heading().xz(), run: self.is_in(AutopilotId::Fleeing) }
    }
}

/// The place where the player has the greatest lead on the butler.
fn refuge(player: Vec3, butler: Vec3) -> Vec3 {
    let lead = |place: &Vec3| place.distance(butler) - 0.5 * place.distance(player);
    let corners = house::places(b'$').chain(house::places(b'@'));
    let best = corners.max_by(|a, b| lead(a).total_cmp(&lead(b)));
    best.unwrap_or(player)
}

//! A villager whose needs compete through `best`, and whose idle habits are drawn by `weighted`.

use fsm_runtime::fsm;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Body, Thing};
use crate::Dice;

/// A need below this loses to idling.
pub const CONTENT: f32 = 0.6;
const WALK_SPEED: f32 = 2.0;
const STROLL_SPEED: f32 = 1.0;
const STROLL_DISTANCE: f32 = 6.0;
const REACH: f32 = 2.5;

/// How much a villager wants each thing. A need that is met drops to zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// Met by eating.
    pub hunger: f32,
    /// Met by sleeping.
    pub fatigue: f32,
    /// Met by chatting.
    pub loneliness: f32,
}

impl Needs {
    /// Random, so that a village does not all go to lunch at once.
    fn random(dice: &mut Dice) -> Self {
        Self {
            hunger: dice.roll() * CONTENT,
            fatigue: dice.roll() * CONTENT,
            loneliness: dice.roll() * CONTENT,
        }
    }

    fn grow_for_a_second(&mut self) {
        self.hunger += 0.015;
        self.fatigue += 0.007;
        self.loneliness += 0.010;
    }
}

fsm! {
    /// Idles until a need outweighs contentment, then sees to the greatest.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Villager<B: Body>(body: &mut B) {
        states {
            home: Vec3 = body.position(),
            /// What it wants at the moment.
            pub needs: Needs = Needs::random(body.dice()),

            Idle {
                Pondering,
                Strolling {
                    enter {
                        let place = body.random_place(*home, STROLL_DISTANCE);
                        body.walk_to(place, STROLL_SPEED);
                    }
                    exit { body.halt(); }
                },
                Whistling,
                Sitting,
            },
            Hungry {
                Foraging { enter { body.seek(Thing::Food, WALK_SPEED); } },
                Eating,
            },
            Tired {
                GoingToBed { enter { body.seek(Thing::Bed, WALK_SPEED); } },
                Sleeping,
            },
            Lonely {
                Visiting { enter { body.seek(Thing::Friend, WALK_SPEED); } },
                Chatting { enter { body.halt(); } },
            },
        }
        transitions {
            _ + every(1s) do { needs.grow_for_a_second(); };

            // While `Idle` wins, the row does not match and the habit goes on.
            Idle + every(1s) => best {
                CONTENT          => Idle,
                needs.hunger     => Hungry,
                needs.fatigue    => Tired,
                needs.loneliness => Lonely,
            };
            Pondering + after(body.dice().time(1s..3s)) => weighted(body.dice().roll()) {
                3.0                 => Strolling,
                1.0                 => Whistling,
                4.0 * needs.fatigue => Sitting,
            };
            Strolling           if !body.is_walking() => Pondering;
            Whistling | Sitting + after(3s)           => Pondering;

            Foraging if !body.is_walking() && let Some(food) = body.within(REACH, Thing::Food)
                => Eating do { body.take(Thing::Food, food); };
            GoingToBed if !body.is_walking() && body.within(REACH, Thing::Bed).is_some()
                => Sleeping;
            Visiting + every(500ms) if body.within(REACH, Thing::Friend).is_some() => Chatting;
            // Friends move.
            Visiting + every(2s) do { body.seek(Thing::Friend, WALK_SPEED); };

            Eating   + after(3s)  => Idle do { needs.hunger = 0.0; };
            Sleeping + after(10s) => Idle do { needs.fatigue = 0.0; };
            Chatting + after(4s)  => Idle do { needs.loneliness = 0.0; };

            // A need that cannot be met is put off, or it would starve the others.
            Foraging   if !body.is_walking() => Idle do { needs.hunger /= 2.0; };
            GoingToBed if !body.is_walking() => Idle do { needs.fatigue /= 2.0; };
            Visiting if !body.is_walking() && body.within(REACH, Thing::Friend).is_none()
                => Idle do { needs.loneliness /= 2.0; };
        }
        observe {
            transition(source, target) { body.transition(source.name(), target.name()); }
        }
    }
}

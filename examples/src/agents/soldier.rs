//! A soldier who holds a post, and leaves it to fight or to resupply.

use fsm_runtime::fsm;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Body, Thing};

/// Health after a first-aid kit.
pub const FULL_HEALTH: u32 = 100;
/// Rounds after a box of ammunition.
pub const FULL_AMMO: u32 = 8;
/// It attacks an enemy in sight that is this close.
pub const SIGHT_DISTANCE: f32 = 9.0;
const LOW_HEALTH: u32 = 40;
const LOW_AMMO: u32 = 2;
const FIRING_DISTANCE: f32 = 5.0;
const REACH: f32 = 1.5;
const MARCH_SPEED: f32 = 2.0;
const RUN_SPEED: f32 = 4.5;

fsm! {
    /// Guards the place where it started, attacks enemies, and looks after its supplies.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Soldier<B: Body>(body: &mut B) {
        states {
            post: Vec3 = body.position(),
            /// From 0 to [`FULL_HEALTH`].
            pub health: u32 = FULL_HEALTH,
            /// From 0 to [`FULL_AMMO`].
            pub ammo: u32 = FULL_AMMO,

            OnDuty {
                Guarding,
                Returning {
                    enter { body.walk_to(*post, MARCH_SPEED); }
                    exit { body.halt(); }
                },
                Attacking {
                    update(_dt) { close_in(body); }
                    exit { body.halt(); }
                },
            },
            Resupplying {
                exit { body.halt(); }
                SeekingHealth { enter { body.seek(Thing::Health, RUN_SPEED); } },
                SeekingAmmo { enter { body.seek(Thing::Ammo, RUN_SPEED); } },
            },
        }
        events {
            /// It lost this much health.
            Hit(u32),
        }
        transitions {
            // Rows on the parent interrupt any duty.
            OnDuty if *health <= LOW_HEALTH => SeekingHealth;
            OnDuty if *ammo <= LOW_AMMO     => SeekingAmmo;

            OnDuty    if body.within(SIGHT_DISTANCE, Thing::Enemy).is_some()        => Attacking;
            Attacking if !body.is_walking() && body.nearest(Thing::Enemy).is_none() => Returning;
            Returning if !body.is_walking() => Guarding;
            Attacking + every(700ms)
                if let Some(enemy) = body.within(FIRING_DISTANCE, Thing::Enemy)
                do { *ammo -= 1; body.attack(enemy); };

            SeekingHealth if let Some(kit) = body.within(REACH, Thing::Health)
                => Returning do { body.take(Thing::Health, kit); *health = FULL_HEALTH; };
            SeekingAmmo if let Some(rounds) = body.within(REACH, Thing::Ammo)
                => Returning do { body.take(Thing::Ammo, rounds); *ammo = FULL_AMMO; };
            // Somebody else took it, or there was none: look again.
            SeekingHealth + every(2s) do { body.seek(Thing::Health, RUN_SPEED); };
            SeekingAmmo   + every(2s) do { body.seek(Thing::Ammo, RUN_SPEED); };

            _ + Hit(damage) do { *health = health.saturating_sub(damage); };
        }
        observe {
            transition(source, target) { body.transition(source.name(), target.name()); }
        }
    }
}

fn close_in(body: &mut impl Body) {
    match body.nearest(Thing::Enemy) {
        Some(enemy) if body.distance_to(enemy) > FIRING_DISTANCE => body.walk_to(enemy, RUN_SPEED),
        Some(_) => body.halt(),
        // Going on to where it was keeps him from dithering at a corner.
        None => {}
    }
}

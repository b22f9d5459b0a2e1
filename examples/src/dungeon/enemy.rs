//! What all enemies have in common.

use std::convert::Infallible;
use std::time::Duration;

use fsm_runtime::{Run, fsm};
use glam::IVec2;

use super::{Archery, Body, Charge, Investigate, Melee, Patrol, Phases};

/// What happens to an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stimulus {
    /// Something made a noise in this cell.
    Noise(IVec2),
    /// The hero wounded it.
    Hit,
    /// It can do nothing for this long.
    Stun(Duration),
    /// It turns to ice, until it thaws or is hit.
    Freeze,
}

/// A way to fight: any machine that runs on a [`Body`].
pub trait Combat: for<'a> Run<&'a mut Body, Stimulus, Error = Infallible> {}

impl<C: for<'a> Run<&'a mut Body, Stimulus, Error = Infallible>> Combat for C {}

/// Fights with a sword.
pub type Grunt = Enemy<Melee>;
/// Fights with a bow.
pub type Archer = Enemy<Archery>;
/// Fights by running its prey down.
pub type Hound = Enemy<Charge>;
/// Fights in three phases.
pub type Boss = Enemy<Phases>;

fsm! {
    /// Patrols, looks into noises, and fights in the way that `C` says.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Enemy<C: Combat>(body: &mut Body) {
        states {
            Alive {
                Calm { machine patrol: Patrol(body) },
                Curious { spot: IVec2, machine investigate: Investigate(body, *spot) },
                Fighting { machine combat: C(body) },
                Stunned { time: Duration },
                Frozen,
            },
            final Dead,
        }
        events = Stimulus;
        transitions {
            Calm | Curious + Stimulus::Noise(spot)        => Curious { spot };
            Calm | Curious if body.sees_hero              => Fighting;
            Curious        + done                         => Calm;
            Fighting       + every(3s) if !body.sees_hero => Curious { spot: body.hero };

            // Each interrupts whatever is going on, which carries on afterwards where it stopped.
            Alive   + Stimulus::Stun(time) => push Stunned { time };
            Alive   + Stimulus::Freeze     => push Frozen;
            Stunned + after(*time)         => pop;
            Frozen  + after(4s)            => pop;

            // Ice feels no stun, and shatters.
            Frozen + Stimulus::Stun(_);
            Frozen + Stimulus::Hit     => pop do { body.health = body.health.saturating_sub(2); };
            Alive  + Stimulus::Hit     do { body.health = body.health.saturating_sub(1); };
            Alive  if body.health == 0 => Dead;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use fsm_runtime::Machine;

    use super::*;

    const HALL: IVec2 = IVec2::new(9, 11);

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// A grunt in the middle of a swing, of which 100 ms are left.
    fn swinging() -> (Grunt, Body) {
        let mut body = Body::new(HALL, 3);
        body.look(HALL + IVec2::X);
        let mut grunt = Grunt::start(&mut body);
        grunt.update(ms(600), &mut body);
        assert!(body.is_striking);
        (grunt, body)
    }

    #[test]
    fn a_stun_interrupts_a_swing_which_then_goes_on() {
        let (mut grunt, mut body) = swinging();
        grunt.handle(Stimulus::Stun(ms(1000)), &mut body);
        assert!(!body.is_striking);
        grunt.update(ms(1099), &mut body);
        assert!(body.is_striking);
        grunt.update(ms(1), &mut body);
        assert!(!body.is_striking);
    }

    #[test]
    fn a_freeze_holds_a_stun_too() {
        let (mut grunt, mut body) = swinging();
        grunt.handle_all([Stimulus::Stun(ms(1000)), Stimulus::Freeze], &mut body);
        assert_eq!(grunt.paused().count(), 2);
        grunt.update(ms(4999), &mut body);
        assert!(grunt.is_in(EnemyId::Stunned));
        grunt.update(ms(1), &mut body);
        assert!(grunt.is_in(EnemyId::Fighting));
    }

    #[test]
    fn death_ends_a_swing() {
        let (mut grunt, mut body) = swinging();
        grunt.handle_all([Stimulus::Hit; 3], &mut body);
        assert!(grunt.is_finished() && !body.is_striking);
    }

    #[test]
    fn a_noise_is_investigated_and_forgotten() {
        let mut body = Body::new(HALL, 3);
        let mut archer = Archer::start(&mut body);
        archer.handle(Stimulus::Noise(HALL + IVec2::X * 5), &mut body);
        archer.update(ms(4000), &mut body);
        assert!(archer.is_in(EnemyId::Curious));
        archer.update(ms(1000), &mut body);
        assert!(archer.is_in(EnemyId::Calm));
    }

    #[test]
    fn a_copy_rolled_back_catches_up_at_any_frame_rate() {
        let (mut grunt, mut body) = swinging();
        grunt.handle(Stimulus::Freeze, &mut body);
        let (mut copy, mut its_body) = (grunt.clone(), body.clone());
        for _ in 0..700 {
            grunt.update(ms(10), &mut body);
        }
        copy.update(ms(7000), &mut its_body);
        assert_eq!((&copy, &its_body), (&grunt, &body));
        let hasher = RandomState::new();
        assert_eq!(hasher.hash_one(copy), hasher.hash_one(grunt));
    }
}

//! The ways to fight. The boss has no way of its own: its phases are the other three.
//!
//! All name the same event type, so that the one bound `Combat` fits them.

use fsm_runtime::fsm;
use glam::IVec2;

use super::{Body, Stimulus};

fsm! {
    /// Closes in, and swings a sword.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Melee(body: &mut Body) {
        states {
            Closing,
            WindingUp,
            Swinging {
                // Whatever ends or interrupts the swing, from however far out, the hitbox goes off.
                enter { body.is_striking = true; }
                pause { body.is_striking = false; }
                resume { body.is_striking = true; }
                exit { body.is_striking = false; }
            },
            Recovering,
        }
        events = Stimulus;
        transitions {
            Closing    + every(300ms)                  do { body.step_towards(body.hero); };
            Closing    if body.is_within(1, body.hero) => WindingUp;
            WindingUp  + after(500ms)                  => Swinging;
            Swinging   + after(200ms)                  => Recovering;
            Recovering + after(600ms)                  => Closing;
        }
    }
}

fsm! {
    /// Shoots, and backs away from a hero who comes close.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Archery(body: &mut Body) {
        states { Aiming, Reloading, Backing }
        events = Stimulus;
        transitions {
            Aiming + after(700ms) => Reloading do { body.shots.push(body.hero); };
            Reloading + after(600ms) if body.is_within(2, body.hero) => Backing;
            else => Aiming;
            Backing + every(300ms) do { body.step_back(); };
            Backing + after(1s)    => Aiming;
        }
    }
}

fsm! {
    /// Runs at the place where the hero stood, and is then out of breath.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Charge(body: &mut Body) {
        states {
            Snarling,
            Charging {
                goal: IVec2,
                enter { body.is_striking = true; }
                pause { body.is_striking = false; }
                resume { body.is_striking = true; }
                exit { body.is_striking = false; }
            },
            Panting,
        }
        events = Stimulus;
        transitions {
            Snarling + after(600ms) => Charging { goal: body.hero };
            Charging + every(100ms) do { body.step_towards(*goal); };
            Charging + after(800ms) => Panting;
            Panting  + after(1.5s)  => Snarling;
        }
    }
}

fsm! {
    /// Changes its way of fighting as it is wounded.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Phases(body: &mut Body) {
        states {
            Duelling { machine melee: Melee(body) },
            Shooting { machine archery: Archery(body) },
            Raging { machine charge: Charge(body) },
        }
        events = Stimulus;
        transitions {
            // A true condition keeps its target, so the second row never ends the rage.
            _ if body.health <= 6  => Raging;
            _ if body.health <= 12 => Shooting;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::dungeon::Combat;

    /// A body in the great hall that sees the hero three cells away.
    fn body() -> Body {
        let mut body = Body::new(IVec2::new(9, 11), 18);
        body.look(IVec2::new(12, 11));
        body
    }

    /// One harness for any way of fighting: the time until the hero is first in danger.
    fn time_to_attack<C: Combat>() -> Duration {
        const FRAME: Duration = Duration::from_millis(100);
        let body = &mut body();
        let Ok(mut combat) = C::start(&mut *body);
        let mut frames = 0;
        while !(body.is_striking && body.is_within(1, body.hero)) && body.shots.is_empty() {
            let Ok(_) = combat.update(FRAME, &mut *body);
            frames += 1;
        }
        let Ok(()) = combat.stop(&mut *body);
        assert!(!body.is_striking);
        FRAME * frames
    }

    #[test]
    fn each_way_attacks_in_its_own_time() {
        assert_eq!(time_to_attack::<Melee>(), Duration::from_millis(1100));
        assert_eq!(time_to_attack::<Archery>(), Duration::from_millis(700));
        assert_eq!(time_to_attack::<Charge>(), Duration::from_millis(800));
        assert_eq!(time_to_attack::<Phases>(), time_to_attack::<Melee>());
    }

    #[test]
    fn a_new_phase_ends_the_swing_of_the_last() {
        let body = &mut body();
        let mut phases = Phases::start(body);
        phases.update(Duration::from_millis(1100), body);
        assert!(body.is_striking);
        for (health, phase) in
            [(12, PhasesId::Shooting), (6, PhasesId::Raging), (5, PhasesId::Raging)]
        {
            body.health = health;
            phases.update(Duration::ZERO, body);
            assert!(phases.is_in(phase) && !body.is_striking);
        }
    }
}

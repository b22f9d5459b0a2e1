//! The two machines. A timer that pauses is a machine inside another, updated only in some states.

use fsm_runtime::{Outcome, fsm};
use glam::IVec2;

use crate::maze::{self, Walker};

fsm! {
    /// The rhythm of the hunt: four breathers, and then a chase that never ends.
    #[fsm(deny(all))]
    pub machine Waves {
        states {
            wave: u32 = 1,
            Scatter,
            Chase,
        }
        transitions {
            Scatter + after(if *wave <= 2 { 7s } else { 5s }) => Chase;
            Chase + after(20s) if *wave < 4                   => Scatter do { *wave += 1; };
        }
    }
}

/// Where a ghost heads for in each kind of wave.
#[derive(Clone, Copy)]
pub struct Aims {
    pub corner: IVec2,
    pub prey: IVec2,
}

impl Aims {
    fn during(self, waves: &Waves) -> IVec2 {
        match waves.state() {
            WavesState::Scatter => self.corner,
            WavesState::Chase => self.prey,
        }
    }
}

fsm! {
    /// Hunts in waves, flees after a power pellet, and goes home when eaten.
    #[fsm(deny(all))]
    pub machine Ghost(body: &mut Walker, aims: Aims) {
        states {
            pub waves: Waves = Waves::start(),
            Hunting {
                // No other state has this hook, so the waves' clock stands still in them.
                update(dt) {
                    if waves.update(dt) == Outcome::Transitioned {
                        body.turn_round();
                    }
                }
            },
            Frightened {
                enter { body.turn_round(); }
                Blue,
                Flashing,
            },
            Eaten,
        }
        events { PowerPellet, Touched }
        transitions {
            Hunting + every(200ms)    do { body.step_towards(aims.during(waves)); };
            Frightened + every(350ms) do { body.step_at_random(); };
            Eaten + every(100ms)      do { body.step_home(); };

            Hunting | Frightened + PowerPellet => Frightened;
            Blue + after(4s)                   => Flashing;
            Flashing + after(2s)               => Hunting;
            Frightened + Touched               => Eaten;
            Eaten if body.cell == maze::HOME   => Hunting;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use examples::Dice;

    use super::GhostEvent::*;
    use super::*;

    const AIMS: Aims = Aims { corner: IVec2::ZERO, prey: maze::SIZE };

    fn start() -> (Ghost, Walker) {
        let mut body = Walker::new(maze::HOME, Dice::new(1));
        (Ghost::start(&mut body, AIMS), body)
    }

    fn wait(ghost: &mut Ghost, body: &mut Walker, milliseconds: u64) {
        ghost.update(Duration::from_millis(milliseconds), body, AIMS);
    }

    #[test]
    fn it_scatters_to_its_corner_and_then_chases() {
        let (mut ghost, mut body) = start();
        wait(&mut ghost, &mut body, 6_999);
        assert!(body.cell.cmplt(maze::SIZE / 2).all());
        wait(&mut ghost, &mut body, 10_000);
        assert!(body.cell.cmpgt(maze::SIZE / 2).all());
    }

    #[test]
    fn the_fourth_chase_never_ends() {
        let mut waves = Waves::start();
        let mut changes = Vec::new();
        for second in 1..1000 {
            if waves.update(Duration::from_secs(1)) == Outcome::Transitioned {
                changes.push(second);
            }
        }
        assert_eq!(changes, [7, 27, 34, 54, 59, 79, 84]);
    }

    #[test]
    fn the_waves_pause_while_it_is_frightened() {
        let (mut ghost, mut body) = start();
        wait(&mut ghost, &mut body, 5_000);
        ghost.handle(PowerPellet, &mut body, AIMS);
        wait(&mut ghost, &mut body, 5_000);
        assert!(ghost.is_in(GhostId::Flashing));
        // One more second of fright, and then the two that were left of the wave.
        wait(&mut ghost, &mut body, 2_999);
        assert!(ghost.is_in(GhostId::Hunting) && ghost.waves.is_in(WavesId::Scatter));
        wait(&mut ghost, &mut body, 1);
        assert!(ghost.waves.is_in(WavesId::Chase));
    }

    #[test]
    fn once_eaten_it_goes_home_and_fears_nothing() {
        let (mut ghost, mut body) = start();
        wait(&mut ghost, &mut body, 5_000);
        assert_eq!(ghost.handle(Touched, &mut body, AIMS), Outcome::Ignored);
        ghost.handle_all([PowerPellet, Touched, PowerPellet], &mut body, AIMS);
        for _ in 0..40 {
            assert!(ghost.is_in(GhostId::Eaten));
            wait(&mut ghost, &mut body, 100);
            if body.cell == maze::HOME {
                break;
            }
        }
        assert!(ghost.is_in(GhostId::Hunting));
    }
}

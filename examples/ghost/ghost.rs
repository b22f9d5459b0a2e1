//! The machine. `push` pauses the hunt with its timers, and `pop` lets it go on.

use fsm_runtime::fsm;
use glam::IVec2;

use crate::maze::{self, Walker};

/// Where a ghost heads for in each kind of wave.
#[derive(Clone, Copy)]
pub struct Aims {
    pub corner: IVec2,
    pub prey: IVec2,
}

fsm! {
    /// Hunts in waves, flees after a power pellet, and goes home when eaten.
    #[fsm(deny(all))]
    pub machine Ghost(body: &mut Walker, aims: Aims) {
        states {
            /// Four breathers, and then a chase that never ends.
            Hunting { wave: u32 = 1, Scatter, Chase },
            Harmless {
                Frightened { enter { body.turn_round(); } Blue, Flashing },
                Eaten,
            },
        }
        events { PowerPellet, Touched }
        transitions {
            Hunting + every(200ms)
                do { body.step_towards(if is_in!(Chase) { aims.prey } else { aims.corner }); };
            Frightened + every(350ms) do { body.step_at_random(); };
            Eaten      + every(100ms) do { body.step_home(); };

            Scatter + after(if *wave <= 2 { 7s } else { 5s }) => Chase do { body.turn_round(); };
            Chase + after(20s) if *wave < 4 => Scatter do { body.turn_round(); *wave += 1; };

            Hunting    + PowerPellet              => push Harmless;
            Frightened + PowerPellet              => Frightened;
            Blue       + after(4s)                => Flashing;
            Flashing   + after(2s)                => pop;
            Frightened + Touched                  => Eaten;
            Eaten      if body.cell == maze::HOME => pop;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use examples::Dice;
    use fsm_runtime::Outcome;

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
        let (mut ghost, mut body) = start();
        let mut changes = Vec::new();
        for second in 1..200 {
            if ghost.update(Duration::from_secs(1), &mut body, AIMS) == Outcome::Transitioned {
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
        assert!(ghost.is_in(GhostId::Scatter));
        wait(&mut ghost, &mut body, 1);
        assert!(ghost.is_in(GhostId::Chase));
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

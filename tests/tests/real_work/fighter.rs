//! A fighting-game character, with cancel windows, and rollback by `Clone`.

use std::collections::BTreeSet;
use std::time::Duration;

use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_nanos(16_666_667);

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    #[fsm(deny(all))]
    machine Fighter {
        states {
            health: u32 = 100,
            meter: u32 = 0,
            parallel Fighting {
                Body {
                    Free { Standing, Walking, Crouching, Blocking },
                    Air { Squat, Rising, Falling, AirKick, Landing },
                    Attack {
                        has_hit: bool = false,
                        Normal {
                            Jab { JabStartup, JabActive, JabRecovery },
                            Heavy { HeavyStartup, HeavyActive, HeavyRecovery },
                        },
                        Fireball { FireballStartup, FireballRecovery },
                        Super { Flash, Rush },
                    },
                    Stunned { BlockStun, HitStun { combo: u32 = 1 }, Down, Waking },
                },
                Stick { Neutral, Rolling { SawDown, SawQuarterCircle } },
            },
            KnockedOut,
        }
        #[derive(Clone, Copy, Debug)]
        events { Centre, Forward, Back, Duck, Up, Light, Strong, Connect, Hit(u32) }
        transitions {
            Stick   + Duck              => SawDown;
            SawDown + Forward           => SawQuarterCircle;
            Rolling + after(12 * FRAME) => Neutral;

            Free              + Centre            => Standing;
            Free              + Forward           => Walking;
            Free              + Back              => Blocking;
            Free              + Duck              => Crouching;
            Free              + Up                => Air;
            Squat             + after(3 * FRAME)  => Rising;
            Rising            + after(15 * FRAME) => Falling;
            Falling           + Light | Strong    => AirKick;
            Falling | AirKick + after(15 * FRAME) => Landing;
            Landing           + after(3 * FRAME)  => Free;

            Free + Strong if is_in!(SawQuarterCircle) && *meter >= 20 => Super do { *meter -= 20; };
            Free + Light if is_in!(SawQuarterCircle)                  => Fireball;
            Free            + Light             => Jab;
            Free            + Strong            => Heavy;
            JabStartup      + after(3 * FRAME)  => JabActive;
            JabActive       + after(2 * FRAME)  => JabRecovery;
            HeavyStartup    + after(9 * FRAME)  => HeavyActive;
            HeavyActive     + after(4 * FRAME)  => HeavyRecovery;
            FireballStartup + after(12 * FRAME) => FireballRecovery;
            Flash           + after(5 * FRAME)  => Rush;
            JabRecovery     + after(8 * FRAME)  => Free;
            HeavyRecovery | FireballRecovery | Rush + after(20 * FRAME) => Free;
            JabActive | HeavyActive + Connect do { *has_hit = true; *meter += 10; };

            // An attack that hit can be cancelled into a stronger one, early in its recovery.
            JabRecovery + Strong if *has_hit && elapsed!() < 4 * FRAME
                => Heavy do { *has_hit = false; };
            JabRecovery | HeavyRecovery + Light
                if *has_hit && is_in!(SawQuarterCircle) && elapsed!() < 6 * FRAME
                => Fireball;

            Flash | Down | Waking + Hit(_);
            Blocking | BlockStun  + Hit(_) => BlockStun;
            HitStun + Hit(damage) if *combo == 2
                => Down do { *health = health.saturating_sub(damage); };
            HitStun { combo } + Hit(damage)
                => HitStun { combo: combo + 1 } do { *health = health.saturating_sub(damage); };
            Body + Hit(damage) => HitStun do { *health = health.saturating_sub(damage); };
            BlockStun | HitStun | Waking + after(12 * FRAME) => Free;
            Down + after(40 * FRAME)                         => Waking;
            Fighting if *health == 0                         => KnockedOut;
            KnockedOut + after(2s)                           => Fighting do { *health = 100; };
        }
        checks {
            can_always_reach(Standing);
            never(Attack, Stunned);
        }
    }
}

use FighterEvent::*;

/// A jab whose recovery has lasted some frames.
fn recovering(hit: bool, frames: u32) -> Fighter {
    let mut fighter = Fighter::start();
    fighter.handle(Light);
    fighter.update(3 * FRAME);
    fighter.handle_all(hit.then_some(Connect));
    fighter.update((2 + frames) * FRAME);
    fighter
}

#[test]
fn only_a_hit_opens_the_cancel_window_and_only_for_four_frames() {
    for (hit, frames, cancels) in
        [(true, 0, true), (true, 3, true), (true, 4, false), (false, 0, false)]
    {
        let mut fighter = recovering(hit, frames);
        fighter.handle(Strong);
        assert_eq!(fighter.is_in(FighterId::Heavy), cancels, "{hit} {frames}");
    }
}

#[test]
fn the_stick_is_read_while_the_body_is_busy() {
    let mut fighter = recovering(true, 1);
    fighter.handle_all([Duck, Forward, Light]);
    assert!(fighter.is_in(FighterId::Fireball));
}

/// One frame of a match. The same frame always has the same input.
fn input(frame: u64) -> Option<FighterEvent> {
    let mut dice = fastrand::Rng::with_seed(frame);
    let often =
        [Centre, Forward, Forward, Back, Duck, Duck, Up, Light, Light, Strong, Connect, Connect];
    if dice.u8(..40) == 0 { Some(Hit(15)) } else { dice.choice(often) }
}

fn play(fighter: &mut Fighter, input: Option<FighterEvent>) {
    fighter.handle_all(input);
    fighter.update(FRAME);
}

#[test]
fn rolling_back_wrong_guesses_ends_where_the_true_inputs_do() {
    const LAG: u64 = 7;
    let (mut truth, mut shown) = (Fighter::start(), Fighter::start());
    let (mut visited, mut wrong_guesses) = (BTreeSet::new(), 0);
    for first in (0..30_000).step_by(LAG as usize) {
        let confirmed = shown.clone();
        for frame in first..first + LAG {
            play(&mut shown, None);
            play(&mut truth, input(frame));
            visited.extend(truth.active());
        }
        wrong_guesses += usize::from(shown != truth);
        shown = confirmed;
        (first..first + LAG).for_each(|frame| play(&mut shown, input(frame)));
        assert_eq!(shown, truth);
    }
    assert!(wrong_guesses > 1000);
    assert_eq!(Vec::from_iter(visited), FighterId::ALL);
}

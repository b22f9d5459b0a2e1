use std::collections::BTreeSet;

use examples::agents::butler::ButlerId::{self, *};

use super::*;

const TEN_MINUTES: Duration = Duration::from_secs(600);

#[test]
fn ten_minutes_of_any_seed_visit_the_butlers_five_states() {
    for seed in 0..40 {
        let mut scene = Scene::new(seed);
        let five = [Idle, Patrolling, Suspect, Searching, Chasing];
        let mut missing = BTreeSet::from(five.map(ButlerId::name));
        while !missing.is_empty() {
            assert!(scene.world.now < TEN_MINUTES, "seed {seed} lacks {missing:?}");
            for transition in scene.tick(None).iter().filter(|it| it.agent == "butler") {
                missing.remove(transition.target);
            }
        }
    }
}

#[test]
fn ten_minutes_keep_everybody_busy_and_out_of_the_walls() {
    let mut scene = Scene::new(1);
    let mut targets = BTreeSet::new();
    while scene.world.now < TEN_MINUTES {
        targets.extend(scene.tick(None).iter().map(|transition| transition.target));
        for (pawn, _) in scene.inspect() {
            assert!(house::is_open(pawn.position), "{} is in a wall", pawn.name);
        }
        let active = scene.butler.machine.active().map(ButlerId::name).collect();
        assert_eq!(scene.butler.pawn.flags, active);
    }
    for state in ["Run", "Catching", "Attacking", "SeekingAmmo", "Guarding", "Dead"] {
        assert!(targets.contains(state), "nobody entered {state}");
    }
    assert!(scene.stolen > 0 && scene.caught > 0);
}

#[test]
fn walls_stop_the_player() {
    let mut scene = Scene::new(1);
    let start = house::cell_of(scene.player.pawn.position);
    for _ in 0..40 {
        scene.tick(Some(Controls::from_keys("AS")));
    }
    assert_eq!(house::cell_of(scene.player.pawn.position), start);
}

#[test]
fn the_butler_hears_a_landing_behind_a_wall_but_does_not_see_through_it() {
    let mut scene = Scene::new(1);
    let still = Controls::default();
    scene.player.pawn.position = Vec3::new(12.0, 0.0, 6.0);
    scene.tick(Some(still));
    assert!(scene.butler.machine.is_in(Idle));
    scene.jump(still);
    for _ in 0..30 {
        scene.tick(Some(still));
    }
    assert!(scene.butler.machine.is_in(Searching));
}

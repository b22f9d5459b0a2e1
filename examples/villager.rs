//! `best` and `weighted`: three minutes in the life of a villager.
//!
//! The machine is in `src/agents/villager.rs`.

use examples::Lawn;
use examples::agents::Thing;
use examples::agents::villager::Villager;
use glam::Vec3;

fn village(seed: u64) -> (Villager, Lawn) {
    let mut lawn = Lawn::new(seed);
    lawn.things = vec![
        (Thing::Food, Vec3::new(10.0, 0.0, 0.0)),
        (Thing::Bed, Vec3::new(-5.0, 0.0, 5.0)),
        (Thing::Friend, Vec3::new(0.0, 0.0, -10.0)),
    ];
    (Villager::start(&mut lawn), lawn)
}

fn main() {
    let (mut villager, mut lawn) = village(1);
    for _ in 0..6 {
        lawn.say(&format!("{:.2?}", villager.needs));
        lawn.play(30.0, |dt, lawn| villager.update(dt, lawn));
    }
}

#[cfg(test)]
mod tests {
    use examples::agents::villager::Needs;

    use super::*;

    fn needs(hunger: f32, fatigue: f32, loneliness: f32) -> Needs {
        Needs { hunger, fatigue, loneliness }
    }

    fn needs_met(lawn: &Lawn) -> Vec<&'static str> {
        let met = |state: &&str| ["Eating", "Sleeping", "Chatting"].contains(state);
        lawn.visited.iter().copied().filter(met).collect()
    }

    #[test]
    fn the_greatest_need_is_met_first() {
        let (mut villager, mut lawn) = village(1);
        villager.needs = needs(2.0, 3.0, 1.0);
        lawn.play(40.0, |dt, lawn| villager.update(dt, lawn));
        assert_eq!(needs_met(&lawn), ["Sleeping", "Eating", "Chatting"]);
    }

    #[test]
    fn a_need_that_cannot_be_met_does_not_starve_the_others() {
        let (mut villager, mut lawn) = village(1);
        lawn.remove(Thing::Food);
        villager.needs = needs(3.0, 1.0, 0.0);
        lawn.play(15.0, |dt, lawn| villager.update(dt, lawn));
        assert_eq!(needs_met(&lawn), ["Sleeping"]);
    }

    #[test]
    fn a_content_villager_picks_habits_by_their_weights() {
        let (mut villager, mut lawn) = village(1);
        lawn.play(4000.0, |dt, lawn| {
            villager.needs = needs(0.0, 0.25, 0.0);
            villager.update(dt, lawn)
        });
        let count = |habit| lawn.visited.iter().filter(|&&state| state == habit).count() as f32;
        for (habit, share) in [("Strolling", 0.6), ("Whistling", 0.2), ("Sitting", 0.2)] {
            let measured = count(habit) / count("Pondering");
            assert!((measured - share).abs() < 0.06, "{habit}: {measured}");
        }
    }
}

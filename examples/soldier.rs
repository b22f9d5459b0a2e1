//! Priorities from nesting, and fields of the machine itself: a soldier fights and resupplies.
//!
//! The machine is in `src/agents/soldier.rs`.

use examples::Lawn;
use examples::agents::Thing;
use examples::agents::soldier::{Soldier, SoldierEvent};
use glam::Vec3;

fn camp() -> (Soldier, Lawn) {
    let mut lawn = Lawn::new(1);
    lawn.things.push((Thing::Health, Vec3::new(-6.0, 0.0, 0.0)));
    lawn.things.push((Thing::Ammo, Vec3::new(0.0, 0.0, 6.0)));
    (Soldier::start(&mut lawn), lawn)
}

/// Plays 15 s, with an enemy who dies of so many shots.
fn fight(soldier: &mut Soldier, lawn: &mut Lawn, shots: u32) {
    lawn.say(&format!("an enemy appears who takes {shots} shots"));
    lawn.things.push((Thing::Enemy, Vec3::new(8.0, 0.0, 0.0)));
    lawn.attacks = 0;
    lawn.play(15.0, |dt, lawn| {
        soldier.update(dt, lawn);
        if lawn.attacks == shots {
            lawn.remove(Thing::Enemy);
        }
    });
}

fn wound(soldier: &mut Soldier, lawn: &mut Lawn, damage: u32) {
    lawn.say(&format!("the soldier loses {damage} health"));
    soldier.handle(SoldierEvent::Hit(damage), lawn);
    lawn.play(10.0, |dt, lawn| soldier.update(dt, lawn));
}

fn main() {
    let (mut soldier, mut lawn) = camp();
    fight(&mut soldier, &mut lawn, 3);
    fight(&mut soldier, &mut lawn, 5);
    wound(&mut soldier, &mut lawn, 70);
    println!("health {}, ammunition {}", soldier.health, soldier.ammo);
}

#[cfg(test)]
mod tests {
    use examples::agents::Body;
    use examples::agents::soldier::{FULL_AMMO, FULL_HEALTH, SoldierId};

    use super::*;

    #[test]
    fn it_goes_back_to_its_post_when_the_enemy_is_dead() {
        let (mut soldier, mut lawn) = camp();
        fight(&mut soldier, &mut lawn, 3);
        assert_eq!(lawn.visited, ["Attacking", "Returning", "Guarding"]);
        assert_eq!(lawn.position(), Vec3::ZERO);
        assert_eq!(soldier.ammo, FULL_AMMO - 3);
    }

    #[test]
    fn it_breaks_off_a_fight_for_ammunition() {
        let (mut soldier, mut lawn) = camp();
        fight(&mut soldier, &mut lawn, 7);
        let detour = ["Attacking", "SeekingAmmo", "Returning", "Attacking"];
        assert_eq!(lawn.visited[..4], detour);
        assert_eq!(soldier.ammo, FULL_AMMO - 1);
    }

    #[test]
    fn it_looks_for_health_only_when_low() {
        let (mut soldier, mut lawn) = camp();
        wound(&mut soldier, &mut lawn, 30);
        assert!(lawn.visited.is_empty());
        wound(&mut soldier, &mut lawn, 30);
        assert_eq!(lawn.visited, ["SeekingHealth", "Returning", "Guarding"]);
        assert_eq!(soldier.health, FULL_HEALTH);
    }

    #[test]
    fn it_keeps_looking_until_there_is_a_kit() {
        let (mut soldier, mut lawn) = camp();
        lawn.remove(Thing::Health);
        wound(&mut soldier, &mut lawn, 500);
        assert!(soldier.is_in(SoldierId::SeekingHealth));
        lawn.things.push((Thing::Health, Vec3::X * 5.0));
        lawn.play(4.0, |dt, lawn| soldier.update(dt, lawn));
        assert_eq!(soldier.health, FULL_HEALTH);
    }
}

use super::ButlerId::*;
use super::*;
use crate::Lawn;

const ROUTE: [Vec3; 2] = [Vec3::new(10.0, 0.0, 0.0), Vec3::ZERO];

struct Hall {
    butler: Butler,
    lawn: Lawn,
}

impl Hall {
    fn after(seconds: f32) -> Self {
        let mut lawn = Lawn::new(1);
        let butler = Butler::start(&mut lawn, &ROUTE);
        let mut hall = Self { butler, lawn };
        hall.play(seconds);
        hall
    }

    fn play(&mut self, seconds: f32) {
        self.lawn.play(seconds, |dt, lawn| self.butler.update(dt, lawn, &ROUTE));
    }

    fn play_until(&mut self, state: ButlerId) {
        for _ in 0..1500 {
            self.play(0.02);
            if self.butler.is_in(state) {
                return;
            }
        }
        panic!("never in {state}: {:?}", self.lawn.visited);
    }

    fn show_player(&mut self, distance: f32) -> Vec3 {
        let place = self.lawn.position() + Vec3::Z * distance;
        self.lawn.things = vec![(Thing::Player, place)];
        place
    }

    fn make_noise(&mut self, distance: f32) {
        let noise = ButlerEvent::Noise(self.lawn.position() + Vec3::Z * distance);
        self.butler.handle(noise, &mut self.lawn, &ROUTE);
    }
}

#[test]
fn he_idles_for_two_seconds_at_each_point() {
    let mut hall = Hall::after(0.0);
    for point in ROUTE {
        hall.play(1.98);
        assert!(hall.butler.is_in(Idle));
        hall.play(0.02);
        assert!(hall.butler.is_in(Patrolling));
        hall.play_until(Idle);
        assert_eq!(hall.lawn.position(), point);
    }
}

#[test]
fn he_doubts_then_chases_then_catches() {
    let mut hall = Hall::after(0.0);
    let player = hall.show_player(6.0);
    hall.play(0.5);
    assert!(hall.butler.doubt().is_some_and(|doubt| doubt > 0.2 && doubt < 0.8));
    assert_eq!(hall.lawn.flags, ["Alert", "Suspect"]);
    hall.play_until(Catching);
    assert_eq!(hall.lawn.visited, ["Suspect", "Chasing", "Catching"]);
    assert!((0.8..=ATTACK_DISTANCE).contains(&hall.lawn.distance_to(player)));
    assert_eq!((hall.lawn.attacks, hall.lawn.flags), (1, vec!["Catching"]));
}

#[test]
fn he_searches_where_he_last_saw_the_player() {
    let mut hall = Hall::after(0.0);
    hall.show_player(8.0);
    hall.play(0.1);
    let last_seen = hall.show_player(-7.0);
    hall.play(0.1);
    hall.lawn.remove(Thing::Player);
    hall.play_until(Searching);
    hall.play(2.8);
    assert_eq!(hall.lawn.position(), last_seen);
}

#[test]
fn he_goes_back_to_what_he_was_doing() {
    for (seconds, doing) in [(1.0, Idle), (3.0, Patrolling)] {
        let mut hall = Hall::after(seconds);
        hall.make_noise(HEARING_DISTANCE + 1.0);
        assert!(hall.butler.is_in(doing));
        hall.make_noise(3.0);
        assert!(hall.butler.is_in(Searching));
        hall.play_until(Calm);
        assert!(hall.butler.is_in(doing));

        hall.play_until(Patrolling);
        hall.play_until(Idle);
        assert_eq!(hall.lawn.position(), ROUTE[0]);
    }
}

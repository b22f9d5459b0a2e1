use glam::Vec3;

use crate::Dice;

/// What an agent can look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    /// The player, while in sight.
    Player,
    /// Somebody alive and in sight whom this agent fights. The world decides who that is.
    Enemy,
    /// A first-aid kit.
    Health,
    /// A box of ammunition.
    Ammo,
    /// Something to eat.
    Food,
    /// A place to sleep.
    Bed,
    /// Somebody else to talk to.
    Friend,
}

/// Is told of a machine's transitions, for a log or an inspector.
pub trait Witness {
    /// A row led from one state to another.
    fn transition(&mut self, source: &'static str, target: &'static str);
}

/// An agent's senses and limbs. The machine says where to go; the world moves the body there.
pub trait Body: Witness {
    /// Where its feet are.
    fn position(&self) -> Vec3;

    /// Where the nearest such thing is.
    fn nearest(&self, thing: Thing) -> Option<Vec3>;

    /// Sets off for a place, at a speed in metres a second. A chase calls this on every frame.
    fn walk_to(&mut self, place: Vec3, speed: f32);

    /// Stands still.
    fn halt(&mut self);

    /// True from [`walk_to`](Self::walk_to) until the body arrives, halts or finds no way.
    fn is_walking(&self) -> bool;

    /// Strikes, shoots or seizes whoever is there.
    fn attack(&mut self, place: Vec3);

    /// Uses the thing that is there. The world decides whether that uses it up.
    fn take(&mut self, thing: Thing, place: Vec3);

    /// The agent's own randomness.
    fn dice(&mut self) -> &mut Dice;

    /// A place to stand on, within about `reach` of another.
    fn random_place(&mut self, around: Vec3, reach: f32) -> Vec3;

    /// Sets or clears an animation flag.
    fn animate(&mut self, _flag: &'static str, _on: bool) {}

    /// How far away a place is.
    fn distance_to(&self, place: Vec3) -> f32 {
        self.position().distance(place)
    }

    /// Where the nearest such thing is, if that is within a distance.
    fn within(&self, distance: f32, thing: Thing) -> Option<Vec3> {
        self.nearest(thing).filter(|&place| self.distance_to(place) <= distance)
    }

    /// Sets off for the nearest such thing, or halts if there is none.
    fn seek(&mut self, thing: Thing, speed: f32) {
        match self.nearest(thing) {
            Some(place) => self.walk_to(place, speed),
            None => self.halt(),
        }
    }
}

/// The place that is closest to `from`, for writing [`Body::nearest`].
pub fn closest(from: Vec3, places: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let distance = |place: &Vec3| from.distance_squared(*place);
    places.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

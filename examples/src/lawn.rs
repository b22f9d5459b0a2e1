use std::time::Duration;

use glam::Vec3;

use crate::Dice;
use crate::agents::{Body, Thing, Witness};

/// The smallest world for an agent: one [`Body`] on flat ground, with nothing in its way.
#[derive(Clone, Debug, PartialEq)]
pub struct Lawn {
    /// What lies about, all of it in sight.
    pub things: Vec<(Thing, Vec3)>,
    /// How often the body has attacked.
    pub attacks: u32,
    /// The target of each transition so far.
    pub visited: Vec<&'static str>,
    /// The animation flags that are set.
    pub flags: Vec<&'static str>,
    position: Vec3,
    goal: Option<Vec3>,
    speed: f32,
    dice: Dice,
    now: Duration,
}

impl Lawn {
    const FRAME: Duration = Duration::from_millis(20);

    /// An empty lawn, with the body at the origin.
    pub fn new(seed: u64) -> Self {
        Self {
            things: Vec::new(),
            attacks: 0,
            visited: Vec::new(),
            flags: Vec::new(),
            position: Vec3::ZERO,
            goal: None,
            speed: 0.0,
            dice: Dice::new(seed),
            now: Duration::ZERO,
        }
    }

    /// The game loop: each frame moves the body, then calls `update` with the frame's length.
    pub fn play<T>(&mut self, seconds: f32, mut update: impl FnMut(Duration, &mut Self) -> T) {
        for _ in 0..(seconds / Self::FRAME.as_secs_f32()).round() as u32 {
            self.now += Self::FRAME;
            if let Some(goal) = self.goal {
                let step = self.speed * Self::FRAME.as_secs_f32();
                self.position = self.position.move_towards(goal, step);
                self.goal.take_if(|goal| *goal == self.position);
            }
            update(Self::FRAME, self);
        }
    }

    /// Prints a line with the time.
    pub fn say(&self, line: &str) {
        println!("{:6.2} s  {line}", self.now.as_secs_f32());
    }

    /// Takes every such thing away.
    pub fn remove(&mut self, thing: Thing) {
        self.things.retain(|&(kind, _)| kind != thing);
    }
}

impl Witness for Lawn {
    fn transition(&mut self, source: &'static str, target: &'static str) {
        let Vec3 { x, z, .. } = self.position;
        self.say(&format!("{source} -> {target} at ({x:.1}, {z:.1})"));
        self.visited.push(target);
    }
}

impl Body for Lawn {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn nearest(&self, thing: Thing) -> Option<Vec3> {
        let matching = self.things.iter().filter(|&&(kind, _)| kind == thing);
        crate::agents::closest(self.position, matching.map(|&(_, place)| place))
    }

    fn walk_to(&mut self, place: Vec3, speed: f32) {
        self.goal = Some(place);
        self.speed = speed;
    }

    fn halt(&mut self) {
        self.goal = None;
    }

    fn is_walking(&self) -> bool {
        self.goal.is_some()
    }

    fn attack(&mut self, _place: Vec3) {
        self.say("attacks");
        self.attacks += 1;
    }

    fn take(&mut self, thing: Thing, _place: Vec3) {
        self.say(&format!("takes {thing:?}"));
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    fn random_place(&mut self, around: Vec3, reach: f32) -> Vec3 {
        around + self.dice.offset(reach)
    }

    fn animate(&mut self, flag: &'static str, on: bool) {
        self.flags.retain(|&other| other != flag);
        self.flags.extend(on.then_some(flag));
    }
}

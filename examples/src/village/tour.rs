//! A player that plays itself, for screenshots and tests.

use std::time::Duration;

use fsm_runtime::fsm;
use glam::{IVec3, Vec3Swizzles};

use super::ground::Ground;
use super::{Act, Hamlet, Village, cell_of, place_of};
use crate::agents::player::Controls;

fsm! {
    /// Does the chores on the square, teases the butler, and then lets him win.
    #[derive(Clone)]
    #[fsm(deny(all))]
    machine Plan(village: &mut Village, hamlet: &Hamlet, has_arrived: bool) {
        states {
            Going { ToSquare, ToGate, Fleeing, ToGarden },
            Waiting {
                Chores {
                    enter {
                        village.act(Act::Use(hamlet.furnace));
                        village.act(Act::Use(hamlet.chest));
                    }
                },
                Peeking,
                Hiding,
                Trespassing,
            },
        }
        transitions {
            ToSquare    if has_arrived => Chores;
            Chores      + after(6s)    => ToGate;
            ToGate      if has_arrived => Peeking;
            Peeking     + after(400ms) => Fleeing;
            Fleeing     if has_arrived => Hiding;
            Hiding      + after(10s)   => ToGarden;
            ToGarden    if has_arrived => Trespassing;
            Trespassing + after(15s)   => ToSquare;
            Going       + after(30s)   => ToSquare;
        }
    }
}

/// Presses the player's keys for it.
#[derive(Clone)]
pub struct Tour {
    plan: Plan,
    /// The cells to walk through, the last one first.
    way: Vec<IVec3>,
}

impl Tour {
    /// Starts wherever the player is.
    ///
    /// # Panics
    /// If the village has no hamlet.
    pub fn new(village: &mut Village) -> Self {
        let hamlet = village.hamlets()[0].clone();
        let plan = Plan::start(village, &hamlet, false);
        Self { plan, way: Vec::new() }
    }

    /// Plays one frame.
    pub fn update(&mut self, dt: Duration, village: &mut Village) {
        let hamlet = village.hamlets()[0].clone();
        let goal = match self.plan.active().last() {
            Some(PlanId::ToSquare) => Some(hamlet.doorstep),
            Some(PlanId::ToGate) => Some(cell_of(hamlet.patrol[0]) + IVec3::Z * 2),
            Some(PlanId::Fleeing) => Some(hamlet.site - IVec3::Z * 5),
            Some(PlanId::ToGarden) => Some(cell_of(hamlet.patrol[0])),
            _ => None,
        };
        let controls = goal.map_or_else(Controls::default, |goal| self.steer(goal, village));
        village.update(dt, controls);
        let is_near = |goal| village.player().position().distance(place_of(goal)) < 0.8;
        let has_arrived = goal.is_some_and(is_near);
        self.plan.update(dt, village, &hamlet, has_arrived);
    }

    fn steer(&mut self, goal: IVec3, village: &mut Village) -> Controls {
        let feet = village.player().position();
        let distance = |cell: &IVec3| (place_of(*cell) - feet).xz().length();
        self.way.pop_if(|next| distance(next) < 0.4);
        if self.way.first() != Some(&goal) || self.way.last().map(distance) > Some(2.0) {
            let ground = Ground { world: village.world(), opens_doors: false };
            let start = ground.footing(cell_of(feet), 3);
            self.way = start.and_then(|start| ground.way(start, goal)).unwrap_or_default();
        }
        let next = place_of(self.way.last().copied().unwrap_or(goal));
        let controls =
            Controls { direction: (next - feet).xz(), run: self.plan.is_in(PlanId::Fleeing) };
        if next.y > feet.y + 0.5 || controls.run {
            village.act(Act::Jump(controls));
        }
        controls
    }
}

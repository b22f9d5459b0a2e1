//! The butler as an enum and a few matches.

use std::time::Duration;

use crate::body::{Body, Chase, Doubt, Search};

const REST: Duration = Duration::from_secs(2);

enum State {
    Idle { left: Duration },
    Patrolling,
    Suspect(Doubt),
    Searching(Search),
    Chasing(Chase),
    Catching { left: Duration },
}

pub struct PlainButler {
    state: State,
    points_passed: usize,
    last_seen: f32,
    was_patrolling: bool,
}

impl PlainButler {
    pub const START: Self = Self {
        state: State::Idle { left: REST },
        points_passed: 0,
        last_seen: 0.0,
        was_patrolling: false,
    };

    #[inline]
    pub fn update(&mut self, mut dt: Duration, body: &mut Body, route: &[f32]) {
        loop {
            let mut piece = dt;
            if let State::Suspect(_) | State::Searching(_) | State::Chasing(_) = self.state {
                self.last_seen = body.spot().unwrap_or(self.last_seen);
            }
            match &mut self.state {
                State::Idle { left } | State::Catching { left } => {
                    piece = dt.min(*left);
                    *left -= piece;
                }
                State::Patrolling => {}
                State::Suspect(doubt) => doubt.update(body, dt),
                State::Searching(search) => search.update(body, self.last_seen, dt),
                State::Chasing(chase) => chase.update(body, self.last_seen, dt),
            }
            while self.decide(body, route) {}
            dt -= piece;
            if dt.is_zero() {
                return;
            }
        }
    }

    #[inline]
    pub fn hear(&mut self, noise: f32, body: &mut Body) {
        match self.state {
            _ if !body.hears(noise) => return,
            State::Idle { .. } | State::Patrolling => self.leave_calm(body),
            State::Searching(_) => body.halt(),
            _ => return,
        }
        self.last_seen = noise;
        self.search(body);
    }

    /// Makes at most one transition, and says whether it did.
    #[inline]
    fn decide(&mut self, body: &mut Body, route: &[f32]) -> bool {
        match &self.state {
            State::Patrolling if !body.is_walking() => {
                body.halt();
                self.points_passed += 1;
                self.state = State::Idle { left: REST };
            }
            State::Idle { .. } | State::Patrolling if let Some(at) = body.spot() => {
                self.leave_calm(body);
                (self.last_seen, self.state) = (at, State::Suspect(Doubt::default()));
            }
            State::Idle { left } if left.is_zero() => self.patrol(body, route),
            State::Suspect(doubt) if doubt.is_full() => {
                self.state = State::Chasing(Chase::default());
            }
            State::Suspect(doubt) if doubt.is_unanswered() => self.search(body),
            State::Searching(_) if body.spot().is_some() => {
                body.halt();
                self.state = State::Suspect(Doubt::default());
            }
            State::Searching(search) if search.is_over() => {
                body.halt();
                self.calm_down(body, route);
            }
            State::Chasing(_) if let Some(at) = body.reach() => {
                body.halt();
                body.attack(at);
                self.state = State::Catching { left: Duration::from_millis(1500) };
            }
            State::Chasing(chase) if chase.is_lost() => {
                body.halt();
                self.search(body);
            }
            State::Catching { left } if left.is_zero() => self.calm_down(body, route),
            _ => return false,
        }
        true
    }

    fn leave_calm(&mut self, body: &mut Body) {
        self.was_patrolling = matches!(self.state, State::Patrolling);
        if self.was_patrolling {
            body.halt();
        }
    }

    fn calm_down(&mut self, body: &mut Body, route: &[f32]) {
        if self.was_patrolling {
            self.patrol(body, route);
        } else {
            self.state = State::Idle { left: REST };
        }
    }

    fn patrol(&mut self, body: &mut Body, route: &[f32]) {
        body.walk_to(route[self.points_passed % route.len()]);
        self.state = State::Patrolling;
    }

    fn search(&mut self, body: &mut Body) {
        body.walk_to(self.last_seen);
        self.state = State::Searching(Search::default());
    }
}

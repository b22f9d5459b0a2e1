//! What every enemy does while it is not fighting.

use fsm_runtime::fsm;
use glam::IVec2;

use super::Body;

fsm! {
    /// Walks from post to post, and waits a moment at each.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Patrol(body: &mut Body) {
        states {
            post: usize = 0,
            Walking,
            Waiting,
        }
        transitions {
            Walking + every(500ms)                    do { body.step_towards(body.posts[*post]); };
            Walking if body.cell == body.posts[*post] => Waiting;
            Waiting + after(2s)                       => Walking do { *post = 1 - *post; };
        }
    }
}

fsm! {
    /// Goes to a spot, searches it, and gives up.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[fsm(deny(all))]
    pub machine Investigate(body: &mut Body, spot: IVec2) {
        states { Approaching, Searching, final GaveUp }
        transitions {
            Approaching + every(350ms)             do { body.step_towards(spot); };
            Approaching if body.is_within(1, spot) => Searching;
            Approaching + after(8s)                => GaveUp;
            Searching   + after(3s)                => GaveUp;
        }
        checks { times_out(Approaching); times_out(Searching); }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const ROOM: IVec2 = IVec2::new(12, 2);

    #[test]
    fn a_patrol_waits_at_its_post_and_walks_back() {
        let body = &mut Body::new(ROOM, 1);
        let mut patrol = Patrol::start(body);
        patrol.update(Duration::from_secs(3), body);
        assert!(patrol.is_in(PatrolId::Waiting));
        assert_eq!(body.cell, IVec2::new(9, 2));
        patrol.update(Duration::from_secs(2), body);
        assert_eq!(body.cell, ROOM);
    }

    #[test]
    fn an_investigation_reaches_its_spot_and_ends() {
        let (body, spot) = (&mut Body::new(ROOM, 1), IVec2::new(5, 3));
        let mut investigate = Investigate::start(body, spot);
        investigate.update(Duration::from_secs(3), body, spot);
        assert!(investigate.is_in(InvestigateId::Searching) && body.is_within(1, spot));
        investigate.update(Duration::from_secs(3), body, spot);
        assert!(investigate.is_finished());
    }

    #[test]
    fn a_spot_out_of_reach_is_given_up() {
        let (body, wall) = (&mut Body::new(ROOM, 1), IVec2::ZERO);
        let mut investigate = Investigate::start(body, wall);
        investigate.update(Duration::from_secs(8), body, wall);
        assert!(investigate.is_finished());
    }
}

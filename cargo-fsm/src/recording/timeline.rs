//! An overview of all an agent's steps, whose size does not depend on their number.

use serde::Serialize;

use super::{Agent, Recording};

/// Steps that are closer than this share of the timeline are one stop on it.
const RESOLUTION: f64 = 1.0 / 1500.0;
/// The share of the timeline that goes by time. The rest gives each step some room of its own.
const SHARE_OF_TIME: f64 = 0.75;
const MAX_LANES: usize = 4;

/// An agent's steps on a line from 0 to 1.
#[derive(Clone, Debug, Serialize)]
pub struct Timeline {
    /// How many steps there are.
    pub steps: usize,
    /// The time of the last one, in seconds.
    pub time: f64,
    /// The places to which one can drag, each with its step.
    pub stops: Vec<(f64, usize)>,
    /// The innermost active states.
    pub bands: Vec<Band>,
}

/// A stretch of a [`Timeline`] in which a state is active. Each region has a lane.
#[derive(Clone, Debug, Serialize)]
pub struct Band {
    /// There is none where the states change too fast to be shown.
    state: Option<usize>,
    name: String,
    lane: usize,
    lanes: usize,
    from: f64,
    to: f64,
}

impl Agent {
    /// Where a step stands on its timeline.
    pub fn place(&self, step: usize) -> f64 {
        let (Some(own), [first, .., last]) = (self.steps.get(step), &self.steps[..]) else {
            return 0.0;
        };
        let by_count = step as f64 / self.steps.len() as f64;
        match last.nanoseconds - first.nanoseconds {
            0 => by_count,
            span => {
                let by_time = (own.nanoseconds - first.nanoseconds) as f64 / span as f64;
                0.97 * (SHARE_OF_TIME * by_time + (1.0 - SHARE_OF_TIME) * by_count)
            }
        }
    }
}

impl Recording {
    /// The timeline of an agent.
    pub fn timeline(&self, agent: &Agent) -> Timeline {
        let mut stops: Vec<(f64, usize)> = Vec::new();
        for step in 0..agent.steps.len() {
            let place = agent.place(step);
            // The last step of a burst stands for all the time until the next.
            let lasts =
                step + 1 == agent.steps.len() || agent.place(step + 1) - place >= RESOLUTION;
            if lasts || stops.last().is_none_or(|&(last, _)| place - last >= RESOLUTION) {
                stops.push((place, step));
            }
        }
        let time = agent.steps.last().map_or(0.0, |step| step.nanoseconds as f64 / 1e9);
        Timeline { steps: agent.steps.len(), time, bands: self.bands(agent, &stops), stops }
    }

    fn bands(&self, agent: &Agent, stops: &[(f64, usize)]) -> Vec<Band> {
        let states = &self.machines[agent.machine].table.states;
        let is_leaf =
            |&state: &usize| states.get(state).is_some_and(|state| !state.kind.has_children());
        let mut bands: Vec<Band> = Vec::new();
        let mut latest = [None::<usize>; MAX_LANES];
        for (position, &(from, step)) in stops.iter().enumerate() {
            let (to, end) = stops.get(position + 1).copied().unwrap_or((1.0, agent.steps.len()));
            let active =
                self.configuration(&agent.steps[step]).map_or(&[][..], |after| &after.active);
            let mut leaves: Vec<_> =
                active.iter().copied().filter(is_leaf).take(MAX_LANES).map(Some).collect();
            if agent.steps[step..end]
                .windows(2)
                .any(|pair| pair[0].configuration != pair[1].configuration)
            {
                leaves = vec![None];
            }
            let lanes = leaves.len();
            for (lane, state) in leaves.into_iter().enumerate() {
                match latest[lane].map(|band| &mut bands[band]) {
                    Some(band) if (band.state, band.lanes, band.to) == (state, lanes, from) => {
                        band.to = to
                    }
                    _ => {
                        latest[lane] = Some(bands.len());
                        let name = state
                            .map_or("changing quickly", |state| &states[state].name)
                            .to_owned();
                        bands.push(Band { state, name, lane, lanes, from, to });
                    }
                }
            }
        }
        bands
    }
}

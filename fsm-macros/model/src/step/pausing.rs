//! Pauses and resumes states.

use super::{Effect, Input, Mark, Step};
use crate::{Kind, ROOT, StateId};

impl Step<'_> {
    pub(super) fn pause(&mut self, state: StateId) {
        for child in self.current_children(state).into_iter().rev() {
            self.pause(child);
        }
        self.run_pause_hooks(state);
        self.configuration.set_active(state, false);
        self.configuration.mark(Mark::Paused(state));
    }

    pub(super) fn resume(&mut self, state: StateId) {
        let chart = self.chart;
        let children = self.current_children(state);
        self.configuration.unmark(|mark| mark == Mark::Paused(state));
        self.configuration.set_active(state, true);
        self.run_resume_hooks(state);
        if chart[state].kind == Kind::Final {
            self.complete(chart[state].parent);
        } else if self.configuration.has(Mark::InnerFinished(state)) {
            self.complete(state);
        } else if chart[state].has_machine {
            self.notice_finish(state);
        }
        for child in children {
            self.resume(child);
        }
    }

    /// An outer machine pauses or resumes this one. Its hooks run, and its states stay active.
    pub(super) fn follow_outer(&mut self, input: Input) {
        let states: Vec<_> = [ROOT].into_iter().chain(self.configuration.active()).collect();
        match input {
            Input::Pause => states.into_iter().rev().for_each(|state| self.run_pause_hooks(state)),
            _ => states.into_iter().for_each(|state| self.run_resume_hooks(state)),
        }
    }

    fn run_pause_hooks(&mut self, state: StateId) {
        let facts = &self.chart.facts;
        self.call_inner(state, Input::Pause);
        self.oracle.hear(Effect::Pause(state));
        self.run(facts[state].hooks.pause);
        self.run(facts.observers.states.pause.filter(|_| state != ROOT));
    }

    fn run_resume_hooks(&mut self, state: StateId) {
        let facts = &self.chart.facts;
        self.oracle.hear(Effect::Resume(state));
        self.run(facts.observers.states.resume.filter(|_| state != ROOT));
        self.run(facts[state].hooks.resume);
        self.call_inner(state, Input::Resume);
    }
}

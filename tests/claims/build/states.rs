//! The states of a random machine.

use crate::writer::Writer;

#[derive(Default)]
pub struct State {
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_parallel: bool,
    pub is_final: bool,
    pub has_field: bool,
    pub has_machine: bool,
}

impl Writer {
    pub fn add_states(&mut self, parent: Option<usize>, depth: usize) {
        let features = self.features;
        let are_regions = parent.is_some_and(|parent| self.states[parent].is_parallel);
        let (prefix, most) =
            if self.is_inner() { (self.name.clone(), 2) } else { ("S".to_owned(), 8) };
        for position in 0..self.rng.usize(2..=3) {
            let id = self.states.len();
            let often_ends = features.has_dones && (depth > 0 || self.is_inner());
            let is_final =
                !are_regions && position > 0 && self.one_in(if often_ends { 3 } else { 10 });
            let is_parent = !is_final
                && depth < 3
                && (are_regions && !self.one_in(6) || id < most && self.rng.bool());
            let state = State {
                name: format!("{prefix}{id}"),
                parent,
                children: Vec::new(),
                is_parallel: is_parent
                    && features.has_regions
                    && depth < 2
                    && id < most
                    && !self.one_in(3),
                is_final,
                has_field: features.has_fields && !is_final && self.rng.bool(),
                has_machine: features.has_inner_machines
                    && !is_final
                    && !is_parent
                    && self.one_in(3),
            };
            self.add_state(state);
            if is_parent {
                self.add_states(Some(id), depth + 1);
            }
        }
    }

    pub fn add_state(&mut self, state: State) {
        let id = self.states.len();
        if let Some(parent) = state.parent {
            self.states[parent].children.push(id);
        }
        self.states.push(state);
    }

    /// The states that pass a test.
    pub fn states_that(&self, test: impl Fn(&State) -> bool) -> Vec<usize> {
        (0..self.states.len()).filter(|&id| test(&self.states[id])).collect()
    }

    /// A state and its ancestors.
    pub fn lineage(&self, state: Option<usize>) -> Vec<usize> {
        std::iter::successors(state, |&state| self.states[state].parent).collect()
    }

    pub fn children(&mut self, parent: Option<usize>) -> String {
        let children = self.states_that(|state| state.parent == parent);
        children.into_iter().map(|child| self.state(child)).collect()
    }

    fn state(&mut self, id: usize) -> String {
        let State { is_parallel, is_final, has_field, has_machine, .. } = self.states[id];
        let name = self.states[id].name.clone();
        let mut members =
            if has_field { format!("f{id}: Token = w.token(),") } else { String::new() };
        // An inner machine is paused along with its state.
        let count = if self.features.has_stacks { 4 } else { 2 };
        for hook in &["enter", "exit", "pause", "resume"][..count] {
            if self.features.has_all_hooks || self.one_in(4) {
                let raise = match *hook {
                    "exit" if self.is_inner() => String::new(),
                    "pause" | "resume" if self.is_inner() => self.raise(3),
                    _ => self.raise(14),
                };
                let look =
                    if has_field { format!("w.look({name:?}, f{id});") } else { String::new() };
                let work = self.work(&format!("{hook} {name}"));
                members += &format!("{hook} {{ {raise} {look} {work} }} ");
            }
        }
        if !is_final && self.one_in(10) {
            let (raise, work) = (self.raise(4), self.work(&format!("update {name}")));
            members += &format!("update(dt) {{ {raise} w.pass(dt); {work} }} ");
        }
        if has_machine {
            members += &self.inner_machine();
        }
        let kind = if is_parallel {
            "parallel"
        } else if is_final {
            "final"
        } else {
            ""
        };
        format!("{kind} {name} {{ {members} {} }} ", self.children(Some(id)))
    }

    fn inner_machine(&mut self) -> String {
        let name = format!("In{}", char::from(b'A' + self.inner.len() as u8));
        let features = self.features.inside(&mut self.rng);
        self.inner.extend(Writer::new(&name, features, self.rng.fork()).machines());
        let is_apart = features.has_own_events && !self.inner.len().is_multiple_of(2);
        let attribute = if is_apart { "#[fsm(own_events)]" } else { "" };
        let asyncness = if features.is_async { "async" } else { "" };
        let count = if features.has_mut_context { ", count" } else { "" };
        format!("{attribute} {asyncness} machine inner: {name}(w, on{count}),")
    }
}

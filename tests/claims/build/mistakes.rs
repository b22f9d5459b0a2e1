//! Mistakes for the lints to find, which chance alone seldom makes.

use crate::states::State;
use crate::writer::Writer;

impl Writer {
    /// Sometimes, a row that leads back to itself.
    pub fn endless_loop(&mut self, line: usize) -> Option<String> {
        let (state, work) = (self.any_state(), self.work(&format!("row M:{line}")));
        match self.rng.u8(..12) {
            _ if self.is_inner() => None,
            0 | 1 if self.features.has_conditions => {
                Some(format!("{state} => {state} do {{ {work} }};"))
            }
            2 => Some(format!("{state} + Key(0) do {{ raise!(Key(0)); {work} }};")),
            _ => None,
        }
    }

    /// A row that needs three states at once, which only a search can tell to be impossible.
    pub fn doubtful_row(&mut self, line: usize) -> Option<String> {
        let [source, a, b] = [(); 3].map(|()| self.any_state());
        let work = self.work(&format!("row M:{line}"));
        let row = format!("{source} + Stop if is_in!({a}) && is_in!({b}) do {{ {work} }};");
        (!self.is_inner()).then_some(row)
    }

    /// Adds the states that no random row names, and gives the row that leads into the trap.
    pub fn add_stray_states(&mut self, line: usize) -> Option<String> {
        let trap_row = self.features.has_trap.then(|| {
            let (source, work) = (self.any_state(), self.work(&format!("row M:{line}")));
            let trap = self.add_leaf(None);
            format!("{source} + Key(3..=4) => {trap} do {{ {work} }};")
        });
        if self.features.has_orphan {
            let parents =
                self.states_that(|state| !state.children.is_empty() && !state.is_parallel);
            let parent = self.one_of(&parents);
            self.add_leaf(parent);
        }
        trap_row
    }

    fn add_leaf(&mut self, parent: Option<usize>) -> String {
        let name = format!("S{}", self.states.len());
        self.add_state(State { name: name.clone(), parent, ..State::default() });
        name
    }
}

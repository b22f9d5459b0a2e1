//! The configurations that `start_in` can begin in.

use crate::{Chart, Entry, Kind, ROOT, StateId};

/// With more starts than this, a search would be noticed.
const MAX_STARTS: usize = 256;

impl Chart {
    /// An entry into each configuration that has this state, unless there are too many.
    pub(crate) fn starts_with(&self, wanted: StateId) -> Option<Vec<Entry>> {
        self.entries_into(ROOT, wanted)
    }

    fn entries_into(&self, state: StateId, wanted: StateId) -> Option<Vec<Entry>> {
        let mut choices =
            if self[state].kind == Kind::Compound { Vec::new() } else { vec![vec![]] };
        for &child in &self[state].children {
            if self[state].kind == Kind::Parallel {
                let regions = self.entries_into(child, wanted)?;
                if choices.len() * regions.len() > MAX_STARTS {
                    return None;
                }
                for earlier in std::mem::take(&mut choices) {
                    for region in &regions {
                        choices.push([&earlier[..], std::slice::from_ref(region)].concat());
                    }
                }
            } else if self.can_coexist(child, wanted) {
                choices.extend(self.entries_into(child, wanted)?.into_iter().map(|it| vec![it]));
                if choices.len() > MAX_STARTS {
                    return None;
                }
            }
        }
        let entry = |children| Entry { state, children, from_history: false };
        Some(choices.into_iter().map(entry).collect())
    }
}

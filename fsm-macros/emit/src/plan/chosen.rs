//! A choice among the machine's generic parameters.

use fsm_model::insert_sorted;

/// Some of the parameters, by position. A `BTreeSet` would add a twentieth to this crate's build.
#[derive(Clone, Default)]
pub struct Chosen(Vec<usize>);

impl Chosen {
    /// The first `count` parameters.
    pub fn first(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, param: usize) -> bool {
        self.0.contains(&param)
    }

    /// In the order of declaration.
    pub fn positions(&self) -> &[usize] {
        &self.0
    }

    pub fn add(&mut self, others: &Self) {
        for &param in &others.0 {
            insert_sorted(&mut self.0, param);
        }
    }

    pub fn with(&self, others: &Self) -> Self {
        let mut both = self.clone();
        both.add(others);
        both
    }

    pub fn without(&self, others: &Self) -> Self {
        self.only(&|param| !others.contains(param))
    }

    /// Those that pass the test.
    pub fn only(&self, test: &dyn Fn(usize) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|&param| test(param));
        kept
    }

    pub fn is_subset(&self, others: &Self) -> bool {
        self.without(others).is_empty()
    }

    pub fn is_disjoint(&self, others: &Self) -> bool {
        self.without(others).0.len() == self.0.len()
    }
}

//! A machine and the machines inside it.

use std::ops::Deref;

use fsm_model::{Chart, StateId};

use crate::machine::{Machine, position};
use crate::table::Table;

/// Further inner machines are left to the person, like those whose source is not at hand.
const MAX_INSTANCES: usize = 100;

/// A machine, first, and then one copy of each inner machine for each state that holds it.
#[derive(Debug)]
pub struct Instances(Vec<Instance>);

/// One of the [`Instances`].
#[derive(Debug)]
pub struct Instance {
    pub(crate) table: Table,
    /// The model says which machine it speaks of by the address of this.
    pub(crate) chart: Chart,
    /// The instances around it, from the outside in, and then itself, but without the outermost.
    /// Each comes after the position of the state that holds it.
    pub(crate) path: Vec<(usize, usize)>,
    pub(crate) inner: Vec<(StateId, usize)>,
    /// Events from outside reach it.
    pub(crate) takes_events: bool,
    prefix: String,
}

impl Instances {
    /// `inner` gives the machine inside a state, if it is known.
    pub fn new<'a>(
        table: &Table,
        chart: &Chart,
        inner: impl Fn(&Table, usize) -> Option<&'a Machine>,
    ) -> Self {
        let mut all = vec![Instance {
            table: table.clone(),
            chart: chart.clone(),
            path: Vec::new(),
            inner: Vec::new(),
            takes_events: true,
            prefix: String::new(),
        }];
        let mut outer = 0;
        while outer < all.len() {
            for state in all[outer].chart.ids() {
                let (host, number) = (&all[outer], all.len());
                if let Some(call) =
                    host.chart.facts[state].machine.filter(|_| number < MAX_INSTANCES)
                    && let Some(position) = position(state)
                    && let Some(Machine { table, chart: Some(chart), .. }) =
                        inner(&host.table, position)
                {
                    all.push(Instance {
                        table: table.clone(),
                        chart: chart.clone(),
                        path: [&host.path[..], &[(position, number)]].concat(),
                        inner: Vec::new(),
                        takes_events: host.takes_events && call.takes_events,
                        prefix: host.key(position) + ".",
                    });
                    all[outer].inner.push((state, number));
                }
            }
            outer += 1;
        }
        Self(all)
    }

    /// The instance that has this very chart.
    pub(crate) fn number(&self, chart: &Chart) -> usize {
        self.iter().position(|instance| std::ptr::eq(&instance.chart, chart)).unwrap_or(0)
    }
}

impl Instance {
    /// The key of one of its states or rows.
    pub(crate) fn key(&self, position: usize) -> String {
        format!("{}{position}", self.prefix)
    }
}

impl Deref for Instances {
    type Target = [Instance];

    fn deref(&self) -> &[Instance] {
        &self.0
    }
}

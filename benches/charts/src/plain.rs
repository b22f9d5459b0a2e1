//! A chart as it is written without a library: flattened, so that only leaves are states.

use crate::{Chart, Parts, each};

/// A `match` arm for each row that a leaf has or inherits. `to` writes the change of state.
fn arms(chart: &Chart, leaf: usize, to: impl Fn(usize) -> String) -> String {
    let from = chart.path(leaf);
    each(from.iter().flat_map(|&state| chart.rows_of(state)), |row| {
        let into = chart.path(row.target);
        let exited = from.iter().filter(|state| !into.contains(state));
        let entered = into.iter().rev().filter(|state| !from.contains(state));
        let exits = each(exited, |&state| chart.exit(state));
        let entries = each(entered, |&state| enter(chart, state));
        format!("Event::E{} => {{ {exits} {entries} {} }}", row.event, to(row.target))
    })
}

fn enter(chart: &Chart, state: usize) -> String {
    each(chart.field(state), |field| format!("*{field} = {state};")) + &chart.enter(state)
}

fn first_entries(chart: &Chart) -> String {
    each(chart.path(chart.leaves()[0]).into_iter().rev(), |state| enter(chart, state))
}

pub(crate) fn one_match(chart: &Chart) -> Parts {
    let variants = each(chart.leaves(), |leaf| format!("S{leaf} = {leaf},"));
    let states = each(chart.leaves(), |leaf| {
        let arms = arms(chart, leaf, |target| format!("*self = Self::S{target};"));
        format!("Self::S{leaf} => match event {{ {arms} _ => {{}} }},")
    });
    // The states of one level share a variable for their fields.
    let fields: Vec<_> =
        chart.path(chart.leaves()[0]).into_iter().filter_map(|state| chart.field(state)).collect();
    let parameters = each(&fields, |field| format!("{field}: &mut u64,"));
    let variables = each(&fields, |field| format!("let {field} = &mut 0;"));
    Parts {
        items: format!(
            "{}
            #[derive(Clone, Copy)]
            enum State {{ {variants} }}
            impl State {{
                #[inline]
                fn handle(&mut self, event: Event, tally: &mut [u64; 4], {parameters}) {{
                    match self {{ {states} }}
                }}
            }}",
            chart.event_enum(),
        ),
        event: "Event",
        start: format!(
            "{variables} {} let mut machine = State::S{};",
            first_entries(chart),
            chart.leaves()[0]
        ),
        handle: format!("machine.handle(event, &mut tally, {});", fields.join(",")),
        leaf: "machine as u64".into(),
        tally: "tally",
    }
}

pub(crate) fn boxed(chart: &Chart) -> Parts {
    let states = each(chart.leaves(), |leaf| {
        let arms = arms(chart, leaf, |target| format!("Box::new(S{target})"));
        format!(
            "struct S{leaf};
            impl State for S{leaf} {{
                fn number(&self) -> u64 {{ {leaf} }}
                fn handle(self: Box<Self>, event: Event, tally: &mut [u64; 4]) -> Box<dyn State> {{
                    match event {{ {arms} _ => self }}
                }}
            }}"
        )
    });
    let first = chart.leaves()[0];
    Parts {
        items: format!(
            "{}
            trait State {{
                fn number(&self) -> u64;
                fn handle(self: Box<Self>, event: Event, tally: &mut [u64; 4]) -> Box<dyn State>;
            }}
            {states}",
            chart.event_enum(),
        ),
        event: "Event",
        start: format!(
            "{} let mut machine: Box<dyn State> = Box::new(S{first});",
            first_entries(chart)
        ),
        handle: "machine = machine.handle(event, &mut tally);".into(),
        leaf: "machine.number()".into(),
        tally: "tally",
    }
}

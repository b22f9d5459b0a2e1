//! Prints seeded random charts as Mermaid, with `%% next` between them, for `tests/mermaid` to draw.

use fsm_runtime::__private::describe::{self, Chart};
use fsm_runtime::chart::{Kind, Place, Row, State, Target, Trigger};

fn main() {
    let count = std::env::args().nth(1).map_or(20, |count| count.parse().expect("a count"));
    for seed in 0..count {
        println!("{}%% next", random_chart(&mut fastrand::Rng::with_seed(seed)).mermaid());
    }
}

fn random_chart(rng: &mut fastrand::Rng) -> Chart {
    let mut states = Vec::new();
    add_children(rng, &mut states, None, 0);
    let outline = describe::chart("Random", states.leak(), &[]);
    let rows = (0..rng.usize(4..12)).map(|index| random_row(rng, &outline, index));
    describe::chart("Random", outline.states, Vec::leak(rows.collect()))
}

fn add_children(rng: &mut fastrand::Rng, all: &mut Vec<State>, parent: Option<usize>, depth: u8) {
    let are_regions = parent.is_some_and(|parent| all[parent].kind == Kind::Parallel);
    for position in 0..2 {
        let kind = match rng.u8(..8) {
            0..=2 if depth < 4 && all.len() < 14 => Kind::Compound,
            3..=4 if depth < 3 && all.len() < 14 => Kind::Parallel,
            5 if position > 0 && !are_regions => Kind::Final,
            _ => Kind::Atomic,
        };
        let mut state = describe::state(format!("S{}", all.len()).leak(), kind);
        (state.parent, state.initial) = (parent, position == 0 && !are_regions);
        state.machine = (kind == Kind::Atomic && rng.u8(..6) == 0).then_some("Inner<T>");
        all.push(state);
        if matches!(kind, Kind::Compound | Kind::Parallel) {
            add_children(rng, all, Some(all.len() - 1), depth + 1);
        }
    }
}

fn random_row(rng: &mut fastrand::Rng, chart: &Chart, index: usize) -> Row {
    let [source, state] = [(); 2].map(|()| rng.usize(..chart.states.len()));
    let place = match chart.states[state].kind {
        Kind::Parallel if rng.bool() => {
            let inside = |region| chart.children(Some(region)).last().unwrap_or(region);
            Place::Fork(Vec::leak(
                chart.children(Some(state)).map(inside).map(Place::State).collect(),
            ))
        }
        Kind::Compound | Kind::Parallel if rng.u8(..4) == 0 => Place::DeepHistory(state),
        _ => Place::State(state),
    };
    let target = match rng.u8(..8) {
        0 => Target::Stay,
        1 => Target::Push(place),
        2 if chart.states[source].kind == Kind::Compound => Target::Pop,
        _ => Target::To(place),
    };
    let event = Trigger::Event(format!("E{index}").leak());
    let mut row = describe::row("", (rng.u8(..8) > 0).then_some(source), event, None, target);
    row.index = index;
    row
}

//! A chart in each library's own notation.

use crate::{Chart, Hooks, Parts, Row, each};

fn awaiting(chart: &Chart) -> &'static str {
    if chart.hooks == Hooks::Async { ".await" } else { "" }
}

/// The number of the leaf that `value` is, given the pattern of each.
fn leaf_number(chart: &Chart, value: &str, pattern: impl Fn(usize) -> String) -> String {
    let arms = each(chart.leaves(), |leaf| format!("{} => {leaf},", pattern(leaf)));
    format!("match {value} {{ {arms} }}")
}

pub(crate) fn fsm(chart: &Chart) -> Parts {
    fn children(chart: &Chart, parent: Option<usize>) -> String {
        each(chart.states().filter(|&state| chart.parents[state] == parent), |state| {
            let (enter, exit) = (chart.enter(state), chart.exit(state));
            let mut members = chart.if_hooks(format!("enter {{ {enter} }} exit {{ {exit} }}"));
            members += &each(chart.field(state), |field| format!("{field}: u64 = {state},"));
            if !chart.is_leaf(state) {
                members += &children(chart, Some(state));
            }
            if members.is_empty() {
                format!("S{state},")
            } else {
                format!("S{state} {{ {members} }},")
            }
        })
    }
    let rows = each(&chart.rows, |Row { source, event, target }| {
        format!("S{source} + E{event} => S{target};")
    });
    let (context, wait) = (chart.if_hooks("&mut tally"), awaiting(chart));
    Parts {
        items: format!(
            "fsm_runtime::fsm! {{ pub {} machine Subject{} {{
                states {{ {} }} events {{ {} }} transitions {{ {rows} }}
            }} }}",
            chart.asyncness(),
            chart.if_hooks("(tally: &mut [u64; 4])"),
            children(chart, None),
            chart.event_names(),
        ),
        event: "SubjectEvent",
        start: format!("let mut machine = Subject::start({context}){wait};"),
        handle: format!("machine.handle(event, {context}){wait};"),
        leaf: "fsm_runtime::Machine::leaf(&machine) as u64".into(),
        tally: "tally",
    }
}

pub(crate) fn statig(chart: &Chart) -> Parts {
    let asyncness = chart.asyncness();
    let handlers = each(chart.states(), |state| {
        let kind = if chart.is_leaf(state) { "state" } else { "superstate" };
        let parent = each(chart.parents[state], |parent| format!(r#"superstate = "s{parent}","#));
        let actions = chart
            .if_hooks(format!(r#"entry_action = "enter_{state}", exit_action = "exit_{state}""#));
        let arms = each(chart.rows_of(state), |Row { event, target, .. }| {
            format!("Event::E{event} => Transition(State::s{target}()),")
        });
        let hooks = each(
            [("enter", chart.enter(state)), ("exit", chart.exit(state))],
            |(name, body)| {
                format!(
                    "#[action] {asyncness} fn {name}_{state}(&mut self) {{ let tally = &mut self.0; {body} }}"
                )
            },
        );
        format!(
            "#[{kind}({parent} {actions})]
            {asyncness} fn s{state}(event: &Event) -> Outcome<State> {{ match event {{ {arms} _ => Super }} }}
            {}",
            chart.if_hooks(hooks),
        )
    });
    let wait = awaiting(chart);
    Parts {
        items: format!(
            r#"use statig::prelude::*;
            {}
            pub struct Subject([u64; 4]);
            #[state_machine(initial = "State::s{}()")]
            impl Subject {{ {handlers} }}"#,
            chart.event_enum(),
            chart.leaves()[0],
        ),
        event: "Event",
        start: format!(
            "let mut machine = Subject(tally).uninitialized_state_machine().init(){wait};"
        ),
        handle: format!("machine.handle(&event){wait};"),
        leaf: leaf_number(chart, "machine.state()", |leaf| format!("State::S{leaf} {{}}")),
        tally: "machine.0",
    }
}

pub(crate) fn smlang(chart: &Chart) -> Parts {
    let rows = each(&chart.rows, |Row { source, event, target }| {
        format!("S{source} + E{event} = S{target},")
    });
    let hooks = each(chart.states(), |state| {
        let (enter, exit) = (chart.enter(state), chart.exit(state));
        format!(
            "fn on_entry_s{state}(&mut self) {{ let tally = &mut self.0; {enter} }}
            fn on_exit_s{state}(&mut self) {{ let tally = &mut self.0; {exit} }}"
        )
    });
    Parts {
        items: format!(
            "smlang::statemachine! {{ derive_events: [Clone, Copy], transitions: {{ *{rows} }} }}
            pub struct Context([u64; 4]);
            impl StateMachineContext for Context {{ {} }}",
            chart.if_hooks(hooks),
        ),
        event: "Events",
        // It does not enter the initial state.
        start: format!("{} let mut machine = StateMachine::new(Context(tally));", chart.enter(0)),
        handle: "let _ = machine.process_event(event);".into(),
        leaf: leaf_number(chart, "machine.state()", |leaf| format!("States::S{leaf}")),
        tally: "machine.context().0",
    }
}

pub(crate) fn rust_fsm(chart: &Chart) -> Parts {
    let rows = each(&chart.rows, |Row { source, event, target }| {
        format!("S{source}(E{event}) => S{target},")
    });
    Parts {
        items: format!(
            "rust_fsm::state_machine! {{ #[derive(Clone, Copy)] pub subject(S0) {rows} }}"
        ),
        event: "subject::Input",
        start: "let mut machine = subject::StateMachine::new();".into(),
        handle: "let _ = machine.consume(&event);".into(),
        leaf: leaf_number(chart, "machine.state()", |leaf| format!("subject::State::S{leaf}")),
        tally: "tally",
    }
}

//! The model's step and the generated code are two statements of one set of rules.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_model::{
    Chart, CodeId, Effect, Environment, Hooks, Question, ROOT, RowId, Simulation, StateId, Trigger,
};

use crate::subject::{CASES, Case, Input, Run, View, compile, inputs};
use crate::world::{Fault, World, attempt};

/// Plays the part of the machines' code for the model, by making the same calls to a world.
struct Understudy<'c> {
    case: &'c Case,
    charts: &'c [Chart],
    world: World,
    /// What each machine's hooks, actions, guards and observers are called.
    labels: HashMap<(&'c str, CodeId), Label>,
    /// The state or the row that an observer would be told of.
    subject: String,
    /// For each machine, the piece of time that it is passing.
    pieces: HashMap<&'c str, Duration>,
    /// The state whose `elapsed!()` each hook and action would read.
    owners: HashMap<(&'c str, CodeId), StateId>,
    clocks: HashMap<(&'c str, StateId), Stopwatch>,
    error_in_hand: Option<Fault>,
    /// The errors of this call that no row has taken.
    errors: usize,
}

/// The time for which a state has been active since its entry.
#[derive(Default)]
struct Stopwatch {
    elapsed: Duration,
    is_running: bool,
}

#[derive(Clone)]
enum Label {
    Work(String),
    Guard(String),
    Observer(&'static str),
}

fn row_label(chart: &Chart, row: RowId) -> String {
    format!("{}:{}", chart[ROOT].name, chart.facts[row].line)
}

fn named(hooks: Hooks) -> [(&'static str, Option<CodeId>); 4] {
    [("enter", hooks.enter), ("exit", hooks.exit), ("pause", hooks.pause), ("resume", hooks.resume)]
}

impl<'c> Understudy<'c> {
    fn new(case: &'c Case, charts: &'c [Chart], seed: u64) -> Self {
        let (mut labels, mut owners) = (HashMap::new(), HashMap::new());
        for chart in charts {
            let (facts, observers) = (&chart.facts, &chart.facts.observers);
            let mut add = |code: Option<CodeId>, label| {
                labels.extend(code.map(|code| ((chart[ROOT].name.as_str(), code), label)));
            };
            for state in chart.ids() {
                for (hook, code) in
                    named(facts[state].hooks).into_iter().chain([("update", facts[state].update)])
                {
                    add(code, Label::Work(format!("{hook} {}", chart[state].name)));
                }
            }
            for row in chart.row_ids() {
                add(facts[row].action, Label::Work(format!("row {}", row_label(chart, row))));
                add(facts[row].deciding, Label::Guard(row_label(chart, row)));
            }
            let exits = chart.ids().map(|state| (facts[state].hooks.exit, state));
            let actions = chart.row_ids().map(|row| (facts[row].action, chart[row].source));
            for (code, state) in exits.chain(actions) {
                owners.extend(code.map(|code| ((chart[ROOT].name.as_str(), code), state)));
            }
            for (name, code) in named(observers.states).into_iter().chain([
                ("row", observers.row),
                ("refused", observers.refused),
                ("transition", observers.transition),
                ("event", observers.event),
                ("ignored", observers.ignored),
            ]) {
                add(code, Label::Observer(name));
            }
        }
        Self {
            case,
            charts,
            world: World::seeded(seed),
            labels,
            subject: String::new(),
            pieces: HashMap::new(),
            owners,
            clocks: HashMap::new(),
            error_in_hand: None,
            errors: 0,
        }
    }

    fn label(&self, chart: &'c Chart, code: CodeId) -> Option<Label> {
        self.labels.get(&(chart[ROOT].name.as_str(), code)).cloned()
    }

    fn keep_time(&mut self, chart: &'c Chart, effect: Effect) {
        let name = chart[ROOT].name.as_str();
        match effect {
            Effect::Enter(state) => {
                let started = Stopwatch { elapsed: Duration::ZERO, is_running: true };
                self.clocks.insert((name, state), started);
            }
            Effect::Exit(state) | Effect::Pause(state) | Effect::Resume(state) => {
                let clock = self.clocks.entry((name, state)).or_default();
                clock.is_running = effect == Effect::Resume(state);
            }
            Effect::Run(code) if chart.facts[code].reads_clock => {
                self.world.read_clock(self.clocks[&(name, self.owners[&(name, code)])].elapsed);
            }
            _ => {}
        }
    }

    fn guard(&self, chart: &Chart, row: RowId) -> bool {
        let (name, line) = (&chart[ROOT].name, chart.facts[row].line);
        let source =
            self.case.sources.iter().find(|it| it.contains(&format!("machine {name}(w: ")));
        match source.unwrap().lines().nth(line - 1).unwrap() {
            text if text.contains("if on") => self.world.flag(),
            text if text.contains("if !on") => !self.world.flag(),
            _ => self.world.guard(&row_label(chart, row)),
        }
    }
}

impl<'c> Environment<'c> for Understudy<'c> {
    fn decide(&mut self, chart: &'c Chart, question: Question) -> bool {
        match question {
            Question::Guard(row) => self.guard(chart, row),
            Question::Wins(row, option) => self.world.score(&row_label(chart, row), option) > 0.0,
            Question::Raised(..) => self.world.raises(),
            Question::Matches(_) => self.error_in_hand == Some(Fault(0)),
            Question::Fails(code) => {
                let label = self.label(chart, code);
                let Some(Label::Work(text) | Label::Guard(text)) = &label else {
                    return false;
                };
                let Err(fault) = self.world.fault(text) else {
                    return false;
                };
                self.errors += usize::from(matches!(label, Some(Label::Guard(_))));
                self.error_in_hand = Some(fault);
                true
            }
            _ => panic!("nothing should ask {question:?}"),
        }
    }

    fn length(&mut self, _: &'c Chart, _: RowId) -> Option<Duration> {
        self.world.length()
    }

    fn hear(&mut self, chart: &'c Chart, effect: Effect) {
        self.keep_time(chart, effect);
        match effect {
            Effect::Enter(state)
            | Effect::Exit(state)
            | Effect::Pause(state)
            | Effect::Resume(state) => {
                self.subject.clone_from(&chart[state].name);
            }
            Effect::Refuse(row) => self.subject = row.index().to_string(),
            Effect::Fire(row, _) => {
                self.subject = row.index().to_string();
                // Rows in several regions may take one error.
                if chart[row].trigger == Trigger::Error && self.error_in_hand.take().is_some() {
                    self.errors -= 1;
                }
            }
            Effect::Update(_) => self.world.pass(self.pieces[chart[ROOT].name.as_str()]),
            Effect::Run(code) => match self.label(chart, code) {
                Some(Label::Work(label)) if chart.facts[code].can_fail => {
                    self.errors += usize::from(self.world.run_or_fail(&label).is_err());
                }
                Some(Label::Work(label)) => self.world.run(&label),
                Some(Label::Observer(name @ ("transition" | "event" | "ignored"))) => {
                    self.world.observe(name, "")
                }
                Some(Label::Observer(name)) => self.world.observe(name, &self.subject),
                _ => {}
            },
            _ => {}
        }
    }

    fn pass(&mut self, chart: &'c Chart, dt: Duration) {
        self.pieces.insert(&chart[ROOT].name, dt);
        for ((name, _), clock) in &mut self.clocks {
            if *name == chart[ROOT].name && clock.is_running {
                clock.elapsed += dt;
            }
        }
    }

    fn inner_chart(&mut self, chart: &'c Chart, state: StateId) -> Option<&'c Chart> {
        let earlier = chart.ids().filter(|&other| other < state && chart[other].has_machine);
        self.charts.get(earlier.count())
    }
}

/// The key of the case that an event belongs to.
fn key(chart: &Chart, input: Input) -> &str {
    let label = match input {
        Input::Key(1) => "Key(1 | 2)".to_owned(),
        Input::Key(3) => "Key(3..=4)".to_owned(),
        _ => format!("{input:?}"),
    };
    chart.facts.cases.iter().find(|case| case.label == label).map_or("Key", |case| &case.key)
}

fn view(model: &Simulation) -> String {
    let (chart, configuration) = (model.chart(), model.configuration());
    let name = |state: StateId| &*chart[state].name.clone().leak();
    let view = View {
        active: configuration.active().map(name).collect(),
        paused: chart.ids().filter(|&state| configuration.is_paused(state)).map(name).collect(),
        timers: model.timers().map(|(row, left)| (row.index(), left)).collect(),
        is_finished: configuration.is_finished(),
    };
    format!("{view:?}")
}

/// Whether a line of the log says that a guard with `let` has refused in a region. Generated code
/// does not run such a guard once an earlier region has won its states, but the model asks it.
fn may_be_spared(case: &Case, chart: &Chart, line: &str) -> bool {
    let row = line.strip_prefix("saw refused ").map(|index| RowId::new(index.parse().unwrap()));
    row.is_some_and(|row| {
        let text = case.source().lines().nth(chart.facts[row].line - 1).unwrap();
        chart[row].is_concurrent && text.contains("if let")
    })
}

/// Returns how many lines of the logs were compared.
fn compare(case: &Case, charts: &[Chart], seed: u64) -> usize {
    let Some(mut real) = Run::start(case, seed) else {
        return 0;
    };
    let chart = &charts[charts.len() - 1];
    let (mut model, mut understudy) = (Simulation::new(chart), Understudy::new(case, charts, seed));
    let mut story = Vec::new();
    let mut agree = |what: String, real: (&Run, String), model: (&Simulation, &World, String)| {
        let log = |world: &World| {
            let mut log = world.take_log();
            log.retain(|line| !may_be_spared(case, chart, line));
            log
        };
        let found = (log(&real.0.world), real.1, format!("{:?}", real.0.machine.view()));
        let expected = (log(model.1), model.2, view(model.0));
        story.push(format!("{what}: {}", found.0.join(", ")));
        assert!(
            found == expected,
            "{case}{}\nreal:  {found:?}\nmodel: {expected:?}",
            story.join("\n")
        );
        found.0.len()
    };

    let ending = attempt(|| model.start(&mut understudy));
    let mut lines = agree(
        "start".to_owned(),
        (&real, "Ok(Ok(()))".to_owned()),
        (&model, &understudy.world, format!("{ending:?}")),
    );
    for input in inputs(seed) {
        let Ok(Some(found)) = real.give(input) else {
            return lines;
        };
        understudy.errors = 0;
        let ending = attempt(|| match input {
            Input::Update(dt) => model.update(dt, &mut understudy),
            _ => {
                understudy.world.count_event();
                model.handle(key(chart, input), &mut understudy)
            }
        });
        let expected = match ending {
            Ok(Ok(_)) if understudy.errors > 0 => "an error".to_owned(),
            Ok(Ok(outcome)) => format!("{outcome:?}"),
            _ => "no end".to_owned(),
        };
        let found = found.map_or("an error".to_owned(), |outcome| format!("{outcome:?}"));
        lines += agree(format!("{input:?}"), (&real, found), (&model, &understudy.world, expected));
    }
    real.machine.end(&real.world);
    model.stop(&mut understudy).unwrap();
    assert_eq!(real.world.take_log(), understudy.world.take_log(), "{case}at the stop");
    lines
}

#[test]
fn the_model_and_the_generated_code_do_the_same() {
    let (mut lines, mut failed) = (0, Vec::new());
    // A simulation does not pass an inner machine's error on.
    let inner_can_fail =
        |case: &Case| case.sources.iter().rev().skip(1).any(|it| it.contains("-> Result"));
    for case in CASES.iter().filter(|case| !inner_can_fail(case)) {
        let charts: Vec<_> = case.sources.iter().map(|source| compile(source)).collect();
        let compare_runs = || (0..20).map(|seed| compare(case, &charts, seed)).sum::<usize>();
        match catch_unwind(AssertUnwindSafe(compare_runs)) {
            Ok(compared) => lines += compared,
            Err(_) => failed.push(case.seed),
        }
    }
    assert!(failed.is_empty(), "they differ for the seeds {failed:?}");
    assert!(lines > 500 * CASES.len(), "only {lines} lines");
}

#[test]
fn can_says_whether_handle_would_ignore_an_event() {
    let mut count = 0;
    for (case, seed) in CASES.iter().flat_map(|case| (0..10).map(move |seed| (case, seed))) {
        let Some(mut run) = Run::start(case, seed) else { continue };
        for input in inputs(seed) {
            let (before, world) = (run.machine.copy(), run.world.clone());
            let Ok(Some(outcome)) = run.give(input) else { break };
            world.count_event();
            // One inner machine's rows change what the world answers to the next.
            if input.is_event()
                && case.sources.len() == 1
                && let Some(can) = before.would_take(input, &world)
            {
                assert_eq!(
                    can,
                    outcome != Ok(fsm_runtime::Outcome::Ignored),
                    "{case}{input:?} in {before:?}"
                );
                count += 1;
            }
            run.world.take_log();
        }
    }
    assert!(count > 4 * CASES.len(), "only {count} events");
}

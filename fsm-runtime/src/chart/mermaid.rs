//! A chart as a Mermaid state diagram.

use core::fmt::{self, Display, Formatter, Write};

use super::picture::{Arrow, Node, escaped, indent};
use super::{Chart, Kind};

/// Before a state's id, it makes the id of its stand-in.
const STAND_IN: &str = "all_";

impl Chart {
    /// The chart as a [Mermaid](https://mermaid.js.org) state diagram.
    ///
    /// ```
    /// # fsm_runtime::fsm! {
    /// #     machine Lamp { states { Off, On } events { Press } transitions { Off + Press => On; On + after(5s) => Off; } }
    /// # }
    /// let diagram = Lamp::CHART.mermaid().to_string();
    /// assert!(diagram.starts_with("stateDiagram-v2"));
    /// assert!(diagram.contains("s1 --> s0 : after(5s)"));
    /// ```
    pub fn mermaid(&self) -> impl Display + use<> {
        let chart = *self;
        fmt::from_fn(move |f| {
            writeln!(f, "stateDiagram-v2")?;
            write_children(f, &chart, None, 1)?;
            if chart.has_rows_from_any() {
                writeln!(f, "    state \"any state\" as {}", Node::ANY)?;
            }
            write_arrows(f, &chart)?;
            write_accepting(f, &chart)
        })
    }
}

fn write_children(
    f: &mut Formatter,
    chart: &Chart,
    parent: Option<usize>,
    depth: usize,
) -> fmt::Result {
    let pad = indent(depth);
    let are_regions = parent.is_some_and(|parent| chart.states[parent].kind == Kind::Parallel);
    for (position, child) in chart.children(parent).enumerate() {
        let (state, node) = (&chart.states[child], Node::state(child));
        if are_regions && position > 0 {
            writeln!(f, "{pad}--")?;
        }
        write!(f, "{pad}state \"{}\" as {node}", text(state.name))?;
        if matches!(state.kind, Kind::Compound | Kind::Parallel) {
            writeln!(f, " {{")?;
            write_children(f, chart, Some(child), depth + 1)?;
            write_marks(f, chart, child, depth + 1)?;
            write!(f, "{pad}}}")?;
        }
        writeln!(f)?;
        if state.initial {
            writeln!(f, "{pad}[*] --> {node}")?;
        }
        if state.kind == Kind::Final {
            writeln!(f, "{pad}{node} --> [*]")?;
        }
    }
    Ok(())
}

/// A state's history, and its stand-in: Mermaid loses an arrow between a box and what is in it.
fn write_marks(f: &mut Formatter, chart: &Chart, state: usize, depth: usize) -> fmt::Result {
    let (pad, node) = (indent(depth), Node::state(state));
    let has_stand_in = chart.arrows().any(|arrow| {
        let ends = [arrow.tail(), arrow.head()];
        ends.contains(&node) && ends.iter().any(|&end| chart.holds(node, end))
    });
    let mut history = chart.history_marks(state).peekable();
    if chart.states[state].kind == Kind::Parallel && (has_stand_in || history.peek().is_some()) {
        writeln!(f, "{pad}--")?;
    }
    if has_stand_in {
        writeln!(
            f,
            "{pad}state \"all of {}\" as {STAND_IN}{node}",
            text(chart.states[state].name)
        )?;
    }
    history.try_for_each(|(mark, name)| writeln!(f, "{pad}state \"{}\" as {mark}", text(name)))
}

/// At the top level, because Mermaid moves a state into any box in which an arrow names it.
fn write_arrows(f: &mut Formatter, chart: &Chart) -> fmt::Result {
    for (position, arrow) in chart.arrows().enumerate() {
        let (tail, head) = (arrow.tail(), arrow.head());
        if tail != head {
            let [from, to] = [(tail, head), (head, tail)]
                .map(|(end, other)| if chart.holds(end, other) { STAND_IN } else { "" });
            writeln!(f, "    {from}{tail} --> {to}{head} : {}", text(arrow))?;
            continue;
        }
        // Mermaid draws only one loop on a state, so the first has the words of all.
        let is_loop = |other: &Arrow| other.tail() == tail && other.head() == tail;
        if !chart.arrows().take(position).any(|other| is_loop(&other)) {
            write!(f, "    {tail} --> {head} : {}", text(arrow))?;
            for other in chart.arrows().skip(position + 1).filter(is_loop) {
                write!(f, "<br>{}", text(other))?;
            }
            writeln!(f)?;
        }
    }
    Ok(())
}

fn write_accepting(f: &mut Formatter, chart: &Chart) -> fmt::Result {
    let mut accepting =
        (0..chart.states.len()).filter(|&state| chart.states[state].accept).peekable();
    if accepting.peek().is_some() {
        writeln!(f, "    classDef accept stroke-width:4px")?;
    }
    accepting.try_for_each(|state| writeln!(f, "    class {} accept", Node::state(state)))
}

/// A label passes through Mermaid's own syntax, Markdown and HTML. An entity means nothing to any.
fn text(text: impl Display) -> impl Display {
    let mut latest = [' '; 9];
    escaped(text, move |f, letter| {
        let is_plain = match letter {
            // Mermaid takes any line with `direction LR` in it for a command.
            ' ' => !latest.iter().map(char::to_ascii_lowercase).eq("direction".chars()),
            // Emphasis cannot open inside a word, and a link needs `www.` or `](`.
            '_' => latest[8].is_alphanumeric(),
            '.' => latest[6..] != ['w'; 3],
            '(' => latest[8] != ']',
            _ => letter.is_alphanumeric() || ")[],!?=/'".contains(letter),
        };
        latest.rotate_left(1);
        latest[8] = letter;
        if is_plain { f.write_char(letter) } else { write!(f, "#{};", u32::from(letter)) }
    })
}

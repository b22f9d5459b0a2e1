//! A chart as a Mermaid state diagram.

use core::fmt::{self, Display, Formatter, Write};

use super::arrow::{Arrow, Node};
use super::picture::Picture;
use super::states::States;
use super::text::{escaped, indent};
use super::{Chart, Kind};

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
            let picture = Picture::of(chart);
            write_children(f, &picture, &boxes_with_stand_in(&picture), None, 1)?;
            write_arrows(f, &picture)?;
            write_accepting(f, chart)
        })
    }
}

/// The boxes that some arrow reaches through a stand-in.
#[inline]
fn boxes_with_stand_in(picture: &Picture) -> States {
    let mut boxes = States::EMPTY;
    for end in picture.arrows().flat_map(|arrow| ends(picture.chart, arrow)) {
        if let End { node: Node::State(state), is_stand_in: true } = end {
            boxes.insert(Some(state));
        }
    }
    boxes
}

fn write_children(
    f: &mut impl Write,
    picture: &Picture,
    with_stand_in: &States,
    parent: Option<usize>,
    depth: usize,
) -> fmt::Result {
    let (chart, pad) = (picture.chart, indent(depth));
    // Mermaid 11 ties an arrow to a box to the first thing in it, which must be no other box.
    if let Some(initial) = chart.children(parent).find(|&child| chart.states[child].initial) {
        let end = End { node: Node::State(initial), is_stand_in: is_out_of_reach(chart, initial) };
        writeln!(f, "{pad}[*] --> {end}")?;
    }
    for (position, child) in chart.children(parent).enumerate() {
        let (state, node) = (&chart.states[child], Node::State(child));
        if chart.is_parallel(parent) && position > 0 {
            writeln!(f, "{pad}--")?;
        }
        write!(f, "{pad}state \"{}\" as {node}", text(state.name))?;
        if chart.is_box(node) {
            writeln!(f, " {{")?;
            write_children(f, picture, with_stand_in, Some(child), depth + 1)?;
            write!(f, "{pad}}}")?;
        }
        writeln!(f)?;
        if let Some(machine) = state.machine {
            writeln!(f, "{pad}{node} : machine {}", text(machine))?;
        }
        if state.kind == Kind::Final {
            writeln!(f, "{pad}{node} --> [*]")?;
        }
    }
    write_pseudostates(f, picture, with_stand_in, parent, depth)
}

/// What a box holds beside states.
fn write_pseudostates(
    f: &mut impl Write,
    picture: &Picture,
    with_stand_in: &States,
    parent: Option<usize>,
    depth: usize,
) -> fmt::Result {
    let (chart, pad) = (picture.chart, indent(depth));
    let has_stand_in = |&state: &usize| {
        chart.states[state].initial && is_out_of_reach(chart, state)
            || with_stand_in.contains(parent)
    };
    let stand_in = parent.filter(has_stand_in).map(Node::State);
    let mut pseudostates = picture.pseudostates(parent).peekable();
    if chart.is_parallel(parent) && (stand_in.is_some() || pseudostates.peek().is_some()) {
        writeln!(f, "{pad}--")?;
    }
    if let Some(node) = stand_in {
        let end = End { node, is_stand_in: true };
        writeln!(f, "{pad}state \"all of {}\" as {end}", text(chart.title(node)))?;
    }
    pseudostates.try_for_each(|pseudostate| match pseudostate {
        Node::Fork { .. } => writeln!(f, "{pad}state {pseudostate} <<fork>>"),
        _ => writeln!(f, "{pad}state \"{}\" as {pseudostate}", text(chart.title(pseudostate))),
    })
}

/// Where an arrow is drawn from or to: a node, or a stand-in for a box inside that box.
#[derive(Clone, Copy, PartialEq)]
struct End {
    node: Node,
    is_stand_in: bool,
}

impl Display for End {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_stand_in { "all_" } else { "" }, self.node)
    }
}

/// Mermaid loses an arrow between a box and what is in it.
fn ends(chart: Chart, Arrow { tail, head, .. }: Arrow) -> [End; 2] {
    [(tail, head), (head, tail)].map(|(node, other)| {
        let is_stand_in = chart.is_box(node) && chart.holds(node, other)
            || matches!(node, Node::State(state) if is_out_of_reach(chart, state));
        End { node, is_stand_in }
    })
}

/// Whether a state is a box to whose border Mermaid 11 cannot draw an arrow: one in a region, or a
/// parallel one whose first region is parallel too.
fn is_out_of_reach(chart: Chart, state: usize) -> bool {
    let is_parallel = |state| chart.is_parallel(Some(state));
    chart.is_box(Node::State(state))
        && (chart.ancestors(state).any(is_parallel) || is_parallel(state) && is_parallel(state + 1))
}

/// At the top level, because Mermaid moves a state into any box in which an arrow names it.
fn write_arrows(f: &mut impl Write, picture: &Picture) -> fmt::Result {
    let source = |arrow: &Arrow| arrow.label.and_then(|label| label.row.source);
    let is_loop = |arrow: &Arrow| arrow.tail == arrow.head;
    let (mut loops_once, mut loops_again) = (States::EMPTY, States::EMPTY);
    for arrow in picture.arrows().filter(is_loop) {
        if !loops_once.insert(source(&arrow)) {
            loops_again.insert(source(&arrow));
        }
    }
    let mut has_its_loop = States::EMPTY;
    for arrow in picture.arrows() {
        // Mermaid draws only one loop on a state, so the first has the words of all.
        let is_shared = is_loop(&arrow) && loops_again.contains(source(&arrow));
        if is_shared && !has_its_loop.insert(source(&arrow)) {
            continue;
        }
        let [tail, head] = ends(picture.chart, arrow);
        write!(f, "    {tail} --> {head}")?;
        if let Some(label) = arrow.label {
            write!(f, " : {}", text(label))?;
        }
        if is_shared {
            let rows = picture.chart.rows.iter().filter(|row| row.source == source(&arrow));
            let others = rows.flat_map(|row| picture.arrows_of(row)).filter(is_loop).skip(1);
            for label in others.filter_map(|other| other.label) {
                write!(f, "<br>{}", text(label))?;
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

fn write_accepting(f: &mut impl Write, chart: Chart) -> fmt::Result {
    let mut accepting =
        (0..chart.states.len()).filter(|&state| chart.states[state].accept).peekable();
    if accepting.peek().is_some() {
        writeln!(f, "    classDef accept stroke-width:4px")?;
    }
    accepting.try_for_each(|state| writeln!(f, "    class {} accept", Node::State(state)))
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

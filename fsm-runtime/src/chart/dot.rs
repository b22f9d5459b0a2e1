//! A chart in Graphviz's DOT language.

use core::fmt::{self, Display, Write};

use super::arrow::{Arrow, Node};
use super::picture::Picture;
use super::text::{escaped, indent};
use super::{Chart, Kind, Target};

const STYLE: &str = r##"    graph [compound=true, fontname="sans-serif", nodesep=0.4]
    node [shape=box, style="rounded,filled", fillcolor="#eef2ff", fontname="sans-serif"]
    edge [fontname="sans-serif", fontsize=11]"##;

impl Chart {
    /// The chart in the DOT language, for [Graphviz](https://graphviz.org).
    ///
    /// ```
    /// # fsm_runtime::fsm! {
    /// #     machine Lamp { states { Off, On } events { Press } transitions { Off + Press => On; On + after(5s) => Off; } }
    /// # }
    /// assert!(Lamp::CHART.dot().to_string().starts_with("digraph \"Lamp\" {"));
    /// ```
    pub fn dot(&self) -> impl Display + use<> {
        let chart = *self;
        fmt::from_fn(move |f| {
            writeln!(f, "digraph \"{}\" {{\n{STYLE}", text(chart.name))?;
            let picture = Picture::of(chart);
            write_children(f, &picture, None, 1)?;
            picture.arrows().try_for_each(|arrow| write_arrow(f, chart, arrow))?;
            writeln!(f, "}}")
        })
    }
}

fn write_children(
    f: &mut impl Write,
    picture: &Picture,
    parent: Option<usize>,
    depth: usize,
) -> fmt::Result {
    let (chart, pad) = (picture.chart, indent(depth));
    for child in chart.children(parent) {
        let (state, node) = (&chart.states[child], Node::State(child));
        let (name, width) = (text(state.name), if state.accept { 3 } else { 1 });
        if chart.is_box(node) {
            let style = if chart.is_parallel(parent) { "dashed" } else { "rounded" };
            writeln!(f, "{pad}subgraph cluster_{node} {{")?;
            writeln!(f, "{pad}    graph [style={style}, penwidth={width}]")?;
            // Arrows join only nodes, so the title is one.
            writeln!(
                f,
                "{pad}    {node} [label=\"{name}\", shape=plaintext, style=\"\", fontname=\"sans-serif bold\"]"
            )?;
            write_children(f, picture, Some(child), depth + 1)?;
            writeln!(f, "{pad}}}")?;
        } else {
            write!(f, "{pad}{node} [label=\"{name}")?;
            if let Some(machine) = state.machine {
                write!(f, "\\nmachine {}", text(machine))?;
            }
            let borders = if state.kind == Kind::Final { 2 } else { 1 };
            writeln!(f, "\", peripheries={borders}, penwidth={width}]")?;
        }
        if state.initial {
            writeln!(f, "{pad}start_{node} [shape=point, width=0.15, fillcolor=black]")?;
            write!(f, "{pad}start_{node} -> {node}")?;
            if chart.is_box(node) {
                write!(f, " [lhead=cluster_{node}]")?;
            }
            writeln!(f)?;
        }
    }
    picture.pseudostates(parent).try_for_each(|pseudostate| {
        let look = match pseudostate {
            Node::History(_) | Node::DeepHistory(_) => "shape=circle, margin=0, width=0.35",
            Node::Fork { .. } => "style=filled, fillcolor=black, width=0.8, height=0.06",
            _ => "style=\"rounded,dashed\"",
        };
        writeln!(f, "{pad}{pseudostate} [label=\"{}\", {look}]", chart.title(pseudostate))
    })
}

fn write_arrow(
    f: &mut impl Write,
    chart: Chart,
    Arrow { tail, head, label }: Arrow,
) -> fmt::Result {
    write!(f, "    {tail} -> {head} [label=\"")?;
    if let Some(label) = label {
        write!(f, " {} ", text(label))?;
    }
    f.write_str("\"")?;
    if label.is_some_and(|label| matches!(label.row.target, Target::Stay | Target::Defer)) {
        f.write_str(", style=dashed")?;
    }
    // An arrow stops at a state's border, unless its other end is inside. It is laid out as if it
    // went on to the title, so it needs more length to keep its label clear of the box.
    for (attribute, end, other) in [("ltail", tail, head), ("lhead", head, tail)] {
        if chart.is_box(end) && end != other && !chart.holds(end, other) {
            write!(f, ", {attribute}=cluster_{end}, minlen=3")?;
        }
    }
    writeln!(f, "]")
}

/// Graphviz never wraps a label, so a long guard would stretch the whole chart.
fn text(text: impl Display) -> impl Display {
    const LINE: usize = 20;
    let mut column = 0;
    escaped(text, move |f, letter| {
        column += 1;
        match letter {
            ' ' if column > LINE => {
                column = 0;
                f.write_str("\\n")
            }
            '"' | '\\' => write!(f, "\\{letter}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(letter),
        }
    })
}

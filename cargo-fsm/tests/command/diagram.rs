use roxmltree::{Document, Node};

use crate::project::Project;

const GUARD: &str = r#"text == "</text><script>alert(1)</script> &amp; ]]>""#;

fn has_class(node: &Node, class: &str) -> bool {
    node.attribute("class").is_some_and(|all| all.split(' ').any(|own| own == class))
}

fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The left, top, right and bottom of a shape, just inside its border.
fn outline(node: Node) -> [f64; 4] {
    let rect = node.children().find(|child| child.has_tag_name("rect")).unwrap();
    let [x, y, width, height] = ["x", "y", "width", "height"]
        .map(|name| rect.attribute(name).unwrap().parse::<f64>().unwrap());
    [x + 0.5, y + 0.5, x + width - 0.5, y + height - 0.5]
}

#[test]
fn every_state_and_row_is_drawn_and_no_label_covers_another() {
    let project = Project::with(include_str!("../samples/tidy.rs"));
    let svg = project.run("diagram src/lib.rs --machine Grunt").out;
    let document = Document::parse(&svg).unwrap();
    let keys = |name| {
        document.descendants().filter_map(move |node| node.attribute(name)?.parse::<usize>().ok())
    };
    assert!(keys("data-state").eq(0..13));
    assert_eq!(keys("data-row").collect::<std::collections::BTreeSet<_>>(), (0..14).collect());

    let is_solid = |node: &Node| has_class(node, "caption") || has_class(node, "leaf");
    let boxes: Vec<_> = document.descendants().filter(is_solid).map(outline).collect();
    for (position, a) in boxes.iter().enumerate() {
        let overlaps = |b: &&[f64; 4]| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
        assert_eq!(boxes[..position].iter().find(overlaps), None, "{a:?}");
    }
}

#[test]
fn the_label_of_a_row_between_a_parent_and_its_child_lies_on_its_arrow() {
    let project = Project::with(
        "fsm! { machine M {
            states { Parent { A, B, C } }
            events { First, Second, Third, Back }
            transitions { Parent + First => A; Parent + Second => B; Parent + Third => C; C + Back => Parent; }
        } }",
    );
    let svg = project.run("diagram src/lib.rs").out;
    let document = Document::parse(&svg).unwrap();
    for row in ["0", "1", "2", "3"] {
        let find = |name| document.descendants().find(|node| node.attribute(name) == Some(row));
        let [left, top, right, bottom] = outline(find("data-row").unwrap());
        let path = find("data-rows").unwrap().first_child().unwrap().attribute("d").unwrap();
        let numbers = Vec::from_iter(path.split(['M', 'L', 'Q', ' ']).flat_map(str::parse::<f64>));
        let crosses = |ends: &[f64]| {
            let spans = |a: f64, b: f64, low, high| a.min(b) <= high && a.max(b) >= low;
            spans(ends[0], ends[2], left, right) && spans(ends[1], ends[3], top, bottom)
        };
        assert!(numbers.windows(4).step_by(2).any(crosses), "row {row}: {path}");
    }
}

#[test]
fn a_guard_stays_text() {
    let project = Project::with(&format!(
        "fsm! {{ machine M {{ states {{ A, B }} transitions {{ A if {GUARD} => B; }} }} }}"
    ));
    let svg = project.run("diagram src/lib.rs").out;
    let document = Document::parse(&svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    let title = document.descendants().find(|node| node.has_tag_name("title")).unwrap();
    assert_eq!(text(title), format!("A if {GUARD} => B"));
}

#[test]
fn mermaid_and_dot_are_those_of_the_built_machine() {
    let project = Project::with(include_str!("../samples/built.rs"));
    let chart = built::Courier::CHART;
    assert_eq!(
        project.run("diagram src/lib.rs --machine Courier --format mermaid").out,
        chart.mermaid().to_string()
    );
    assert_eq!(
        project.run("diagram src/lib.rs --machine Courier --format dot").out,
        chart.dot().to_string()
    );
}

#[allow(dead_code)]
#[path = "../samples/built.rs"]
mod built;

#[test]
fn errors_say_what_to_do() {
    let project = Project::with(crate::project::GAME);
    assert!(project.run("diagram src/lib.rs").err.contains("--machine: Melee, Guard, Door"));
    assert!(
        project.run("diagram src/lib.rs --machine Gourd").err.contains("only Melee, Guard, Door")
    );
    project.write("src/lib.rs", "\nfsm! { machine M { states { A } transitions { A => B; } } }");
    let output = project.run("diagram src/lib.rs");
    assert!(output.err.starts_with("error: src/lib.rs:2:52: unknown state `B`"), "{output:?}");
    assert_eq!((output.code, &*output.out), (Some(1), ""));
}

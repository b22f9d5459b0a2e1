//! Keeps the README's diagram current.

use std::{env, fs};

use examples::agents::butler::Butler;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md");
const START: &str = "<!-- butler diagram -->\n";
const END: &str = "<!-- end of butler diagram -->";

#[test]
fn the_readme_shows_the_butler_as_it_is() {
    let readme = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    let (before, rest) = readme.split_once(START).expect("the first marker");
    let (shown, after) = rest.split_once(END).expect("the second marker");
    let current = format!("```mermaid\n{}```\n", Butler::CHART.mermaid());
    if env::var_os("UPDATE_README").is_some() {
        fs::write(PATH, [before, START, &current, END, after].concat()).unwrap();
    } else {
        assert_eq!(shown, current, "run `UPDATE_README=1 cargo test -p examples --test readme`");
    }
}

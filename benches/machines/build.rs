//! Writes the machines that `src/dispatch.rs` races: a module for each chart and style.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use charts::Style::{Boxed, Fsm, Match, RustFsm, Smlang, Statig};
use charts::{Chart, Hooks, Style};

fn main() {
    let flat = [Fsm, Match, Statig, Smlang, Boxed];
    let nested = [Fsm, Match, Statig, Boxed];
    let bare = [Fsm, Match, Statig, Smlang, RustFsm, Boxed];
    let modules = [
        module("flat_8", Chart::random(&[8], 4, 3, Hooks::Plain), &flat),
        module("flat_100", Chart::random(&[100], 8, 5, Hooks::Plain), &flat),
        module("nested_8", Chart::random(&[2, 2, 2], 5, 2, Hooks::Plain), &nested),
        module("nested_64", Chart::random(&[4, 4, 4], 8, 4, Hooks::Plain), &nested),
        module("async_8", Chart::random(&[2, 2, 2], 5, 2, Hooks::Async), &[Fsm, Statig]),
        module("bare_8", Chart::random(&[8], 4, 3, Hooks::None), &bare),
        module("bare_100", Chart::random(&[100], 8, 5, Hooks::None), &bare),
        module("bare_nested_8", Chart::random(&[2, 2, 2], 5, 2, Hooks::None), &nested),
    ];
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("generated.rs");
    fs::write(path, modules.concat()).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}

fn module(name: &str, chart: Chart, styles: &[Style]) -> String {
    let mut body = String::new();
    for &style in styles {
        let inner = format!("by_{style:?}").to_lowercase();
        writeln!(body, "pub mod {inner} {{ {} }}", chart.source(style)).unwrap();
    }
    format!("pub mod {name} {{ {body} }}\n")
}

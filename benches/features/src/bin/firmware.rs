//! Flash and stack on a Cortex-M0, for the programs in `benches/firmware`. It needs the target
//! `thumbv6m-none-eabi`.

use std::fs;
use std::process::Command;

use harness::{at_most, figure, section};
use object::{Object, ObjectSection, SectionKind};

const FIRMWARE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../firmware");
const TARGET: &str = "thumbv6m-none-eabi";

fn main() {
    if section("firmware/flash for a light with two timers") {
        let [ours, by_hand, nothing] =
            ["light", "light_by_hand", "empty"].map(|name| flash(&link(name)));
        figure("by hand", by_hand - nothing, "bytes");
        at_most("fsm with tick, in bytes", ours - nothing, 256.0);
    }
    if section("firmware/stack of handle with raise! and a 256-byte event") {
        let [ours, by_hand] = ["radio", "radio_by_hand"].map(|name| stack(&link(name)));
        figure("by hand", by_hand, "bytes");
        at_most("fsm, in bytes", ours, 600.0);
    }
    harness::summary();
}

/// The ELF file of one program.
fn link(name: &str) -> Vec<u8> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target-dir=../target/firmware"]);
    cargo.args(["--target", TARGET, "--bin", name]).current_dir(FIRMWARE);
    // Only an unstable flag reports the sizes of stack frames.
    cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zemit-stack-sizes");
    assert!(cargo.status().unwrap().success());
    fs::read(format!("{FIRMWARE}/../target/firmware/{TARGET}/release/{name}")).unwrap()
}

/// The size of the code and the constants.
fn flash(elf: &[u8]) -> f64 {
    use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text};
    let file = object::File::parse(elf).unwrap();
    let sections = file.sections();
    let stored =
        sections.filter(|part| matches!(part.kind(), Text | Data | ReadOnlyData | ReadOnlyString));
    stored.map(|part| part.size() as f64).sum()
}

/// The frames of all functions but `_start`, which makes the event. No chain of calls needs more.
fn stack(elf: &[u8]) -> f64 {
    let file = object::File::parse(elf).unwrap();
    let mut table = file.section_by_name(".stack_sizes").unwrap().data().unwrap();
    let mut total = 0;
    // Each entry is a function's address, and the size of its frame.
    while let Some((address, rest)) = table.split_first_chunk::<4>() {
        table = rest;
        let size = leb128::read::unsigned(&mut table).unwrap();
        // The lowest bit of an address only marks Thumb code.
        if u64::from(u32::from_le_bytes(*address) | 1) != file.entry() | 1 {
            total += size;
        }
    }
    total as f64
}

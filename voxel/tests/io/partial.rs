//! The command, when some of its input or its output is broken.

use std::fs;
use std::process::{Command, Stdio};

use crate::regions::{modern_chunk, old_chunk, region};
use crate::support::*;

fn command(scratch: &Scratch, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxel"));
    command.args(line.split(' ')).current_dir(scratch.path(""));
    command
}

/// Checks the status, and that all of `said` is printed.
#[track_caller]
fn check(scratch: &Scratch, line: &str, status: i32, said: &[&str]) {
    let output = command(scratch, line).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    assert_mentions(text, said);
}

#[test]
fn what_is_old_is_listed_and_what_is_damaged_fails_after_the_rest_is_used() {
    let scratch = Scratch::new();
    scratch.file("save/region/r.0.0.mca", &region(&[modern_chunk(0, 0), old_chunk(1)]));
    scratch.file("save/region/r.1.0.mca", &region(&[old_chunk(32)]));
    scratch.file("save/region/r.2.0.mca", &[0; 100]);
    scratch.file("save/DIM-1/region/r.0.0.mca", &[]);
    let old = ["1 chunk columns", "chunk (1, 0)", "chunk (32, 0)", "1.12.2", "DIM-1"];
    check(&scratch, "import a save", 0, &old);
    check(&scratch, "stats save", 0, &old);

    scratch.file("save/region/r.3.0.mca", &region(&[modern_chunk(96, 0)])[..5000]);
    for line in ["import b save", "stats save", "map save out.png"] {
        check(&scratch, line, 1, &["r.3.0.mca", "cut short", "the rest"]);
    }
    check(&scratch, "get b 0 0 0", 0, &["minecraft:stone"]);
    check(&scratch, "get save 0 0 0", 0, &["minecraft:stone"]);
    check(&scratch, "get save 32 0 0", 0, &["air"]);
    check(&scratch, "get save 16 0 0", 1, &["1.12.2"]);
    check(&scratch, "get save 1540 0 0", 1, &["cut short"]);
    check(&scratch, "import c save/region/r.1.0.mca", 1, &["1.12.2"]);
    assert!(scratch.path("out.png").exists() && !scratch.path("c").exists());
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let scratch = Scratch::new();
    for (line, status) in [("stats absent", 1), ("fill w 0 0 0 0 0 0 stone", 0)] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let ended = command(&scratch, line).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status));
    }
}

#[cfg(unix)]
#[test]
fn a_map_that_cannot_be_written_leaves_the_old_one() {
    let scratch = Scratch::new();
    scratch.file("r.0.0.mca", &region(&[modern_chunk(0, 0)]));
    let picture = scratch.file("out.png", b"\x89PNG of old");
    let status = Command::new("sh")
        .args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" map r.0.0.mca out.png"#])
        .arg(env!("CARGO_BIN_EXE_voxel"))
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
        .status;
    assert_eq!(status.code(), Some(1));
    assert_eq!(fs::read(picture).unwrap(), b"\x89PNG of old");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

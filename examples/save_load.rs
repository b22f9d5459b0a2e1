//! Quits in the middle of a wait, and goes on from a file. Run it twice.
//!
//! `cargo run --example save_load [FILE]`

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const FRAME: Duration = Duration::from_millis(100);
const FRAMES_A_RUN: u32 = 20;

fsm! {
    /// A save holds the active states, their fields and their timers. Loading runs no hook.
    #[derive(Debug, Serialize, Deserialize)]
    #[fsm(deny(all))]
    machine Bread(say: &mut dyn FnMut(&str)) {
        states {
            Rising { enter { say("the dough rises for 1 s"); } },
            Baking {
                turns: u32 = 0,
                enter { say("it bakes for 2.5 s"); }
            },
            final Ready,
        }
        transitions {
            Rising + after(1s)    => Baking;
            Baking + every(600ms) do { *turns += 1; say(&format!("turn {turns}")); };
            Baking + after(2.5s)  => Ready do { say("the bread is ready"); };
        }
    }
}

/// A missing file is a first run. A damaged one is an error, so that it is not overwritten.
fn load(path: &Path) -> Result<Option<Bread>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(serde_json::from_slice(&bytes?)?)),
    }
}

/// Writes beside the file and renames, so that a crash leaves the old save whole.
fn save(bread: &Bread, path: &Path) -> Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().context("it is not a file")?)?;
    writeln!(file, "{}", serde_json::to_string_pretty(bread)?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// One run of the program. `wait` lets a frame pass.
fn run(path: &Path, say: &mut dyn FnMut(&str), wait: fn(Duration)) -> Result<()> {
    let name = path.display();
    let saved = load(path).with_context(|| format!("cannot load {name}"))?;
    let mut bread = saved.unwrap_or_else(|| Bread::start(say));
    for _ in 0..FRAMES_A_RUN {
        wait(FRAME);
        bread.update(FRAME, say);
        if bread.is_finished() {
            return Ok(fs::remove_file(path)?);
        }
    }
    save(&bread, path).with_context(|| format!("cannot save {name}"))?;
    println!("Quit in {:?}, and saved to {name}. Run it again.", bread.state());
    Ok(())
}

fn main() -> Result<()> {
    let path = env::args_os().nth(1).map(PathBuf::from);
    let path = path.unwrap_or_else(|| env::temp_dir().join("fsm-bread.json"));
    run(&path, &mut |line| println!("{line}"), thread::sleep)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(path: &Path) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        run(path, &mut |line| lines.push(line.to_owned()), |_| {})?;
        Ok(lines)
    }

    #[test]
    fn the_second_run_goes_on_where_the_first_quit() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("bread.json");
        assert_eq!(said(&path)?, ["the dough rises for 1 s", "it bakes for 2.5 s", "turn 1"]);
        let saved = load(&path)?.context("no save")?;
        assert_eq!(saved.next_wake(), fsm_runtime::Wake::After(2 * FRAME));

        assert_eq!(said(&path)?, ["turn 2", "turn 3", "turn 4", "the bread is ready"]);
        assert!(!path.exists());
        Ok(())
    }

    #[test]
    fn a_save_that_does_not_fit_is_named_and_kept() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("bread.json");
        said(&path)?;
        let damaged = fs::read_to_string(&path)?.replace("Baking", "Frying");
        fs::write(&path, &damaged)?;

        let message = format!("{:#}", said(&path).unwrap_err());
        assert!(message.contains("bread.json") && message.contains("Frying"), "{message}");
        assert_eq!(fs::read_to_string(&path)?, damaged);
        Ok(())
    }
}

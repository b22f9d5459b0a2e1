//! Runs Cargo so that the machines which it builds write a recording.
//!
//! `--features` reaches only a package's direct dependencies, so this program stands between Cargo
//! and rustc, and turns the feature `record` on wherever the runtime is in the build.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

use crate::recording::Recording;
use crate::source::Workspace;

/// The packages that have the feature `record`. The first is a dependency of the others.
const PACKAGES: [&str; 3] = ["fsm-macros", "fsm-runtime", "fsm-bevy"];
/// Cargo does not know what a wrapper changes. A setting that nobody else uses makes it keep these
/// builds apart from the usual ones, while both share all that does not depend on machines.
const OWN_BUILD: &str = "codegen-units=251";
/// Holds the wrapper of rustc that the user had, if any.
const WRAPPER_VARIABLE: &str = "FSM_RUSTC_WRAPPER";

/// How much is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Every step in which something happens.
    Steps,
    /// Only which rows fire.
    Rows,
}

/// Runs Cargo with these arguments. The recording replaces the file, and starts empty.
pub fn run_cargo(arguments: &[OsString], recording: &Path, depth: Depth) -> Result<ExitStatus> {
    let is_toolchain = |first: &OsString| first.to_string_lossy().starts_with('+');
    ensure!(
        !arguments.first().is_some_and(is_toolchain),
        "a toolchain goes first: `cargo +NAME fsm …`"
    );
    let recording = std::path::absolute(recording)?;
    start_empty(&recording).with_context(|| format!("cannot write {}", recording.display()))?;

    let mut cargo = Workspace::cargo();
    let wrapper = serde_json::to_string(&env::current_exe()?)?;
    cargo.args(["--config", &format!("build.rustc-wrapper={wrapper}")]);
    for profile in ["dev", "release"] {
        cargo.args(["--config", &format!("profile.{profile}.package.{}.{OWN_BUILD}", PACKAGES[0])]);
    }
    cargo.env(WRAPPER_VARIABLE, env::var_os("RUSTC_WRAPPER").unwrap_or_default());
    cargo.env_remove("RUSTC_WRAPPER").env("FSM_RECORDING", recording);
    cargo.env("FSM_RECORDING_DEPTH", if depth == Depth::Rows { "rows" } else { "steps" });
    cargo.args(arguments).status().context("cannot run cargo")
}

/// Makes an empty file, in the place of nothing but an earlier recording.
fn start_empty(path: &Path) -> Result<()> {
    let mut first_bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(64).read_to_end(&mut first_bytes)?;
    }
    ensure!(Recording::can_start_with(&first_bytes), "it exists, and is not a recording");
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, "")?)
}

/// Runs rustc, if that is what Cargo has started this program for.
pub fn wrap_rustc() -> Option<Result<ExitStatus>> {
    let outer = env::var_os(WRAPPER_VARIABLE)?;
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let program = Path::new(arguments.first()?).file_stem()?.to_str()?;
    if !program.contains("rustc") && program != "clippy-driver" {
        return None;
    }
    let mut words = Some(&outer).filter(|outer| !outer.is_empty()).into_iter().chain(&arguments);
    let mut rustc = Command::new(words.next()?);
    rustc.args(words);
    if env::var("CARGO_PKG_NAME").is_ok_and(|package| PACKAGES.contains(&package.as_str())) {
        rustc.args(["--cfg", r#"feature="record""#]);
    }
    Some(rustc.status().context("cannot run rustc"))
}

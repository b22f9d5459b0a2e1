//! A workspace in a temporary folder, and the command at work in it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GAME: &str = include_str!("../samples/game/ai/src/lib.rs");

pub struct Project(TempDir);

/// How the command ended.
#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A running `cargo fsm view`.
pub struct View {
    child: Child,
    pub address: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A package with this `src/lib.rs`, which need not build.
    pub fn with(library: &str) -> Self {
        let project = Self::empty();
        project.write("Cargo.toml", "[package]\nname = 'sample'\nedition = '2024'\n[workspace]\n");
        project.write("src/lib.rs", library);
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Runs the command with these words, as Cargo would.
    pub fn run(&self, words: &str) -> Output {
        self.pipe(words, "")
    }

    pub fn pipe(&self, words: &str, input: &str) -> Output {
        let mut child =
            self.command(words).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn view(&self, words: &str) -> View {
        let mut child =
            self.command(&format!("view {words}")).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        View { child, address }
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-fsm"));
        command
            .arg("fsm")
            .args(words.split_whitespace())
            .current_dir(&self.0)
            .stdout(Stdio::piped());
        // The compiler's crates are built once, not for each run of the tests.
        command
            .env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("samples"));
        command.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_NET_OFFLINE", "true");
        command
    }
}

impl View {
    /// Asks what the page would.
    pub fn ask(&self, question: &str, body: Value) -> Value {
        let response = ureq::post(format!("{}api/{question}", self.address)).send(body.to_string());
        serde_json::from_reader(response.unwrap().into_body().into_reader()).unwrap()
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.child.kill().and(self.child.wait()).unwrap();
    }
}

//! The packages of a Cargo workspace, and their source files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::modules::Module;
use super::with_tokens;

/// The edition of a file that belongs to no package.
const LATEST_EDITION: &str = "2024";

/// A Cargo workspace, as `cargo metadata` describes it.
#[derive(Clone, Debug, Deserialize)]
pub struct Workspace {
    /// The folder of its `Cargo.toml`.
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    /// Where Cargo builds.
    pub target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Clone, Debug, Deserialize)]
struct Package {
    manifest_path: PathBuf,
    edition: String,
    targets: Vec<Target>,
}

#[derive(Clone, Debug, Deserialize)]
struct Target {
    src_path: PathBuf,
}

/// A Rust file, as it was read.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub text: String,
    /// The Rust edition of its package.
    pub edition: String,
}

impl SourceFile {
    /// A file with this text. Its edition is that of its package in the workspace, or the latest.
    pub fn new(path: PathBuf, text: String, workspace: Option<&Workspace>) -> Self {
        let package = workspace.and_then(|workspace| workspace.package_of(&path));
        let edition = package.map_or(LATEST_EDITION, |package| &package.edition).to_owned();
        Self { path, text, edition }
    }

    /// Reads a file.
    pub fn read(path: &Path, workspace: Option<&Workspace>) -> Result<Self> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(path.to_owned(), text, workspace))
    }
}

impl Workspace {
    /// The workspace that a folder belongs to.
    pub fn around(folder: &Path) -> Result<Self> {
        let mut cargo = Self::cargo();
        cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(folder);
        let output = cargo.output().context("cannot run cargo")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("error: "));
        serde_json::from_slice(&output.stdout).context("cannot read the output of `cargo metadata`")
    }

    /// The Cargo that started this command.
    pub fn cargo() -> Command {
        Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
    }

    /// Every file that is a module of one of its targets, in the order of their paths.
    ///
    /// A module whose file cannot be read is left to rustc to report.
    pub fn files(&self) -> Vec<SourceFile> {
        let targets = self.packages.iter().flat_map(|package| &package.targets);
        let mut waiting: Vec<_> =
            targets.map(|target| Module::owning_its_folder(target.src_path.clone())).collect();
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        with_tokens(|| {
            while let Some(module) = waiting.pop() {
                if let Ok(path) = module.path.canonicalize()
                    && seen.insert(path.clone())
                    && let Ok(file) = SourceFile::read(&path, Some(self))
                {
                    waiting.extend(module.children(&file.text));
                    files.push(file);
                }
            }
        });
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Its own `Cargo.toml`, and those of its packages.
    pub fn manifests(&self) -> impl Iterator<Item = PathBuf> {
        let packages = self.packages.iter().map(|package| package.manifest_path.clone());
        packages.chain([self.root.join("Cargo.toml")])
    }

    /// Where `cargo fsm record` writes, unless it is told otherwise.
    pub fn default_recording(&self) -> PathBuf {
        self.target_directory.join("fsm").join("recording.jsonl")
    }

    /// A path from the root, if it lies under that.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let root = self.root.canonicalize().unwrap_or_default();
        path.strip_prefix(root).unwrap_or(path)
    }

    fn package_of(&self, file: &Path) -> Option<&Package> {
        let file = std::path::absolute(file).ok()?;
        file.ancestors().find_map(|folder| {
            self.packages.iter().find(|package| package.manifest_path.parent() == Some(folder))
        })
    }
}

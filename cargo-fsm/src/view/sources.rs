//! The machines of a workspace, kept up with its files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::machine::{Checks, Machines};
use crate::source::Workspace;

#[derive(Debug, Default)]
pub struct Sources {
    workspace: Option<Workspace>,
    /// The files that have a machine or a mistake, by their paths from the root.
    pub files: BTreeMap<String, File>,
    /// Goes up whenever `files` changes.
    pub version: usize,
    /// Every source file and manifest, and their folders, in which new files appear.
    watched: BTreeMap<PathBuf, Option<Stamp>>,
}

type Stamp = (SystemTime, u64);

#[derive(Debug)]
pub struct File {
    /// The text that the machines were read from.
    pub text: String,
    pub machines: Machines,
    /// The latest text, if it is so broken that the earlier machines are kept.
    broken: Option<String>,
    checks: Checks,
}

impl Sources {
    pub fn new(workspace: Option<Workspace>) -> Self {
        let mut sources = Self { workspace, ..Self::default() };
        sources.read();
        sources
    }

    /// Reads the workspace again if a file has changed.
    pub fn follow(&mut self) {
        let changed: Vec<_> =
            self.watched.iter().filter(|(path, known)| stamp(path) != **known).collect();
        if changed.is_empty() {
            return;
        }
        // While a manifest is half written, the packages stay as they were.
        if changed
            .iter()
            .any(|(path, _)| path.extension().is_none_or(|extension| extension != "rs"))
            && let Some(Ok(now)) = self.workspace.as_ref().map(|old| Workspace::around(&old.root))
        {
            self.workspace = Some(now);
        }
        self.read();
    }

    /// Runs the checks of a file's machines, unless that has been done.
    pub fn check(&mut self, name: &str) {
        if let Some(file) = self.files.get_mut(name).filter(|file| file.checks == Checks::Skip) {
            file.machines.found = Machines::read(name, &file.text, Checks::Run).found;
            file.checks = Checks::Run;
        }
    }

    fn read(&mut self) {
        let Some(workspace) = &self.workspace else { return };
        // Stamps come first, so that a file which is saved meanwhile is read again.
        self.watched.iter_mut().for_each(|(path, known)| *known = stamp(path));
        let (sources, mut earlier) = (workspace.files(), std::mem::take(&mut self.files));
        let paths = sources.iter().map(|source| source.path.clone()).chain(workspace.manifests());
        for path in paths.flat_map(|path| [path.with_file_name(""), path]) {
            self.watched.entry(path).or_insert_with_key(|path| stamp(path));
        }
        let mut has_changed = false;
        for source in sources.into_iter().filter(|source| source.text.contains("fsm")) {
            let name = workspace.relative(&source.path).display().to_string();
            let file = match earlier.remove(&name) {
                Some(file) if *file.broken.as_ref().unwrap_or(&file.text) == source.text => file,
                earlier => {
                    has_changed = true;
                    File::read(&name, source.text, earlier)
                }
            };
            self.files.insert(name, file);
        }
        self.version += usize::from(has_changed || !earlier.is_empty());
    }
}

impl File {
    fn read(name: &str, text: String, earlier: Option<File>) -> Self {
        let machines = Machines::read(name, &text, Checks::Skip);
        match earlier {
            // An open bracket hides every machine of a file, and is usually closed soon.
            Some(mut file) if machines.found.is_empty() && !machines.mistakes.is_empty() => {
                file.machines.mistakes = machines.mistakes;
                Self { broken: Some(text), ..file }
            }
            _ => Self { text, machines, broken: None, checks: Checks::Skip },
        }
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

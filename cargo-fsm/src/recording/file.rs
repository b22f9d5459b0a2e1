//! Follows a recording's file while it grows, or is replaced by the next run.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fsm_runtime::__private::MAX_RECORDING_BYTES;

use super::Recording;

/// Programs go on noting which rows fired after the limit, so a file may be somewhat larger.
const MAX_BYTES_READ: u64 = MAX_RECORDING_BYTES + (64 << 20);
/// The first bytes hold the id of a process, and so tell one run from the next.
const SIGNATURE_BYTES: usize = 64;

/// A recording on disk.
#[derive(Debug)]
pub struct RecordingFile {
    /// Where it is.
    pub path: PathBuf,
    /// What has been read of it.
    pub recording: Recording,
    /// How many times it has been replaced.
    pub generation: usize,
}

impl RecordingFile {
    /// Reads a recording, as far as it goes.
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut file = Self { path, recording: Recording::default(), generation: 0 };
        file.follow()?;
        Ok(file)
    }

    /// Reads what has been written since the last call.
    pub fn follow(&mut self) -> Result<()> {
        self.read().with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// How many bytes have been read.
    pub fn length(&self) -> u64 {
        self.recording.text.len() as u64
    }

    /// What a person should know before trusting it.
    pub fn warning(&self) -> Option<String> {
        let Recording { is_full, damaged_lines, .. } = self.recording;
        if is_full || self.length() == MAX_BYTES_READ {
            Some(format!("The recording ends at its limit of {} MiB.", MAX_RECORDING_BYTES >> 20))
        } else if damaged_lines > 0 {
            Some(format!("The recording is damaged; lines that cannot be read: {damaged_lines}."))
        } else {
            self.recording.is_cut_short().then(|| "The recording was cut short.".to_owned())
        }
    }

    fn read(&mut self) -> Result<()> {
        let mut file = File::open(&self.path)?;
        let known = &self.recording.text[..self.recording.text.len().min(SIGNATURE_BYTES)];
        let mut signature = Vec::new();
        (&file).take(known.len() as u64).read_to_end(&mut signature)?;
        let size = file.metadata()?.len().min(MAX_BYTES_READ);
        if signature != known || size < self.length() {
            self.recording = Recording::default();
            self.generation += 1;
        }
        file.seek(SeekFrom::Start(self.length()))?;
        // The signature comes first, so that a large file of another kind is refused at once.
        for end in [size.min(SIGNATURE_BYTES as u64), size] {
            let wanted = end.saturating_sub(self.length());
            self.recording.text.reserve(wanted as usize);
            (&file).take(wanted).read_to_end(&mut self.recording.text)?;
            self.recording.read_new_lines()?;
        }
        Ok(())
    }
}

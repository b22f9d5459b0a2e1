//! `import`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use indicatif::HumanCount;
use voxel::Registry;
use voxel::import::{self, Import};

use crate::edit::{edited, save_once};
use crate::report::Report;
use crate::source::{is_world, named, other_dimensions, read_files};

pub fn import(path: &Path, registry: Arc<Registry>, sources: &[PathBuf]) -> Result<Report> {
    let files = sources.iter().map(import::files).collect::<Result<Vec<_>, _>>()?.concat();
    if let Some(world) = files.iter().find(|file| is_world(file)) {
        bail!("{} is a saved world; the order is `voxel import WORLD FILE...`", named(world));
    }
    let mut report = Report::default();
    report.text = save_once(path, &registry, |save| {
        let (mut columns, mut replaced) = (HashSet::new(), 0);
        let left_out = read_files(&files, &registry, |import| {
            let mut chunks = Vec::new();
            for (pos, mut chunk) in import.chunks {
                columns.insert(pos);
                if import.is_overlay
                    && let Some(saved) = save.chunk(pos)?
                {
                    let mut overlay = Import::default();
                    (overlay.chunks, overlay.is_overlay) = ([(pos, chunk)].into(), true);
                    chunk = edited(&registry, pos, saved, |world| overlay.add_to(world))?;
                } else if save.contains(pos)? {
                    replaced += 1;
                }
                chunks.push((pos, chunk));
            }
            Ok(save.put_all(&chunks)?)
        })?;
        report.add_unread(&left_out);

        let mut text = format!("imported {} chunk columns", HumanCount(columns.len() as u64));
        if replaced > 0 {
            text += &format!(", in the place of {} that were there", HumanCount(replaced));
        }
        for (what, count) in left_out.iter() {
            text += &format!("\nleft out {what} ({})", HumanCount(count as u64));
        }
        for line in sources.iter().flat_map(|source| other_dimensions(source)) {
            text += &format!("\n{line}; import that folder into a world of its own");
        }
        Ok(text)
    })?;
    Ok(report)
}

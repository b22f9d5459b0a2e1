//! Where a Minecraft world keeps its regions.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{ImportError, region};

/// The files that a path stands for: itself, or the regions of a folder, sorted.
///
/// A Minecraft world's own folder stands for the regions of its overworld. For the rest, see
/// [`other_dimensions`].
///
/// # Errors
/// If a folder cannot be read, or holds no `.mca` file.
pub fn files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, ImportError> {
    let path = path.as_ref();
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let folder = overworld(path);
    let files = regions(&folder).map_err(|error| ImportError::new(&folder, error))?;
    if !files.is_empty() {
        return Ok(files);
    }
    let hint = other_dimensions(path).first().map(|other| format!("; {} does", other.display()));
    let cause = format!("the folder holds no .mca file{}", hint.unwrap_or_default());
    Err(ImportError::new(&folder, cause))
}

/// The folders of regions in a Minecraft world's folder that [`files`] leaves out, such as the
/// Nether's. Their coordinates overlap the overworld's, so each needs a world of its own.
pub fn other_dimensions(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let path = path.as_ref();
    let children = |folder: PathBuf| entries(&folder).unwrap_or_default();
    let numbered = children(path.into()).into_iter().filter(|child| starts_with(child, "DIM"));
    let named = children(path.join("dimensions")).into_iter().flat_map(children);
    let overworld = overworld(path);
    (numbered.chain(named).chain([path.into()]))
        .map(|dimension| dimension.join("region"))
        .filter(|folder| *folder != overworld && has_regions(folder))
        .collect()
}

fn overworld(path: &Path) -> PathBuf {
    let inner = ["dimensions/minecraft/overworld/region", "region"].map(|inner| path.join(inner));
    inner.into_iter().find(|folder| has_regions(folder)).unwrap_or_else(|| path.into())
}

/// A folder that cannot be listed counts, so that reading it reports why.
fn has_regions(folder: &Path) -> bool {
    folder.is_dir() && !regions(folder).is_ok_and(|files| files.is_empty())
}

fn regions(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = entries(folder)?;
    // macOS leaves a `._` file beside each file that it copies to another kind of disk.
    files.retain(|file| region::has_extension(file) && !starts_with(file, "."));
    Ok(files)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.sort();
    Ok(entries)
}

fn starts_with(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

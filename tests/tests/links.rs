//! The manual's links lead somewhere, both in the repository and in rustdoc.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let files =
        fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

/// The destinations of the links that are written `[text](destination)`.
fn inline_links(prose: &str) -> impl Iterator<Item = &str> {
    let destinations = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    destinations.filter(|destination| !destination.contains("://"))
}

/// The lines that read `[label]: destination`.
fn definitions(prose: &str) -> impl Iterator<Item = (&str, &str)> {
    prose.lines().filter_map(|line| line.strip_prefix('[')?.split_once("]: "))
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    prose(page).lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words: String = heading.to_lowercase().chars().filter(is_kept).collect();
        words.trim_start().replace(' ', "-") == anchor
    })
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages_in("docs").into_iter().chain(pages_in(".")) {
        let prose = prose(&page);
        for link in inline_links(&prose).chain(definitions(&prose).map(|(_, link)| link)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads_there =
                target.exists() && (anchor.is_empty() || has_heading(&target, anchor));
            assert!(leads_there, "{}: {link}", page.display());
        }
    }
}

#[test]
fn rustdoc_has_its_own_destination_for_each_link_to_another_page() {
    let redirects = prose(&Path::new(ROOT).join("fsm-runtime/src/manual/links.md"));
    for page in pages_in("fsm-runtime/src/manual") {
        let (prose, page) = (prose(&page), page.display());
        for link in inline_links(&prose) {
            assert!(
                link.starts_with('#'),
                "{page}: write {link} as `[text][label]`, and define it"
            );
        }
        for (label, _) in definitions(&prose) {
            let is_redirected = definitions(&redirects).any(|(known, _)| known == label);
            assert!(is_redirected, "{page}: add `[{label}]` to links.md");
        }
    }
}

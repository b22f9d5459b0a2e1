//! Follows `mod` and `include!` from one file to the next, as rustc does.

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use proc_macro2::TokenTree::{Group, Ident};

use super::{MAX_DEPTH, is_block, is_punct, tokenize};

/// A file of a crate.
pub struct Module {
    pub path: PathBuf,
    /// Where the files of its own modules are.
    pub folder: PathBuf,
}

impl Module {
    /// A file whose modules lie beside it, such as `lib.rs` or `mod.rs`.
    pub fn owning_its_folder(path: PathBuf) -> Self {
        Self { folder: path.parent().map(Path::to_owned).unwrap_or_default(), path }
    }

    /// The files that this one names. They need not exist.
    pub fn children(&self, text: &str) -> Vec<Module> {
        let mut found = Vec::new();
        if (text.contains("mod") || text.contains("include"))
            && let Ok(tokens) = tokenize(text)
        {
            self.scan(tokens, None, 0, &mut found);
        }
        found
    }

    /// `inline` is the folder of the `mod name { }` that the tokens stand in.
    fn scan(
        &self,
        tokens: TokenStream,
        inline: Option<&Path>,
        depth: usize,
        found: &mut Vec<Module>,
    ) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let beside = self.path.parent().unwrap_or(Path::new(""));
        let folder = inline.unwrap_or(&self.folder);
        let mut path = None;
        for end in 1..=tokens.len() {
            match &tokens[..end] {
                [.., hash, Group(attribute)] if is_punct(hash, '#') => {
                    let given = path_attribute(attribute.stream());
                    path = given.map(|given| inline.unwrap_or(beside).join(given)).or(path);
                }
                [.., Ident(word), Ident(name), last] if word == "mod" => {
                    let name = name.to_string();
                    let own = folder.join(name.trim_start_matches("r#"));
                    match (last, path.take()) {
                        (Group(body), given) if depth < MAX_DEPTH => {
                            self.scan(body.stream(), Some(&given.unwrap_or(own)), depth + 1, found);
                        }
                        (_, Some(given)) => found.push(Self::owning_its_folder(given)),
                        (_, None) => {
                            found.push(Self::owning_its_folder(own.join("mod.rs")));
                            found.push(Self { path: own.with_extension("rs"), folder: own });
                        }
                    }
                }
                [.., Ident(word), bang, Group(file)]
                    if word == "include" && is_punct(bang, '!') =>
                {
                    if let Ok(file) = syn::parse2::<syn::LitStr>(file.stream()) {
                        found.push(Self::owning_its_folder(beside.join(file.value())));
                    }
                }
                [.., last @ Group(body)] if is_block(last) && depth < MAX_DEPTH => {
                    self.scan(body.stream(), inline, depth + 1, found);
                }
                _ => {}
            }
        }
    }
}

/// The value of `path = "…"`.
fn path_attribute(attribute: TokenStream) -> Option<String> {
    let mut tokens = attribute.into_iter();
    tokens.next().filter(|word| matches!(word, Ident(word) if word == "path"))?;
    syn::parse2::<syn::LitStr>(tokens.skip(1).collect()).ok().map(|path| path.value())
}

//! What formatting must do to any text. The fuzz target uses this too.

use std::cell::RefCell;

use cargo_fsm::format::{Formatted, Formatter};
use cargo_fsm::source::{Mistake, SourceFile};
use proc_macro2::{TokenStream, TokenTree};

thread_local! {
    /// A fuzzer's inputs share most of their code, so few of them have to start rustfmt.
    static FORMATTER: RefCell<Formatter> = RefCell::default();
}

/// Formats the texts, and asserts that each keeps its tokens and its comments, and is then stable.
pub fn format_and_check(texts: &[String]) -> Vec<Formatted> {
    let file = |text: &String| SourceFile::new("/sample.rs".into(), text.clone(), None);
    let format = |files: Vec<_>| FORMATTER.with_borrow_mut(|it| it.format(&files)).unwrap();
    let once = format(texts.iter().map(file).collect());
    let twice = format(once.iter().map(|once| file(&once.text)).collect());
    for ((text, once), twice) in texts.iter().zip(&once).zip(twice) {
        let both = format!("{text}\n---- became ----\n{}", once.text);
        assert_eq!(essence(text), essence(&once.text), "{both}");
        assert!(once.text == twice.text, "{both}\n---- and then ----\n{}", twice.text);
        let is_a_bug = |mistake: &Mistake| mistake.message.contains("a bug in cargo-fsm");
        assert!(!once.mistakes.iter().any(is_a_bug), "{both}");
    }
    once
}

/// The tokens, and the words of the comments. rustfmt may add or drop brackets and separators.
fn essence(text: &str) -> Option<(Vec<String>, String)> {
    let (mut words, mut between) = (Vec::new(), text.as_bytes().to_vec());
    let mut waiting = vec![text.parse::<TokenStream>().ok()?.into_iter()];
    while let Some(tokens) = waiting.last_mut() {
        match tokens.next() {
            None => drop(waiting.pop()),
            Some(TokenTree::Group(group)) => waiting.push(group.stream().into_iter()),
            Some(token) => {
                let (word, bytes) = (token.to_string(), token.span().byte_range());
                let is_doc =
                    text[bytes.clone()].starts_with("//") || text[bytes.clone()].starts_with("/*");
                if !is_doc {
                    between[bytes].fill(b' ');
                    words.extend(
                        (![",", ";", "|"].contains(&&*word)).then(|| word.replace('\r', "")),
                    );
                }
            }
        }
    }
    let comments =
        String::from_utf8_lossy(&between).replace(|letter: char| !letter.is_alphanumeric(), "");
    Some((words, comments))
}

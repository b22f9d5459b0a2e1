//! A trigger's alternatives, spelt so that two which match the same values compare equal.

use fsm_model::insert_sorted;
use fsm_syntax::binds;
use fsm_syntax::resolve::Resolved;
use quote::ToTokens;
use syn::{Pat, Path};

/// The key of a pattern that matches everything.
pub const ANY: &str = "_";

/// One alternative of a trigger.
pub struct Alternative<'p> {
    pub pattern: &'p Pat,
    /// The key of its variant, whatever the payload.
    pub head: String,
    /// The pattern without its bindings.
    pub key: String,
}

pub fn alternatives<'p>(chart: &Resolved, pattern: &'p Pat) -> Vec<Alternative<'p>> {
    let pattern = bare(pattern);
    if let Pat::Or(or) = pattern {
        let mut all = Vec::new();
        for case in &or.cases {
            all.append(&mut alternatives(chart, case));
        }
        return all;
    }
    let head = match variant(pattern) {
        Some((path, _)) => match path.segments.last() {
            Some(last) if chart.declares_events() => last.ident.to_string(),
            _ => path_key(path),
        },
        None => key(pattern),
    };
    let key = head.clone() + &payload_key(pattern);
    vec![Alternative { pattern, head, key }]
}

/// The pattern without parentheses or `name @`.
fn bare(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::Paren(paren) => bare(&paren.pat),
        Pat::Ident(ident) if let Some((_, inner)) = &ident.subpat => bare(inner),
        _ => pattern,
    }
}

/// The path of a variant, and the patterns of its payload.
fn variant(pattern: &Pat) -> Option<(&Path, Vec<&Pat>)> {
    Some(match pattern {
        Pat::Path(path) if path.qself.is_none() => (&path.path, Vec::new()),
        Pat::TupleStruct(tuple) => (&tuple.path, tuple.elems.iter().collect()),
        Pat::Struct(named) => (&named.path, named.fields.iter().map(|f| &*f.pat).collect()),
        _ => return None,
    })
}

pub fn is_irrefutable(pattern: &Pat) -> bool {
    match bare(pattern) {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Or(or) => or.cases.iter().any(is_irrefutable),
        Pat::Ident(ident) => binds(&ident.ident),
        Pat::Reference(reference) => is_irrefutable(&reference.pat),
        Pat::Tuple(tuple) => tuple.elems.iter().all(is_irrefutable),
        _ => false,
    }
}

fn key(pattern: &Pat) -> String {
    match bare(pattern) {
        Pat::Rest(_) => "..".to_owned(),
        pattern if is_irrefutable(pattern) => ANY.to_owned(),
        pattern if let Some((path, _)) = variant(pattern) => path_key(path) + &payload_key(pattern),
        Pat::Ident(ident) => ident.ident.to_string(),
        Pat::Tuple(tuple) => format!("({})", list_key(&tuple.elems)),
        Pat::Slice(slice) => format!("[{}]", list_key(&slice.elems)),
        pattern => pattern.to_token_stream().to_string(),
    }
}

/// Nothing if the pattern takes any payload.
fn payload_key(pattern: &Pat) -> String {
    match (pattern, variant(pattern)) {
        (_, None) => String::new(),
        (_, Some((_, payload))) if payload.iter().copied().all(is_irrefutable) => String::new(),
        (Pat::Struct(named), _) => {
            let mut fields = Vec::new();
            for field in named.fields.iter().filter(|field| !is_irrefutable(&field.pat)) {
                let name = field.member.to_token_stream();
                insert_sorted(&mut fields, format!("{name}: {}", key(&field.pat)));
            }
            format!(" {{ {}, .. }}", fields.join(", "))
        }
        (_, Some((_, payload))) => format!("({})", list_key(payload)),
    }
}

fn list_key<'p>(patterns: impl IntoIterator<Item = &'p Pat>) -> String {
    patterns.into_iter().map(key).collect::<Vec<_>>().join(", ")
}

fn path_key(path: &Path) -> String {
    path.to_token_stream().to_string().replace(' ', "")
}

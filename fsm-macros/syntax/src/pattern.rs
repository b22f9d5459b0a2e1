//! What a pattern binds, and whether two patterns can match one value.

use proc_macro2::Ident;
use syn::{Expr, Lit, Pat, Path, RangeLimits};

/// A name that a pattern binds.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The name.
    pub name: Ident,
    /// It is written `mut name`.
    pub is_mut: bool,
}

/// Whether a lone name in a pattern binds, rather than naming a variant or a constant.
pub fn binds(name: &Ident) -> bool {
    name.to_string().starts_with(|first: char| first.is_lowercase() || first == '_')
}

pub fn bindings(pattern: &Pat) -> Vec<Binding> {
    let mut found = Vec::new();
    if let Pat::Ident(ident) = pattern
        && binds(&ident.ident)
    {
        let is_mut = ident.mutability.is_some() && ident.by_ref.is_none();
        found.push(Binding { name: ident.ident.clone(), is_mut });
    }
    // Every alternative binds the same names.
    let counted = if matches!(pattern, Pat::Or(_)) { 1 } else { usize::MAX };
    for part in parts(pattern).into_iter().take(counted) {
        found.append(&mut bindings(part));
    }
    found
}

/// The lone names that stand for a variant or a constant.
pub fn constants(pattern: &Pat) -> Vec<&Ident> {
    if let Pat::Ident(ident) = pattern
        && !binds(&ident.ident)
    {
        return vec![&ident.ident];
    }
    let mut found = Vec::new();
    for part in parts(pattern) {
        found.append(&mut constants(part));
    }
    found
}

fn parts(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Ident(ident) => ident.subpat.iter().map(|(_, inner)| &**inner).collect(),
        Pat::Or(or) => or.cases.iter().collect(),
        Pat::Paren(paren) => vec![&paren.pat],
        Pat::Reference(reference) => vec![&reference.pat],
        Pat::Slice(slice) => slice.elems.iter().collect(),
        Pat::Struct(fields) => fields.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().collect(),
        Pat::TupleStruct(tuple) => tuple.elems.iter().collect(),
        _ => Vec::new(),
    }
}

/// Whether it is certain that no value matches both patterns.
pub fn is_disjoint(a: &Pat, b: &Pat) -> bool {
    let is_wrapper = |pattern: &Pat| {
        matches!(pattern, Pat::Or(_) | Pat::Paren(_) | Pat::Reference(_))
            || matches!(pattern, Pat::Ident(ident) if ident.subpat.is_some())
    };
    match (a, b) {
        _ if is_wrapper(a) => parts(a).into_iter().all(|part| is_disjoint(part, b)),
        _ if is_wrapper(b) => is_disjoint(b, a),
        _ if variant(a).zip(variant(b)).is_some_and(|(a, b)| a != b) => true,
        _ if let (Some(a), Some(b)) = (interval(a), interval(b)) => a.1 < b.0 || b.1 < a.0,
        (Pat::Lit(a), Pat::Lit(b)) => value(&a.lit).zip(value(&b.lit)).is_some_and(|(a, b)| a != b),
        (Pat::Tuple(_), Pat::Tuple(_)) | (Pat::TupleStruct(_), Pat::TupleStruct(_)) => {
            let before_rest = |pattern| {
                parts(pattern).into_iter().take_while(|part| !matches!(part, Pat::Rest(_)))
            };
            before_rest(a).zip(before_rest(b)).any(|(a, b)| is_disjoint(a, b))
        }
        (Pat::Struct(a), Pat::Struct(b)) => a
            .fields
            .iter()
            .any(|a| b.fields.iter().any(|b| a.member == b.member && is_disjoint(&a.pat, &b.pat))),
        _ => false,
    }
}

/// The variant that a pattern names. A name in capitals may be a constant, equal to any other.
fn variant(pattern: &Pat) -> Option<&Ident> {
    fn last(path: &Path) -> Option<&Ident> {
        path.segments.last().map(|segment| &segment.ident)
    }
    let name = match pattern {
        Pat::Struct(fields) => return last(&fields.path),
        Pat::TupleStruct(tuple) => return last(&tuple.path),
        Pat::Path(path) => last(&path.path)?,
        Pat::Ident(ident) => &ident.ident,
        _ => return None,
    };
    (!binds(name) && name.to_string().contains(char::is_lowercase)).then_some(name)
}

/// The least and the greatest value of a number, a letter or a range of them.
fn interval(pattern: &Pat) -> Option<(i128, i128)> {
    let number = |literal: &Lit| match literal {
        Lit::Byte(byte) => Some(i128::from(byte.value())),
        Lit::Char(letter) => Some(i128::from(u32::from(letter.value()))),
        Lit::Int(int) => int.base10_parse().ok(),
        _ => None,
    };
    let bound = |bound: &Option<Box<Expr>>, open| match bound.as_deref() {
        None => Some(open),
        Some(Expr::Lit(bound)) => number(&bound.lit),
        Some(_) => None,
    };
    match pattern {
        Pat::Lit(only) => number(&only.lit).map(|only| (only, only)),
        Pat::Range(range) => {
            let is_exclusive =
                range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_));
            let end = bound(&range.end, i128::MAX)?.checked_sub(is_exclusive.into())?;
            Some((bound(&range.start, i128::MIN)?, end))
        }
        _ => None,
    }
}

/// A literal's value, spelt the same however it was written.
fn value(literal: &Lit) -> Option<String> {
    Some(match literal {
        Lit::Str(text) => text.value(),
        Lit::Bool(truth) => truth.value.to_string(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use syn::parse::Parser;

    use super::*;

    fn pattern(source: &str) -> Pat {
        Pat::parse_multi.parse_str(source).unwrap()
    }

    #[test]
    fn finds_each_binding_once() {
        let found =
            bindings(&pattern("all @ (Hit { damage, by: Some(_who) } | Heal(MAX, damage, _who))"));
        assert_eq!(
            found.iter().map(|binding| binding.name.to_string()).collect::<Vec<_>>(),
            ["all", "damage", "_who"]
        );
    }

    #[test]
    fn only_patterns_that_cannot_meet_are_disjoint() {
        for (a, b, expected) in [
            ("Hit(n)", "Heal(n)", true),
            ("Key('a', x)", "Key('b' | 'c', y)", true),
            ("Msg { kind: Kind::Ping, body }", "Msg { kind: Kind::Pong, .. }", true),
            ("Key(b'a')", "Key(0x61)", false),
            ("Key(b'0'..=b'9')", "Key(b'a' | ..b'0' | 58..)", true),
            ("Key(-5..=0)", "Key(-0..3)", false),
            ("Key(LOW)", "Key(MIN)", false),
            ("Key(1, ..)", "Key(.., 2)", false),
            ("Hit(_) | Heal(_)", "e @ Heal(3)", false),
            ("Hit(n)", "other", false),
        ] {
            assert_eq!(is_disjoint(&pattern(a), &pattern(b)), expected, "{a} and {b}");
        }
    }
}

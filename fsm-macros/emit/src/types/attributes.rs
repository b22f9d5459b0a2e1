//! The derives, docs and names of generated types.

use fsm_syntax::{Derive, is_named};
use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Visibility};

use crate::plan::{Plan, generated};
use crate::{at, ident, when};

pub const SERDE: [&str; 2] = ["Serialize", "Deserialize"];

/// The standard derives with their modules in `core`, and the least that a type must be to get
/// each unasked.
const STANDARD: [(&str, &str, Contents); 8] = [
    ("Clone", "clone", Contents::Machine),
    ("Copy", "marker", Contents::Plain),
    ("Debug", "fmt", Contents::Machine),
    ("PartialEq", "cmp", Contents::Machine),
    ("Eq", "cmp", Contents::Machine),
    ("Hash", "hash", Contents::Machine),
    ("PartialOrd", "cmp", Contents::Ordered),
    ("Ord", "cmp", Contents::Ordered),
];

/// What a generated type holds, which decides what it derives unasked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    UserData,
    /// No user data, but a copy would be a second machine.
    Machine,
    Plain,
    /// Only a name, out of a list in the order of declaration.
    Ordered,
}

impl Contents {
    pub fn of(has_data: bool) -> Self {
        if has_data { Self::UserData } else { Self::Plain }
    }
}

/// The `derive` attribute of a type.
pub fn derives<'d>(
    plan: &Plan,
    asked: impl IntoIterator<Item = &'d Derive>,
    contents: Contents,
) -> TokenStream {
    let mut names = Vec::new();
    let mut paths = Vec::new();
    for &(name, module, least) in &STANDARD {
        if contents < least {
            continue;
        }
        let derive = ident(name);
        let module = ident(module);
        // The full path only guards against a name of the user's own.
        paths.push(if plan.has_hints { quote!(::core::#module::#derive) } else { quote!(#derive) });
        names.push(name.to_owned());
    }
    for Derive { path } in asked {
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let is_known = STANDARD.iter().any(|(standard, ..)| name == *standard)
            || SERDE.contains(&&*name)
            || plan.machine.attrs.part_derives.iter().any(|derive| derive.is_any_of(&[&name]));
        if !(is_known && names.contains(&name)) {
            paths.push(quote!(#path));
            names.push(name);
        }
    }
    when(!paths.is_empty(), || quote!(#[derive(#(#paths),*)]))
}

/// The machine's derives that reach its parts.
pub fn inherited<'p>(plan: &Plan<'p>) -> impl Iterator<Item = &'p Derive> {
    let is_inherited = |derive: &&Derive| {
        derive.is_any_of(&SERDE) || derive.is_any_of(&STANDARD.map(|(name, ..)| name))
    };
    plan.machine.attrs.derives.iter().filter(is_inherited).chain(&plan.machine.attrs.part_derives)
}

/// A doc comment for something public that has none, since `missing_docs` may be forbidden.
pub fn doc_if_missing(
    plan: &Plan,
    attrs: &[Attribute],
    text: impl FnOnce() -> String,
) -> TokenStream {
    let is_public = matches!(plan.machine.vis, Visibility::Public(_));
    when(plan.has_hints && is_public && !attrs.iter().any(|attr| is_named(attr, "doc")), || {
        let text = format!(" {}", text());
        quote!(#[doc = #text])
    })
}

/// A name of the user's, for the place where a generated type declares it.
///
/// As the macro's own token it is exempt from `dead_code`, which the user could not mend: a state
/// may be made only by `start_in`, and an event's payload may be ignored. An editor needs the token itself.
pub fn declared_name(plan: &Plan, name: &Ident) -> Ident {
    if plan.options.for_editor {
        return name.clone();
    }
    let mut declared = generated(name);
    declared.set_span(at(name.span()));
    declared
}

/// `pub struct`, at the user's word for the type, where rustc then proposes a missing derive.
pub fn keyword(vis: &Visibility, keyword: &str, span: Span) -> TokenStream {
    let keyword = Ident::new(keyword, at(span));
    quote!(#vis #keyword)
}

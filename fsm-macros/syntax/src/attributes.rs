//! Sorts attributes into `#[fsm(…)]` options, derives, and those that pass through.
//!
//! An attribute is used or refused, never dropped. Only a doc comment may stand anywhere.

use std::time::Duration;

use proc_macro2::{Ident, Span};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token, parse_quote};

use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::tokens::is_among;
use crate::{cfg, options, states};

const LINT_LEVELS: [&str; 4] = ["allow", "warn", "deny", "forbid"];

/// What the attributes stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Machine,
    Param,
    /// The word `states`.
    States,
    /// The word `events` with a list.
    Events,
    /// The word `transitions`.
    Transitions,
    /// The word `observe`.
    Observe,
    State,
    Field,
    InnerMachine,
    Hook,
    Event,
    Row,
    /// A part for which nothing is generated, such as a claim.
    Other,
}

/// The attributes of one part of a machine.
#[derive(Default)]
pub struct Attributes {
    /// Docs and other attributes that reach the generated item as they are.
    pub plain: Vec<Attribute>,
    /// The traits in `#[derive(…)]`.
    pub derives: Vec<Derive>,
    /// `allow` or `deny`, and the lint, in the order written.
    pub lints: Vec<(Ident, Ident)>,
    /// `#[fsm(reenter)]` on a row.
    pub reenter: Option<Span>,
    /// `#[fsm(timer = name)]` on a row.
    pub timer: Option<Ident>,
    /// `#[fsm(internal)]` on an event.
    pub internal: Option<Span>,
    /// `#[fsm(own_events)]` on an inner machine.
    pub own_events: Option<Span>,
    /// `#[fsm(expansion)]` on the machine.
    pub expansion: Option<Span>,
    /// `#[fsm(typestate)]` on the machine.
    pub typestate: Option<Span>,
    /// `#[fsm(can)]` on the machine.
    pub can: Option<Span>,
    /// `#[fsm(tick = 1ms)]` on the machine. It is never zero.
    pub tick: Option<Duration>,
    /// `#[fsm(queue = N)]` on the machine.
    pub queue: Option<usize>,
    /// `#[fsm(id = Name)]` on the machine.
    pub id: Option<Ident>,
    /// `#[fsm(state = Name)]` on the machine.
    pub state: Option<Ident>,
    /// `#[fsm(event = Name)]` on the machine.
    pub event: Option<Ident>,
    /// What stands in `#[fsm(id_attributes(…))]` on the machine, each as an attribute.
    pub id_attributes: Vec<Attribute>,
    /// The traits in `#[fsm(derive_parts(…))]` on the machine.
    pub part_derives: Vec<Derive>,
    /// `#[fsm(listener = path)]` on the machine.
    pub listener: Option<Path>,
}

/// One trait in `#[derive(…)]`.
pub struct Derive {
    /// The trait as it is written.
    pub path: Path,
}

debug_with! {
    Attributes { derives, lints, timer, tick, queue }
}

impl std::fmt::Debug for Derive {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&crate::text(&self.path))
    }
}

impl Derive {
    /// Whether the trait has one of these names, whatever its path.
    pub fn is_any_of(&self, names: &[&str]) -> bool {
        self.path.segments.last().is_some_and(|last| is_among(&last.ident, names))
    }
}

/// Attributes that have been read, before it is known what they stand before.
#[derive(Default)]
pub struct Unsorted {
    list: Vec<Attribute>,
    /// A `#[cfg]` switches the part off. It is parsed all the same, as in Rust, and left out.
    pub is_off: bool,
}

impl Unsorted {
    pub fn parse(input: ParseStream) -> syn::Result<Self> {
        if !input.peek(Token![#]) {
            return Ok(Self::default());
        }
        depth::check(input, Piece::Attributes)?;
        Ok(Self::new(Attribute::parse_outer(input)?))
    }

    pub fn new(list: Vec<Attribute>) -> Self {
        Self { is_off: list.iter().any(cfg::is_off), list }
    }

    pub fn sort(self, site: Site, errors: &mut Errors) -> Attributes {
        let mut attrs = Attributes::default();
        for attr in self.list {
            if !cfg::is_off(&attr) {
                errors.keep(attrs.add(attr, site));
            }
        }
        attrs
    }
}

/// Reads the attributes of a part that takes only `#[cfg]`, and says whether the part is there.
pub fn is_on(input: ParseStream, errors: &mut Errors) -> syn::Result<bool> {
    let attrs = Unsorted::parse(input)?;
    let is_on = !attrs.is_off;
    attrs.sort(Site::Other, errors);
    Ok(is_on)
}

impl Attributes {
    /// The plain attributes with one of these names.
    pub fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.plain.iter().filter(|attr| has_any_name(attr, names))
    }

    /// The plain attributes with none of these names.
    pub fn except<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.plain.iter().filter(|attr| !has_any_name(attr, names))
    }

    /// Takes on the lint levels of the section around the part. Its own come later, and so win.
    pub(crate) fn inherit(&mut self, section: &Self) {
        self.plain.splice(..0, section.except(&["doc"]).map(|attr| parse_quote!(#attr)));
        self.lints.splice(..0, section.lints.iter().cloned());
    }

    fn add(&mut self, mut attr: Attribute, site: Site) -> syn::Result<()> {
        allow_instead(&mut attr);
        let is = |name| is_named(&attr, name);
        let is_lint = has_any_name(&attr, &LINT_LEVELS);
        let is_for_rustfmt = attr.path().segments.iter().any(|part| part.ident == "rustfmt");
        let refusal = match site {
            _ if is("fsm") => return options::parse(&attr, site, self),
            _ if is("derive") => return self.add_derives(&attr, site),
            // Those that are well formed were decided before parsing.
            _ if is("cfg") || is("cfg_attr") => cfg::MALFORMED,
            Site::State if is("initial") || is("default") => states::INITIAL,
            Site::Param | Site::Transitions | Site::Observe | Site::Row | Site::Other
                if is_for_rustfmt =>
            {
                return Ok(());
            }
            Site::Param if is("doc") => return Ok(()),
            Site::Param | Site::Transitions | Site::Observe | Site::Row
                if !is_lint && !is("doc") =>
            {
                "this attribute would have no effect here; remove it, or move the code into a function that has it"
            }
            Site::Other if !is("doc") => {
                "this attribute would have no effect here; only `#[cfg]` has, so remove it"
            }
            _ => {
                self.plain.push(attr);
                return Ok(());
            }
        };
        Err(syn::Error::new_spanned(attr, refusal))
    }

    fn add_derives(&mut self, attr: &Attribute, site: Site) -> syn::Result<()> {
        if !matches!(site, Site::Machine | Site::States | Site::Events) {
            let message = "derives go before `machine`, `states` or `events`";
            return Err(syn::Error::new_spanned(attr, message));
        }
        let mut result = Ok(());
        for path in attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)? {
            let derive = Derive { path };
            if site == Site::Machine && derive.is_any_of(&["Default"]) {
                let message =
                    "a machine is never `Default`, because starting it runs hooks; call `start`";
                result = Err(syn::Error::new_spanned(derive.path, message));
            } else {
                self.derives.push(derive);
            }
        }
        result
    }
}

fn has_any_name(attr: &Attribute, names: &[&str]) -> bool {
    attr.path().get_ident().is_some_and(|name| is_among(name, names))
}

/// Makes `#[expect(…)]` an `#[allow(…)]`.
///
/// The attribute is repeated on each generated part, and rustc would expect the lint in every one.
fn allow_instead(attr: &mut Attribute) {
    if let Meta::List(list) = &mut attr.meta
        && let Some(word) = list.path.get_ident().filter(|word| *word == "expect")
    {
        list.path = Ident::new("allow", word.span()).into();
    }
}

/// Whether this is `#[name…]`.
pub fn is_named(attr: &Attribute, name: &str) -> bool {
    attr.path().is_ident(name)
}

//! Sorts attributes into `#[fsm(…)]` options, derives, and those that pass through.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, LitInt, Meta, Path, Token, parse_quote};

use crate::depth::{self, Piece};
use crate::errors::{Errors, unknown};
use crate::recover::{comma_separated, name};

/// The longest inline queue. It lives on the stack or in the machine.
const MAX_QUEUE: usize = 65_536;

const LINTS: [&str; 7] = [
    "unreachable_state",
    "dead_end",
    "shadowed_row",
    "unused_event",
    "endless_loop",
    "never_done",
    "all",
];

/// What the attributes stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Machine,
    Events,
    Member,
    Row,
}

#[derive(Default)]
pub struct Attributes {
    /// Docs and other attributes that reach the generated item as they are.
    pub plain: Vec<Attribute>,
    pub derives: Vec<Derive>,
    /// `allow` or `deny`, and the lint, in the order written.
    pub lints: Vec<(Ident, Ident)>,
    pub reenter: Option<Span>,
    pub expansion: Option<Span>,
    pub typestate: Option<Span>,
    pub queue: Option<usize>,
    pub id: Option<Ident>,
    pub state: Option<Ident>,
    pub event: Option<Ident>,
}

#[derive(Clone)]
pub struct Derive {
    pub path: Path,
    /// The condition of a `cfg_attr` around it.
    pub condition: Option<TokenStream>,
}

impl Derive {
    pub fn is_any_of(&self, names: &[&str]) -> bool {
        self.path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
    }
}

impl Attributes {
    pub fn parse(input: ParseStream, site: Site, errors: &mut Errors) -> syn::Result<Self> {
        let mut attrs = Self::default();
        depth::check(input, Piece::Attributes)?;
        for attr in Attribute::parse_outer(input)? {
            let added = attrs.add(attr, site);
            errors.keep(added);
        }
        Ok(attrs)
    }

    /// Takes `#[fsm(…)]` out of an event's attributes.
    pub fn take_options(all: &mut Vec<Attribute>, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for attr in all.extract_if(.., |attr| attr.path().is_ident("fsm")) {
            errors.keep(options.add(attr, Site::Member));
        }
        options
    }

    /// The plain attributes with one of these names.
    pub fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.plain.iter().filter(|attr| names.iter().any(|name| is_named(attr, name)))
    }

    /// The plain attributes with none of these names.
    pub fn except<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Attribute> {
        self.plain.iter().filter(|attr| !names.iter().any(|name| is_named(attr, name)))
    }

    fn add(&mut self, attr: Attribute, site: Site) -> syn::Result<()> {
        let path = attr.path();
        if path.is_ident("fsm") {
            attr.parse_nested_meta(|option| self.add_option(&option, site))
        } else if path.is_ident("cfg") && site != Site::Machine {
            let message = "`#[cfg]` cannot switch off a part of a machine; put it on the whole machine, or use `cfg!(…)` in a guard";
            Err(syn::Error::new_spanned(attr, message))
        } else if site == Site::Member && (path.is_ident("initial") || path.is_ident("default")) {
            Err(syn::Error::new_spanned(attr, crate::states::INITIAL))
        } else if path.is_ident("cfg_attr") {
            let mut metas = metas(&attr)?.into_iter();
            let condition = metas.next().map(ToTokens::into_token_stream);
            metas
                .try_for_each(|meta| self.add_meta(parse_quote!(#[#meta]), condition.clone(), site))
        } else {
            self.add_meta(attr, None, site)
        }
    }

    fn add_meta(
        &mut self,
        attr: Attribute,
        condition: Option<TokenStream>,
        site: Site,
    ) -> syn::Result<()> {
        if !attr.path().is_ident("derive") {
            let meta = &attr.meta;
            self.plain.push(match condition {
                Some(condition) => parse_quote!(#[cfg_attr(#condition, #meta)]),
                None => attr,
            });
            return Ok(());
        }
        if !matches!(site, Site::Machine | Site::Events) {
            return Err(syn::Error::new_spanned(
                attr,
                "derives go before `machine` or before `events`",
            ));
        }
        let paths = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        self.derives
            .extend(paths.into_iter().map(|path| Derive { path, condition: condition.clone() }));
        let is_refused =
            |derive: &mut Derive| site == Site::Machine && derive.is_any_of(&["Default"]);
        match self.derives.extract_if(.., is_refused).last() {
            Some(default) => Err(syn::Error::new_spanned(
                default.path,
                "a machine is never `Default`, because starting it runs hooks; call `start`",
            )),
            None => Ok(()),
        }
    }

    fn add_option(&mut self, option: &ParseNestedMeta, site: Site) -> syn::Result<()> {
        let key = option.path.require_ident()?;
        let word = key.to_string();
        let home = match word.as_str() {
            "allow" | "deny" => None,
            "reenter" => Some((Site::Row, "a row")),
            "expansion" | "typestate" | "queue" | "id" | "state" | "event" => {
                Some((Site::Machine, "`machine`"))
            }
            _ => {
                let known = [
                    "allow",
                    "deny",
                    "reenter",
                    "expansion",
                    "typestate",
                    "queue",
                    "id",
                    "state",
                    "event",
                ];
                return Err(unknown(
                    "option",
                    key,
                    known,
                    &format!("the options are {}", known.join(", ")),
                ));
            }
        };
        if let Some((_, place)) = home.filter(|(home, _)| *home != site) {
            return Err(option.error(format!("`#[fsm({word})]` goes before {place}")));
        }
        match word.as_str() {
            "reenter" => self.reenter = Some(key.span()),
            "expansion" => self.expansion = Some(key.span()),
            "typestate" => self.typestate = Some(key.span()),
            "id" => self.id = Some(option.value()?.parse()?),
            "state" => self.state = Some(option.value()?.parse()?),
            "event" => self.event = Some(option.value()?.parse()?),
            "queue" => {
                let length: LitInt = option.value()?.parse()?;
                let fits =
                    length.base10_parse().ok().filter(|length| (1..=MAX_QUEUE).contains(length));
                let message = format!("a queue holds from 1 to {MAX_QUEUE} events");
                self.queue = Some(fits.ok_or_else(|| syn::Error::new(length.span(), message))?);
            }
            _ => {
                let list;
                syn::parenthesized!(list in option.input);
                for lint in comma_separated(&list, |list| name(list, "the name of a lint"))? {
                    if !LINTS.iter().any(|known| lint == known) {
                        return Err(unknown(
                            "lint",
                            &lint,
                            LINTS,
                            &format!("the lints are {}", LINTS.join(", ")),
                        ));
                    }
                    self.lints.push((key.clone(), lint));
                }
            }
        }
        Ok(())
    }
}

fn metas(attr: &Attribute) -> syn::Result<Punctuated<Meta, Token![,]>> {
    let metas = attr.parse_args_with(Punctuated::parse_terminated)?;
    if metas.is_empty() {
        Err(syn::Error::new(attr.span(), "expected a condition"))
    } else {
        Ok(metas)
    }
}

/// Whether this is `#[name…]`, also inside a `cfg_attr`.
pub fn is_named(attr: &Attribute, name: &str) -> bool {
    let is_inside = || {
        metas(attr).is_ok_and(|metas| metas.iter().skip(1).any(|meta| meta.path().is_ident(name)))
    };
    attr.path().is_ident(name) || attr.path().is_ident("cfg_attr") && is_inside()
}

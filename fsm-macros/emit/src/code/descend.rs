//! Walks down the active states, matching once at each level and binding what the code there uses.

use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::frame::{Access, Frame, Location, Part, Usage};
use crate::plan::{Members, generated};
use crate::{concat, when};

/// Writes the code for the frame's state.
pub type Visit<'v, 'p> = &'v mut dyn FnMut(&Frame<'p>) -> TokenStream;

/// A state's pattern, and the code that runs if it matches.
struct Arm {
    pattern: TokenStream,
    body: TokenStream,
    /// The most that the code does with what the pattern binds.
    access: Option<Access>,
}

impl<'p> Frame<'p> {
    /// Runs `visit`'s statements if the machine is running, with its top-level state at hand:
    /// `if let Running(state) = &mut self.state { … }`.
    pub fn if_running(&self, visit: Visit<'_, 'p>) -> TokenStream {
        let root = Part::Slot(Slot::Child(ROOT));
        let Some(location @ Location::Life(_)) = self.locate(root, self.access) else {
            return visit(self);
        };
        let mut inside = self.clone();
        inside.put(root, Location::Behind(self.plan.names.slot_local(Slot::Child(ROOT))));
        let body = visit(&inside);
        let life = location.reference(self.access);
        when(!body.is_empty(), || if_let(&quote!(__fsm::Running(state)), life, &body))
    }

    /// Runs `visit`'s statements for the active child of the frame's state, or for each region.
    ///
    /// ```text
    /// match in_alert {
    ///     SentryAlertState::Suspect { doubt } => { … }
    ///     _ => {}
    /// }
    /// ```
    pub fn for_children(&self, visit: Visit<'_, 'p>) -> TokenStream {
        let node = &self.plan.chart[self.state];
        if node.kind != Kind::Compound {
            return concat(node.children.iter().map(|&region| self.in_region(region, visit)));
        }
        let mut arms: Vec<_> = node.children.iter().map(|&child| self.arm(child, visit)).collect();
        arms.retain(|arm| !arm.body.is_empty());
        let rest = when(arms.len() < node.children.len(), || quote!(_ => {}));
        let cases = arms.iter().map(|Arm { pattern, body, .. }| quote!(#pattern => { #body }));
        when(!arms.is_empty(), || {
            self.with_slot(Slot::Child(self.state), &arms, |child| match &arms[..] {
                [Arm { pattern, body, .. }] if !rest.is_empty() => if_let(pattern, child, body),
                _ => quote!(match #child { #(#cases)* #rest }),
            })
        })
    }

    /// Runs `visit`'s statements in a descendant that is known to be active, with no region on the way.
    pub fn down_to(&self, state: StateId, visit: Visit<'_, 'p>) -> TokenStream {
        let Some(child) = self.plan.chart.child_towards(self.state, state) else {
            return visit(self);
        };
        let arm = self.arm(child, &mut |inside| inside.down_to(state, visit));
        if arm.access.is_none() {
            return arm.body;
        }
        let is_only_child = self.plan.chart[self.state].children.len() == 1;
        let Arm { pattern, body, .. } = &arm;
        self.with_slot(Slot::Child(self.state), std::slice::from_ref(&arm), |child| {
            match is_only_child {
                true => quote!({ let #pattern = #child; #body }),
                false => if_let(pattern, child, body),
            }
        })
    }

    /// `visit`'s value for the active child of the frame's state.
    pub fn match_child(&self, visit: Visit<'_, 'p>) -> TokenStream {
        let children = &self.plan.chart[self.state].children;
        let arms: Vec<_> = children.iter().map(|&child| self.arm(child, visit)).collect();
        let cases = arms.iter().map(|Arm { pattern, body, .. }| quote!(#pattern => { #body }));
        self.with_slot(Slot::Child(self.state), &arms, |child| quote!(match #child { #(#cases)* }))
    }

    /// `visit`'s statements or value for one region of the frame's state.
    pub fn in_region(&self, region: StateId, visit: Visit<'_, 'p>) -> TokenStream {
        if self.plan.is_bare_region(region) {
            return visit(&self.at(region));
        }
        let arm = self.arm(region, visit);
        let Arm { pattern, body, .. } = &arm;
        if arm.access.is_none() {
            return arm.body;
        }
        let bind = |value| quote!({ let #pattern = #value; #body });
        self.with_slot(Slot::Region(region), std::slice::from_ref(&arm), bind)
    }

    /// Runs `visit`'s statements for the frame's state and its active descendants, parents first.
    pub fn for_active(&self, visit: Visit<'_, 'p>) -> TokenStream {
        let mut statements = visit(self);
        statements.extend(self.for_children(&mut |child| child.for_active(visit)));
        statements
    }

    /// [`for_children`](Self::for_children) that binds nothing, so that the code can still borrow
    /// the whole machine.
    pub fn for_children_unbound(&self, visit: Visit<'_, 'p>) -> TokenStream {
        let node = &self.plan.chart[self.state];
        let mut place = None;
        let mut statements = TokenStream::new();
        for &child in &node.children {
            let body = visit(&self.at(child));
            if node.kind != Kind::Compound || body.is_empty() {
                statements.extend(body);
            } else if let Some((holder, pattern)) = self.place_and_pattern(child) {
                place = Some(holder);
                statements.extend(quote!(#pattern => { #body }));
            }
        }
        match place {
            Some(place) => quote!(match #place { #statements _ => {} }),
            None => statements,
        }
    }

    /// The code that `write` makes of a reference to what stands in a slot.
    fn with_slot(
        &self,
        slot: Slot,
        arms: &[Arm],
        write: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let access = arms.iter().filter_map(|arm| arm.access).max().unwrap_or(Access::Read);
        let (loans, mut references) = self.borrow(&[(Part::Slot(slot), access)]);
        loans.around(write(references.remove(0)))
    }

    fn arm(&self, state: StateId, visit: Visit<'_, 'p>) -> Arm {
        let plan = self.plan;
        let chart = self.plan.chart;
        let mut inside = self.at(state);
        let mut members: Vec<(_, _, Usage)> = Vec::new();
        for field in chart.fields_of(state) {
            let local = plan.names.field_local(field).clone();
            let usage = inside.put(Part::Field(field), Location::Behind(local.clone()));
            members.push((generated(&chart.field(field).name), local, usage));
        }
        for slot in chart.slots_of(state) {
            let part @ Part::Slot(same) = self.canonical(Part::Slot(slot)) else { continue };
            let local = plan.names.slot_local(same);
            let usage = inside.put(part, Location::Behind(local.clone()));
            members.push((plan.member_of(slot), local, usage));
        }
        let mut body = visit(&inside);

        members.retain(|(.., usage)| usage.get().is_some());
        let access = members.iter().filter_map(|(.., usage)| usage.get()).max();
        if !body.is_empty() {
            let locals = members.iter().map(|(_, local, _)| local);
            let uses = plan.hint(|| quote!(#(let _ = &#locals;)*));
            body = quote!(#uses #body);
        }
        let members: Members =
            members.into_iter().map(|(member, local, _)| (member, quote!(#local))).collect();
        Arm { pattern: plan.shape(state, members), body, access }
    }
}

/// `if let pattern = value { body }`. A body that is only another `if let` joins it in a chain.
fn if_let(pattern: &TokenStream, value: TokenStream, body: &TokenStream) -> TokenStream {
    let tokens: Vec<_> = body.clone().into_iter().collect();
    // Braces that do not end a pattern end the inner `if`, after which more would follow.
    let ends_early = |pair: &[TokenTree]| match pair {
        [TokenTree::Group(_), TokenTree::Punct(next)] if next.as_char() == '=' => false,
        [TokenTree::Group(group), _] => group.delimiter() == Delimiter::Brace,
        _ => false,
    };
    match &tokens[..] {
        [TokenTree::Ident(first), chain @ ..]
            if first == "if"
                && matches!(chain.first(), Some(TokenTree::Ident(word)) if word == "let")
                && !chain.windows(2).any(ends_early) =>
        {
            quote!(if let #pattern = #value && #(#chain)*)
        }
        _ => quote!(if let #pattern = #value { #body }),
    }
}

//! What decides whether one row matches, and how a state's rows are laid out.

use fsm_model::{RowId, Target, TransitionKind, Trigger};
use fsm_syntax::{Binding, Code};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::transition::Way;
use crate::code::{Access, Frame, Lending, Lent, Part, Role, Site, Test, expand, lend, offers};
use crate::plan::Plan;
use crate::types::qualified;
use crate::{at, concat, number, when};

/// One row, as an arm of a `match` or as an `if`.
pub struct Arm {
    pub row: RowId,
    /// All of these must hold. They may be `let`s.
    pub links: Vec<TokenStream>,
    pub body: TokenStream,
}

impl Arm {
    /// Whether its body can stand alone, once its trigger is known to match.
    pub fn is_bare(&self, plan: &Plan) -> bool {
        self.links.is_empty()
            && plan.chart.row(self.row).syntax.attrs.except(&["doc"]).next().is_none()
    }
}

/// Adds a test to a row's links.
pub fn require(links: &mut Vec<TokenStream>, test: Test) {
    links.extend((!matches!(test, Test::Yes)).then(|| test.into_token_stream()));
}

/// Whether a `pop` has something to resume, and the target of a `push` is not paused.
pub fn is_possible(frame: &Frame, id: RowId) -> Test {
    let plan = frame.plan;
    let [transition] = &plan.chart[id].transitions[..] else {
        return Test::Yes;
    };
    let parent = plan.chart.owner_of(transition.slot);
    let stack = || frame.receiver(Part::Stack(parent), Access::Read);
    match (transition.kind, &transition.entry) {
        (TransitionKind::Pop, _) => {
            let stack = stack();
            Test::If(quote!(!#stack.is_empty()))
        }
        // The only child that can be pushed is never paused.
        (TransitionKind::Push, Some(entry)) if plan.chart.stack_depth(parent) > 1 => {
            let stack = stack();
            let pattern = plan.pattern(transition.slot, entry.state);
            Test::If(quote!(!#stack.any(|paused| __fsm::matches!(paused, #pattern))))
        }
        _ => Test::Yes,
    }
}

/// Lends deciding code what it names, except the `bound` names. With `is_shared`, the code cannot
/// change the context, and so takes nothing that could be thrown away.
fn lend_to_read<'p>(
    frame: &Frame<'p>,
    code: &[&Code],
    bound: Vec<Binding>,
    is_shared: bool,
) -> Lent<'p> {
    let lending = Lending {
        code,
        fields: frame.plan.chart.visible_fields(frame.state).collect(),
        bound: bound.into_iter().map(|binding| binding.name).collect(),
        fields_access: Access::Read,
        context_access: is_shared.then_some(Access::Read),
        goes_on: false,
    };
    lend(frame, &lending)
}

/// The links of a row's guard alone.
pub fn guard_links(frame: &Frame, id: RowId, is_shared: bool) -> Vec<TokenStream> {
    let syntax = frame.plan.chart.row(id).syntax;
    let Some(guard) = &syntax.guard else {
        return Vec::new();
    };
    let lent = lend_to_read(frame, &[&guard.code], syntax.trigger_bindings(), is_shared);
    let (_, code) = expand(&guard.code, &Site { frame: &lent.frame, role: Role::Deciding });
    if guard.has_let {
        // What the guard binds may borrow from the loans, so they last as long.
        let links = lent.links().into_iter().chain([code]);
        // rustc warns about a guard that is only a `let` which cannot fail, as in `let () = f()?`.
        return links.chain(frame.plan.has_hints.then(|| quote!(true))).collect();
    }
    let loans = lent.bindings();
    // `||`, a range and a closure bind more loosely than the `&&` between links.
    let is_loose = |token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == '|');
    let needs_brackets = frame.plan.has_hints || code.clone().into_iter().any(is_loose);
    vec![match (loans.is_empty(), needs_brackets) {
        (false, _) => quote!({ #loans #code }),
        (true, true) => quote!((#code)),
        (true, false) => code,
    }]
}

/// The links of a row's guard and of its choice, which binds `choice`.
pub fn deciding_links(frame: &Frame, id: RowId, is_shared: bool) -> Vec<TokenStream> {
    let plan = frame.plan;
    let syntax = frame.plan.chart.row(id).syntax;
    let mut links = guard_links(frame, id, is_shared);
    let fsm_syntax::Target::Choice { roll, options } = &syntax.target else {
        return links;
    };
    let code: Vec<_> = roll.iter().chain(options.iter().map(|(score, _)| score)).collect();
    let lent = lend_to_read(frame, &code, syntax.bindings(), is_shared);
    let write = |code| expand(code, &Site { frame: &lent.frame, role: Role::Deciding }).1;
    let scores = options.iter().map(|(score, _)| write(score));
    let winner = match roll {
        Some(roll) => {
            let span = at(roll.span);
            let roll = write(roll);
            quote_spanned!(span=> __fsm::weighted(#roll, &[#(#scores),*]))
        }
        None => quote!(__fsm::best(&[#(#scores),*])),
    };
    // The block ends the temporaries of the scores, such as a lock, before the transition.
    let loans = lent.bindings();
    links.push(quote!(let __fsm::Some(choice) = { #loans #winner }));
    let row = &plan.chart[id];
    for way in Way::all(plan, id)
        .filter(|way| row.target == Target::Best && !plan.chart.can_hold(row, way.transition))
    {
        let choice = number(way.choice);
        let is_active = frame.are_active(way.transition.targets());
        require(&mut links, Test::If(quote!((choice == #choice))).and(is_active).negated());
    }
    links
}

/// The statements that try a state's rows in order. Their guards are offered its fields.
pub fn try_in_order(frame: &Frame, arms: &[Arm]) -> TokenStream {
    let chart = frame.plan.chart;
    let mut code = Vec::new();
    arms.iter().for_each(|arm| code.append(&mut chart.row(arm.row).syntax.deciding_code()));
    let lending = Lending {
        code: &code,
        fields: chart.visible_fields(frame.state).collect(),
        // The context is in scope already.
        bound: frame.plan.machine.params.iter().map(|param| param.name.clone()).collect(),
        fields_access: Access::Read,
        context_access: None,
        goes_on: false,
    };
    let offers = when(!code.is_empty(), || offers(frame, &lending));
    let statements = lay_out(frame.plan, arms);
    if offers.is_empty() { statements } else { quote!({ #offers #statements }) }
}

fn lay_out(plan: &Plan, arms: &[Arm]) -> TokenStream {
    let Some(first) = arms.first() else {
        return TokenStream::new();
    };
    let subject = match plan.chart[first.row].trigger {
        Trigger::Event(_) => quote!(event),
        Trigger::Error => quote!(error),
        _ if arms.iter().any(|arm| needs_match(plan, arm.row)) => quote!(()),
        _ => return concat(arms.iter().map(|arm| as_if(plan, arm))),
    };
    if let [Arm { row, links, body }] = arms
        && links.is_empty()
        // rustc would call an `if let` needless if its pattern cannot fail.
        && (!plan.has_hints || is_one_variant(plan, *row) && plan.chart.events.len() > 1)
        && let Some(pattern) = plan.chart.row(*row).syntax.pattern()
    {
        let attrs = plan.chart.row(*row).syntax.attrs.except(&["doc"]);
        let pattern = qualified(plan, pattern);
        return quote!(#(#attrs)* if let #pattern = event { #body });
    }
    // rustc calls a pattern that an earlier one covers unreachable, which is for the lints to judge.
    let may_overlap =
        plan.has_hints && arms.len() > 1 && arms.iter().any(|arm| !is_one_variant(plan, arm.row));
    let mut cases = TokenStream::new();
    for Arm { row, links, body } in arms {
        let syntax = plan.chart.row(*row).syntax;
        let attrs = syntax.attrs.except(&["doc"]);
        let pattern = match &syntax.trigger {
            fsm_syntax::Trigger::Event(pattern) => qualified(plan, pattern),
            fsm_syntax::Trigger::Error(pattern) => pattern.to_token_stream(),
            _ => quote!(()),
        };
        let guard = if links.is_empty() {
            when(may_overlap, || quote!(if true))
        } else {
            quote!(if #(#links)&&*)
        };
        cases.extend([quote!(#(#attrs)* #pattern #guard => { #body })]);
    }
    quote!(match #subject { #cases _ => {} })
}

fn as_if(plan: &Plan, Arm { row, links, body }: &Arm) -> TokenStream {
    let attrs = plan.chart.row(*row).syntax.attrs.except(&["doc"]);
    // Without a condition, rustc would call whatever follows the row unreachable.
    let always = when(links.is_empty(), || quote!(true));
    quote!(#(#attrs)* if #always #(#links)&&* { #body })
}

/// A `match` guard allows a struct's value, and a chain of `let`s in any edition; an `if` does not.
fn needs_match(plan: &Plan, id: RowId) -> bool {
    let is_block =
        |token| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let guard = plan.chart.row(id).syntax.guard.as_ref();
    guard.is_some_and(|guard| guard.has_let || guard.code.tokens.clone().into_iter().any(is_block))
}

/// Whether a trigger is the bare name of a declared event, whose pattern is the macro's own.
pub fn is_one_variant(plan: &Plan, id: RowId) -> bool {
    let pattern = plan.chart.row(id).syntax.pattern();
    plan.chart.declares_events()
        && matches!(plan.chart[id].trigger, Trigger::Event(_))
        && matches!(pattern, Some(syn::Pat::Ident(name)) if !fsm_syntax::binds(&name.ident))
}

//! The rules that keep conditions from undoing each other, and from firing without end.
//!
//! A condition whose target is active, or which has fired, is passed over without running its
//! guard. That guard runs only once a later row has matched which the condition would hide.

use std::ops::Range;

use fsm_model::RowId;
use fsm_syntax::{Builtin, Code};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::arms::{deciding_links, guard_links, is_possible, require};
use super::transition::Way;
use crate::code::{Access, Frame, Test, use_bindings};
use crate::plan::{Condition, Plan};
use crate::{ident, number, when};

fn words(plan: &Plan) -> proc_macro2::Literal {
    number(plan.conditions.count.div_ceil(64))
}

/// `conditions: &mut Conditions<…>,` if polls keep any record.
pub fn param(plan: &Plan) -> TokenStream {
    let words = words(plan);
    when(plan.conditions.are_tracked(), || quote!(conditions: &mut __fsm::Conditions<#words>,))
}

/// The statement that notes that a row has fired, if it is a condition and that matters.
pub fn note_fired(plan: &Plan, id: RowId) -> TokenStream {
    let number = plan.conditions.get(id).filter(|own| own.can_recur).map(|own| number(own.number));
    number.map(|number| quote!(conditions.fire(#number);)).unwrap_or_default()
}

/// For each of a row's transitions, whether the row would hold instead of firing.
fn arrivals(frame: &Frame, id: RowId) -> Vec<Test> {
    let chart = frame.plan.chart;
    let has_arrived = |way: Way| match chart.can_hold(&chart[id], way.transition) {
        true => frame.are_active(way.transition.targets()),
        false => Test::No,
    };
    Way::all(frame.plan, id).map(has_arrived).collect()
}

/// All that decides whether a condition fires.
pub fn links(frame: &Frame, id: RowId) -> Vec<TokenStream> {
    let plan = frame.plan;
    let row = &frame.plan.chart[id];
    let mut links = Vec::new();
    let Some(own) = plan.conditions.get(id) else {
        return links;
    };
    let own_number = number(own.number);
    if let Some(first) = row.else_of.and_then(|first| plan.conditions.get(first)) {
        let first = number(first.number);
        links.push(quote!(!conditions.any_confirmed(#first..#own_number)));
    }
    require(&mut links, can_fire(frame, id, own));
    links.extend(super::concurrent::can_win(plan, id));
    links.extend(plan.layout.catches.then(|| quote!(conditions.begin_guard(#own_number))));

    // What a guard binds may have been taken from somewhere, so such a guard runs last. If it must
    // run first all the same, it can only look.
    let has_let = plan.chart.row(id).syntax.has_let();
    let is_hidden = is_hidden(frame, own);
    let goes_last = has_let && !row.chooses() && !own.has_else;
    links.extend(is_hidden.iter().filter(|_| goes_last).map(|is_hidden| quote!(!#is_hidden)));
    links.extend(deciding_links(frame, id, has_let && !goes_last && is_hidden.is_some()));

    let arrivals = arrivals(frame, id);
    if row.chooses() && arrivals.iter().any(|test| !matches!(test, Test::No)) {
        links.push(match own.is_tested() || own.has_else {
            true => quote!(!conditions.holds_choice(#own_number, choice, &[#(#arrivals),*])),
            false => quote!(![#(#arrivals),*][choice]),
        });
    }
    links.extend(own.has_else.then(|| quote!(conditions.confirm(#own_number))));
    links.extend(is_hidden.iter().filter(|_| !goes_last).map(|is_hidden| quote!(!#is_hidden)));
    links
}

/// Whether a condition has not fired, and does not stand at its target.
fn can_fire(frame: &Frame, id: RowId, own: &Condition) -> Test {
    let own_number = number(own.number);
    let mut arrivals = arrivals(frame, id);
    let chooses = frame.plan.chart[id].chooses();
    if !own.is_tested() {
        let has_fired = if own.can_recur {
            Test::If(quote!(conditions.has_fired(#own_number)))
        } else {
            Test::No
        };
        let has_arrived = arrivals.pop().filter(|_| !chooses).unwrap_or(Test::No);
        return has_fired.negated().and(has_arrived.negated());
    }
    let can_fire = if chooses {
        quote!(conditions.can_choose(#own_number, &[#(#arrivals),*]))
    } else {
        let has_arrived = arrivals.pop().unwrap_or(Test::No);
        quote!(conditions.can_fire(#own_number, #has_arrived))
    };
    if !own.has_else {
        return Test::If(can_fire);
    }
    // The `else` row is tried only if this one does not match, so that must be known now.
    let numbers = own.number..own.number + frame.plan.chart[id].transitions.len().max(1);
    let numbers = std::slice::from_ref(&numbers);
    let test = any_is_true(frame, numbers, numbers);
    Test::If(quote!((#can_fire || { #test; false })))
}

/// Whether a condition before this one hides it, if any can.
fn is_hidden(frame: &Frame, own: &Condition) -> Option<TokenStream> {
    let mut tests: Vec<_> =
        own.holders.iter().map(|holders| any_is_true(frame, holders, &own.spent)).collect();
    let last = tests.pop().unwrap_or_else(|| any_is_true(frame, &[], &own.spent));
    let choices = (0..tests.len()).map(number);
    let can_be = !own.spent.is_empty() || own.holders.iter().any(|holders| !holders.is_empty());
    can_be.then(|| {
        if tests.is_empty() {
            last
        } else {
            quote!((match choice { #(#choices => #tests,)* _ => #last }))
        }
    })
}

/// Whether any of the conditions that were passed over, for either reason, is true.
fn any_is_true(frame: &Frame, arrived: &[Range<usize>], spent: &[Range<usize>]) -> TokenStream {
    let plan = frame.plan;
    let among = |kind: &str, ranges: &[Range<usize>]| {
        let kind = ident(kind);
        let starts = ranges.iter().map(|range| number(range.start));
        let ends = ranges.iter().map(|range| number(range.end));
        (!ranges.is_empty()).then(|| quote!(conditions.#kind(&[#(#starts..#ends),*])))
    };
    let mut sets = Vec::from_iter(among("arrived", arrived));
    sets.extend(among("spent", spent));
    if sets.is_empty() {
        return quote!(false);
    }
    let turbofish = plan.generics.turbofish(&plan.generics.call);
    let context = tested_context(plan).map(|param| plan.context_argument(param));
    let wait = when(is_test_async(plan), || quote!(.await));
    let or_fail = when(plan.is_fallible(), || quote!(?));
    quote!(self.__any_is_true #turbofish (#(#sets)|*, conditions, #(#context),*) #wait #or_fail)
}

/// The guards that may be run for another row's sake.
fn tested_guards<'p>(plan: &'p Plan) -> impl Iterator<Item = &'p Code> {
    plan.conditions.tested().filter_map(|(id, own)| {
        let guard = plan.chart.row(id).syntax.guard.as_ref()?;
        (own.is_tested_when_arrived || !guard.has_let).then_some(&guard.code)
    })
}

/// The context parameters that those guards name.
fn tested_context(plan: &Plan) -> impl Iterator<Item = usize> {
    let params = plan.machine.params.iter().enumerate();
    params
        .filter(|(_, param)| tested_guards(plan).any(|code| code.mentions(&param.name)))
        .map(|(position, _)| position)
}

fn is_test_async(plan: &Plan) -> bool {
    plan.machine.is_async && tested_guards(plan).any(|code| code.may_await)
}

/// `__any_is_true`, which runs the guards of conditions that were passed over, each once in a poll.
pub fn test_function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let mut arms = TokenStream::new();
    for (id, own) in plan.conditions.tested() {
        let row = &plan.chart[id];
        let first = number(own.number);
        let last = number(own.number + row.transitions.len().max(1) - 1);
        let pattern =
            if row.transitions.len() > 1 { quote!(#first..=#last) } else { quote!(#first) };
        let Some(guard) = &plan.chart.row(id).syntax.guard else {
            arms.extend(quote!(#pattern => true,));
            continue;
        };
        // A guard with `let` is not run again once it has fired, and otherwise it can only look.
        if guard.has_let {
            arms.extend(quote!(#pattern if conditions.has_fired(#first) => true,));
        }
        if own.is_tested_when_arrived || !guard.has_let {
            let links =
                guard_links(&Frame::method(plan, Access::Read).at(row.source), id, guard.has_let);
            let uses = use_bindings(plan, &guard.bindings);
            let attrs = plan.chart.row(id).syntax.attrs.except(&["doc"]);
            arms.extend(quote!(#(#attrs)* #pattern if #(#links)&&* => { #uses true }));
        }
    }
    if arms.is_empty() {
        return arms;
    }
    let words = words(plan);
    let conditions = param(plan);
    let names: Vec<_> = tested_context(plan).map(|param| &plan.names.context[param]).collect();
    let types = tested_context(plan).map(|param| &plan.machine.params[param].ty);
    let params = quote!(&self, among: __fsm::Set<#words>, #conditions #(#names: #types),*);
    let head = plan.function(
        &ident("__any_is_true"),
        &plan.generics.call,
        params,
        plan.result(quote!(bool)),
    );
    let asyncness = when(is_test_async(plan), || quote!(async));
    let uses = plan.hint(|| quote!(#(let _ = &#names;)*));
    let begin = when(plan.layout.catches, || quote!(conditions.begin_guard(condition);));
    let yes = plan.ok(quote!(conditions.confirm(condition)));
    let no = plan.ok(quote!(false));
    quote! {
        #[inline]
        #asyncness #head {
            #uses
            for condition in among.members() {
                #begin
                if conditions.any_confirmed(condition..condition + 1) || match condition { #arms _ => false } {
                    return #yes;
                }
                conditions.refute(condition);
            }
            #no
        }
    }
}

/// Whether the frame's state has an `update` hook, or a condition that a poll might fire.
pub fn is_busy(frame: &Frame) -> Test {
    let chart = frame.plan.chart;
    if chart.state(frame.state).hook("update").is_some() {
        return Test::Yes;
    }
    let firsts =
        chart.rows_of(frame.state).filter(|(_, row)| row.is_condition() && row.else_of.is_none());
    firsts.fold(Test::No, |any, (first, _)| {
        any.or(might_fire(frame, &chart.chain(first).collect::<Vec<_>>()))
    })
}

/// Whether a poll might fire a row of a chain.
fn might_fire(frame: &Frame, chain: &[RowId]) -> Test {
    let [id, rest @ ..] = chain else {
        return Test::No;
    };
    let plan = frame.plan;
    let chooses = plan.chart[*id].chooses();
    let is_away = arrivals(frame, *id).pop().filter(|_| !chooses).unwrap_or(Test::No).negated();
    let guard = plan.chart.row(*id).syntax.guard.as_ref();
    let is_known =
        !chooses && guard.is_none_or(|guard| !guard.has_let && is_pure(frame, &guard.code));
    let mut matches = is_possible(frame, *id);
    if !is_known {
        return matches.and(is_away).or(might_fire(frame, rest));
    }
    if guard.is_some() {
        let links = guard_links(frame, *id, true);
        matches = matches.and(Test::If(quote!((#(#links)&&*))));
    }
    match (matches, might_fire(frame, rest)) {
        (Test::If(matches), otherwise @ (Test::Yes | Test::If(_))) => {
            Test::If(quote!((if #matches { #is_away } else { #otherwise })))
        }
        (Test::No, otherwise) => otherwise,
        (matches, _) => matches.and(is_away),
    }
}

/// Whether a guard is made only of `is_in!`, literals, operators and fields, so that nothing but a
/// step of the machine changes it.
fn is_pure(frame: &Frame, code: &Code) -> bool {
    fn has_only(tokens: TokenStream, is_known: &dyn Fn(&proc_macro2::Ident) -> bool) -> bool {
        let mut follows_name = false;
        tokens.into_iter().all(|token| {
            let is_call =
                std::mem::replace(&mut follows_name, matches!(token, TokenTree::Ident(_)));
            match token {
                TokenTree::Group(group) => {
                    !is_call
                        && group.delimiter() == Delimiter::Parenthesis
                        && has_only(group.stream(), is_known)
                }
                TokenTree::Ident(name) => is_known(&name),
                TokenTree::Punct(punct) => !matches!(punct.as_char(), '.' | '?' | ':'),
                TokenTree::Literal(_) => true,
            }
        })
    }
    let chart = frame.plan.chart;
    let tokens = code.expand(|builtin| match builtin {
        Builtin::IsIn(_) | Builtin::Time(..) => quote!(true),
        _ => quote!(?),
    });
    let is_field = |name: &proc_macro2::Ident| {
        chart.visible_fields(frame.state).any(|field| chart.field(field).name == *name)
    };
    has_only(tokens, &|name| name == "true" || name == "false" || is_field(name))
}

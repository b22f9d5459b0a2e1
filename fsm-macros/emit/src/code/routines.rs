//! The user's code that becomes a function of its own: hooks, observers, defaults and lengths.

use std::rc::Rc;

use fsm_model::{ROOT, RowId, StateId};
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Code, Hook};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::builtins::{Role, Site, expand};
use super::frame::{Access, Frame};
use super::inline::{Lending, block, block_type, lend, run_block};
use super::outline::{Callee, Function, outline};
use crate::plan::Plan;
use crate::{at, when};

/// The definitions of all outlined functions. Code that nothing calls is among them, so that rustc
/// still checks it.
pub fn outlined_functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let chart = plan.chart;
    for state in chart.subtree(ROOT).iter() {
        for hook in chart.state(state).hooks {
            hook_function(plan, state, hook);
        }
        for field in chart.fields_of(state) {
            let computed = chart.field(field).default.as_ref().filter(|code| !code.is_literal());
            computed.map(|code| default_function(plan, field, code));
        }
    }
    for observer in &plan.machine.observers {
        observer_function(plan, observer);
    }
    plan.outlined.take_definitions()
}

/// The statements that run a hook of the frame's state, if it has one, with its own `arguments`.
pub fn hook(frame: &Frame, name: &str, arguments: TokenStream) -> TokenStream {
    let hook = frame.plan.chart.state(frame.state).hook(name);
    run(frame, hook.and_then(|hook| hook_function(frame.plan, frame.state, hook)), arguments)
}

/// The statements that run an observer, if there is one.
pub fn observer(frame: &Frame, name: &str, arguments: TokenStream) -> TokenStream {
    let observer = frame.plan.machine.observer(name);
    run(frame, observer.and_then(|observer| observer_function(frame.plan, observer)), arguments)
}

fn run(frame: &Frame, callee: Option<Rc<Callee>>, arguments: TokenStream) -> TokenStream {
    callee.map(|callee| run_block(frame, frame.call(&callee, arguments))).unwrap_or_default()
}

fn hook_function<'p>(plan: &'p Plan<'p>, state: StateId, hook: &Hook) -> Option<Rc<Callee>> {
    let name = plan.names.function(&format!("__{}", hook.name), state);
    outline(plan, name, state, |frame| block_function(frame, hook, quote!(__fsm::Duration)))
}

fn observer_function<'p>(plan: &'p Plan<'p>, observer: &Hook) -> Option<Rc<Callee>> {
    outline(plan, format!("__observe_{}", observer.name), ROOT, |frame| {
        let event = plan.event_type();
        let (ty, takes_event) = match observer.name.to_string().as_str() {
            "ignored" => (event, true),
            "event" => (quote!(&#event), true),
            "row" | "refused" => (quote!(&'static __fsm::Row), false),
            _ => (plan.names.id.to_token_stream(), false),
        };
        Function { takes_event, ..block_function(frame, observer, ty) }
    })
}

/// A hook or an observer, whose own parameters all have one type.
fn block_function(frame: &Frame, hook: &Hook, param_type: TokenStream) -> Function {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    // An inner machine starts after the `enter` hook.
    let unstarted = chart.inner_machine(frame.state).filter(|_| hook.name == "enter");
    let code = [&hook.body];
    let lending = Lending {
        code: &code,
        fields: chart
            .visible_fields(frame.state)
            .filter(|&field| Some(field) != unstarted)
            .collect(),
        bound: hook.params.clone(),
        fields_access: Access::Write,
        context_access: None,
        goes_on: false,
    };
    let lent = lend(frame, &lending);
    let block = block(plan, &hook.body, &Site { frame: &lent.frame, role: Role::Running });
    let loans = lent.statements(&lending);
    frame.wait(plan.machine.is_async && hook.body.may_await);

    let body = match (plan.is_fallible(), plan.has_hints) {
        // As a function's tail, a stray value would make rustc suggest a return type.
        (false, true) => quote!(let _: () = #block;),
        (_, false) if hook.body.size > 0 => without_braces(block),
        _ => block,
    };
    let attrs = hook.attrs.except(&["doc"]);
    let params = &hook.params;
    Function {
        attrs: quote!(#(#attrs)*),
        params: quote!(#(#params: #param_type,)*),
        output: when(plan.is_fallible(), || block_type(plan)),
        body: quote!(#loans #body),
        ..Function::default()
    }
}

fn without_braces(block: TokenStream) -> TokenStream {
    match block.clone().into_iter().next() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => group.stream(),
        _ => block,
    }
}

/// The default of a field. If it has none, that has been reported.
pub fn default(frame: &Frame, field: FieldId) -> TokenStream {
    match &frame.plan.chart.field(field).default {
        Some(code) if code.is_literal() => {
            let (_, literal) = expand(code, &Site { frame, role: Role::Default });
            let ty = &frame.plan.chart.field(field).ty;
            // With the type beside it, rustc blames a wrong literal and not the macro.
            if frame.plan.has_hints {
                quote!({ let value: #ty = #literal; value })
            } else {
                literal
            }
        }
        Some(code) => call(frame, default_function(frame.plan, field, code)),
        None => quote!(__fsm::missing()),
    }
}

fn default_function<'p>(plan: &'p Plan<'p>, field: FieldId, code: &Code) -> Option<Rc<Callee>> {
    let name =
        plan.names.function(&plan.names.owned_field("__default", field).to_string(), field.owner);
    outline(plan, name, field.owner, |frame| {
        // A default sees the fields that were made before its own.
        let earlier = plan.chart.visible_fields(field.owner).filter(|other| *other < field);
        let output = plan.chart.field(field).ty.to_token_stream();
        let body = expression(frame, code, earlier.collect(), Role::Default, |value| value);
        Function { output, body, ..Function::default() }
    })
}

/// The length of a timer that is not a literal, as an `Option<Duration>`.
pub fn length(frame: &Frame, id: RowId) -> TokenStream {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let source = chart[id].source;
    let Some(timer) = chart.row(id).syntax.timer() else {
        return quote!(__fsm::None);
    };
    let position =
        chart.rows_of(source).filter(|(other, row)| *other < id && row.timer().is_some());
    let name = plan.names.function(&format!("__length_{}", position.count()), source);
    let callee = outline(plan, name, source, |frame| {
        let fields = chart.visible_fields(source).collect();
        let wrap = |value| as_length(value, timer.length.span);
        let body = expression(frame, &timer.length, fields, Role::Length, wrap);
        Function { output: quote!(__fsm::Option<__fsm::Duration>), body, ..Function::default() }
    });
    call(frame, callee)
}

fn call(frame: &Frame, callee: Option<Rc<Callee>>) -> TokenStream {
    callee
        .map_or_else(|| quote!(__fsm::missing()), |callee| frame.call(&callee, TokenStream::new()))
}

/// The body of a function that only reads fields.
fn expression(
    frame: &mut Frame,
    code: &Code,
    fields: Vec<FieldId>,
    role: Role,
    wrap: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenStream {
    frame.access = Access::Read;
    let code = [code];
    let lending = Lending {
        code: &code,
        fields,
        bound: Vec::new(),
        fields_access: Access::Read,
        context_access: None,
        goes_on: false,
    };
    let lent = lend(frame, &lending);
    let loans = lent.statements(&lending);
    let (items, value) = expand(code[0], &Site { frame: &lent.frame, role });
    let value = wrap(value);
    quote!(#loans #items #value)
}

/// A `Duration` or an `Option` of one, as an `Option`.
pub(super) fn as_length(value: TokenStream, span: Span) -> TokenStream {
    match needs_inference(&value) {
        true => quote_spanned!(at(span)=> __fsm::Some::<__fsm::Duration>(#value)),
        false => quote_spanned!(at(span)=> __fsm::Length::length(#value)),
    }
}

/// Whether an expression ends in a call such as `.into()`, whose type only its use can tell. It
/// is taken to be a `Duration`, since either kind of length would fit.
fn needs_inference(value: &TokenStream) -> bool {
    const OPEN: [&str; 6] = ["into", "try_into", "sum", "product", "parse", "collect"];
    let is_unwrap = |name: &Ident| name == "expect" || name.to_string().starts_with("unwrap");
    let tokens: Vec<_> = value.clone().into_iter().collect();
    let mut rest = &tokens[..];
    while let [before @ .., TokenTree::Punct(_), TokenTree::Ident(name), TokenTree::Group(_)] = rest
    {
        if !is_unwrap(name) {
            let is_default =
                matches!(before, [.., TokenTree::Ident(owner), _] if owner == "Default");
            return is_default || OPEN.iter().any(|open| name == open);
        }
        rest = before;
    }
    false
}

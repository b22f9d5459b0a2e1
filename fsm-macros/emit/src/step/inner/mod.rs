//! Drives the machine inside a state.
//!
//! Each thing that the outer machine asks of it is one function, which evaluates its arguments:
//!
//! ```text
//! fn __update_inner_combat(dt: Duration, span: Span, melee: &mut Melee, step: &mut Step, body: &mut Body) {
//!     let result = <Melee>::__serve(Request::Update { machine: melee, dt, span }, (body,));
//!     step.record_inner(result.map_err(|error| InnerError::of(&error).convert(error)));
//! }
//! ```

mod checks;
mod events;

use fsm_model::{RowId, StateId};
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Code, InnerMachine};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::passage::{Passage, send_done};
use crate::code::{Access, Frame, Function, Lending, Part, Role, Site, expand, lend, outline};
use crate::plan::Plan;
use crate::{at, when};
pub use checks::inner_checks;
pub use events::{any_shares_events, can, offer, offer_copies, shares_events, takes_events};

/// The inner machine of a state.
struct Inner<'p> {
    field: FieldId,
    declared: &'p fsm_syntax::Field,
    machine: &'p InnerMachine,
}

impl<'p> Inner<'p> {
    fn of(plan: &Plan<'p>, state: StateId) -> Option<Self> {
        let field = plan.chart.inner_machine(state)?;
        let declared = plan.chart.field(field);
        Some(Self { field, declared, machine: declared.machine.as_ref()? })
    }

    fn takes_events(&self, plan: &Plan) -> bool {
        let outer_has_events = !plan.chart.declares_events() || !plan.chart.events.is_empty();
        outer_has_events && self.declared.attrs.own_events.is_none()
    }

    /// The machine, in an outlined function.
    fn local(&self, frame: &Frame) -> TokenStream {
        frame.receiver(Part::Field(self.field), frame.access)
    }

    /// The result of a request, with the outer machine's error type.
    fn serve(&self, frame: &Frame, request: TokenStream) -> TokenStream {
        let code: Vec<_> = self.machine.arguments.iter().collect();
        let lending = Lending {
            code: &code,
            fields: frame
                .plan
                .chart
                .visible_fields(frame.state)
                .filter(|&field| field != self.field)
                .collect(),
            bound: Vec::new(),
            fields_access: frame.access,
            context_access: None,
            goes_on: false,
        };
        let lent = lend(frame, &lending);
        let site = Site {
            frame: &lent.frame,
            role: if frame.access == Access::Read { Role::Deciding } else { Role::Running },
        };
        let (items, arguments): (Vec<_>, Vec<_>) =
            code.iter().map(|code| expand(code, &site)).unzip();
        let loans = lent.statements(&lending);
        let ty = &self.declared.ty;
        let span = at(self.declared.name.span());
        let wait = frame.wait(self.machine.is_async);
        let position = frame.plan.position(frame.state);
        let host = when(frame.plan.options.records, || quote!(__fsm::record::host(#position);));
        // The request is made first, since an argument may have the name of the inner machine.
        quote_spanned! {span=> {
            let request = __fsm::Request::#request;
            #loans
            #(#items)*
            #host
            <#ty>::__serve(request, (#(#arguments),*)) #wait.map_err(|error| __fsm::InnerError::of(&error).convert(error))
        }}
    }

    /// A function that makes a request which lets time pass.
    fn timed(&self, frame: &Frame, params: TokenStream, request: TokenStream) -> Function {
        let local = self.local(frame);
        let step = frame.step();
        let result = self.serve(frame, request);
        let done = done_after_call(frame, &local);
        let body = quote! {
            if __fsm::has_ended(&*#local) { return; }
            let result = #result;
            let outcome = #step.record_inner(result);
            #done
        };
        let is_inlined = frame.plan.inlining.inner_calls;
        Function { params, body, is_inlined, ..Function::default() }
    }

    /// Calls the function of this purpose, which `write` makes the first time.
    fn call(
        &self,
        frame: &Frame<'p>,
        purpose: &str,
        arguments: TokenStream,
        write: impl FnOnce(&mut Frame<'p>) -> Function,
    ) -> TokenStream {
        let name = frame.plan.names.function(&format!("__{purpose}_inner"), frame.state);
        let callee = outline(frame.plan, name, frame.state, write);
        callee.map(|callee| frame.call(&callee, arguments)).unwrap_or_default()
    }
}

/// The value of a newly started inner machine.
pub fn start(frame: &Frame) -> TokenStream {
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    inner.call(frame, "start", quote!(), |frame| {
        let step = frame.step();
        let result = inner.serve(frame, quote!(Start(&mut place)));
        let body = quote!(let mut place = __fsm::None; let result = #result; #step.check(result.map(|_| ())); __fsm::present(place));
        Function { output: inner.declared.ty.to_token_stream(), body, ..Function::default() }
    })
}

/// Tells the inner machine of the frame's state, if it has one, that the state exits, pauses or resumes.
pub fn notify(frame: &Frame, passage: Passage) -> TokenStream {
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    let notice = match passage {
        Passage::Pause => quote!(Pause),
        Passage::Resume => quote!(Resume),
        _ => quote!(Exit),
    };
    let call = inner.call(frame, "notify", quote!(__fsm::Notice::#notice,), |frame| {
        let local = inner.local(frame);
        let step = frame.step();
        let result = inner.serve(frame, quote!(Notify(&mut *#local, notice)));
        let body = quote!(let result = #result; #step.check(result.map(|_| ())););
        Function { params: quote!(notice: __fsm::Notice,), body, ..Function::default() }
    });
    quote!(#call;)
}

/// Gives the inner machine of the frame's state, if it has one, a piece of time.
pub fn update(frame: &Frame, dt: &TokenStream) -> TokenStream {
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    // A hook that sees the inner machine may have started one of its timers.
    let hook = frame.plan.chart.state(frame.state).hook("update");
    let is_seen = hook.is_some_and(|hook| hook.body.mentions(&inner.declared.name));
    let span = if is_seen { quote!(__fsm::Span::Piece) } else { quote!(step.piece()) };
    let call = inner.call(frame, "update", quote!(#dt, #span,), |frame| {
        let local = inner.local(frame);
        let params = quote!(dt: __fsm::Duration, span: __fsm::Span,);
        inner.timed(frame, params, quote!(Update { machine: &mut *#local, dt, span }))
    });
    quote!(#call;)
}

/// Lets the inner machine of the frame's state, if it has one, spend the nanoseconds in `unused`.
pub fn spend(frame: &Frame) -> TokenStream {
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    let call = inner.call(frame, "spend", quote!(&mut unused,), |frame| {
        let local = inner.local(frame);
        inner.timed(frame, quote!(nanos: &mut u128,), quote!(Spend(&mut *#local, nanos)))
    });
    quote!(#call;)
}

/// Whether the inner machine of the frame's state has finished.
pub fn is_finished(frame: &Frame) -> TokenStream {
    let fields =
        frame.plan.chart.inner_machine(frame.state).map(|field| (Part::Field(field), Access::Read));
    let (loans, machine) = frame.borrow(fields.as_slice());
    let test = loans.around(quote!(__fsm::Machine::__has_finished(#(&*#machine)*)));
    if loans.is_empty() { test } else { quote!((#test)) }
}

/// Sends the state's `done` if its inner machine has finished in a call with this `outcome`.
fn done_after_call(frame: &Frame, machine: &TokenStream) -> TokenStream {
    let send = send_done(frame, frame.state);
    when(!send.is_empty(), || quote!(if __fsm::finishes(&*#machine, outcome) { #send }))
}

/// Statements, and then the state's `done` if its inner machine has finished in them.
fn noticing_done(frame: &Frame, statements: TokenStream) -> TokenStream {
    let send = send_done(frame, frame.state);
    if send.is_empty() {
        return statements;
    }
    let is_finished = is_finished(frame);
    quote!(let was_finished = #is_finished; #statements if !was_finished && #is_finished { #send })
}

/// The statements that run the user's `code`, which may drive the inner machine to its end.
pub fn watching(frame: &Frame, code: Option<&Code>, statements: TokenStream) -> TokenStream {
    match (Inner::of(frame.plan, frame.state), code) {
        (Some(inner), Some(code)) if code.mentions(&inner.declared.name) => {
            // A panic that interrupts the inner machine interrupts this one.
            let commit = when(
                may_drive(code.tokens.clone(), &inner.declared.name),
                || quote!(step.commit();),
            );
            [commit, noticing_done(frame, statements)].into_iter().collect()
        }
        _ => statements,
    }
}

/// After a row's exits: stops the inner machine for good if the row's code might give it events or
/// time. Otherwise it keeps its last states, for that code to read.
pub fn halt_if_driven(frame: &Frame, id: RowId) -> TokenStream {
    let chart = frame.plan.chart;
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    let code = chart.row(id).syntax.running_code();
    when(code.iter().any(|code| may_drive(code.tokens.clone(), &inner.declared.name)), || {
        let (loans, machine) = frame.borrow(&[(Part::Field(inner.field), Access::Write)]);
        loans.around(quote!(__fsm::Machine::__halt(#(&mut *#machine)*);))
    })
}

/// Whether code does more with a machine than read its members and call its queries.
fn may_drive(code: TokenStream, machine: &Ident) -> bool {
    const RUNNING: [&str; 5] = ["handle", "handle_all", "update", "stop_mut", "clone"];
    let tokens: Vec<_> = code.into_iter().collect();
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [TokenTree::Group(group), ..] => may_drive(group.stream(), machine),
        [TokenTree::Ident(name), TokenTree::Punct(dot), TokenTree::Ident(member), ..]
            if name == machine && dot.as_char() == '.' =>
        {
            RUNNING.iter().any(|call| member == call)
        }
        [TokenTree::Ident(name), ..] => name == machine,
        _ => false,
    })
}

/// `write`'s statements for the inner machine of each active state, given a reference to it.
pub fn for_each_inner(
    frame: &Frame,
    write: &mut dyn FnMut(StateId, TokenStream) -> TokenStream,
) -> TokenStream {
    let plan = frame.plan;
    when(!plan.layout.holders.is_empty(), || {
        frame.if_running(&mut |frame| {
            frame.for_active(&mut |frame| {
                let location = plan
                    .chart
                    .inner_machine(frame.state)
                    .and_then(|field| frame.locate(Part::Field(field), frame.access));
                location
                    .map(|machine| write(frame.state, machine.reference(frame.access)))
                    .unwrap_or_default()
            })
        })
    })
}

//! Drives the machine inside a state.
//!
//! Each thing that the outer machine asks of it is one function, which evaluates its arguments:
//!
//! ```text
//! fn __update_inner_combat(dt: Duration, melee: &mut Melee, step: &mut Step, body: &mut Body) {
//!     let result = <Melee>::__serve(Request::Update { machine: melee, dt, is_piece: true }, (body,));
//!     step.record_inner(result.map_err(|error| InnerError::of(&error).convert(error)));
//! }
//! ```

use fsm_model::{RowId, StateId, Trigger};
use fsm_syntax::{Code, InnerMachine};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::concurrent::close;
use super::passage::{Passage, complete, send_done};
use crate::emit::code::{
    Access, Frame, Function, Lending, Part, Role, Site, expand, lend, outline,
};
use crate::emit::plan::Plan;
use crate::emit::{at, option, when};
use crate::resolve::FieldId;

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
        let (ty, span) = (&self.declared.ty, at(self.declared.name.span()));
        let wait = frame.wait(self.machine.is_async);
        // The request is made first, since an argument may have the name of the inner machine.
        quote_spanned! {span=> {
            let request = __fsm::Request::#request;
            #loans
            #(#items)*
            <#ty>::__serve(request, (#(#arguments),*)) #wait.map_err(|error| __fsm::InnerError::of(&error).convert(error))
        }}
    }

    /// Calls the function of this purpose, which `write` makes the first time.
    fn call(
        &self,
        frame: &Frame<'p>,
        purpose: &str,
        arguments: TokenStream,
        write: impl FnOnce(&mut Frame<'p>) -> Function,
    ) -> TokenStream {
        let name = frame.plan.names.about(&format!("__{purpose}_inner"), frame.state);
        let callee = outline(frame.plan, name, frame.state, write);
        callee.map(|callee| frame.call(&callee, arguments)).unwrap_or_default()
    }

    /// The statement that makes `place`, from which the inner machine takes the `offered` event.
    fn place(&self) -> TokenStream {
        let span = at(self.declared.name.span());
        quote_spanned!(span=> let empty = &mut __fsm::None; let place = __fsm::InnerEvents::place(offered, empty);)
    }
}

/// The value of a newly started inner machine.
pub fn start(frame: &Frame) -> TokenStream {
    let Some(inner) = Inner::of(frame.plan, frame.state) else {
        return TokenStream::new();
    };
    inner.call(frame, "start", quote!(), |frame| {
        let (step, result) = (frame.step(), inner.serve(frame, quote!(Start(&mut place))));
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
        let (step, result) =
            (frame.step(), inner.serve(frame, quote!(Notify(&mut *#local, notice))));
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
    let call = inner.call(frame, "update", quote!(#dt,), |frame| {
        let local = inner.local(frame);
        let (step, result) = (
            frame.step(),
            inner.serve(frame, quote!(Update { machine: &mut *#local, dt, is_piece: true })),
        );
        let (is_finished, done) = (is_finished(frame), complete(frame));
        let body =
            quote!(if !#is_finished { let result = #result; #step.record_inner(result); #done });
        Function {
            params: quote!(dt: __fsm::Duration,),
            body,
            is_thin: true,
            ..Function::default()
        }
    });
    quote!(#call;)
}

/// The outcome of offering an event. One that other regions share is lent, and copied. Any other is
/// in a `&mut Option`, which keeps it if it is ignored.
fn offer_call<'p>(frame: &Frame<'p>, inner: &Inner<'p>, offered: TokenStream) -> TokenStream {
    let ty = frame.plan.event_type();
    inner.call(frame, "offer", quote!(#offered,), |frame| {
        let (ty, place) = if shares_events(frame.plan, frame.state) {
            let copy =
                quote_spanned!(at(inner.declared.name.span())=> __fsm::InnerEvents::copy(offered));
            (quote!(&#ty), quote!(let place = &mut #copy;))
        } else {
            (quote!(&mut __fsm::Option<#ty>), inner.place())
        };
        let local = inner.local(frame);
        let (step, result) = (frame.step(), inner.serve(frame, quote!(Offer(&mut *#local, place))));
        let (is_finished, done) = (is_finished(frame), complete(frame));
        Function {
            params: quote!(offered: #ty,),
            output: quote!(__fsm::Outcome),
            body: quote! {
                if #is_finished { return __fsm::Outcome::Ignored; }
                #step.commit();
                #place
                let result = #result;
                let outcome = #step.record_inner(result);
                #done
                outcome
            },
            takes_event: true,
            is_thin: true,
            ..Function::default()
        }
    })
}

/// Whether a state holds a machine that gets the outer events.
pub fn takes_events(plan: &Plan, state: StateId) -> bool {
    Inner::of(plan, state).is_some_and(|inner| inner.takes_events(plan))
}

/// Whether a state's inner machine gets events that another region could take too.
pub fn shares_events(plan: &Plan, state: StateId) -> bool {
    let chart = plan.chart;
    let takes_events = |state| takes_events(plan, state);
    let listens = |other| {
        takes_events(other)
            || chart.rows_of(other).any(|(_, row)| matches!(row.trigger, Trigger::Event(_)))
    };
    takes_events(state)
        && chart.ids().any(|other| chart.are_orthogonal(state, other) && listens(other))
}

pub fn any_shares_events(plan: &Plan) -> bool {
    plan.layout.holders.iter().any(|&state| shares_events(plan, state))
}

/// In the descent, before the rows of the frame's state: what its inner machine does with `event`.
pub fn offer(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let Some(inner) = Inner::of(plan, frame.state).filter(|inner| inner.takes_events(plan)) else {
        return TokenStream::new();
    };
    if shares_events(plan, frame.state) {
        let (is_taken, close) =
            (plan.names.about("is_taken_in", frame.state), close(plan, frame.state));
        return quote!(if #is_taken { #close });
    }
    let call = offer_call(frame, &inner, quote!(offered));
    take_back(quote!(let outcome = #call;), plan.ok(quote!(outcome)))
}

/// Lends `event` to these statements as `offered`, and returns a value if they take it.
fn take_back(statements: TokenStream, if_taken: TokenStream) -> TokenStream {
    quote! {
        let mut left = __fsm::Some(event);
        let offered = &mut left;
        #statements
        event = match left { __fsm::Some(event) => event, __fsm::None => return #if_taken };
    }
}

/// Before any row is tried: gives a copy of `event` to each inner machine that shares it.
pub fn offer_copies(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let sharing = plan.layout.holders.iter().filter(|&&state| shares_events(plan, state));
    let flags = sharing.map(|&state| plan.names.about("is_taken_in", state));
    let offers = frame.if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let Some(inner) =
                Inner::of(plan, frame.state).filter(|_| shares_events(plan, frame.state))
            else {
                return TokenStream::new();
            };
            let call = offer_call(frame, &inner, quote!(&event));
            let is_taken = plan.names.about("is_taken_in", frame.state);
            quote!(let outcome = #call; #is_taken = picks.note_inner(outcome);)
        })
    });
    quote!(#(let mut #flags = false;)* #offers)
}

/// In `can`: returns if the inner machine of the frame's state would take `event`.
pub fn can(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let Some(inner) = Inner::of(plan, frame.state).filter(|inner| inner.takes_events(plan)) else {
        return TokenStream::new();
    };
    let (loans, machine) = frame.borrow(&[(Part::Field(inner.field), Access::Read)]);
    let place = inner.place();
    let result = inner.serve(frame, quote!(Can(#(#machine)*, place)));
    let (error, loans) = (plan.error_type(), loans.statements());
    let or_fail = when(plan.is_fallible(), || quote!(?));
    let ask = quote!(#loans #place let result: __fsm::Result<_, #error> = #result; let _ = result #or_fail;);
    let statements = take_back(ask, plan.ok(quote!(true)));
    quote!({ #statements })
}

/// Whether the inner machine of the frame's state has finished.
pub fn is_finished(frame: &Frame) -> TokenStream {
    let fields =
        frame.plan.chart.inner_machine(frame.state).map(|field| (Part::Field(field), Access::Read));
    let (loans, machine) = frame.borrow(fields.as_slice());
    let test = loans.around(quote!(__fsm::Machine::__has_finished(#(&*#machine)*)));
    if loans.is_empty() { test } else { quote!((#test)) }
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

/// Refuses inner machines that cannot work here, which only rustc knows.
pub fn inner_checks(plan: &Plan) -> TokenStream {
    let outer_tick = option(plan.tick().map(|tick| quote!(__fsm::Duration::from_nanos(#tick))));
    let mut checks = TokenStream::new();
    for inner in plan
        .layout
        .holders
        .iter()
        .filter_map(|&state| Inner::of(plan, state))
        .filter(|_| plan.has_hints)
    {
        let (name, ty) = (&inner.declared.name, &inner.declared.ty);
        let machine = quote!(<#ty as __fsm::Machine>);
        let mut require = |test: TokenStream, message: String| {
            checks
                .extend(quote_spanned!(name.span()=> const { ::core::assert!(#test, #message) };));
        };
        require(
            quote!(#machine::__STARTS_ALONE),
            format!(
                "`{name}` cannot be an inner machine, because its `start` takes values; give those fields defaults, which can read its context"
            ),
        );
        require(
            quote!(__fsm::ticks_fit(#outer_tick, #machine::TICK)),
            format!(
                "`{name}` counts in ticks, so the outer machine needs `#[fsm(tick = …)]` with the same tick or a multiple of it"
            ),
        );
        if plan.machine.attrs.can.is_some() && inner.takes_events(plan) {
            require(
                quote!(#machine::__HAS_CAN),
                format!(
                    "`can` asks the inner machine `{name}` too; put `#[fsm(can)]` on that machine"
                ),
            );
        }
    }
    checks
}

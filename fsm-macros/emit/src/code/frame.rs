//! Where the parts of a machine are at some point in generated code, and how to borrow them.
//!
//! Parts are reached by patterns, never through `&mut self`, so that the borrow checker sees
//! exactly which fields a piece of code names.

use std::cell::Cell;
use std::rc::Rc;

use fsm_model::{ROOT, Slot, StateId, insert_sorted};
use fsm_syntax::resolve::FieldId;
use proc_macro2::{Ident, TokenStream};

use super::{Loans, Test};
use crate::plan::{Plan, generated};
use crate::{ident, when};

/// Something that code can borrow, in the order in which functions take them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Slot(Slot),
    Field(FieldId),
    Clocks,
    History,
    /// The paused children of this state.
    Stack(StateId),
    Step,
    /// The context parameter at this position.
    Context(usize),
}

/// Where a part is.
#[derive(Clone)]
pub enum Location {
    /// Behind the reference in this local.
    Behind(Ident),
    /// In this place, such as `self.count` or a local that owns it.
    Place(TokenStream),
    /// In this local of an `Option` type.
    Optional(Ident),
    /// In this place of the type `Life`. Only the top-level state is.
    Life(TokenStream),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

/// How generated code has used a part so far, if at all.
pub type Usage = Rc<Cell<Option<Access>>>;

#[derive(Clone)]
pub struct Frame<'p> {
    pub plan: &'p Plan<'p>,
    /// This state and its ancestors are known to be active.
    pub state: StateId,
    /// The most that code here may do with the machine.
    pub access: Access,
    /// This is a `const fn`, which has no step and emits no `tracing` events.
    pub is_const: bool,
    /// Whether the function has an `.await` so far.
    pub awaits: Rc<Cell<bool>>,
    /// The parts at hand. A later entry hides an earlier one.
    parts: Vec<(Part, Location, Usage)>,
}

impl<'p> Frame<'p> {
    /// A frame in which nothing is at hand yet.
    pub fn empty(plan: &'p Plan<'p>, state: StateId, access: Access) -> Self {
        Self { plan, state, access, is_const: false, awaits: Rc::default(), parts: Vec::new() }
    }

    /// In a method that takes `&self` or `&mut self`, the step and the context.
    pub fn method(plan: &'p Plan<'p>, access: Access) -> Self {
        let names = &plan.names;
        let member = |name: &Ident| Location::Place(quote!(self.#name));
        let mut frame = Self::empty(plan, ROOT, access);
        let state = &names.state;
        frame.put(Part::Slot(Slot::Child(ROOT)), Location::Life(quote!(self.#state)));
        for field in plan.chart.fields_of(ROOT) {
            frame.put(Part::Field(field), member(&generated(&plan.chart.field(field).name)));
        }
        frame.put(Part::Clocks, member(&names.clocks));
        frame.put(Part::History, member(&names.history));
        frame
    }

    /// The same frame, where a state is known to be active.
    pub fn at(&self, state: StateId) -> Self {
        Self { state, ..self.clone() }
    }

    /// Says where a part is from here on. The result tells afterwards whether it was used.
    pub fn put(&mut self, part: Part, location: Location) -> Usage {
        let usage = Usage::default();
        self.parts.push((self.canonical(part), location, usage.clone()));
        usage
    }

    /// Forgets where the states in a slot are, after they were moved.
    pub fn forget(&mut self, slot: Slot) {
        let chart = self.plan.chart;
        self.parts.retain(|(part, ..)| match *part {
            Part::Slot(inner) => !chart.within(slot).contains(chart.within(inner).start),
            Part::Field(field) => !chart.within(slot).contains(field.owner),
            _ => true,
        });
    }

    /// The parts that have been used, each with how.
    pub fn used(&self) -> Vec<(Part, Access)> {
        let mut used = Vec::new();
        for (part, _, usage) in &self.parts {
            if let Some(access) = usage.get() {
                insert_sorted(&mut used, (*part, access));
            }
        }
        used
    }

    /// A region that is only a choice of children is the same value as its child.
    pub fn canonical(&self, part: Part) -> Part {
        match part {
            Part::Slot(Slot::Region(region)) if self.plan.is_bare_region(region) => {
                Part::Slot(Slot::Child(region))
            }
            _ => part,
        }
    }

    /// Where a part is, if it is at hand. This counts as a use.
    pub fn locate(&self, part: Part, access: Access) -> Option<&Location> {
        let part = self.canonical(part);
        let Some((_, location, usage)) = self.parts.iter().rfind(|(own, ..)| *own == part) else {
            // A machine may have many stacks, which are not copied with each frame of a method.
            let Part::Stack(parent) = part else { return None };
            return Some(&self.plan.stacks[self.plan.layout.stacks.binary_search(&parent).ok()?]);
        };
        usage.set(usage.get().max(Some(access)));
        Some(location)
    }

    /// Whether a part is in scope under this name, as far as the code so far has used it.
    pub fn is_bound_as(&self, part: Part, name: &Ident) -> bool {
        match self.parts.iter().rfind(|(own, ..)| *own == part) {
            Some((_, Location::Behind(local), usage)) => local == name && usage.get().is_some(),
            Some(_) => false,
            // A method has the whole context.
            None => matches!(part, Part::Context(param) if self.plan.names.context[param] == *name),
        }
    }

    /// A part that is at hand, as the receiver of a method.
    pub fn receiver(&self, part: Part, access: Access) -> TokenStream {
        match self.locate(part, access) {
            Some(Location::Behind(local)) => quote!(#local),
            Some(location) => location.place(access),
            None => quote!(__fsm::missing()),
        }
    }

    /// The step. Every function that is given one calls it `step`.
    pub fn step(&self) -> Ident {
        self.locate(Part::Step, Access::Write);
        ident("step")
    }

    /// A context parameter, by the name that nothing hides.
    pub fn context(&self, param: usize) -> &Ident {
        self.locate(Part::Context(param), Access::Read);
        &self.plan.names.context[param]
    }

    /// `.await`, if what is called is async.
    pub fn wait(&self, is_async: bool) -> TokenStream {
        self.awaits.set(self.awaits.get() || is_async);
        when(is_async, || quote!(.await))
    }

    /// The innermost slot at hand that contains a state, and its place.
    fn holder(&self, state: StateId, access: Access) -> Option<(Slot, &Location)> {
        let (slot, location, usage) =
            self.parts.iter().rev().find_map(|(part, location, usage)| {
                let Part::Slot(slot) = *part else { return None };
                self.plan.chart.within(slot).contains(state).then_some((slot, location, usage))
            })?;
        usage.set(usage.get().max(Some(access)));
        Some((slot, location))
    }

    /// A place, and the pattern that it matches while a state is active.
    pub fn place_and_pattern(&self, state: StateId) -> Option<(TokenStream, TokenStream)> {
        let (slot, location) = self.holder(state, Access::Read)?;
        Some((location.place(Access::Read), location.wrap(self.plan.pattern(slot, state))))
    }

    /// Whether a state is active. No transition may be under way.
    pub fn is_active(&self, state: StateId) -> Test {
        let chart = self.plan.chart;
        if chart.contains(state, self.state) {
            Test::Yes
        } else if !chart.can_coexist(state, self.state) {
            Test::No
        } else if chart.is_region(state) {
            self.is_active(chart[state].parent)
        } else {
            let (place, pattern) = self.place_and_pattern(state).unzip();
            Test::If(quote!(__fsm::matches!(#place, #pattern)))
        }
    }

    /// Whether all these states are active.
    pub fn are_active(&self, states: impl Iterator<Item = StateId>) -> Test {
        states.fold(Test::Yes, |all, state| all.and(self.is_active(state)))
    }

    /// Whether the machine is in a top-level `final` state.
    pub fn is_finished(&self) -> Test {
        let finals = self.plan.chart.finals(ROOT);
        finals.fold(Test::No, |any, state| any.or(self.is_active(state)))
    }

    /// An argument for each part, and what must be bound first. The fields and slots lie on one
    /// path from the root.
    pub fn borrow(&self, wanted: &[(Part, Access)]) -> (Loans, Vec<TokenStream>) {
        let mut arguments = Vec::new();
        let mut unreached = Vec::new();
        for &(part, access) in wanted {
            arguments.push(match (part, self.locate(part, access)) {
                (Part::Step, _) => quote!(step),
                (Part::Context(param), _) => self.plan.context_argument(param),
                (_, Some(Location::Behind(local))) => quote!(#local),
                (_, None | Some(Location::Life(_))) => {
                    let local = match part {
                        Part::Field(field) => self.plan.names.owned_field("the", field),
                        Part::Slot(slot) => self.plan.names.slot_local(slot),
                        _ => ident("missing"),
                    };
                    unreached.push((part, access, local.clone()));
                    quote!(#local)
                }
                (_, Some(location)) => location.reference(access),
            });
        }
        (self.reach(&unreached), arguments)
    }

    /// Binds each name to a reference to a part that is not at hand, with one pattern.
    pub fn reach(&self, wanted: &[(Part, Access, Ident)]) -> Loans {
        let plan = self.plan;
        let chart = self.plan.chart;
        let mut members = Vec::new();
        // The state that has the innermost part, and a state that a holder of that part contains.
        let mut innermost = None;
        for (part, access, name) in wanted {
            let (owner, inside, member) = match self.canonical(*part) {
                Part::Field(field) => {
                    (field.owner, field.owner, generated(&chart.field(field).name))
                }
                Part::Slot(slot) => {
                    (chart.owner_of(slot), chart.within(slot).start, plan.member_of(slot))
                }
                _ => continue,
            };
            let mutable = when(*access == Access::Write, || quote!(mut));
            members.push((owner, member, quote!(ref #mutable #name)));
            innermost = innermost.max(Some((owner, inside)));
        }
        let access = wanted.iter().map(|(_, access, _)| *access).max().unwrap_or(Access::Read);
        let Some((innermost, (slot, location))) =
            innermost.and_then(|(owner, inside)| Some((owner, self.holder(inside, access)?)))
        else {
            return Loans::default();
        };
        let pattern = plan.nest(slot, innermost, &mut |state, _| {
            let own = members.iter().filter(|(owner, ..)| *owner == state);
            own.map(|(_, member, binding)| (member.clone(), binding.clone())).collect()
        });
        Loans::reaching(location.wrap(pattern), location.place(access))
    }
}

impl Location {
    /// The place of the part.
    pub fn place(&self, access: Access) -> TokenStream {
        match (self, access) {
            (Self::Behind(local), _) => quote!(*#local),
            (Self::Place(place) | Self::Life(place), _) => place.clone(),
            (Self::Optional(local), Access::Read) => quote!(*__fsm::present(#local.as_ref())),
            (Self::Optional(local), Access::Write) => quote!(*__fsm::present(#local.as_mut())),
        }
    }

    /// A new reference to the part.
    pub fn reference(&self, access: Access) -> TokenStream {
        let place = self.place(access);
        if access == Access::Write { quote!(&mut #place) } else { quote!(&#place) }
    }

    /// A pattern or a value for the part, as one for its [`place`](Self::place).
    pub fn wrap(&self, contents: TokenStream) -> TokenStream {
        if matches!(self, Self::Life(_)) { quote!(__fsm::Running(#contents)) } else { contents }
    }
}

//! All the user's code, and the check of the names in its built-ins.

use crate::errors::Errors;
use crate::{Builtin, Code};
use fsm_model::{ROOT, StateId};

use super::Resolved;

impl<'a> Resolved<'a> {
    /// The code that decides whether a row matches, with the row's source.
    pub fn deciding_code(&self) -> impl Iterator<Item = (StateId, &'a Code)> + use<'a> {
        let mut all = Vec::new();
        for id in self.row_ids() {
            for code in self.row(id).syntax.deciding_code() {
                all.push((self[id].source, code));
            }
        }
        all.into_iter()
    }

    /// All other code, with the state that it belongs to.
    pub fn running_code(&self) -> impl Iterator<Item = (StateId, &'a Code)> + use<'a> {
        let mut all = Vec::new();
        for state in self.subtree(ROOT).iter() {
            for code in self.field_code(state) {
                all.push((state, code));
            }
            for hook in self.state(state).hooks {
                all.push((state, &hook.body));
            }
        }
        for id in self.row_ids() {
            let row = &self[id];
            let syntax = self.row(id).syntax;
            for code in syntax.running_code() {
                all.push((row.source, code));
            }
            if let Some(timer) = syntax.timer().filter(|_| row.else_of.is_none()) {
                all.push((row.source, &timer.length));
            }
        }
        for observer in &self.machine.observers {
            all.push((ROOT, &observer.body));
        }
        all.into_iter()
    }

    /// The defaults of a state's fields, and the arguments of its inner machine.
    fn field_code(&self, state: StateId) -> Vec<&'a Code> {
        let mut all = Vec::new();
        for &field in &self.state(state).fields {
            all.extend(&field.default);
            if let Some(machine) = &field.machine {
                all.extend(&machine.arguments);
            }
        }
        all
    }

    pub(super) fn check_code(&self, errors: &mut Errors) {
        // Rows that were left out for another error are checked too.
        for row in &self.machine.rows {
            for code in row.code() {
                self.check_builtins(None, code, errors);
            }
        }
        for (state, code) in self.deciding_code().chain(self.running_code()) {
            self.check_builtins(Some(state), code, errors);
        }
        for state in self.ids() {
            self.check_machine_uses(state, errors);
        }
    }

    /// The timers are checked only if the code's `state` is given.
    fn check_builtins(&self, state: Option<StateId>, code: &Code, errors: &mut Errors) {
        for builtin in &code.builtins {
            match (builtin, builtin.timer().zip(state)) {
                _ if errors.is_full() => return,
                (_, Some((timer, state))) => self.check_timer_use(state, timer, errors),
                (Builtin::IsIn(state), _) => _ = self.resolve(state, errors),
                (Builtin::Raise(_, event), _) if let Some(name) = self.raised_name(event) => {
                    self.resolve_event(&name, errors);
                }
                _ => {}
            }
        }
    }

    /// An inner machine does not run while its state's other hooks do, so they cannot see it.
    fn check_machine_uses(&self, state: StateId, errors: &mut Errors) {
        let Some(machine) = self.inner_machine(state) else {
            return;
        };
        let name = &self.field(machine).name;
        if self.machine.params.iter().any(|param| param.name == *name) {
            return;
        }
        let hooks = self.state(state).hooks.iter().filter(|hook| hook.name != "update");
        for code in hooks.map(|hook| &hook.body).chain(self.field_code(state)) {
            if let Some(used) = code.first_free_use(name) {
                let message = format!(
                    "the inner machine `{name}` is not running here; only the rows from `{}` and its `update` hook see it",
                    self[state].name
                );
                errors.at(used.span(), message);
            }
        }
    }
}

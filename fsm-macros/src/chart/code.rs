//! All the user's code, and the check of the built-ins in it.

use super::{Chart, ROOT, StateId};
use crate::errors::Errors;
use crate::syntax::{Builtin, Code};

impl<'a> Chart<'a> {
    /// The code that decides whether a row matches, with the row's source.
    pub fn deciding_code(&self) -> impl Iterator<Item = (StateId, &'a Code)> {
        self.rows
            .iter()
            .flat_map(|row| row.syntax.deciding_code().into_iter().map(|code| (row.source, code)))
    }

    /// All other code, with the state that it belongs to.
    pub fn running_code(&self) -> impl Iterator<Item = (StateId, &'a Code)> {
        let of_states = self.states.iter().enumerate().flat_map(|(id, state)| {
            let defaults = state.fields.iter().filter_map(|field| field.default.as_ref());
            defaults.chain(state.hooks.iter().map(|hook| &hook.body)).map(move |code| (id, code))
        });
        let of_rows = self.rows.iter().flat_map(|row| {
            let length = row.syntax.timer().map(|timer| &timer.length);
            row.syntax.running_code().into_iter().chain(length).map(|code| (row.source, code))
        });
        let observers = self.machine.observers.iter().map(|observer| (ROOT, &observer.body));
        of_states.chain(of_rows).chain(observers)
    }

    pub(super) fn check_code(&self, errors: &mut Errors) {
        // Rows that were left out for another error are checked too.
        let rows = &self.machine.rows;
        let deciding = || rows.iter().flat_map(|row| row.deciding_code());
        let running = rows
            .iter()
            .flat_map(|row| row.running_code())
            .chain(self.running_code().map(|(_, code)| code));

        for span in deciding().filter_map(Code::raise) {
            errors.at(
                span,
                "a guard or a score only decides, so it cannot `raise!`; move this into `do { … }`",
            );
        }
        for builtin in deciding().chain(running).flat_map(|code| &code.builtins) {
            let named = match builtin {
                _ if errors.is_full() => return,
                Builtin::IsIn(state) => self.resolve(state),
                Builtin::Raise(_, event) if let Some(name) = self.raised_name(event) => {
                    self.resolve_event(&name)
                }
                _ => continue,
            };
            errors.keep(named);
        }
    }
}

//! Reads a guard as far as `is_in!`, literals and `bool`s decide it.

use fsm_model::{FlagId, Formula, RowId};
use fsm_syntax::Guard;
use fsm_syntax::resolve::{FieldId, Resolved};
use proc_macro2::Ident;
use syn::{BinOp, Expr, Lit, Type, UnOp};

/// A `bool` that no guard can change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Param,
    Field(FieldId),
}

/// The machine's `bool` parameters and fields, by [`FlagId`].
pub struct Flags<'a>(Vec<(&'a Ident, Owner)>);

impl<'a> Flags<'a> {
    pub fn new(chart: &Resolved<'a>) -> Self {
        let mut flags = Vec::new();
        for param in chart.machine.params.iter().filter(|param| is_bool(&param.ty)) {
            flags.push((&param.name, Owner::Param));
        }
        for state in chart.subtree(fsm_model::ROOT).iter() {
            for field in chart.fields_of(state).filter(|&field| is_bool(&chart.field(field).ty)) {
                flags.push((&chart.field(field).name, Owner::Field(field)));
            }
        }
        Self(flags)
    }

    /// What a row's guard says.
    pub fn formula(&self, chart: &Resolved, row: RowId, guard: &Guard) -> Formula {
        /// Looking for each flag in each guard must not take quadratic time.
        const FEW: usize = 16;
        let code = &guard.code;
        let is_worth_parsing = code.tested_states().next().is_some()
            || code.has_any_word(&["true", "false"])
            || self.0.len() > FEW
            || self.0.iter().any(|(name, _)| code.mentions(name));
        let parsed = is_worth_parsing.then(|| syn::parse2(code.tokens.clone()).ok()).flatten();
        parsed.map_or(Formula::Unknown, |expr| self.read(chart, row, &expr))
    }

    fn read(&self, chart: &Resolved, row: RowId, expr: &Expr) -> Formula {
        let read = |expr| Box::new(self.read(chart, row, expr));
        let part = match expr {
            Expr::Paren(inner) => return *read(&inner.expr),
            Expr::Group(inner) => return *read(&inner.expr),
            Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) => {
                Some(Formula::Constant(truth.value))
            }
            Expr::Unary(unary) => match unary.op {
                UnOp::Not(_) => Some(Formula::Not(read(&unary.expr))),
                UnOp::Deref(_) => self.flag(chart, row, &unary.expr),
                _ => None,
            },
            Expr::Binary(both) => match both.op {
                BinOp::And(_) => Some(Formula::And(read(&both.left), read(&both.right))),
                BinOp::Or(_) => Some(Formula::Or(read(&both.left), read(&both.right))),
                _ => None,
            },
            Expr::Macro(call) if call.mac.path.is_ident("is_in") => {
                call.mac.parse_body().ok().and_then(|name| chart.find(&name)).map(Formula::IsIn)
            }
            _ => self.flag(chart, row, expr),
        };
        part.unwrap_or(Formula::Unknown)
    }

    /// A binding hides a field of its name, and a field hides a parameter.
    fn flag(&self, chart: &Resolved, row: RowId, expr: &Expr) -> Option<Formula> {
        let Expr::Path(syn::ExprPath { path, qself: None, .. }) = expr else {
            return None;
        };
        let name = path.get_ident()?;
        if chart.row(row).syntax.bindings().iter().any(|binding| binding.name == *name) {
            return None;
        }
        let owner = chart.find_field(chart[row].source, name).map_or(Owner::Param, Owner::Field);
        let position = self.0.iter().position(|&(own, of)| of == owner && own == name)?;
        Some(Formula::Flag(FlagId::new(position)))
    }
}

fn is_bool(ty: &Type) -> bool {
    matches!(ty, Type::Path(path) if path.path.is_ident("bool"))
}

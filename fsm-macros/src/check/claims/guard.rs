//! What a guard says, as far as `is_in!` decides it.

use syn::{BinOp, Expr, UnOp};

use super::moment::Moment;
use crate::chart::{Chart, Row, StateId};

/// In this order, `&&` is the least of its sides and `||` the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

pub enum Formula {
    Always,
    Unknown,
    IsIn(StateId),
    Not(Box<Formula>),
    And(Box<Formula>, Box<Formula>),
    Or(Box<Formula>, Box<Formula>),
}

impl Formula {
    pub fn of(chart: &Chart, row: &Row) -> Self {
        match &row.syntax.guard {
            None => Self::Always,
            Some(guard) if guard.code.tested_states().next().is_none() => Self::Unknown,
            Some(guard) => syn::parse2(guard.code.tokens.clone())
                .map_or(Self::Unknown, |expr| Self::read(chart, &expr)),
        }
    }

    fn read(chart: &Chart, expr: &Expr) -> Self {
        let read = |expr| Self::read(chart, expr);
        match expr {
            Expr::Paren(inner) => read(&inner.expr),
            Expr::Group(inner) => read(&inner.expr),
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => Self::Not(read(&not.expr).into()),
            Expr::Binary(both) => match both.op {
                BinOp::And(_) => Self::And(read(&both.left).into(), read(&both.right).into()),
                BinOp::Or(_) => Self::Or(read(&both.left).into(), read(&both.right).into()),
                _ => Self::Unknown,
            },
            Expr::Macro(call) if call.mac.path.is_ident("is_in") => {
                let state = call.mac.parse_body().ok().and_then(|name| chart.find(&name));
                state.map_or(Self::Unknown, Self::IsIn)
            }
            _ => Self::Unknown,
        }
    }

    pub fn truth(&self, moment: &Moment) -> Truth {
        match self {
            Self::Always => Truth::Yes,
            Self::Unknown => Truth::Maybe,
            Self::IsIn(state) if moment.has(*state) => Truth::Yes,
            Self::IsIn(_) => Truth::No,
            Self::Not(inner) => [Truth::Yes, Truth::Maybe, Truth::No][inner.truth(moment) as usize],
            Self::And(left, right) => left.truth(moment).min(right.truth(moment)),
            Self::Or(left, right) => left.truth(moment).max(right.truth(moment)),
        }
    }

    /// Whether some configuration may leave no doubt that it has this value.
    pub fn can_be_sure(&self, value: bool) -> bool {
        match (self, value) {
            (Self::Always, _) => value,
            (Self::Unknown, _) => false,
            (Self::IsIn(_), _) => true,
            (Self::Not(inner), _) => inner.can_be_sure(!value),
            (Self::And(a, b), true) | (Self::Or(a, b), false) => {
                a.can_be_sure(value) && b.can_be_sure(value)
            }
            (Self::And(a, b) | Self::Or(a, b), _) => a.can_be_sure(value) || b.can_be_sure(value),
        }
    }
}

//! What a guard says, as far as the compiler can read it.

use crate::{Configuration, FlagId, StateId};

/// A guard, with every part that only running it could decide left unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// `true` or `false`.
    Constant(bool),
    /// Any other expression.
    Unknown,
    /// `is_in!(State)`.
    IsIn(StateId),
    /// A `bool` parameter or field.
    Flag(FlagId),
    /// `!a`.
    Not(Box<Formula>),
    /// `a && b`.
    And(Box<Formula>, Box<Formula>),
    /// `a || b`.
    Or(Box<Formula>, Box<Formula>),
}

impl Formula {
    /// Its value, if the configuration and the flags decide it.
    pub fn value(
        &self,
        configuration: &Configuration,
        flag: &mut dyn FnMut(FlagId) -> Option<bool>,
    ) -> Option<bool> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Unknown => None,
            Self::IsIn(state) => Some(configuration.is_active(*state)),
            Self::Flag(id) => flag(*id),
            Self::Not(inner) => Some(!inner.value(configuration, flag)?),
            Self::And(left, right) | Self::Or(left, right) => {
                let decisive = Some(matches!(self, Self::Or(..)));
                let left = left.value(configuration, flag);
                if left == decisive {
                    return decisive;
                }
                let right = right.value(configuration, flag);
                if right == decisive { decisive } else { left.and(right) }
            }
        }
    }

    /// Calls `visit` with each part that has no operator, and whether it stands negated.
    pub fn visit(&self, is_negated: bool, visit: &mut dyn FnMut(&Formula, bool)) {
        match self {
            Self::Not(inner) => inner.visit(!is_negated, visit),
            Self::And(left, right) | Self::Or(left, right) => {
                left.visit(is_negated, visit);
                right.visit(is_negated, visit);
            }
            _ => visit(self, is_negated),
        }
    }

    /// Whether some configuration may leave no doubt that it has this value, flags aside.
    pub(crate) fn can_be_sure(&self, value: bool) -> bool {
        match (self, value) {
            (Self::Constant(constant), _) => *constant == value,
            (Self::Unknown | Self::Flag(_), _) => false,
            (Self::IsIn(_), _) => true,
            (Self::Not(inner), _) => inner.can_be_sure(!value),
            (Self::And(a, b), true) | (Self::Or(a, b), false) => {
                a.can_be_sure(value) && b.can_be_sure(value)
            }
            (Self::And(a, b) | Self::Or(a, b), _) => a.can_be_sure(value) || b.can_be_sure(value),
        }
    }
}

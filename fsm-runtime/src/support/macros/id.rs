//! What a list of states implies.

/// The impls of a machine's id enum: `state_id!(pub TurnstileId of Turnstile { Locked, Unlocked })`.
#[doc(hidden)]
#[macro_export]
macro_rules! __state_id {
    ($vis:vis $Id:ident of $machine:literal { $($State:ident $name:literal),* }) => {
        impl $Id {
            /// Every state, in the order of declaration.
            // A state called `ALL` hides this constant, so the trait's holds the list.
            $vis const ALL: &'static [Self] = <Self as $crate::StateId>::ALL;

            /// The state's name as written.
            #[inline]
            #[must_use]
            $vis const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name),*];
                NAMES[self as usize]
            }
        }

        impl $crate::StateId for $Id {
            const ALL: &'static [Self] = &[$(Self::$State),*];

            #[inline]
            fn name(self) -> &'static str {
                self.name()
            }

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }

        impl ::core::fmt::Display for $Id {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::core::str::FromStr for $Id {
            type Err = $crate::UnknownState;

            fn from_str(name: &str) -> ::core::result::Result<Self, $crate::UnknownState> {
                $crate::UnknownState::parse($machine, name)
            }
        }
    };
}

/// For a machine without regions or fields, in which each leaf is one configuration: the way from
/// a configuration to its leaf and back. A leaf is written `0 Locked [TurnstileState::Locked]`.
///
/// With `numbered`, the machine is nothing but its configuration, and so is `Enumerable`.
#[doc(hidden)]
#[macro_export]
macro_rules! __leaves {
    ([$($Machine:tt)*], $Id:ident, $State:ident; $($_number:literal $Leaf:ident [$($value:tt)*];)*) => {
        impl $($Machine)* {
            #[inline]
            const fn __leaf_of(state: &$State) -> $Id {
                match state {
                    $($($value)* => $Id::$Leaf,)*
                }
            }

            fn __state_at(id: $Id) -> $State {
                let chart = $crate::__private::describe::chart_of::<Self>();
                match $crate::__private::describe::initial_leaf(chart, id) {
                    $($Id::$Leaf => $($value)*,)*
                    _ => $crate::__private::interrupted(),
                }
            }
        }
    };
    (numbered [$Machine:ident], $Id:ident, $State:ident; $($number:literal $Leaf:ident [$($value:tt)*];)*) => {
        $crate::__leaves!([$Machine], $Id, $State; $($number $Leaf [$($value)*];)*);

        impl $crate::__private::Tabled for $Machine {
            #[inline(always)]
            fn number(&self) -> usize {
                match &self.state {
                    $crate::__private::Running(state) => match state {
                        $($($value)* => $number,)*
                    },
                    _ => <Self as $crate::Enumerable>::COUNT,
                }
            }

            #[inline(always)]
            fn numbered(number: usize) -> Self {
                let state = match number {
                    $($number => $crate::__private::Running($($value)*),)*
                    _ => $crate::__private::Stopped,
                };
                Self { state }
            }
        }

        impl $crate::Enumerable for $Machine {
            const COUNT: usize = [$($number),*].len();

            #[inline]
            fn to_index(&self) -> usize {
                self.state();
                $crate::__private::Tabled::number(self)
            }

            #[inline]
            fn from_index(index: usize) -> ::core::option::Option<Self> {
                let is_listed = index < <Self as $crate::Enumerable>::COUNT;
                is_listed.then(|| $crate::__private::Tabled::numbered(index))
            }
        }
    };
}

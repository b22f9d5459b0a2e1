//! rustc's lint levels on a row reach its code, wherever the macro puts that.

#![deny(warnings)]

use fsm_runtime::fsm;

#[deprecated]
fn old_rule(level: u8) -> bool {
    level > 0
}

#[test]
fn a_level_holds_for_a_row_that_fires_with_another_region_s() {
    fsm! {
        machine Desk {
            states {
                parallel On { Lamp { Dark, Lit { pub is_warm: bool } }, Fan { pub turns: u8 = 0 } },
            }
            events { Dial(u8) }
            transitions {
                #[allow(deprecated, unused_variables)]
                Dark + Dial(level) if old_rule(level)
                    => Lit { is_warm: old_rule(level) } do { let spare = old_rule(0); };
                #[expect(unused_mut)]
                Fan + Dial(level) if level < 9 do { let mut by = level; *turns += by; };
            }
        }
    }
    let mut desk = Desk::start();
    desk.handle(DeskEvent::Dial(2));
    assert_eq!((desk.is_warm(), desk.turns()), (Some(&true), Some(&2)));
}

use fsm_runtime::fsm;
use fsm_tests::{Log, block_on};

fsm! {
    #[fsm(typestate)]
    machine Engine(log: &Log) {
        states { Off, Running { gear: u8 = 1, enter { log.push("run"); } }, final Scrapped }
        events { Start, Move { by: u8 }, Stop(bool), Stall, Scrap }
        transitions {
            Off     + Start       => Running;
            Running + Move { by } do { *gear += by; };
            Running + Stop(true)  => Off;
            Running + Stall       do { raise!(Stop(true)); };
            _       + Scrap       => Scrapped;
        }
    }
}

#[test]
fn each_method_is_a_step_of_the_same_machine() {
    let log = &Log::default();
    let running: TypedEngine<engine_state::Running> =
        Engine::start_typed(log).start(log).r#move(2, log);
    assert_eq!(log.take(), "run");
    assert!(matches!(running.state(), EngineState::Running { gear: 3 }));
    assert_eq!(size_of_val(&running), size_of::<Engine>());
    assert!(running.scrap(log).into_inner().is_finished());
}

#[test]
fn a_call_that_may_end_in_several_states_says_which() {
    let log = &Log::default();
    let AnyEngine::Running(running) = Engine::start_typed(log).start(log).stop(false, log) else {
        panic!("no row matches `Stop(false)`");
    };
    assert!(matches!(running.stall(log), AnyEngine::Off(_)));
    assert!(matches!(Engine::start(log).into(), AnyEngine::Off(_)));
}

fsm! {
    #[fsm(typestate)]
    #[derive(Debug)]
    async machine Slot<T, const N: usize>(limit: usize) -> Result<(), String>
    where
        T: Clone,
    {
        states { Empty, Full { items: [T; N] } }
        events<'a> { Fill(T), Clear(&'a str) }
        transitions {
            Empty + Fill(item) => Full { items: std::array::from_fn(|_| item.clone()) } do {
                if N > limit {
                    return Err("too many".to_owned());
                }
            };
            Full + Clear(_) => Empty;
        }
    }
}

#[test]
fn an_error_hands_the_machine_back() {
    block_on(async {
        let empty = Slot::<u8, 2>::start_typed(2).await.unwrap();
        let full: TypedSlot<u8, 2, slot_state::Full> = empty.fill(7, 2).await.unwrap();
        let (error, slot) = full.clear("why", 2).await.unwrap().fill(9, 1).await.unwrap_err();
        assert_eq!(error, "too many");
        assert!(matches!(slot.state(), SlotState::Full { items: [9, 9] }));
    });
}

fsm! {
    #[fsm(typestate)]
    machine Menu(is_full: bool) {
        states { Game, Paused, Saved }
        events { Pause, Back, Save }
        transitions {
            Game   + Pause           => push Paused;
            Paused + Back            => pop;
            Game   + Save if is_full => Saved;
            else                     => Saved;
            Saved  + Back            => Game;
        }
    }
}

#[test]
fn an_else_row_closes_a_guard_and_a_stack_stays_open() {
    let saved: TypedMenu<menu_state::Saved> = Menu::start_typed(false).save(false);
    let AnyMenu::Paused(paused) = saved.back(false).pause(false) else { panic!("not pushed") };
    assert!(matches!(paused.back(false), AnyMenu::Game(_)));
}

//! The generated types: their sizes, traits and names.

use std::collections::HashSet;
use std::mem::size_of;

use fsm_runtime::chart::{Place, Target, Trigger};
use fsm_runtime::{Enumerable, Machine, Outcome, fsm};

fsm! {
    #[derive(Clone, Copy, Debug)]
    #[fsm(id = Name, state = Phase, event = Input, allow(all))]
    machine Flat {
        states { A, initial B, C, D, E, F, G, H }
        #[derive(Clone)]
        events { Go }
        transitions { B + Go => C do { raise!(Go); }; }
    }
}

#[test]
fn a_flat_machine_without_data_is_one_byte() {
    assert_eq!((size_of::<Flat>(), size_of::<Option<Flat>>()), (1, 1));
}

#[test]
fn start_is_const_where_it_runs_no_user_code() {
    fsm! {
        machine Timed(unused: &mut u8) {
            states { count: u32 = 7, Waiting }
            transitions { Waiting + every(2s) do { *count += 1; }; }
        }
    }
    const MACHINES: [Flat; 2] = [Flat::start(), Flat::start_in(Phase::H)];
    const TIMED: Timed = Timed::start(&mut 0);
    assert_eq!(MACHINES.map(|flat| *flat.state()), [Phase::B, Phase::H]);
    assert_eq!((TIMED.count, TIMED.timers().count()), (7, 1));
}

#[test]
fn ids_are_ordered_named_and_parsed() {
    assert!(Name::ALL.is_sorted() && Name::ALL.len() == 8);
    assert_eq!(format!("{:>3}|{:?}|{}", Name::A, Name::B, Name::C.name()), "  A|B|C");
    assert_eq!("H".parse(), Ok(Name::H));
    assert_eq!("h".parse::<Name>().unwrap_err().to_string(), "`Flat` has no state of that name");
}

#[test]
fn handle_each_gives_one_event_to_a_slice() {
    let mut machines = [Flat::start(), Flat::start_in(Phase::A)];
    Flat::handle_each(&mut machines, Input::Go);
    assert_eq!(machines.map(|flat| flat.leaf()), [Name::C, Name::A]);
}

#[test]
fn states_that_exclude_each_other_share_a_timer_s_slot() {
    fsm! {
        machine Light {
            states { Red, Green, Yellow }
            transitions {
                Red    + after(2s) => Green;
                Green  + after(3s) => Yellow;
                Yellow + after(1s) => Red;
            }
        }
    }
    assert_eq!(size_of::<Light>(), 2 * size_of::<u64>());
}

fsm! {
    #[fsm(allow(all))]
    machine Door {
        states {
            Broken,
            parallel Whole {
                Move { Shut, Open { Ajar, Wide } },
                parallel Wiring { Power { Off, On }, Bell },
            },
        }
        events { Mend, Knock(u8) }
        transitions {
            Broken + Mend => Wide;
            Shut | Off + Knock(1..=3) if is_in!(Bell) && !is_in!(On) => Whole;
        }
    }
}

#[test]
fn a_parallel_state_has_a_field_for_each_region() {
    let mut door = Door::start();
    assert_eq!(door.handle(DoorEvent::Mend), Outcome::Transitioned);
    let wiring = DoorWiringRegion { power: DoorPowerState::Off, bell: DoorBellRegion };
    let expected =
        DoorState::Whole { r#move: DoorMoveState::Open { child: DoorOpenState::Wide }, wiring };
    assert_eq!(*door.state(), expected);
    assert_eq!(door, Door::start_in(expected));
}

#[test]
fn every_configuration_has_its_own_number() {
    let doors: Vec<_> = (0..).map_while(Door::from_index).collect();
    assert_eq!((Door::COUNT, doors.iter().collect::<HashSet<_>>().len()), (7, 7));
    assert!(doors.iter().map(Door::to_index).eq(0..7));
}

#[test]
fn the_chart_has_a_row_for_each_source() {
    let rows = Door::CHART.rows;
    assert_eq!(
        rows.iter().map(|row| row.source).collect::<Vec<_>>(),
        [DoorId::Broken, DoorId::Shut, DoorId::Off].map(|id| Some(id as usize))
    );
    assert_eq!(rows[2].trigger, Trigger::Event("Knock(1..=3)"));
    assert_eq!(rows[2].guard, Some("is_in!(Bell) && !is_in!(On)"));
    assert_eq!(rows[2].target, Target::To(Place::State(DoorId::Whole as usize)));
}

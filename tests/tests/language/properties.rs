//! Laws that hold for any input, on a machine that has every structural feature.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fsm_runtime::{Machine, fsm};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default)]
struct World {
    log: Vec<String>,
    /// Each living field holds one reference.
    fields: Arc<()>,
}

impl World {
    fn field(&self) -> Field {
        Field { mark: self.log.len(), _alive: Arc::clone(&self.fields) }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Field {
    mark: usize,
    #[serde(skip)]
    _alive: Arc<()>,
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Works(world: &mut World) {
        states {
            own: Field = world.field(),
            Idle,
            parallel Running {
                shared: Field = world.field(),
                Feed {
                    Empty,
                    Loaded {
                        load: Field = world.field(),
                        Cold,
                        Hot { heat: Field = world.field() },
                    },
                    final Fed { rest: Field = world.field() },
                },
                Belt {
                    length: Field = world.field(),
                    Slow { update(_) {} },
                    Fast { enter { raise!(Load); } },
                    final Parked,
                },
            },
            Jammed { cause: Field },
        }
        events { Start, Load, Push, Jam, Mend, Job(u8) }
        transitions {
            Idle            + Start        => Running;
            Idle            + after(700ms) => history(Feed);
            Empty           + Load         => Loaded;
            Cold            + after(300ms) => Hot;
            Hot { heat }    + after(450ms) => Loaded { load: heat };
            Loaded { load } + Push         => Fed { rest: load };
            Slow + Push => Fast do { world.log.push(format!("belt {}", length.mark)); };
            Fast + after(Duration::from_millis(100 + length.mark as u64 % 7)) => Slow;
            Belt              + after(2s) => Parked;
            Running           + done      => Idle;
            Loaded { shared } + Jam       => Jammed { cause: shared };
            Belt              + Jam       do { world.log.push(format!("jam {}", length.mark)); };
            Jammed + Mend
                => deep_history(Running) do { world.log.push(format!("cause {}", cause.mark)); };
            Jammed            + Job(_)    => defer;
            Running + Job(number)
                do { world.log.push(format!("job {number} at {:?}", elapsed!())); };
            _ + every(250ms) do { world.log.push(format!("tick {:?} {}", elapsed!(), own.mark)); };
        }
        observe {
            enter(id) { world.log.push(format!("enter {id}")); }
            exit(id) { world.log.push(format!("exit {id}")); }
            transition(source, target) {
                world.log.push(format!("{source} to {target} at {:?}", elapsed!()));
            }
        }
    }
}

#[derive(Clone, Debug)]
enum Input {
    Event(u8),
    /// A stretch of time, in pieces.
    Time(Vec<Duration>),
}

fn inputs() -> impl Strategy<Value = Vec<Input>> {
    // Round numbers land exactly on deadlines, and others between them.
    let piece = prop_oneof![(0..12_u64).prop_map(|count| count * 50_000_000), 0..600_000_000_u64];
    let time = vec(piece.prop_map(Duration::from_nanos), 1..5).prop_map(Input::Time);
    vec(prop_oneof![3 => (0..7_u8).prop_map(Input::Event), 1 => time], 0..60)
}

fn give(works: &mut Works, input: &Input, world: &mut World) {
    use WorksEvent::{Jam, Job, Load, Mend, Push, Start};
    match *input {
        Input::Event(number) => {
            let event = [Start, Load, Push, Jam, Mend].into_iter().nth(number.into());
            works.handle(event.unwrap_or(Job(number)), world);
        }
        Input::Time(ref pieces) => pieces.iter().for_each(|&dt| _ = works.update(dt, world)),
    }
}

/// Plays the inputs, with `between` before each.
fn play(inputs: &[Input], between: impl Fn(Works) -> Works) -> (Works, World) {
    let mut world = World::default();
    let mut works = Works::start(&mut world);
    for input in inputs {
        works = between(works);
        give(&mut works, input, &mut world);
    }
    (works, world)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn cutting_time_into_other_updates_changes_no_timer_s_firing(inputs in inputs()) {
        let whole = inputs.iter().map(|input| match input {
            Input::Time(pieces) => Input::Time(vec![pieces.iter().sum()]),
            event => event.clone(),
        });
        let (cut, cut_world) = play(&inputs, |works| works);
        let (uncut, uncut_world) = play(&whole.collect::<Vec<_>>(), |works| works);
        prop_assert_eq!(cut_world.log, uncut_world.log);
        prop_assert_eq!(cut, uncut);
    }

    #[test]
    fn after_stop_every_entry_has_had_one_exit_and_every_field_one_drop(inputs in inputs()) {
        let (works, mut world) = play(&inputs, |works| works);
        let with_fields = [WorksId::Running, WorksId::Loaded, WorksId::Hot, WorksId::Fed, WorksId::Belt, WorksId::Jammed];
        let living = 1 + with_fields.into_iter().filter(|&id| works.is_in(id)).count();
        prop_assert_eq!(Arc::strong_count(&world.fields), 1 + living);

        works.stop(&mut world);
        prop_assert_eq!(Arc::strong_count(&world.fields), 1);
        let mut is_active = BTreeMap::new();
        for (what, state) in world.log.iter().filter_map(|line| line.split_once(' ')) {
            if matches!(what, "enter" | "exit") {
                let was_active = is_active.insert(state, what == "enter").unwrap_or(false);
                prop_assert_eq!(was_active, what == "exit", "{} {}", what, state);
            }
        }
        prop_assert!(!is_active.into_values().any(|is_active| is_active));
    }

    #[test]
    fn saving_and_loading_at_any_step_changes_nothing_afterwards(inputs in inputs()) {
        let (kept, kept_world) = play(&inputs, |works| works);
        let (loaded, loaded_world) = play(&inputs, |works| serde_json::from_value(serde_json::to_value(works).unwrap()).unwrap());
        prop_assert_eq!(kept_world.log, loaded_world.log);
        prop_assert!(kept.timers().eq(loaded.timers()));
        prop_assert_eq!(kept, loaded);
    }
}

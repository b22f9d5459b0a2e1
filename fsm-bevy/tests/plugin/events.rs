//! The order of events, and that none is lost.

use fsm_bevy::prelude::*;

use crate::*;

#[derive(Clone)]
enum Word {
    Say(&'static str),
    /// Say "relaying", and pass "relayed" on.
    Relay(Entity),
    /// Tell that entity "farewell", and despawn it.
    Banish(Entity),
    /// Spawn a speaker, and tell it "welcome".
    Beget,
}

fsm! {
    #[derive(Component)]
    machine Speaker(name: &Name, log: &mut Log, commands: &mut Commands) {
        states { Listening { exit { log.add(format!("{name} stops")); } } }
        events = Word;
        transitions {
            Listening + Word::Say(text) do { log.add(format!("{name}: {text}")); };
            Listening + Word::Relay(other) do {
                log.add(format!("{name}: relaying"));
                commands.send_to(other, Word::Say("relayed"));
            };
            Listening + Word::Banish(other) do {
                commands.send_to(other, Word::Say("farewell"));
                commands.entity(other).despawn();
            };
            Listening + Word::Beget do {
                let child = commands.spawn(speaker("child")).id();
                commands.send_to(child, Word::Say("welcome"));
            };
        }
    }
}

fsm! {
    #[derive(Component)]
    machine Echo(log: &mut Log) {
        states { Listening }
        events = Word;
        transitions { Listening + Word::Say(text) do { log.add(format!("echo: {text}")); }; }
    }
}

fn speaker(name: &'static str) -> impl Bundle {
    (Start::<Speaker>::default(), Name::new(name))
}

fn speakers() -> (App, Entity, Entity) {
    let mut app = app();
    app.add_machine::<Speaker>(FixedUpdate).add_machine::<Echo>(Update);
    let [a, b] = ["a", "b"].map(|name| app.world_mut().spawn(speaker(name)).id());
    (app, a, b)
}

#[test]
fn what_follows_from_an_event_comes_before_the_senders_next() {
    let (mut app, a, b) = speakers();
    app.add_systems(Update, move |mut commands: Commands| {
        commands.send_to(b, Word::Say("first"));
        commands.send_to(a, Word::Relay(b));
        commands.send_to(b, Word::Say("last"));
    });
    run(&mut app, 1);
    assert_eq!(take_log(&mut app), ["b: first", "a: relaying", "b: relayed", "b: last"]);
}

#[test]
fn machines_that_share_an_event_type_get_it_in_the_order_of_adding() {
    let (mut app, a, b) = speakers();
    app.world_mut().entity_mut(a).insert(Start::<Echo>::default());
    app.world_mut().send_to(a, Word::Say("one"));
    assert_eq!(take_log(&mut app), ["a: one", "echo: one"]);

    app.world_mut().despawn(a);
    take_log(&mut app);
    app.world_mut().spawn(Start::<Echo>::default());
    app.world_mut().spawn((speaker("disabled"), bevy_ecs::entity_disabling::Disabled));
    app.world_mut().send_to_all(Word::Relay(b));
    app.world_mut().send_to_all(Word::Say("all"));
    assert_eq!(take_log(&mut app), ["b: relaying", "b: relayed", "b: all", "echo: all"]);
}

#[test]
fn an_event_reaches_an_entity_that_has_just_come_or_is_about_to_go() {
    let (mut app, a, b) = speakers();
    app.world_mut().send_to(a, Word::Beget);
    app.world_mut().send_to(a, Word::Banish(b));
    app.world_mut().send_to(b, Word::Say("too late"));
    assert_eq!(take_log(&mut app), ["child: welcome", "b: farewell", "b stops"]);
}

#[derive(Component)]
struct Next(Entity);

fsm! {
    #[derive(Component)]
    machine Domino(next: Option<&Next>, commands: &mut Commands) {
        states {
            Standing,
            Fallen { enter { next.inspect(|next| commands.send_to(next.0, DominoEvent::Push)); } },
        }
        events { Push }
        transitions {
            Standing + Push      => Fallen;
            Fallen   + after(1s) => Standing;
        }
    }
}

#[test]
fn a_long_chain_of_events_does_not_overflow_the_stack() {
    let mut app = app();
    app.add_machine::<Domino>(Update);
    let last = app.world_mut().spawn(Start::<Domino>::default()).id();
    let first = (0..5000)
        .fold(last, |next, _| app.world_mut().spawn((Start::<Domino>::default(), Next(next))).id());
    for _ in 0..2 {
        run(&mut app, 10);
        assert!(get::<Domino>(&app, last).is_in(DominoId::Standing));
        app.world_mut().send_to(first, DominoEvent::Push);
        assert!(get::<Domino>(&app, last).is_in(DominoId::Fallen));
    }
}

#[test]
fn an_event_that_no_machine_takes_is_an_error() {
    let (mut app, a, _) = speakers();
    let errors = errors_of(&mut app, |app| app.world_mut().send_to(a, DominoEvent::Push));
    assert_one_error(&errors, &["DominoEvent", "add_machine"]);
}

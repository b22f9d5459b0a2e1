//! Plants bugs in the machines of two examples, one at a time, and sees which the checks refuse.

use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;

const CLIENT: &str = include_str!("../../../examples/dhcp/client.rs");
const OVEN: &str = include_str!("../../../examples/firmware/oven.rs");

/// An example, some of its text, and what takes that text's place.
type Bug = (&'static str, &'static str, &'static str);

const DELETED_TIMEOUTS: &[Bug] = &[
    (CLIENT, "Init + after(*wait) => Selecting;", ""),
    (CLIENT, "link.discover(); }; else => Init;", "link.discover(); };"),
    (CLIENT, "Some(offer.server)); }; else => Init;", "Some(offer.server)); };"),
    (CLIENT, "None); }; else => Init;", "None); };"),
    (CLIENT, "Probing + after(1s) => Configured;", ""),
    (OVEN, "Waiting + after(5min) => Idle;", ""),
    (OVEN, "Cooking + after(*time) => Beeping;", ""),
    (OVEN, "Overheated + after(2min) => Idle;", ""),
    (OVEN, "Cooling + after(2s) => Still;", ""),
];

const WRONG_TARGETS: &[Bug] = &[
    (CLIENT, "Offer(offer) => Requesting { offer }", "Offer(_) => Init"),
    (CLIENT, "after(lease.rebinding) => Rebinding", "after(lease.rebinding) => Renewing"),
    (CLIENT, "after(lease.expiry) => Init", "after(lease.expiry) => Rebinding"),
    (OVEN, "Open + DoorShut => Shut", "Open + DoorShut => Open"),
    (OVEN, "after(5min) => Idle", "after(5min) => pop"),
    (OVEN, "Heating => Blowing", "Heating => Cooling"),
    (OVEN, "after(1s) => Idle", "after(1s) => Beeping"),
];

const GUARDS_THAT_ARE_NEVER_TRUE: &[Bug] = &[
    (CLIENT, "Probing + InUse", "Probing + InUse if is_in!(Configured)"),
    (CLIENT, "Extending + Nak", "Extending + Nak if is_in!(Renewing) && is_in!(Rebinding)"),
    (OVEN, "Setting + Start if is_in!(Shut)", "Setting + Start if !is_in!(Door)"),
    (OVEN, "Waiting + Start if is_in!(Shut)", "Waiting + Start if is_in!(Cooking)"),
    (OVEN, "&& !is_in!(Overheated)", "&& is_in!(Still)"),
];

const SWALLOWED_EVENTS: &[Bug] = &[
    (OVEN, "Cooling + after(2s)", "Fan + _; Cooling + after(2s)"),
    (OVEN, "Open + DoorShut", "Shut | Open + TooHot; Open + DoorShut"),
    (OVEN, "Cooking + DoorOpened", "Cooking + DoorOpened; Cooking + DoorOpened"),
];

const OTHER_SLIPS: &[Bug] = &[
    (
        CLIENT,
        "link.discover(); }; else",
        "link.discover(); }; Selecting + every(back_off(*retries, link.xid))",
    ),
    (OVEN, "Waiting + Start if is_in!(Shut)", "Waiting + Start"),
    (OVEN, "resume { pins.set(Pin::Magnetron, true); raise!(Heating); }", ""),
];

/// No check can see these. Each leaves a table that breaks no claim, or depends on the data.
const MISSED: &[Bug] = &[
    (CLIENT, "if *retries < 4", "if *retries > 4"),
    (CLIENT, "Extending + Nak => Init", "Extending + Nak => Bound"),
    (OVEN, "Cooling + after(2s)", "Blowing + TooHot; Cooling + after(2s)"),
];

/// The machine in an example, on one line and without its comments.
fn machine_in(example: &str) -> String {
    let lines = example.lines().skip_while(|line| *line != "fsm! {").skip(1);
    let code = lines.take_while(|line| *line != "}").filter(|line| !line.trim().starts_with("//"));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// What the lints and claims say. The machine must have no other error.
fn findings(machine: &str) -> Vec<String> {
    let mut errors = Errors::default();
    let machine = fsm_syntax::parse(machine.parse().unwrap(), &mut errors).unwrap();
    let mut resolved = Resolved::new(&machine, &mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    // Both machines have `deny(all)`, so every finding is an error.
    fsm_check::run(&mut resolved, &mut errors);
    errors.iter().map(ToString::to_string).collect()
}

fn is_refused(&(example, right, wrong): &Bug) -> bool {
    let machine = machine_in(example);
    assert_eq!(machine.matches(right).count(), 1, "{right}");
    let found = findings(&machine.replace(right, wrong));
    println!("`{right}` as `{wrong}`: {found:#?}");
    !found.is_empty()
}

#[test]
fn the_correct_machines_raise_nothing() {
    for example in [CLIENT, OVEN] {
        assert_eq!(findings(&machine_in(example)), [""; 0]);
    }
}

#[test]
fn the_checks_refuse_planted_bugs() {
    let kinds = [
        DELETED_TIMEOUTS,
        WRONG_TARGETS,
        GUARDS_THAT_ARE_NEVER_TRUE,
        SWALLOWED_EVENTS,
        OTHER_SLIPS,
    ];
    let passed: Vec<_> =
        kinds.into_iter().flatten().filter(|bug| !is_refused(bug)).map(|bug| bug.1).collect();
    assert_eq!(passed, [""; 0]);
}

/// If one of these is refused one day, move it to its kind.
#[test]
fn the_checks_miss_what_the_table_does_not_show() {
    assert!(!MISSED.iter().any(is_refused));
}

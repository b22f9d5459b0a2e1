use super::run;

/// Each warning as `lint token`, and then each error's first word.
fn lints(attrs: &str, states: &str, events: &str, rows: &str) -> String {
    let (warnings, errors) = run(&format!(
        "{attrs} machine M(on: bool) {{ states {{ {states} }} events {events} transitions {{ {rows} }} }}"
    ));
    let first_word =
        |message: &String| format!("error {}", message.split([':', ' ']).next().unwrap());
    warnings.into_iter().chain(errors.iter().map(first_word)).collect::<Vec<_>>().join(", ")
}

/// Checks one lint against `(states, rows, the tokens that it marks)`.
fn assert_marks(lint: &str, events: &str, cases: &[(&str, &str, &str)]) {
    for (states, rows, expected) in cases {
        let found = lints("", states, events, rows);
        assert!(!found.contains("error"), "{rows}: {found}");
        let marked: Vec<_> =
            found.split(", ").filter_map(|found| found.strip_prefix(lint)).collect();
        assert_eq!(marked.concat().trim(), *expected, "{states} with {rows}");
    }
}

#[test]
fn unreachable_state() {
    let nested = "A, P { X, Q { Y, Z } }";
    assert_marks(
        "unreachable_state",
        "{ Go }",
        &[
            ("A, B, C", "A + Go => B; C + Go => A;", "C"),
            ("A, initial B", "A + Go => B;", "A"),
            ("A, B, C", "_ + Go => best { a() => B, b() => C };", ""),
            ("A, B, C", "A + after(1s) => B; B if c() => C;", ""),
            (nested, "", "P"),
            (nested, "A + Go => Z;", "X Y"),
            (nested, "A + Go => history(P);", "Q"),
            (nested, "A + Go => Z; Z + Go => history(P);", "X"),
            (nested, "A + Go => Z; Z + Go => deep_history(P);", "X Y"),
            ("A, parallel P { L { X, Y }, R { V, W } }", "A + Go => Y;", "X W"),
            ("A, #[fsm(allow(unreachable_state))] B, C", "B + Go => C;", ""),
            ("A, B, C", "A + Go if is_in!(B) => C; A + Go => B;", "C"),
            ("A, B, C", "A + after(1s) => B; A + after(2s) => C;", "C"),
            ("A, B, C", "A => B; A + Go => C;", "C"),
        ],
    );
}

#[test]
fn unreachable_state_in_a_machine_too_large_to_search() {
    let padding: String = (0..1000).map(|n| format!("Pad{n},")).collect();
    let large = &format!("A, P {{ X, Q {{ Y, Z }} }}, #[fsm(allow(all))] Pad {{ {padding} }}");
    assert_marks(
        "unreachable_state",
        "{ Go }",
        &[
            (large, "", "P"),
            (large, "A + Go => Z;", "X Y"),
            (large, "A + Go => history(P);", "Q"),
            (large, "A + Go => Z; Z + Go => history(P);", ""),
            (large, "A + Go => Z; Z + Go => deep_history(P);", "Y"),
        ],
    );
}

#[test]
fn dead_end() {
    let regions = "parallel P { L { X }, R { V } }";
    assert_marks(
        "dead_end",
        "{ Go }",
        &[
            ("A, B", "A + Go => B;", "B"),
            ("A, final B, accept C { D }", "A + Go => B; A + Go if c() => C;", ""),
            ("A, B { update(dt) {} }", "A + Go => B;", ""),
            ("update(dt) {} A", "", ""),
            ("A, B", "A + Go => B; B + every(1s) do {};", ""),
            ("A, B", "_ + Go => B;", ""),
            ("A, Dead", "_ if hp == 0 => Dead;", "Dead"),
            ("A, Dead", "_ if hp == 0 => Dead; _ if hp < 20 => A;", ""),
            ("A, Dead", "_ => Dead; _ if hp < 20 => A;", "Dead"),
            ("A, Dead", "_ if hp == 0 => Dead; else => A;", ""),
            ("A, B", "A + Go => push B; B if c() => pop;", ""),
            ("A, Dead", "#[fsm(reenter)] _ if hp == 0 => Dead;", ""),
            ("P { A, B, final F }", "A + Go => B; A + Go if c() => F; P + done => P;", "B"),
            (regions, "V + Go do {};", ""),
            (regions, "", "X V"),
            ("A, Unreached", "A + Go;", ""),
        ],
    );
}

#[test]
fn shadowed_row() {
    let events = "{ Go, Stop, Key(char, u8), Hit { by: u8, hard: bool } }";
    let cases = [
        ("A + Go => B; A + Go => C;", "A"),
        ("A + Go; B | A + Go if c() => C;", "A"),
        ("A + Go if c() => B; A + Go => C;", ""),
        ("A + Go => best { a() => B }; A + Go => C;", ""),
        ("A + Go => defer; A + Go => C;", "A"),
        ("A + Go if c() => B; else => C; A + Go => A;", "A"),
        ("A + Go => push B; B + Go => pop; B + Go => C;", ""),
        ("A do {}; A if c() => C;", ""),
        ("A + other => B; A + Key('a', _) => C; A + after(1s) => C;", "A"),
        ("A + Go => B; A + _ => C; _ + Go => A;", ""),
        ("A + Go => B; A + Go | Stop => C;", ""),
        ("A + Go => B; A + Stop => B; A + e @ (Go | Stop) => C;", "A"),
        ("A + Key(c, _) => B; A + Key('a', 1) => C;", "A"),
        ("A + Key('a', n) => B; A + Key('a', _) => C;", "A"),
        ("A + Key('a', _) => B; A + Key('b', _) => C; A + Key(..) => C;", ""),
        ("A + Key(QUIT, _) => B; A + Key('b', _) => C;", ""),
        ("A + Hit { hard: true, by } => B; A + Hit { hard: true, .. } => C;", "A"),
        ("A + Hit { hard: true, .. } => B; A + Hit { by, .. } => C;", ""),
        ("A => B; A if c() => C;", "A"),
        ("_ => B; _ if c() => C;", ""),
        ("A + after(1s) => B; A + after(1000ms) => C;", "A"),
        ("A + after(1s) do {}; A + after(1s) => C;", ""),
        ("A + after(roll()) => B; A + after(roll()) => C;", ""),
    ];
    assert_marks("shadowed_row", events, &cases.map(|(rows, marked)| ("A, B, C", rows, marked)));
    assert_marks(
        "shadowed_row",
        "= Option<u8>;",
        &[
            ("A, B", "A + Some(n) => B; A + None => B; A + Some(1) => A;", "A"),
            ("A, B", "A + Some(1) => B; A + Some(2..) => B; A + _ => A;", ""),
            ("A, B", "A + a::MAX => B; A + b::MAX => B;", ""),
        ],
    );
}

#[test]
fn a_shadowed_row_names_the_row_that_wins() {
    let source = "machine M { states { A } events { Go, Key(u8) } transitions {
        A + Key(_);
        A + Key(1) | Go;
        #[fsm(deny(shadowed_row))] A + Key(1);
    } }";
    let errors = run(source).1;
    assert!(errors[0].contains("the row on line 2 always wins"), "{errors:?}");
}

#[test]
fn unused_event() {
    assert_marks(
        "unused_event",
        "{ Go, Stop, #[fsm(allow(unused_event))] Later }",
        &[
            ("A", "A + Go do { raise!(Stop); };", "Stop"),
            ("A", "A + Go | Stop => defer;", ""),
            ("A", "A + _;", ""),
        ],
    );
}

#[test]
fn endless_loop() {
    assert_marks(
        "endless_loop",
        "{ Go }",
        &[
            ("A, B, C", "C => A; A => B; B => A;", "A"),
            ("A", "A => A;", "A"),
            ("A, B", "A => B; B if c() => A;", ""),
            ("A, B", "A => B; B + after(1s) => A;", ""),
            ("A, B", "_ => B;", ""),
            ("A, B", "_ => A; A => B;", "_"),
            ("A, final B", "_ => A; A => B;", ""),
            ("A, P { X }", "A => P; X => A;", "A"),
            ("A, B, P { X }", "A => P; P => A; X => B;", ""),
            ("A, P { X, Y }", "A => history(P); X => A;", ""),
            ("A, B", "A => B; #[fsm(allow(endless_loop))] B => A;", ""),
            ("A, final F", "A if ready() => F; A => A do { repair(); };", ""),
            ("A, B, final F", "A => B; B => A; _ if ready() => F;", ""),
            ("A, B", "A + Go => B do { raise!(Go); }; B + Go => A do { raise!(Go); };", "A"),
            ("A, B", "A + Go => B do { raise!(Go); }; B + Go if c() => A do { raise!(Go); };", ""),
            (
                "A, B",
                "A + Go => B do { raise!(Go); }; B + Go => A do { if c() { raise!(Go); } };",
                "",
            ),
            ("A", "A + Go do { raise!(Go); raise!(Go); };", "A"),
            ("A, P { final F }", "A + Go => P; P + done => P;", "P"),
        ],
    );
}

#[test]
fn never_done() {
    assert_marks(
        "never_done",
        "{ Go }",
        &[
            ("A, B", "A + done => B;", "done"),
            ("P { Q { final F } }, B", "P + done => B; Q + done => B;", "done"),
            ("A, final F", "_ + done => A;", "done"),
            ("parallel P { L { final F }, R { X } }", "P + done => P;", "done"),
            ("parallel P { L { final F }, R { X, final G } }", "P + done => P;", ""),
        ],
    );
}

#[test]
fn an_observer_can_use_an_event() {
    let warnings = |observer: &str| {
        let table = "states { A } events { Go, Log } transitions { A + Go; }";
        run(&format!("machine M {{ {table} observe {{ {observer} }} }}")).0
    };
    assert_eq!(warnings("ignored(_) { count(); }"), ["unused_event Log"]);
    assert!(warnings("ignored(event) { forward(event); }").is_empty());
}

#[test]
fn dead_row() {
    let regions = "parallel P { L { A, B }, R { X, Y } }";
    assert_marks(
        "dead_row",
        "{ Go, Stop, #[fsm(internal)] Inside }",
        &[
            ("A, B", "A + Go if false => B;", "A"),
            ("A, B", "A + Go if on && !on => B;", "A"),
            ("A, B", "A + Go if on => B; A + Go if !on => B; A + Go;", "A"),
            ("A, B", "A + Inside => B;", "A"),
            ("A, B", "A + Go do { raise!(Inside); }; A + Inside => B;", ""),
            ("P { A }, B", "A + Go; P + Go => B;", "P"),
            ("P { A }, B", "A + Go if c(); P + Go => B;", ""),
            ("A, B", "A + after(1s) => B; A + after(2s) => B;", "A"),
            ("A, B", "A + after(1s) => B; A + after(delay()) => B;", ""),
            (
                "A, B",
                "#[fsm(timer = t)] A + after(1s) => B; A + after(2s) => B; A + Go do { cancel!(t); };",
                "",
            ),
            (regions, "A + Go => B; X + Go => Y; B + Stop if is_in!(X) => A;", "B"),
            ("A, B", "A + Go => B; A | B + Stop if is_in!(B) => A;", ""),
            ("A", "A + Go | Stop; _ + _;", ""),
            ("A, B", "B + Go if false => A;", ""),
            ("A, B", "A if c() do {}; A + Go => B;", ""),
        ],
    );
}

#[test]
fn a_state_that_a_claim_rules_out_is_meant_to_be_unreachable() {
    let table =
        "states { A, final Late } transitions { A + after(1s) => A; A + after(2s) => Late; }";
    assert_eq!(
        run(&format!("machine M {{ {table} }}")).0,
        ["unreachable_state Late", "dead_row A"]
    );
    assert!(run(&format!("machine M {{ {table} checks {{ never(Late); }} }}")).0.is_empty());
}

#[test]
fn racing_timers() {
    assert_marks(
        "racing_timers",
        "{ Go }",
        &[
            ("A, B", "A + every(1s) if c() do {}; A + every(1000ms) => B;", "A"),
            ("A, B", "A + after(t()) if c() do {}; A + after(t()) => B;", "A"),
            ("A, B", "A + every(1s) if c() do {}; else => B;", ""),
            ("A, B", "A + every(1s) do {}; A + every(1s) if c() => B;", ""),
            ("A, B", "A + every(1s) if c() do {}; A + every(2s) => B;", ""),
            ("A", "A + every(1s) if c() do {}; A + every(1s) if d() do {};", ""),
        ],
    );
}

#[test]
fn history_from_inside() {
    assert_marks(
        "history_from_inside",
        "{ Go }",
        &[
            ("P { A, B }", "A + Go => B; B + Go => history(P);", "B"),
            ("P { A, B }, C", "A + Go => B; B + Go => C; C + Go => deep_history(P);", ""),
            ("P { A, B }", "A + Go => B; P + Go => history(P);", ""),
        ],
    );
}

#[test]
fn one_mistake_gives_one_warning() {
    let shadowed = lints("", "A, final B, final C", "{ Go }", "A + Go => B; A + Go => C;");
    assert_eq!(shadowed, "shadowed_row A");
    assert_eq!(lints("", "A, final B", "{}", "A + done => B;"), "never_done done");
    assert_eq!(lints("", "A, Busy", "{ Go }", "A + Go => Bsuy;"), "error unknown");
}

#[test]
fn the_innermost_level_counts() {
    let run = |machine, parent, state| {
        let states = format!("A, {parent} P {{ {state} B }}");
        lints(machine, &states, "{ Go, Unused }", "A + Go => B;")
    };
    let allow = "#[fsm(allow(dead_end))]";
    let deny = "#[fsm(deny(all))]";
    assert_eq!(run("", "", ""), "dead_end B, unused_event Unused");
    assert_eq!(run(deny, "", ""), "error dead_end, error unused_event");
    assert_eq!(run(deny, allow, ""), "error unused_event");
    assert_eq!(run(allow, allow, deny), "unused_event Unused, error dead_end");
    assert_eq!(run("#[fsm(deny(all), allow(unused_event))]", "", ""), "error dead_end");
}

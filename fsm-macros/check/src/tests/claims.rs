use super::run;

/// The message of a claim that fails.
fn judge(states: &str, rows: &str, claim: &str) -> Option<String> {
    let (_, mut errors) = run(&format!(
        "machine M(on: bool) -> Result<(), E> {{ states {{ {states} }}
            events {{ Go, Key(u8), #[fsm(internal)] Tick }}
            transitions {{ {rows} }} checks {{ {claim}; }} }}"
    ));
    assert!(errors.iter().all(|message| message.contains("\nhelp: ")), "{rows}: {errors:?}");
    errors.pop()
}

/// Checks a claim against `(rows, whether it holds)`.
fn assert_verdicts(states: &str, claim: &str, cases: &[(&str, bool)]) {
    for (rows, holds) in cases {
        let failure = judge(states, rows, claim);
        assert_eq!(failure.is_none(), *holds, "{claim} with {rows}: {failure:?}");
    }
}

#[test]
fn a_plain_raise_always_runs() {
    let regions = "parallel P { L { A, B }, R { X, Y } }";
    let rows = |action: &str| format!("A + Go => B do {{ {action} }}; X + Tick => Y;");
    assert_verdicts(
        regions,
        "never(B, !Y)",
        &[
            (&rows("work(); raise!(Tick);"), true),
            (&rows("if c() { raise!(Tick); }"), false),
            (&rows("work()?; raise!(Tick);"), false),
            (&rows("ensure!(c()); raise!(Tick);"), false),
        ],
    );
}

#[test]
fn a_raise_in_a_closure_a_loop_or_a_macro_runs_any_number_of_times() {
    let rows = |action: &str| {
        format!("A + Go => B do {{ {action} }}; B + Tick => C; C + Tick => D; C + Key(_) => A;")
    };
    assert_verdicts(
        "A, B, C, D",
        "never(D)",
        &[
            (&rows("raise!(Tick);"), true),
            (&rows("if c() { raise!(Tick); }"), true),
            (&rows("let mut f = || raise!(Tick); f(); f();"), false),
            (&rows("twice!(raise!(Tick));"), false),
            (&rows("while c() { raise!(Tick); }"), false),
        ],
    );
}

#[test]
fn a_closure_may_raise_after_later_statements() {
    let rows = "A + Go => B do { let mut f = || raise!(Tick); raise!(Key(1)); f(); };
        B + Key(1) => C; C + Tick => D;";
    assert!(judge("A, B, C, D", rows, "never(D)").is_some());
}

#[test]
fn a_raised_payload_is_read_only_where_it_is_spelt_as_a_pattern() {
    let rows = |event: &str| {
        format!("A + Go => B do {{ raise!({event}); }}; B + Key(1 | 2) => A; B + Key(7) => A;")
    };
    assert_verdicts(
        "A, B",
        "never(B)",
        &[(&rows("Key(7)"), true), (&rows("Key(1 | 2)"), false), (&rows("Key(next())"), false)],
    );
}

#[test]
fn some_pairs_of_rows_cannot_both_fail() {
    assert_verdicts(
        "A { ready: bool = true }, B, C",
        "never(A)",
        &[
            ("A if c() => B; else => C;", true),
            ("A if c() => B; else if d() => C;", false),
            ("A if on => B; A if !on => C;", true),
            ("A if *ready => B; A if !*ready => C;", true),
            ("A if on => B; A if !*ready => C;", false),
            ("A if c() => B; A if !c() => C;", false),
            ("A if c()? => B; else => C;", false),
        ],
    );
}

#[test]
fn a_true_condition_keeps_its_target() {
    let rows = "_ if !is_in!(A) => Dead; _ if c() => Flee;  A + Go => Dead; Flee + Go => Dead;";
    assert!(judge("A, Dead, Flee", rows, "can_always_reach(Flee)").is_some());
}

#[test]
fn errors_and_inner_machines_may_go_every_way() {
    assert_verdicts(
        "A, B",
        "never(B)",
        &[
            ("A + Go do { work(); }; A + error(_) => B;", true),
            ("A + Go do { work() }; A + error(_) => B;", false),
            ("A + Go if c()?; A + error(Lost) => B;", false),
        ],
    );
    assert_verdicts("A { machine inner: Inner() }, B", "never(B)", &[("A + done => B;", false)]);
}

#[test]
fn an_outer_machine_may_pause_and_resume_this_one() {
    assert_verdicts("A { resume { raise!(Tick); } }, B", "never(B)", &[("A + Tick => B;", false)]);
    assert_verdicts("A { pause { raise!(Tick); } }, B", "never(B)", &[("A + Tick => B;", true)]);
    let states =
        "parallel P { L { Game { pause { raise!(Key(0)); } resume { raise!(Tick); } }, Menu },
        R { Loud, Muted } }";
    let rows =
        "Game + Go => push Menu; Menu + Go => pop; Muted + Tick => Loud; Loud + Key(0) => Muted;";
    assert_verdicts(states, "never(Menu, Loud)", &[(rows, true)]);
}

#[test]
fn a_deferred_internal_event_comes_back() {
    let rows = |defer: &str| {
        format!("A + Go do {{ raise!(Tick); }}; {defer} A + Key(_) => B; B + Tick => C;")
    };
    assert_verdicts(
        "A, B, C",
        "never(C)",
        &[(&rows(""), true), (&rows("A + Tick => defer;"), false)],
    );
}

#[test]
fn a_timer_that_code_changes_may_come_in_any_order() {
    let rows = "#[fsm(timer = t)] A + after(1s) => B; A + after(2s) => C;";
    assert_verdicts(
        "A, B, C",
        "never(C)",
        &[
            (rows, true),
            ("A + after(1s) do { raise!(Tick); }; A + Tick => B; A + after(2s) => C;", true),
            (&format!("{rows} A + Go do {{ restart!(t); }};"), false),
            (&format!("{rows} A + Go do {{ cancel!(t); }};"), false),
            ("A + after(1s) => push B; B + Go => pop; A + after(2s) => C;", false),
        ],
    );
}

#[test]
fn times_out() {
    assert_verdicts(
        "P { A, B }, Out",
        "times_out(P)",
        &[
            ("P + after(1s) => Out;", true),
            ("A + after(1s) => B; B + after(1s) => Out;", true),
            ("A + after(1s) => Out; A + Go => B;", false),
            ("A + every(1s) if c() do {}; else => Out;", true),
            ("A + every(1s) if c() => Out;", true),
            ("A + after(1s) if c() => Out;", false),
            ("A + after(1s) => A; A + after(2s) => Out;", false),
            ("A + after(limit()) => Out;", true),
            ("A if elapsed!() > 1s => Out;", true),
            ("A if c() => Out;", false),
            ("A + Go => Out;", false),
        ],
    );
}

#[test]
fn a_finished_machine_is_not_told_to_go_on() {
    let (states, rows) = ("A, B, final F", "A + Go => B; B + Go => A; B + Key(_) => F;");
    let message = judge(states, rows, "can_always_reach(A)").unwrap();
    assert!(message.ends_with("write `can_always_reach(A | F)`"), "{message}");
    assert_eq!(judge(states, rows, "can_always_reach(A | F)"), None);
}

#[test]
fn exhaustive_counts_the_rows_that_cannot_fail() {
    assert_verdicts(
        "A",
        "exhaustive",
        &[
            ("A + Go; A + Key(_);", true),
            ("A + Go if c(); A + Key(_);", false),
            ("A + Go if c(); else do {}; A + Key(_);", true),
            ("A + Go if on; A + Go if !on; A + Key(_);", true),
            ("A + Go; A + Key(on) if on; A + Key(_) if !on;", false),
        ],
    );
}

#[test]
fn exhaustive_names_every_state_that_falls_short() {
    let rows = "A + Go => B; B + Go => C; B + Key(_); C + Key(_) => A;";
    let message = judge("A, B, C", rows, "exhaustive").unwrap();
    assert!(message.contains("`A` may ignore `Key`\n  `C` may ignore `Go`\nhelp"), "{message}");
}

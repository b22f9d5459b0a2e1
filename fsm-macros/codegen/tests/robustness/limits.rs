//! Each limit, from both sides.

use super::messages;

/// Compiles on a stack smaller than the 8 MiB that rustc has.
fn compile(machine: String) -> Vec<String> {
    let thread = std::thread::Builder::new().stack_size(6 << 20);
    let running = thread.spawn(move || messages(&machine.parse().unwrap()));
    running.unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(machine: String, part: &str) {
    let start: String = machine.chars().take(120).collect();
    let found = compile(machine);
    assert!(matches!(&found[..], [only] if only.contains(part)), "{start}: {found:?}");
}

fn machine(states: &str, rows: &str) -> String {
    format!(
        "#[fsm(allow(all))] machine M {{ states {{ {states} }} events = u8; transitions {{ {rows} }} }}"
    )
}

fn list(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn states_nest_32_deep() {
    let nested =
        |depth| machine(&(list(depth, |n| format!("S{n} {{"), "") + &"}".repeat(depth)), "");
    assert!(compile(nested(32)).is_empty());
    assert_refused(nested(33), "at most 32 deep");
}

#[test]
fn brackets_nest_100_deep() {
    let nest =
        |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    let in_action = |depth| machine("A", &format!("A do {};", nest("{", "}", depth)));
    assert!(compile(in_action(98)).is_empty());
    assert_refused(in_action(99), "at most 100 deep");

    for (open, close) in [
        ("(", ")"),
        ("{", "}"),
        ("S { f: ", "}"),
        ("match x { _ => ", "}"),
        ("{ fn f() ", "}"),
        ("x as [u8; ", "]"),
    ] {
        let in_guard = |depth| {
            machine("A", &format!("A if {};", nest(open, close, depth).replace("() x", "() {}")))
        };
        assert!(compile(in_guard(50)).is_empty(), "{open}");
        for depth in [57, 66, 79, 97] {
            compile(in_guard(depth));
        }
    }
}

/// Each is read as far as the limit lets it, which is where the stack is deepest.
#[test]
fn chains_are_refused_before_the_stack_ends() {
    let expressions = [
        ("!", ""),
        ("&", ""),
        ("|| ", ""),
        ("|a, b| ", ""),
        ("x = ", ""),
        ("x + ", ""),
        (".. ", ""),
        ("return ", ""),
        ("break 'a ", ""),
        ("#[a] -", ""),
        ("if x {} else ", ""),
        ("if ", " {}"),
        ("match ", " {}"),
        ("let y = ", ""),
        ("", ".f()"),
        ("", "()"),
        ("", " as u8"),
    ];
    let types = [
        ("&", ""),
        ("*const ", ""),
        ("&'a ", ""),
        ("fn() -> ", ""),
        ("V<A, ", ">"),
        ("<", " as T>::U"),
        ("dyn Fn() -> ", ""),
    ];
    let patterns = [("&", ""), ("a @ ", "")];
    type Site = fn(String) -> String;
    let sites: [(&[_], Site); 7] = [
        (&expressions, |code| machine("A", &format!("A if {code};"))),
        (&expressions[..1], |code| machine(&format!("#[doc = {code}] A"), "")),
        (&types, |ty| machine(&format!("A {{ f: {ty} = 0 }}"), "")),
        (&types[2..3], |ty| format!("machine M(n: {ty}) {{ states {{ A }} transitions {{}} }}")),
        (&types[2..3], |ty| {
            format!("machine M where A: B, {ty}: C {{ states {{ A }} transitions {{}} }}")
        }),
        (&types[2..3], |ty| {
            format!("machine M {{ states {{ A }} events {{ E({ty}) }} transitions {{}} }}")
        }),
        (&patterns, |pattern| machine("A", &format!("A + {pattern};"))),
    ];
    for (chains, site) in sites {
        for (before, after) in chains {
            let chain =
                |length| site(format!("{}x{}", before.repeat(length), after.repeat(length)));
            for length in [57, 66, 79, 99, 133, 199, 399] {
                compile(chain(length));
            }
            assert_refused(chain(1_000), "too many operators");
        }
    }
}

#[test]
fn long_lists_are_not_deep() {
    let alternatives = list(2_000, |n| format!("{n}..={n}"), " | ");
    let sum = "1 + ".repeat(2_000);
    let states = format!(
        "{} A {{ all: [i32; 2000] = [{}], enter {{ {sum} 1; }} }}",
        "/// Docs.\n".repeat(2_000),
        "-1, ".repeat(2_000)
    );
    let rows = format!("A + {alternatives} if matches!(x, {alternatives});");
    assert_eq!(compile(machine(&states, &rows)), [""; 0]);
}

#[test]
fn sizes_are_limited() {
    let names = |count, separator| list(count, |n| format!("S{n}"), separator);
    assert_refused(machine(&names(20_001, ","), ""), "at most 20000 states");

    let fields = list(1_001, |n| format!("f{n}: u8 = 0"), ",");
    assert_refused(machine(&format!("A {{ {fields} }}"), ""), "at most 1000 fields");

    let params = list(101, |n| format!("p{n}: u8"), ",");
    assert_refused(
        format!("machine M({params}) {{ states {{ A }} transitions {{}} }}"),
        "at most 100 parameters",
    );

    let rows = format!("{} + 0;", names(1_000, "|")).repeat(101);
    assert_refused(machine(&names(1_000, ","), &rows), "at most 100000 rows");
}

#[test]
fn what_multiplies_is_limited() {
    let (states, sources) =
        (list(1_000, |n| format!("S{n}"), ","), list(1_000, |n| format!("S{n}"), "|"));
    let fields = list(1_000, |n| format!("f{n}: u8 = 0"), ",");
    for (states, rows) in [
        (format!("{states}, Big {{ {fields} }}"), format!("{sources} + 0 => Big;").repeat(3)),
        (states.clone(), format!("{sources} + 0 do {{ {} }};", "f();".repeat(500))),
        (format!("parallel P {{ {states} }}, Out"), format!("{sources} + 0 => Out;")),
        (format!("{states}, A"), format!("{sources} + 0 => A;") + &"A + after(1s);".repeat(600)),
    ] {
        assert_refused(machine(&states, &rows), "too large");
    }
}

#[test]
fn errors_stop_at_100() {
    let rows = list(500, |n| format!("A + 0 => Missing{n};"), "");
    assert_eq!(compile(machine("A", &rows)).len(), 100);
}

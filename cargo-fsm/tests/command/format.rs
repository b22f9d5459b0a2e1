use proc_macro2::{Spacing, TokenStream, TokenTree};

use crate::invariants::format_and_check;
use crate::project::Project;

const UNTIDY: &str = include_str!("../samples/untidy.rs");
const TIDY: &str = include_str!("../samples/tidy.rs");
const LAMP: &str = "fsm! { machine Lamp { states{Off,On} events{Up} transitions{Off+Up=>On do{a(1,2)};On+Up=>Off;} } }\n";
const TIDY_LAMP: &str = "fsm! {
    machine Lamp {
        states { Off, On }
        events { Up }
        transitions {
            Off + Up => On do { a(1, 2) };
            On  + Up => Off;
        }
    }
}
";

#[test]
fn the_whole_language_is_formatted_and_nothing_else() {
    let project = Project::with(UNTIDY);
    let check = project.run("fmt --check");
    assert_eq!(check.code, Some(1));
    assert!(check.out.starts_with("--- src/lib.rs\n"), "{check:?}");
    assert_eq!(project.read("src/lib.rs"), UNTIDY);

    assert_eq!(project.run("fmt").code, Some(0));
    assert_eq!(project.read("src/lib.rs"), TIDY);
    let check = project.run("fmt --check");
    assert_eq!((check.code, &*check.out), (Some(0), ""));
}

#[test]
fn an_else_is_aligned_with_the_row_that_it_continues_or_with_no_other() {
    let tidy = "fsm! {
    machine Client {
        states { Idle, Asking, Waiting }
        events { Go, Stop }
        transitions {
            Idle + Go if settings.allows_asking_again() && link.is_up() && attempts.remain()
                => Asking do { link.ask(); };
            else if link.is_up() => Waiting;
            else                 => Idle;
            Asking + after(settings.patience) => Waiting;

            Idle + Stop => Idle do { link.forget_everything_that_it_has_ever_heard(); };
            Waiting + Stop if link.is_down_now() => Idle;
            else                                 => Asking;
        }
    }
}
";
    let project = Project::with(&tidy.replace("  =>", "=>").replace("Stop if", "Stop  if"));
    assert_eq!(project.run("fmt").code, Some(0));
    assert_eq!(project.read("src/lib.rs"), tidy);
}

#[test]
fn any_spacing_and_any_comments_keep_the_tokens_and_the_comments() {
    let mut random = fastrand::Rng::with_seed(1);
    let texts: Vec<_> = (0..30).map(|round| scatter(TIDY, round % 6 * 2, &mut random)).collect();
    for (text, formatted) in texts.iter().zip(format_and_check(&texts)) {
        assert_eq!(formatted.mistakes, [], "{text}");
        assert_ne!(formatted.text, *text);
    }
}

#[test]
fn a_damaged_machine_is_left_or_formatted_soundly() {
    let mut random = fastrand::Rng::with_seed(2);
    let words: Vec<_> = TIDY.split(' ').collect();
    let damage = |_| {
        let (mut words, position) = (words.clone(), random.usize(..words.len()));
        words[position] = words[random.usize(..words.len())];
        words.join(" ")
    };
    let formatted = format_and_check(&(0..60).map(damage).collect::<Vec<_>>());
    let refused = formatted.iter().filter(|file| !file.mistakes.is_empty()).count();
    assert!((10..50).contains(&refused), "{refused}");
}

/// Puts white space, and in so many of a hundred places a comment, between the tokens.
fn scatter(text: &str, comments: u8, random: &mut fastrand::Rng) -> String {
    let (mut ends, mut waiting) = (Vec::new(), vec![text.parse::<TokenStream>().unwrap()]);
    while let Some(tokens) = waiting.pop() {
        for token in
            tokens.into_iter().filter(|token| !text[token.span().byte_range()].starts_with("//"))
        {
            let bytes = token.span().byte_range();
            match token {
                TokenTree::Punct(sign) if sign.spacing() == Spacing::Joint => {}
                TokenTree::Group(group) => {
                    ends.extend([bytes.start + 1, bytes.end]);
                    waiting.push(group.stream());
                }
                _ => ends.push(bytes.end),
            }
        }
    }
    ends.sort_unstable();
    let mut scattered = text.to_owned();
    for (number, &end) in ends.iter().enumerate().rev() {
        let filler = match (random.u8(..100) < comments, random.u8(..12)) {
            (true, 0..6) => format!(" // é{number}\n"),
            (true, 6..9) => format!(" /* {number} /* in */ */"),
            (true, _) => format!("\n/* {number}\n   more */\n"),
            (false, choice) => {
                ["\n", "\t ", "\n\n  "].get(usize::from(choice)).unwrap_or(&"").to_string()
            }
        };
        scattered.insert_str(end, &filler);
    }
    scattered
}

#[test]
fn the_options_of_rustfmt_apply() {
    let project = Project::with(LAMP);
    project.write("rustfmt.toml", "hard_tabs = true\nmax_width = 36\n");
    assert_eq!(project.run("fmt").code, Some(0));
    let rows = "\t\t\tOff + Up => On do {\n\t\t\t\ta(1, 2)\n\t\t\t};\n\t\t\tOn + Up => Off;\n";
    assert!(project.read("src/lib.rs").contains(rows), "{}", project.read("src/lib.rs"));

    project.write("src/.rustfmt.toml", "tab_spaces = 2\n");
    assert_eq!(project.pipe("fmt --stdin src/new.rs", LAMP).out, TIDY_LAMP.replace("    ", "  "));
}

#[test]
fn a_file_has_the_edition_of_its_own_package() {
    let project = Project::empty();
    project.write("old/Cargo.toml", "[package]\nname = 'old'\nedition = '2021'\n[workspace]\n");
    project.write("old/src/lib.rs", LAMP.replace("a(", "gen("));
    assert_eq!(project.run("fmt old/src/lib.rs").code, Some(0));
    assert_eq!(project.read("old/src/lib.rs"), TIDY_LAMP.replace("a(", "gen("));
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::with(&windows(UNTIDY));
    assert_eq!(project.run("fmt").code, Some(0));
    assert_eq!(project.read("src/lib.rs"), windows(TIDY));
}

#[test]
fn a_machine_with_a_mistake_is_reported_and_left() {
    let mistakes = [
        ("=>On", "->On", "a row's arrow is `=>`"),
        ("=>On", "=>Onn", "unknown state"),
        ("a(1,2)", "let = 1;", ""),
    ];
    for (right, wrong, message) in mistakes {
        let broken = LAMP.replace(right, wrong);
        let project = Project::with(&format!("\n{broken}{LAMP}"));
        let output = project.run("fmt");
        assert_eq!(output.code, Some(1));
        assert!(
            output.err.starts_with("error: src/lib.rs:2:") && output.err.contains(message),
            "{output:?}"
        );
        assert_eq!(project.read("src/lib.rs"), format!("\n{broken}{TIDY_LAMP}"));
    }
}

#[test]
fn what_cfg_switches_off_is_no_mistake() {
    let states = "#[cfg(a)] Off, #[cfg(b)] Off, #[cfg(any(a, b))] On";
    let either = LAMP.replace("Off,On", states);
    let never = LAMP.replace("machine", "#[cfg(doc)] machine").replace("=>On", "=>Nowhere");
    let project = Project::with(&format!("{never}{either}"));
    let output = project.run("fmt");
    assert_eq!((output.code, &*output.err), (Some(0), ""));
    let text = project.read("src/lib.rs");
    assert!(text.starts_with(&never) && text.contains("On  + Up => Off;"), "{text}");
}

#[test]
fn the_workspace_is_the_modules_of_its_targets() {
    let project = Project::with(
        "mod a; mod inline { mod c; } #[path = \"../d.rs\"] mod d; include!(\"e.rs\");",
    );
    let modules = ["src/a/b.rs", "src/inline/c/mod.rs", "d.rs", "src/e.rs", "tests/f.rs"];
    project.write("src/a.rs", "mod b;");
    modules.iter().chain(&["tests/ui/not_a_module.rs"]).for_each(|file| project.write(file, LAMP));
    assert_eq!(project.run("fmt").code, Some(0));
    modules.iter().for_each(|file| assert_eq!(project.read(file), TIDY_LAMP, "{file}"));
    assert_eq!(project.read("tests/ui/not_a_module.rs"), LAMP);
}

#[test]
fn an_editor_gets_rustfmt_too_and_a_stable_result() {
    let project = Project::empty();
    let output = project.pipe("fmt --stdin --rustfmt", &format!("fn  f( ) {{ }}\n{LAMP}"));
    assert_eq!(output.out, format!("fn f() {{}}\n{TIDY_LAMP}"));
    let once = project.pipe("fmt --stdin --rustfmt", UNTIDY).out;
    assert_eq!(project.pipe("fmt --stdin --rustfmt", &once).out, once);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_link_and_its_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::with(LAMP);
    let file = project.path("src/lib.rs");
    symlink(&file, project.path("link.rs")).unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(project.run("fmt link.rs").err.contains("read-only"));

    fs::set_permissions(&file, PermissionsExt::from_mode(0o750)).unwrap();
    assert_eq!(project.run("fmt link.rs").code, Some(0));
    assert_eq!(project.read("src/lib.rs"), TIDY_LAMP);
    assert!(project.path("link.rs").is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
}

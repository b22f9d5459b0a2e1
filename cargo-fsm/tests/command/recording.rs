use cargo_fsm::recording::{Recording, RecordingFile};
use cargo_fsm::step::Outcome;

use crate::project::Project;

/// What the sample game wrote in format 1.
pub const GAME: &str = include_str!("../samples/game.jsonl");

fn read(bytes: &[u8]) -> anyhow::Result<Recording> {
    let mut recording = Recording::default();
    recording.extend(bytes).map(|()| recording)
}

/// Looks at all of a recording, and counts its steps.
fn count_steps(recording: &Recording) -> usize {
    let steps = recording.agents.iter().map(|agent| {
        assert_eq!(recording.timeline(agent).steps, agent.step_count());
        (0..).map_while(|step| recording.explain(agent, step)).count()
    });
    steps.sum()
}

#[test]
fn a_recording_opens_up_to_any_cut() {
    for cut in (0..GAME.len()).step_by(7) {
        let (before, after) = GAME.as_bytes().split_at(cut);
        let mut recording = read(before).unwrap();
        let whole_lines = GAME[..cut].rsplit_once('\n').map_or("", |(whole, _)| whole);
        assert_eq!(count_steps(&recording), whole_lines.matches("{\"step\"").count());
        assert_eq!(recording.is_cut_short(), cut > 0 && !before.ends_with(b"\n"));

        recording.extend(after).unwrap();
        assert_eq!(
            (count_steps(&recording), recording.damaged_lines),
            (GAME.matches("{\"step\"").count(), 0)
        );
    }
}

#[test]
fn damage_loses_only_the_lines_that_depend_on_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let all = GAME.matches("{\"step\"").count();
    let mut whole = 0;
    for _ in 0..300 {
        let mut bytes = GAME.as_bytes().to_vec();
        bytes[random.usize(40..GAME.len() - 1)] = *random.choice(b"0179[]{}\"\n,x").unwrap();
        let recording = read(&bytes).unwrap();
        let steps = count_steps(&recording);
        assert!(steps == all || recording.damaged_lines > 0);
        whole += usize::from(steps + 2 >= all);
    }
    assert!(whole > 150, "{whole}");
}

#[test]
fn another_kind_of_file_or_a_later_format_is_refused() {
    assert!(read(b"\x7fELF").unwrap_err().to_string().contains("not a recording"));
    assert!(read(b"{\"process\":[7,2]}\n").unwrap_err().to_string().contains("format 2"));
    let output = Project::with("").run("view Cargo.toml");
    assert_eq!(
        output.err,
        "error: cannot read Cargo.toml: it is not a recording of `cargo fsm record`\n"
    );
}

#[test]
fn windows_line_ends_do_not_matter() {
    let recording = read(GAME.replace('\n', "\r\n").as_bytes()).unwrap();
    let captain = recording.agents.iter().find(|agent| agent.name == "captain").unwrap();
    assert_eq!(recording.explain(captain, 1).unwrap().outcome, Outcome::Refused);
}

#[test]
fn a_file_is_followed_as_it_grows_and_when_it_is_replaced() {
    let project = Project::empty();
    project.write("run", &GAME[..GAME.len() - 5]);
    let mut file = RecordingFile::open(project.path("run")).unwrap();
    assert_eq!(file.warning().as_deref(), Some("The recording was cut short."));

    project.write("run", GAME);
    file.follow().unwrap();
    assert_eq!((file.warning(), file.generation), (None, 0));

    project.write("run", format!("{{\"process\":[1,1]}}\n{GAME}{{\"full\":[1]}}\n"));
    file.follow().unwrap();
    assert_eq!(file.generation, 1);
    assert_eq!(count_steps(&file.recording), GAME.matches("{\"step\"").count());
    assert_eq!(file.warning().as_deref(), Some("The recording ends at its limit of 512 MiB."));
}

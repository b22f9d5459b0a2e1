//! A small stealth scene: steal the silver, and keep out of the butler's sight.

mod scene;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Parser;

use crate::scene::Scene;

/// Steal the silver, and keep out of the butler's sight. Every agent is an fsm! machine.
#[derive(Parser)]
#[command(name = "stealth")]
struct Args {
    /// Print the transitions in simulated time and end, as without a terminal
    #[arg(long)]
    headless: bool,
    /// One seed gives one story
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// End after this much of the scene's time [default: 600 when headless, else never]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
}

const HEADLESS_LENGTH: Duration = Duration::from_secs(600);

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let scene = Scene::new(args.seed);
    let result = if args.headless || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        let length = args.seconds.unwrap_or(HEADLESS_LENGTH);
        tell(scene, length, &mut io::stdout().lock())
    } else {
        let length = args.seconds.unwrap_or(Duration::MAX);
        // `run` restores the terminal afterwards, and on a panic.
        ratatui::run(|screen| terminal::play(scene, length, screen))
    };
    match result {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

/// Lets the scene play itself, and writes a line for each transition.
fn tell(mut scene: Scene, length: Duration, out: &mut impl Write) -> io::Result<()> {
    while scene.world.now + Scene::TICK <= length {
        for transition in scene.tick(None) {
            writeln!(out, "{transition}")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn story(seed: u64) -> String {
        let mut out = Vec::new();
        tell(Scene::new(seed), Duration::from_secs(60), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn one_seed_gives_one_story() {
        let first = story(7);
        assert!(first.contains("   2.000 s  butler      Idle -> Patrolling\n"));
        assert_eq!(first, story(7));
        assert_ne!(first, story(8));
    }

    #[test]
    fn a_length_that_is_no_time_is_refused() {
        for bad in ["-1", "NaN", "inf", "soon"] {
            assert!(Args::try_parse_from(["stealth", "--seconds", bad]).is_err());
        }
    }
}

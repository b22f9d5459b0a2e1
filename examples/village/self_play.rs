//! `--frames` and `--screenshot`: the game plays itself, and keeps nothing.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use examples::village::{Act, Aim, Figure, Kind, Subject, Tour, Village, cell_of};
use glam::{Vec2, Vec3};
use macroquad::prelude::{get_screen_data, next_frame};

use crate::game::Game;
use crate::options::Options;

const FRAME: Duration = Duration::from_millis(33);
const DEFAULT_FRAMES: u32 = 60;
/// When a player who was given a place to stand puts down a torch.
const TORCH_FRAME: u32 = 5;
/// In a village that has just been founded, everybody stands still.
const HEAD_START: Duration = Duration::from_secs(25);

pub async fn run(options: &Options) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut session = options.open_scratch_world(folder.path())?;
    session.village.update(HEAD_START, Default::default());
    let mut tour = Tour::new(&mut session.village);
    let mut game = Game::new(session, options)?;

    let frames = options.frames.unwrap_or(DEFAULT_FRAMES);
    for frame in 0..frames {
        if frame > 0 {
            next_frame().await;
        }
        match options.at {
            Some(_) => stand_still(&mut game.session.village, frame),
            None => tour.update(FRAME, &mut game.session.village),
        }
        game.view.follow(&game.session.village);
        // Counted from the end, so that the last frame has a fresh choice.
        if frame == 0 || (frames - frame) % 90 == 1 {
            game.subject = most_interesting(&game).unwrap_or(Subject::Player);
        }
        game.draw();
    }
    if let Some(path) = &options.screenshot {
        save_screenshot(path).with_context(|| path.display().to_string())?;
    }
    let agents = game.session.village.figures().count();
    println!("played {frames} frames with {agents} agents");
    Ok(())
}

fn stand_still(village: &mut Village, frame: u32) {
    village.update(FRAME, Default::default());
    if frame == TORCH_FRAME {
        let ahead = village.player().position() + village.player().gaze * 3.0;
        village.act(Act::Place(cell_of(ahead), village.blocks().torch));
    }
}

/// A villager in plain sight, near the middle of the picture and, if possible, on an errand.
fn most_interesting(game: &Game) -> Option<Subject> {
    let (village, view) = (&game.session.village, &game.view);
    let towards = |figure: &Figure| figure.position + Vec3::Y - view.position;
    let dullness = |figure: &Figure| {
        let angle = towards(figure).angle_between(view.direction_through(Vec2::new(0.0, 0.35)));
        angle + if matches!(figure.state, "Foraging" | "GoingToBed") { 0.0 } else { 0.4 }
    };
    let is_seen =
        |figure: &Figure| village.aim(view.position, towards(figure)) == Some(Aim::Agent(*figure));
    let mut villagers: Vec<_> =
        village.figures().filter(|figure| figure.who.kind == Kind::Villager).collect();
    villagers.sort_by(|a, b| dullness(a).total_cmp(&dullness(b)));
    Some(Subject::Agent(villagers.into_iter().find(is_seen)?.who))
}

fn save_screenshot(path: &Path) -> Result<()> {
    let screen = get_screen_data();
    let (width, height) = (screen.width.into(), screen.height.into());
    // OpenGL has the lowest row first, and an alpha that means nothing.
    let rows = screen.get_image_data().chunks(screen.width()).rev();
    let pixels: Vec<u8> = rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut png = png::Encoder::new(std::fs::File::create(path)?, width, height);
    png.set_color(png::ColorType::Rgb);
    let mut writer = png.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

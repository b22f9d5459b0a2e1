//! The state of the window, and its loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use examples::village::{Aim, Session, Subject, Village};
use macroquad::prelude::{
    KeyCode, get_frame_time, get_time, is_key_pressed, is_quit_requested, next_frame, prevent_quit,
};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::options::Options;
use crate::panels::{self, Pen};
use crate::scene::Scene;
use crate::view::View;

/// After a longer frame, the village falls behind the clock rather than leap.
const LONGEST_FRAME: f32 = 0.25;
/// How many sections are meshed in a frame at most.
const MESHES_IN_A_FRAME: usize = 96;
/// A day lasts twelve minutes.
const SECONDS_IN_AN_HOUR: f32 = 30.0;
const FIRST_HOUR: f32 = 8.0;

pub struct Game {
    pub session: Session,
    pub scene: Scene,
    pub view: View,
    /// What is under the crosshair or the pointer.
    pub aim: Option<Aim>,
    /// What the inspector shows: the last thing with a machine that was pointed at.
    pub subject: Subject,
    pub is_paused: bool,
    /// How far the sun is ahead of the village's own clock.
    pub hours_ahead: f32,
    /// Whether the mouse turns the view. If not, it is a pointer.
    pub has_mouse: bool,
    pub shows_help: bool,
    /// The position in the hotbar of the block to place.
    pub held: usize,
    /// A message, and when it came.
    pub news: Option<(String, f64)>,
    pen: Pen,
}

impl Game {
    pub fn new(mut session: Session, options: &Options) -> Result<Self> {
        session.wait_for_chunks()?;
        session.village.world_mut().set_lit(true);
        let mut view = View::new(session.village.player(), session.view_radius);
        if options.at.is_none() {
            view.rise();
        }
        let mut scene = Scene::new()?;
        scene.land.remesh(&mut session.village, view.position, usize::MAX);
        Ok(Self {
            scene,
            view,
            aim: None,
            subject: Subject::Player,
            is_paused: false,
            hours_ahead: options.hour.map_or(0.0, |hour| hour - hour_of(&session.village)),
            has_mouse: false,
            shows_help: false,
            held: 0,
            news: None,
            pen: Pen::new()?,
            session,
        })
    }

    /// Runs until the player quits, in any way, and then saves.
    pub async fn play(mut self) -> Result<()> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, is_interrupted.clone())?;
        }
        prevent_quit();
        self.shows_help = true;
        while !(is_quit_requested()
            || is_key_pressed(KeyCode::F10)
            || is_interrupted.load(Ordering::Relaxed))
        {
            let dt = Duration::from_secs_f32(get_frame_time().clamp(0.0, LONGEST_FRAME));
            self.take_input(dt);
            self.draw();
            next_frame().await;
        }
        self.session.save()
    }

    pub fn draw(&mut self) {
        let trouble = self.session.stream().err().map(|error| format!("{error:#}"));
        let village = &mut self.session.village;
        if let Some(news) = trouble.or(village.take_news()) {
            self.news = Some((news, get_time()));
        }
        self.view.follow(village);
        self.scene.land.remesh(village, self.view.position, MESHES_IN_A_FRAME);
        let report = village.inspect(self.subject).or_else(|| village.inspect(Subject::Player));
        let report = report.expect("the player is always there");
        let hour = hour_of(village) + self.hours_ahead;
        self.scene.draw(village, &self.view, self.aim, hour, (self.subject, &report));
        panels::draw(&self.pen, self, &report);
    }
}

fn hour_of(village: &Village) -> f32 {
    (FIRST_HOUR + village.world().time().as_secs_f32() / SECONDS_IN_AN_HOUR) % 24.0
}

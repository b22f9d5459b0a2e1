//! A living village among blocks: `cargo run --release --features window --example village`.
//!
//! The simulation is in `src/village/`, and needs no window. These files draw it and pass it the
//! keys. `docs/village.md` is the guide to both.

mod game;
mod input;
mod options;
mod palette;
mod panels;
mod scene;
mod self_play;
mod view;

use std::{panic, process};

use anyhow::Result;
use clap::Parser;
use macroquad::conf::Conf;
use macroquad::miniquad;

use crate::game::Game;
use crate::options::Options;

fn main() {
    let options = Options::parse();
    // Without a display, the window library panics.
    panic::set_hook(Box::new(|cause| {
        let cause = cause.payload_as_str().unwrap_or_default();
        eprintln!("error: there is no display with OpenGL to open a window on ({cause})");
        eprintln!("On a server, put `xvfb-run` before the command.");
        process::exit(1);
    }));
    macroquad::Window::from_config(window(), async move {
        drop(panic::take_hook());
        if let Err(error) = run(options).await {
            eprintln!("error: {error:#}");
            process::exit(1);
        }
    });
}

async fn run(options: Options) -> Result<()> {
    if options.plays_itself() {
        return self_play::run(&options).await;
    }
    let (session, path) = options.open_world()?;
    Game::new(session, &options)?.play().await?;
    println!("saved the village in {}", path.display());
    Ok(())
}

fn window() -> Conf {
    Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_title: "Village".into(),
            window_width: 1280,
            window_height: 720,
            sample_count: 4,
            high_dpi: true,
            ..Default::default()
        },
        draw_call_vertex_capacity: 4 * (scene::QUADS_IN_A_MESH + 1),
        draw_call_index_capacity: 6 * (scene::QUADS_IN_A_MESH + 1),
        ..Default::default()
    }
}

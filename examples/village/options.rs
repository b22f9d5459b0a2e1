//! The command line, and the world that it names.

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::Parser;
use examples::village::{Population, Session};
use voxel::terrain::Seed;
use voxel::{Bounds, IVec3, ivec3};

const DEFAULT_WORLD: &str = "village.world";

/// A living village among blocks, in which every agent is a state machine.
#[derive(Parser)]
pub struct Options {
    /// A saved world, which is created if need be; or a Minecraft region (.mca, or a folder of them)
    /// or a .vox model, which is imported and left as it is [default: village.world]
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The seed of a new world [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Plays itself for so many frames in a scratch world, and exits [default with --screenshot: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Plays itself, and saves the last frame
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// The time of day to start at, from 0 to 24 [default: the world's own, which starts at 8]
    #[arg(long, value_parser = parse_hour)]
    pub hour: Option<f32>,
    /// Where the player starts: x, y and z, or `cave`
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub at: Option<Start>,
    /// How far one can see, in chunks of 16 blocks
    #[arg(long, value_name = "CHUNKS", default_value_t = 8, value_parser = clap::value_parser!(u8).range(2..=24))]
    view: u8,
}

/// A place for the player.
#[derive(Clone, Copy)]
pub enum Start {
    Cave,
    Cell(IVec3),
}

impl FromStr for Start {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<i32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, z]) if Bounds::WORLD.contains(ivec3(x, y, z)) => {
                Ok(Self::Cell(ivec3(x, y, z)))
            }
            _ if text == "cave" => Ok(Self::Cave),
            _ => Err("give a block of the world, such as 10,70,-5, or the word `cave`"),
        }
    }
}

fn parse_hour(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|hour| (0.0..=24.0).contains(hour)).ok_or("give a number from 0 to 24")
}

impl Options {
    pub fn plays_itself(&self) -> bool {
        self.frames.is_some() || self.screenshot.is_some()
    }

    /// The world to play in, and the file that it is saved in.
    pub fn open_world(&self) -> Result<(Session, PathBuf)> {
        let mut path = self.world.clone().unwrap_or(DEFAULT_WORLD.into());
        if is_foreign(&path) {
            let saved = name_for_import(&path)?;
            if !saved.exists() {
                import(&path, &saved)?;
            }
            path = saved;
        }
        let session = self.open(&path).with_context(|| path.display().to_string())?;
        Ok((session, path))
    }

    /// A new world in a folder, or a copy there of the one that was named.
    pub fn open_scratch_world(&self, folder: &Path) -> Result<Session> {
        let path = folder.join(DEFAULT_WORLD);
        let Some(source) = &self.world else {
            return self.open(&path);
        };
        let named = || source.display().to_string();
        if is_foreign(source) {
            import(source, &path)?;
        } else {
            // Not `fs::copy`, whose copy of a read-only file is read-only.
            fs::write(&path, fs::read(source).with_context(named)?)?;
        }
        self.open(&path).with_context(named)
    }

    fn open(&self, path: &Path) -> Result<Session> {
        let mut session = Session::open(path, self.seed, Population::default())?;
        session.view_radius = self.view;
        match self.at {
            Some(Start::Cell(cell)) => session.send_player_to(cell)?,
            Some(Start::Cave) => {
                let cave = session.village.hamlets()[0].cave;
                session.send_player_to(cave.context("this village was founded without a cave")?)?;
            }
            None => {}
        }
        Ok(session)
    }
}

fn import(source: &Path, path: &Path) -> Result<()> {
    Session::import(source, path)?.unread_lines().for_each(|line| eprintln!("left out {line}"));
    Ok(())
}

fn is_foreign(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_dir() || extension == "mca" || extension == "vox"
}

/// Every Minecraft world has an `r.0.0.mca`, so the name also has a number made from the whole path.
fn name_for_import(source: &Path) -> Result<PathBuf> {
    let source = fs::canonicalize(source).with_context(|| source.display().to_string())?;
    let number = (Seed::new(0).named(&source.to_string_lossy()).roll() * 1e7) as u32;
    let stem = source.file_stem().unwrap_or_default().display();
    Ok(format!("{stem}-{number:07}.world").into())
}

//! The `voxel` command: looks into, makes and edits block worlds.

mod edit;
mod get;
mod import;
mod inspect;
mod map;
mod report;
mod source;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use voxel::terrain::Meadow;
use voxel::{Bounds, Registry, ivec3};

use report::Report;
use source::Source;

/// Looks into, makes and edits block worlds.
///
/// A SOURCE is a saved world, a Minecraft Java region (.mca, 1.13 or later), a folder of regions or
/// a MagicaVoxel model (.vox). Coordinates count blocks, may be negative, and have Y up.
#[derive(Parser)]
#[command(name = "voxel", version)]
enum Command {
    /// Counts the chunks, blocks and tile entities
    Stats {
        source: PathBuf,
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints the block at a position
    #[command(allow_negative_numbers = true)]
    Get {
        source: PathBuf,
        x: i32,
        y: i32,
        z: i32,
        /// Prints the sky light and the block light there, each from 0 to 15
        #[arg(long)]
        light: bool,
    },
    /// Draws the world from above, with north (-Z) at the top
    Map {
        source: PathBuf,
        #[arg(value_name = "OUT.png")]
        out: PathBuf,
    },
    /// Makes terrain around the origin, wherever the world has no chunk yet
    #[command(allow_negative_numbers = true)]
    Generate {
        world: PathBuf,
        /// Chooses the terrain [default: the world's own, or 0]
        #[arg(long, value_parser = parse_seed)]
        seed: Option<u64>,
        /// Chunks of 16 blocks on each side of the middle one
        #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(i32).range(0..=512))]
        radius: i32,
    },
    /// Adds regions, folders of regions and models to a world
    Import {
        world: PathBuf,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Fills a box, both corners included
    #[command(allow_negative_numbers = true)]
    Fill {
        world: PathBuf,
        x0: i32,
        y0: i32,
        z0: i32,
        x1: i32,
        y1: i32,
        z1: i32,
        /// Such as air, stone or 'minecraft:oak_log[axis=y]'
        block: String,
    },
    /// Reads a whole world, and fails on any damage
    Check { world: PathBuf },
}

fn main() -> ExitCode {
    report::print(run(Command::parse()))
}

/// Does the work, and returns what to print.
fn run(command: Command) -> Result<Report> {
    let registry = Registry::new();
    // Every command needs it: its blocks are in generated worlds, and this gives them their colours.
    let meadow = Meadow::new(&registry)?;
    match command {
        Command::Stats { source, json } => inspect::stats(&Source::open(&source)?, &registry, json),
        Command::Get { source, x, y, z, light: true } => {
            get::light(&Source::open(&source)?, registry, ivec3(x, y, z)).map(Report::from)
        }
        Command::Get { source, x, y, z, light: false } => {
            get::block(&Source::open(&source)?, &registry, ivec3(x, y, z)).map(Report::from)
        }
        Command::Map { source, out } => map::draw(&Source::open(&source)?, &registry, &out),
        Command::Check { world } => inspect::check(&world).map(Report::from),
        Command::Generate { world, seed, radius } => {
            edit::generate(&world, &registry, meadow, seed, radius).map(Report::from)
        }
        Command::Import { world, files } => import::import(&world, registry.into(), &files),
        Command::Fill { world, x0, y0, z0, x1, y1, z1, block } => {
            edit::fill(&world, registry.into(), Bounds::new([x0, y0, z0], [x1, y1, z1]), &block)
                .map(Report::from)
        }
    }
}

/// Minecraft's seeds are signed, so negative ones are taken too.
fn parse_seed(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.parse().or_else(|_| text.parse().map(i64::cast_unsigned))
}

/// A bar that shows only on a terminal, and goes when it is dropped.
fn progress(len: usize, unit: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    ProgressBar::new(len as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

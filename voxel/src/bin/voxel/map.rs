//! `map`: the world from above.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use voxel::glam::{IVec2, Vec3, ivec2};
use voxel::{Chunk, Registry, Shape, ivec3};

use crate::source::{Source, named};

/// A larger world is scaled down until it fits.
const MAX_SIDE: i32 = 8192;

/// What shows of one column of blocks. Where nothing does, its alpha is zero.
#[derive(Clone, Copy, Default)]
struct Top {
    colour: [u8; 4],
    height: i16,
}

pub fn draw(source: &Source, registry: &Registry, out: &Path) -> Result<String> {
    // With the arguments swapped or repeated, `out` is somebody's world.
    let mut start = Vec::new();
    if out.is_file() {
        File::open(out)
            .and_then(|file| file.take(4).read_to_end(&mut start))
            .context(named(out))?;
    }
    let is_picture = start.is_empty()
        || start == b"\x89PNG"
        || out.extension().is_some_and(|extension| extension == "png");
    ensure!(
        is_picture && start != b"redb",
        "{} exists and is not a picture; it was left as it is",
        named(out)
    );

    let mut tiles = Vec::new();
    source.for_each(registry, |pos, chunk| {
        let tops: Box<[Top]> =
            (0..256).map(|at| look_down(chunk, registry, at % 16, at / 16)).collect();
        tiles.push((ivec2(pos.x, pos.z) * 16, tops));
    })?;
    let corners = || tiles.iter().map(|&(corner, _)| corner);
    let min = corners().reduce(IVec2::min).unwrap_or_default();
    let span = corners().reduce(IVec2::max).unwrap_or_default() - min + 15;
    let shift = (0..31i32).find(|shift| span.max_element() >> shift < MAX_SIDE).unwrap_or(31);
    let size = (span >> shift) + 1;
    let (width, height) = (size.x as usize, size.y as usize);

    let mut tops = vec![Top::default(); width * height];
    for (corner, tile) in &tiles {
        for (at, top) in (0..).zip(tile).filter(|(_, top)| top.colour[3] > 0) {
            let pixel = (*corner - min + ivec2(at % 16, at / 16)) >> shift;
            tops[pixel.y as usize * width + pixel.x as usize] = *top;
        }
    }
    let pixels: Vec<u8> =
        (0..tops.len()).flat_map(|at| shade(&tops, at, width, 1 << shift)).collect();

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    fs::write(out, png).context(named(out))?;
    Ok(format!(
        "drew {width} x {height} pixels at 1:{}, from x = {}, z = {} at the top left",
        1u32 << shift,
        min.x,
        min.y
    ))
}

/// Blends what can be seen through, such as water, with what lies under it.
fn look_down(chunk: &Chunk, registry: &Registry, x: i32, z: i32) -> Top {
    let (mut colour, mut light, mut height) = (Vec3::ZERO, 1.0, None);
    let heights = chunk.sections().rev().flat_map(|(y, _)| (y * 16..y * 16 + 16).rev());
    for y in heights {
        let properties = registry.properties(chunk.get(ivec3(x, y, z)));
        let [red, green, blue, alpha] = properties.colour.map(f32::from);
        let cover = match properties.shape {
            Shape::Invisible => continue,
            Shape::Plant => 0.4,
            Shape::Cube if properties.opaque => 1.0,
            Shape::Cube => alpha / 255.0,
        };
        if properties.shape == Shape::Cube {
            height.get_or_insert(y);
        }
        colour += Vec3::new(red, green, blue) * cover * light;
        light *= 1.0 - cover;
        if light < 0.02 {
            break;
        }
    }
    let [red, green, blue] = (colour / (1.0 - light)).to_array().map(|channel| channel as u8);
    Top {
        colour: [red, green, blue, if light < 1.0 { 255 } else { 0 }],
        height: height.unwrap_or(0) as i16,
    }
}

/// Lights the slopes that face north-west.
fn shade(tops: &[Top], at: usize, width: usize, blocks_a_pixel: u32) -> [u8; 4] {
    let Top { colour: [red, green, blue, alpha], height } = tops[at];
    let neighbours = [(!at.is_multiple_of(width)).then(|| at - 1), at.checked_sub(width)]
        .into_iter()
        .flatten()
        .map(|at| tops[at]);
    let rise: f32 =
        neighbours.filter(|top| top.colour[3] > 0).map(|top| f32::from(height - top.height)).sum();
    let light = 1.0 + 0.08 * (rise / blocks_a_pixel as f32).clamp(-4.0, 3.0);
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * light) as u8);
    [red, green, blue, alpha]
}

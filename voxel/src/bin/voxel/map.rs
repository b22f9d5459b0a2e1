//! `map`: the world from above.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use voxel::glam::{IVec2, Vec3, ivec2};
use voxel::{Chunk, Registry, Shape, ivec3};

use crate::report::Report;
use crate::source::{Source, named};

/// A larger world is scaled down until it fits.
const MAX_SIDE: i32 = 8192;

/// What shows of one column of blocks. Where nothing does, its alpha is zero.
#[derive(Clone, Copy, Default)]
struct Top {
    colour: [u8; 4],
    height: i16,
}

pub fn draw(source: &Source, registry: &Registry, out: &Path) -> Result<Report> {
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
    let report = source.for_each(registry, |pos, chunk| {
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

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    // One row at a time, so that memory follows the chunks and not the space between them.
    tiles.sort_by_key(|&(corner, _)| (corner.y, corner.x));
    let pixel = |block: IVec2| (block - min) >> shift;
    let (mut row, mut above) = (vec![Top::default(); width], vec![Top::default(); width]);
    for z in 0..size.y {
        let first = tiles.partition_point(|&(corner, _)| pixel(corner + 15).y < z);
        let end = tiles.partition_point(|&(corner, _)| pixel(corner).y <= z);
        row.fill(Top::default());
        for (corner, tile) in &tiles[first..end] {
            for line in (0..16).filter(|&line| pixel(corner + ivec2(0, line)).y == z) {
                for (x, top) in (0..16).zip(&tile[16 * line as usize..]) {
                    if top.colour[3] > 0 {
                        row[pixel(corner + ivec2(x, line)).x as usize] = *top;
                    }
                }
            }
        }
        let pixels: Vec<_> = (0..width).map(|x| shade(&row, &above, x, 1 << shift)).collect();
        stream.write_all(pixels.as_flattened())?;
        std::mem::swap(&mut row, &mut above);
    }
    stream.finish()?;
    writer.finish()?;
    replace(out, &png).context(named(out))?;
    let text = format!(
        "drew {width} x {height} pixels at 1:{}, from x = {}, z = {} at the top left",
        1u32 << shift,
        min.x,
        min.y
    );
    Ok(Report { text, ..report })
}

/// Writes a file whole, or leaves the old one as it was.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device has no contents to lose.
        return fs::write(path, bytes);
    }
    // A link is followed, not replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        // Renaming would get round a file's being read-only.
        File::options().write(true).open(&path)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Blends what can be seen through, such as water, with what lies under it.
fn look_down(chunk: &Chunk, registry: &Registry, x: i32, z: i32) -> Top {
    let (mut colour, mut light, mut height) = (Vec3::ZERO, 1.0, None);
    let heights = chunk.sections().rev().flat_map(|(y, _)| (y * 16..y * 16 + 16).rev());
    for y in heights {
        let properties = registry.properties(chunk.get(ivec3(x, y, z)));
        let (shape, shown) = match properties.waterlogged {
            Some(liquid) if !properties.solid => (Shape::Cube, liquid),
            _ => (properties.shape, properties.colour),
        };
        let [red, green, blue, alpha] = shown.map(f32::from);
        let cover = match shape {
            Shape::Invisible => continue,
            Shape::Plant => 0.4,
            _ if properties.opaque => 1.0,
            _ => alpha / 255.0,
        };
        if shape != Shape::Plant {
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
fn shade(row: &[Top], above: &[Top], x: usize, blocks_a_pixel: u32) -> [u8; 4] {
    let Top { colour: [red, green, blue, alpha], height } = row[x];
    if alpha == 0 {
        return [0; 4];
    }
    let neighbours = row[..x].last().into_iter().chain([&above[x]]);
    let rise: f32 =
        neighbours.filter(|top| top.colour[3] > 0).map(|top| f32::from(height - top.height)).sum();
    let light = 1.0 + 0.08 * (rise / blocks_a_pixel as f32).clamp(-4.0, 3.0);
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * light) as u8);
    [red, green, blue, alpha]
}

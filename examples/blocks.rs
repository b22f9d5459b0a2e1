//! Blocks that are machines: a door with a lever, a crop, two chests and a furnace.
//!
//! The machines are in `src/blocks/`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use examples::blocks::*;
use voxel::{BlockId, Bounds, IVec3, Properties, Registry, World, ivec3};

const FRAME: Duration = Duration::from_millis(20);

fn main() -> Result<()> {
    show(&mut io::stdout())
}

fn show(out: &mut impl Write) -> Result<()> {
    let registry = Registry::new();
    let blocks = Blocks::register(&registry)?;
    let dirt = registry.add("dirt", Properties::solid([130, 95, 65]))?;
    let mut world = World::new(registry);
    world.fill(Bounds::new([-50, -1, -50], [49, -1, 49]), dirt)?;

    door(&mut world, blocks, out)?;
    crop(&mut world, blocks, out)?;
    chests(&mut world, blocks, out)?;
    furnace(&mut world, blocks, out)
}

fn name(world: &World, pos: IVec3) -> &str {
    world.registry().name(world.get(pos))
}

fn door(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let (door, lever) = (ivec3(0, 0, 0), ivec3(-1, 0, 0));
    world.set(door, blocks.door)?;
    world.set(lever, blocks.lever)?;
    writeln!(out, "A door beside a lever:  {}", name(world, door))?;
    world.send(lever, LeverEvent::Pull);
    writeln!(out, "  the lever is pulled:  {}", name(world, door))?;
    world.send(door, DoorEvent::Use);
    writeln!(out, "  it is shut by hand:   {}", name(world, door))?;
    world.set(lever, BlockId::AIR)?;
    writeln!(out, "  the lever is broken:  {}", name(world, door))?;
    Ok(())
}

fn crop(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let crop = ivec3(5, 0, 0);
    world.set(crop, blocks.crop)?;
    writeln!(out, "\nA crop is planted:      {}", name(world, crop))?;
    while world.state::<Crop>(crop).is_some_and(|crop| !crop.is_in(CropId::Ripe)) {
        let before = world.get(crop);
        world.update(FRAME);
        if world.get(crop) != before {
            writeln!(
                out,
                "  after {:3} s:          {}",
                world.time().as_secs(),
                name(world, crop)
            )?;
        }
    }
    world.set(crop - IVec3::Y, BlockId::AIR)?;
    writeln!(out, "  its ground is dug up: {}", name(world, crop))?;
    Ok(())
}

fn chests(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let (left, right) = (ivec3(10, 0, 0), ivec3(11, 0, 0));
    world.fill(Bounds::new(left, right), blocks.chest)?;
    for (chest, item) in [(left, Item::Apple), (left, Item::Orange), (right, Item::Coal)] {
        world.send(chest, ChestEvent::Put(item));
    }
    writeln!(out, "\nTwo chests, of one block id:")?;
    for pos in [left, right] {
        let chest = world.tile::<Chest>(pos).context("no chest")?;
        writeln!(out, "  at {pos}:        {:?}", chest.items)?;
    }
    let broken = world.set(left, BlockId::AIR)?.tile.and_then(|tile| tile.downcast::<Chest>().ok());
    writeln!(out, "  the first is broken:  {:?} fall out", broken.context("no chest")?.items)?;
    Ok(())
}

fn furnace(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let pos = ivec3(0, 9, 0);
    world.fill(Bounds::new([-50, 9, -50], [49, 9, 49]), blocks.furnace)?;
    for event in [FurnaceEvent::AddOre(6), FurnaceEvent::AddCoal(3), FurnaceEvent::Light] {
        world.send(pos, event);
    }
    writeln!(out, "\nOf {} furnaces, one is lit:", world.tiles::<Furnace>().count())?;
    for seconds in [4, 8, 12, 16] {
        for _ in 0..Duration::from_secs(4).div_duration_f32(FRAME).round() as u32 {
            world.update(FRAME);
        }
        let Furnace { ore, coal, ingots, .. } = world.tile(pos).context("no furnace")?;
        writeln!(
            out,
            "  after {seconds:3} s:          {ore} ore, {coal} coal, {ingots} ingots in {}",
            name(world, pos)
        )?;
    }
    Ok(())
}

#[test]
fn each_block_does_its_part() -> Result<()> {
    let mut out = Vec::new();
    show(&mut out)?;
    let out = String::from_utf8(out)?;
    for expected in [
        "pulled:  door[hinge=open,power=on]",
        "by hand:   door[hinge=closed,power=on]",
        "broken:  door[hinge=closed,power=off]",
        "crop[state=green]",
        "dug up: air",
        "[Coal]",
        "[Apple, Orange] fall out",
        "2 ore, 1 coal, 4 ingots in furnace[lit=true]",
        "0 ore, 1 coal, 6 ingots in furnace\n",
    ] {
        assert!(out.contains(expected), "no `{expected}` in:\n{out}");
    }
    Ok(())
}

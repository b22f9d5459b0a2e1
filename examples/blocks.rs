//! Blocks that are machines: a door with a lever, a crop, two chests, a furnace, water, sand, and
//! a piston on a wire.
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
    water(&mut world, blocks, out)?;
    sand(&mut world, blocks, out)?;
    piston(&mut world, blocks, out)?;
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

fn water(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let spring = ivec3(0, 0, 20);
    let levels = |world: &World| -> String {
        let level = |x| world.state::<Water>(spring + IVec3::X * x).map(|it| it.level.to_string());
        (-8..=8).map(|x| level(x).unwrap_or(".".into())).collect()
    };
    world.set(spring, blocks.water)?;
    writeln!(out, "\nA spring, by its levels: {}", levels(world))?;
    for seconds in 1..=2 {
        world.update(Duration::from_secs(1));
        writeln!(out, "  after {seconds:3} s:           {}", levels(world))?;
    }
    world.set(spring, world.get(spring - IVec3::Y))?;
    world.update(Duration::from_secs(3));
    writeln!(out, "  it is stopped up:      {}", levels(world))?;
    Ok(())
}

fn sand(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    world.fill(Bounds::new([20, 10, 0], [20, 12, 0]), blocks.sand)?;
    write!(out, "\nThe top of three blocks of sand, every 0.4 s:")?;
    for _ in 0..5 {
        write!(out, " {}", world.top(20, 0, |_| true).context("no sand")?.0)?;
        world.update(Duration::from_millis(400));
    }
    Ok(writeln!(out)?)
}

fn piston(world: &mut World, blocks: Blocks, out: &mut impl Write) -> Result<()> {
    let [button, wire, piston, chest] = [0, 5, 6, 7].map(|x| ivec3(x, 0, -20));
    world.set(button, blocks.button)?;
    world.fill(Bounds::new(button + IVec3::X, wire), blocks.wire)?;
    world.set(piston, world.registry().id("piston[facing=east]").context("no piston")?)?;
    world.set(chest, blocks.chest)?;
    world.send(chest, ChestEvent::Put(Item::Wheat));

    world.send(button, ButtonEvent::Press);
    writeln!(
        out,
        "\nA button is pressed:    {} beside {}",
        name(world, wire),
        name(world, piston)
    )?;
    let moved = world.tile::<Chest>(chest + IVec3::X).context("the chest has not moved")?;
    writeln!(out, "  the chest it pushed:  {:?}", moved.items)?;
    world.update(Duration::from_secs(4));
    writeln!(out, "  after   4 s:          {} beside {}", name(world, wire), name(world, piston))?;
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
        "1 s:           ....456787654....",
        "2 s:           .123456787654321.",
        "stopped up:      .................",
        "0.4 s: 12 10 6 2 2",
        "wire[signal=11,state=laid] beside piston[facing=east,state=extended]",
        "pushed:  [Wheat]",
        "wire[signal=0,state=laid] beside piston[facing=east,state=retracted]",
        "2 ore, 1 coal, 4 ingots in furnace[lit=true]",
        "0 ore, 1 coal, 6 ingots in furnace\n",
    ] {
        assert!(out.contains(expected), "no `{expected}` in:\n{out}");
    }
    Ok(())
}

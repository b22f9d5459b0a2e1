use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use examples::village::{Act, Kind, Report, Session, Subject, Tour, Village, cell_of};
use glam::IVec3;
use voxel::store::{Store, Values};
use voxel::{Bounds, ChunkPos, Registry, World};

use crate::{FEW, FRAME, assert_nobody_is_inside_a_block};

/// Every agent's states, timers, fields, way and latest transitions, and the player's.
fn everybody(village: &mut Village) -> Vec<Option<Report>> {
    let agents = village.figures().map(|figure| Subject::Agent(figure.who));
    let subjects: Vec<_> = agents.chain([Subject::Player]).collect();
    subjects.into_iter().map(|it| village.inspect(it)).collect()
}

fn play(session: &mut Session, tour: &mut Tour, frames: u32) {
    (0..frames).for_each(|_| tour.update(FRAME, &mut session.village));
}

#[test]
fn saving_and_loading_in_the_middle_changes_nothing_afterwards() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let open = |name| Session::open(&folder.path().join(name), Some(2), FEW);
    let (mut steady, mut interrupted) = (open("steady")?, open("interrupted")?);
    let mut tours = [&mut steady, &mut interrupted].map(|it| Tour::new(&mut it.village));

    // The first break finds the furnace burning and the chest open.
    for frames in [15, 400, 300] {
        play(&mut steady, &mut tours[0], frames);
        play(&mut interrupted, &mut tours[1], frames);
        assert!(steady.village.figures().any(|figure| figure.speed > 0.0));
        interrupted.save()?;
        drop(interrupted);
        interrupted = open("interrupted")?;
        assert_eq!(everybody(&mut steady.village), everybody(&mut interrupted.village));
    }

    assert_eq!(steady.village.player().bag, interrupted.village.player().bag);
    let site = steady.village.hamlets()[0].site;
    for pos in Bounds::new(site, site).grown(40).chunks() {
        // A snapshot has the machines of chests and furnaces too.
        let [a, b] = [&steady, &interrupted].map(|it| it.village.world().snapshot(pos));
        assert!(a? == b?, "the chunk {pos} differs");
    }
    Ok(())
}

#[test]
fn agents_leave_and_come_back_with_their_chunks() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("world");
    let mut session = Session::open(&path, Some(2), FEW)?;
    session.village.update(30 * FRAME, Default::default());
    let doings = |session: &Session| {
        let figures = session.village.figures();
        figures.map(|it| (it.number, (it.position, it.state))).collect::<BTreeMap<_, _>>()
    };
    let (before, home) = (doings(&session), session.village.hamlets()[0].doorstep);

    session.send_player_to(home + IVec3::X * 2000)?;
    session.stream()?;
    assert_eq!(session.village.figures().count(), 0);
    assert!(session.village.world().chunk(ChunkPos::of(home)).is_none());
    session.village.update(30 * FRAME, Default::default());
    session.save()?;
    drop(session);

    let mut session = Session::open(&path, None, FEW)?;
    assert_eq!(session.village.figures().count(), 0);
    session.send_player_to(home)?;
    session.wait_for_chunks()?;
    assert_eq!((session.village.figures().count(), doings(&session)), (22, before));
    Ok(())
}

#[test]
fn what_the_player_builds_is_there_on_the_next_start() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("world");
    let mut session = Session::open(&path, Some(3), FEW)?;
    let (pos, glass) = (
        cell_of(session.village.player().position()) + IVec3::Y * 4,
        session.village.blocks().glass,
    );
    session.village.act(Act::Place(pos, glass));
    session.save()?;
    drop(session);

    let refusal = Session::open(&path, Some(4), FEW).err().unwrap();
    assert!(refusal.to_string().contains("seed"), "{refusal}");
    assert_eq!(Session::open(&path, None, FEW)?.village.world().get(pos), glass);
    Ok(())
}

#[test]
fn a_village_is_founded_on_the_dry_land_of_an_imported_world() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("world");
    let mut world = World::new(Registry::new());
    for (name, west) in [("minecraft:water[level=0]", 1000), ("minecraft:stone", 1112)] {
        let block = world.registry().intern(name)?;
        world.fill(Bounds::new([west, -40, -2000], [west + 111, -30, -1889]), block)?;
    }
    Store::open(&path)?.save(&mut world, Values::new())?;

    let mut session = Session::open(&path, None, FEW)?;
    let site = session.village.hamlets()[0].site;
    assert!(site.x > 1112 && site.y == -29, "{site}");
    let mut tour = Tour::new(&mut session.village);
    play(&mut session, &mut tour, 100);
    assert_nobody_is_inside_a_block(&session.village);
    assert!(session.village.figures().any(|it| it.who.kind == Kind::Villager && it.speed > 0.0));
    Ok(())
}

#[test]
fn a_failed_import_leaves_no_world_behind() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("world");
    assert!(Session::import(Path::new("no such region.mca"), &path).is_err());
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(())
}

/// The fixture stands for users' files, so it is never made again.
#[test]
fn a_village_that_0_1_0_saved_goes_on() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("world");
    std::fs::write(&path, include_bytes!("format-1.world"))?;
    for frames_played in [15, 115] {
        let mut session = Session::open(&path, None, FEW)?;
        let village = &mut session.village;
        assert_eq!(
            (village.figures().count(), village.world().time()),
            (22, frames_played * FRAME)
        );
        assert!(village.world().inspect(village.hamlets()[0].furnace).is_some());
        let before: Vec<_> = village.figures().collect();
        village.update(100 * FRAME, Default::default());
        assert_ne!(village.figures().collect::<Vec<_>>(), before);
        assert_nobody_is_inside_a_block(village);
        session.save()?;
    }
    Ok(())
}

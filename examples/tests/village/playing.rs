use std::time::Duration;

use examples::Dice;
use examples::agents::player::{Controls, PlayerId};
use examples::blocks::{ButtonEvent, Chest, Door, DoorId, Furnace, FurnaceId, Item};
use examples::village::{Act, Aim, Kind, Pond, Population, Subject, Village, cell_of, place_of};
use glam::{IVec3, Vec3, Vec3Swizzles, ivec3};
use voxel::{BlockId, Bounds, Light};

use crate::{FRAME, assert_nobody_is_inside_a_block};

/// A hamlet on a plain whose top is at y = 0, and the cell that the player stands in.
fn on_a_plain(villagers: usize) -> (Village, IVec3) {
    let mut village = Village::new();
    let grass = village.blocks().meadow.grass;
    village.world_mut().fill(Bounds::new([-48, -16, -48], [47, -1, 47]), grass).unwrap();
    village.found(IVec3::ZERO, Population { villagers, wanderers: 0, soldiers: 0 }, 1).unwrap();
    hold(&mut village, "", 1.0);
    let cell = cell_of(village.player().position());
    (village, cell)
}

fn hold(village: &mut Village, keys: &str, seconds: f32) {
    village.update(Duration::from_secs_f32(seconds), Controls::from_keys(keys));
}

#[test]
fn a_wall_stops_the_player_who_can_jump_onto_one_block_at_any_frame_rate() {
    let (mut village, cell) = on_a_plain(0);
    let planks = village.blocks().planks;
    for offset in [[0, 0, 2], [0, 0, 3], [0, 1, 3], [0, 2, 3]] {
        village.act(Act::Place(cell + IVec3::from(offset), planks));
    }
    for rate in [10, 60, 1000] {
        let run = |village: &mut Village, keys, frames| {
            (0..frames).for_each(|_| hold(village, keys, 1.0 / rate as f32));
            cell_of(village.player().position()) - cell
        };
        assert_eq!(run(&mut village, "S", rate), ivec3(0, 0, 1));
        assert!(village.player().machine.is_in(PlayerId::Run));
        village.act(Act::Jump(Controls::default()));
        assert_eq!(run(&mut village, "s", rate), ivec3(0, 1, 2));
        village.act(Act::Jump(Controls::default()));
        assert_eq!(run(&mut village, "s", rate), ivec3(0, 1, 2));
        run(&mut village, "w", rate / 2);
    }
}

#[test]
fn a_door_opens_as_a_whole_and_does_not_close_on_the_player() {
    let (mut village, cell) = on_a_plain(0);
    let door = cell + IVec3::Z;
    let halves = |village: &Village| {
        [door, door + IVec3::Y]
            .map(|pos| village.world().state::<Door>(pos).map(|it| it.is_in(DoorId::Open)))
    };
    village.act(Act::Place(door, village.blocks().door));
    assert_eq!(halves(&village), [Some(false); 2]);
    village.act(Act::Use(door + IVec3::Y));
    assert_eq!(halves(&village), [Some(true); 2]);
    let trail = village.inspect(Subject::Block(door)).unwrap().trail;
    assert_eq!((&*trail[0].source, &*trail[0].target), ("Closed", "Open"));

    hold(&mut village, "s", 0.4);
    village.act(Act::Use(door));
    assert_eq!(halves(&village), [Some(true); 2]);
    village.act(Act::Break(door));
    assert_eq!(halves(&village), [None; 2]);
}

#[test]
fn things_move_between_the_bag_the_chest_and_the_furnace() {
    let (mut village, _) = on_a_plain(0);
    let (chest, furnace) = (village.hamlets()[0].chest, village.hamlets()[0].furnace);
    let count =
        |village: &Village, item| village.player().bag.iter().filter(|&&it| it == item).count();
    village.act(Act::Use(chest));
    village.act(Act::Use(chest));
    village.act(Act::Take(chest));
    assert_eq!(village.world().tile::<Chest>(chest).unwrap().items, [Item::Apple]);
    assert_eq!(count(&village, Item::Apple), 2);
    village.act(Act::Break(chest));
    assert_eq!(count(&village, Item::Apple), 3);

    village.act(Act::Use(furnace));
    assert!(village.world().tile::<Furnace>(furnace).unwrap().is_in(FurnaceId::Burning));
    hold(&mut village, "", 9.0);
    village.act(Act::Take(furnace));
    assert_eq!([Item::Ingot, Item::Ore, Item::Coal].map(|item| count(&village, item)), [4, 12, 3]);
}

#[test]
fn pointing_finds_the_nearer_of_an_agent_and_a_block() {
    let (mut village, _) = on_a_plain(0);
    let butler = village.figures().next().unwrap();
    let above = butler.position + Vec3::Y * 5.0;
    assert_eq!(village.aim(above, Vec3::NEG_Y), Some(Aim::Agent(butler)));
    assert_eq!(village.aim(above, Vec3::Y), None);
    let (roof, planks) = (cell_of(butler.position) + IVec3::Y * 3, village.blocks().planks);
    village.world_mut().set(roof, planks).unwrap();
    assert!(matches!(village.aim(above, Vec3::NEG_Y), Some(Aim::Block(hit)) if hit.pos == roof));
    village.act(Act::Break(roof));
    assert_eq!(village.world().get(roof), planks, "it is out of reach");
}

#[test]
fn digging_and_building_in_a_throng_leaves_nobody_in_a_block_or_in_the_air() {
    let (mut village, _) = on_a_plain(150);
    let blocks = *village.blocks();
    let (mut dice, mut edits) = (Dice::new(5), 0);
    for _ in 0..300 {
        let pos = cell_of(
            village.player().position() + dice.offset(4.0) + Vec3::Y * (4.0 * dice.roll() - 2.0),
        );
        let before = village.world().get(pos);
        village.act(
            match *dice.pick(&[BlockId::AIR, blocks.planks, blocks.door, blocks.chest]).unwrap() {
                BlockId::AIR => Act::Break(pos),
                _ if village.world().inspect(pos).is_some() => Act::Use(pos),
                block => Act::Place(pos, block),
            },
        );
        edits += u32::from(village.world().get(pos) != before);
        village.update(FRAME, Controls::default());
        assert_nobody_is_inside_a_block(&village);
        for figure in
            village.figures().filter(|it| it.who.kind == Kind::Villager && it.speed == 0.0)
        {
            assert!(
                village.world().properties(cell_of(figure.position) - IVec3::Y).solid,
                "{figure:?}"
            );
        }
    }
    assert!(edits > 50, "{edits}");
}

#[test]
fn the_cave_is_dark_until_the_player_walks_down_and_places_a_torch() {
    let (mut village, _) = on_a_plain(0);
    village.world_mut().set_lit(true);
    let cave = village.hamlets()[0].cave.unwrap();
    assert_eq!(village.world().light(cave), Some(Light::default()));

    for goal in [ivec3(4, 0, -3), ivec3(4, 0, 8), ivec3(0, 0, 10), ivec3(0, 0, cave.z), cave] {
        walk_to(&mut village, goal);
    }
    assert_eq!(cell_of(village.player().position()), cave);
    village.act(Act::Place(cave + IVec3::X * 3, village.blocks().torch));
    assert_eq!(village.world().light(cave), Some(Light { sky: 0, block: 11 }));

    // It walks up the steps without jumping.
    walk_to(&mut village, ivec3(0, 0, cave.z));
    assert_eq!(cell_of(village.player().position()), ivec3(0, 0, cave.z));
}

fn walk_to(village: &mut Village, goal: IVec3) {
    for _ in 0..200 {
        let direction = (place_of(goal) - village.player().position()).xz();
        if direction.length() > 0.3 {
            village.update(FRAME, Controls { direction, run: false });
        }
    }
}

#[test]
fn a_button_opens_the_gate_for_a_while_and_the_pond_runs_out_of_a_broken_bank() {
    let (mut village, _) = on_a_plain(0);
    let Pond { bank, gate, button } = village.hamlets()[0].pond.unwrap();
    let is_open = |village: &Village| !village.world().properties(gate).solid;
    village.world_mut().send(button, ButtonEvent::Press);
    hold(&mut village, "", 3.5);
    assert!(is_open(&village));
    hold(&mut village, "", 1.0);
    assert!(!is_open(&village));

    let wet = |village: &Village| {
        let (world, water) = (village.world(), village.blocks().water);
        let yard = Bounds::new(bank, bank).grown(9);
        world.find(yard, |block| world.registry().same_kind(block, water)).len()
    };
    assert_eq!(wet(&village), 9);
    let cobbles = village.world_mut().set(bank, BlockId::AIR).unwrap().block;
    let spread = [0.3, 3.0].map(|seconds| {
        hold(&mut village, "", seconds);
        wet(&village)
    });
    assert!(spread[0] == 10 && spread[1] > 20, "{spread:?}");
    village.world_mut().set(bank, cobbles).unwrap();
    hold(&mut village, "", 4.0);
    assert_eq!(wet(&village), 9);
}

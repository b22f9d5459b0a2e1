//! What Minecraft's blocks do to light. A key that a name lacks has the game's default value.

use super::Name;
use crate::Shape;

pub(super) fn emission(name: &Name) -> u8 {
    let when = |key, default, level: u8| if name.flag(key).unwrap_or(default) { level } else { 0 };
    let count = |key, default, most: u8| name.number(key).unwrap_or(default).min(most);
    let is = |words| name.is(&[words]);
    match name.kind {
        "beacon" | "conduit" | "end_gateway" | "end_portal" | "fire" | "glowstone" | "lava"
        | "lava_cauldron" | "shroomlight" => 15,
        "end_rod" => 14,
        "nether_portal" => 11,
        "crying_obsidian" | "soul_fire" | "soul_lantern" | "soul_torch" | "soul_wall_torch" => 10,
        "enchanting_table" | "ender_chest" | "glow_lichen" => 7,
        "sculk_catalyst" => 6,
        "amethyst_cluster" => 5,
        "large_amethyst_bud" => 4,
        "magma_block" => 3,
        "medium_amethyst_bud" | "firefly_bush" => 2,
        "small_amethyst_bud"
        | "brewing_stand"
        | "brown_mushroom"
        | "dragon_egg"
        | "end_portal_frame"
        | "sculk_sensor"
        | "calibrated_sculk_sensor" => 1,
        "campfire" => when("lit", true, 15),
        "soul_campfire" => when("lit", true, 10),
        "redstone_torch" | "redstone_wall_torch" => when("lit", true, 7),
        "redstone_lamp" => when("lit", false, 15),
        "furnace" | "blast_furnace" | "smoker" => when("lit", false, 13),
        "cave_vines" | "cave_vines_plant" => when("berries", false, 14),
        "sea_pickle" => when("waterlogged", true, 3 + 3 * count("pickles", 1, 4)),
        "light" => count("level", 15, 15),
        "respawn_anchor" => 15 * count("charges", 0, 4) / 4,
        "vault" if matches!(name.get("vault_state"), None | Some("inactive")) => 6,
        "vault" => 12,
        "trial_spawner" => match name.get("trial_spawner_state") {
            None | Some("inactive" | "cooldown") => 0,
            Some("waiting_for_players") => 4,
            Some(_) => 8,
        },
        _ if is("lantern") || is("froglight") => 15,
        _ if is("torch") => 14,
        _ if is("redstone_ore") => when("lit", false, 9),
        _ if is("candle") || is("candle_cake") => when("lit", false, 3 * count("candles", 1, 4)),
        _ if is("copper_bulb") => {
            let ages = [("exposed", 12), ("weathered", 8), ("oxidized", 4)];
            let aged = ages.into_iter().find(|(age, _)| name.has(age));
            when("lit", false, aged.map_or(15, |(_, level)| level))
        }
        _ => 0,
    }
}

/// Blocks that fill their cell and yet let light through. Liquids and leaves dim anyway.
#[rustfmt::skip]
const DIMMING: &[&str] = &[
    "lava", "cobweb", "slime_block", "honey_block", "beacon", "shulker_box", "powder_snow",
    "chorus_plant", "chorus_flower", "end_gateway",
];
/// The shapes that stop light. The game lets it through all others, a closed door too.
#[rustfmt::skip]
const SHADING: &[&str] = &[
    "slab", "stairs", "snow", "farmland", "path", "enchanting_table", "end_portal_frame", "lectern",
    "stonecutter", "daylight_detector", "sculk_sensor", "sculk_shrieker", "piston", "piston_head",
];

pub(super) fn dims(name: &Name) -> bool {
    matches!(name.kind, "ice" | "frosted_ice") || name.is(DIMMING)
}

pub(super) fn stops_light(name: &Name, shape: Shape) -> Option<bool> {
    let has_boxes = matches!(shape, Shape::Boxes(_));
    match name.kind {
        "tinted_glass" => Some(true),
        _ if name.is(DIMMING) || has_boxes && !name.is(SHADING) => Some(false),
        _ => None,
    }
}

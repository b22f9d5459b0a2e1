//! Properties for blocks that are met by name, as in an imported world.

use crate::Properties;

const WATER: u32 = 0x3a66c8;

/// Colours by the words of a name. The first that occurs in it wins.
#[rustfmt::skip]
const COLOURS: &[(&str, u32)] = &[
    ("water", WATER), ("bubble_column", WATER), ("lava", 0xe06418), ("fire", 0xe8902a),
    ("ice", 0x9cbcf4), ("snow", 0xf4f8fa), ("kelp", WATER), ("seagrass", WATER),
    ("cherry_leaves", 0xe8aac8), ("spruce_leaves", 0x34603c), ("birch_leaves", 0x64903f),
    ("leaves", 0x3f7d28), ("grass_block", 0x70a848), ("mycelium", 0x70626a), ("podzol", 0x5e421e),
    ("path", 0x977c44), ("farmland", 0x6a4426), ("dirt", 0x866044), ("mud", 0x40393c),
    ("red_sand", 0xbc6624), ("red_sandstone", 0xb46020), ("soul", 0x503e32),
    ("sand", 0xdcd0a2), ("sandstone", 0xd6c898), ("gravel", 0x86807e), ("clay", 0xa0a6b4),
    ("light_blue", 0x48aad8), ("light_gray", 0x908f88), ("white", 0xe6e8e8), ("orange", 0xe87a1c),
    ("magenta", 0xb848b0), ("yellow", 0xf2c42c), ("lime", 0x72b820), ("pink", 0xe890ac),
    ("gray", 0x42474a), ("cyan", 0x1a8890), ("purple", 0x782eaa), ("blue", 0x3840a0),
    ("brown", 0x744a2a), ("green", 0x566e20), ("red", 0xa42c26), ("black", 0x18181c),
    ("deepslate", 0x505054), ("coal", 0x4a4a4a), ("iron", 0xb4a094), ("copper", 0xb87454),
    ("gold", 0xe0c048), ("diamond", 0x6cd4d0), ("emerald", 0x3cb864), ("lapis", 0x2c4c9c),
    ("redstone", 0xa82014), ("amethyst", 0x8860c0), ("quartz", 0xeae4dc), ("calcite", 0xdee0dc),
    ("granite", 0x966a58), ("diorite", 0xbebebe), ("andesite", 0x888a88), ("tuff", 0x6c6e66),
    ("dripstone", 0x866c5c), ("bedrock", 0x383838), ("obsidian", 0x161020), ("basalt", 0x4c4a50),
    ("blackstone", 0x2c262a), ("netherrack", 0x682a2a), ("nether", 0x421c20), ("magma", 0x904020),
    ("glowstone", 0xdcb064), ("end_stone", 0xdcdea0), ("purpur", 0xa87ca8), ("sculk", 0x0e2028),
    ("prismarine", 0x609c90), ("terracotta", 0x985e44), ("cobblestone", 0x7a7a7a),
    ("stone", 0x7e7e7e), ("bricks", 0x966254), ("brick", 0x966254), ("glass", 0xc8e0e8),
    ("sapling", 0x4c8430), ("birch", 0xc8bc8c), ("spruce", 0x604426), ("dark_oak", 0x442e16),
    ("acacia", 0xa85c34), ("jungle", 0x987048), ("mangrove", 0x743630), ("cherry", 0xdcb0a8),
    ("crimson", 0x802838), ("warped", 0x2a7068), ("log", 0x6c5432), ("oak", 0xa0824e),
    ("chest", 0xa4742c), ("barrel", 0x86643a), ("table", 0x84603a), ("bookshelf", 0x84603a),
    ("ladder", 0x8c7040), ("torch", 0xf4cc58), ("lantern", 0xe0b058), ("pumpkin", 0xcc7818),
    ("hay", 0xb89c24), ("wheat", 0xb8a83c), ("dead", 0x84683c), ("litter", 0x8c6c3c),
    ("poppy", 0xd02820), ("rose", 0xc02c28), ("dandelion", 0xf0dc38), ("sunflower", 0xf0c828),
    ("cornflower", 0x5074dc), ("cobweb", 0xe4e8e8), ("moss", 0x5a7030), ("cactus", 0x54802c),
    ("melon", 0x70941e), ("lily_pad", 0x287830),
];

const INVISIBLE: &[&str] = &["air", "cave_air", "void_air", "structure_void", "light"];

// The rest go by the last words of a name.
const LIQUIDS: &[&str] = &["water", "lava", "bubble_column"];
/// Plants that stand for the water that they grow in, so that no hole is drawn around them.
const WATER_PLANTS: &[&str] = &["kelp", "kelp_plant", "seagrass"];
#[rustfmt::skip]
const PLANTS: &[&str] = &[
    "grass", "fern", "bush", "sapling", "propagule", "mushroom", "fungus", "roots", "sprouts",
    "vine", "vines", "plant", "lichen", "vein", "cane", "bamboo", "wheat", "carrots", "potatoes",
    "beetroots", "wart", "melon_stem", "pumpkin_stem", "crop", "dandelion", "poppy", "orchid",
    "allium", "bluet", "tulip", "daisy", "cornflower", "valley", "rose", "sunflower", "lilac",
    "peony", "petals", "wildflowers", "blossom", "dripleaf", "litter", "pickle", "coral", "fan",
];
/// Things too small or too thin to be drawn as a cube.
#[rustfmt::skip]
const FITTINGS: &[&str] = &[
    "torch", "fire", "cobweb", "rail", "wire", "tripwire", "hook", "lever", "button", "plate",
    "sign", "banner", "carpet", "ladder", "candle", "lily_pad", "bud", "cluster",
];
const CLEAR: &[&str] = &["glass", "pane", "bars", "slime_block", "honey_block"];

/// A guess from the name alone. What it does not know is a solid cube, in a colour of its own.
pub(super) fn guess(kind: &str) -> Properties {
    if let Some(colour) =
        kind.strip_prefix("vox:").and_then(|hex| u32::from_str_radix(hex, 16).ok())
    {
        return Properties::solid(rgb(colour));
    }
    let name = kind.rsplit(':').next().unwrap_or(kind);
    let prefixes: Vec<_> =
        name.match_indices('_').map(|(at, _)| &name[..at]).chain([name]).collect();
    let has = |words: &str| prefixes.iter().any(|prefix| ends_in(prefix, words));
    let is = |list: &[&str]| list.iter().any(|words| ends_in(name, words));
    let known = COLOURS.iter().find(|(word, _)| has(word)).map(|&(_, colour)| rgb(colour));
    let colour @ [red, green, blue] =
        known.unwrap_or_else(|| if is(PLANTS) { rgb(0x5c9838) } else { muted(name) });

    match name {
        _ if INVISIBLE.contains(&name) => Properties::EMPTY,
        "barrier" => Properties { solid: true, ..Properties::EMPTY },
        "lava" => Properties { solid: false, ..Properties::solid(colour) },
        "ice" => Properties::see_through([red, green, blue, 190]),
        "mangrove_roots" | "muddy_mangrove_roots" => Properties::solid(colour),
        _ if is(LIQUIDS) || is(WATER_PLANTS) => Properties::liquid([red, green, blue, 170]),
        _ if is(PLANTS) || is(FITTINGS) => Properties::plant(colour),
        _ if is(CLEAR) => Properties::see_through([red, green, blue, 110]),
        _ => Properties::solid(colour),
    }
}

fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}

fn rgb(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// A colour near grey that is always the same for a name.
fn muted(name: &str) -> [u8; 3] {
    let hash =
        name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1));
    rgb(hash >> 8).map(|channel| 110 + channel / 4)
}

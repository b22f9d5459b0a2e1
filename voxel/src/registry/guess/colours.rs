//! The colour of a block, from its name.

use super::Name;

pub(super) const WATER: u32 = 0x3a66c8;

/// Colours by the words of a name. The first that occurs in it wins.
#[rustfmt::skip]
const COLOURS: &[(&str, u32)] = &[
    ("water", WATER), ("bubble_column", WATER), ("lava", 0xe06418), ("fire", 0xe8902a),
    ("ice", 0x9cbcf4), ("snow", 0xf4f8fa), ("kelp", 0x56842c), ("seagrass", 0x348018),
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

pub(super) fn colour(name: &Name, is_plant: bool) -> [u8; 3] {
    let known = COLOURS.iter().find(|(words, _)| name.has(words)).map(|&(_, colour)| rgb(colour));
    known.unwrap_or_else(|| if is_plant { rgb(0x5c9838) } else { muted(name.kind) })
}

pub(super) fn rgb(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// A colour near grey that is always the same for a name.
fn muted(name: &str) -> [u8; 3] {
    let hash =
        name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1));
    rgb(hash >> 8).map(|channel| 110 + channel / 4)
}

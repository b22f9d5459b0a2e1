//! Properties for blocks that are met by name, as in an imported world.

mod colours;
mod light;
mod shapes;

use super::name::StateName;
use crate::{Properties, Shape};

const INVISIBLE: &[&str] = &["air", "cave_air", "void_air", "structure_void", "light"];

// The rest go by the last words of a name.
const LIQUIDS: &[&str] = &["water", "bubble_column"];
/// Plants that always stand in water.
const WATER_PLANTS: &[&str] = &["kelp", "kelp_plant", "seagrass"];
/// Things that stand in water unless their name says otherwise.
const WET_BY_DEFAULT: &[&str] = &["coral", "fan", "sea_pickle", "conduit"];
/// How much a liquid hides of what is behind it.
const LIQUID_ALPHA: u8 = 170;
#[rustfmt::skip]
const PLANTS: &[&str] = &[
    "grass", "fern", "bush", "sapling", "propagule", "mushroom", "fungus", "roots", "sprouts",
    "vine", "vines", "plant", "lichen", "vein", "cane", "bamboo", "wheat", "carrots", "potatoes",
    "beetroots", "wart", "melon_stem", "pumpkin_stem", "crop", "dandelion", "poppy", "orchid",
    "allium", "bluet", "tulip", "daisy", "cornflower", "valley", "rose", "sunflower", "lilac",
    "peony", "petals", "wildflowers", "blossom", "dripleaf", "litter", "pickle", "coral", "fan",
    "torchflower", "eyeblossom", "cactus_flower", "hanging_moss", "frogspawn", "cocoa",
];
/// Things that are drawn as plants are, for want of a shape in boxes.
const SPRITES: &[&str] = &["fire", "cobweb", "tripwire", "hook", "bud", "cluster", "clump"];
/// Things with a shape that stop nothing.
#[rustfmt::skip]
const PASSABLE: &[&str] = &[
    "torch", "rail", "wire", "lever", "button", "plate", "sign", "banner", "carpet", "ladder",
    "candle", "lily_pad", "portal",
];
const CLEAR: &[&str] = &["glass", "pane", "bars", "slime_block", "honey_block", "beacon"];
/// Cubes with holes.
const CUT_OUT: &[&str] = &["leaves", "spawner", "vault", "grate", "mangrove_roots"];

/// A block state's name, without its namespace.
struct Name<'a> {
    kind: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
    is_minecraft: bool,
}

impl Name<'_> {
    /// Whether its kind ends in one of these runs of whole words.
    fn is(&self, list: &[&str]) -> bool {
        list.iter().any(|words| ends_in(self.kind, words))
    }

    /// Whether these whole words are anywhere in its kind.
    fn has(&self, words: &str) -> bool {
        let mut ends = self.kind.match_indices('_').map(|(at, _)| at).chain([self.kind.len()]);
        ends.any(|end| ends_in(&self.kind[..end], words))
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|&&(other, _)| other == key).map(|&(_, value)| value)
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.parse().ok()
    }

    fn number(&self, key: &str) -> Option<u8> {
        self.get(key)?.parse().ok()
    }
}

/// A guess from the name alone. What it does not know is a solid cube, in a colour of its own.
pub(super) fn properties(name: &str) -> Properties {
    let Ok(StateName { kind, pairs }) = StateName::parse(name) else {
        return Properties::EMPTY;
    };
    if let Some(colour) =
        kind.strip_prefix("vox:").and_then(|hex| u32::from_str_radix(hex, 16).ok())
    {
        return Properties::solid(colours::rgb(colour));
    }
    let is_minecraft = kind.starts_with("minecraft:");
    let name = Name { kind: kind.rsplit(':').next().unwrap_or(kind), pairs, is_minecraft };
    let mut looks = looks(&name);
    if name.flag("waterlogged").unwrap_or(name.is(WET_BY_DEFAULT) || name.is(WATER_PLANTS)) {
        let [red, green, blue] = colours::rgb(colours::WATER);
        looks = looks.waterlogged([red, green, blue, LIQUID_ALPHA]);
    }
    Properties {
        emission: light::emission(&name),
        dims: looks.dims || light::dims(&name),
        stops_light: light::stops_light(&name, looks.shape),
        ..looks
    }
}

fn looks(name: &Name) -> Properties {
    let colour @ [red, green, blue] = colours::colour(name, name.is(PLANTS));
    let solid = Properties::solid(colour);
    let clear = |alpha| Properties::see_through([red, green, blue, alpha]);
    if let Some(shape) = shapes::shape(name) {
        let is_open_gate = name.is(&["gate"]) && name.flag("open") == Some(true);
        let is_passable = name.is(PASSABLE) || is_open_gate;
        let looks = if name.is(CLEAR) { clear(110) } else { solid };
        return Properties { solid: !is_passable, ..looks.with_shape(shape) };
    }
    match name.kind {
        kind if INVISIBLE.contains(&kind) => Properties::EMPTY,
        "barrier" | "moving_piston" => Properties { solid: true, ..Properties::EMPTY },
        "ice" | "frosted_ice" => clear(190),
        "muddy_mangrove_roots" => solid,
        _ if name.is(&["lava"]) => Properties { solid: false, ..solid }.with_shape(level(name)),
        _ if name.is(LIQUIDS) => {
            Properties::liquid([red, green, blue, LIQUID_ALPHA]).with_shape(level(name))
        }
        _ if name.is(CUT_OUT) => {
            Properties { dims: !name.is(&["grate"]), ..Properties::leaves(colour) }
        }
        _ if name.is(PLANTS) || name.is(WATER_PLANTS) || name.is(SPRITES) => {
            Properties::plant(colour)
        }
        _ if name.is(CLEAR) => clear(110),
        _ => solid,
    }
}

/// Minecraft's level is 0 at a source, rises as the liquid spreads, and is 8 or more as it falls.
fn level(name: &Name) -> Shape {
    let spread = name.number("level").filter(|&level| level < 8).unwrap_or(0);
    Shape::liquid(16 - 2 * spread)
}

fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}

//! The state that a block is in after it was turned or mirrored, going by the words of its name.

use super::name::StateName;
use super::{Registry, Source};
use crate::BlockId;

#[derive(Clone, Copy)]
pub(crate) enum Turn {
    /// A quarter, as seen from above.
    Clockwise,
    MirrorX,
    MirrorZ,
}

impl Turn {
    fn word(self, word: &str) -> &str {
        match (self, word) {
            (Self::Clockwise, "north") | (Self::MirrorX, "west") => "east",
            (Self::Clockwise, "east") | (Self::MirrorZ, "north") => "south",
            (Self::Clockwise, "south") | (Self::MirrorX, "east") => "west",
            (Self::Clockwise, "west") | (Self::MirrorZ, "south") => "north",
            (Self::MirrorX | Self::MirrorZ, "left") => "right",
            (Self::MirrorX | Self::MirrorZ, "right") => "left",
            _ => word,
        }
    }

    /// Turns `ascending_north` or `south_east`, keeping north and south before east and west.
    fn words(self, text: &str) -> String {
        let mut words: Vec<_> = text.split('_').map(|word| self.word(word)).collect();
        if let ["east" | "west", "north" | "south"] | ["south", "north"] | ["west", "east"] =
            words[..]
        {
            words.swap(0, 1);
        }
        words.join("_")
    }

    fn value(self, key: &str, value: &str) -> String {
        match (self, key, value, value.parse::<u8>()) {
            (Self::Clockwise, "axis", "x", _) => "z".into(),
            (Self::Clockwise, "axis", "z", _) => "x".into(),
            // Sixteenths of a circle, clockwise from the south, as on Minecraft's signs.
            (Self::Clockwise, "rotation", _, Ok(step @ 0..16)) => ((step + 4) % 16).to_string(),
            (Self::MirrorX, "rotation", _, Ok(step @ 0..16)) => ((16 - step) % 16).to_string(),
            (Self::MirrorZ, "rotation", _, Ok(step @ 0..16)) => ((24 - step) % 16).to_string(),
            _ => self.words(value),
        }
    }
}

impl Registry {
    /// A kind that the game has registered stays as it is where it has no such state. One that was
    /// only met by name, as in an import, gains the state.
    pub(crate) fn turned(&self, block: BlockId, turn: Turn) -> BlockId {
        let Ok(name) = StateName::parse(self.name(block)) else {
            return block;
        };
        let turned =
            name.pairs.iter().map(|(key, value)| (turn.words(key), turn.value(key, value)));
        let turned: Vec<_> = turned.collect();
        let mut pairs: Vec<_> = turned.iter().map(|(key, value)| (&**key, &**value)).collect();
        pairs.sort_unstable();
        let name = StateName { kind: name.kind, pairs }.to_string();
        let found = match self.entry(block).source {
            Source::Guessed | Source::Interned => self.intern(&name).ok(),
            Source::Added | Source::Machine => self.id(&name),
        };
        found.filter(|&found| self.same_kind(found, block)).unwrap_or(block)
    }
}

//! Finds the row that each saved timer belongs to, in a table that may have been edited since.
//!
//! A key is `Source + trigger(length) as name #ordinal @hashes`. The name stands only on a named timer,
//! and the ordinal only on the second and later of equal timers. The three hashes are of the
//! row's guard, target and action, with zero for a part that it lacks. Format 1 has no hashes.

use super::Schema;
use super::clocks::Reading;
use super::refusal::Refusal;

/// What a key says about a timer.
#[derive(Clone, Copy)]
struct Identity {
    repeats: bool,
    trigger: u32,
    name: Option<u32>,
    ordinal: u32,
    hashes: Option<[u16; 3]>,
}

impl Identity {
    /// Splits a key into the name of the source and the rest.
    fn parse(key: &str) -> Option<(&str, Self)> {
        let plus = [" + after(", " + every("].iter().filter_map(|word| key.find(word)).min()?;
        let (source, rest) = (&key[..plus], &key[plus + " + ".len()..]);
        let (trigger, tail) = rest.rsplit_once(')')?;
        let repeats = trigger.starts_with("every");
        let mut identity =
            Self { repeats, trigger: hash(trigger), name: None, ordinal: 1, hashes: None };
        let mut words = tail.split_whitespace();
        while let Some(word) = words.next() {
            if word == "as" {
                identity.name = Some(hash(words.next()?));
            } else if let Some(ordinal) = word.strip_prefix('#') {
                identity.ordinal = ordinal.parse().ok()?;
            } else {
                let hashes = u64::from_str_radix(word.strip_prefix('@')?, 16).ok()?;
                identity.hashes = Some([32, 16, 0].map(|shift| (hashes >> shift) as u16));
            }
        }
        Some((source, identity))
    }

    fn of(schema: &Schema, row: usize) -> Option<Self> {
        Some(Self::parse(schema.timers[row].key)?.1)
    }
}

/// FNV-1a of the text, without the spaces and trailing commas that a formatter may change.
fn hash(text: &str) -> u32 {
    let mut letters = text.bytes().filter(|letter| !letter.is_ascii_whitespace()).peekable();
    let mut hash = 0x811c_9dc5_u32;
    while let Some(letter) = letters.next() {
        if letter != b',' || letters.peek().is_some_and(|next| !b")]}".contains(next)) {
            hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
        }
    }
    hash
}

/// A saved timer's key, as read.
#[derive(Clone, Copy)]
pub struct Key(Found);

#[derive(Clone, Copy)]
enum Found {
    /// The very key of this row.
    Row(usize),
    /// The key of no row. The source is `None` if that state is gone.
    Edited(Option<Option<usize>>, Identity),
}

impl Key {
    pub fn read(schema: &Schema, key: &str) -> Result<Self, Refusal> {
        if let Some(row) = schema.timers.iter().position(|timer| timer.key == key) {
            return Ok(Self(Found::Row(row)));
        }
        let (source, identity) = Identity::parse(key).ok_or(Refusal::MalformedTimer)?;
        let has_the_name =
            |row| Identity::of(schema, row).is_some_and(|own| identity.has_name_of(own));
        match schema.owner(source) {
            Err(name) if !(0..schema.timers.len()).any(has_the_name) => Err(name.into()),
            source => Ok(Self(Found::Edited(source.ok(), identity))),
        }
    }
}

/// How well a saved timer fits a row. The fields stand in the order of their weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    same_name: bool,
    same_source: bool,
    same_trigger: bool,
    /// How much of the guard, the target and the action is unchanged.
    likeness: u8,
    same_ordinal: bool,
}

impl Fit {
    const EXACT: Self = Self {
        same_name: true,
        same_source: true,
        same_trigger: true,
        likeness: u8::MAX,
        same_ordinal: true,
    };
}

impl Identity {
    fn has_name_of(self, other: Self) -> bool {
        self.name.is_some() && self.name == other.name
    }

    /// How well this saved timer fits a row, if it can be that row's at all.
    fn fit(self, own: Self, same_source: bool, reading: Reading) -> Option<Fit> {
        let same_name = self.has_name_of(own);
        let same_trigger = self.trigger == own.trigger;
        let same_rest = self.hashes == own.hashes && self.repeats == own.repeats;
        let has_another_name = self.name.is_some() && own.name.is_some();
        let is_same_timer = if same_trigger {
            same_rest || !has_another_name
        } else {
            // A new length starts a running timer again, but must not repeat a row that has fired.
            same_rest && reading == Reading::Off && !self.repeats && !has_another_name
        };
        // A part that both rows have says more than a part that both lack.
        let mut likeness = 0;
        for (saved, own) in self.hashes.iter().flatten().zip(own.hashes.iter().flatten()) {
            if saved == own {
                likeness += if *own == 0 { 1 } else { 3 };
            }
        }
        let same_ordinal = self.ordinal == own.ordinal;
        (same_name || same_source && is_same_timer).then_some(Fit {
            same_name,
            same_source,
            same_trigger,
            likeness,
            same_ordinal,
        })
    }
}

/// The saved timer that a row has been given so far.
#[derive(Clone, Copy)]
pub struct Assignment {
    key: Key,
    reading: Reading,
    fit: Fit,
}

/// Gives a saved timer to the row that it fits best. One that it displaces looks for another row.
pub fn assign(schema: &Schema, assigned: &mut [Option<Assignment>], key: Key, reading: Reading) {
    let mut unassigned = Some((key, reading));
    while let Some((key, reading)) = unassigned {
        let is_better =
            |&(row, fit): &(usize, Fit)| assigned[row].is_none_or(|held| held.fit < fit);
        let best = match key.0 {
            Found::Row(row) => Some((row, Fit::EXACT)).filter(is_better),
            Found::Edited(source, saved) => {
                let fits = schema.timers.iter().enumerate().rev().filter_map(|(row, timer)| {
                    let same_source = source == Some(timer.source);
                    (same_source || saved.name.is_some()).then_some(())?;
                    Some((row, saved.fit(Identity::of(schema, row)?, same_source, reading)?))
                });
                fits.filter(is_better).max_by_key(|&(_, fit)| fit)
            }
        };
        let displaced =
            best.and_then(|(row, fit)| assigned[row].replace(Assignment { key, reading, fit }));
        unassigned = displaced.map(|other| (other.key, other.reading));
    }
}

/// What the save says about the timer of a row, whose source is active or paused.
pub fn reading(
    schema: &Schema,
    assigned: &[Option<Assignment>],
    row: usize,
    is_held: impl Fn(Option<usize>) -> bool,
) -> Reading {
    // A named row with several sources stands once for each, and any of them may have been given the timer.
    let of_a_namesake = || {
        let own = Identity::of(schema, row)?;
        let is_namesake = |&other: &usize| {
            assigned[other].is_some()
                && !is_held(schema.timers[other].source)
                && Identity::of(schema, other).is_some_and(|other| own.has_name_of(other))
        };
        assigned[(0..assigned.len()).find(is_namesake)?]
    };
    match assigned[row].or_else(of_a_namesake) {
        // An `after` that had fired, and has become an `every`, starts again.
        Some(Assignment { key: Key(Found::Edited(_, saved)), reading: Reading::Off, .. })
            if !saved.repeats && Identity::of(schema, row).is_some_and(|own| own.repeats) =>
        {
            Reading::Unstarted
        }
        Some(assignment) => assignment.reading,
        None => Reading::Unstarted,
    }
}

//! Other ways to store a section, and a world made of any of them.

use std::ops::Range;

use oxidized_chunks::paletted_container::{PalettedContainer, Strategy};
use palettevec::PaletteVec;
use palettevec::index_buffer::{AlignedIndexBuffer, FastIndexBuffer, IndexBuffer};
use palettevec::palette::HybridPalette;
use rustc_hash::FxHashMap;
use voxel::{BlockId, Bounds, ChunkPos, IVec3, Section};

use crate::worlds::Scene;

pub type Flat = Box<[u16; Section::VOLUME]>;
pub type Aligned = Paletted<AlignedIndexBuffer>;
pub type Fast = Paletted<FastIndexBuffer>;
pub type Oxidized = PalettedContainer;
type Paletted<B> = PaletteVec<u16, HybridPalette<32, u16>, B>;

pub trait Peer: Clone {
    fn uniform(block: u16) -> Self;
    fn read(&self, index: usize) -> u16;
    fn write(&mut self, index: usize, block: u16);
    /// Whether it can tell at once that it holds only air.
    fn is_air(&self) -> bool;

    fn sum(&self) -> u64 {
        (0..Section::VOLUME).map(|index| u64::from(self.read(index))).sum()
    }

    fn fill(&mut self, run: Range<usize>, block: u16) {
        run.for_each(|index| self.write(index, block));
    }
}

impl Peer for Flat {
    fn uniform(block: u16) -> Self {
        Box::new([block; _])
    }

    fn read(&self, index: usize) -> u16 {
        self[index]
    }

    fn write(&mut self, index: usize, block: u16) {
        self[index] = block;
    }

    fn is_air(&self) -> bool {
        false
    }

    fn fill(&mut self, run: Range<usize>, block: u16) {
        self[run].fill(block);
    }
}

impl<B: IndexBuffer + Clone> Peer for Paletted<B> {
    fn uniform(block: u16) -> Self {
        Self::filled(block, Section::VOLUME)
    }

    #[inline]
    fn read(&self, index: usize) -> u16 {
        *self.get(index).unwrap()
    }

    #[inline]
    fn write(&mut self, index: usize, block: u16) {
        self.set(index, &block);
    }

    fn is_air(&self) -> bool {
        self.unique_values() == 1 && self.read(0) == 0
    }

    fn sum(&self) -> u64 {
        self.iter().map(|&block| u64::from(block)).sum()
    }
}

impl Peer for Oxidized {
    fn uniform(block: u16) -> Self {
        Self::new(Strategy::BlockStates, block.into())
    }

    #[inline]
    fn read(&self, index: usize) -> u16 {
        self.get(index & 15, index >> 8, index >> 4 & 15).unwrap() as u16
    }

    #[inline]
    fn write(&mut self, index: usize, block: u16) {
        self.set(index & 15, index >> 8, index >> 4 & 15, block.into()).unwrap();
    }

    fn is_air(&self) -> bool {
        self.bits_per_entry() == 0 && self.read(0) == 0
    }

    fn sum(&self) -> u64 {
        let mut sum = 0;
        self.for_each_value(|block| sum += u64::from(block));
        sum
    }
}

/// Sections as Minecraft has them: one palette, and indices of four bits or more, packed in words.
#[derive(Clone)]
pub struct Classic {
    palette: Vec<u16>,
    words: Vec<u64>,
    bits: usize,
    /// Divides by the number of indices in a word, when multiplied and shifted by 32.
    reciprocal: usize,
    in_word: usize,
}

impl Classic {
    #[inline]
    fn locate(&self, index: usize) -> (usize, usize) {
        let word = (index * self.reciprocal) >> 32;
        (word, (index - word * self.in_word) * self.bits)
    }

    #[inline]
    fn entry(&self, index: usize) -> usize {
        let (word, shift) = self.locate(index);
        self.words.get(word).map_or(0, |word| (word >> shift) as usize & ((1 << self.bits) - 1))
    }

    #[inline]
    fn set_entry(&mut self, index: usize, entry: usize) {
        let (word, shift) = self.locate(index);
        if let Some(word) = self.words.get_mut(word) {
            *word = *word & !(((1 << self.bits) - 1) << shift) | (entry as u64) << shift;
        }
    }

    fn widen(&mut self) {
        let bits = (self.bits + 1).max(4);
        let in_word = 64 / bits;
        let words = vec![0; Section::VOLUME.div_ceil(in_word)];
        let mut wider = Self {
            palette: std::mem::take(&mut self.palette),
            words,
            bits,
            reciprocal: (1 << 32) / in_word + 1,
            in_word,
        };
        if self.bits > 0 {
            (0..Section::VOLUME).for_each(|index| wider.set_entry(index, self.entry(index)));
        }
        *self = wider;
    }
}

impl Peer for Classic {
    fn uniform(block: u16) -> Self {
        Self { palette: vec![block], words: Vec::new(), bits: 0, reciprocal: 0, in_word: 0 }
    }

    #[inline]
    fn read(&self, index: usize) -> u16 {
        self.palette[self.entry(index)]
    }

    #[inline]
    fn write(&mut self, index: usize, block: u16) {
        let entry = self.palette.iter().position(|&known| known == block).unwrap_or_else(|| {
            if self.palette.len() == 1 << self.bits {
                self.widen();
            }
            self.palette.push(block);
            self.palette.len() - 1
        });
        self.set_entry(index, entry);
    }

    fn is_air(&self) -> bool {
        self.palette == [0]
    }
}

/// The sections of each chunk, found as ours are: through a hash map.
#[derive(Clone)]
pub struct Grid<P> {
    pub chunks: FxHashMap<ChunkPos, Vec<P>>,
    bottom: i32,
}

impl<P: Peer> Grid<P> {
    pub fn of(scene: &Scene) -> Self {
        let copy = |section: &Section| {
            let blocks = section.to_blocks().map(BlockId::raw);
            let mut copy = P::uniform(blocks[0]);
            blocks
                .into_iter()
                .enumerate()
                .filter(|&(_, block)| block != blocks[0])
                .for_each(|(index, block)| copy.write(index, block));
            copy
        };
        let chunks = scene.chunks.iter().enumerate().map(|(index, chunk)| {
            (Scene::place(index), scene.heights.clone().map(|y| copy(chunk.section(y))).collect())
        });
        Self { chunks: chunks.collect(), bottom: scene.heights.start }
    }

    #[inline]
    pub fn get_in(&self, chunk: &[P], pos: IVec3) -> u16 {
        chunk[((pos.y >> 4) - self.bottom) as usize].read(Section::index(pos))
    }

    #[inline]
    pub fn get(&self, pos: IVec3) -> u16 {
        self.get_in(&self.chunks[&ChunkPos::of(pos)], pos)
    }

    #[inline]
    fn section(&mut self, pos: IVec3) -> &mut P {
        &mut self.chunks.get_mut(&ChunkPos::of(pos)).unwrap()[((pos.y >> 4) - self.bottom) as usize]
    }

    #[inline]
    pub fn set(&mut self, pos: IVec3, block: u16) {
        self.section(pos).write(Section::index(pos), block);
    }

    /// Replaces whole sections at once, and fills the others row by row.
    pub fn fill(&mut self, bounds: Bounds, block: u16) {
        for at in bounds.sections() {
            let part = bounds.intersection(Bounds::of_section(at)).unwrap();
            let (section, min, max) = (self.section(part.min()), part.min(), part.max());
            if part == Bounds::of_section(at) {
                *section = P::uniform(block);
                continue;
            }
            for start in Bounds::new(min, max.with_x(min.x)).positions() {
                section.fill(Section::index(start)..Section::index(start.with_x(max.x)) + 1, block);
            }
        }
    }

    /// Skips the sections that are known to be air.
    pub fn sum(&self) -> u64 {
        self.chunks.values().flatten().filter(|section| !section.is_air()).map(P::sum).sum()
    }
}

//! The parts of a `.vox` file.
//!
//! dot_vox reads colour 0 as colour 1, and drops without a word each part that it cannot parse or
//! that holds a name which is not UTF-8. So the parts are read here.

use std::collections::{HashMap, HashSet};

use glam::{I64Vec3, UVec3};

const MAX_MODEL_SIDE: u32 = 2048;
const CUT_SHORT: &str = "it is cut short";

/// What a file holds, with its voxels still in its bytes.
#[derive(Default)]
pub(super) struct File<'a> {
    pub version: u32,
    pub models: Vec<Model<'a>>,
    pub nodes: HashMap<u32, Node<'a>>,
    pub first_node: Option<u32>,
    pub hidden_layers: HashSet<u32>,
    /// How many materials are not plain.
    pub materials: usize,
    pub unknown_parts: Vec<[u8; 4]>,
    palette: Option<&'a [[u8; 4]]>,
}

pub(super) struct Model<'a> {
    pub size: I64Vec3,
    /// X, Y, Z and colour. `None` if no `XYZI` part follows the size.
    pub voxels: Option<&'a [[u8; 4]]>,
}

pub(super) enum Node<'a> {
    Transform {
        is_hidden: bool,
        child: u32,
        layer: u32,
        first_frame: Dict<'a>,
    },
    Group {
        children: Vec<u32>,
    },
    /// One model for each frame of an animation.
    Shape {
        models: Vec<u32>,
    },
}

/// Keys and values, as bytes: editors write names in the code page of their machine.
#[derive(Default)]
pub(super) struct Dict<'a>(Vec<(&'a [u8], &'a [u8])>);

impl<'a> Dict<'a> {
    pub fn get(&self, key: &str) -> Option<&'a [u8]> {
        self.0.iter().find(|(other, _)| *other == key.as_bytes()).map(|&(_, value)| value)
    }

    fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some(b"1")
    }
}

/// Each read gives `None` past the end of the bytes.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(*self.bytes(4)?.first_chunk()?))
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let len = self.number()?;
        self.bytes(len as usize)
    }

    /// Every item takes some bytes, so a false count soon runs out of them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn dict(&mut self) -> Option<Dict<'a>> {
        self.list(|reader| Some((reader.text()?, reader.text()?))).map(Dict)
    }

    /// A part's id, its content, and how many of the bytes that follow are its children.
    fn part(&mut self) -> Option<([u8; 4], &'a [u8], usize)> {
        let (id, content, children) = (self.number()?, self.number()?, self.number()?);
        Some((id.to_le_bytes(), self.bytes(content as usize)?, children as usize))
    }
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let mut reader = Reader(bytes.get(4..).ok_or(CUT_SHORT)?);
        let mut file = Self { version: reader.number().ok_or(CUT_SHORT)?, ..Self::default() };
        let (id, _, children) = reader.part().ok_or(CUT_SHORT)?;
        if &id != b"MAIN" {
            return Err("it has no MAIN part".into());
        }
        // Some writers leave `MAIN` too short or empty, so parts are read to the end of the file.
        let unclaimed = reader.0.len().checked_sub(children).ok_or(CUT_SHORT)?;
        while !reader.0.is_empty() {
            let is_claimed = reader.0.len() > unclaimed;
            if !is_claimed && reader.0.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
                break;
            }
            let (id, content, _) = reader.part().ok_or(CUT_SHORT)?;
            file.add(id, Reader(content)).ok_or_else(|| {
                let id = id.escape_ascii();
                format!("its part `{id}` is damaged, or claims more data than it has")
            })?;
        }
        let is_too_large = |model: &&Model| model.size.max_element() > MAX_MODEL_SIDE.into();
        match file.models.iter().find(is_too_large) {
            Some(Model { size, .. }) => {
                Err(format!("a model claims the size {size}; the limit is {MAX_MODEL_SIDE} a side"))
            }
            None => Ok(file),
        }
    }

    fn add(&mut self, id: [u8; 4], mut part: Reader<'a>) -> Option<()> {
        match &id {
            b"SIZE" => {
                let size = UVec3::new(part.number()?, part.number()?, part.number()?);
                self.models.push(Model { size: size.into(), voxels: None });
            }
            b"XYZI" => {
                let count = part.number()? as usize;
                let voxels = Some(part.0.as_chunks().0.get(..count)?);
                match self.models.last_mut()? {
                    Model { voxels: unset @ None, .. } => *unset = voxels,
                    &mut Model { size, .. } => self.models.push(Model { size, voxels }),
                }
            }
            b"RGBA" => self.palette = Some(part.0.as_chunks().0),
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let number = part.number()?;
                self.first_node.get_or_insert(number);
                self.nodes.insert(number, Node::read(id, part)?);
            }
            b"LAYR" => {
                let layer = part.number()?;
                self.hidden_layers.extend(part.dict()?.is_hidden().then_some(layer));
            }
            b"MATL" => {
                let kind = part.number().and_then(|_| part.dict()?.get("_type"));
                self.materials += usize::from(kind.is_some_and(|kind| kind != b"_diffuse"));
            }
            b"MATT" => self.materials += 1,
            // The editor's own settings: the count of models, the palette's order and notes, the
            // range of the animation, and those of the renderer.
            b"PACK" | b"IMAP" | b"NOTE" | b"META" | [b'r', ..] => {}
            _ if id.iter().all(u8::is_ascii_graphic) => self.unknown_parts.push(id),
            _ => return None,
        }
        Some(())
    }

    /// Red, green and blue for a voxel's colour. Colours count from 1, as 0 is empty.
    pub fn colour(&self, colour: u8) -> Option<[u8; 3]> {
        let index = colour.checked_sub(1)?;
        match self.palette {
            Some(palette) => palette.get(usize::from(index))?.first_chunk().copied(),
            None => Some(default_colour(index)),
        }
    }
}

impl<'a> Node<'a> {
    fn read(id: [u8; 4], mut part: Reader<'a>) -> Option<Self> {
        let attributes = part.dict()?;
        Some(match &id {
            b"nTRN" => {
                let (child, _reserved, layer) = (part.number()?, part.number()?, part.number()?);
                let first_frame = part.list(Reader::dict)?.into_iter().next().unwrap_or_default();
                Self::Transform { is_hidden: attributes.is_hidden(), child, layer, first_frame }
            }
            b"nGRP" => Self::Group { children: part.list(Reader::number)? },
            _ => {
                Self::Shape { models: part.list(|part| part.number().zip(part.dict()).unzip().0)? }
            }
        })
    }
}

/// The editor's palette for a file without one: a cube of 6³ colours less black, then ramps of red,
/// green, blue and grey.
fn default_colour(index: u8) -> [u8; 3] {
    const RAMP: [u8; 10] = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
    match index.checked_sub(215).map(usize::from) {
        None => [index / 36, index / 6 % 6, index % 6].map(|step| 255 - 51 * step),
        Some(at) => [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1; 3]][at / 10].map(|on| on * RAMP[at % 10]),
    }
}

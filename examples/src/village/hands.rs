//! What the player points at, and does to it.

use std::iter::repeat_n;

use glam::{IVec3, Vec3, vec3};
use voxel::{BlockId, Bounds, Hit};

use super::{Figure, Fruit, FruitEvent, Turned, Village, Who, cell_of, place_of};
use crate::agents::player::Controls;
use crate::blocks::{
    Button, ButtonEvent, Chest, ChestEvent, Crop, CropEvent, Door, DoorId, Furnace, FurnaceEvent,
    Item,
};

/// How far from the player's eyes its hands reach, in metres.
pub const REACH: f32 = 6.0;
const POINTING_DISTANCE: f32 = 80.0;
/// What one coal smelts.
const ORE_FOR_A_COAL: u32 = 4;
const PUNCH_DAMAGE: u32 = 35;
/// An agent that is this near to a cell may be in the middle of a step into it.
const ELBOW_ROOM: f32 = 1.3;

/// What a ray meets first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// An agent.
    Agent(Figure),
    /// A block.
    Block(Hit),
}

/// Something that the player does at once. What is out of [`REACH`] is left alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    /// Jumps, with these keys held.
    Jump(Controls),
    /// Looks in a direction.
    Look(Vec3),
    /// Hits an agent.
    Strike(Who),
    /// Breaks a block. Stone gives ore and wood gives coal, and a chest or furnace what it holds.
    Break(IVec3),
    /// Puts a block where nothing solid is, and nobody stands.
    Place(IVec3, BlockId),
    /// Opens or closes a door, presses a button, picks a fruit or a crop, stokes and lights a furnace, or puts something in a chest.
    Use(IVec3),
    /// Takes something out of a chest or a furnace.
    Take(IVec3),
}

impl Village {
    /// The agent or block that a ray meets first. It passes through liquids.
    pub fn aim(&self, origin: Vec3, direction: Vec3) -> Option<Aim> {
        let direction = direction.try_normalize()?;
        let is_seen = |block| {
            let properties = self.world.registry().properties(block);
            properties.solid || properties.colour[3] == u8::MAX
        };
        let block = self.world.raycast(origin, direction, POINTING_DISTANCE, is_seen);
        let limit = block.map_or(POINTING_DISTANCE, |hit| hit.distance);
        let agents = self.figures().filter_map(|figure| {
            let distance = distance_to_body(figure.position - origin, direction)?;
            (distance < limit && !figure.is_in_the_way_of(origin)).then_some((distance, figure))
        });
        let agent = agents.min_by(|a, b| a.0.total_cmp(&b.0));
        agent.map(|(_, figure)| Aim::Agent(figure)).or(block.map(Aim::Block))
    }

    /// Has the player do something.
    pub fn act(&mut self, act: Act) {
        let pos = match act {
            Act::Jump(controls) => return self.life.player.jump(controls),
            Act::Look(direction) => {
                self.life.player.gaze = direction.normalize_or(self.life.player.gaze);
                return;
            }
            Act::Strike(who) => return self.strike(who),
            Act::Break(pos) | Act::Place(pos, _) | Act::Use(pos) | Act::Take(pos) => pos,
        };
        if !self.can_reach(pos.as_vec3() + 0.5) {
            self.news = Some("That is too far away.".into());
            return;
        }
        self.news = match act {
            Act::Break(_) => self.dig(pos),
            Act::Place(_, block) => self.place(pos, block),
            Act::Use(_) => self.operate(pos),
            _ => self.take(pos),
        };
        self.diary.catch_up(&self.world);
        let (folk, senses) = self.folk_and_senses();
        folk.make_noise(place_of(pos), &senses);
    }

    /// Whether the player's hands reach a place.
    pub fn can_reach(&self, place: Vec3) -> bool {
        self.life.player.eyes().distance(place) <= REACH
    }

    fn strike(&mut self, who: Who) {
        if self.figures().any(|it| it.who == who && self.can_reach(it.position)) {
            // The one who is hit looks around, and must see where everybody is now.
            self.map.track(self.life.folk.figures());
            let (folk, senses) = self.folk_and_senses();
            folk.hit(who, PUNCH_DAMAGE, &senses);
        }
    }

    fn dig(&mut self, pos: IVec3) -> Option<String> {
        let block = Some(self.world.get(pos)).filter(|block| !block.is_air())?;
        let cells = self.whole_of(pos);
        let tiles = self.world.fill(cells, BlockId::AIR).ok()?;
        let bag = &mut self.life.player.bag;
        for (_, tile) in tiles {
            match tile.downcast::<Chest>().map_err(|tile| tile.downcast::<Furnace>()) {
                Ok(chest) => bag.extend(chest.items),
                Err(Ok(furnace)) => bag.extend(contents(&furnace)),
                Err(Err(_)) => {}
            }
        }
        bag.extend(yield_of(self.world.registry().kind(block)));
        cells.positions().for_each(|pos| self.diary.forget(pos));

        let is_above = |it: &Figure| it.position.distance(place_of(pos + IVec3::Y)) < 2.0;
        for figure in self.figures().filter(is_above).collect::<Vec<_>>() {
            self.life.folk.with_person(figure.who, |person| {
                let ground = person.ground(&self.world);
                person.walker.regain_footing(ground, self.world.time());
            });
        }
        None
    }

    fn place(&mut self, pos: IVec3, block: BlockId) -> Option<String> {
        let height = i32::from(block == self.blocks.door);
        let is_wall = |side: &IVec3| self.world.properties(pos + side).opaque;
        let block = if block == self.blocks.door {
            self.blocks.door_facing(pos - cell_of(self.life.player.position()))
        } else if block == self.blocks.torch && !is_wall(&IVec3::NEG_Y) {
            let wall = Turned::DIRECTIONS.into_iter().find(is_wall);
            wall.map_or(block, |side| self.blocks.wall_torch.facing(side))
        } else {
            block
        };
        let cells = Bounds::new(pos, pos + IVec3::Y * height);
        let is_water =
            |pos| self.world.registry().same_kind(self.world.get(pos), self.blocks.water);
        let has_machine = |pos| self.world.inspect(pos).is_some() && !is_water(pos);
        let is_taken = |pos| self.world.properties(pos).solid || has_machine(pos);
        if cells.positions().any(is_taken) || self.is_anybody_in(cells) {
            return Some("There is no room for that.".into());
        }
        self.world.fill(cells, block).err().map(|error| error.to_string())
    }

    fn operate(&mut self, pos: IVec3) -> Option<String> {
        let kind = self.world.registry().kind(self.world.get(pos));
        let (harvest, mut complaint) = (yield_of(kind), None);
        if let Some(door) = self.world.state::<Door>(pos) {
            if door.is_in(DoorId::Closed) {
                self.swing_door(pos, DoorId::Open);
            } else if self.is_anybody_in(self.whole_of(pos)) {
                complaint = Some("Somebody is in the doorway.");
            } else {
                self.swing_door(pos, DoorId::Closed);
            }
        } else if self.world.state::<Fruit>(pos).is_some()
            || self.world.state::<Crop>(pos).is_some()
        {
            // A block refuses the events of other machines.
            match self.tell(pos, FruitEvent::Pick) || self.tell(pos, CropEvent::Harvest) {
                true => self.life.player.bag.extend(harvest),
                false => complaint = Some("It is not ripe yet."),
            }
        } else if self.world.state::<Button>(pos).is_some() {
            self.tell(pos, ButtonEvent::Press);
        } else if self.world.tile::<Furnace>(pos).is_some() {
            complaint = self.stoke(pos);
        } else if self.world.tile::<Chest>(pos).is_some() {
            complaint = self.stow(pos);
        }
        complaint.map(String::from)
    }

    fn stoke(&mut self, pos: IVec3) -> Option<&'static str> {
        let ore = self.spend(Item::Ore, ORE_FOR_A_COAL);
        let coal = self.spend(Item::Coal, 1);
        self.tell(pos, FurnaceEvent::AddOre(ore));
        self.tell(pos, FurnaceEvent::AddCoal(coal));
        self.tell(pos, FurnaceEvent::Light);
        let is_cold = self.world.get(pos) == self.blocks.furnace;
        is_cold.then_some("It needs ore and coal: break stone and wood.")
    }

    fn stow(&mut self, pos: IVec3) -> Option<&'static str> {
        let Some(&item) = self.life.player.bag.last() else {
            return Some("Your bag is empty: pick or break something.");
        };
        if !self.tell(pos, ChestEvent::Put(item)) {
            return Some("The chest is full.");
        }
        self.life.player.bag.pop();
        None
    }

    /// Takes up to `most` of an item out of the bag, and says how many there were.
    fn spend(&mut self, item: Item, most: u32) -> u32 {
        let found = self.life.player.bag.extract_if(.., |other| *other == item);
        found.take(most as usize).count() as u32
    }

    fn take(&mut self, pos: IVec3) -> Option<String> {
        let bag = &mut self.life.player.bag;
        let before = bag.len();
        self.world.with_tile(pos, |chest: &mut Chest, _| bag.extend(chest.items.pop()));
        self.world.with_tile(pos, |furnace: &mut Furnace, _| {
            bag.extend(repeat_n(Item::Ingot, std::mem::take(&mut furnace.ingots) as usize));
        });
        (bag.len() == before).then(|| "There is nothing to take.".into())
    }

    fn is_anybody_in(&self, cells: Bounds) -> bool {
        let (floor, top) = (place_of(cells.min()), cells.max().y as f32 + 1.0);
        self.life.player.cells().intersection(cells).is_some()
            || self.figures().any(|figure| {
                // A walker may be about to go one up or down.
                let slack = if figure.speed > 0.0 { 1.0 } else { 0.0 };
                let feet = figure.position;
                (feet - floor).with_y(0.0).length() < ELBOW_ROOM
                    && feet.y - slack < top
                    && feet.y + 2.0 + slack > floor.y
            })
    }
}

/// All that is in a furnace.
pub fn contents(furnace: &Furnace) -> impl Iterator<Item = Item> + use<> {
    let counts =
        [(Item::Ore, furnace.ore), (Item::Coal, furnace.coal), (Item::Ingot, furnace.ingots)];
    counts.into_iter().flat_map(|(item, count)| repeat_n(item, count as usize))
}

/// What a kind of block gives when it is picked or broken.
fn yield_of(kind: &str) -> Option<Item> {
    let is = |words: &[&str]| words.iter().any(|word| kind.ends_with(word));
    match kind {
        "apple" => Some(Item::Apple),
        "orange" => Some(Item::Orange),
        "crop" => Some(Item::Wheat),
        _ if is(&["ore", "stone", "cobbles"]) => Some(Item::Ore),
        _ if is(&["log", "planks", "fence"]) => Some(Item::Coal),
        _ => None,
    }
}

/// How far a ray from the origin goes before it enters the box of somebody whose feet are here.
fn distance_to_body(feet: Vec3, direction: Vec3) -> Option<f32> {
    let low = (feet - vec3(0.4, 0.0, 0.4)) / direction;
    let high = (feet + vec3(0.4, 1.8, 0.4)) / direction;
    let (enter, leave) = (low.min(high).max_element(), low.max(high).min_element());
    (0.0 < enter && enter < leave).then_some(enter)
}

//! A village among blocks, without a window. The example `village` draws it.
//!
//! ```
//! use std::time::Duration;
//! use examples::agents::player::Controls;
//! use examples::village::{Population, Session};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("my.world");
//! let population = Population { villagers: 20, wanderers: 3, soldiers: 3 };
//! let mut session = Session::open(&path, None, population)?;
//! session.village.update(Duration::from_millis(16), Controls::from_keys("w"));
//! session.save()?;
//! # anyhow::Ok(())
//! ```

mod actor;
mod avatar;
mod blocks;
mod build;
mod fittings;
mod folk;
mod fruit;
mod grid;
mod ground;
mod hands;
mod report;
mod senses;
mod session;
mod tour;
mod trail;
mod walker;

use std::time::Duration;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use voxel::{Bounds, Error, Registry, World};

use self::actor::{Deed, Person};
pub use self::avatar::Avatar;
pub use self::blocks::{Blocks, Roof, Turned};
pub use self::build::{HAMLET_RADIUS, Hamlet, Pond, Population, flattest_site};
pub use self::fittings::Pattern;
use self::folk::Folk;
pub use self::folk::{Figure, Kind, Tally, Who};
pub use self::fruit::{Fruit, FruitEvent, FruitId};
pub use self::ground::{cell_of, place_of};
pub use self::hands::{Act, Aim, REACH};
pub use self::report::{Gauge, Report, Subject};
use self::senses::{Map, Marker, Senses};
pub use self::session::Session;
pub use self::tour::Tour;
use self::trail::Diary;
pub use self::trail::Transition;
use crate::Dice;
use crate::agents::player::Controls;
use crate::blocks::{Door, DoorEvent, DoorId};

/// A longer update is cut into pieces, so that nobody walks far on one look at the world.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// How long a fruit takes for each stage of its growth, on average.
const RIPENING: Duration = Duration::from_secs(12);
/// A door is not closed on anybody who is this near.
const DOORWAY: f32 = 2.0;
/// A player who falls this far below the village has fallen off an imported world.
const ABYSS: f32 = 400.0;
const SHOT_DAMAGE: u32 = 20;
const BITE_DAMAGE: u32 = 12;

/// The blocks, the agents and the player.
pub struct Village {
    world: World,
    blocks: Blocks,
    life: Life,
    map: Map,
    diary: Diary,
    news: Option<String>,
}

/// All that is saved beside the blocks.
#[derive(Serialize, Deserialize)]
struct Life {
    player: Avatar,
    folk: Folk,
    hamlets: Vec<Hamlet>,
    /// The doors that agents have opened, to be closed behind them.
    ajar: Vec<IVec3>,
}

impl Village {
    /// A world of air, in which nobody lives yet.
    pub fn new() -> Self {
        let registry = Registry::new();
        let blocks = Blocks::register(&registry).expect("the registry is empty");
        let mut world = World::new(registry);
        world.set_random_tick_interval(RIPENING);
        Self {
            world,
            blocks,
            life: Life {
                player: Avatar::new(),
                folk: Folk::default(),
                hamlets: Vec::new(),
                ajar: Vec::new(),
            },
            map: Map::default(),
            diary: Diary::default(),
            news: None,
        }
    }

    /// Builds a hamlet on the terrain around `site`, and fills it with agents. The player starts in
    /// the first one.
    ///
    /// # Errors
    /// If a streamed world has not loaded [`HAMLET_RADIUS`] chunks around the site.
    pub fn found(&mut self, site: IVec3, population: Population, seed: u64) -> Result<(), Error> {
        let mut dice = Dice::new(seed);
        let hamlet = Hamlet::build(&mut self.world, &self.blocks, site, &mut dice)?;
        let births = hamlet.birthplaces(&self.world, population, &mut dice);
        let home = self.life.hamlets.len();
        self.map.add_landmarks(&hamlet);
        self.life.hamlets.push(hamlet);
        if home == 0 {
            self.send_player_home();
        }
        let (folk, senses) = self.folk_and_senses();
        for (kind, cell) in births {
            let number = folk.len() as u32 + 1;
            folk.add(Person::new(number, kind, home, cell, dice.fork()), &senses);
        }
        Ok(())
    }

    /// Lets time pass, with these keys held.
    pub fn update(&mut self, mut dt: Duration, controls: Controls) {
        while !dt.is_zero() {
            let frame = dt.min(LONGEST_FRAME);
            self.run_frame(frame, controls);
            dt -= frame;
        }
    }

    /// The blocks.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The blocks, to generate or mesh them. Agents are told only of what [`act`](Self::act) changes.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The id of each kind of block.
    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// What was built, and where.
    pub fn hamlets(&self) -> &[Hamlet] {
        &self.life.hamlets
    }

    /// The player.
    pub fn player(&self) -> &Avatar {
        &self.life.player
    }

    /// Every agent that is awake. The others lie in [chunks that do not run](World::is_running).
    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        self.life.folk.figures()
    }

    /// How many agents of each kind are in each state.
    pub fn census(&self) -> [(Kind, Tally); 4] {
        self.life.folk.census()
    }

    /// How many agents are updated on every frame. The rest cost nothing until a timer is due.
    pub fn count_awake(&self) -> usize {
        self.life.folk.count_awake()
    }

    /// The latest thing that the player should be told, once.
    pub fn take_news(&mut self) -> Option<String> {
        self.news.take()
    }

    fn run_frame(&mut self, dt: Duration, controls: Controls) {
        self.world.update(dt);
        self.life.player.update(dt, controls, &self.world);
        let depth = |hamlet: &Hamlet| hamlet.site.y as f32 - self.life.player.position().y;
        if self.life.hamlets.first().map(depth) > Some(ABYSS) {
            self.send_player_home();
        }

        self.map.track(self.life.folk.figures());
        let (folk, senses) = self.folk_and_senses();
        folk.update(dt, &senses);
        self.close_doors();
        for deed in std::mem::take(&mut self.life.folk.deeds) {
            self.carry_out(deed);
        }
        self.diary.catch_up(&self.world);
    }

    fn carry_out(&mut self, deed: Deed) {
        match deed {
            Deed::OpenDoor(pos) => {
                self.swing_door(pos, DoorId::Open);
                if !self.life.ajar.contains(&pos) {
                    self.life.ajar.push(pos);
                }
            }
            Deed::Pick(pos) => _ = self.tell(pos, FruitEvent::Pick),
            Deed::Attack { by, place } => match by.enemy() {
                Some(kind) => {
                    let is_alive = |_, enemy: Marker| enemy.is_alive;
                    let damage = if by == Kind::Soldier { SHOT_DAMAGE } else { BITE_DAMAGE };
                    if let Some((_, Marker { id, .. })) =
                        self.map.agents(kind).nearest(place, 0.5, is_alive)
                    {
                        let (folk, senses) = self.folk_and_senses();
                        folk.hit(Who { kind, id }, damage, &senses);
                    }
                }
                None => {
                    self.news = Some("The butler shows you out.".into());
                    self.send_player_home();
                }
            },
        }
    }

    fn close_doors(&mut self) {
        let player = self.life.player.position();
        let is_clear = |door: &mut IVec3| {
            let door = place_of(*door);
            !self.map.is_anybody_near(door, DOORWAY) && door.distance(player) > DOORWAY
        };
        for door in self.life.ajar.extract_if(.., is_clear).collect::<Vec<_>>() {
            self.swing_door(door, DoorId::Closed);
        }
    }

    fn swing_door(&mut self, pos: IVec3, wanted: DoorId) {
        for half in self.whole_of(pos).positions() {
            if self.world.state::<Door>(half).is_some_and(|door| !door.is_in(wanted)) {
                self.tell(half, DoorEvent::Use);
            }
        }
    }

    /// Both halves of a door, or the one cell of anything else.
    fn whole_of(&self, pos: IVec3) -> Bounds {
        let is_door = |pos| self.world.state::<Door>(pos).is_some();
        let mut halves = [pos - IVec3::Y, pos + IVec3::Y].into_iter();
        Bounds::new(pos, halves.find(|&half| is_door(pos) && is_door(half)).unwrap_or(pos))
    }

    /// Sends an event to a block, and says whether that changed its state.
    fn tell(&mut self, pos: IVec3, event: impl Send + Sync + 'static) -> bool {
        self.diary.watch(&self.world, pos);
        matches!(self.world.try_send(pos, event), Ok(fsm_runtime::Outcome::Transitioned))
    }

    fn send_player_home(&mut self) {
        let doorstep = place_of(self.life.hamlets[0].doorstep) + Vec3::Y * 0.5;
        self.life.player.drop_at(doorstep, &self.world);
    }

    fn folk_and_senses(&mut self) -> (&mut Folk, Senses<'_>) {
        let senses = Senses {
            world: &self.world,
            blocks: &self.blocks,
            hamlets: &self.life.hamlets,
            map: &self.map,
            player: self.life.player.position(),
        };
        (&mut self.life.folk, senses)
    }
}

impl Default for Village {
    fn default() -> Self {
        Self::new()
    }
}

use glam::IVec2;

use super::map;

/// How far an enemy sees, in cells.
const SIGHT: i32 = 6;

/// What an enemy's machines sense and act through.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Body {
    /// Where it stands.
    pub cell: IVec2,
    /// The two ends of its patrol.
    pub posts: [IVec2; 2],
    /// How many more hits it can take.
    pub health: u32,
    /// Whether the hero was in sight at the last [`Body::look`].
    pub sees_hero: bool,
    /// Where it last saw the hero.
    pub hero: IVec2,
    /// The hitbox: while this is set, the game hurts a hero who stands next to the body.
    pub is_striking: bool,
    /// The cells that it has shot at. The game takes them out.
    pub shots: Vec<IVec2>,
}

impl Body {
    /// A body that patrols between this cell and one a little to the west.
    pub fn new(cell: IVec2, health: u32) -> Self {
        let westward = (0..4).map(|steps| cell - IVec2::X * steps);
        let far_post = westward.take_while(|&post| !map::is_wall(post)).last().unwrap_or(cell);
        Self {
            cell,
            posts: [far_post, cell],
            health,
            sees_hero: false,
            hero: cell,
            is_striking: false,
            shots: Vec::new(),
        }
    }

    /// Looks for the hero, who stands in this cell. Call it before each `update`.
    pub fn look(&mut self, hero: IVec2) {
        let is_near = self.cell.distance_squared(hero) <= SIGHT * SIGHT;
        self.sees_hero = is_near && map::is_in_view(self.cell, hero);
        if self.sees_hero {
            self.hero = hero;
        }
    }

    /// Whether a cell is at most this many steps away, diagonal ones included.
    pub fn is_within(&self, steps: i32, cell: IVec2) -> bool {
        (self.cell - cell).abs().max_element() <= steps
    }

    /// Takes one step on the shortest way to a cell, but never onto the hero.
    pub fn step_towards(&mut self, goal: IVec2) {
        let next = map::path(self.cell, goal).first().copied();
        if let Some(next) = next.filter(|&next| !self.sees_hero || next != self.hero) {
            self.cell = next;
        }
    }

    /// Takes one step away from the hero.
    pub fn step_back(&mut self) {
        let farthest =
            map::neighbours(self.cell).max_by_key(|cell| cell.distance_squared(self.hero));
        self.cell = farthest.unwrap_or(self.cell);
    }
}

//! The shapes that most games have. Those with a direction face −Z, and can be turned.

use glam::IVec3;

use super::{Cuboid, Shape};

impl Shape {
    /// The lower half of a block.
    pub fn slab() -> Self {
        Self::of([Cuboid::new([0; 3], [16, 8, 16])])
    }

    /// Two steps that rise towards −Z.
    pub fn stairs() -> Self {
        Self::of([Cuboid::new([0; 3], [16, 8, 16]), Cuboid::new([0, 8, 0], [16, 16, 8])])
    }

    /// A post, with two rails towards each neighbour that it [joins](Cuboid::joining). It
    /// [bars](Cuboid::barring) the way, so a jump of one block does not clear it.
    pub fn fence() -> Self {
        let rails = [Cuboid::new([7, 6, 0], [9, 9, 6]), Cuboid::new([7, 12, 0], [9, 15, 6])];
        Self::post_with_arms(Cuboid::new([6, 0, 6], [10, 16, 10]), &rails).map(Cuboid::barring)
    }

    /// A thin sheet from the middle towards each neighbour that it [joins](Cuboid::joining).
    pub fn pane() -> Self {
        let sheet = Cuboid::new([7, 0, 0], [9, 16, 7]);
        Self::post_with_arms(Cuboid::new([7, 0, 7], [9, 16, 9]), &[sheet])
    }

    /// A brown stick on the floor, whose tip has the block's colour.
    pub fn torch() -> Self {
        Self::of([stick([7, 0, 7], [9, 8, 9]), Cuboid::new([7, 8, 7], [9, 11, 9])])
    }

    /// A torch on the wall at −Z.
    pub fn wall_torch() -> Self {
        let tip = Cuboid::new([7, 11, 2], [9, 14, 4]);
        Self::of([stick([7, 3, 0], [9, 7, 2]), stick([7, 7, 1], [9, 11, 3]), tip])
    }

    /// A panel along the side at −Z. An open door is the same, [turned](Self::turned).
    pub fn door() -> Self {
        Self::of([Cuboid::new([0; 3], [16, 16, 3])])
    }

    /// Repeats the boxes of an arm towards −Z on all four sides, each joining its neighbour.
    pub(crate) fn post_with_arms(post: Cuboid, arm: &[Cuboid]) -> Self {
        let arms = (0..4).flat_map(|turns| {
            arm.iter().map(move |cuboid| cuboid.joining(IVec3::NEG_Z).turned(turns))
        });
        Self::of(arms.chain([post]))
    }
}

fn stick(min: [u8; 3], max: [u8; 3]) -> Cuboid {
    Cuboid::new(min, max).with_colour([112, 82, 48])
}

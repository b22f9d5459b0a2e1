//! The village, without a window.

mod life;
mod playing;
mod saving;

use std::time::Duration;

use examples::village::{Population, Village, cell_of};
use glam::IVec3;

const FRAME: Duration = Duration::from_millis(100);
/// Enough of each kind to meet, and few enough for a debug build.
const FEW: Population = Population { villagers: 12, wanderers: 6, soldiers: 3 };

fn assert_nobody_is_inside_a_block(village: &Village) {
    let is_solid = |cell| village.world().properties(cell).solid;
    for figure in village.figures() {
        let feet = cell_of(figure.position);
        assert!(!is_solid(feet) && !is_solid(feet + IVec3::Y), "{figure:?}");
    }
    let player = village.player();
    assert_eq!(village.world().collides(player.body()), Ok(false), "at {}", player.position());
}

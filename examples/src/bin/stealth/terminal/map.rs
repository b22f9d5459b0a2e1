//! The house from above. A cell is two characters wide, which looks square.

use examples::agents::butler::SIGHT_DISTANCE;
use glam::{IVec2, Vec3};
use ratatui::prelude::*;

use crate::scene::{Pawn, Role, Scene, house};

pub const SIZE: Size = Size::new(2 * house::WIDTH as u16, house::HEIGHT as u16);

/// Draws as much as fits, around the player.
pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let fits = IVec2::new((area.width / 2).into(), area.height.into());
    let slack = IVec2::new(house::WIDTH, house::HEIGHT) - fits;
    let player = house::cell_of(scene.player.pawn.position);
    let corner = (player - fits / 2).min(slack).max(IVec2::ZERO);
    let mut put = |place: Vec3, glyph: Span| {
        let at = house::cell_of(place) - corner;
        if at.cmpge(IVec2::ZERO).all() && at.cmplt(fits).all() {
            buffer.set_span(area.x + 2 * at.x as u16, area.y + at.y as u16, &glyph, 2);
        }
    };

    for cell in house::cells() {
        put(house::centre_of(cell), ground(cell, &scene.butler.pawn));
    }
    for &piece in &scene.world.silver {
        put(piece, "$ ".light_yellow().bold());
    }
    // Backwards, so that the butler and the player end up on top.
    for (pawn, machine) in scene.inspect().iter().rev() {
        put(pawn.position, figure(pawn, &machine.active_names()));
    }
}

fn ground(cell: IVec2, butler: &Pawn) -> Span<'static> {
    let place = house::centre_of(cell);
    let is_watched = place.distance(butler.position) <= SIGHT_DISTANCE && butler.sees(place);
    match house::mark(cell) {
        b'#' => "██".dark_gray(),
        b'%' => "▒▒".green(),
        b'+' => "+ ".light_red(),
        b'=' => "= ".light_blue(),
        _ if is_watched => "· ".fg(mood(butler).1),
        _ => "  ".into(),
    }
}

fn figure(pawn: &Pawn, active: &[&str]) -> Span<'static> {
    let is_in = |state| active.contains(&state);
    let glyph = match pawn.role {
        Role::Butler => mood(pawn).0,
        Role::Player if is_in("Air") => "@^",
        Role::Player => "@ ",
        Role::Soldier if is_in("Attacking") => "S!",
        Role::Soldier => "S ",
        Role::Wanderer if is_in("Dead") => "x ",
        Role::Wanderer if is_in("Attacking") => "W!",
        Role::Wanderer => "W ",
    };
    glyph.fg(colour(pawn)).bold()
}

pub fn colour(pawn: &Pawn) -> Color {
    match pawn.role {
        Role::Butler => mood(pawn).1,
        Role::Player => Color::LightGreen,
        Role::Soldier => Color::LightBlue,
        Role::Wanderer => Color::LightMagenta,
    }
}

/// The butler's look comes from his animation flags, as a sprite's would.
pub fn mood(butler: &Pawn) -> (&'static str, Color) {
    if butler.flags.contains("Calm") {
        ("B ", Color::Cyan)
    } else if butler.flags.contains("Suspect") || butler.flags.contains("Searching") {
        ("B?", Color::Yellow)
    } else {
        ("B!", Color::LightRed)
    }
}

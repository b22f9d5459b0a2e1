//! Keys and mouse.

use std::time::Duration;

use examples::agents::player::Controls;
use examples::village::{Act, Aim, Blocks, Subject};
use glam::{Vec2, Vec3Swizzles};
use macroquad::input::KeyCode::*;
use macroquad::input::*;
use macroquad::prelude::{screen_height, screen_width, vec2};
use voxel::BlockId;

use crate::game::Game;

/// What the help shows.
pub const KEYS: [(&str, &str); 11] = [
    ("W A S D", "walk; Shift runs"),
    ("Space", "jump"),
    ("left click", "break, strike"),
    ("right click", "use, place"),
    ("E", "take out"),
    ("V, wheel", "look from above"),
    ("P, N", "pause, step"),
    ("T", "skip three hours"),
    ("Tab", "inspect yourself"),
    ("Esc", "free the mouse"),
    ("F10", "save and quit"),
];
/// The time that one press of N lets pass.
const STEP: Duration = Duration::from_millis(100);
/// Radians for a pixel.
const MOUSE_SPEED: f32 = 0.0015;
/// Radians a second.
const ARROW_SPEED: f32 = 2.0;

/// The blocks that the number keys choose.
pub fn hotbar(blocks: &Blocks) -> [BlockId; 9] {
    let &Blocks { planks, cobbles, glass, door, chest, furnace, lantern, crop, torch, .. } = blocks;
    [planks, cobbles, glass, door, chest, furnace, lantern, crop, torch]
}

impl Game {
    /// Obeys the keys and the mouse, and lets a frame's time pass unless the game is paused.
    pub fn take_input(&mut self, dt: Duration) {
        self.look_around(dt);
        self.point();
        self.use_hands();

        let forward = self.view.direction().xz().normalize();
        let controls = Controls {
            direction: forward * axis(S, W) + forward.perp() * axis(A, D),
            run: is_key_down(LeftShift) || is_key_down(RightShift),
        };
        let village = &mut self.session.village;
        if is_key_pressed(Space) {
            village.act(Act::Jump(controls));
        }
        self.hours_ahead += 3.0 * f32::from(is_key_pressed(T));
        self.is_paused = (self.is_paused ^ is_key_pressed(P)) || is_key_pressed(N);
        if is_key_pressed(N) {
            village.update(STEP, controls);
        } else if !self.is_paused {
            village.update(dt, controls);
        }
    }

    fn look_around(&mut self, dt: Duration) {
        let mut turn =
            Vec2::new(axis(Left, Right), axis(Down, Up)) * ARROW_SPEED * dt.as_secs_f32();
        let moved = mouse_delta_position() * vec2(screen_width(), screen_height()) / 2.0;
        if self.has_mouse {
            turn += Vec2::new(-moved.x, moved.y) * MOUSE_SPEED;
        }
        self.view.turn(turn);
        self.view.zoom(mouse_wheel().1);
        if is_key_pressed(V) {
            match self.view.distance > 0.0 {
                true => self.view.come_down(),
                false => self.view.rise(),
            }
        }
        self.session.village.act(Act::Look(self.view.direction()));
    }

    fn point(&mut self) {
        let village = &self.session.village;
        let direction = match self.has_mouse {
            true => self.view.direction(),
            false => self.view.direction_through(mouse_position_local().to_array().into()),
        };
        self.aim = village.aim(self.view.position, direction);
        self.subject = match self.aim {
            _ if is_key_down(Tab) || is_key_pressed(Tab) => Subject::Player,
            Some(Aim::Agent(figure)) => Subject::Agent(figure.who),
            Some(Aim::Block(hit)) if village.world().inspect(hit.pos).is_some() => {
                Subject::Block(hit.pos)
            }
            _ => self.subject,
        };
    }

    fn take_mouse(&mut self, has_mouse: bool) {
        self.has_mouse = has_mouse;
        set_cursor_grab(has_mouse);
        show_mouse(!has_mouse);
    }

    fn use_hands(&mut self) {
        let numbers = [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9];
        self.held = numbers.into_iter().position(is_key_pressed).unwrap_or(self.held);
        let [left, right] = [MouseButton::Left, MouseButton::Right].map(is_mouse_button_pressed);
        if self.has_mouse && is_key_pressed(Escape) {
            return self.take_mouse(false);
        }
        if !self.has_mouse && left {
            self.view.come_down();
            return self.take_mouse(true);
        }
        let village = &mut self.session.village;
        let act = match self.aim {
            Some(Aim::Agent(figure)) if left => Act::Strike(figure.who),
            Some(Aim::Block(hit)) if left => Act::Break(hit.pos),
            Some(Aim::Block(hit)) if is_key_pressed(E) => Act::Take(hit.pos),
            Some(Aim::Block(hit)) if right && self.subject == Subject::Block(hit.pos) => {
                Act::Use(hit.pos)
            }
            Some(Aim::Block(hit)) if right => {
                // A weed gives way, where anything solid is built on.
                let is_solid = village.world().properties(hit.pos).solid;
                let pos = hit.pos + hit.normal * i32::from(is_solid);
                Act::Place(pos, hotbar(village.blocks())[self.held])
            }
            _ => return,
        };
        village.act(act);
    }
}

fn axis(less: KeyCode, more: KeyCode) -> f32 {
    f32::from(is_key_down(more)) - f32::from(is_key_down(less))
}

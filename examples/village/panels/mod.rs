//! All that is drawn flat over the scene.

mod inspector;
mod pen;
mod statechart;

use std::collections::{BTreeMap, HashSet};

use examples::blocks::Item;
use examples::village::{Aim, Figure, Report, Subject, Village};
use macroquad::prelude::*;

pub use self::pen::Pen;
use self::pen::{BRIGHT, DIM, GOLD, INK, LINE, PANEL, rounded, tint};
use crate::game::Game;
use crate::input::{KEYS, hotbar};
use crate::palette::colour_of;

const MARGIN: f32 = 12.0;
/// In seconds.
const NEWS_TIME: f64 = 4.0;
const MOST_LABELS: usize = 12;
const LABEL_RANGE: f32 = 56.0;
/// Further away, only one agent in each state has a label.
const ALWAYS_LABELLED: f32 = 9.0;

pub fn draw(pen: &Pen, game: &Game, report: &Report) {
    let village = &game.session.village;
    let panels = vec![
        inspector::draw(pen, report, village.world().time()),
        census(pen, village),
        belt(pen, game),
    ];
    labels(pen, game, panels);
    let middle = vec2(screen_width(), screen_height()) / 2.0;
    let say = |text: &str, y, color| pen.tag(text, pen.tag_box(text, middle.x, y), PANEL, color);
    if game.has_mouse {
        draw_circle(middle.x, middle.y, 3.5, INK);
        draw_circle(middle.x, middle.y, 2.5, BRIGHT);
    } else if game.shows_help {
        help(pen);
    }
    if let Some(Aim::Block(hit)) = game.aim {
        say(village.world().registry().name(hit.block), MARGIN, BRIGHT);
    }
    if game.is_paused {
        let time = village.world().time().as_secs_f32();
        say(&format!("Paused at {time:.1} s. N steps, P goes on."), MARGIN + 26.0, GOLD);
    }
    if let Some((news, _)) = game.news.as_ref().filter(|(_, since)| get_time() - since < NEWS_TIME)
    {
        say(news, middle.y + 60.0, GOLD);
    }
}

/// How many agents are in each state. It is also the key to their colours.
fn census(pen: &Pen, village: &Village) -> Rect {
    let kinds = village.census();
    let lines: usize = kinds.iter().map(|(_, states)| 1 + states.len()).sum();
    let height = 52.0 + lines as f32 * (LINE - 1.0) + kinds.len() as f32 * 5.0;
    let area = Rect::new(MARGIN, MARGIN, 184.0, height);
    rounded(area, 10.0, PANEL);
    let (left, right, mut y) = (area.x + 12.0, area.right() - 12.0, area.y + 10.0);
    pen.title(&format!("{} agents", village.figures().count()), left, y);
    pen.text(&format!("{} run each frame", village.count_awake()), left, y + 20.0, DIM);
    y += 35.0;
    for (kind, states) in kinds {
        y += 5.0;
        pen.text(&format!("{kind:?}"), left, y, BRIGHT);
        y += LINE - 1.0;
        for (state, count) in states {
            rounded(Rect::new(left, y + 4.0, 9.0, 9.0), 2.0, tint(colour_of(state)));
            pen.text(state, left + 15.0, y, DIM);
            pen.text_ending_at(&count.to_string(), right, y, if count > 0 { BRIGHT } else { DIM });
            y += LINE - 1.0;
        }
    }
    area
}

/// The states of the nearest agents in sight, wherever there is room above their heads.
fn labels(pen: &Pen, game: &Game, mut taken: Vec<Rect>) {
    let (village, eye) = (&game.session.village, game.view.position);
    let is_subject = |figure: &Figure| game.subject == Subject::Agent(figure.who);
    let mut near: Vec<_> =
        village.figures().filter(|it| it.position.distance(eye) < LABEL_RANGE).collect();
    near.sort_by_key(|it| (!is_subject(it), (it.position.distance(eye) * 100.0) as u32));
    let (world, screen) = (village.world(), Rect::new(0.0, 0.0, screen_width(), screen_height()));
    let mut named = HashSet::new();
    let labels = near.iter().filter_map(|figure| {
        let above = |height| figure.position.with_y(figure.position.y + height);
        let point = game.view.project(above(if is_subject(figure) { 2.6 } else { 1.9 }))?;
        let area = pen.tag_box(figure.state, point.x, point.y - LINE - 2.0);
        let (head, is_opaque) =
            (above(1.4) - eye, |block| world.registry().properties(block).opaque);
        let is_clear = screen.contains(area.center())
            && (head.length() < ALWAYS_LABELLED || !named.contains(figure.state))
            && !taken.iter().any(|other| other.overlaps(&area))
            && world.raycast(eye, head, head.length(), is_opaque).is_none();
        // With room around it, or a throng would be all labels.
        is_clear.then(|| {
            taken.push(Rect::new(area.x - 24.0, area.y - 24.0, area.w + 48.0, area.h + 72.0))
        })?;
        named.insert(figure.state);
        Some((figure.state, area))
    });
    for (state, area) in labels.take(MOST_LABELS) {
        pen.tag(state, area, tint(colour_of(state)), INK);
    }
}

/// The blocks to place, and what is in the bag.
fn belt(pen: &Pen, game: &Game) -> Rect {
    const SLOT: f32 = 38.0;
    let village = &game.session.village;
    let (registry, blocks) = (village.world().registry(), hotbar(village.blocks()));
    let (middle, width) = (screen_width() / 2.0, SLOT * blocks.len() as f32 + 4.0);
    let area =
        Rect::new(middle - width / 2.0, screen_height() - MARGIN - SLOT - 4.0, width, SLOT + 4.0);
    rounded(area, 8.0, PANEL);
    for (slot, &block) in blocks.iter().enumerate() {
        let (x, y) = (area.x + 4.0 + SLOT * slot as f32, area.y + 4.0);
        if slot == game.held {
            rounded(Rect::new(x, y, 34.0, 34.0), 6.0, BRIGHT);
        }
        let [red, green, blue, _] = registry.properties(block).colour;
        rounded(Rect::new(x + 3.0, y + 3.0, 28.0, 28.0), 4.0, tint([red, green, blue]));
        pen.text(&(slot + 1).to_string(), x + 13.0, y + 8.0, INK);
    }
    let bag: Vec<_> = count_items(&village.player().bag)
        .map(|(name, count)| format!(" · {count} {name}"))
        .collect();
    let text = format!("holding {}{}", registry.kind(blocks[game.held]), bag.concat());
    let caption = pen.tag_box(&text, middle, area.y - LINE - 6.0);
    pen.tag(&text, caption, PANEL, BRIGHT);
    area.combine_with(caption)
}

fn help(pen: &Pen) {
    const HELP_LINE: f32 = 15.0;
    let height = (KEYS.len() + 1) as f32 * HELP_LINE + 20.0;
    let area = Rect::new(
        screen_width() - MARGIN - 264.0,
        screen_height() - MARGIN - height,
        264.0,
        height,
    );
    rounded(area, 10.0, PANEL);
    pen.text("Point to inspect, click to play", area.x + 12.0, area.y + 7.0, GOLD);
    for (line, (key, effect)) in KEYS.into_iter().enumerate() {
        let y = area.y + 11.0 + (line + 1) as f32 * HELP_LINE;
        pen.text(key, area.x + 12.0, y, BRIGHT);
        pen.text(effect, area.x + 112.0, y, DIM);
    }
}

/// The name of each kind of item, and how many there are.
fn count_items(items: &[Item]) -> impl Iterator<Item = (String, usize)> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(format!("{item:?}").to_lowercase()).or_default() += 1;
    }
    counts.into_iter()
}

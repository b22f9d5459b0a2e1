//! Machines in a real `App`.

mod events;
mod lifecycle;
mod parameters;
mod scenes;
mod states;

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::error::{ErrorContext, FallbackErrorHandler};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

const FRAME: Duration = Duration::from_millis(100);

/// What hooks and observers have done.
#[derive(Resource, Default)]
struct Log(Vec<String>);

impl Log {
    fn add(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }
}

/// An app in which each update lasts a [`FRAME`], and a fixed step lasts two.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Time::<Fixed>::from_duration(2 * FRAME))
        .init_resource::<Log>();
    // No time passes in the first update.
    app.update();
    app
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

fn take_log(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

fn get<C: Component>(app: &App, entity: Entity) -> &C {
    app.world().get(entity).unwrap()
}

fn has<C: Component>(app: &App, entity: Entity) -> bool {
    app.world().get::<C>(entity).is_some()
}

/// The errors that reach the app's handler during `work`, each after its severity.
fn errors_of(app: &mut App, work: impl FnOnce(&mut App)) -> Vec<String> {
    thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    fn keep(error: BevyError, _: ErrorContext) {
        ERRORS.with_borrow_mut(|errors| errors.push(format!("{:?}: {error}", error.severity())));
    }
    app.insert_resource(FallbackErrorHandler(keep));
    work(app);
    ERRORS.take()
}

#[track_caller]
fn assert_one_error(errors: &[String], parts: &[&str]) {
    assert!(errors.len() == 1 && parts.iter().all(|part| errors[0].contains(part)), "{errors:?}");
}

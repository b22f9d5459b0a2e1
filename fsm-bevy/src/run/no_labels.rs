//! Stands for `labels.rs` in a build that does not record, and fetches nothing.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::{Label, Timestamp};

#[derive(SystemParam)]
pub struct Labels<'w>(PhantomData<&'w ()>);

impl Labels<'_> {
    pub fn init(_: &mut World) {}

    #[inline(always)]
    pub fn timestamp(&self) -> Option<Timestamp> {
        None
    }

    #[inline(always)]
    pub fn label(&self, _: Entity) -> Label {
        fsm_runtime::label("entity")
    }
}

//! Everything that enters or leaves a world: terrain, imports, saves, streaming and the command.

mod codec;
mod command;
mod damage;
mod disk;
mod kill;
mod machines;
mod modding;
mod models;
mod partial;
mod real;
mod regions;
mod store;
mod stream;
mod support;
mod terrain;

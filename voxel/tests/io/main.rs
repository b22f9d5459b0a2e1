//! Everything that enters or leaves a world: terrain, imports, saves, streaming and the command.

mod codec;
mod command;
mod damage;
mod disk;
mod games;
mod kill;
mod machines;
mod modding;
mod models;
mod orders;
mod partial;
mod real;
mod regions;
mod renames;
mod store;
mod stream;
mod support;
mod terrain;

//! Compares the voxel crate with its peers. Arguments choose the races whose names hold them.

mod editing;
mod lighting;
mod meshing;
mod playing;
mod saving;
mod storage;
mod streaming;
mod sweeping;
mod terrain;
mod timing;
mod waiting;
mod worlds;

fn main() {
    streaming::run();
    storage::run();
    meshing::run();
    lighting::run();
    sweeping::run();
    terrain::run();
    saving::run();
    playing::run();
    waiting::run();
    editing::run();
    harness::summary();
}

//! Compares the voxel crate with its peers. Arguments choose the races whose names hold them.

mod meshing;
mod storage;
mod worlds;

fn main() {
    storage::run();
    meshing::run();
    harness::summary();
}

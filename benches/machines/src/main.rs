//! Compares `fsm!` machines, tables and crowds with their peers.

fn main() {
    harness::summary();
}

//! Machines inside states, each beside a hand-written enum that holds another.

mod grunt;
mod guard;
mod link;

fn main() {
    grunt::race();
    guard::race();
    link::race();
    harness::summary();
}

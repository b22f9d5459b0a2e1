//! Claims that hold, typestate and diagrams. What must not compile is in `ui/checks/`.

mod claims;
mod diagrams;
mod typestate;

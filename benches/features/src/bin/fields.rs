//! 64 leaves in 3 levels, with a field in each state, beside a flattened `match`.

#[allow(warnings, reason = "one template serves every style and chart")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/fields.rs"));
}

fn main() {
    features::race_charts("fields", generated::CHARTS, 1.05);
    harness::summary();
}

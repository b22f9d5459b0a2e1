//! 64 leaves in 3 levels, beside a flattened `match`.

#[allow(warnings, reason = "one template serves every style and chart")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/nested.rs"));
}

fn main() {
    features::race_charts("nested", generated::CHARTS, 1.1);
    harness::summary();
}

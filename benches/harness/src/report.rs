//! Prints figures, and keeps count of the targets.

use std::sync::Mutex;

struct Tally {
    section: String,
    met: usize,
    missed: Vec<String>,
}

static TALLY: Mutex<Tally> =
    Mutex::new(Tally { section: String::new(), met: 0, missed: Vec::new() });

pub(crate) fn heading(name: &str) {
    println!("\n{name}");
    name.clone_into(&mut TALLY.lock().unwrap().section);
}

/// Prints a figure that has no target.
pub fn figure(label: &str, value: f64, unit: &str) {
    println!("  {label:<44} {value:>14.3} {unit}");
}

/// Prints a figure that should be `target` or more.
pub fn at_least(label: &str, value: f64, target: f64) {
    judge(label, value, &format!(">= {target:.2}"), value >= target);
}

/// Prints a figure that should be `target` or less.
pub fn at_most(label: &str, value: f64, target: f64) {
    judge(label, value, &format!("<= {target:.2}"), value <= target);
}

fn judge(label: &str, value: f64, target: &str, met: bool) {
    let verdict = if met { "met" } else { "MISSED" };
    figure(label, value, &format!("target {target}: {verdict}"));
    let tally = &mut *TALLY.lock().unwrap();
    if met {
        tally.met += 1;
    } else {
        let line = format!("{}: {label} is {value:.3}, not {target}", tally.section);
        tally.missed.push(line);
    }
}

/// Prints how many targets were met, and lists the others. Call it last.
pub fn summary() {
    let Tally { met, missed, .. } = &*TALLY.lock().unwrap();
    println!("\n{met} of {} targets met", met + missed.len());
    for line in missed {
        println!("  {line}");
    }
}

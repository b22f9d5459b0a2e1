//! What only the borrow checker finds.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

fsm! {
    machine Guard {
        states { A { count: u32 = 0 }, B }
        events { Go, Hit(u32) }
        transitions { A + Go if { *count += 1; true } => B; }
    }
}

fsm! {
    machine Binding {
        states { A, B }
        events { Say(String) }
        transitions { A + Say(text) if text.into_bytes().is_empty() => B; }
    }
}

fsm! {
    machine Field {
        states { A { name: String = String::new() }, B { label: String } }
        events { Go, Hit(u32) }
        transitions { A + Go => B { label: *name }; }
    }
}

fsm! {
    machine Shared(log: &Vec<u32>) {
        states { A, B }
        events { Go, Hit(u32) }
        transitions { A + Hit(n) do { log.push(n); }; }
    }
}

// `can` would throw the job away.
fsm! {
    #[fsm(can)]
    machine Asked(jobs: &mut Vec<u32>) {
        states { A }
        events { Go }
        transitions { A + Go if let Some(_job) = jobs.pop(); }
    }
}

fn main() {}

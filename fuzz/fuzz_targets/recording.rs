//! Any bytes are refused as a recording, or can be replayed and drawn without a panic.

#![no_main]

use cargo_fsm::recording::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut recording = Recording::default();
    let (first, second) = bytes.split_at(bytes.len() / 2);
    if recording.extend(first).and_then(|()| recording.extend(second)).is_err() {
        return;
    }
    for agent in &recording.agents {
        let explained = (0..).map_while(|step| recording.explain(agent, step));
        assert_eq!(explained.count(), recording.timeline(agent).steps);
    }
    for machine in &recording.machines {
        let _ = cargo_fsm::diagram::svg(&machine.table);
    }
});

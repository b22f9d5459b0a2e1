//! The colour of each state: of an agent's clothes, of its label, and in the inspector.

pub type Rgb = [u8; 3];

pub fn colour_of(state: &str) -> Rgb {
    match state {
        "Pondering" | "Idle" => [150, 196, 190],
        "Strolling" | "Walking" => [52, 178, 160],
        "Whistling" => [110, 206, 240],
        "Sitting" => [176, 206, 110],
        "Foraging" | "Searching" => [250, 140, 40],
        "Eating" | "Suspect" | "SeekingAmmo" => [252, 212, 64],
        "GoingToBed" => [164, 124, 240],
        "Sleeping" => [136, 140, 240],
        "Visiting" => [240, 104, 170],
        "Chatting" => [252, 172, 204],
        "Guarding" | "Patrolling" => [104, 160, 248],
        "Returning" => [134, 164, 208],
        "Attacking" | "Chasing" | "Catching" => [246, 84, 72],
        "SeekingHealth" => [244, 244, 240],
        "Dead" => [148, 148, 154],
        _ => [116, 214, 140],
    }
}

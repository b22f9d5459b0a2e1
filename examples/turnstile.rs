//! The smallest machine: two states, two events, one byte.

use fsm_runtime::fsm;

fsm! {
    /// A gate that lets one person through for each coin.
    #[fsm(deny(all))]
    machine Turnstile {
        states { Locked, Unlocked }
        events { Coin, Push }
        transitions {
            Locked   + Coin => Unlocked;
            Unlocked + Push => Locked;
        }
    }
}

fn main() {
    use TurnstileEvent::{Coin, Push};

    let mut gate = Turnstile::start();
    for event in [Push, Coin, Coin, Push, Push] {
        let outcome = gate.handle(event);
        println!("{event:?}: {outcome:?}, now {:?}", gate.state());
    }
}

#[cfg(test)]
mod tests {
    use fsm_runtime::Outcome;

    use super::TurnstileEvent::{Coin, Push};
    use super::*;

    #[test]
    fn a_coin_pays_for_one_push() {
        let mut gate = Turnstile::start();
        assert_eq!(gate.handle(Push), Outcome::Ignored);
        assert_eq!(gate.handle(Coin), Outcome::Transitioned);
        assert!(gate.is_in(TurnstileId::Unlocked));
        assert_eq!(gate.handle(Push), Outcome::Transitioned);
        assert_eq!(gate.handle(Push), Outcome::Ignored);
    }

    #[test]
    fn it_is_one_byte() {
        assert_eq!(size_of::<Turnstile>(), 1);
    }
}

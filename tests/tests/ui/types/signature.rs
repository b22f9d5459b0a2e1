//! Mistakes that come from the head of a machine, or from what its types lack.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

struct Token;

fsm! {
    machine Owned(name: String) {
        states { A { enter { println!("{name}"); } }, B }
        events { Go, Hit(u32) }
        transitions {
            A + Go if name.is_empty() => B;
            B + after(1s) => A;
        }
    }
}

fsm! {
    machine Generic<T: ToString>(name: T) {
        states { A { enter { name.to_string(); } }, B }
        events { Go, Hit(u32) }
        transitions { A + Go => B; }
    }
}

fsm! {
    machine Returns -> bool {
        states { A, B }
        events { Go, Hit(u32) }
        transitions { A + Go => B; }
    }
}

fsm! {
    machine Valued -> Result<u32, String> {
        states { A, B }
        events { Go, Hit(u32) }
        transitions { A + Go => B; }
    }
}

fsm! {
    #[derive(Clone)]
    machine Cloned {
        states { A, B { token: Token = Token } }
        events { Go, Hit(u32) }
        transitions { A + Go => B; }
    }
}

fsm! {
    machine Borrowing {
        states { A, B { name: &str = "b" } }
        events { Say(&str) }
        transitions { A + Say(_) => B; }
    }
}

fsm! {
    machine Both {
        states { parallel P { Left, Right } }
        events { Give(Token) }
        transitions {
            Left + Give(token) do { drop(token); };
            Right + Give(_) do {};
        }
    }
}

fn main() {}

//! Fallible and async machines, and machines that should be.

#![allow(deprecated)] // The lints of charts are tested in `checks/`.

use fsm_runtime::fsm;

fn open() -> Result<u32, String> {
    Ok(1)
}

async fn fetch() -> u32 {
    1
}

fsm! {
    machine Plain {
        states { A { enter { open()?; fetch().await; } }, B { n: u32 } }
        events { Go, Hit(u32) }
        transitions {
            A + Go if let n = open()? => B { n };
            A + Hit(_) => B { n: fetch().await };
        }
    }
}

fsm! {
    machine Fallible -> Result<(), String> {
        states {
            A, B { n: u32 = open()? },
            C { enter { open() } },
            D { enter { return; } },
            E { enter { let n: u32 = open(); } },
            F { enter { Some(1)?; } },
        }
        events { Go, Hit(u32) }
        transitions {
            A + Go => B { n: open()? };
            A + after(1s * open()?) => B;
            A + Go if open() => B;
            A + Go do { open()? };
            A + Go do { return Err::<(), u8>(5); };
        }
    }
}

fsm! {
    async machine Async {
        states {
            A { enter { let n: u32 = fetch(); } },
            B { n: u32 = fetch().await },
            C { enter { fetch().await } },
        }
        events { Go, Hit(u32) }
        transitions {
            A + after(1s * fetch().await) => B;
            A + Go if fetch().await => B;
            A + Go => B { n: fetch() };
            A + Go do { println!("hi"); fetch().await };
        }
    }
}

fn main() {}

//! One mistake in the head or the sections of each machine.

use fsm_runtime::fsm;

fsm! {}
fsm! { states { A } transitions {} }
fsm! { NoKeyword { states { A } transitions {} } }
fsm! { pub struct Struct { states { A } transitions {} } }
fsm! { machine { states { A } transitions {} } }
fsm! { machine async Late { states { A } transitions {} } }
fsm! { machine NoBraces; }
fsm! { machine Colon: Base { states { A } transitions {} } }
fsm! { machine This(&mut self) { states { A } transitions {} } }
fsm! { machine Untyped(npc) { states { A { enter { npc.stop(); } } } transitions {} } }
fsm! { machine Mutable(mut n: u32) { states { A } transitions {} } }
fsm! { machine Twice(n: u32, n: u32) { states { A } transitions {} } }
fsm! { machine First { states { A } transitions {} } machine Second { states { A } transitions {} } }
fsm! { machine NoStates { events { Go } transitions { A + Go => B; } } }
fsm! { machine NoTable { states { A } } }
fsm! { machine NoEvents { states { A, B } transitions { A + Go => B; B + Back => A; } } }
fsm! { machine Singular { state { A } transitions {} } }
fsm! { machine Brackets { states: [A, B], transitions {} } }
fsm! { machine Initial { initial: A, states { A } transitions {} } }
fsm! { machine Outside { count: u32 = 0, states { A } transitions {} } }
fsm! { machine Actions { states { A } transitions {} actions {} } }
fsm! { machine Again { states { A } states { B } transitions { A => B; } } }
fsm! { machine Typed { states { A } events: u8; transitions { A + 1; } } }
fsm! { machine Unended { states { A } events = u8 transitions { A + 1; } } }
fsm! { machine Generic { states { A } events<T> { Go } transitions {} } }

fn main() {
    let _ = (NoKeyword::start(), Struct::start(), Colon::start(), NoBraces::start(), Untyped::start(1));
    NoEvents::start().handle(NoEventsEvent::Go);
    let _ = (SingularId::A, BracketsId::B, InitialId::A, OutsideId::A, First::start());
}

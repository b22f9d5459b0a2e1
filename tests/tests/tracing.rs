//! The `tracing` feature. It changes every machine in a build, so this runs on its own.

use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use fsm_runtime::fsm;
use tracing::field::Field;
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

fsm! {
    machine Lamp {
        states { Off, On { Dim } }
        events { Flip, Tap }
        transitions {
            Off + Flip       => On;
            On  + Flip | Tap => Off;
        }
    }
}

/// The feature only adds, so this is still allowed.
const LAMP: Lamp = Lamp::start();

struct Lines(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut line = event.metadata().target().to_owned();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            write!(line, " {field}={value:?}").unwrap()
        });
        self.0.lock().unwrap().push(line.replace('"', ""));
    }
}

#[test]
fn emits_what_observers_see() {
    let lines = Arc::default();
    tracing::subscriber::with_default(
        tracing_subscriber::registry().with(Lines(Arc::clone(&lines))),
        || {
            let mut lamp = LAMP;
            lamp.handle_all([LampEvent::Tap, LampEvent::Flip]);
        },
    );
    assert_eq!(
        *lines.lock().unwrap(),
        [
            "fsm message=event machine=Lamp event=Tap",
            "fsm message=ignored machine=Lamp event=Tap",
            "fsm message=event machine=Lamp event=Flip",
            "fsm message=exit machine=Lamp state=Off",
            "fsm message=row machine=Lamp row=Off + Flip => On",
            "fsm message=transition machine=Lamp source=Off target=On",
            "fsm message=enter machine=Lamp state=On",
            "fsm message=enter machine=Lamp state=Dim",
        ]
    );
}

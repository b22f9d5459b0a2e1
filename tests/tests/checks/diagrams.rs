//! After changing a snapshot, draw it and look at it. `tests/mermaid/draw.mjs` draws Mermaid.

use fsm_runtime::fsm;

fsm! {
    #[fsm(allow(dead_row))]
    machine Everything(text: &str) {
        states {
            accept Idle,
            parallel Working {
                Hands { Typing { Slow, Fast }, final Sent },
                Eyes { Open, initial Shut, final Tired },
            },
            final Größe,
        }
        events { Go(char), Pause }
        transitions {
            Idle + Go('"' | '\\') if text == "a; b: [c] {d} <b>e</b> &amp; #35; %% *f* _g_ `h`"
                => history(Working);
            Idle + Go(_) if text == "direction LR --> é 日本 $$x$$ \n [a](b) www.x.org"
                => deep_history(Typing);
            Idle    + after(2s)        => best { 1.0 => Working, 0.5 * 2.0 => Größe };
            Slow    + Go(_)            => Fast;
            Fast    if text.is_empty() => Sent;
            Shut    + every(1s)        => weighted(0.5) { 3.0 => Open, 1.0 => Tired };
            Open    + Pause            => defer;
            Open    + Go(_);
            Hands   + Pause            => Slow;
            Working + Go('r')          => Working;
            Working + done             => Idle;
            _       + Pause            => Idle;
        }
    }
}

#[test]
fn mermaid() {
    insta::assert_snapshot!(Everything::CHART.mermaid());
}

#[test]
fn dot() {
    insta::assert_snapshot!(Everything::CHART.dot());
}

fsm! {
    machine Swing {
        states { Windup, final Over }
        transitions { Windup + after(1s) => Over; }
    }
}

fsm! {
    #[fsm(allow(all))]
    machine Composed(tries: u8) -> Result<(), u8> {
        states {
            Idle,
            parallel Alive {
                Legs { Standing, Moving { Walking, Running }, Stunned },
                Hands { Empty, Fighting { machine swing: Swing() } },
            },
            Menu,
            Fault,
        }
        events { Go, Charge, Stun, Escape }
        transitions {
            Idle     + every(1s) if tries < 3;
            else     if tries < 5 => Alive;
            else                  => Fault;
            Idle     + Charge     => (Running, Fighting);
            Standing + Go         => Moving;
            Moving   + Go         => Standing;
            Legs     + Stun       => push Stunned;
            Stunned  + after(2s)  => pop;
            Fighting + done       => Empty;
            _        + Escape     => push Menu;
            Menu     + Go         => pop;
            Alive    + error(1..) => Fault;
        }
    }
}

#[test]
fn mermaid_of_a_composed_machine() {
    insta::assert_snapshot!(Composed::CHART.mermaid());
}

#[test]
fn dot_of_a_composed_machine() {
    insta::assert_snapshot!(Composed::CHART.dot());
}

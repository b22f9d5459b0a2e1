//! After changing a snapshot, draw it with Mermaid or Graphviz and look at it.

use fsm_runtime::fsm;

fsm! {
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
            Idle + Go('"' | '\\') if text == "a; b: [c] {d} <b>e</b> &amp; #35; %% *f* _g_ `h`" => history(Working);
            Idle + Go(_) if text == "direction LR --> é 日本 $$x$$ \n [a](b) www.x.org" => deep_history(Typing);
            Idle + after(2s) => best { 1.0 => Working, 0.5 * 2.0 => Größe };
            Slow + Go(_) => Fast;
            Fast if text.is_empty() => Sent;
            Shut + every(1s) => weighted(0.5) { 3.0 => Open, 1.0 => Tired };
            Open + Pause => defer;
            Open + Go(_);
            Hands + Pause => Slow;
            Working + Go('r') => Working;
            Working + done => Idle;
            _ + Pause => Idle;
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

//! A random chart. All that its code decides, it asks of `dice`.

use fastrand::Rng;

/// The line of the source on which the first row stands. A row tells `dice` its line as it fires.
const FIRST_ROW: usize = 3;

pub struct RandomChart {
    states: String,
    rows: String,
    observers: String,
    pub claims: Vec<String>,
}

struct Maker {
    rng: Rng,
    /// State `n` is named `Sn`.
    count: usize,
    sources: Vec<usize>,
    parents: Vec<usize>,
    /// Most charts lack each feature, so that the others get a turn.
    has_regions: bool,
    has_raises: bool,
    has_timer: bool,
    has_defers: bool,
    has_conditions: bool,
    has_dones: bool,
    has_tests: bool,
}

impl RandomChart {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut maker = Maker {
            count: 0,
            sources: Vec::new(),
            parents: Vec::new(),
            has_regions: rng.u8(..3) > 0,
            has_raises: rng.u8(..3) == 0,
            has_timer: rng.u8(..4) == 0,
            has_defers: rng.u8(..4) == 0,
            has_conditions: rng.bool(),
            has_dones: rng.bool(),
            has_tests: rng.u8(..3) > 0,
            rng,
        };
        let states = maker.children(0, false);
        let count = maker.rng.usize(maker.count..=2 * maker.count);
        let rows: Vec<_> = (0..count).map(|row| maker.row(FIRST_ROW + row)).collect();

        let mut claims: Vec<_> =
            (0..maker.count).map(|state| format!("never(S{state});")).collect();
        for _ in 0..6 {
            claims.push(format!("never({}, {});", maker.state(), maker.state()));
        }
        claims.extend([(); 3].map(|()| format!("can_always_reach({});", maker.state())));
        claims.push("exhaustive;".to_owned());
        Self {
            states,
            rows: rows.join("\n"),
            observers: format!(
                "enter(id) {{ dice.entered(id.name()); }} ignored(_) {{ {} }}",
                maker.raise()
            ),
            claims,
        }
    }

    /// Each claim has a line, starting with the last line of the source that has none.
    pub fn source(&self, claims: &[String]) -> String {
        let claims = claims.join("\n");
        let Self { states, rows, observers, .. } = self;
        format!(
            "pub machine M(dice: &Dice) {{ states {{ {states} }}\n\
             events {{ Go, Stop, Key(u8) }} transitions {{\n{rows}\n\
             }} observe {{ {observers} }} checks {{ {claims} }} }}"
        )
    }
}

impl Maker {
    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn state(&mut self) -> String {
        format!("S{}", self.rng.usize(..self.count))
    }

    fn children(&mut self, depth: usize, are_regions: bool) -> String {
        let children = (0..self.rng.usize(2..=3)).map(|position| {
            let id = self.count;
            self.count += 1;
            if !are_regions
                && position > 0
                && self.one_in(if self.has_dones && depth > 0 { 2 } else { 8 })
            {
                return format!("final S{id}");
            }
            self.sources.push(id);
            let mut members = format!("enter {{ {} }} exit {{ {} }}", self.raise(), self.raise());
            if self.one_in(12) {
                members += &format!(" update(_dt) {{ dice.fired(0); {} }}", self.raise());
            }
            let is_parent =
                are_regions && depth < 3 || depth < 3 && self.count < 9 && self.rng.bool();
            let is_parallel =
                is_parent && self.has_regions && !self.one_in(3) && depth < 2 && self.count < 9;
            if is_parent {
                self.parents.push(id);
                members += &self.children(depth + 1, is_parallel);
            }
            format!("{} S{id} {{ {members} }}", if is_parallel { "parallel" } else { "" })
        });
        children.collect::<Vec<_>>().join(", ")
    }

    fn raise(&mut self) -> String {
        let event = ["Go", "Stop", "Key(0)"][self.rng.usize(..3)];
        match self.has_raises && self.one_in(10) {
            true => format!("if dice.flip() {{ raise!({event}); }}"),
            false => String::new(),
        }
    }

    fn row(&mut self, line: usize) -> String {
        let mut source = match self.one_in(12) {
            true => "_".to_owned(),
            false => format!("S{}", self.sources[self.rng.usize(..self.sources.len())]),
        };
        let patterns = [
            "Go",
            "Go",
            "Go",
            "Stop",
            "Stop",
            "Go | Stop",
            "Key(0)",
            "Key(1 | 2)",
            "Key(3..=4)",
            "Key(_)",
            "_",
        ];
        let guard = self.guard();
        let trigger = match self.rng.u8(..10) {
            0..3 if self.has_conditions => String::new(),
            3 | 4 if self.has_dones && !self.parents.is_empty() => {
                source = self.parent();
                "+ done".to_owned()
            }
            // With two timers, the checks would try orders that their lengths rule out.
            5 if std::mem::take(&mut self.has_timer) => {
                ["+ after(1s)", "+ every(1s)"][self.rng.usize(..2)].to_owned()
            }
            6 | 7 if self.has_defers => return format!("{source} + Stop {guard} => defer;"),
            _ => format!("+ {}", patterns[self.rng.usize(..patterns.len())]),
        };
        let target = match self.rng.u8(..14) {
            0 => String::new(),
            1 => format!(
                "=> best {{ dice.score() => {}, dice.score() => {} }}",
                self.place(),
                self.place()
            ),
            2 => format!(
                "=> weighted(0.0) {{ dice.score() => {}, dice.score() => {} }}",
                self.place(),
                self.place()
            ),
            _ => format!("=> {}", self.place()),
        };
        let reenter = if !target.is_empty() && self.one_in(12) { "#[fsm(reenter)]" } else { "" };
        format!(
            "{reenter} {source} {trigger} {guard} {target} do {{ dice.fired({line}); {} }};",
            self.raise()
        )
    }

    fn guard(&mut self) -> String {
        let (a, b) = (self.state(), self.state());
        match self.rng.u8(..12) {
            0 | 1 => "if dice.flip()".to_owned(),
            2 if self.has_tests => format!("if is_in!({a}) || !is_in!({b})"),
            3 if self.has_tests => format!("if !(is_in!({a}) && is_in!({b})) && dice.flip()"),
            4 if self.has_tests => format!("if is_in!({a})"),
            _ => String::new(),
        }
    }

    fn parent(&mut self) -> String {
        format!("S{}", self.parents[self.rng.usize(..self.parents.len())])
    }

    fn place(&mut self) -> String {
        match self.rng.u8(..10) {
            0 if !self.parents.is_empty() => format!("history({})", self.parent()),
            1 if !self.parents.is_empty() => format!("deep_history({})", self.parent()),
            _ => self.state(),
        }
    }
}

//! Every part of the language, written carelessly.

fn   outside( ) { }

fsm_runtime::fsm!{
    /// Docs of the machine.
    #[derive(Clone, Debug)]
    #[fsm(can, tick = 1ms)]
    pub(crate) async machine Grunt<C: Clone, const N: usize>(
        body: &mut Body,
        tuning: &Tuning,
    ) -> Result<(), Fault>
    where
        C: Fn(),
    {
        #[derive(Hash)]
        states {
            pub(in crate::ai) hp: u32 = 100, // a remark
            seen: HashMap<Vec<u8>, (u8, u8)> = HashMap::<_, _>::new(),
            sort: fn(u8, u8) -> u8 = |a, b| a + b,

            /// Docs of a state.
            initial Alive {
                enter { body.wake(); }
                pause { body.freeze() }
                resume { body.thaw() }
                update(dt) {
                    if body.is_wet() {
                        body.dry(dt);
                    } else {
                        body.idle(dt);
                    }
                }
                Calm { machine patrol: Patrol(body) },
                Combat {
                    #[fsm(own_events)]
                    async machine melee: fights::Melee<C>(body, &tuning.melee),
                },
                #[cfg(feature = "stun")]
                Stunned { time: Duration = 1s },
                parallel Busy { Lamp { Dark, Lit }, Wiper { Resting, Wiping } },
            },
            accept Fault {
                text: &'static str = "two
   lines",
            }, /* after it */
            final Dead,
            // the last word
        }
        events<'a> {
            Stun(Duration),
            Hit { damage: u32, by: &'a str },
            #[fsm(internal)]
            Tick,
            Rain,
        }
        transitions {
            // Rows that stand together are aligned.
            Calm          + Hit { damage, .. } if damage > 3  => Combat do { *hp -= damage; };
            Calm | Combat + Rain                              => (Lit, Wiping);
            Combat        + done if melee.is_in(MeleeId::Won) => history(Alive); // won
            #[cfg(feature = "stun")]
            Alive         + Stun(time)                        => push Stunned { time };
            #[cfg(feature = "stun")]
            Stunned       + after(*time)                      => pop;

            #[fsm(timer = retry)]
            Dark + every(1.5s) if *hp < 3 do { restart!(retry, 2s); };
            else                          => Lit;
            Lit  + Tick                   => defer;
            Wiping + after(body.dice().time(1s..3s)) => weighted(body.roll()) {
                3.0               => Resting,
                4.0 * tuning.rain => Fault { text: "wet" },
            };
            Resting
                if let Some(enemy) = body.nearest(Thing::Enemy)
                    && body.distance_to(enemy) < tuning.reach
                    && body.is_armed_and_ready()
                => best { 1.0 => Combat, tuning.calm => Calm };

            Alive + error(Fault::Io(_) | Fault::Gone) => Fault do {
                // A comment in code.
                let note = format!("{}", body.name());

                body.say(&note).await?;
            };
            Fault // a comment where no layout has a place for one
               + Rain => Alive;
            _ if *hp == 0 => Dead;
        }
        observe {
            row(row) { log(row.text) }
            transition(source, target) { log(source); log(target); }
        }
        checks { never(Lit, !Busy); can_always_reach(Dead | Fault); times_out(Wiping); }
    }
}

mod nested {
    fsm!(
        machine Lamp {
            states { Off, On }
            events = Switch;
            transitions { Off + Switch::Up => On; }
        }
    );

    #[rustfmt::skip]
    fsm! { machine   Skipped { states { accept   Only } transitions {} } }
}

macro_rules! template {
    ($name:ident) => {
        fsm! { machine   $name { states { accept   Only } transitions {} } }
    };
}

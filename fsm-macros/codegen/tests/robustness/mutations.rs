//! Valid machines with tokens removed, repeated and swapped. `fuzz/` goes on from the same seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proc_macro2::{Group, TokenStream, TokenTree};

use super::messages;

const SEEDS: [&str; 6] = [
    include_str!("seeds/gate.fsm"),
    include_str!("seeds/guard.fsm"),
    include_str!("seeds/lexer.fsm"),
    include_str!("seeds/link.fsm"),
    include_str!("seeds/roster.fsm"),
    include_str!("seeds/session.fsm"),
];

/// Every token, with those inside brackets.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let each = tokens.into_iter().flat_map(|token| {
        let inside = match &token {
            TokenTree::Group(group) => flatten(group.stream()),
            _ => Vec::new(),
        };
        [token].into_iter().chain(inside)
    });
    each.collect()
}

/// Puts `with` in the place of the token at a position of [`flatten`].
fn replace(tokens: TokenStream, position: &mut isize, with: &[TokenTree]) -> TokenStream {
    let each = tokens.into_iter().flat_map(|token| {
        *position -= 1;
        match token {
            _ if *position == -1 => with.to_vec(),
            TokenTree::Group(group) => {
                let inside = replace(group.stream(), position, with);
                vec![Group::new(group.delimiter(), inside).into()]
            }
            _ => vec![token],
        }
    });
    each.collect()
}

#[test]
fn the_seeds_are_valid() {
    for seed in SEEDS {
        assert_eq!(messages(&seed.parse().unwrap()), [""; 0], "{seed}");
    }
}

#[test]
fn any_name_may_have_a_prefix() {
    for seed in SEEDS.map(|seed| seed.parse::<TokenStream>().unwrap()) {
        for (position, token) in (0..).zip(flatten(seed.clone())) {
            let prefixed = ["r#", "k#"].map(|prefix| format!("{prefix}{token}").parse());
            let is_name = matches!(token, TokenTree::Ident(_));
            for name in prefixed.into_iter().flatten().filter(|_| is_name) {
                messages(&replace(seed.clone(), &mut { position }, &flatten(name)));
            }
        }
    }
}

#[test]
fn no_mutation_panics() {
    let seeds = SEEDS.map(|seed| seed.parse::<TokenStream>().unwrap());
    let spare: Vec<_> = seeds.iter().cloned().flat_map(flatten).collect();
    let mut random = fastrand::Rng::with_seed(4);
    let (rounds, mut refused) = (600, 0);
    for seed in seeds.iter().cycle().take(rounds) {
        let mut machine = seed.clone();
        for _ in 0..random.usize(1..4) {
            let own = flatten(machine.clone());
            let position = random.usize(..own.len());
            let (token, other) = (own[position].clone(), random.choice(&spare).unwrap().clone());
            let names = own.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
            let with = match random.u8(..5) {
                0 => Vec::new(),
                1 => vec![other],
                2 => vec![other, token],
                3 => vec![token.clone(), token],
                _ => random.choose_multiple(names.cloned(), 1),
            };
            machine = replace(machine, &mut (position as isize), &with);
        }
        let found = catch_unwind(AssertUnwindSafe(|| messages(&machine)));
        refused += usize::from(!found.unwrap_or_else(|_| panic!("on {machine}")).is_empty());
    }
    // Both the parser's recovery and the later stages get their share.
    assert!((rounds / 2..rounds * 95 / 100).contains(&refused), "{refused}");
}

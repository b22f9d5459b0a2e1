//! Splits each event into cases, by the patterns that rows test it with.

use std::collections::HashMap;

use fsm_model::{Case, CaseId, EventId, Facts, Overlap, RowId};
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{binds, is_disjoint, text};
use proc_macro2::{TokenStream, TokenTree};
use syn::Pat;
use syn::parse::Parser;

use crate::patterns::{ANY, Alternative, alternatives};

/// Comparing each pattern of an event with each other is left to a `checks` block past this many.
const MAX_PATTERNS_COMPARED: usize = 48;

/// The cases of a machine's events, as its rows are read.
pub struct Cases<'a> {
    /// The position of each case, by its key.
    positions: HashMap<String, usize>,
    /// For each plain case, the other cases of its event.
    tested: Vec<Vec<(CaseId, Alternative<'a>)>>,
}

impl<'a> Cases<'a> {
    /// Starts with the plain cases.
    pub fn new(chart: &Resolved, facts: &mut Facts) -> Self {
        let mut positions = HashMap::new();
        for (index, event) in chart.events.iter().enumerate() {
            let key = event.ident.to_string();
            let event = Some(EventId::new(index));
            positions.insert(key.clone(), index);
            facts.cases.push(Case { event, label: key.clone(), key, ..Case::default() });
        }
        if !chart.declares_events() {
            facts.cases.push(Case {
                label: ANY.to_owned(),
                key: ANY.to_owned(),
                ..Case::default()
            });
        }
        Self { positions, tested: facts.cases.iter().map(|_| Vec::new()).collect() }
    }

    fn find(&self, key: &str) -> Option<CaseId> {
        Some(CaseId::new(*self.positions.get(key)?))
    }

    /// Files a row under the cases of its pattern, and returns them.
    pub fn add_row(
        &mut self,
        chart: &Resolved,
        facts: &mut Facts,
        row: RowId,
        pattern: &'a Pat,
    ) -> Vec<CaseId> {
        let mut cases = Vec::new();
        for alternative in alternatives(chart, pattern) {
            let known = self.find(&alternative.key);
            if let Some(case) = known.or_else(|| self.add_case(chart, facts, alternative)) {
                facts.cases[case.index()].rows.push(row);
                cases.push(case);
            }
        }
        cases
    }

    fn add_case(
        &mut self,
        chart: &Resolved,
        facts: &mut Facts,
        alternative: Alternative<'a>,
    ) -> Option<CaseId> {
        let id = CaseId::new(facts.cases.len());
        let plain = self.plain_case(chart, &alternative.head)?;
        let event = facts[plain].event;
        let key = alternative.key.clone();
        if event.is_some() {
            facts.cases[plain.index()].label = format!("{}(..)", alternative.head);
        }
        facts.cases.push(Case { event, label: text(alternative.pattern), key, ..Case::default() });
        self.positions.insert(alternative.key.clone(), id.index());
        self.tested[plain.index()].push((id, alternative));
        Some(id)
    }

    fn plain_case(&self, chart: &Resolved, head: &str) -> Option<CaseId> {
        if !chart.declares_events() {
            return Some(CaseId::new(0));
        }
        self.find(head).filter(|case| case.index() < self.tested.len())
    }

    /// Works out which patterns can match one value, once all rows are read.
    pub fn compare(&self, chart: &Resolved, facts: &mut Facts) {
        for tested in &self.tested {
            let is_cheap =
                tested.len() <= MAX_PATTERNS_COMPARED || !chart.machine.checks.is_empty();
            let mut overlaps = vec![Vec::new(); tested.len()];
            for (position, (id, own)) in tested.iter().enumerate().filter(|_| is_cheap) {
                for (earlier, (other_id, other)) in tested[..position].iter().enumerate() {
                    if !is_disjoint(own.pattern, other.pattern) {
                        overlaps[position].push(*other_id);
                        overlaps[earlier].push(*id);
                    }
                }
            }
            for ((id, own), overlaps) in tested.iter().zip(overlaps) {
                let case = &mut facts.cases[id.index()];
                case.covered_by = self.find(&own.head).filter(|whole| whole != id);
                case.overlap = if is_cheap { Overlap::With(overlaps) } else { Overlap::Unknown };
            }
        }
    }

    /// The cases that `raise!(event)` may stand for, and its key if it is spelt out.
    pub fn of_raised(
        &self,
        chart: &Resolved,
        facts: &Facts,
        event: &TokenStream,
    ) -> (Vec<CaseId>, Option<String>) {
        let pattern = Pat::parse_single.parse2(event.clone()).ok();
        let pattern = pattern.filter(|_| reads_as_pattern(event.clone()));
        let spelt = pattern.as_ref().and_then(|pattern| alternatives(chart, pattern).pop());
        let key = spelt.as_ref().map(|spelt| spelt.key.clone());
        let named = chart.raised_name(event).map(|name| name.to_string());
        let head = named.as_ref().or(spelt.as_ref().map(|spelt| &spelt.head));
        let Some(plain) = head.and_then(|head| self.plain_case(chart, head)) else {
            return (facts.case_ids().collect(), None);
        };

        let tested = &self.tested[plain.index()];
        if let Some((case, _)) = tested.iter().find(|(_, own)| key.as_ref() == Some(&own.key)) {
            return (vec![*case], key);
        }
        // Where rows name its variant, the value is never one of all the others.
        let whole = spelt.as_ref().and_then(|spelt| self.find(&spelt.head)).unwrap_or(plain);
        let mut cases = vec![whole];
        for (case, own) in tested.iter().filter(|(case, _)| *case != whole) {
            if pattern.as_ref().is_none_or(|pattern| !is_disjoint(pattern, own.pattern)) {
                cases.push(*case);
            }
        }
        (cases, key)
    }
}

/// Whether an expression's value is sure to match the pattern that is spelt like it. That rules out
/// calls, macros, and the operators that mean something else in a pattern.
fn reads_as_pattern(tokens: TokenStream) -> bool {
    let mut after_function = false;
    tokens.into_iter().all(|token| {
        let is_call = std::mem::replace(
            &mut after_function,
            matches!(&token, TokenTree::Ident(name) if binds(name)),
        );
        match token {
            TokenTree::Group(group) => !is_call && reads_as_pattern(group.stream()),
            TokenTree::Punct(punct) => !matches!(punct.as_char(), '|' | '.' | '!' | '<'),
            _ => true,
        }
    })
}

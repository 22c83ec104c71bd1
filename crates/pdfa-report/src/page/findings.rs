//! The pages about differences that a test found in data: between groups of cases, or over time.

use pdfa_core::{CancelToken, Pdfa, StateId, SymbolId};
use pdfa_linalg::Analysis;
use serde_json::{Value, json};

use super::html::assemble;
use super::passage::{names, passage, steps_around};
use super::view::View;
use crate::outline::Step;
use crate::picture::Labels;

/// The most places of one finding that are drawn together.
const PLACES_TOGETHER: usize = 10;

/// The most pictures made for findings and places, however many are listed.
const MOST_PICTURES: usize = 60;

/// How some groups of cases differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The groups' names. Of two, the chart shows how the second differs from the first.
    pub sides: Vec<String>,
    /// For any difference at all.
    pub p_value: f64,
    /// Where they differ, most telling first.
    pub places: Vec<Place>,
}

/// A step on which groups differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The state that the step leaves.
    pub state: StateId,
    /// Its symbol, or `None` for the end.
    pub symbol: Option<SymbolId>,
    /// The step in words, with its context.
    pub text: String,
    /// For each side, how often it took the step, and how often it was in the state.
    pub seen: Vec<[u64; 2]>,
    /// For each side, the median wait for the step in seconds. Empty unless that is what differs.
    pub waits: Vec<f64>,
    /// For this step, corrected for the number of steps tested.
    pub p_value: f64,
    /// The ids of some cases that take it.
    pub examples: Vec<String>,
}

/// A point at which behaviour changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The number of the first case after it, from 1.
    pub position: u64,
    /// The first and the last position of a gradual change. For a sudden one, both are `position`.
    pub range: [u64; 2],
    /// What to call it, such as that case's id and time.
    pub label: String,
    /// How the cases before and after it differ.
    pub finding: Finding,
}

/// The page about how groups differ, drawn on `pdfa`, a model of them all.
///
/// # Panics
///
/// If a place's state or symbol is not of `pdfa`.
pub fn groups_page(title: &str, pdfa: &Pdfa, findings: &[Finding]) -> String {
    findings_page(title, pdfa, &Vec::from_iter(findings), Value::Null)
}

/// The page about the changes among so many `cases`, on a timeline and on `pdfa`, a model of them all.
///
/// # Panics
///
/// If a place's state or symbol is not of `pdfa`.
pub fn drift_page(title: &str, pdfa: &Pdfa, cases: u64, changes: &[Change]) -> String {
    let point = |change: &Change| json!({"position": change.position, "range": change.range, "label": change.label});
    let timeline = json!({"cases": cases, "changes": Value::from_iter(changes.iter().map(point))});
    let findings = Vec::from_iter(changes.iter().map(|change| &change.finding));
    findings_page(title, pdfa, &findings, timeline)
}

fn findings_page(title: &str, pdfa: &Pdfa, findings: &[&Finding], timeline: Value) -> String {
    let (analysis, alphabet) = (&Analysis::new(pdfa), pdfa.alphabet());
    let labels = &Labels::of(alphabet.names());
    let together = findings.iter().map(|finding| {
        let places = finding.places.iter().take(PLACES_TOGETHER);
        places.flat_map(|place| steps_to(place, analysis)).collect()
    });
    let others = findings.iter().flat_map(|finding| finding.places.iter().skip(PLACES_TOGETHER));
    let listed =
        together.chain(others.map(|place| steps_to(place, analysis))).take(MOST_PICTURES).collect();
    let view = View {
        title,
        analysis,
        labels,
        listed,
        contrast: Some(&|_, _| None),
        other_row: None,
        waits: None,
    };
    let view = view.into_json(&CancelToken::default()).expect("nothing else holds the token");

    let place = |place: &Place| {
        let prefix = analysis.likeliest_prefix(place.state);
        json!({
            "state": place.state.index(),
            "symbol": place.symbol.map(|symbol| alphabet.name(symbol)),
            "prefix": prefix.map(|prefix| passage(&prefix.symbols, alphabet, &[pdfa])),
            "text": place.text,
            "seen": place.seen,
            "waits": place.waits,
            "pValue": place.p_value,
            "examples": place.examples,
        })
    };
    let finding = |finding: &&Finding| {
        let places = Value::from_iter(finding.places.iter().map(place));
        json!({"sides": finding.sides, "pValue": finding.p_value, "places": places})
    };
    let findings = Value::from_iter(findings.iter().map(finding));
    assemble(json!({"views": [view], "findings": findings, "timeline": timeline}), labels)
}

/// The likeliest way to a place, and its step.
fn steps_to(place: &Place, analysis: &Analysis) -> Vec<Step> {
    let Some(prefix) = analysis.likeliest_prefix(place.state) else { return Vec::new() };
    let prefix = names(&prefix.symbols, analysis.automaton().alphabet());
    let mut steps = steps_around(analysis, &prefix, prefix.len());
    if let Some(last) = steps.last_mut() {
        last.1 = place.symbol;
    }
    steps
}

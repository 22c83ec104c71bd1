//! The page about two models.

use std::path::Path;

use pdfa_core::{Alphabet, CancelToken, Cancelled, StateId};
use pdfa_linalg::{Analysis, Comparison, Counterparts, Difference, Divergence, Error, NextSymbol};
use serde_json::{Value, json};

use super::html::assemble;
use super::passage::{names, passage, steps_around};
use super::titles::titles;
use super::view::{View, brief};
use crate::outline::Step;
use crate::picture::Labels;

/// The most next symbols of one place.
const NEXT_SYMBOLS: usize = 4;

/// The most places that get a picture of their own, however many are listed.
const DRAWN_PLACES: usize = 50;

/// The most next symbols of the other model that are held for one state.
const LONGEST_OTHER_ROW: usize = 100;

/// The page about two models, A and B, with the `top` places at which they differ.
///
/// `comparisons` are of A with B and of B with A. `paths` name the two, and are not opened.
///
/// # Errors
///
/// If a comparison is too hard to solve, or the work is cancelled.
pub fn differences_page(
    paths: [&Path; 2],
    comparisons: &[Comparison; 2],
    top: usize,
    cancel: &CancelToken,
) -> Result<String, Error> {
    let counterparts = [comparisons[0].counterparts()?, comparisons[1].counterparts()?];
    let (differences, alphabet) = (comparisons[0].differences(top)?, comparisons[0].alphabet());
    let (titles, labels) = (titles(&paths), &Labels::of(alphabet.names()));
    let automata = comparisons.each_ref().map(|comparison| comparison.automata()[0]);
    let side = |side: usize| -> Result<Value, Cancelled> {
        // Both pictures put A's probability first.
        let contrast = &|state, symbol| {
            let pair = counterparts[side].probabilities(state, symbol)?;
            Some([pair[side], pair[1 - side]])
        };
        let row = &|state| other_row(&counterparts[side], state);
        let analysis = &Analysis::new(automata[side]).cancel(cancel.clone());
        let places = differences.places.iter().take(DRAWN_PLACES);
        let listed = places.map(|place| steps_to(place, side, analysis, alphabet)).collect();
        let mut view = View {
            title: &titles[side],
            analysis,
            labels,
            listed,
            contrast: Some(contrast),
            other_row: Some(row),
            waits: None,
        }
        .into_json(cancel)?;
        view["otherAlphabet"] = comparisons[side].alphabet().names().collect();
        Ok(view)
    };
    let (a, b) = rayon::join(|| side(0), || side(1));
    let views = [a?, b?];

    let next = |next: &NextSymbol| json!({"symbol": next.symbol.map(|symbol| alphabet.name(symbol)), "probabilities": next.probabilities});
    let place = |place: &Difference| {
        json!({
            "share": place.share,
            "prefix": passage(&place.prefix, alphabet, &automata),
            "next": Value::from_iter(telling(place).map(next)),
        })
    };
    let differences = json!({
        "kl": (differences.divergence == Divergence::Kl).then_some(differences.total),
        "hellinger": comparisons[0].hellinger()?,
        "count": differences.count,
        "places": Value::from_iter(differences.places.iter().map(place)),
    });
    Ok(assemble(json!({"views": views, "differences": differences}), labels))
}

/// The next symbols that account for most of a difference.
fn telling(place: &Difference) -> impl Iterator<Item = &NextSymbol> {
    place.next.iter().take(NEXT_SYMBOLS).filter(|next| next.share >= 0.01)
}

/// The way to a place in one side's model, and the steps that differ there.
fn steps_to(
    place: &Difference,
    side: usize,
    analysis: &Analysis,
    alphabet: &Alphabet,
) -> Vec<Step> {
    let mut steps = steps_around(analysis, &names(&place.prefix, alphabet), place.prefix.len());
    let Some((state, _)) = steps.pop_if(|step| *step == (place.states[side], None)) else {
        return steps;
    };
    let own = analysis.automaton().alphabet();
    steps.extend(telling(place).filter_map(|next| match next.symbol {
        Some(symbol) => Some((state, Some(own.id(alphabet.name(symbol))?))),
        None => Some((state, None)),
    }));
    steps
}

fn other_row(counterparts: &Counterparts, state: StateId) -> Value {
    let mut row = counterparts.next_symbols(state);
    if row.is_empty() {
        return Value::Null;
    }
    let is_whole = row.len() <= LONGEST_OTHER_ROW;
    let larger = |[a, b]: [f64; 2]| a.max(b);
    row.sort_by(|a, b| larger(b.1).total_cmp(&larger(a.1)));
    row.truncate(LONGEST_OTHER_ROW);
    let entries =
        row.iter().map(|(symbol, pair)| json!([symbol.map(|id| id.index()), brief(pair[1])]));
    json!({"next": Value::from_iter(entries), "isWhole": is_whole})
}

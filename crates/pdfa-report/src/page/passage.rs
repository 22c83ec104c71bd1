//! The sequences that the page lists: the part that it holds of each, and the steps to draw for it.

use pdfa_core::{Alphabet, Pdfa, SymbolId};
use pdfa_linalg::Analysis;
use serde_json::{Value, json};

use crate::outline::Step;

/// The most symbols of one sequence on the page.
pub(super) const LONGEST_SEQUENCE: usize = 2000;

/// The steps drawn before and after the one that a sequence is listed for.
const DRAWN_AROUND: [usize; 2] = [100, 60];

/// The most steps drawn to join those to the start.
const LONGEST_APPROACH: usize = 300;

/// The `Passage` type of the script: the last symbols, how many came before them, and the state to
/// which those lead each of `models`.
pub(super) fn passage(symbols: &[SymbolId], alphabet: &Alphabet, models: &[&Pdfa]) -> Value {
    let (before, kept) = symbols.split_at(symbols.len().saturating_sub(LONGEST_SEQUENCE));
    let state = |model: &&Pdfa| {
        let id = |&symbol: &SymbolId| model.alphabet().id(alphabet.name(symbol));
        Some(model.walk(&before.iter().map(id).collect::<Option<Vec<_>>>()?)?.index())
    };
    json!({
        "skipped": before.len(),
        "from": Value::from_iter(models.iter().map(state)),
        "symbols": Value::from_iter(kept.iter().map(|&symbol| alphabet.name(symbol))),
    })
}

/// The possible steps of a sequence around `position`, after a way to them from the start.
///
/// There are none if that way is too long to draw.
pub(super) fn steps_around(analysis: &Analysis, names: &[&str], position: usize) -> Vec<Step> {
    let automaton = analysis.automaton();
    let symbols = Vec::from_iter(names.iter().map_while(|name| automaton.alphabet().id(name)));
    let mut steps = walk(automaton, &symbols);
    if symbols.len() < names.len() {
        steps.pop_if(|step| step.1.is_none());
    }
    steps.truncate(position + DRAWN_AROUND[1]);
    let near = steps.get(position.saturating_sub(DRAWN_AROUND[0])..).unwrap_or_default();
    let approach = near.first().and_then(|step| analysis.likeliest_prefix(step.0));
    let Some(approach) = approach.filter(|way| way.symbols.len() <= LONGEST_APPROACH) else {
        return Vec::new();
    };
    [&walk(automaton, &approach.symbols)[..approach.symbols.len()], near].concat()
}

/// The steps of `symbols` and then the stop, up to the first symbol that is impossible.
fn walk(automaton: &Pdfa, symbols: &[SymbolId]) -> Vec<Step> {
    let (mut state, mut steps) = (automaton.start(), Vec::new());
    for &symbol in symbols {
        let Some(edge) = automaton.step(state, symbol) else { return steps };
        steps.push((std::mem::replace(&mut state, edge.target), Some(symbol)));
    }
    steps.push((state, None));
    steps
}

pub(super) fn names<'a>(symbols: &[SymbolId], alphabet: &'a Alphabet) -> Vec<&'a str> {
    symbols.iter().map(|&symbol| alphabet.name(symbol)).collect()
}

//! The page about two models.

use std::path::Path;

use pdfa_linalg::{Analysis, Comparison, Difference, Divergence, Error, NextSymbol};
use serde_json::{Value, json};

use super::view::view;
use super::{LONGEST_SEQUENCE, assemble, tail};

/// The most next symbols of one place.
const NEXT_SYMBOLS: usize = 4;

/// The page about two models, A and B, with the `top` places at which they differ.
///
/// `comparisons` are of A with B and of B with A. `paths` name the two, and are not opened.
///
/// # Errors
///
/// If a comparison is too hard to solve.
pub fn differences_page(
    paths: [&Path; 2],
    comparisons: &[Comparison; 2],
    top: usize,
) -> Result<String, Error> {
    let counterparts = [comparisons[0].counterparts()?, comparisons[1].counterparts()?];
    let side = |side: usize| {
        // Both pictures put A's probability first.
        let contrast = |state, symbol| {
            let pair = counterparts[side].probabilities(state, symbol)?;
            Some([pair[side], pair[1 - side]])
        };
        view(paths[side], &Analysis::new(comparisons[side].automata()[0]), Some(&contrast))
    };
    let views = rayon::join(|| side(0), || side(1));

    let (differences, alphabet) = (comparisons[0].differences(top)?, comparisons[0].alphabet());
    let name = |symbol| Value::from(alphabet.name(symbol));
    let next = |next: &NextSymbol| json!({"symbol": next.symbol.map(name), "probabilities": next.probabilities});
    let place = |place: &Difference| {
        let telling = place.next.iter().take(NEXT_SYMBOLS).filter(|next| next.share >= 0.01);
        json!({
            "share": place.share,
            "prefix": tail(&place.prefix, LONGEST_SEQUENCE, name),
            "next": Value::from_iter(telling.map(next)),
        })
    };
    let differences = json!({
        "kl": (differences.divergence == Divergence::Kl).then_some(differences.total),
        "hellinger": comparisons[0].hellinger()?,
        "count": differences.count,
        "places": Value::from_iter(differences.places.iter().map(place)),
    });
    Ok(assemble(&json!({"views": views, "differences": differences})))
}

//! What the page holds for its chart of lengths.

use pdfa_core::{CancelToken, Cancelled};
use pdfa_linalg::Analysis;
use serde_json::{Value, json};

use super::fit::Fit;

/// The chart of lengths ends where this much of both model and data is in it.
const CHARTED_SHARE: f64 = 0.99;

/// Each length costs a pass over the model. This bounds their number times its edges.
const LENGTH_WORK: usize = 60_000_000;
const LENGTHS: std::ops::RangeInclusive<usize> = 12..=5000;

/// The share of each length from zero up, in the model and in the data.
pub(super) fn lengths(
    analysis: &Analysis,
    fit: Option<&Fit>,
    cancel: &CancelToken,
) -> Result<Value, Cancelled> {
    let pdfa = analysis.automaton();
    let most = LENGTH_WORK / (pdfa.edge_count() + pdfa.row_count());
    let (mut model, mut data, mut totals) = (Vec::new(), Vec::new(), [0.0; 2]);
    let shares = analysis.length_distribution().take(most.clamp(*LENGTHS.start(), *LENGTHS.end()));
    for (length, share) in shares.enumerate() {
        cancel.check()?;
        let observed = fit.map_or(share, |fit| {
            fit.lengths
                .get(&length)
                .map_or(0.0, |&count| count as f64 / fit.evaluation.sequences as f64)
        });
        model.push(share);
        data.push(observed);
        totals = [totals[0] + share, totals[1] + observed];
        if totals.iter().all(|&total| total >= CHARTED_SHARE) {
            break;
        }
    }
    Ok(json!({"model": model, "data": fit.map(|_| data)}))
}

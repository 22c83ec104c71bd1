//! `diff`.

use pdfa_core::StateId;
use pdfa_linalg::{Difference, NextSymbol};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::distance::{check_alphabets, pair_up};
use crate::text::names;
use crate::values::{NumberOrText, bytes};
use crate::{Job, Model, Page, Result, Sequence, Text};

/// What [`diff`] lists.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DiffOptions {
    /// How many places to list.
    pub top: usize,
    /// Give up if the pairs of states need more bytes than this.
    #[serde(deserialize_with = "bytes")]
    #[schemars(with = "NumberOrText")]
    pub memory: usize,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { top: 10, memory: 2 << 30 }
    }
}

/// Where two models, A and B, disagree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// The measure: KL, or the squared Hellinger distance if B rules out something that A allows.
    pub divergence: &'static str,
    /// Its value.
    pub total: f64,
    /// The number of places that differ.
    pub count: usize,
    /// Those with the largest shares, largest first.
    pub places: Vec<Place>,
}

/// A pair of states that the same prefix leads to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its share of the divergence.
    pub share: f64,
    /// The state of A and that of B.
    pub states: [usize; 2],
    /// Its visits in a sequence of A.
    pub weight: f64,
    /// A typical prefix that leads there.
    pub prefix: Sequence,
    /// What each model does next, with the largest share first.
    pub next: Vec<Contrast>,
}

/// One next symbol in both models.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The symbol, or `None` for stop.
    pub symbol: Option<Text>,
    /// Its probability in A.
    pub a: f64,
    /// Its probability in B.
    pub b: f64,
    /// Its share of the place's divergence.
    pub share: f64,
}

/// Ranks the places where two models disagree.
///
/// # Errors
///
/// As for [`distance`](crate::distance).
pub fn diff(a: &Model, b: &Model, options: &DiffOptions, job: &Job) -> Result<Disagreement> {
    check_alphabets(a, b, job);
    let comparison = pair_up(a, b, options.memory, job)?;
    let (found, alphabet) = (comparison.differences(options.top)?, comparison.alphabet());
    let contrast = |next: &NextSymbol| {
        let symbol = next.symbol.map(|symbol| alphabet.name(symbol).into());
        Contrast { symbol, a: next.probabilities[0], b: next.probabilities[1], share: next.share }
    };
    let place = |place: &Difference| Place {
        share: place.share,
        states: place.states.map(StateId::index),
        weight: place.weight,
        prefix: names(alphabet, &place.prefix),
        next: place.next.iter().map(contrast).collect(),
    };
    Ok(Disagreement {
        divergence: found.divergence.name(),
        total: found.total,
        count: found.count,
        places: found.places.iter().map(place).collect(),
    })
}

/// Like [`diff`], as a page that draws both models with their differences marked.
pub fn diff_page(a: &Model, b: &Model, options: &DiffOptions, job: &Job) -> Result<Page> {
    check_alphabets(a, b, job);
    let comparisons = [pair_up(a, b, options.memory, job)?, pair_up(b, a, options.memory, job)?];
    job.stage("drawing")?;
    let paths = [a.name(), b.name()];
    Ok(Page(pdfa_report::differences_page(paths, &comparisons, options.top, job.token())?))
}

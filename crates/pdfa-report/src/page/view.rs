//! What the page holds of one model.

use std::borrow::Cow;
use std::path::Path;

use pdfa_core::{Edge, RowId, StateId, SymbolId};
use pdfa_linalg::{Analysis, Likely};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::excerpt::{Entrance, Excerpt, ExcerptRow};
use super::{LONGEST_SEQUENCE, file_name, tail};
use crate::outline::Outline;
use crate::picture::Picture;

const LIKELIEST: usize = 8;

/// The most symbols of the way to a state.
const LONGEST_PREFIX: usize = 60;

/// The page opens on the richest picture that is tidy, or on an earlier one that holds nearly every
/// step. A tidy one is a mere sketch, or can be read whole on a screen.
const SKETCH_ARROWS: usize = 30;
const TIDY_ARROWS: usize = 56;
const TIDY_SIZE: [f64; 2] = [1500.0, 1200.0];
const NEARLY_ALL: f64 = 0.995;

/// The probabilities of a step in the two models of a comparison.
pub(super) type Contrast<'a> = &'a (dyn Fn(StateId, Option<SymbolId>) -> Option<[f64; 2]> + Sync);

pub(super) fn view(path: &Path, analysis: &Analysis, contrast: Option<Contrast>) -> Value {
    let pdfa = analysis.automaton();
    let (weights, likeliest) =
        rayon::join(|| analysis.weights(), || analysis.likeliest_sequences(LIKELIEST));
    // A model that is too hard to solve can still be drawn.
    let visits = weights.clone().map_or_else(|_| Outline::simulate_visits(pdfa).into(), Cow::from);
    let outlines = Outline::levels(pdfa, &visits);
    let draw = |outline| match contrast {
        Some(contrast) => Picture::contrasting(pdfa, outline, contrast),
        None => Picture::new(pdfa, outline),
    };
    let pictures: Vec<Picture> = outlines.par_iter().with_max_len(1).map(draw).collect();
    let tidy = pictures.iter().take_while(|picture| is_tidy(picture, &pictures[0])).count();
    let enough = outlines.iter().take_while(|outline| outline.step_share < NEARLY_ALL).count();

    let drawn = Vec::from_iter(outlines.iter().flat_map(|outline| outline.states.iter().copied()));
    let excerpt = Excerpt::of(pdfa, &visits, &drawn);
    let rows =
        excerpt.rows.iter().map(|(&id, held)| (id.to_string(), row(id, held, analysis, &visits)));
    let likely = |found: &Likely| json!({"sequence": tail(&found.symbols, LONGEST_SEQUENCE, number), "logProb": found.log_prob});
    json!({
        "name": file_name(path),
        "alphabet": Value::from_iter(pdfa.alphabet().names()),
        "start": pdfa.start().index(),
        "states": pdfa.state_count(),
        "edges": pdfa.edge_count(),
        "meanLength": weights.as_ref().ok().map(|weights| weights.iter().sum::<f64>() - 1.0),
        "entropy": analysis.entropy().ok(),
        "unsolved": weights.err().map(|error| error.to_string()),
        "likeliest": Value::from_iter(likeliest.iter().map(likely)),
        "levels": Value::from_iter(outlines.iter().zip(&pictures).map(level)),
        "opening": tidy.saturating_sub(1).min(enough),
        "rows": Value::from_iter(rows),
    })
}

fn is_tidy(picture: &Picture, first: &Picture) -> bool {
    // A process that is long in its barest sketch cannot be helped by leaving out more.
    let room = [0, 1].map(|axis| TIDY_SIZE[axis].max(1.1 * first.size()[axis]));
    let fits = picture.size().iter().zip(room).all(|(&size, most)| size <= most);
    picture.arrow_count() <= if fits { TIDY_ARROWS } else { SKETCH_ARROWS }
}

fn level((outline, picture): (&Outline, &Picture)) -> Value {
    let edges = outline.edges.iter().map(|(source, edge, _)| format!("{source}:{}", edge.symbol));
    json!({
        "svg": picture.to_svg(""),
        "states": outline.states.len(),
        "steps": Value::from_iter(edges.chain(outline.ends.iter().map(|end| format!("{end}:end")))),
        "stepShare": outline.step_share,
        "hiddenMass": outline.hidden_mass,
    })
}

fn row(id: RowId, held: &ExcerptRow, analysis: &Analysis, visits: &[f64]) -> Value {
    let edge =
        |edge: &Edge| json!([edge.symbol.index(), edge.target.index(), brief(edge.probability)]);
    let entrance =
        |way: &Entrance| json!([way.source.index(), way.symbol.index(), brief(way.share)]);
    let visits = visits.get(id.index());
    let prefix = visits.and_then(|_| analysis.likeliest_prefix(StateId::new(id.index())));
    json!({
        "stop": brief(held.row.stop),
        "edges": Value::from_iter(held.row.edges.iter().map(edge)),
        "backoff": held.row.backoff.map(|backoff| (backoff.row.index(), brief(backoff.weight))),
        "cut": held.is_cut,
        "visits": visits.copied().map(brief),
        "prefix": prefix.map(|prefix| tail(&prefix.symbols, LONGEST_PREFIX, number)),
        "entrances": Value::from_iter(held.entrances.iter().map(entrance)),
    })
}

fn number(symbol: SymbolId) -> Value {
    symbol.index().into()
}

/// Seven digits are more than the page shows, in half the bytes.
fn brief(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

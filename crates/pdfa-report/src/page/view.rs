//! What the page holds of one model.

use std::collections::BTreeMap;

use pdfa_core::{CancelToken, Cancelled, StateId, SymbolId};
use pdfa_linalg::{Analysis, Likely};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::passage::{names, passage, steps_around};
use super::table::packed;
use super::ways_in::{WayIn, ways_in};
use crate::outline::{Outline, Step, Traffic, step_key};
use crate::picture::{CAREFUL, Contrast, HASTY, Labels, Picture};

const LIKELIEST: usize = 8;

/// Besides those drawn, this many of the busiest states have their ways in listed.
const DESCRIBED_STATES: usize = 1000;

/// The most symbols of the way to a state.
const LONGEST_PREFIX: usize = 60;

/// The page opens on the most detailed picture that is tidy, unless a smaller one holds nearly every
/// step. A tidy picture has few arrows, and may have somewhat more if it fits on a screen.
const SKETCH_ARROWS: usize = 40;
const TIDY_ARROWS: usize = 56;
const TIDY_SIZE: [f64; 2] = [1000.0, 1200.0];
const NEARLY_ALL: f64 = 0.995;

/// The median wait in seconds before a symbol comes in a state, if that is known.
pub type Waits<'a> = &'a (dyn Fn(StateId, SymbolId) -> Option<f64> + Sync);

/// One model, and what else its page needs drawn.
pub(super) struct View<'a> {
    pub(super) title: &'a str,
    pub(super) analysis: &'a Analysis<'a>,
    pub(super) labels: &'a Labels<'a>,
    /// For each entry of the side bar, the steps that a click on it should show.
    pub(super) listed: Vec<Vec<Step>>,
    /// Whether colour is kept for differences. Such a page lists no likeliest sequences.
    pub(super) contrast: Option<Contrast<'a>>,
    /// What the other model of a comparison does next in a state, as the script's `State.other`.
    pub(super) other_row: Option<&'a (dyn Fn(StateId) -> Value + Sync)>,
    pub(super) waits: Option<Waits<'a>>,
}

impl View<'_> {
    /// The `View` type of the script.
    pub(super) fn into_json(mut self, cancel: &CancelToken) -> Result<Value, Cancelled> {
        let (analysis, pdfa) = (self.analysis, self.analysis.automaton());
        let (weights, (likeliest, mut traffic)) = rayon::join(
            || analysis.weights(),
            || (analysis.likeliest_sequences(LIKELIEST), Traffic::simulate(pdfa)),
        );
        cancel.check()?;
        // A model that is too hard to solve can still be drawn.
        if let Ok(weights) = weights {
            traffic.visits.copy_from_slice(weights);
        }
        let (visits, levels) = (&traffic.visits, Outline::levels(pdfa, &traffic));
        let pictures = self.draw(&levels, CAREFUL, cancel)?;
        let tidy = pictures.iter().take_while(|picture| is_tidy(picture)).count();
        let enough = levels.iter().take_while(|outline| outline.step_share < NEARLY_ALL).count();
        let opening = tidy.saturating_sub(1).min(enough);

        if self.contrast.is_none() {
            let steps =
                |found: &Likely| steps_around(analysis, &names(&found.symbols, pdfa.alphabet()), 0);
            self.listed.extend(likeliest.iter().map(steps));
        }
        let close_ups = self.close_ups(&levels[opening], visits);
        let close_pictures = self.draw(&close_ups, HASTY, cancel)?;

        let outlines = || levels.iter().chain(&close_ups);
        let drawn = || outlines().flat_map(|outline| outline.states.iter().copied());
        let mut busiest = Vec::from_iter(pdfa.states());
        busiest.sort_by(|a, b| visits[b.index()].total_cmp(&visits[a.index()]));
        let described = drawn().chain(busiest.iter().copied().take(DESCRIBED_STATES));
        let described = ways_in(pdfa, visits, described);
        let described = described.iter().map(|(&id, ways)| (id.to_string(), self.state(id, ways)));
        let likely = |found: &Likely| json!({"sequence": passage(&found.symbols, pdfa.alphabet(), &[pdfa]), "logProb": found.log_prob});
        Ok(json!({
            "name": self.title,
            "alphabet": Value::from_iter(pdfa.alphabet().names()),
            "start": pdfa.start().index(),
            "states": pdfa.state_count(),
            "edges": pdfa.edge_count(),
            "meanLength": weights.as_ref().ok().map(|weights| weights.iter().sum::<f64>() - 1.0),
            "entropy": analysis.entropy().ok(),
            "unsolved": weights.err().map(|error| error.to_string()),
            "likeliest": Value::from_iter(likeliest.iter().map(likely)),
            "levels": Value::from_iter(levels.iter().zip(&pictures).map(drawing)),
            "opening": opening,
            "closeUps": Value::from_iter(close_ups.iter().zip(&close_pictures).map(drawing)),
            "described": Value::from_iter(described),
            "waits": self.waits.map(|waits| drawn_waits(outlines(), waits)),
            "table": packed(pdfa, visits, drawn().chain(busiest.iter().copied())),
        }))
    }

    /// For each listed entry that `opening` does not wholly show, that outline with the entry's steps.
    fn close_ups(&self, opening: &Outline, visits: &[f64]) -> Vec<Outline> {
        let including =
            |steps: &Vec<Step>| opening.including(self.analysis.automaton(), visits, steps);
        let mut distinct: Vec<Outline> = Vec::new();
        for outline in self.listed.par_iter().map(including).collect::<Vec<_>>() {
            if !distinct.iter().chain([opening]).any(|known| known.steps().eq(outline.steps())) {
                distinct.push(outline);
            }
        }
        distinct
    }

    fn draw(
        &self,
        outlines: &[Outline],
        tries: usize,
        cancel: &CancelToken,
    ) -> Result<Vec<Picture>, Cancelled> {
        let pdfa = self.analysis.automaton();
        let draw = |outline| {
            cancel
                .check()
                .map(|()| Picture::styled(pdfa, outline, self.labels, self.contrast, tries))
        };
        outlines.par_iter().with_max_len(1).map(draw).collect()
    }

    fn state(&self, state: StateId, ways: &[WayIn]) -> Value {
        let way = |way: &WayIn| json!([way.source.index(), way.symbol.index(), brief(way.share)]);
        let prefix = self.analysis.likeliest_prefix(state).map(|Likely { symbols, .. }| {
            let skipped = symbols.len().saturating_sub(LONGEST_PREFIX);
            let kept = symbols[skipped..].iter().copied().map(SymbolId::index);
            json!({"skipped": skipped, "symbols": Value::from_iter(kept)})
        });
        json!({
            "prefix": prefix,
            "waysIn": Value::from_iter(ways.iter().map(way)),
            "other": self.other_row.map(|row| row(state)),
        })
    }
}

/// By key, each drawn step's wait and its uses per sequence.
fn drawn_waits<'a>(outlines: impl Iterator<Item = &'a Outline>, waits: Waits) -> Value {
    let edges = outlines.flat_map(|outline| &outline.edges);
    let uses =
        BTreeMap::from_iter(edges.map(|(source, edge, uses)| ((*source, edge.symbol), *uses)));
    let timed = uses.into_iter().filter_map(|((source, symbol), uses)| {
        Some((
            step_key((source, Some(symbol))),
            json!([brief(waits(source, symbol)?), brief(uses)]),
        ))
    });
    timed.collect()
}

fn is_tidy(picture: &Picture) -> bool {
    let fits = picture.size().iter().zip(TIDY_SIZE).all(|(&size, most)| size <= most);
    picture.arrow_count() <= if fits { TIDY_ARROWS } else { SKETCH_ARROWS }
}

fn drawing((outline, picture): (&Outline, &Picture)) -> Value {
    json!({
        "svg": picture.to_svg(""),
        "states": outline.states.len(),
        "steps": Value::from_iter(outline.steps().map(step_key)),
        "stepShare": outline.step_share,
        "hiddenMass": outline.hidden_mass,
    })
}

/// Seven digits are more than the page shows, in half the bytes.
pub(super) fn brief(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

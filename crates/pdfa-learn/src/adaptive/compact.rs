//! The compact learner: grow a graph, refine it, and estimate its probabilities.

use pdfa_core::{Pdfa, Sample, StateId};

use super::corpus::Corpus;
use super::entrances::Wiring;
use super::estimate::{Counts, estimate};
use super::grow::grow;
use super::offshoots;
use super::outline::Outline;
use super::refine::{Scored, refine};
use super::structure::Structure;
use crate::tally::Tally;

/// A model without offshoots, whose missing edges depend on the symbol alone.
pub(super) struct Member {
    pub(super) model: Pdfa,
    /// By symbol: where it leads from a state that has no edge for it.
    pub(super) fallback: Vec<StateId>,
}

pub(super) fn learn(sample: &Sample, max_states: usize, seed: u64) -> Pdfa {
    let corpus = Corpus::new(sample, seed);
    let found = search(&corpus, max_states);
    let outline = Outline::new(&corpus, &found.census, sample.alphabet());
    let model = Member::new(&corpus, &outline, sample).model;
    if !corpus.is_exact {
        return model;
    }
    let room = (max_states - model.state_count()).min(knob!("OROOM", 20.0) as usize);
    offshoots::add(
        model,
        &outline.entrances(),
        (knob!("OREL", 2e-5) * -found.score).max(knob!("OMIN", 0.5)),
        room,
    )
}

pub(super) fn member(sample: &Sample, max_states: usize, seed: u64) -> Member {
    let corpus = Corpus::new(sample, seed);
    let found = search(&corpus, max_states);
    Member::new(&corpus, &Outline::new(&corpus, &found.census, sample.alphabet()), sample)
}

fn search(corpus: &Corpus, max_states: usize) -> Scored {
    let (graph, wiring) = grow(corpus, max_states);
    let grounded = wiring == Wiring::Scattered && graph.node_count() < max_states;
    refine(corpus, &Structure::new(graph, corpus.token_kinds(), grounded), max_states)
}

impl Member {
    fn new(corpus: &Corpus, outline: &Outline<'_>, sample: &Sample) -> Self {
        let counts = outline.counts();
        tracing::info!("estimating {} states", counts.rows.len());
        let member =
            Self { model: estimate(sample.alphabet(), &counts), fallback: counts.fallback };
        if corpus.is_exact { member } else { member.recount(sample) }
    }

    /// The same structure, with probabilities estimated from `sample` alone.
    pub(super) fn recount(&self, sample: &Sample) -> Self {
        let mut tally = Tally::new(&self.model, None);
        sample.iter().for_each(|(symbols, count)| _ = tally.add(symbols, count));
        let counts = Counts {
            start: self.model.start(),
            rows: tally.into_rows(),
            fallback: self.fallback.clone(),
        };
        Self { model: estimate(sample.alphabet(), &counts), fallback: counts.fallback }
    }
}

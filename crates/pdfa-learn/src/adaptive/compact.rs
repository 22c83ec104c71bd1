//! The compact learner: grow a graph, refine it, and estimate its probabilities.

use pdfa_core::{Pdfa, Sample, StateId};

use super::census::Census;
use super::corpus::Corpus;
use super::estimate::{Counts, estimate};
use super::grow::{RELIABLE_SIZE, grow};
use super::offshoots;
use super::outline::Outline;
use super::refine::{Appetite, Refiner, Scored};
use super::scarce;
use super::structure::Structure;
use crate::counter::StepCounter;

/// A model without offshoots, whose missing edges depend on the symbol alone.
pub(super) struct Member {
    pub(super) model: Pdfa,
    /// By symbol: where it leads from a state that has no edge for it.
    pub(super) fallback: Vec<StateId>,
}

/// How a structure is searched for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub(super) origin: Origin,
    pub(super) appetite: Appetite,
}

impl Recipe {
    pub(super) const DEFAULT: Self = Self { origin: Origin::Grown, appetite: Appetite::MODEST };
}

/// The graph that refinement starts from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// One grown from the data, which finds memory of any length.
    Grown,
    /// The same, but two visits are enough for a state.
    Sprouted,
    /// A state for each symbol, so that all structure comes from splitting.
    Split,
}

/// The most offshoots in a model, and the least that each gains: in nats, and as a share of the score.
const MAX_OFFSHOOTS: usize = 20;
const OFFSHOOT_GAIN: f64 = 0.5;
const OFFSHOOT_SHARE: f64 = 2e-5;

pub(super) fn learn(sample: &Sample, max_states: usize, seed: u64) -> Pdfa {
    let corpus = Corpus::new(sample, seed);
    let found = search(&corpus, max_states, scarce::recipe(sample, max_states, seed));
    let outline = Outline::new(&corpus, &found.census, sample.alphabet());
    let (Member { model, .. }, entrances) = corpus.join(
        || Member::new(&corpus, &outline, sample),
        || corpus.is_exact.then(|| outline.entrances()),
    );
    let Some(entrances) = entrances else { return model };
    let room = (max_states - model.state_count()).min(MAX_OFFSHOOTS);
    offshoots::add(model, &entrances, (OFFSHOOT_SHARE * -found.score).max(OFFSHOOT_GAIN), room)
}

/// A member, and the score that the search gave it.
pub(super) fn member(
    sample: &Sample,
    max_states: usize,
    recipe: Recipe,
    seed: u64,
) -> (Member, f64) {
    let corpus = Corpus::new(sample, seed);
    let found = search(&corpus, max_states, recipe);
    (
        Member::new(&corpus, &Outline::new(&corpus, &found.census, sample.alphabet()), sample),
        found.score,
    )
}

fn search(corpus: &Corpus, max_states: usize, recipe: Recipe) -> Scored {
    let census = match recipe.origin {
        Origin::Grown => Census::take(corpus, &grow(corpus, RELIABLE_SIZE)),
        Origin::Sprouted => Census::take(corpus, &grow(corpus, 2)),
        Origin::Split => Census::take(corpus, &Structure::by_last_token(corpus.token_kinds())),
    };
    let refiner = Refiner::new(corpus, &census, recipe.appetite);
    let unlimited = refiner.unless_noise(refiner.refine(census, usize::MAX));
    if unlimited.census.state_count() <= max_states {
        return unlimited;
    }
    // Cutting down suits a limit near the true size, and building up a far smaller one.
    let (cut_down, built_up) = rayon::join(
        || refiner.refine(refiner.shrink(unlimited.census, max_states), max_states),
        || refiner.refine_from_nothing(max_states),
    );
    if cut_down.score > built_up.score { cut_down } else { built_up }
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
        let mut counter = StepCounter::new(&self.model, None);
        sample.iter().for_each(|(symbols, count)| _ = counter.add(symbols, count));
        let counts = Counts {
            start: self.model.start(),
            rows: counter.into_rows(),
            fallback: self.fallback.clone(),
        };
        Self { model: estimate(sample.alphabet(), &counts), fallback: counts.fallback }
    }
}

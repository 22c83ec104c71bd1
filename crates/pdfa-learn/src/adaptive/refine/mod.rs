//! Improves a graph by local moves until they stop paying.

mod lookahead;
mod retarget;
mod split;

use pdfa_core::StateId;

use self::retarget::Retargeting;
use self::split::Split;
use super::census::Census;
use super::corpus::{Corpus, Token};
use super::following::Following;
use super::prior::Prior;
use super::structure::Structure;

/// How readily the refiner keeps states apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appetite {
    /// The nats that a state has to gain, beyond paying for its row.
    state_cost: f64,
    /// The share of the leave-one-out likelihood in a row's score.
    leniency: f64,
}

impl Appetite {
    /// For a model that is used alone.
    pub(super) const MODEST: Self = Self { state_cost: 4.0, leniency: 0.75 };

    /// For one of many that are averaged, which cancels the noise in their extra states.
    pub(super) const HEARTY: Self = Self { state_cost: 1.0, leniency: 1.0 };
}

/// A pass that gains less than this share of the score is the last.
const TOLERANCE: f64 = 2e-4;

const MAX_PASSES: usize = 20;

/// A graph's census and its score, which is a penalised log likelihood.
pub(super) struct Scored {
    pub(super) census: Census,
    pub(super) score: f64,
}

pub(super) struct Refiner<'a> {
    corpus: &'a Corpus,
    prior: Prior,
    state_cost: f64,
}

impl<'a> Refiner<'a> {
    /// A refiner whose prior suits the rows of `census`.
    pub(super) fn new(corpus: &'a Corpus, census: &Census, appetite: Appetite) -> Self {
        let states = (0..census.state_count() as u32)
            .step_by(census.state_count().div_ceil(Prior::ROWS_TO_FIT));
        let rows: Vec<Vec<_>> = states.map(|state| census.counts.row(state).collect()).collect();
        Self {
            corpus,
            prior: Prior::fitted(&corpus.frequencies, &rows, appetite.leniency),
            state_cost: appetite.state_cost,
        }
    }

    /// Makes passes of all moves while they gain enough, never splitting past `max_states`.
    pub(super) fn refine(&self, census: Census, max_states: usize) -> Scored {
        let mut best = self.score(census);
        for pass in 0..MAX_PASSES {
            let census = &best.census;
            tracing::info!("refining: pass {}, {} states", pass + 1, census.state_count());
            let (targets, mut splits) = self.moves(census);
            splits.truncate(max_states.saturating_sub(census.state_count()));
            if splits.is_empty() && census.targets().eq(targets.iter().copied()) {
                break;
            }
            let next = self.score(self.apply(census, &targets, splits));
            let gain = next.score - best.score;
            if gain > 0.0 {
                best = next;
            }
            if gain < TOLERANCE * -best.score {
                break;
            }
        }
        best
    }

    /// The graph of one state, if `found` gains no more than the choice of its targets explains.
    ///
    /// Where all rows are alike a state costs little, and its edges can be picked to fit the noise.
    pub(super) fn unless_noise(&self, found: Scored) -> Scored {
        // A ground state marks sharp rows too.
        if self.prior.has_sharp_rows() || found.census.ground.is_some() {
            return found;
        }
        let edges = found.census.edges.len() as f64;
        let entering = found.census.entering(found.census.targets());
        let sizes = entering.iter().map(|edges| edges.len() as f64).filter(|&size| size > 0.0);
        let choice: f64 = sizes.map(|size| size * (edges / size).ln()).sum();
        let frequencies = self.corpus.frequencies.iter().map(|&frequency| frequency as u32);
        let one_row = self.prior.row(&Vec::from_iter((0..=Token::MAX).zip(frequencies)));
        if found.score - choice > one_row - self.state_cost {
            return found;
        }
        self.score(Census::take(self.corpus, &Structure::single(self.corpus.token_kinds())))
    }

    /// Refines the graph of one state, which finds structure by splitting alone.
    pub(super) fn refine_from_nothing(&self, max_states: usize) -> Scored {
        self.refine(
            Census::take(self.corpus, &Structure::single(self.corpus.token_kinds())),
            max_states,
        )
    }

    /// Merges the states that are missed least until there are at most `max_states`.
    pub(super) fn shrink(&self, mut census: Census, max_states: usize) -> Census {
        if census.ground.is_some() {
            let mut structure = census.structure(census.targets(), self.corpus.token_kinds());
            structure.ground = None;
            census = Census::take(self.corpus, &structure);
        }
        let mut state_cost = self.state_cost;
        while census.state_count() > max_states {
            let excess = census.state_count() - max_states;
            tracing::info!("shrinking: {} states", census.state_count());
            let merged =
                Retargeting::new(self.corpus, &census, &self.prior).merges(state_cost, excess);
            let targets: Vec<u32> =
                census.edges.iter().map(|edge| merged[edge.target as usize]).collect();
            let next = self.apply(&census, &targets, Vec::new());
            if 4 * (census.state_count() - next.state_count()) <= excess {
                state_cost *= 2.0;
            }
            census = next;
        }
        census
    }

    /// The target that each edge should have, and the splits that pay after that.
    fn moves(&self, census: &Census) -> (Vec<u32>, Vec<Split>) {
        let Self { corpus, prior, state_cost } = self;
        let (targets, following) = if census.state_count() == 1 {
            (census.targets().collect(), Following::new(corpus, census, |_| true))
        } else {
            let retargeting = Retargeting::new(corpus, census, prior);
            (retargeting.targets(*state_cost), retargeting.following)
        };
        let splits = split::find(census, &following, &targets, prior, *state_cost);
        (targets, splits)
    }

    /// Gives edges their new `targets`, makes the `splits`, and recounts.
    fn apply(&self, census: &Census, targets: &[u32], splits: Vec<Split>) -> Census {
        let mut structure = census.structure(targets.iter().copied(), self.corpus.token_kinds());
        let places = |edges: Vec<u32>| {
            edges.into_iter().map(|edge| census.edges[edge as usize].place()).collect()
        };
        let splits: Vec<_> = splits
            .into_iter()
            .map(|split| (StateId::new(split.state as usize), places(split.edges)))
            .collect();
        structure.graph.split(&splits);
        Census::take(self.corpus, &structure)
    }

    fn score(&self, census: Census) -> Scored {
        Scored {
            score: census.score(&self.prior) - self.state_cost * census.state_count() as f64,
            census,
        }
    }
}

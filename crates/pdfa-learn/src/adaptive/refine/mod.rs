//! Improves a graph by local moves until they stop paying.

mod census;
mod lookahead;
mod retarget;
mod split;

use pdfa_core::StateId;

pub(super) use self::census::{Census, UsedEdge};
use self::retarget::Retargeting;
use self::split::Split;
use super::corpus::Corpus;
use super::prior::Prior;
use super::structure::Structure;

/// A graph's census and its score.
pub(super) struct Scored {
    pub(super) census: Census,
    pub(super) score: f64,
}

struct Search<'a> {
    corpus: &'a Corpus,
    prior: Prior,
    max_states: usize,
}

pub(super) fn refine(corpus: &Corpus, structure: &Structure, max_states: usize) -> Scored {
    let census = Census::take(corpus, structure);
    let rows: Vec<Vec<_>> = (0..census.state_count() as u32)
        .step_by(census.state_count().div_ceil(40))
        .map(|state| census.counts.row(state).collect())
        .collect();
    let concentration = Prior::fit_concentration(&corpus.frequencies, &rows);
    let search = Search {
        corpus,
        prior: Prior::new(&corpus.frequencies, concentration, knob!("LEN", 0.75)),
        max_states,
    };
    let grown = search.score(census);
    let first = grown.score;
    let mut best = search.descend(grown);
    if knob!("TRACE", 0.0) > 0.0 {
        eprintln!("first {first:.0} then {:.0}", best.score);
    }
    let mut gain = best.score - first;
    for _ in 0..knob!("KICKS", 0.0) as usize {
        if gain < knob!("KTOL", 0.0001) * -best.score {
            break;
        }
        let mut unfolded = search.apply(&best.census, None, split::heaviest(&best.census));
        for _ in 0..knob!("KSPLIT", 1.0) as usize {
            let splits = search.splits(&unfolded.census, None);
            unfolded = search.apply(&unfolded.census, None, splits);
        }
        let next = search.descend(unfolded);
        gain = next.score - best.score;
        if gain > 0.0 {
            best = next;
        }
    }
    best
}

impl Search<'_> {
    /// Makes passes of all moves while they gain enough.
    fn descend(&self, mut best: Scored) -> Scored {
        for pass in 0..knob!("PASSES", 20.0) as usize {
            let census = &best.census;
            tracing::info!("refining: pass {}, {} states", pass + 1, census.state_count());
            if knob!("TRACE", 0.0) > 0.0 {
                eprintln!(
                    "pass {pass} states {} edges {} score {:.0}",
                    census.state_count(),
                    census.edges.len(),
                    best.score
                );
            }
            let fallback = census.fallback(self.corpus.token_kinds());
            let targets = Retargeting::new(self.corpus, census, &self.prior, &fallback)
                .targets(knob!("COST", 5.0), pass);
            let splits = self.splits(census, Some(&targets));
            if splits.is_empty() && census.edges.iter().map(|edge| &edge.target).eq(&targets) {
                break;
            }
            let next = self.apply(census, Some(&targets), splits);
            let gain = next.score - best.score;
            if gain > 0.0 {
                best = next;
            }
            if gain < knob!("TOL", 0.0002) * -best.score {
                break;
            }
        }
        best
    }

    fn splits(&self, census: &Census, targets: Option<&[u32]>) -> Vec<Split> {
        let mut entering = census.entering(targets);
        if let Some(ground) = census.ground {
            entering[ground as usize].clear();
        }
        split::find(census, entering, &self.prior, self.corpus.token_kinds(), knob!("COST", 5.0))
    }

    /// Gives edges their new `targets`, makes as many `splits` as there is room for, and recounts.
    fn apply(&self, census: &Census, targets: Option<&[u32]>, mut splits: Vec<Split>) -> Scored {
        let mut structure = census.structure(targets, self.corpus.token_kinds());
        splits.truncate(self.max_states.saturating_sub(census.state_count()));
        let places = |edges: Vec<u32>| {
            edges.into_iter().map(|edge| census.edges[edge as usize].place()).collect()
        };
        let splits: Vec<_> = splits
            .into_iter()
            .map(|split| (StateId::new(split.state as usize), places(split.edges)))
            .collect();
        structure.graph.split(&splits);
        self.score(Census::take(self.corpus, &structure))
    }

    fn score(&self, census: Census) -> Scored {
        Scored {
            score: census.score(&self.prior) - knob!("COST", 5.0) * census.state_count() as f64,
            census,
        }
    }
}

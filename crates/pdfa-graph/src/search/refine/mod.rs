//! Improves a graph by moves and products until they stop paying.

mod lookahead;
mod retarget;
mod split;

use pdfa_core::{CancelToken, Cancelled};

use self::retarget::{Move, Retargeting};
use self::split::Split;
use super::corpus::Corpus;
use super::counts::TransitionCounts;
use super::score::Score;
use super::tuning::{MOST_EFFORT, SCREEN_BUDGET, TOLERANCE};
use super::{causes, register};

pub(super) struct Scored {
    pub(super) counts: TransitionCounts,
    pub(super) score: f64,
    /// The passes of moves that led here.
    passes: usize,
}

pub(super) struct Refiner<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) score: Score,
    pub(super) cancel: &'a CancelToken,
}

impl Refiner<'_> {
    /// Refines, and takes products, until neither gains.
    pub(super) fn improve(&self, first: Scored) -> Result<Scored, Cancelled> {
        // Most graphs lack no memory, and that can be seen while they are being refined. Where one
        // does, refining can blur the evidence, so these products are kept.
        let (refined, mut early) = self.corpus.join(
            || self.refined(&first, usize::MAX, TOLERANCE),
            || {
                <[_; 2]>::from(
                    self.corpus
                        .join(|| self.caused(&first.counts, 1), || self.counted(&first.counts, 1)),
                )
            },
        );
        let mut best = refined?.unwrap_or(first);
        // A refined graph is screened again for what was suspected. Many passes are what a graph
        // needs when it lacks a counter.
        let is_counter_likely = early[1].is_some() || best.passes >= MOST_EFFORT;
        let mut efforts = [
            best.passes.min(early[0].is_some().into()),
            if is_counter_likely && best.passes > 0 { MOST_EFFORT.min(1 + best.passes) } else { 0 },
        ];
        let mut has_paid = false;
        loop {
            let (counts, least_gain) = (&best.counts, least_gain(&best.counts));
            let (caused, counted) = self
                .corpus
                .join(|| self.caused(counts, efforts[0]), || self.counted(counts, efforts[1]));
            self.cancel.check()?;
            let products = [caused, counted].into_iter().chain(std::mem::take(&mut early));
            // Merging back what does not differ will save about a nat for each edge. Once one
            // product has paid, the rest are given their chance.
            let is_promising = |product: &Scored| {
                let added = product.counts.edges().len() as f64 - counts.edges().len() as f64;
                has_paid || product.score + added > best.score + least_gain
            };
            let Some(product) = products.flatten().reduce(Scored::or_better).filter(is_promising)
            else {
                return Ok(best);
            };
            let next = self.refine(product, usize::MAX, TOLERANCE / 10.0)?;
            if next.score < best.score + least_gain {
                return Ok(best.or_better(next));
            }
            (best, efforts, has_paid) = (next, [MOST_EFFORT; 2], true);
        }
    }

    /// The product that remembers earlier edges, if a screen with this `effort` finds one.
    fn caused(&self, counts: &TransitionCounts, effort: usize) -> Option<Scored> {
        let (budget, least_gain) = (self.budget(effort)?, least_gain(counts));
        Some(self.scored(causes::product(self.corpus, counts, &self.score, budget, least_gain)?))
    }

    /// The product with a counter, likewise.
    fn counted(&self, counts: &TransitionCounts, effort: usize) -> Option<Scored> {
        let budget = self.budget(effort)?;
        Some(self.scored(register::product(self.corpus, counts, &self.score, budget, self.cancel)?))
    }

    /// The tokens that a screen may read, unless it is to make no effort.
    fn budget(&self, effort: usize) -> Option<usize> {
        (effort > 0)
            .then(|| effort * (SCREEN_BUDGET.0 + self.corpus.tokens.len() / SCREEN_BUDGET.1))
    }

    /// The best graph found with at most `max_states`, given the best of any size.
    pub(super) fn limit(&self, best: Scored, max_states: usize) -> Result<Scored, Cancelled> {
        if best.counts.states().len() <= max_states {
            return Ok(best);
        }
        // Cutting down suits a limit near the true size, and building up a far smaller one.
        let refine = |counts| self.refine(self.scored(counts), max_states, TOLERANCE / 10.0);
        let (cut_down, built_up) = rayon::join(
            || refine(self.shrink(best.counts, max_states)?),
            || refine(TransitionCounts::take(self.corpus, |_, _| (0, 0))),
        );
        Ok(built_up?.or_better(cut_down?))
    }

    pub(super) fn scored(&self, counts: TransitionCounts) -> Scored {
        Scored { score: self.score.of(&counts), counts, passes: 0 }
    }

    /// Makes passes while they gain `tolerance` for each edge, never splitting past `max_states`.
    fn refine(
        &self,
        first: Scored,
        max_states: usize,
        tolerance: f64,
    ) -> Result<Scored, Cancelled> {
        Ok(self.refined(&first, max_states, tolerance)?.unwrap_or(first))
    }

    /// The same, or `None` if the first pass gains nothing.
    fn refined(
        &self,
        first: &Scored,
        max_states: usize,
        tolerance: f64,
    ) -> Result<Option<Scored>, Cancelled> {
        let mut found = None;
        loop {
            let best = found.as_ref().unwrap_or(first);
            tracing::info!("refining: {} states", best.counts.states().len());
            let least_gain = tolerance * best.counts.edges().len() as f64;
            let Some(next) = self.pass(best, max_states, least_gain)? else { return Ok(found) };
            let removed = best.counts.states().len().saturating_sub(next.counts.states().len());
            if next.score < best.score + least_gain && !is_clean_up(removed, &best.counts) {
                return Ok(Some(next));
            }
            found = Some(next);
        }
    }

    /// The result of all the moves that look good, if it is better. Moves can spoil each other, so
    /// failing that, of the best third, and so on.
    fn pass(
        &self,
        present: &Scored,
        max_states: usize,
        least_gain: f64,
    ) -> Result<Option<Scored>, Cancelled> {
        let (counts, penalty) = (&present.counts, self.score.state_penalty);
        self.cancel.check()?;
        let retargeting = Retargeting::new(self.corpus, counts, &self.score.prior, self.cancel);
        let (mut moves, following) = (retargeting.moves(penalty), retargeting.into_following());
        loop {
            self.cancel.check()?;
            let mut targets = retarget::targets(counts, &moves);
            let mut splits = split::find(counts, &following, &targets, &self.score);
            splits.truncate(max_states.saturating_sub(counts.states().len()));
            let gains = splits.iter().map(|split| split.gain - penalty);
            if gains.chain(moves.iter().map(|found| found.gain)).sum::<f64>() <= least_gain {
                moves.retain(Move::is_merge);
                if !is_clean_up(moves.len(), counts) {
                    return Ok(None);
                }
                (targets, splits) = (retarget::targets(counts, &moves), Vec::new());
            }
            let next = self.scored(self.apply(counts, &targets, &splits));
            if next.score > present.score || moves.is_empty() {
                let next = Scored { passes: present.passes + 1, ..next };
                return Ok(Some(next).filter(|next| next.score > present.score));
            }
            moves.truncate(moves.len() / 3);
        }
    }

    /// Merges the states that are missed least until there are at most `max_states`.
    fn shrink(
        &self,
        mut counts: TransitionCounts,
        max_states: usize,
    ) -> Result<TransitionCounts, Cancelled> {
        let mut penalty = self.score.state_penalty + 1.0;
        while let Some(excess @ 1..) = counts.states().len().checked_sub(max_states) {
            self.cancel.check()?;
            tracing::info!("shrinking: {} states", counts.states().len());
            let retargeting =
                Retargeting::new(self.corpus, &counts, &self.score.prior, self.cancel);
            let merges = retargeting.merges(penalty);
            let targets = retarget::targets(&counts, &merges[..merges.len().min(excess)]);
            let next = self.apply(&counts, &targets, &[]);
            if 4 * (counts.states().len() - next.states().len()) <= excess {
                penalty *= 2.0;
            }
            counts = next;
        }
        Ok(counts)
    }

    /// Gives edges their new `targets`, makes the `splits`, and recounts. A token that a state has
    /// not met before leads where it usually does.
    fn apply(
        &self,
        counts: &TransitionCounts,
        targets: &[u32],
        splits: &[Split],
    ) -> TransitionCounts {
        let mut copies = vec![0; targets.len()];
        for (copy, split) in (1..).zip(splits) {
            split.edges.iter().for_each(|&edge| copies[edge as usize] = copy);
        }
        let kinds = self.corpus.token_kinds();
        let usual = counts.usual_targets(kinds, |edge| targets[edge.index as usize]);
        TransitionCounts::take(self.corpus, |(state, _), token| {
            match counts.step(state, token).edge as usize {
                0 => (usual[usize::from(token)], 0),
                edge => (targets[edge], copies[edge]),
            }
        })
    }
}

/// The nats that a product has to gain.
fn least_gain(counts: &TransitionCounts) -> f64 {
    TOLERANCE * counts.edges().len() as f64
}

/// Whether removing so many states makes a graph simpler to read, whatever it gains.
fn is_clean_up(removed: usize, counts: &TransitionCounts) -> bool {
    10 * removed >= counts.states().len()
}

impl Scored {
    pub(super) fn or_better(self, other: Self) -> Self {
        if other.score > self.score { other } else { self }
    }
}

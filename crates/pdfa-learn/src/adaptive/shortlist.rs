//! Picks the few states worth a close look, by their next-token rows alone.

use super::corpus::Token;
use super::prior::Prior;

/// Rows are summarised in this many buckets. The first half hold one token each.
const BUCKETS: usize = 64;

/// Every state's log probabilities, stored by bucket so that one vector loop scores all states.
pub(super) struct Profiles {
    columns: Vec<Vec<f32>>,
    pseudo_counts: Vec<f32>,
}

/// Working space and result of [`Profiles::shortlist`].
#[derive(Default)]
pub(super) struct Shortlist {
    scores: Vec<f32>,
    /// The best states and their scores, best first.
    pub(super) best: Vec<(f32, u32)>,
}

impl Profiles {
    pub(super) fn new(prior: &Prior, tokens: usize) -> Self {
        let mut pseudo_counts = vec![0.0; tokens.min(BUCKETS)];
        for token in (0..tokens).map(|token| token as Token) {
            pseudo_counts[bucket(token)] += prior.pseudo_count(token) as f32;
        }
        Self { columns: vec![Vec::new(); pseudo_counts.len()], pseudo_counts }
    }

    /// Sets the row of `state`, which is an existing state or the next new one.
    pub(super) fn set(&mut self, state: usize, counts: impl Iterator<Item = (Token, u32)>) {
        let counts = bucketed(counts);
        let total = counts.iter().sum::<f32>() + self.pseudo_counts.iter().sum::<f32>();
        for ((column, count), pseudo) in
            self.columns.iter_mut().zip(counts).zip(&self.pseudo_counts)
        {
            column.resize(column.len().max(state + 1), 0.0);
            column[state] = ((count + pseudo) / total).ln();
        }
    }

    /// Finds the `size` states under which `counts` are likeliest, with `bonuses` added, leaving out
    /// any that are over `margin` behind the best.
    pub(super) fn shortlist(
        &self,
        counts: &[(Token, u32)],
        bonuses: impl Iterator<Item = (u32, f32)>,
        size: usize,
        margin: f32,
        list: &mut Shortlist,
    ) {
        let Shortlist { scores, best } = list;
        scores.clear();
        scores.resize(self.columns[0].len(), 0.0);
        let mut add = |column: &[f32], count: f32| {
            scores.iter_mut().zip(column).for_each(|(score, log_prob)| *score += count * log_prob);
        };
        if counts.len() < BUCKETS {
            counts
                .iter()
                .for_each(|&(token, count)| add(&self.columns[bucket(token)], count as f32));
        } else {
            let counts = bucketed(counts.iter().copied());
            self.columns.iter().zip(counts).for_each(|(column, count)| add(column, count));
        }
        bonuses.for_each(|(state, bonus)| scores[state as usize] += bonus);

        let mut lanes = [f32::NEG_INFINITY; LANES];
        for chunk in scores.chunks(LANES) {
            lanes
                .iter_mut()
                .zip(chunk)
                .for_each(|(lane, &score)| *lane = if score > *lane { score } else { *lane });
        }
        lanes.sort_unstable_by(|a, b| b.total_cmp(a));
        // Each lane's maximum is a different state, so `size` states reach the `size`-th of them.
        let floor =
            lanes.get(size - 1).map_or(f32::NEG_INFINITY, |&lane| lane).max(lanes[0] - margin);
        best.clear();
        best.extend(scores.iter().copied().zip(0..).filter(|&(score, _)| score >= floor));
        best.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        best.truncate(size);
    }
}

const LANES: usize = 16;

#[inline]
fn bucket(token: Token) -> usize {
    let token = usize::from(token);
    if token < BUCKETS { token } else { BUCKETS / 2 + token % (BUCKETS / 2) }
}

fn bucketed(counts: impl Iterator<Item = (Token, u32)>) -> [f32; BUCKETS] {
    let mut sums = [0.0; BUCKETS];
    counts.for_each(|(token, count)| sums[bucket(token)] += count as f32);
    sums
}

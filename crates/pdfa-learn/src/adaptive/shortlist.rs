//! Picks the few states worth a close look, by their next-token rows alone.

use super::corpus::Token;
use super::prior::Prior;

/// Rows are summarised in this many buckets. The first half hold one token each.
const BUCKETS: usize = 64;

/// The states that are scored together, in vector registers.
const LANES: usize = 16;

type Block = [f32; LANES];

/// Every state's log probabilities.
pub(super) struct Profiles {
    /// By bucket, then by state.
    columns: Vec<Vec<Block>>,
    /// Zero for a state, and minus infinity for a lane that has none.
    blank: Vec<Block>,
    pseudo_counts: Vec<f32>,
}

/// Working space and result of [`Profiles::shortlist`].
#[derive(Default)]
pub(super) struct Shortlist {
    scores: Vec<Block>,
    /// The best states and their scores, best first.
    pub(super) best: Vec<(f32, u32)>,
}

impl Profiles {
    pub(super) fn new(prior: &Prior, tokens: usize) -> Self {
        let mut pseudo_counts = vec![0.0; tokens.min(BUCKETS)];
        for token in (0..tokens).map(|token| token as Token) {
            pseudo_counts[bucket(token)] += prior.pseudo_count(token) as f32;
        }
        Self { columns: vec![Vec::new(); pseudo_counts.len()], blank: Vec::new(), pseudo_counts }
    }

    /// Sets the row of `state`. A state that is never set is never listed.
    pub(super) fn set(&mut self, state: usize, counts: impl Iterator<Item = (Token, u32)>) {
        let blocks = self.blank.len().max(state / LANES + 1);
        self.blank.resize(blocks, [f32::NEG_INFINITY; LANES]);
        self.blank.as_flattened_mut()[state] = 0.0;
        let counts = bucketed(counts);
        let total = counts.iter().sum::<f32>() + self.pseudo_counts.iter().sum::<f32>();
        for ((column, count), pseudo) in
            self.columns.iter_mut().zip(counts).zip(&self.pseudo_counts)
        {
            column.resize(blocks, [0.0; LANES]);
            column.as_flattened_mut()[state] = ((count + pseudo) / total).ln();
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
        scores.clone_from(&self.blank);
        bonuses.for_each(|(state, bonus)| scores.as_flattened_mut()[state as usize] += bonus);
        let mut terms = [(&[][..], 0.0); BUCKETS];
        let mut used = 0;
        for (column, count) in self.columns.iter().zip(bucketed(counts.iter().copied())) {
            terms[used % BUCKETS] = (column, count);
            used += usize::from(count > 0.0);
        }

        let mut peaks = [f32::NEG_INFINITY; LANES];
        for (index, block) in scores.iter_mut().enumerate() {
            let mut sums = *block;
            for (column, count) in &terms[..used] {
                sums.iter_mut()
                    .zip(&column[index])
                    .for_each(|(sum, log_prob)| *sum += count * log_prob);
            }
            peaks = std::array::from_fn(|lane| {
                if sums[lane] > peaks[lane] { sums[lane] } else { peaks[lane] }
            });
            *block = sums;
        }

        // Each lane's peak is a different state, so a peak that `size` peaks reach is a floor.
        let mut floor = peaks.into_iter().fold(f32::MIN, f32::max) - margin;
        for peak in peaks {
            let reaching: u32 = peaks.iter().map(|&other| u32::from(other >= peak)).sum();
            floor = if reaching as usize >= size { floor.max(peak) } else { floor };
        }
        best.clear();
        for (first, block) in (0..).step_by(LANES).zip(&*scores) {
            let mut passing =
                (0..LANES).fold(0u32, |bits, lane| bits | u32::from(block[lane] >= floor) << lane);
            while passing != 0 {
                best.push((
                    block[passing.trailing_zeros() as usize],
                    first + passing.trailing_zeros(),
                ));
                passing &= passing - 1;
            }
        }
        let by_score = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if best.len() > 4 * size {
            best.select_nth_unstable_by(size, by_score);
            best.truncate(size);
        }
        best.sort_unstable_by(by_score);
        best.truncate(size);
    }
}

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

//! How well one row explains some next-token counts, allowing for the freedom that the row has.

use super::corpus::Token;
use crate::search::maximise;

/// Rows chosen by a search look sharper than they are, so a small fitted value is not believed.
const LEAST_CONCENTRATION: f64 = 4.0;

/// Counts below this are looked up.
const TABULATED: usize = 512;

/// A Dirichlet prior on rows, centred on the token frequencies.
///
/// The score of a row's counts is the sum of [`Self::cell`] less [`Self::total`]. It blends the log
/// marginal likelihood, which is strict and finds true structure, with the leave-one-out log
/// likelihood, which is lenient and finds whatever predicts better.
pub(super) struct Prior {
    /// Indexed by token. Pseudo-counts are rounded to a few classes, which share tables.
    class_of: Vec<u8>,
    /// The class of the row's total comes first.
    pseudo_counts: Vec<f64>,
    /// `TABULATED` scores per class.
    scores: Vec<f64>,
    /// Per class: the constant that joins Stirling's series to the table.
    offsets: Vec<f64>,
    log_concentration: f64,
    leniency: f64,
    /// The nats per visit by which the frequencies flatter the very data that they come from.
    flattery: f64,
}

impl Prior {
    /// How many rows are enough for [`Self::fitted`].
    pub(super) const ROWS_TO_FIT: usize = 40;

    /// The prior under which `rows` are likeliest. `leniency` is the share of the leave-one-out
    /// score, from 0 to 1.
    pub(super) fn fitted(frequencies: &[u64], rows: &[Vec<(Token, u32)>], leniency: f64) -> Self {
        let total = frequencies.iter().sum::<u64>() as f64;

        let kinds = frequencies.len() as f64;
        // More would hide small differences. Rows over thousands of tokens are too noisy to show those.
        let most = kinds * (kinds / 6.0).max(10.0);
        let concentration = |&[log]: &[f64; 1]| log.exp().clamp(LEAST_CONCENTRATION, most);
        let fit = |point: &[f64; 1]| {
            let concentration = concentration(point);
            let pseudo_count =
                |token| concentration * (frequencies[usize::from(token)] as f64 + 1.0) / total;
            let cells =
                rows.iter().flatten().map(|&(token, count)| rising(pseudo_count(token), count));
            let totals =
                rows.iter().map(|row| rising(concentration, row.iter().map(|cell| cell.1).sum()));
            cells.sum::<f64>() - totals.sum::<f64>()
        };
        let sweeps = if kinds > 100.0 { 5 } else { 2 };
        Self::new(
            frequencies,
            concentration(&maximise([(LEAST_CONCENTRATION + kinds / 8.0).ln()], sweeps, fit).0),
            leniency,
        )
    }

    fn new(frequencies: &[u64], concentration: f64, leniency: f64) -> Self {
        let total = frequencies.iter().sum::<u64>() as f64 + frequencies.len() as f64;
        let mut pseudo_counts = vec![0.0];
        let mut class_of = Vec::with_capacity(frequencies.len());
        for &frequency in frequencies {
            let exact = concentration * (frequency as f64 + 1.0) / total;
            let rounded = ((2.0 * exact.log2()).round() / 2.0).exp2();
            let known = pseudo_counts[1..].iter().position(|&class| class == rounded);
            class_of.push(known.map_or(pseudo_counts.len(), |class| class + 1) as u8);
            pseudo_counts.extend(known.is_none().then_some(rounded));
            pseudo_counts[0] += rounded;
        }
        let mut scores = Vec::with_capacity(pseudo_counts.len() * TABULATED);
        let mut offsets = Vec::new();
        for &pseudo in &pseudo_counts {
            scores.push(0.0);
            let mut marginal = 0.0;
            for count in 1..TABULATED {
                let last = (pseudo + (count - 1) as f64).ln();
                marginal += last;
                scores.push((1.0 - leniency) * marginal + leniency * count as f64 * last);
            }
            let last = pseudo + (TABULATED - 2) as f64;
            offsets.push(marginal - (last + 0.5) * last.ln() + last);
        }
        let flattery =
            frequencies.iter().filter(|&&frequency| frequency > 0).count() as f64 / total;
        let log_concentration = pseudo_counts[0].ln();
        let mut prior = Self {
            class_of,
            pseudo_counts,
            scores,
            offsets,
            log_concentration,
            leniency,
            flattery,
        };
        for count in 0..TABULATED {
            prior.scores[count] +=
                prior.unearned(count as f64, (prior.concentration() + count as f64).ln());
        }
        prior
    }

    #[inline]
    pub(super) fn cell(&self, token: Token, count: u32) -> f64 {
        self.score(self.class_of[usize::from(token)].into(), count)
    }

    #[inline]
    pub(super) fn total(&self, count: u32) -> f64 {
        self.score(0, count)
    }

    /// The score of a row with these counts.
    pub(super) fn row(&self, counts: &[(Token, u32)]) -> f64 {
        self.gain(counts, |_, _| 0, 0)
    }

    /// What adding `counts` does to the score of a row that holds `held_total` visits.
    /// `held(token, count)` gives its count of a token that is about to gain `count`.
    #[inline]
    pub(super) fn gain(
        &self,
        counts: &[(Token, u32)],
        held: impl Fn(Token, u32) -> u32,
        held_total: u32,
    ) -> f64 {
        let (mut gain, mut total) = (0.0, held_total);
        for &(token, count) in counts {
            let held = held(token, count);
            gain += self.cell(token, held + count) - self.cell(token, held);
            total += count;
        }
        gain - self.total(total) + self.total(held_total)
    }

    /// Whether rows are expected to differ much from the overall frequencies.
    pub(super) fn has_sharp_rows(&self) -> bool {
        self.concentration() < 4.0 * self.token_kinds() as f64
    }

    /// The number of different tokens, stop included.
    pub(super) fn token_kinds(&self) -> usize {
        self.class_of.len()
    }

    #[inline]
    pub(super) fn pseudo_count(&self, token: Token) -> f64 {
        self.pseudo_counts[usize::from(self.class_of[usize::from(token)])]
    }

    #[inline]
    pub(super) fn concentration(&self) -> f64 {
        self.pseudo_counts[0]
    }

    #[inline]
    fn score(&self, class: usize, count: u32) -> f64 {
        if (count as usize) < TABULATED {
            return self.scores[class * TABULATED + count as usize];
        }
        self.large_score(class, count)
    }

    /// Continues the table by Stirling's series.
    fn large_score(&self, class: usize, count: u32) -> f64 {
        let last = self.pseudo_counts[class] + f64::from(count - 1);
        let log = last.ln();
        let marginal = (last + 0.5) * log - last + self.offsets[class];
        let unearned = if class == 0 { self.unearned(count.into(), log) } else { 0.0 };
        (1.0 - self.leniency) * marginal + self.leniency * f64::from(count) * log + unearned
    }

    /// The flattery in the score of a row with this many visits, which grows with the prior's say.
    /// Left in, it would favour many small states wherever there are many rare tokens.
    /// `log_total` is the log of the visits plus the concentration.
    fn unearned(&self, visits: f64, log_total: f64) -> f64 {
        let say = (1.0 - self.leniency) * (log_total - self.log_concentration)
            + self.leniency * visits / (visits + self.concentration());
        self.flattery * self.concentration() * say
    }
}

/// The log of `from * (from + 1) * ...`, with `count` factors.
fn rising(from: f64, count: u32) -> f64 {
    if count <= 16 {
        return (0..count).map(|step| from + f64::from(step)).product::<f64>().ln();
    }
    libm::lgamma(from + f64::from(count)) - libm::lgamma(from)
}

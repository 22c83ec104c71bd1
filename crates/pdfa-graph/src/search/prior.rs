//! How well one row explains some next-token counts, allowing for the freedom that the row has.

use super::corpus::{STOP, Token};
use super::tuning::STOP_CONCENTRATION;
use crate::maximise;

/// Counts below this are looked up.
const TABULATED: usize = 512;

/// The classes of pseudo-count that stand for no token: all visits, those that go on, and the
/// same as the total of the symbols' counts.
const VISITS: usize = 0;
const GOING_ON: usize = 1;
const SYMBOLS: usize = 2;

/// A prior on rows, centred on the token frequencies: a beta distribution for stopping, and a
/// Dirichlet one for the symbols. States can so differ in when they stop, however alike their
/// symbols are.
///
/// The score of a row's counts is the sum of [`Self::cell`] less [`Self::total`]. It blends the log
/// marginal likelihood, which is strict and finds true structure, with the leave-one-out log
/// likelihood, which is lenient and finds whatever predicts better.
pub(super) struct Prior {
    /// Indexed by token. Pseudo-counts are rounded to a few classes, which share tables.
    class_of: Vec<u8>,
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
    /// The prior under which `rows` are likeliest. `leniency` is the share of the leave-one-out
    /// score, from 0 to 1.
    pub(super) fn fitted(frequencies: &[u64], rows: &[Vec<(Token, u32)>], leniency: f64) -> Self {
        let total = frequencies.iter().sum::<u64>() as f64;
        let kinds = frequencies.len() as f64;
        // More would hide small differences. Rows over thousands of tokens are too noisy to show those.
        let most = kinds * (kinds / 6.0).max(10.0);
        let concentration = |&[log]: &[f64; 1]| log.exp().clamp(1.0, most);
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
        let (point, _) = maximise([(4.0 + kinds / 8.0).ln()], 1.0, fit);
        Self::new(frequencies, concentration(&point), leniency)
    }

    fn new(frequencies: &[u64], concentration: f64, leniency: f64) -> Self {
        let total = frequencies.iter().sum::<u64>() as f64 + frequencies.len() as f64;
        let (stop, stopping) =
            ((frequencies[0] as f64 + 1.0) / total, concentration.min(STOP_CONCENTRATION));
        let going_on = (1.0 - stop).max(1.0 / total);
        let mut pseudo_counts =
            vec![stopping * (stop + going_on), stopping * going_on, 0.0, stopping * stop];
        let mut class_of = vec![SYMBOLS as u8 + 1];
        for &frequency in &frequencies[1..] {
            let exact = concentration * (frequency as f64 + 1.0) / total;
            let rounded = ((2.0 * exact.log2()).round() / 2.0).exp2();
            let known = pseudo_counts.iter().skip(SYMBOLS + 1).position(|&class| class == rounded);
            class_of.push(known.map_or(pseudo_counts.len(), |class| class + SYMBOLS + 1) as u8);
            pseudo_counts.extend(known.is_none().then_some(rounded));
            pseudo_counts[SYMBOLS] += rounded;
        }
        pseudo_counts[SYMBOLS] = pseudo_counts[SYMBOLS].max(f64::EPSILON);
        // Where one concentration serves both, the two totals of the symbols cancel.
        if stopping == concentration {
            pseudo_counts[GOING_ON] = pseudo_counts[SYMBOLS];
            pseudo_counts[VISITS] = pseudo_counts[SYMBOLS] + stopping * stop;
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
        let log_concentration = pseudo_counts[SYMBOLS].ln();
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
            prior.scores[count] += prior.unearned(count as f64);
        }
        prior
    }

    #[inline]
    pub(super) fn cell(&self, token: Token, count: u32) -> f64 {
        self.score(self.class_of[usize::from(token)].into(), count)
    }

    /// The term of a row with this many visits, of which `stops` stopped.
    #[inline]
    pub(super) fn total(&self, visits: u32, stops: impl FnOnce() -> u32) -> f64 {
        let joint = self.score(VISITS, visits);
        if self.pseudo_counts[GOING_ON] == self.pseudo_counts[SYMBOLS] {
            return joint;
        }
        let going_on = visits - stops();
        joint + self.score(SYMBOLS, going_on) - self.score(GOING_ON, going_on)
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
        let (mut gain, mut total) = (0.0, 0);
        for &(token, count) in counts {
            let held = held(token, count);
            gain += self.rise(self.class_of[usize::from(token)].into(), held, count);
            total += count;
        }
        gain -= self.rise(VISITS, held_total, total);
        if self.pseudo_counts[GOING_ON] == self.pseudo_counts[SYMBOLS] {
            return gain;
        }
        let stops = counts.iter().find(|cell| cell.0 == STOP).map_or(0, |cell| cell.1);
        let (held, added) = (held_total - held(STOP, stops), total - stops);
        gain - self.rise(SYMBOLS, held, added) + self.rise(GOING_ON, held, added)
    }

    /// The pseudo-counts for each token. Well above 1, rows are expected to be much alike.
    pub(super) fn flatness(&self) -> f64 {
        self.concentration() / self.token_kinds() as f64
    }

    /// The number of different tokens, stop included.
    pub(super) fn token_kinds(&self) -> usize {
        self.class_of.len()
    }

    #[inline]
    pub(super) fn pseudo_count(&self, token: Token) -> f64 {
        self.pseudo_counts[usize::from(self.class_of[usize::from(token)])]
    }

    /// A token's probability in a row is its count plus its pseudo-count, times the first of these
    /// for stop and the second for a symbol.
    pub(super) fn scales(&self, visits: u32, stops: u32) -> [f64; 2] {
        let with_prior = |class: usize, count: u32| self.pseudo_counts[class] + f64::from(count);
        let scale = 1.0 / with_prior(VISITS, visits);
        [scale, scale * with_prior(GOING_ON, visits - stops) / with_prior(SYMBOLS, visits - stops)]
    }

    pub(super) fn concentration(&self) -> f64 {
        self.pseudo_counts[SYMBOLS]
    }

    #[inline]
    fn score(&self, class: usize, count: u32) -> f64 {
        if (count as usize) < TABULATED {
            return self.scores[class * TABULATED + count as usize];
        }
        self.large_score(class, count)
    }

    /// What `added` more does to the score of the count `held`.
    #[inline(always)]
    fn rise(&self, class: usize, held: u32, added: u32) -> f64 {
        if ((held + added) as usize) < TABULATED {
            let scores = &self.scores[class * TABULATED..];
            return scores[(held + added) as usize] - scores[held as usize];
        }
        self.large_rise(class, held, added)
    }

    /// A small rise is the slope at its middle, which takes one logarithm in place of two or four.
    fn large_rise(&self, class: usize, held: u32, added: u32) -> f64 {
        let (step, middle) = (f64::from(added), f64::from(held) + f64::from(added) / 2.0);
        // The error is under step^3 / (8 middle^2).
        if step * step * step > middle * middle / 100.0 {
            return self.score(class, held + added) - self.score(class, held);
        }
        let last = self.pseudo_counts[class] + middle - 1.0;
        let mut slope = last.ln() + (0.5 + self.leniency * (middle - 0.5)) / last;
        if class == VISITS {
            let share = self.concentration() / (middle + self.concentration());
            slope += self.flattery * share * (1.0 - self.leniency + self.leniency * share);
        }
        step * slope
    }

    /// Continues the table by Stirling's series.
    fn large_score(&self, class: usize, count: u32) -> f64 {
        let last = self.pseudo_counts[class] + f64::from(count - 1);
        let log = last.ln();
        let marginal = (last + 0.5) * log - last + self.offsets[class];
        let unearned = if class == VISITS { self.unearned(count.into()) } else { 0.0 };
        (1.0 - self.leniency) * marginal + self.leniency * f64::from(count) * log + unearned
    }

    /// The flattery in the score of a row with this many visits, which grows with the prior's say.
    /// Left in, it would favour many small states wherever there are many rare tokens.
    fn unearned(&self, visits: f64) -> f64 {
        let total = visits + self.concentration();
        let say = (1.0 - self.leniency) * (total.ln() - self.log_concentration)
            + self.leniency * visits / total;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_is_the_difference_of_two_scores() {
        for (concentration, leniency) in [(3.0, 0.0), (3.0, 0.75), (400.0, 1.0)] {
            let prior = Prior::new(&[900, 4000, 30], concentration, leniency);
            for (held, added) in [(0, 3), (100, 7), (500, 12), (600, 1), (90_000, 40), (700, 9000)]
            {
                let row = |count: u32| [(STOP, count), (1, 3 * count), (2, count / 2)];
                let held = row(held);
                let both = [0, 1, 2].map(|at| (held[at].0, held[at].1 + row(added)[at].1));
                let total = held.iter().map(|cell| cell.1).sum();
                let gain = prior.gain(&row(added), |token, _| held[usize::from(token)].1, total);
                let score = |row: [(Token, u32); 3]| {
                    let cells = row.iter().map(|&(token, count)| prior.cell(token, count));
                    cells.sum::<f64>()
                        - prior.total(row.iter().map(|cell| cell.1).sum(), || row[0].1)
                };
                assert!((gain - score(both) + score(held)).abs() < 0.005, "{held:?} and {added}");
            }
        }
    }
}

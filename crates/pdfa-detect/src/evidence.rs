//! What is odd about a sequence, and the score that this adds up to.

use pdfa_core::Scoring;

/// The share of normal sequences that lie past the edge of what is usual.
const UNUSUAL: f64 = 0.01;
/// The most of a sequence's allowance that follows its own entropy. The rest follows its length.
/// Doing one unlikely thing over and over is thus odder than doing many different ones.
const BY_ENTROPY: f64 = 0.7;
/// The least deviation of a step's surprise, so that one slip in a fixed routine is not sustained.
const LEAST_DEVIATION: f64 = 0.5;
/// One slip can make this many steps unlikely before the automaton has found its place again.
const SLIP: f64 = 4.0;
/// The score of each standard deviation of excess, where the automaton fits all normal sequences.
const EXCESS_SLOPE: f64 = 2.5;
/// At its edge, the excess scores at most this share of what steps and measures do at theirs.
const EDGE_SHARE: f64 = 0.4;
/// Twice the distance from the first to the last decile of a standard normal variable. Steps that
/// depend on each other can spread a sum that far by chance.
const CHANCE_SPREAD: f64 = 5.0;
/// Past that spread, a single step or measure must pass its edge by this factor to outrank the fit.
const CLEARANCE: f64 = 1.15;

/// What is odd about a sequence, in nats.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evidence {
    /// That of the most surprising step. Infinite if the sequence is impossible.
    pub(crate) step: f64,
    /// The surprise of the rarest measure, or of an unknown symbol.
    pub(crate) measure: f64,
    pub(crate) fit: Fit,
}

/// Sums over all steps of a sequence. They are zero for one that may still go on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    pub(crate) steps: f64,
    /// Of the steps' capped surprises, and of their squares.
    pub(crate) surprise: f64,
    pub(crate) squares: f64,
    pub(crate) unlikely: f64,
    /// What the symbols would cost if drawn by their frequencies in the sequence itself.
    pub(crate) entropy: f64,
}

/// Turns evidence into a score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    pub(crate) step: f64,
    pub(crate) scoring: Option<Scoring>,
}

impl Evidence {
    pub(crate) fn impossible() -> Self {
        Self { step: f64::INFINITY, ..Self::default() }
    }
}

impl Weights {
    /// The weights that put the kinds of evidence on a par in `normal` sequences. `scoring` has the
    /// settings under which they were examined.
    pub(crate) fn fitted(normal: &[(Evidence, u64)], scoring: Scoring) -> Self {
        // Where events often come in a new order, steps count for less.
        let step =
            (1.0 + edge(normal, |found| found.measure)) / (1.0 + edge(normal, |found| found.step));
        let total = |part: fn(&Fit) -> f64| -> f64 {
            normal.iter().map(|(found, count)| part(&found.fit) * *count as f64).sum()
        };
        let steps = total(|fit| fit.steps).max(1.0);
        let mean = total(|fit| fit.surprise) / steps;
        let variance = total(|fit| fit.squares) / steps - mean * mean;
        let variance = variance.max(LEAST_DEVIATION.powi(2));
        let deviation = variance.sqrt();
        let standardised = |found: &Evidence| {
            let Fit { surprise, steps, .. } = found.fit;
            (surprise - mean * steps) / (variance * steps.max(1.0)).sqrt()
        };
        // The less that chance explains how the fit varies, the more the fit says beside a single
        // step, and the more a sequence is allowed.
        let spread = quantile(normal, 0.1, standardised) - quantile(normal, 0.9, standardised);
        let uneven = 1.0 - (spread / CHANCE_SPREAD).max(1.0).powi(-2);
        let allowance = mean + deviation * (1.0 + 3.0 * uneven) / 4.0;
        let entropy = total(|fit| fit.entropy) / steps;
        let entropy_allowance = uneven * BY_ENTROPY * allowance / entropy.max(LEAST_DEVIATION);
        let mut scoring = Scoring {
            step_allowance: allowance - entropy_allowance * entropy,
            entropy_allowance,
            unlikely_share: total(|fit| fit.unlikely) / steps,
            ..scoring
        };
        let alone = Self { step, scoring: None };
        let single_edge = edge(normal, |found| alone.score(found));
        // Where a rare but normal path is odd throughout, the excess has a long tail and counts for less.
        let excess_edge = edge(normal, |found| excess(&found.fit, &scoring)).max(f64::EPSILON);
        let at_most = (1.0 + single_edge) * EDGE_SHARE / excess_edge;
        scoring.slope = ((1.0 - uneven) * EXCESS_SLOPE / deviation).min(at_most);
        scoring.level = uneven * CLEARANCE * single_edge;
        Self { step, scoring: Some(scoring) }
    }

    #[inline]
    pub(crate) fn score(&self, evidence: &Evidence) -> f64 {
        self.single(evidence.step, evidence.measure).max(self.sustained(&evidence.fit))
    }

    /// Between the larger of the two and their sum, since one fault often shows in both.
    #[inline]
    pub(crate) fn single(&self, step: f64, measure: f64) -> f64 {
        ((self.step * step).powi(2) + measure.powi(2)).sqrt()
    }

    #[inline]
    pub(crate) fn sustained(&self, fit: &Fit) -> f64 {
        match &self.scoring {
            Some(scoring) if fit.steps > 0.0 => {
                scoring.level + scoring.slope * excess(fit, scoring)
            }
            _ => 0.0,
        }
    }
}

#[inline]
fn excess(fit: &Fit, scoring: &Scoring) -> f64 {
    let allowed = scoring.step_allowance * fit.steps + scoring.entropy_allowance * fit.entropy;
    (fit.surprise - allowed - SLIP * scoring.step_cap) / fit.steps.max(1.0).sqrt()
}

/// The value of `part` that only the unusual among the possible sequences pass.
pub(crate) fn edge(normal: &[(Evidence, u64)], part: impl Fn(&Evidence) -> f64) -> f64 {
    quantile(normal, UNUSUAL, part)
}

/// The value of `part` that the share `above` of the possible sequences pass.
fn quantile(normal: &[(Evidence, u64)], above: f64, part: impl Fn(&Evidence) -> f64) -> f64 {
    let possible = normal.iter().filter(|(found, _)| (found.step + found.measure).is_finite());
    let mut values: Vec<_> = possible.map(|(found, count)| (part(found), *count as f64)).collect();
    values.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut left = above * values.iter().map(|value| value.1).sum::<f64>();
    let is_reached = |value: &&(f64, f64)| {
        left -= value.1;
        left < 0.0
    };
    values.iter().find(is_reached).map_or(0.0, |value| value.0)
}

//! Plain models that a learned automaton should beat.

use std::collections::BTreeMap;

use foldhash::HashMap;
use pdfa_core::{Backoff, Edge, Evaluation, Pdfa, Row, RowId, Sample, StateId, SymbolId};

/// What Kneser-Ney smoothing takes from each count.
const DISCOUNT: f64 = 0.75;

/// A model that looks at no more than the last two symbols.
///
/// ```
/// use pdfa_core::Sample;
/// use pdfa_learn::baseline::Baseline;
///
/// let sample = Sample::from_sequences([["a", "b"]; 100]);
/// let bits = |baseline: Baseline| baseline.evaluate(&sample, &sample).bits_per_symbol();
/// assert!(bits(Baseline::Bigram) < 0.01 && bits(Baseline::Unigram) > 1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// Every symbol, and stop, is equally likely.
    Uniform,
    /// Each symbol has its frequency.
    Unigram,
    /// Each symbol depends on the one before.
    Bigram,
    /// Each symbol depends on the two before.
    Trigram,
}

/// The last symbols, oldest first. `None` stands before the start of a sequence.
type Context = Vec<Option<SymbolId>>;
/// What followed a context. `None` is stop.
type Followers = BTreeMap<Option<SymbolId>, f64>;

impl Baseline {
    /// The model's name in lower case.
    pub fn name(self) -> &'static str {
        ["uniform", "unigram", "bigram", "trigram"][self as usize]
    }

    /// Fits the model to `training` and evaluates it on `test`.
    ///
    /// [`Self::Uniform`] has no first guess, so its accuracy is that of guessing at random.
    pub fn evaluate(self, training: &Sample, test: &Sample) -> Evaluation {
        let mut evaluation = Evaluation::of(&self.fit(training), test);
        if self == Self::Uniform {
            evaluation.guessed = (evaluation.steps as f64 / evaluation.perplexity()).round() as u64;
        }
        evaluation
    }

    /// Fits the model to `sample`, with interpolated Kneser-Ney smoothing.
    pub fn fit(self, sample: &Sample) -> Pdfa {
        let memory = (self as usize).saturating_sub(1);
        let contexts = match self {
            Self::Uniform => BTreeMap::new(),
            _ => count(sample, memory),
        };
        // Shorter contexts come first, so that a row's back-off row is ready before it.
        let mut contexts: Vec<_> = contexts.into_iter().collect();
        contexts.sort_by_key(|(context, _)| context.len());
        if contexts.is_empty() {
            contexts.push(Default::default());
        }
        let ids: HashMap<&[_], usize> =
            contexts.iter().zip(0..).map(|(entry, id)| (&*entry.0, id)).collect();
        let state = |context: &[_]| StateId::new(ids.get(context).copied().unwrap_or(0));

        let uniform = 1.0 / (sample.alphabet().len() + 1) as f64;
        let mut rows: Vec<Row> = Vec::new();
        for (context, followers) in &contexts {
            let total: f64 = followers.values().sum();
            let weight = if total > 0.0 { DISCOUNT * followers.len() as f64 / total } else { 1.0 };
            let shorter = context.get(1..).map(|shorter| ids[shorter]);
            let probability = |next| {
                let own = followers.get(&next).map_or(0.0, |count| (count - DISCOUNT) / total);
                own + weight * shorter.map_or(uniform, |row| probability_in(&rows[row], next))
            };
            let edge = |symbol| {
                let longer = [context, &[Some(symbol)][..]].concat();
                let target = state(&longer[longer.len().saturating_sub(memory)..]);
                Edge::new(symbol, target, probability(Some(symbol)))
            };
            let edges = match shorter {
                Some(_) => followers.keys().flatten().copied().map(edge).collect(),
                None => sample.alphabet().symbols().map(edge).collect(),
            };
            let backoff = shorter.map(|row| Backoff { row: RowId::new(row), weight });
            rows.push(Row { stop: probability(None), edges, backoff });
        }
        Pdfa::new(sample.alphabet().clone(), state(&vec![None; memory]), rows)
            .expect("smoothed rows sum to one and can stop")
    }
}

/// Counts what follows each context of length `memory`. A shorter context counts the longer ones
/// in which a symbol followed it.
fn count(sample: &Sample, memory: usize) -> BTreeMap<Context, Followers> {
    let mut grams = HashMap::<[Option<SymbolId>; 3], f64>::default();
    for (symbols, count) in sample.iter() {
        let mut gram = [None; 3];
        for next in symbols.iter().copied().map(Some).chain([None]) {
            gram = [gram[1].filter(|_| memory > 1), gram[2].filter(|_| memory > 0), next];
            *grams.entry(gram).or_default() += count as f64;
        }
    }
    let mut contexts = BTreeMap::<Context, Followers>::new();
    for (gram, mut count) in grams {
        for first in 2 - memory..=2 {
            let total =
                contexts.entry(gram[first..2].to_vec()).or_default().entry(gram[2]).or_default();
            let seen = *total > 0.0;
            *total += std::mem::replace(&mut count, 1.0);
            if seen {
                break;
            }
        }
    }
    contexts
}

/// Whatever follows a context also follows its shorter forms, so no back-off is needed here.
fn probability_in(row: &Row, next: Option<SymbolId>) -> f64 {
    next.map_or(row.stop, |symbol| {
        row.edges[row.edges.partition_point(|edge| edge.symbol < symbol)].probability
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_match_the_formula_worked_by_hand() {
        let sample = Sample::from_sequences([vec!["a", "b"], vec!["a", "b"], vec!["b"]]);
        // The probability of `a` as the first symbol. Of the four distinct bigrams, one ends in
        // `a`, two in `b` and one in stop.
        let continuation = 0.25 / 4.0 + 0.75 * 3.0 / 4.0 / 3.0;
        let cases = [
            (Baseline::Uniform, 1.0 / 3.0),
            (Baseline::Unigram, 2.0 / 8.0),
            (Baseline::Bigram, 1.25 / 3.0 + 0.5 * continuation),
            (Baseline::Trigram, 1.25 / 3.0 + 0.5 * (0.25 / 2.0 + 0.75 * continuation)),
        ];
        for (baseline, expected) in cases {
            let model = baseline.fit(&sample);
            let found = model.step(model.start(), SymbolId::new(0)).unwrap().probability;
            assert!((found - expected).abs() < 1e-12, "{baseline:?}: {found} for {expected}");
        }
    }
}

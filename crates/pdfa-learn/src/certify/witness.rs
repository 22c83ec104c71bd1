//! The lower limit: a set of sequences that the source produces more often than the model.
//!
//! One half of the data chooses the set and the other half measures it.

use foldhash::HashSet;
use pdfa_core::{Pdfa, Sample, SampleBuilder, Sampler, Scorer, SeededRng, SymbolId};
use pdfa_linalg::{Analysis, Error};

use super::rate::Rate;
use super::{singleton_share, total_count};
use crate::adaptive::Learner;

const EXAMPLES: usize = 5;
/// With fewer singletons than this, a list of sequences misses nothing that a rival would find.
const FEW_SINGLETONS: f64 = 0.02;
/// About the most symbols that a rival is learned from, and that are drawn from the model.
const RIVAL_SYMBOLS: f64 = 300_000.0;
const DRAWN_SYMBOLS: f64 = 3_000_000.0;

/// A set of sequences to which the model gives too little probability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Witness {
    /// What the set is. It also holds every sequence that the model rules out.
    pub kind: WitnessKind,
    /// Its share of the half of the data that did not choose it.
    pub in_data: f64,
    /// Its probability under the model; estimated by sampling for [`WitnessKind::Rival`].
    pub in_model: f64,
    /// The lower limit on the L1 distance that follows: twice the difference, less the margins.
    pub lower: f64,
    /// The members whose share of the data most exceeds their probability.
    pub examples: Vec<Example>,
}

/// How a [`Witness`] was chosen from half of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WitnessKind {
    /// The sequences that were more frequent there than the model says.
    List {
        /// How many there are.
        sequences: usize,
    },
    /// The sequences that a rival model, learned there, finds likelier than the model does.
    Rival,
}

/// A member of a [`Witness`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The sequence, in the certificate's alphabet.
    pub symbols: Vec<SymbolId>,
    /// Its share of all the data.
    pub in_data: f64,
    /// Its probability under the model.
    pub in_model: f64,
}

/// The better of two witnesses, if either shows anything. It misleads with a chance of `exp(-nats)`.
pub(super) fn find(
    model: &Scorer,
    data: &Sample,
    nats: f64,
    rng: &mut SeededRng,
) -> Result<Option<Witness>, Error> {
    let (choosing, testing) = data.split(0.5, rng);
    let judge = Judge { model, data, testing: &testing, nats: nats + 2f64.ln() };
    let mut best = judge.list(&choosing);
    if singleton_share(&choosing) > FEW_SINGLETONS
        && let Some(rival) = learn_rival(model.automaton(), &choosing, rng)
    {
        let longest = choosing.iter().map(|(symbols, _)| symbols.len()).max().unwrap_or(0);
        let witness = judge.rival(&rival, 2 * longest + 100, rng)?;
        if witness.lower > best.lower {
            best = witness;
        }
    }
    Ok(Some(best).filter(|witness| witness.lower > 0.0))
}

struct Judge<'a> {
    model: &'a Scorer<'a>,
    data: &'a Sample,
    testing: &'a Sample,
    /// The risk that each witness may take.
    nats: f64,
}

impl Judge<'_> {
    fn list(&self, choosing: &Sample) -> Witness {
        let size = total_count(choosing);
        let (mut listed, mut in_model) = (HashSet::default(), 0.0);
        for (symbols, count) in choosing.iter() {
            let probability = self.model.log_prob(symbols).exp();
            if count as f64 / size > probability {
                listed.insert(symbols);
                in_model += probability;
            }
        }
        let kind = WitnessKind::List { sequences: listed.len() };
        self.measure(kind, |symbols, _| listed.contains(symbols), [in_model; 2], self.nats)
    }

    /// The set leaves out sequences past `longest`, so that no draw need go on for ever.
    fn rival(&self, rival: &Pdfa, longest: usize, rng: &mut SeededRng) -> Result<Witness, Error> {
        let (model, rival) = (self.model.automaton(), Scorer::new(rival));
        let holds = |symbols: &[SymbolId], log_prob: f64| {
            symbols.len() <= longest && rival.log_prob(symbols) > log_prob
        };
        let length = Analysis::new(model).expected_length()?.min(longest as f64);
        let wanted = 2.0 * total_count(self.testing);
        let trials = wanted.min(DRAWN_SYMBOLS / (length + 1.0)).max(100.0).ceil();
        let (sampler, mut symbols) = (Sampler::new(model).max_length(longest + 1), Vec::new());
        let hits = (0..trials as usize).filter(|_| {
            sampler.draw(rng, &mut symbols).is_ok()
                && holds(&symbols, self.model.log_prob(&symbols))
        });
        let (drawn, nats) = (Rate { hits: hits.count() as f64, trials }, self.nats + 2f64.ln());
        Ok(self.measure(WitnessKind::Rival, holds, [drawn.observed(), drawn.upper(nats)], nats))
    }

    /// `holds` is given a sequence and its log probability under the model.
    fn measure(
        &self,
        kind: WitnessKind,
        holds: impl Fn(&[SymbolId], f64) -> bool,
        [in_model, at_most]: [f64; 2],
        nats: f64,
    ) -> Witness {
        let member = |(symbols, count): (&[SymbolId], u64)| {
            let log_prob = self.model.log_prob(symbols);
            let is_in = log_prob == f64::NEG_INFINITY || holds(symbols, log_prob);
            is_in.then(|| (count as f64, log_prob.exp()))
        };
        let hits = self.testing.iter().filter_map(member).fold(0.0, |sum, member| sum + member.0);
        let seen = Rate { hits, trials: total_count(self.testing) };
        let lower = 2.0 * (seen.lower(nats) - at_most);

        let mut members = Vec::new();
        if lower > 0.0 {
            let size = total_count(self.data);
            let shares = |entry| member(entry).map(|(count, p)| (entry.0, count / size, p));
            members.extend(self.data.iter().filter_map(shares));
            members.sort_by(|a, b| {
                (b.1 - b.2).total_cmp(&(a.1 - a.2)).then(a.0.len().cmp(&b.0.len()))
            });
        }
        let examples = (members.into_iter().take(EXAMPLES))
            .map(|(symbols, in_data, in_model)| Example {
                symbols: symbols.to_vec(),
                in_data,
                in_model,
            })
            .collect();
        Witness { kind, in_data: seen.observed(), in_model, lower, examples }
    }
}

/// A model of `choosing` alone. The order and the alphabet of that half reflect the other one too,
/// so its sequences are sorted, and cut down to the model's symbols.
fn learn_rival(model: &Pdfa, choosing: &Sample, rng: &mut SeededRng) -> Option<Pdfa> {
    let is_known = |symbol: &SymbolId| symbol.index() < model.alphabet().len();
    let mut known: Vec<_> = choosing.iter().filter(|entry| entry.0.iter().all(is_known)).collect();
    known.sort_unstable();
    let mut builder = SampleBuilder::new();
    known.into_iter().for_each(|(symbols, count)| builder.push(symbols, count));
    let sample = builder.finish(model.alphabet().clone());
    let share = (RIVAL_SYMBOLS / sample.distinct_length().max(1) as f64).min(1.0);
    Learner::new().learn(&sample.split(share, rng).1).ok()
}

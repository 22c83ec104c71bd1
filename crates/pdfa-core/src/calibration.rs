//! What normal sequences look like, as a model stores it for anomaly detection.

use std::num::NonZeroUsize;

use crate::{Alphabet, SymbolId};

/// The plain data from which `pdfa_detect` turns a sequence into a p-value.
///
/// It describes one automaton, and means nothing once that automaton's probabilities change.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// Where the scores came from.
    pub method: CalibrationMethod,
    /// The values that normal sequences give each measure.
    pub tallies: Vec<Tally>,
    /// The weight of a sequence's most surprising step in its score, beside its rarest measure.
    pub step_weight: f64,
    /// The score's other settings. A calibration of format version 1 has none, and its score has
    /// only the step and the measure.
    pub scoring: Option<Scoring>,
    /// Anomaly scores of normal sequences, ascending, each with its number of sequences.
    pub scores: Vec<(f64, u64)>,
    /// The normal sequences that had no score because they were impossible.
    pub impossible: u64,
}

/// How a score weighs unknown symbols and sustained oddness.
///
/// A sequence of `n` steps is allowed `n * step_allowance` nats of surprise, and `entropy_allowance`
/// times what its own symbol frequencies would cost. Its excess over that and a few capped steps, divided by `sqrt(n)`,
/// scores `level + slope * excess`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scoring {
    /// The share of normal sequences with a symbol that no other had.
    pub novelty: f64,
    /// The most surprise that one step adds to the excess.
    pub step_cap: f64,
    /// The surprise allowed for each step.
    pub step_allowance: f64,
    /// The surprise allowed for each nat of the sequence's own entropy.
    pub entropy_allowance: f64,
    /// The score of no excess.
    pub level: f64,
    /// The score of each nat of excess.
    pub slope: f64,
    /// The share of normal steps that an explanation would call unlikely.
    pub unlikely_share: f64,
    /// How longer sequences were cut, if the scores are those of windows.
    pub windowing: Option<Windowing>,
    /// How many of the scored windows hold one symbol of the stream. At least 1.
    pub overlap: f64,
}

/// Windows of `size` symbols, each `stride` symbols after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Windowing {
    /// The symbols in a window.
    pub size: NonZeroUsize,
    /// The symbols from the start of one window to that of the next.
    pub stride: NonZeroUsize,
}

/// Where the scores of a [`Calibration`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CalibrationMethod {
    /// From this automaton, on sequences that it did not train on. The p-values are proven valid.
    HeldOut,
    /// From automata that each trained on the rest of the data. The p-values are approximate.
    CrossValidated,
}

/// How often each value of a measure occurred.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// What is measured.
    pub measure: Measure,
    /// The values, ascending, each with its number of sequences.
    pub values: Vec<(i64, u64)>,
}

/// A whole number that describes a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Its number of symbols.
    Length,
    /// The occurrences of a symbol.
    Count(SymbolId),
    /// The occurrences of a symbol, minus those of some others times a factor each.
    Balance(SymbolId, Vec<(SymbolId, i8)>),
    /// The most times in a row that a loop through the symbol is repeated after its first round.
    Repeats(SymbolId),
}

/// Why a [`Calibration`] cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the calibration is damaged: {0}; learn or calibrate the model again")]
pub struct CalibrationError(&'static str);

impl Calibration {
    /// The number of normal sequences that were scored.
    pub fn sequences(&self) -> u64 {
        self.scores.iter().fold(self.impossible, |sum, score| sum.saturating_add(score.1))
    }

    /// How many of those sequences count as one, since windows overlap.
    pub fn overlap(&self) -> f64 {
        self.scoring.map_or(1.0, |scoring| scoring.overlap)
    }

    /// How longer sequences were cut, if the scores are those of windows.
    pub fn windowing(&self) -> Option<Windowing> {
        self.scoring?.windowing
    }

    /// Checks data from outside against the `alphabet` of its automaton.
    ///
    /// # Errors
    ///
    /// If a list is empty or out of order, a number is out of range, or a symbol is unknown.
    pub fn check(&self, alphabet: &Alphabet) -> Result<(), CalibrationError> {
        let require =
            |holds: bool, fault| if holds { Ok(()) } else { Err(CalibrationError(fault)) };
        require(self.sequences() > 0, "it has no scores")?;
        require(
            self.step_weight > 0.0 && self.step_weight < 1e9,
            "its step weight is out of range",
        )?;
        require(self.scoring.is_none_or(Scoring::is_in_range), "a setting is out of range")?;
        require(self.scores.iter().all(|score| score.0.is_finite()), "a score is not finite")?;
        require(self.scores.is_sorted_by(|a, b| a.0 < b.0), "its scores do not ascend")?;
        for Tally { measure, values } in &self.tallies {
            let known = measure.symbols().all(|symbol| symbol.index() < alphabet.len());
            require(known, "a tally has a symbol outside the alphabet")?;
            require(values.is_sorted_by(|a, b| a.0 < b.0), "a tally's values do not ascend")?;
            let counted = !values.is_empty() && values.iter().all(|value| value.1 > 0);
            require(counted, "a tally is empty or has a count of zero")?;
        }
        Ok(())
    }
}

impl Scoring {
    fn is_in_range(self) -> bool {
        let sizes =
            [self.step_cap, self.step_allowance, self.entropy_allowance, self.level, self.slope];
        sizes.iter().all(|size| (0.0..1e9).contains(size))
            && [self.novelty, self.unlikely_share].iter().all(|share| (0.0..=1.0).contains(share))
            && (1.0..1e9).contains(&self.overlap)
    }
}

impl Measure {
    /// The symbols on which the measure depends. The length names none.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        let (first, others) = match self {
            Self::Length => (None, &[][..]),
            Self::Count(symbol) | Self::Repeats(symbol) => (Some(*symbol), &[][..]),
            Self::Balance(symbol, terms) => (Some(*symbol), &terms[..]),
        };
        first.into_iter().chain(others.iter().map(|term| term.0))
    }
}

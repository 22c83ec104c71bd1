//! How a model file holds a calibration. Symbols go by name, as on edges.

use std::num::NonZeroUsize;

use pdfa_core::{
    Alphabet, Calibration, CalibrationMethod, Measure, Scoring, SymbolId, Tally, Windowing,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{Result, quote};

/// What `pdfa detect` knows of normal sequences.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Calibration")]
pub(super) struct StoredCalibration {
    method: StoredMethod,
    /// The weight of the most surprising step in a score.
    step_weight: f64,
    /// The score's other settings, from format version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scoring: Option<StoredScoring>,
    /// The normal sequences that were impossible.
    impossible: u64,
    /// The scores of the others, ascending, each with its number of sequences.
    scores: Vec<(f64, u64)>,
    /// Each measure with its values, ascending, and each value with its number of sequences.
    tallies: Vec<(StoredMeasure, Vec<(i64, u64)>)>,
}

/// How a score weighs unknown symbols and sustained oddness.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Scoring")]
struct StoredScoring {
    /// The share of normal sequences with a symbol that no other had.
    novelty: f64,
    /// The most surprise that one step adds to a sequence's excess.
    step_cap: f64,
    /// The surprise allowed for each step.
    step_allowance: f64,
    /// The surprise allowed for each nat of a sequence's own entropy.
    entropy_allowance: f64,
    /// The score of no excess.
    level: f64,
    /// The score of each nat of excess.
    slope: f64,
    /// The share of normal steps that an explanation would call unlikely.
    unlikely_share: f64,
    /// The size and the stride, if the scores are those of windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    window: Option<(NonZeroUsize, NonZeroUsize)>,
    /// How many scores count as one, since windows overlap.
    overlap: f64,
}

/// Where the scores came from.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Method")]
enum StoredMethod {
    HeldOut,
    CrossValidated,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Measure")]
enum StoredMeasure {
    /// The number of symbols.
    Length,
    /// The occurrences of a symbol.
    Count(String),
    /// The occurrences of a symbol, minus those of some others times a factor each.
    Balance(String, Vec<(String, i8)>),
    /// The most times in a row that a loop through a symbol is repeated after its first round.
    Repeats(String),
}

impl StoredCalibration {
    /// # Errors
    ///
    /// If the calibration does not fit `alphabet`, so that the file could not be read back.
    pub(super) fn of(calibration: &Calibration, alphabet: &Alphabet) -> std::io::Result<Self> {
        calibration.check(alphabet).map_err(std::io::Error::other)?;
        let name = |symbol: &SymbolId| alphabet.name(*symbol).to_owned();
        let tallies = calibration.tallies.iter().map(|Tally { measure, values }| {
            let measure = match measure {
                Measure::Length => StoredMeasure::Length,
                Measure::Count(symbol) => StoredMeasure::Count(name(symbol)),
                Measure::Balance(symbol, terms) => {
                    let terms = terms.iter().map(|(other, factor)| (name(other), *factor));
                    StoredMeasure::Balance(name(symbol), terms.collect())
                }
                Measure::Repeats(symbol) => StoredMeasure::Repeats(name(symbol)),
            };
            (measure, values.clone())
        });
        Ok(Self {
            method: match calibration.method {
                CalibrationMethod::HeldOut => StoredMethod::HeldOut,
                CalibrationMethod::CrossValidated => StoredMethod::CrossValidated,
            },
            step_weight: calibration.step_weight,
            scoring: calibration.scoring.map(|scoring| StoredScoring {
                novelty: scoring.novelty,
                step_cap: scoring.step_cap,
                step_allowance: scoring.step_allowance,
                entropy_allowance: scoring.entropy_allowance,
                level: scoring.level,
                slope: scoring.slope,
                unlikely_share: scoring.unlikely_share,
                window: scoring.windowing.map(|window| (window.size, window.stride)),
                overlap: scoring.overlap,
            }),
            impossible: calibration.impossible,
            scores: calibration.scores.clone(),
            tallies: tallies.collect(),
        })
    }

    pub(super) fn resolve(self, alphabet: &Alphabet) -> Result<Calibration> {
        let id = |name: String| {
            alphabet.id(&name).ok_or_else(|| {
                Error::invalid(format!(
                    "the calibration has the symbol {}, which the model lacks; remove the \
                     calibration, or learn the model again",
                    quote(&*name)
                ))
            })
        };
        let tallies = self.tallies.into_iter().map(|(measure, values)| {
            let measure = match measure {
                StoredMeasure::Length => Measure::Length,
                StoredMeasure::Count(name) => Measure::Count(id(name)?),
                StoredMeasure::Balance(name, terms) => {
                    let terms = terms.into_iter().map(|(other, factor)| Ok((id(other)?, factor)));
                    Measure::Balance(id(name)?, terms.collect::<Result<_>>()?)
                }
                StoredMeasure::Repeats(name) => Measure::Repeats(id(name)?),
            };
            Ok(Tally { measure, values })
        });
        let calibration = Calibration {
            method: match self.method {
                StoredMethod::HeldOut => CalibrationMethod::HeldOut,
                StoredMethod::CrossValidated => CalibrationMethod::CrossValidated,
            },
            tallies: tallies.collect::<Result<_>>()?,
            step_weight: self.step_weight,
            scoring: self.scoring.map(|stored| Scoring {
                novelty: stored.novelty,
                step_cap: stored.step_cap,
                step_allowance: stored.step_allowance,
                entropy_allowance: stored.entropy_allowance,
                level: stored.level,
                slope: stored.slope,
                unlikely_share: stored.unlikely_share,
                windowing: stored.window.map(|(size, stride)| Windowing { size, stride }),
                overlap: stored.overlap,
            }),
            scores: self.scores,
            impossible: self.impossible,
        };
        calibration.check(alphabet).map_err(Error::invalid)?;
        Ok(calibration)
    }
}

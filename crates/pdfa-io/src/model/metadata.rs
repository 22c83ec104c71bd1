//! What a model file holds besides the automaton.
//!
//! Both formats store this as JSON. What a reader cannot pass over without going wrong is a field
//! of [`Metadata`] or of its parts, where an unknown key is refused. Anything else is a field of
//! [`Extras`], where one is carried along. Neither needs a new version of the format.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use pdfa_core::{Cases, Fingerprint, Pdfa};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calibration::StoredCalibration;
use super::timing::StoredTiming;
use crate::{Columns, Filter, Model, Splitting, Unit, Window};

/// What is known of the data that the model was learned from. A reader must understand every key.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Metadata {
    /// How the data was split into symbols and sequences.
    #[serde(default, skip_serializing_if = "is_default")]
    splitting: StoredSplitting,
    /// Identifies each data set that the automaton depends on.
    #[serde(default, skip_serializing_if = "is_default")]
    training: Vec<StoredFingerprint>,
    #[serde(default, skip_serializing_if = "is_default")]
    calibration: Option<StoredCalibration>,
    #[serde(default, skip_serializing_if = "is_default")]
    extras: Extras,
}

/// Sections that the model is right without, from version 2. A reader keeps those it does not know.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Extras {
    #[serde(default, skip_serializing_if = "is_default")]
    timing: Option<StoredTiming>,
    /// The symbols that were said to end a case.
    #[serde(default, skip_serializing_if = "is_default")]
    ends_with: Vec<String>,
    #[serde(flatten)]
    unknown: BTreeMap<String, serde_json::Value>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Splitting")]
struct StoredSplitting {
    /// What a symbol is in plain text.
    #[serde(skip_serializing_if = "is_default")]
    unit: Option<StoredUnit>,
    /// The text between symbols, in place of white space.
    #[serde(skip_serializing_if = "is_default")]
    delimiter: Option<String>,
    /// The columns given to `--case`.
    #[serde(skip_serializing_if = "is_default")]
    case: Vec<String>,
    /// The columns, attributes or classifier given to `--symbol`.
    #[serde(skip_serializing_if = "is_default")]
    symbol: Vec<String>,
    /// The columns given to `--time`.
    #[serde(skip_serializing_if = "is_default")]
    time: Vec<String>,
    /// The column given to `--sequence`.
    #[serde(skip_serializing_if = "is_default")]
    sequence: Option<String>,
    /// The column given to `--id`.
    #[serde(skip_serializing_if = "is_default")]
    id: Option<String>,
    /// The column given to `--count`.
    #[serde(skip_serializing_if = "is_default")]
    count: Option<String>,
    /// The sliding window.
    #[serde(skip_serializing_if = "is_default")]
    window: Option<StoredWindow>,
    /// Which events are kept.
    #[serde(skip_serializing_if = "is_default")]
    filters: Vec<StoredFilter>,
    /// The pause, in seconds, after which a new sequence begins.
    #[serde(skip_serializing_if = "is_default")]
    gap: Option<f64>,
    /// How times are written.
    #[serde(skip_serializing_if = "is_default")]
    time_format: Option<String>,
    /// The regular expression that finds a line's case in a raw log.
    #[serde(skip_serializing_if = "is_default")]
    case_pattern: Option<String>,
    /// Present if the data was a raw log: its templates that have `<_>` where any word may stand.
    #[serde(skip_serializing_if = "is_default")]
    templates: Option<Vec<String>>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Filter")]
struct StoredFilter {
    column: String,
    value: String,
    /// Whether events with that value are the ones left out.
    excludes: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Unit")]
enum StoredUnit {
    Words,
    Chars,
    Stream,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Window")]
struct StoredWindow {
    size: NonZeroUsize,
    stride: NonZeroUsize,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Fingerprint")]
struct StoredFingerprint {
    /// The number of sequences, repeats included.
    sequences: u64,
    /// The wrapping sum of their hashes.
    digest: Hash,
    /// The smallest hashes among the sequences that occur once.
    singletons: Vec<Hash>,
    /// The number of sequences whose hash leaves each remainder.
    #[serde(default, skip_serializing_if = "is_default")]
    buckets: Vec<u64>,
    /// The smallest hashes of case ids, each with the hash of its sequence.
    #[serde(default, skip_serializing_if = "is_default")]
    cases: Vec<[Hash; 2]>,
}

/// 64 bits in hexadecimal, since many JSON readers round larger numbers than 2^53.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
struct Hash(u64);

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        format!("{:016x}", hash.0)
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&digits, 16).map(Self).map_err(|_| "a hash is 16 hexadecimal digits")
    }
}

impl Metadata {
    pub(super) fn of(model: &Model) -> std::io::Result<Self> {
        let Splitting {
            unit,
            delimiter,
            columns,
            window,
            filters,
            gap,
            time_format,
            case_pattern,
            templates,
        } = model.splitting.clone();
        let Columns { case, symbol, time, sequence, id, count } = columns;
        let unit = unit.map(|unit| match unit {
            Unit::Words => StoredUnit::Words,
            Unit::Chars => StoredUnit::Chars,
            Unit::Stream => StoredUnit::Stream,
        });
        let window = window.map(|Window { size, stride }| StoredWindow { size, stride });
        let calibration = (model.calibration.as_ref())
            .map(|calibration| StoredCalibration::of(calibration, model.automaton.alphabet()));
        Ok(Self {
            splitting: StoredSplitting {
                unit,
                delimiter,
                case,
                symbol,
                time,
                sequence,
                id,
                count,
                window,
                filters: filters
                    .into_iter()
                    .map(|Filter { column, value, excludes }| StoredFilter {
                        column,
                        value,
                        excludes,
                    })
                    .collect(),
                gap: gap.map(|gap| gap.as_secs_f64()),
                time_format,
                case_pattern,
                templates: templates.map(|templates| templates.patterns().to_vec()),
            },
            training: model
                .training
                .iter()
                .map(|training| StoredFingerprint {
                    sequences: training.sequences,
                    digest: Hash(training.digest),
                    singletons: training.singletons.iter().copied().map(Hash).collect(),
                    buckets: training.buckets.clone(),
                    cases: training
                        .cases
                        .0
                        .iter()
                        .map(|(&id, &hash)| [id, hash].map(Hash))
                        .collect(),
                })
                .collect(),
            calibration: calibration.transpose()?,
            extras: Extras {
                timing: model
                    .timing
                    .as_ref()
                    .map(|timing| StoredTiming::of(timing, &model.automaton))
                    .transpose()?,
                ends_with: model.ends_with.clone(),
                unknown: model.extras.clone(),
            },
        })
    }

    pub(super) fn into_model(self, automaton: Pdfa) -> crate::error::Result<Model> {
        let StoredSplitting {
            unit,
            delimiter,
            case,
            symbol,
            time,
            sequence,
            id,
            count,
            window,
            filters,
            gap,
            time_format,
            case_pattern,
            templates,
        } = self.splitting;
        let splitting = Splitting {
            unit: unit.map(|unit| match unit {
                StoredUnit::Words => Unit::Words,
                StoredUnit::Chars => Unit::Chars,
                StoredUnit::Stream => Unit::Stream,
            }),
            delimiter,
            columns: Columns { case, symbol, time, sequence, id, count },
            window: window.map(|StoredWindow { size, stride }| Window { size, stride }),
            filters: filters
                .into_iter()
                .map(|StoredFilter { column, value, excludes }| Filter { column, value, excludes })
                .collect(),
            gap: (gap.map(Duration::try_from_secs_f64).transpose()).map_err(|_| {
                crate::Error::invalid("its gap is no length of time; get a fresh copy")
            })?,
            time_format,
            case_pattern,
            templates: templates.map(crate::log::Templates::from_patterns),
        };
        let training = self.training.into_iter().map(|training| Fingerprint {
            sequences: training.sequences,
            digest: training.digest.0,
            singletons: training.singletons.iter().map(|hash| hash.0).collect(),
            buckets: training.buckets,
            cases: Cases(training.cases.iter().map(|[id, hash]| (id.0, hash.0)).collect()),
        });
        let calibration =
            self.calibration.map(|stored| stored.resolve(automaton.alphabet())).transpose()?;
        Ok(Model {
            timing: self.extras.timing.map(|stored| stored.resolve(&automaton)).transpose()?,
            automaton,
            splitting,
            training: training.collect(),
            calibration,
            ends_with: self.extras.ends_with,
            extras: self.extras.unknown,
        })
    }
}

/// Explains a key that is not known, unless the parser failed for another reason.
pub(super) fn unknown_key(error: &serde_json::Error) -> Option<crate::Error> {
    let message = error.to_string();
    let rest =
        (message.strip_prefix("unknown field `")).or(message.strip_prefix("unknown variant `"))?;
    let (key, expected) = rest.split_once("`, ")?;
    let expected = expected.rsplit_once(" at line ").map_or(expected, |(expected, _)| expected);
    Some(crate::Error::invalid(format_args!(
        "the model has {}, which this pdfa does not know ({expected}); upgrade pdfa if a newer one \
         wrote it, or else correct it",
        crate::error::quote(key)
    )))
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

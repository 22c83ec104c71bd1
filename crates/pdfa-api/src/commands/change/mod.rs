//! `compare` and `drift`.

mod cases;
mod results;

use std::collections::BTreeMap;

use pdfa_core::message::{command, option, option_set};
use pdfa_detect::change::Study;
use schemars::JsonSchema;
use serde::Deserialize;

use self::cases::Cases;
pub use self::results::{Among, Change, Drift, GroupComparison, GroupDifference, GroupSize};
use crate::error::require;
use crate::{Data, Error, Job, Result};

const DEFAULT_RATE: f64 = 0.01;
/// The most groups that are compared at once.
const MOST_GROUPS: usize = 100;

/// How [`compare`] forms its groups, and what it reports.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CompareOptions {
    /// Group the cases of one data set by this column. A case belongs where its first event does.
    pub by: Option<String>,
    /// The chance allowed of listing any difference between groups that do not differ.
    pub false_alarm: f64,
    /// The seed of the shuffles.
    pub seed: u64,
}

/// What [`drift`] reports.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DriftOptions {
    /// The chance allowed of reporting any change in a log that has none.
    pub false_alarm: f64,
    /// The seed of the shuffles.
    pub seed: u64,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self { by: None, false_alarm: DEFAULT_RATE, seed: 0 }
    }
}

impl Default for DriftOptions {
    fn default() -> Self {
        Self { false_alarm: DEFAULT_RATE, seed: 0 }
    }
}

/// Tests whether two or more data sets differ, in their steps or their waits, and says where.
///
/// With [`by`](CompareOptions::by), give one data set. It is read twice, so unless it is in files
/// give a second copy of it too.
///
/// # Errors
///
/// If the data cannot be read, or does not make two groups.
pub fn compare(data: Vec<Data>, options: &CompareOptions, job: &Job) -> Result<GroupComparison> {
    check_rate(options.false_alarm)?;
    let (mut cases, mut groups) = (Cases::default(), Vec::new());
    match (&options.by, data.len()) {
        (None, 2..=MOST_GROUPS) => {
            let all = Vec::from_iter(data.iter().flat_map(Data::files).cloned());
            for (mut data, letter) in data.into_iter().zip(1..) {
                data.beside.clone_from(&all);
                let name = data.files().first().map(|path| path.display().to_string());
                let before = cases.log.len();
                cases.read(data, job)?;
                let name = name.unwrap_or_else(|| format!("group {letter}"));
                groups.push(GroupSize { name, cases: cases.log.len() - before });
            }
        }
        (Some(column), 1 | 2) => {
            let mut members = BTreeMap::<_, Vec<_>>::new();
            for (case, label) in cases.read_labelled(data, column, job)?.into_iter().enumerate() {
                members.entry(label.to_string()).or_default().push(case);
            }
            if !(2..=MOST_GROUPS).contains(&members.len()) {
                return Err(Error::unsuitable(format_args!(
                    "it takes 2 to {MOST_GROUPS} groups, and {} makes {}; name another column",
                    option_set("by", column),
                    members.len()
                )));
            }
            cases.reorder(&Vec::from_iter(members.values().flatten().copied()));
            groups.extend(
                members
                    .iter()
                    .map(|(name, own)| GroupSize { name: name.clone(), cases: own.len() }),
            );
        }
        _ => {
            let by = option("by");
            return Err(Error::usage(format!(
                "give 2 to {MOST_GROUPS} data sets, or one and {by}"
            )));
        }
    }
    let study = cases.study(options.false_alarm, options.seed, job)?;
    let found = study.compare(&Vec::from_iter(groups.iter().map(|group| group.cases)))?;
    Ok(GroupComparison::new(&study, &cases, groups, &found, options.false_alarm))
}

/// Finds the points at which the behaviour in a log changed, and says what changed at each.
///
/// Cases are in the order of their first events' times, if all have one, and otherwise as read.
///
/// # Errors
///
/// If the data cannot be read, or is a table of counts, which has no order.
pub fn drift(data: Data, options: &DriftOptions, job: &Job) -> Result<Drift> {
    check_rate(options.false_alarm)?;
    let mut cases = Cases::default();
    cases.read(data, job)?;
    let is_timed = cases.sort_by_time();
    if cases.has_counts && !is_timed {
        return Err(Error::unsuitable(format_args!(
            "the data gives each sequence with a count, which does not say in what order the cases \
             came; give a row for each case, or use {} on the counts of two periods",
            command("compare")
        )));
    }
    let study = cases.study(options.false_alarm, options.seed, job)?;
    Ok(Drift::new(&study, &cases, is_timed, &study.drift()?, options.false_alarm))
}

fn check_rate(rate: f64) -> Result<()> {
    require(
        (Study::LOWEST_RATE..1.0).contains(&rate),
        "false_alarm",
        rate,
        "from 0.0001 to below 1",
    )
}

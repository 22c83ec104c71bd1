//! What `compare` and `drift` return.

use std::path::Path;

use pdfa_core::{Pdfa, StateId, SymbolId};
use pdfa_detect::change::{self, Study};
use pdfa_report::{Finding, Place, drift_page, groups_page};
use serde::Serialize;

use super::cases::Cases;
use crate::text::names;
use crate::{Id, Page, Sequence, Text};

/// Whether some groups of cases differ, and where.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupComparison {
    /// For any difference at all.
    pub p_value: f64,
    /// The largest p-value at which a difference is listed.
    pub false_alarm: f64,
    /// The groups, in the order of each difference's counts.
    pub groups: Vec<GroupSize>,
    /// The places that differ, largest effect first.
    pub differences: Vec<GroupDifference>,
    #[serde(skip)]
    model: Pdfa,
}

/// A group of cases.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupSize {
    /// Its file, or its value in the column.
    pub name: String,
    /// The number of its cases.
    pub cases: usize,
}

/// A step that groups take at different rates, or after different waits.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupDifference {
    /// Set if the step depends on something further back than a context reaches. `counts` then has
    /// cases: those among them that have the context and the symbol anywhere, and all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub among: Option<Among>,
    /// The symbols just before it. None stands for the start of a case, unless `among` is set.
    pub context: Sequence,
    /// Its symbol, or none for the end of a case.
    pub symbol: Option<Text>,
    /// For each group: how often the symbol follows the context, and how often the context occurs.
    /// For waits: how many are above the median of all groups, and how many there are.
    pub counts: Vec<[u64; 2]>,
    /// Each group's median wait in seconds, if that is what differs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub median_seconds: Vec<f64>,
    /// Corrected for the number of places.
    pub p_value: f64,
    /// The steps per case that would have to move for the groups to agree here.
    pub effect: f64,
    /// Some cases that take it, from the group that does most often.
    pub examples: Vec<Id>,
    #[serde(skip)]
    step: (StateId, Option<SymbolId>),
}

/// The cases that have a symbol, or two in a row, or those that do not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Among {
    /// Those that do.
    With(Sequence),
    /// Those that do not.
    Without(Sequence),
}

/// The changes in a log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// The number of cases.
    pub cases: usize,
    /// `time` if they were put in the order of their first events, otherwise `file`.
    pub order: &'static str,
    /// The largest p-value at which a change is reported.
    pub false_alarm: f64,
    /// The changes, in that order.
    pub changes: Vec<Change>,
    #[serde(skip)]
    model: Pdfa,
}

/// A change of behaviour.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The number of the first case after it, from 1, or of the middle case of a gradual change.
    pub position: usize,
    /// The first and the last position of a gradual change.
    pub range: Option<[usize; 2]>,
    /// The id of the case at `position`.
    pub id: Id,
    /// When that case began, in RFC 3339.
    pub time: Option<String>,
    /// For some change between this one's neighbours.
    pub p_value: f64,
    /// How the cases before and after it differ, as far as those neighbours.
    pub differences: Vec<GroupDifference>,
}

impl GroupComparison {
    pub(super) fn new(
        study: &Study,
        cases: &Cases,
        groups: Vec<GroupSize>,
        found: &change::Comparison,
        false_alarm: f64,
    ) -> Self {
        let differences = GroupDifference::all(study, cases, &found.differences);
        Self {
            p_value: found.p_value,
            false_alarm,
            groups,
            differences,
            model: study.model().clone(),
        }
    }

    /// An offline HTML page with the differences on a chart of all the cases.
    pub fn page(&self) -> Page {
        // The folder that all files share tells the groups apart no better.
        let names = || self.groups.iter().map(|group| Path::new(&group.name));
        let mut folders = names().take(1).flat_map(|first| first.ancestors().skip(1));
        let folder =
            folders.find(|folder| names().all(|name| name.starts_with(folder) && name != *folder));
        let short = |name: &Path| {
            folder
                .and_then(|folder| name.strip_prefix(folder).ok())
                .unwrap_or(name)
                .display()
                .to_string()
        };
        let sides = Vec::from_iter(names().map(short));
        let title = sides.join(" and ");
        Page(groups_page(&title, &self.model, &[finding(sides, self.p_value, &self.differences)]))
    }
}

impl Drift {
    pub(super) fn new(
        study: &Study,
        cases: &Cases,
        is_timed: bool,
        found: &[change::Change],
        false_alarm: f64,
    ) -> Self {
        let describe = |found: &change::Change| {
            let (id, seconds) = cases.starts[found.position].clone();
            let time = jiff::Timestamp::from_millisecond((seconds * 1e3).round() as i64).ok();
            Change {
                position: found.position + 1,
                range: (!found.during.is_empty())
                    .then(|| [found.during.start + 1, found.during.end]),
                id,
                time: time.filter(|_| is_timed).map(|time| time.to_string()),
                p_value: found.p_value,
                differences: GroupDifference::all(study, cases, &found.differences),
            }
        };
        Self {
            cases: cases.starts.len(),
            order: if is_timed { "time" } else { "file" },
            false_alarm,
            changes: found.iter().map(describe).collect(),
            model: study.model().clone(),
        }
    }

    /// An offline HTML page with the changes on a timeline, and on a chart of all the cases.
    pub fn page(&self, title: &str) -> Page {
        let draw = |change: &Change| pdfa_report::Change {
            position: change.position as u64,
            range: change.range.unwrap_or([change.position; 2]).map(|position| position as u64),
            label: change.label(),
            finding: finding(
                vec!["before".into(), "after".into()],
                change.p_value,
                &change.differences,
            ),
        };
        let changes: Vec<_> = self.changes.iter().map(draw).collect();
        Page(drift_page(title, &self.model, self.cases as u64, &changes))
    }
}

impl Change {
    /// The id and time of the case at its position.
    pub fn label(&self) -> String {
        let time = self.time.as_ref().map(|time| format!(", {time}"));
        format!("id {}{}", self.id, time.unwrap_or_default())
    }
}

impl GroupDifference {
    /// The step in words.
    pub fn text(&self) -> String {
        let list = |own: &Sequence| Vec::from_iter(own.iter().map(ToString::to_string)).join(", ");
        let context = list(&self.context);
        let next = self.symbol.as_ref().map_or("(end)".to_owned(), ToString::to_string);
        if let Some(among) = &self.among {
            let (word, given) = match among {
                Among::With(given) => ("with", list(given)),
                Among::Without(given) => ("without", list(given)),
            };
            let comma = if context.is_empty() { "" } else { ", " };
            return format!("in cases {word} {given}: {context}{comma}{next}");
        }
        match (self.median_seconds.is_empty(), context.is_empty()) {
            (true, true) => format!("at the start: {next}"),
            (true, false) => format!("after {context}: {next}"),
            (false, _) if self.telling_medians().is_empty() => {
                format!("long wait from {context} to {next}")
            }
            (false, _) => format!("wait from {context} to {next}"),
        }
    }

    /// The median waits, unless they are equal and only the counts of long waits differ.
    pub fn telling_medians(&self) -> &[f64] {
        let medians = &self.median_seconds;
        if medians.iter().all(|own| *own == medians[0]) { &[] } else { medians }
    }

    fn all(study: &Study, cases: &Cases, found: &[change::Difference]) -> Vec<Self> {
        let alphabet = study.model().alphabet();
        // The cases of one row with a count share its id.
        let examples = |own: &[usize]| {
            let mut ids = Vec::from_iter(own.iter().map(|&case| cases.starts[case].0.clone()));
            ids.dedup();
            ids
        };
        let describe = |found: &change::Difference| Self {
            among: found.among.as_ref().map(|among| match among.are_present {
                true => Among::With(names(alphabet, &among.symbols)),
                false => Among::Without(names(alphabet, &among.symbols)),
            }),
            context: names(alphabet, &found.context),
            symbol: found.symbol.map(|symbol| alphabet.name(symbol).into()),
            counts: found.seen.clone(),
            median_seconds: found.waits.clone(),
            p_value: found.p_value,
            effect: found.effect,
            examples: examples(&found.examples),
            step: (found.state, found.symbol),
        };
        found.iter().map(describe).collect()
    }
}

fn finding(sides: Vec<String>, p_value: f64, differences: &[GroupDifference]) -> Finding {
    let place = |found: &GroupDifference| Place {
        state: found.step.0,
        symbol: found.step.1,
        text: found.text(),
        seen: found.counts.clone(),
        waits: found.telling_medians().to_vec(),
        p_value: found.p_value,
        examples: found.examples.iter().map(ToString::to_string).collect(),
    };
    Finding { sides, p_value, places: differences.iter().map(place).collect() }
}

//! What each column of a table is for.

use crate::data::cell::Style;
use crate::data::events::Rules;
use crate::data::filter::Filters;
use crate::data::row::Row;
use crate::error::quote;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) struct Plan {
    /// Those of all columns.
    pub(in crate::data) names: Vec<String>,
    /// The values of the last columns, which a folder's name gives for all rows of its files.
    pub(in crate::data) constants: Vec<String>,
    /// Whether there were any rows to make the plan from.
    pub(in crate::data) has_rows: bool,
    /// What the summary should say of it.
    pub(in crate::data) remarks: Vec<String>,
    pub(in crate::data) filters: Filters,
    pub(in crate::data) shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) enum Shape {
    Events(Box<EventPlan>),
    Sequences(SequencePlan),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) struct EventPlan {
    pub(in crate::data) case: Vec<usize>,
    pub(in crate::data) symbol: Vec<usize>,
    pub(in crate::data) times: Vec<Field>,
    /// One for each of [`Rules::counters`].
    pub(in crate::data) counters: Vec<usize>,
    /// Columns such as a user's, for each of whose values the cases may be numbered afresh.
    pub(in crate::data) owners: Vec<usize>,
    pub(in crate::data) rules: Rules,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) struct SequencePlan {
    /// One column with all the symbols, or several with one each.
    pub(in crate::data) sequence: Vec<usize>,
    pub(in crate::data) style: Style,
    pub(in crate::data) id: Option<usize>,
    pub(in crate::data) count: Option<usize>,
    /// A list with the time of each symbol.
    pub(in crate::data) times: Option<usize>,
    /// That of a CSV file. Between commas, `1,000` is a thousand.
    pub(in crate::data) separator: Option<u8>,
}

/// A time that is one column, or is put together from several.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) struct Field {
    /// Each column, and the text that goes before it.
    pub(in crate::data) parts: Vec<(&'static str, usize)>,
    pub(in crate::data) suffix: &'static str,
}

impl Plan {
    /// The columns that are read.
    pub(in crate::data) fn used(&self) -> Vec<usize> {
        let mut used: Vec<usize> = self.filters.0.iter().map(|filter| filter.0).collect();
        match &self.shape {
            Shape::Events(plan) => {
                used.extend(
                    [&plan.case, &plan.symbol, &plan.counters, &plan.owners].into_iter().flatten(),
                );
                used.extend(plan.times.iter().flat_map(Field::columns));
            }
            Shape::Sequences(plan) => {
                used.extend(
                    plan.sequence
                        .iter()
                        .chain([&plan.id, &plan.count, &plan.times].into_iter().flatten()),
                );
            }
        }
        used
    }

    pub(in crate::data) fn used_columns(&self) -> Vec<String> {
        let used = std::collections::BTreeSet::from_iter(self.used());
        used.into_iter().map(|column| self.names[column].clone()).collect()
    }

    pub(in crate::data) fn id_columns(&self) -> Vec<String> {
        let columns = match &self.shape {
            Shape::Events(plan) => &plan.case[..],
            Shape::Sequences(plan) => plan.id.as_slice(),
        };
        columns.iter().map(|&column| self.names[column].clone()).collect()
    }

    /// The roles, for the summary.
    pub(in crate::data) fn describe(&self) -> String {
        let role = |role: &str, columns: &[usize]| {
            (!columns.is_empty()).then(|| format!("{role} {}", show(&self.names, columns)))
        };
        let roles = match &self.shape {
            Shape::Events(plan) => {
                let times: Vec<usize> = plan.times.iter().flat_map(Field::columns).collect();
                vec![
                    role("case", &plan.case).or(Some("no cases".into())),
                    role("symbol", &plan.symbol),
                    role("time", &times).or(Some("in file order".into())),
                ]
            }
            Shape::Sequences(plan) => vec![
                match plan.sequence[..] {
                    [first, .., last] => Some(format!(
                        "symbols {} to {}",
                        quote(&self.names[first]),
                        quote(&self.names[last])
                    )),
                    _ => role("sequence", &plan.sequence)
                        .map(|role| role + " " + &plan.style.describe()),
                },
                role("id", plan.id.as_slice()),
                role("count", plan.count.as_slice()),
                role("times", plan.times.as_slice()),
            ],
        };
        roles.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Field {
    pub(in crate::data) fn of(column: usize) -> Self {
        Self { parts: vec![("", column)], suffix: "" }
    }

    pub(in crate::data) fn joined(
        prefix: &'static str,
        between: &'static str,
        columns: impl IntoIterator<Item = usize>,
        suffix: &'static str,
    ) -> Self {
        let before = [prefix].into_iter().chain(std::iter::repeat(between));
        Self { parts: before.zip(columns).collect(), suffix }
    }

    /// The column, if the field is just one.
    pub(in crate::data) fn plain(&self) -> Option<usize> {
        match (&self.parts[..], self.suffix) {
            (&[("", column)], "") => Some(column),
            _ => None,
        }
    }

    pub(in crate::data) fn columns(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|part| part.1)
    }

    pub(in crate::data) fn text(&self, row: &Row) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(row, &mut text);
        text
    }

    pub(in crate::data) fn write(&self, row: &Row, out: &mut Vec<u8>) {
        for &(before, column) in &self.parts {
            out.extend(before.as_bytes().iter().chain(row.get(column)));
        }
        out.extend_from_slice(self.suffix.as_bytes());
    }
}

/// The names of `columns`, for people.
pub(in crate::data) fn show(names: &[String], columns: &[usize]) -> String {
    columns.iter().map(|&column| quote(&names[column])).collect::<Vec<_>>().join(" + ")
}

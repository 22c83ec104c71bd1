//! Which column plays which role.

use super::Row;
use crate::Error;
use crate::data::Columns;
use crate::error::{Result, quote};

// The usual names, as `simplify` leaves them. Earlier ones win.
const CASE: &str = "caseconceptname caseid case caseidentifier casename casenumber caseno casenr \
                    casekey traceid trace sessionid session processinstanceid sequenceid";
const SYMBOL: &str = "conceptname activity activityname activitylabel symbol symb eventname \
                      eventtype event action task taskname activityid";
const TIME: &str = "timetimestamp completetimestamp timestamp eventtimestamp endtimestamp \
                    completetime completiontime endtime eventtime datetime starttimestamp \
                    starttime time date ts";
const SEQUENCE: &str = "sequence symbols activities events trace variant";
const COUNT: &str = "count frequency freq occurrences n counts count1 absolutefrequency";

/// Stands for no column in `--case` and `--time`.
pub(in crate::data) const NONE: &str = "none";

/// The columns that the user named, and those that a model remembers.
#[derive(Clone, Copy)]
pub(in crate::data) struct Wanted<'a> {
    pub(in crate::data) given: &'a Columns,
    pub(in crate::data) remembered: &'a Columns,
    /// With a window, events need no case.
    pub(in crate::data) has_window: bool,
}

#[derive(Debug, PartialEq)]
pub(in crate::data) enum Roles {
    Events(EventRoles),
    Sequences(SequenceRoles),
}

#[derive(Debug, PartialEq)]
pub(in crate::data) struct EventRoles {
    pub(super) case: Vec<usize>,
    pub(super) symbol: Vec<usize>,
    pub(super) time: TimeRole,
    /// The case is a column called just `id`, which may well number the rows.
    pub(super) is_case_doubtful: bool,
}

/// What the names say about the columns that order events.
#[derive(Debug, PartialEq)]
pub(super) enum TimeRole {
    /// Named by the user, along with `none`.
    Only(Vec<usize>),
    Named(Vec<usize>),
    Usual(Vec<usize>),
    Unknown,
}

#[derive(Debug, PartialEq)]
pub(in crate::data) struct SequenceRoles {
    pub(super) sequence: usize,
    pub(super) id: Option<usize>,
    pub(super) count: Option<usize>,
    /// The column was only recognised, and may be the step number of an event.
    pub(super) is_doubtful: bool,
}

#[derive(Debug, PartialEq)]
pub(in crate::data) struct Header {
    pub(super) names: Vec<String>,
    simplified: Vec<String>,
}

impl Roles {
    /// The column that holds the symbols, or the first of those.
    pub(super) fn main_column(&self) -> usize {
        match self {
            Self::Events(roles) => roles.symbol[0],
            Self::Sequences(roles) => roles.sequence,
        }
    }
}

impl Header {
    pub(super) fn of(row: &Row) -> Self {
        let name = |index| String::from_utf8_lossy(row.get(index)).trim().to_owned();
        let names: Vec<String> = (0..row.len()).map(name).collect();
        Self { simplified: names.iter().map(|name| simplify(name)).collect(), names }
    }

    pub(super) fn roles(&self, wanted: Wanted<'_>) -> Result<Roles> {
        let Wanted { given, remembered, .. } = wanted;
        let wants_events = !given.case.is_empty() || !given.symbol.is_empty();
        let named = self.one(&given.sequence, &remembered.sequence, "--sequence")?;
        let symbol = match self.several(&given.symbol, &remembered.symbol, "--symbol")? {
            None if remembered.symbol.iter().any(|name| name.contains(','))
                || remembered.symbol.len() > 1 =>
            {
                // One usual column cannot stand in for a model's several.
                self.several(&remembered.symbol, &[], "--symbol")
                    .map_or_else(|error| self.usual(SEQUENCE).map(|_| None).ok_or(error), Ok)?
            }
            None => self.with_role("symb").or_else(|| Some(vec![self.usual(SYMBOL)?])),
            found => found,
        };
        let wants_rows = given.count.is_some() || given.id.is_some();
        let sequence =
            named.or_else(|| self.usual(SEQUENCE).filter(|_| symbol.is_none() || wants_rows));
        if let Some(sequence) = sequence.filter(|_| !wants_events) {
            let other = |column: &usize| *column != sequence;
            let id = self.one(&given.id, &remembered.id, "--id")?;
            let id = id.or_else(|| self.usual("id").or(self.usual(CASE)).filter(other));
            let count = self.one(&given.count, &remembered.count, "--count")?.or(self.usual(COUNT));
            return Ok(Roles::Sequences(SequenceRoles {
                sequence,
                id,
                count,
                is_doubtful: named.is_none(),
            }));
        }
        if wants_rows {
            return Err(self.lacks("--id and --count are for a table with a sequence a row"));
        }
        let case = self.several(&given.case, &remembered.case, "--case")?;
        let case = case.or_else(|| self.with_role("id")).or_else(|| Some(vec![self.usual(CASE)?]));
        let is_case_doubtful = case.is_none() && self.usual("id").is_some();
        let case = case.or_else(|| Some(vec![self.usual("id")?]));
        match (case.or(wanted.has_window.then(Vec::new)), symbol) {
            (Some(case), Some(symbol)) if !symbol.is_empty() => {
                let is_closed = remembered.time.iter().any(|name| name == NONE);
                let time = match self.several(&given.time, &remembered.time, "--time")? {
                    Some(time) if is_closed => TimeRole::Only(time),
                    Some(time) => TimeRole::Named(time),
                    None => self.usual_time().map_or(TimeRole::Unknown, TimeRole::Usual),
                };
                Ok(Roles::Events(EventRoles { case, symbol, time, is_case_doubtful }))
            }
            (Some(case), _) if !case.is_empty() => {
                Err(self.lacks("no symbol column is recognised"))
            }
            (None, Some(_)) => Err(self.lacks("no case column is recognised")),
            _ => Err(self.lacks("no case or symbol column is recognised")),
        }
    }

    /// How many columns have a usual name, by which the likeliest header is told from a title.
    pub(super) fn familiarity(&self) -> usize {
        [CASE, SYMBOL, TIME, SEQUENCE].iter().filter_map(|names| self.usual(names)).count()
    }

    /// The names of `columns`, for people.
    pub(super) fn show(&self, columns: &[usize]) -> String {
        columns.iter().map(|&column| quote(&self.names[column])).collect::<Vec<_>>().join(" + ")
    }

    fn usual(&self, names: &str) -> Option<usize> {
        names.split(' ').find_map(|usual| self.simplified.iter().position(|name| name == usual))
    }

    fn usual_time(&self) -> Option<Vec<usize>> {
        let time = self.usual(TIME)?;
        // The best name may hold only the time of day, with the date in a column beside it.
        let stem = self.simplified[time].strip_suffix("time");
        let date = stem.and_then(|stem| self.usual(&format!("{stem}date")));
        Some(date.into_iter().chain([time]).collect())
    }

    /// The columns that FlexFringe's `role:name` marks.
    fn with_role(&self, role: &str) -> Option<Vec<usize>> {
        let has_role = |column: &usize| {
            self.names[*column].split_once(':').is_some_and(|(prefix, _)| simplify(prefix) == role)
        };
        Some((0..self.names.len()).filter(has_role).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    }

    fn one(
        &self,
        given: &Option<String>,
        old: &Option<String>,
        option: &str,
    ) -> Result<Option<usize>> {
        match given {
            Some(name) => self.named(name).map(Some).ok_or_else(|| self.unknown(name, option)),
            None => Ok(old.as_ref().and_then(|name| self.named(name))),
        }
    }

    /// The columns given, which must be there, or else those remembered if they are.
    fn several(
        &self,
        given: &[String],
        old: &[String],
        option: &str,
    ) -> Result<Option<Vec<usize>>> {
        if given.is_empty() {
            return Ok(if old.is_empty() {
                None
            } else {
                self.several(old, &[], option).unwrap_or(None)
            });
        }
        let mut columns = Vec::new();
        for list in given {
            match self.named(list) {
                Some(column) => columns.push(column),
                None if list == NONE => {}
                None => {
                    for name in list.split(',') {
                        columns.push(self.named(name).ok_or_else(|| self.unknown(name, option))?);
                    }
                }
            }
        }
        Ok(Some(columns))
    }

    fn named(&self, name: &str) -> Option<usize> {
        let simple = Some(simplify(name)).filter(|simple| !simple.is_empty());
        let without_role = |own: &String| Some(simplify(own.split_once(':')?.1));
        (self.names.iter().position(|own| own == name))
            .or_else(|| self.simplified.iter().position(|own| Some(own) == simple.as_ref()))
            .or_else(|| {
                self.names.iter().position(|own| simple.is_some() && without_role(own) == simple)
            })
    }

    fn unknown(&self, name: &str, option: &str) -> Error {
        let (name, columns) = (quote(name), self.list());
        Error::invalid(format!("there is no column {name}; give {option} one of {columns}"))
    }

    fn lacks(&self, problem: &str) -> Error {
        Error::invalid(format!(
            "{problem} among {}; name them with --case, --symbol and --time for an event a row \
             (--window if there are no cases), or --sequence for a sequence a row; a file with no \
             header takes --format lines (with --split , for symbols between commas), chars or \
             id-lines",
            self.list()
        ))
    }

    fn list(&self) -> String {
        const SHOWN: usize = 60;
        let names: Vec<String> = self.names.iter().take(SHOWN).map(quote).collect();
        names.join(", ") + if self.names.len() > SHOWN { ", ..." } else { "" }
    }
}

/// A name without its case, spacing and punctuation.
pub(in crate::data) fn simplify(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

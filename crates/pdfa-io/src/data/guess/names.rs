//! Which column plays which role, as far as names tell.

use pdfa_core::message::option;

use super::context::Context;
use crate::data::bytes::simplify;
use crate::data::row::Row;
use crate::data::table::show;
use crate::error::{Error, Result, quote};
use crate::options::NONE;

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

#[derive(Debug, PartialEq)]
pub(super) enum Roles {
    Events(EventRoles),
    Sequences(SequenceRoles),
}

#[derive(Debug, PartialEq)]
pub(super) struct EventRoles {
    pub(super) case: Vec<usize>,
    pub(super) symbol: Vec<usize>,
    pub(super) time: TimeRole,
    pub(super) is_case_named: bool,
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
pub(super) struct SequenceRoles {
    pub(super) sequence: Vec<usize>,
    pub(super) id: Option<usize>,
    pub(super) count: CountRole,
    /// The column was only recognised, and may be the step number of an event.
    pub(super) is_doubtful: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum CountRole {
    Settled(Option<usize>),
    Open,
}

#[derive(Debug, PartialEq)]
pub(super) struct Header {
    /// Its line in a CSV file.
    pub(super) line: u64,
    pub(super) names: Vec<String>,
    simplified: Vec<String>,
}

impl Roles {
    /// The column that holds the symbols, or the first of those.
    pub(super) fn main_column(&self) -> usize {
        match self {
            Self::Events(roles) => roles.symbol[0],
            Self::Sequences(roles) => roles.sequence[0],
        }
    }
}

impl Header {
    pub(super) fn new(names: Vec<String>, line: u64) -> Self {
        Self { simplified: names.iter().map(|name| simplify(name)).collect(), names, line }
    }

    pub(super) fn of(row: &Row) -> Self {
        let name = |index| String::from_utf8_lossy(row.get(index)).trim().to_owned();
        Self::new((0..row.len()).map(name).collect(), row.line)
    }

    /// With the columns that only the file's folders name.
    pub(super) fn with_partition(&self, context: Context<'_>) -> Self {
        let added =
            context.partition.iter().map(|own| &own.0).filter(|name| !self.names.contains(name));
        Self::new(self.names.iter().chain(added).cloned().collect(), self.line)
    }

    pub(super) fn has_sequences(&self, context: Context<'_>) -> bool {
        matches!(self.roles(context), Ok(Roles::Sequences(_)))
    }

    pub(super) fn roles(&self, context: Context<'_>) -> Result<Roles> {
        let settled = &context.options.splitting;
        let (given, remembered) = (&context.given.columns, &settled.columns);
        let wants_events = !given.case.is_empty() || !given.symbol.is_empty();
        let run = remembered.sequence.as_deref().and_then(|name| self.run(name));
        let named = match run {
            Some(run) => Some(run),
            None => self
                .one(&given.sequence, &remembered.sequence, "sequence")?
                .map(|column| vec![column]),
        };
        let is_doubtful = named.is_none();
        let symbol = match self.several(&given.symbol, &remembered.symbol, "symbol")? {
            None if remembered.symbol.iter().any(|name| name.contains(','))
                || remembered.symbol.len() > 1 =>
            {
                // One usual column cannot stand in for a model's several.
                self.several(&remembered.symbol, &[], "symbol")
                    .map_or_else(|error| self.usual(SEQUENCE).map(|_| None).ok_or(error), Ok)?
            }
            None => self.with_role("symb").or_else(|| Some(vec![self.usual(SYMBOL)?])),
            found => found,
        };
        let wants_rows = given.count.is_some() || given.id.is_some();
        let sequence = named.or_else(|| {
            Some(vec![self.usual(SEQUENCE).filter(|_| symbol.is_none() || wants_rows)?])
        });
        if let Some(sequence) = sequence.filter(|_| !wants_events) {
            let other = |column: &usize| !sequence.contains(column);
            let id = self.one(&given.id, &remembered.id, "id")?;
            let id = id.or_else(|| self.usual("id").or(self.usual(CASE)).filter(other));
            let count = self.count(context)?;
            return Ok(Roles::Sequences(SequenceRoles { sequence, id, count, is_doubtful }));
        }
        if wants_rows {
            return Err(self.lacks("no column of sequences is recognised"));
        }
        let case = self.several(&given.case, &remembered.case, "case")?;
        let is_case_named = case.is_some();
        let case = case.or_else(|| self.with_role("id")).or_else(|| Some(vec![self.usual(CASE)?]));
        let is_case_doubtful = case.is_none() && self.usual("id").is_some();
        let case = case.or_else(|| Some(vec![self.usual("id")?]));
        match (case.or((settled.window.is_some() || settled.gap.is_some()).then(Vec::new)), symbol)
        {
            (Some(case), Some(symbol)) if !symbol.is_empty() => {
                let is_closed = remembered.time.iter().any(|name| name == NONE);
                let time = match self.several(&given.time, &remembered.time, "time")? {
                    Some(time) if is_closed => TimeRole::Only(time),
                    Some(time) => TimeRole::Named(time),
                    None => self.usual_time().map_or(TimeRole::Unknown, TimeRole::Usual),
                };
                Ok(Roles::Events(EventRoles {
                    case,
                    symbol,
                    time,
                    is_case_named,
                    is_case_doubtful,
                }))
            }
            (Some(case), _) if !case.is_empty() => {
                Err(self.lacks("no symbol column is recognised"))
            }
            (None, Some(_)) => Err(self.lacks("no case column is recognised")),
            _ => Err(self.lacks("no case or symbol column is recognised")),
        }
    }

    pub(super) fn count(&self, context: Context<'_>) -> Result<CountRole> {
        let (given, settled) =
            (&context.given.columns.count, &context.options.splitting.columns.count);
        if settled.as_deref() == Some(NONE) && self.named(NONE).is_none() {
            return Ok(CountRole::Settled(None));
        }
        let count = self.one(given, settled, "count")?.or(self.usual(COUNT));
        Ok(count.map_or(CountRole::Open, |count| CountRole::Settled(Some(count))))
    }

    /// The first columns of the case and of the symbol, where they are named or have usual names.
    pub(super) fn known_event_columns(
        &self,
        context: Context<'_>,
    ) -> (Option<usize>, Option<usize>) {
        let named = |names: &[String]| self.several(&[], names, "").ok()??.first().copied();
        let columns = &context.options.splitting.columns;
        (named(&columns.case).or(self.usual(CASE)), named(&columns.symbol).or(self.usual(SYMBOL)))
    }

    /// The columns that `FIRST..LAST` names.
    fn run(&self, name: &str) -> Option<Vec<usize>> {
        let (first, last) =
            name.split_once("..").filter(|_| !self.names.iter().any(|own| own == name))?;
        Some(Vec::from_iter(self.named(first)?..=self.named(last)?)).filter(|run| run.len() > 1)
    }

    /// How many columns have a usual name, by which the likeliest header is told from a title.
    pub(super) fn familiarity(&self) -> usize {
        [CASE, SYMBOL, TIME, SEQUENCE].iter().filter_map(|names| self.usual(names)).count()
    }

    /// The names of `columns`, for people.
    pub(super) fn show(&self, columns: &[usize]) -> String {
        show(&self.names, columns)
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
        role: &str,
    ) -> Result<Option<usize>> {
        match given {
            Some(name) => self.named(name).map(Some).ok_or_else(|| self.unknown(name, role)),
            None => Ok(old.as_ref().and_then(|name| self.named(name))),
        }
    }

    /// The columns given, which must be there, or else those remembered if they are.
    fn several(&self, given: &[String], old: &[String], role: &str) -> Result<Option<Vec<usize>>> {
        if given.is_empty() {
            return Ok(if old.is_empty() {
                None
            } else {
                self.several(old, &[], role).unwrap_or(None)
            });
        }
        let mut columns = Vec::new();
        for list in given {
            match self.named(list) {
                Some(column) => columns.push(column),
                None if list == NONE => {}
                None => {
                    for name in list.split(',') {
                        columns.push(self.named(name).ok_or_else(|| self.unknown(name, role))?);
                    }
                }
            }
        }
        Ok(Some(columns))
    }

    pub(super) fn named(&self, name: &str) -> Option<usize> {
        let simple = Some(simplify(name)).filter(|simple| !simple.is_empty());
        let without_role = |own: &String| Some(simplify(own.split_once(':')?.1));
        (self.names.iter().position(|own| own == name))
            .or_else(|| self.simplified.iter().position(|own| Some(own) == simple.as_ref()))
            .or_else(|| {
                self.names.iter().position(|own| simple.is_some() && without_role(own) == simple)
            })
    }

    pub(super) fn unknown(&self, name: &str, role: &str) -> Error {
        let (name, columns) = (quote(name), self.list());
        Error::invalid(format!("there is no column {name}; give {} one of {columns}", option(role)))
    }

    fn lacks(&self, problem: &str) -> Error {
        Error::invalid(format!(
            "{problem} among {}; name them with {}, {} and {} for an event a row ({} or {} if there \
             are no cases), or with {} for a sequence a row; if the first line is data, add a header",
            self.list(),
            option("case"),
            option("symbol"),
            option("time"),
            option("window"),
            option("gap"),
            option("sequence"),
        ))
    }

    fn list(&self) -> String {
        const SHOWN: usize = 60;
        let names: Vec<String> = self.names.iter().take(SHOWN).map(quote).collect();
        names.join(", ") + if self.names.len() > SHOWN { ", ..." } else { "" }
    }
}

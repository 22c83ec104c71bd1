//! What a caller can say about how data is read.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pdfa_core::CancelToken;

use crate::error::{Error, Result, quote};
use crate::input::Encoding;
use crate::limits::Limits;
use crate::log::Templates;

/// Stands for no column where one could be named.
pub(crate) const NONE: &str = "none";

/// How to read data. The default works everything out from the file.
///
/// Reading fails if something is set that applies to the format of none of the files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, instead of the one that the name and first lines suggest.
    pub format: Option<Format>,
    /// The encoding, if it is neither UTF-8 nor UTF-16 with a byte order mark.
    pub encoding: Option<Encoding>,
    /// How the data becomes symbols and sequences.
    pub splitting: Splitting,
    /// The byte between the fields of a table, instead of the one that fits its header.
    pub separator: Option<u8>,
    /// How to read a date such as 01/02/2024 when its column leaves that open.
    pub date_order: Option<DateOrder>,
    /// Whether to leave out events with no case, symbol or time, instead of failing.
    pub skip_incomplete: bool,
    /// Whether to keep each sequence uncut even where there is a window, as a prefix must be. Data
    /// with no cases is then one sequence.
    pub keep_whole: bool,
    /// The largest input that is accepted.
    pub limits: Limits,
    /// The sheet of a workbook, instead of the one that holds a log.
    pub sheet: Option<String>,
    /// Files that are read apart from the data and compared with it, and so must be split as it is.
    pub beside: Vec<PathBuf>,
    /// Stops a read that is under way.
    pub cancel: CancelToken,
    /// Whether to leave out each event's time, file and line, which saves time and memory.
    pub symbols_only: bool,
    /// Whether to keep the start of each line of a raw log, for [`Record::event_text`](crate::Record::event_text).
    pub keeps_text: bool,
    /// Where a table ends, if advice is being tried on its head.
    pub(crate) most_rows: Option<u64>,
}

/// A data format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A sequence a line, with symbols between white space.
    Lines,
    /// A sequence a line, each character a symbol.
    Chars,
    /// An id, a comma (or `;`, `|` or a tab), and then as [`Self::Lines`].
    IdLines,
    /// One sequence a file, with symbols between white space or line breaks.
    Stream,
    /// `N A`, then `length s1 ... sn`.
    Pautomac,
    /// `N A`, then `label length s1 ... sn`.
    Abbadingo,
    /// A table with an event or a sequence a row, and any common separator.
    Csv,
    /// An IEEE 1849 event log.
    Xes,
    /// A JSON array of symbols a line, or an object with `symbols`, or an object that is an event.
    /// Also one array of those.
    Jsonl,
    /// A Parquet table. It needs the feature `parquet`.
    Parquet,
    /// An Arrow IPC file or stream, also called Feather. It needs the feature `arrow`.
    Arrow,
    /// An Excel workbook. It needs the feature `excel`.
    Xlsx,
    /// A raw log, in which a line is an event and its template is the symbol.
    Log,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Lines,
        Self::Chars,
        Self::IdLines,
        Self::Stream,
        Self::Pautomac,
        Self::Abbadingo,
        Self::Csv,
        Self::Xes,
        Self::Jsonl,
        Self::Parquet,
        Self::Arrow,
        Self::Xlsx,
        Self::Log,
    ];

    /// The name by which messages and the command line know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Chars => "chars",
            Self::IdLines => "id-lines",
            Self::Stream => "stream",
            Self::Pautomac => "pautomac",
            Self::Abbadingo => "abbadingo",
            Self::Csv => "csv",
            Self::Xes => "xes",
            Self::Jsonl => "jsonl",
            Self::Parquet => "parquet",
            Self::Arrow => "arrow",
            Self::Xlsx => "xlsx",
            Self::Log => "log",
        }
    }
}

/// How data becomes symbols and sequences. A [`Model`](crate::Model) remembers it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Splitting {
    /// What a symbol is in plain text. Without it the text decides.
    pub unit: Option<Unit>,
    /// The text between symbols, in place of white space.
    pub delimiter: Option<String>,
    /// The columns or attributes that were named.
    pub columns: Columns,
    /// Cuts each sequence into windows.
    pub window: Option<Window>,
    /// Which events are kept: those with one of the wanted values in each column that has any, and
    /// with none of the excluded ones.
    pub filters: Vec<Filter>,
    /// A longer pause than this begins a new sequence.
    pub gap: Option<Duration>,
    /// How times are written: a `strptime` pattern such as `%d.%m.%Y %H:%M`, or the unit of a number,
    /// from `nanoseconds` to `days`, or `excel` for a spreadsheet's serial dates.
    pub time_format: Option<String>,
    /// In a raw log, the regular expression that finds a line's case. See [`CasePattern`](crate::log::CasePattern).
    pub case_pattern: Option<String>,
    /// Those of a raw log, once one has been read.
    pub templates: Option<Templates>,
}

/// A test of one column or attribute. It parses from, and displays as, `COLUMN=VALUE` or
/// `COLUMN!=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The column's name.
    pub column: String,
    /// The exact text to compare with.
    pub value: String,
    /// Whether events with that value are the ones left out.
    pub excludes: bool,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (column, value) = (text.split_once('=').filter(|(column, _)| !column.is_empty()))
            .ok_or_else(|| Error::invalid("expected COLUMN=VALUE or COLUMN!=VALUE"))?;
        let excludes = column.ends_with('!');
        let column = column[..column.len() - usize::from(excludes)].trim().to_owned();
        Ok(Self { column, value: value.trim().to_owned(), excludes })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}={}", self.column, if self.excludes { "!" } else { "" }, self.value)
    }
}

/// A length of time such as `90s`, `30m`, `3 d 4 h` or `PT30M`. A bare number is seconds.
///
/// # Errors
///
/// If it is negative, or has months or years, whose lengths vary.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let duration = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => (text.trim().parse::<jiff::Span>())
            .and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()))
            .and_then(Duration::try_from)
            .ok(),
    };
    duration.ok_or_else(|| {
        Error::invalid(format!("{} is no length of time such as 90s, 30m, 2h or 1d", quote(text)))
    })
}

/// What a symbol is in plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A run between white space. A line is a sequence.
    Words,
    /// A character. A line is a sequence.
    Chars,
    /// A run between white space. A file is a sequence.
    Stream,
}

/// Columns of a table, attributes in XES or keys in JSON. Those left out go by their usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// Together they identify an event's case.
    pub case: Vec<String>,
    /// Joined by `__`, they make an event's symbol. In XES one may name a classifier.
    pub symbol: Vec<String>,
    /// They order the events of a case.
    pub time: Vec<String>,
    /// Holds a whole sequence. `FIRST..LAST` names a run of columns with a symbol in each.
    pub sequence: Option<String>,
    /// Holds that sequence's id.
    pub id: Option<String>,
    /// Holds the number of times that sequence occurred, or is `none`.
    pub count: Option<String>,
}

/// A sliding window. A sequence shorter than it is kept whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The symbols in a window.
    pub size: NonZeroUsize,
    /// The symbols from the start of one window to the start of the next.
    pub stride: NonZeroUsize,
}

/// The order of the numbers in a date that does not begin with a four-digit year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// 01/02/2024 is in February.
    DayFirst,
    /// 01/02/2024 is in January.
    MonthFirst,
    /// 24/02/01 is in February 2024.
    YearFirst,
}

impl DateOrder {
    pub(crate) const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];

    pub(crate) fn name(self) -> &'static str {
        ["dmy", "mdy", "ymd"][self as usize]
    }
}

impl ReadOptions {
    /// Applies one setting of a [`Remedy`](crate::Remedy), or returns `None` if it is no such thing.
    pub fn apply(&mut self, name: &str, value: &str) -> Option<()> {
        let (splitting, text) = (&mut self.splitting, Some(value.to_owned()));
        match (name, value) {
            ("format", _) => {
                self.format = Some(*Format::ALL.iter().find(|own| own.name() == value)?)
            }
            ("encoding", _) => self.encoding = Some(value.parse().ok()?),
            ("case", _) => splitting.columns.case = Vec::from_iter(text),
            ("symbol", _) => splitting.columns.symbol = Vec::from_iter(text),
            ("time", _) => splitting.columns.time = Vec::from_iter(text),
            ("sequence", _) => splitting.columns.sequence = text,
            ("id", _) => splitting.columns.id = text,
            ("count", _) => splitting.columns.count = text,
            ("split", "words") => (splitting.unit, splitting.delimiter) = (Some(Unit::Words), None),
            ("split", "chars") => (splitting.unit, splitting.delimiter) = (Some(Unit::Chars), None),
            ("split", "tab") => (splitting.unit, splitting.delimiter) = (None, Some("\t".into())),
            ("split", _) => (splitting.unit, splitting.delimiter) = (None, text),
            ("time_format", _) => splitting.time_format = text,
            ("date_order", _) => {
                self.date_order = Some(DateOrder::ALL.into_iter().find(|own| own.name() == value)?);
            }
            ("skip_incomplete", "true") => self.skip_incomplete = true,
            ("case_pattern", _) => splitting.case_pattern = text,
            ("window", _) => {
                splitting.window =
                    Some(Window { size: value.parse().ok()?, stride: NonZeroUsize::MIN })
            }
            ("where", _) => splitting.filters.push(value.parse().ok()?),
            ("separator", "tab") => self.separator = Some(b'\t'),
            ("separator", _) => self.separator = Some(*value.as_bytes().first()?),
            ("sheet", _) => self.sheet = text,
            _ => return None,
        }
        Some(())
    }
}

impl Splitting {
    /// This, with whatever it leaves open taken from `remembered`.
    pub(crate) fn or(&self, remembered: &Self) -> Self {
        let (own, old) = (&self.columns, &remembered.columns);
        let either = |own: &Vec<String>, old: &Vec<String>| {
            if own.is_empty() { old.clone() } else { own.clone() }
        };
        // Columns for events and columns for whole sequences rule each other out.
        let none = Columns::default();
        let old_events = if own.sequence.is_some() { &none } else { old };
        let old_rows = if own.case.is_empty() && own.symbol.is_empty() { old } else { &none };
        Self {
            unit: self.unit.or(remembered.unit),
            delimiter: self
                .delimiter
                .clone()
                .or(remembered.delimiter.clone().filter(|_| self.unit.is_none())),
            columns: Columns {
                case: either(
                    &own.case,
                    if self.case_pattern.is_some() { &none.case } else { &old_events.case },
                ),
                symbol: either(&own.symbol, &old_events.symbol),
                time: either(&own.time, &old_events.time),
                sequence: own.sequence.clone().or_else(|| old_rows.sequence.clone()),
                id: own.id.clone().or_else(|| old_rows.id.clone()),
                count: own.count.clone().or_else(|| old_rows.count.clone()),
            },
            window: self.window.or(remembered.window),
            filters: (remembered.filters.iter())
                .filter(|old| self.filters.iter().all(|own| own.column != old.column))
                .chain(&self.filters)
                .cloned()
                .collect(),
            gap: self.gap.or(remembered.gap),
            case_pattern: (self.case_pattern.clone())
                .or_else(|| remembered.case_pattern.clone().filter(|_| own.case.is_empty())),
            templates: self.templates.clone().or_else(|| remembered.templates.clone()),
            time_format: self.time_format.clone().or_else(|| remembered.time_format.clone()),
        }
    }
}

//! What a caller can say about how data is read.

use std::num::NonZeroUsize;

use crate::{Encoding, Limits};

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
    /// A JSON array of symbols a line, or an object with `symbols`. Also one array of those.
    Jsonl,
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
    ];

    /// The name by which messages and the command line know it.
    pub fn name(self) -> &'static str {
        ["lines", "chars", "id-lines", "stream", "pautomac", "abbadingo", "csv", "xes", "jsonl"]
            [self as usize]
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
    /// Holds a whole sequence.
    pub sequence: Option<String>,
    /// Holds that sequence's id.
    pub id: Option<String>,
    /// Holds the number of times that sequence occurred.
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
                case: either(&own.case, &old_events.case),
                symbol: either(&own.symbol, &old_events.symbol),
                time: either(&own.time, &old_events.time),
                sequence: own.sequence.clone().or_else(|| old_rows.sequence.clone()),
                id: own.id.clone().or_else(|| old_rows.id.clone()),
                count: own.count.clone().or_else(|| old_rows.count.clone()),
            },
            window: self.window.or(remembered.window),
        }
    }
}

//! The columns that order events, where names alone do not settle them.

use super::header::TimeRole;
use super::{Row, Table, simplify};
use crate::Error;
use crate::data::events::{EventLog, Kind, is_missing_time, kind_of};
use crate::error::Result;

/// How many rows are looked at to see what a column holds.
const HEAD_ROWS: usize = 100;

/// Words in the name of a column of dates.
const DATE_WORDS: [&str; 3] = ["date", "day", "datum"];

/// Parts of the name of a column in which `01:30` is a length of time.
const DURATIONS: [&str; 8] =
    ["duration", "dauer", "elapsed", "spent", "taken", "wait", "delay", "length"];

/// A name made only of these is that of the time of an event.
const EVENT_WORDS: &str = "date time timestamp datetime stamp day ts dt utc local at on of event \
    activity action log logged created occurred recorded start started end ended complete completed \
    finish finished when datum tag zeit uhrzeit zeitpunkt zeitstempel fecha hora data heure \
    horodatage tijd tijdstip";

/// How words begin that name a time which belongs to the case or the plan, not to the event.
const OTHER_TIMES: &str =
    "due deadline birth born dob expir planned promised expected estimated fällig frist geburt";

pub(super) struct TimeColumns {
    /// One way to order events, or several pairs of a date and a time of day that must agree.
    choices: Vec<Vec<usize>>,
    /// Only its values suggest the column, which may hold some other date than the event's.
    is_guess: bool,
    has_rows: bool,
}

impl TimeColumns {
    /// Pairs a lone time of day with its date, and the reverse. `taken` have other roles.
    pub(super) fn find(table: &mut Table, role: TimeRole, taken: &[usize]) -> Result<Self> {
        let mut rows = table.peek_rows(HEAD_ROWS, true);
        let names = &table.header.names;
        rows.retain(|row| !row.fields().eq(names.iter().map(String::as_bytes)));
        let values = Values { table, rows, taken };
        let is_unnamed = role == TimeRole::Unknown;
        let (time, may_add_date, may_add_clock) = match role {
            TimeRole::Only(time) => (time, false, false),
            TimeRole::Named(time) => (time, true, false),
            TimeRole::Usual(time) => (time, true, true),
            TimeRole::Unknown => (values.dated_column()?, false, true),
        };
        let is_event_word = |word: &String| EVENT_WORDS.split(' ').any(|known| known == word);
        let is_event_time = |&column: &usize| {
            let words = words_of(values.name(column));
            !words.is_empty() && words.iter().all(is_event_word)
        };
        let is_guess = is_unnamed && !time.iter().all(is_event_time);
        let mut choices: Vec<Vec<usize>> = match time[..] {
            [clock] if may_add_date && values.holds(clock, &[Kind::Clock]) => {
                values.dates().into_iter().map(|date| vec![date, clock]).collect()
            }
            [date] if may_add_clock && values.holds(date, &[Kind::Date]) => {
                values.clocks(date).into_iter().map(|clock| vec![date, clock]).collect()
            }
            _ => Vec::new(),
        };
        if choices.is_empty() {
            choices.push(time);
        }
        Ok(Self { choices, is_guess, has_rows: !values.rows.is_empty() })
    }

    pub(super) fn first(&self) -> &[usize] {
        &self.choices[0]
    }

    pub(super) fn all(&self) -> Vec<usize> {
        self.choices.concat()
    }

    /// Tells `log` what times the events of `table` will have.
    pub(super) fn announce(&self, table: &Table, log: &mut EventLog) -> Result<()> {
        if self.choices.len() > 1 {
            let shown: Vec<String> =
                self.choices.iter().map(|pair| table.header.show(pair)).collect();
            log.doubts().rival_pairs = Some(format!(
                "the times {} disagree; name the right pair with --time DATE,TIME, or keep the \
                 file's order with --time none",
                shown.join(" and ")
            ));
        }
        if self.is_guess {
            log.doubts().guessed_column = Some(format!(
                "the dates in {} go against the order of the rows, and may not be those of the \
                 events; name the column with --time if they are, or else pass --time none",
                table.header.show(self.first())
            ));
        }
        if self.has_rows { log.expect_times(self.all().len()) } else { Ok(()) }
    }
}

/// The first rows of a table.
struct Values<'a> {
    table: &'a Table,
    rows: Vec<Row>,
    taken: &'a [usize],
}

impl Values<'_> {
    /// The column of dates in a table where no name marks one. Ignoring it would misorder events.
    fn dated_column(&self) -> Result<Vec<usize>> {
        let dated = self.free(|column| self.is_full(column) && self.is_dated(column));
        if dated.len() > 1 {
            let message = format!(
                "the columns {} all hold dates; name the one that orders events with --time, or \
                 keep the file's order with --time none",
                self.table.header.show(&dated).replace(" + ", ", ")
            );
            return Err(Error::invalid(message).at(self.table.line));
        }
        Ok(dated)
    }

    /// The columns that may hold the date of a time of day.
    fn dates(&self) -> Vec<usize> {
        let is_date_word = |word: &str| DATE_WORDS.contains(&&*simplify(word));
        let dated = self.free(|column| self.is_dated(column));
        if dated.is_empty() {
            // Days may be numbered. If they cannot be read at all, that must be reported.
            return self.fullest(self.free(|column| {
                words_of(self.name(column)).iter().any(|word| is_date_word(word))
                    && self.filled(column).next().is_some()
                    && !self.holds(column, &[Kind::Clock])
            }));
        }
        let plain = dated.iter().find(|&&column| is_date_word(self.name(column)));
        plain.map(|&column| vec![column]).unwrap_or_else(|| self.fullest(dated))
    }

    /// The columns that may hold the time of day on `date`, alone or after that date.
    fn clocks(&self, date: usize) -> Vec<usize> {
        self.fullest(self.free(|column| {
            let name = simplify(self.name(column));
            let repeats_date = |row: &Row| row.get(column).starts_with(row.get(date));
            self.holds(column, &[Kind::Clock]) && !DURATIONS.iter().any(|part| name.contains(part))
                || self.holds(column, &[Kind::DateAndClock]) && self.rows.iter().all(repeats_date)
        }))
    }

    /// Those of `columns` that have no gaps, unless all have.
    fn fullest(&self, mut columns: Vec<usize>) -> Vec<usize> {
        if columns.iter().any(|&column| self.is_full(column)) {
            columns.retain(|&column| self.is_full(column));
        }
        columns
    }

    /// The wanted columns among those that have no role and whose names do not rule them out.
    fn free(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_other = |word: &String| OTHER_TIMES.split(' ').any(|start| word.starts_with(start));
        (0..self.table.header.names.len())
            .filter(|column| !self.taken.contains(column) && is_wanted(*column))
            .filter(|&column| !words_of(self.name(column)).iter().any(is_other))
            .collect()
    }

    fn is_dated(&self, column: usize) -> bool {
        self.holds(column, &[Kind::Date, Kind::DateAndClock])
    }

    /// Whether most values are of these kinds. A mistyped one must not hide its column.
    fn holds(&self, column: usize, kinds: &[Kind]) -> bool {
        let fitting = self.filled(column).filter_map(kind_of).filter(|kind| kinds.contains(kind));
        2 * fitting.count() > self.filled(column).count()
    }

    fn is_full(&self, column: usize) -> bool {
        self.filled(column).count() == self.rows.len()
    }

    fn filled(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        self.rows.iter().map(move |row| row.get(column)).filter(|value| !is_missing_time(value))
    }

    fn name(&self, column: usize) -> &str {
        &self.table.header.names[column]
    }
}

/// The words of a name such as `due_date` or `PaymentDueDate`, in lower case.
fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let is_one_word = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(is_one_word).filter(|word| word[0].is_alphabetic());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

//! The account of what was read.

use std::fmt;

use crate::error::counted;
use crate::options::Splitting;

/// What has been read. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Each format met, with its columns and any window.
    pub formats: Vec<String>,
    /// The number of sequences, repeats included.
    pub sequences: u64,
    /// Their total length.
    pub symbols: u64,
    /// How many different symbols were read, whatever a model or a header adds to the alphabet.
    pub distinct_symbols: usize,
    /// What was skipped or is otherwise worth knowing, such as `2 blank lines skipped`.
    pub notes: Vec<String>,
    /// How the data was split, for a [`Model`](crate::Model) to remember.
    pub splitting: Splitting,
    /// The columns of a table that gave the ids.
    pub id_columns: Vec<String>,
    /// All the columns of that table that were read, in its order.
    pub used_columns: Vec<String>,
    /// Whether that table has an event a row.
    pub has_event_rows: bool,
    /// The start of the first sequence, by which people can check the reading.
    pub first_sequence: Option<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let formats =
            if self.formats.is_empty() { "nothing".into() } else { self.formats.join(" and ") };
        write!(formatter, "read {formats}")?;
        write!(
            formatter,
            ": {}, {}, {}",
            counted(self.sequences, "sequence"),
            counted(self.symbols, "symbol"),
            counted(self.distinct_symbols as u64, "distinct symbol")
        )?;
        self.notes.iter().try_for_each(|note| write!(formatter, "; {note}"))
    }
}

/// Something that is counted while reading: a noun, and what happened to those.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Note(pub(super) &'static str, pub(super) &'static str);

pub(super) const BLANK_LINE: Note = Note("blank line", "skipped");

#[derive(Default)]
pub(super) struct Notes {
    counts: Vec<(Note, u64)>,
    remarks: Vec<String>,
    /// What the first event that a filter left out has in that filter's column.
    pub(super) first_filtered: Option<String>,
}

impl Notes {
    pub(super) fn add(&mut self, note: Note, count: u64) {
        match self.counts.iter_mut().find(|entry| entry.0 == note) {
            Some(entry) => entry.1 += count,
            None if count > 0 => self.counts.push((note, count)),
            None => {}
        }
    }

    pub(super) fn remark(&mut self, remark: impl Into<String>) {
        let remark = remark.into();
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let sentence = |&(Note(noun, fate), count)| format!("{} {fate}", counted(count, noun));
        self.counts.iter().map(sentence).chain(self.remarks.iter().cloned()).collect()
    }
}

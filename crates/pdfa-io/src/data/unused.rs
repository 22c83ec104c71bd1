//! Options that the format of the data has no use for, which are refused and not ignored.

use super::detect::Layout;
use super::table::Roles;
use super::text::TextLayout;
use super::{Columns, ReadOptions, Splitting, Unit};
use crate::Error;
use crate::error::Result;

/// The options given that apply to none of the files so far. Files may differ in format.
pub(super) struct Unused {
    options: Vec<&'static str>,
    /// What the last file was read as.
    format: Option<&'static str>,
}

impl Unused {
    pub(super) fn new(options: &ReadOptions) -> Self {
        let Splitting { unit, delimiter, columns, .. } = &options.splitting;
        let Columns { case, symbol, time, sequence, id, count } = columns;
        let all = [
            ("--case", !case.is_empty()),
            ("--symbol", !symbol.is_empty()),
            ("--time", !time.is_empty()),
            ("--sequence", sequence.is_some()),
            ("--id", id.is_some()),
            ("--count", count.is_some()),
            ("--split words", *unit == Some(Unit::Words)),
            ("--split chars", *unit == Some(Unit::Chars)),
            ("--split", delimiter.is_some()),
            ("--separator", options.separator.is_some()),
            ("--date-order", options.date_order.is_some()),
            ("--skip-incomplete", options.skip_incomplete),
        ];
        let given = all.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        Self { options: given.collect(), format: None }
    }

    /// Strikes out the options that apply to a file.
    pub(super) fn meet(&mut self, layout: &Layout) {
        const EVENTS: &[&str] =
            &["--case", "--symbol", "--time", "--date-order", "--skip-incomplete"];
        const ROWS: &[&str] = &["--sequence", "--id", "--count"];
        const WORDS: &[&str] = &["--split words", "--split"];
        const CHARS: &[&str] = &["--split chars"];
        const TABLE: &[&str] = &["--separator"];
        let (format, used): (_, &[&[&str]]) = match layout {
            Layout::Text(text @ TextLayout { unit: Unit::Chars, .. }) => {
                (text.format().name(), &[CHARS])
            }
            Layout::Text(text) => (text.format().name(), &[WORDS]),
            Layout::Counted(format) => (format.name(), &[&["--split words"]]),
            Layout::Jsonl => ("jsonl", &[ROWS]),
            Layout::Xes => ("xes", &[EVENTS]),
            Layout::Table(_, Roles::Events(_)) => ("a table with an event a row", &[TABLE, EVENTS]),
            Layout::Table(_, Roles::Sequences(_)) => {
                ("a table with a sequence a row", &[TABLE, ROWS, WORDS, CHARS])
            }
        };
        self.options.retain(|option| !used.iter().any(|group| group.contains(option)));
        self.format = Some(format);
    }

    /// Fails if any option is left, once every file has been met.
    pub(super) fn refuse(&self) -> Result<()> {
        let (Some(option), Some(format)) = (self.options.first(), self.format) else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "it is read as {format}, to which {option} does not apply; leave that option out or, \
             if the data is in another format, say which with --format"
        )))
    }
}

//! Options that the format of the data has no use for, which are refused and not ignored.

use pdfa_core::message::{option, option_set};

use crate::error::{Error, Result};
use crate::options::{Columns, NONE, ReadOptions, Splitting, Unit};

// The options that apply to each kind of data.
pub(super) const EVENTS: &str =
    "case symbol time time=none date_order time_format skip_incomplete where";
pub(super) const ROWS: &str = "case symbol sequence id count time=none time_format where";
pub(super) const WORDS: &str = "split=words split";
pub(super) const CHARS: &str = "split=chars";

/// The options given that apply to none of the files so far. Files may differ in format.
pub(super) struct Unused {
    options: Vec<&'static str>,
    /// What the last file was read as.
    format: Option<String>,
}

impl Unused {
    pub(super) fn new(options: &ReadOptions) -> Self {
        let Splitting { unit, delimiter, columns, filters, time_format, case_pattern, .. } =
            &options.splitting;
        let Columns { case, symbol, time, sequence, id, count } = columns;
        let all = [
            ("case", !case.is_empty()),
            ("case_pattern", case_pattern.is_some()),
            ("symbol", !symbol.is_empty()),
            ("time", time.iter().any(|name| name != NONE)),
            ("time=none", *time == [NONE]),
            ("sequence", sequence.is_some()),
            ("id", id.is_some()),
            ("count", count.is_some()),
            ("split=words", *unit == Some(Unit::Words)),
            ("split=chars", *unit == Some(Unit::Chars)),
            ("split", delimiter.is_some()),
            ("where", !filters.is_empty()),
            ("time_format", time_format.is_some()),
            ("separator", options.separator.is_some()),
            ("date_order", options.date_order.is_some()),
            ("skip_incomplete", options.skip_incomplete),
            ("sheet", options.sheet.is_some()),
        ];
        let given = all.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        Self { options: given.collect(), format: None }
    }

    /// Strikes out the options that apply to a file that is read as `format`.
    pub(super) fn meet(&mut self, format: &str, used: &[&str]) {
        self.options.retain(|option| {
            !used.iter().flat_map(|group| group.split(' ')).any(|own| own == *option)
        });
        self.format = Some(format.to_owned());
    }

    /// Fails if any option is left, once every file has been met.
    pub(super) fn refuse(&self) -> Result<()> {
        let (Some(unused), Some(format)) = (self.options.first(), &self.format) else {
            return Ok(());
        };
        let unused = unused
            .split_once('=')
            .map_or_else(|| option(unused), |(name, value)| option_set(name, value));
        Err(Error::invalid(format!(
            "it is read as {format}, to which {unused} does not apply; leave that option out or, \
             if the data is in another format, say which with {}",
            option("format")
        )))
    }
}

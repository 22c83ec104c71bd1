//! Where data comes from, and how it is read.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pdfa_core::message::option;
use pdfa_io::{
    DateOrder, Encoding, EventLog, Filter, Format, Limit, Limits, ReadOptions, Reader, Unit, Window,
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::values::{self, Texts, each_parsed, parsed, texts};
use crate::{Error, Result};

/// Sequences or events to read, and how to read them.
#[derive(Debug)]
pub struct Data {
    /// The files that it names.
    paths: Vec<PathBuf>,
    source: pdfa_io::Data,
    pub(crate) options: DataOptions,
    /// Files that it is compared with, and so must be split as they are.
    pub(crate) beside: Vec<PathBuf>,
}

/// How data is read. The default works everything out, or follows the model that the data is for.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DataOptions {
    /// A file's format, instead of the one that its name and first lines suggest.
    #[serde(deserialize_with = "format")]
    #[schemars(with = "Option<String>")]
    pub format: Option<Format>,
    /// A file's encoding, such as windows-1252, if it is neither UTF-8 nor UTF-16 with a mark.
    #[serde(deserialize_with = "encoding")]
    #[schemars(with = "Option<String>")]
    pub encoding: Option<Encoding>,
    /// The columns that identify an event's case.
    #[serde(deserialize_with = "texts")]
    #[schemars(with = "Texts")]
    pub case: Vec<String>,
    /// The columns that make an event's symbol; in XES, attributes or a classifier.
    #[serde(deserialize_with = "texts")]
    #[schemars(with = "Texts")]
    pub symbol: Vec<String>,
    /// The columns that order a case's events, or `none` for the order given.
    #[serde(deserialize_with = "texts")]
    #[schemars(with = "Texts")]
    pub time: Vec<String>,
    /// The column or JSON key that holds a whole sequence, in data with one a row.
    pub sequence: Option<String>,
    /// The column or key that holds that sequence's id.
    pub id: Option<String>,
    /// The column or key that holds how often that sequence occurred.
    pub count: Option<String>,
    /// What separates the symbols in a text: `words`, `chars`, `tab`, or a text such as a comma.
    pub split: Option<String>,
    /// The character between a table's fields, instead of the one that fits its header.
    #[serde(deserialize_with = "separator")]
    #[schemars(with = "Option<String>")]
    pub separator: Option<u8>,
    /// How to read a date such as 01/02/2024: `dmy`, `mdy` or `ymd`.
    #[serde(deserialize_with = "date_order")]
    #[schemars(with = "Option<String>")]
    pub date_order: Option<DateOrder>,
    /// How times are written, such as `%d.%m.%Y %H:%M`, or what a number counts: `seconds`, or `excel` days.
    pub time_format: Option<String>,
    /// Keep only the events with `COLUMN=VALUE`, or those with `COLUMN!=VALUE`.
    #[serde(rename = "where", deserialize_with = "filters")]
    #[schemars(with = "Texts")]
    pub filters: Vec<Filter>,
    /// Begin a new sequence after a longer pause than this, such as `30m`, or so many seconds.
    #[serde(deserialize_with = "gap")]
    #[schemars(with = "Option<values::NumberOrText>")]
    pub gap: Option<Duration>,
    /// In a raw log, the regular expression whose first group, or else whole match, is a line's case.
    pub case_pattern: Option<String>,
    /// The sheet of a workbook, instead of the one that holds a log.
    pub sheet: Option<String>,
    /// Leave out events that lack a case, symbol or time, instead of failing.
    pub skip_incomplete: bool,
    /// Cut each sequence, or one long stream with no cases, into windows of so many symbols.
    pub window: Option<NonZeroUsize>,
    /// Begin a window every so many symbols, instead of at each.
    pub stride: Option<NonZeroUsize>,
    /// Changes to the limits on input, such as `line=2G`.
    #[serde(deserialize_with = "limit")]
    #[schemars(with = "Texts")]
    pub limit: Vec<(Limit, u64)>,
}

impl Data {
    /// One file, or a folder of part files. `-` is standard input.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self::paths([path])
    }

    /// Several files, read in turn.
    pub fn paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self {
            source: pdfa_io::Data::files(&paths),
            paths,
            options: DataOptions::default(),
            beside: Vec::new(),
        }
    }

    /// The bytes of a file in any format, which are read once. The `name` bears on the format.
    pub fn stream(name: impl Into<PathBuf>, bytes: impl std::io::Read + Send + 'static) -> Self {
        Self::of(pdfa_io::Data::stream(name, bytes))
    }

    /// Sequences of symbol names, which are held at four bytes a symbol.
    pub fn sequences(
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        Self::of(pdfa_io::Data::sequences(sequences))
    }

    /// Sequences with any id and how often each occurred, which are taken as needed and read once.
    pub fn counted(
        sequences: impl Iterator<Item = (Option<String>, Vec<String>, u64)> + Send + 'static,
    ) -> Self {
        Self::of(pdfa_io::Data::counted(sequences))
    }

    /// Events in any order.
    pub fn events(log: EventLog) -> Self {
        Self::of(pdfa_io::Data::events(log))
    }

    /// A table in Arrow record batches, with an event or a sequence a row.
    ///
    /// # Errors
    ///
    /// If `batches` fails.
    #[cfg(feature = "arrow")]
    pub fn batches(batches: impl arrow_array::RecordBatchReader) -> Result<Self> {
        Ok(Self::of(pdfa_io::Data::batches(batches)?))
    }

    fn of(source: pdfa_io::Data) -> Self {
        Self { paths: Vec::new(), source, options: DataOptions::default(), beside: Vec::new() }
    }

    /// Says how to read it.
    #[must_use]
    pub fn options(self, options: DataOptions) -> Self {
        Self { options, ..self }
    }

    /// The files that it names.
    pub fn files(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(crate) fn into_source(self) -> pdfa_io::Data {
        self.source
    }

    /// A reader that splits as `model`'s data was split. Unknown symbols get ids past its alphabet.
    pub(crate) fn open(
        self,
        options: &ReadOptions,
        model: Option<&pdfa_io::Model>,
    ) -> Result<Reader> {
        Ok(Reader::new(self.source, options, model)?)
    }
}

impl DataOptions {
    /// The limits on input, with the changes applied.
    pub fn limits(&self) -> Limits {
        limits(&self.limit)
    }

    /// Whether data for `model` is expected to be a raw log.
    pub(crate) fn is_log(&self, model: &pdfa_io::Model) -> bool {
        let is_implied = self.case_pattern.is_some() || model.splitting.templates.is_some();
        self.format.map_or(is_implied, |format| format == Format::Log)
    }

    pub(crate) fn to_read_options(&self) -> Result<ReadOptions> {
        self.check()?;
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.encoding = self.encoding;
        options.separator = self.separator;
        options.date_order = self.date_order;
        options.skip_incomplete = self.skip_incomplete;
        options.limits = self.limits();
        options.sheet.clone_from(&self.sheet);

        let splitting = &mut options.splitting;
        match self.split.as_deref() {
            Some("words") => splitting.unit = Some(Unit::Words),
            Some("chars") => splitting.unit = Some(Unit::Chars),
            Some("tab") => splitting.delimiter = Some("\t".to_owned()),
            delimiter => splitting.delimiter = delimiter.map(str::to_owned),
        }
        let Self { case, symbol, time, sequence, id, count, .. } = self.clone();
        let columns = &mut splitting.columns;
        (columns.case, columns.symbol, columns.time) = (case, symbol, time);
        (columns.sequence, columns.id, columns.count) = (sequence, id, count);
        splitting.filters.clone_from(&self.filters);
        splitting.time_format.clone_from(&self.time_format);
        splitting.gap = self.gap;
        splitting.case_pattern.clone_from(&self.case_pattern);
        let stride = self.stride.unwrap_or(NonZeroUsize::MIN);
        splitting.window = self.window.map(|size| Window { size, stride });
        Ok(options)
    }

    fn check(&self) -> Result<()> {
        if let Some(Err(error)) = self.case_pattern.as_deref().map(pdfa_io::log::CasePattern::new) {
            return Err(Error::usage(error.message().marked()));
        }
        let of_events = [("case", &self.case), ("symbol", &self.symbol), ("time", &self.time)];
        let fault = match of_events.iter().find(|(_, columns)| !columns.is_empty()) {
            Some((name, _)) if self.sequence.is_some() => format!(
                "{} is for a sequence a row and {} for an event a row; leave one out",
                option("sequence"),
                option(name)
            ),
            _ if self.stride.is_some() && self.window.is_none() => {
                format!("{} needs {}", option("stride"), option("window"))
            }
            _ if self.split.as_deref() == Some("") => format!(
                "{} is empty; give `words`, `chars`, `tab` or the text between symbols",
                option("split")
            ),
            _ => return Ok(()),
        };
        Err(Error::usage(fault))
    }
}

fn format<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Format>, D::Error> {
    parsed(from, values::parse_format).map(Some)
}

fn encoding<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Encoding>, D::Error> {
    parsed(from, values::parse_encoding).map(Some)
}

fn separator<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u8>, D::Error> {
    parsed(from, values::parse_separator).map(Some)
}

fn date_order<'de, D: Deserializer<'de>>(from: D) -> Result<Option<DateOrder>, D::Error> {
    parsed(from, values::parse_date_order).map(Some)
}

fn filters<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Filter>, D::Error> {
    each_parsed(from, str::parse::<Filter>)
}

fn gap<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    parsed(from, values::parse_duration).map(Some)
}

pub(crate) fn limit<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(Limit, u64)>, D::Error> {
    each_parsed(from, values::parse_limit)
}

pub(crate) fn limits(changes: &[(Limit, u64)]) -> Limits {
    changes.iter().fold(Limits::default(), |all, &(limit, value)| all.with(limit, value))
}

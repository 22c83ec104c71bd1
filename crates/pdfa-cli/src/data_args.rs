//! The options that say how files are read and written.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pdfa_api::values::{
    format_names, parse_date_order, parse_duration, parse_format, parse_limit, parse_separator,
};
use pdfa_api::{
    Data, DataOptions, DateOrder, Encoding, Filter, Format, Limit, Model, Output, Result,
};

// Flatten this into a command that reads data. A doc comment here would replace the command's own.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading data")]
pub(crate) struct DataArgs {
    /// The data's format [default: from its name and first lines]
    #[arg(long, value_parser = PossibleValuesParser::new(format_names()).try_map(|name| parse_format(&name)))]
    format: Option<Format>,
    /// The data's encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// The columns that identify an event's case; repeat it or separate them with commas
    #[arg(long, value_name = "COLUMN")]
    case: Vec<String>,
    /// The columns that make an event's symbol; in XES, attributes or a classifier
    #[arg(long, visible_alias = "classifier", value_name = "COLUMN")]
    symbol: Vec<String>,
    /// The columns that order a case's events, or `none` for the file's order
    #[arg(long, value_name = "COLUMN")]
    time: Vec<String>,
    /// The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["case", "symbol", "time"])]
    sequence: Option<String>,
    /// The column or key that holds that sequence's id
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// The column or key that holds how often that sequence occurred, or `none`
    #[arg(long, value_name = "COLUMN")]
    count: Option<String>,
    /// What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","
    #[arg(long, value_name = "HOW", allow_hyphen_values = true)]
    split: Option<String>,
    /// The character between a table's fields, or `tab` [default: from the header]
    #[arg(long, value_name = "CHAR", value_parser = parse_separator)]
    separator: Option<u8>,
    /// How to read a date such as 01/02/2024 [default: from the whole column]
    #[arg(long, value_name = "ORDER", value_parser = PossibleValuesParser::new(["dmy", "mdy", "ymd"]).try_map(|name| parse_date_order(&name)))]
    date_order: Option<DateOrder>,
    /// How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days
    #[arg(long, value_name = "FORMAT")]
    time_format: Option<String>,
    /// Keep only the events with this value, or with `!=` the others; repeat it for more
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    gap: Option<Duration>,
    /// In a raw log, what finds a line's case: the first group of this regular expression, or its match
    #[arg(long, value_name = "REGEX", conflicts_with = "case", allow_hyphen_values = true)]
    case_pattern: Option<String>,
    /// The sheet of a workbook [default: the one that holds a log]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Leave out events that lack a case, symbol or time, instead of failing
    #[arg(long)]
    skip_incomplete: bool,
    /// Cut each sequence, or one long stream with no cases, into windows of N symbols
    #[arg(long, value_name = "N")]
    window: Option<NonZeroUsize>,
    /// Begin a window every K symbols [default: 1]
    #[arg(long, value_name = "K", requires = "window")]
    stride: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitArgs,
}

// Flatten this into a command that reads a model and no data.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct LimitArgs {
    /// Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model
    #[arg(long, value_name = "NAME=N", value_parser = parse_limit)]
    pub(crate) limit: Vec<(Limit, u64)>,
}

// Flatten this into a command that writes a file.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct ForceArgs {
    /// Replace an existing file even if it is not an earlier output of the same kind
    #[arg(long)]
    force: bool,
}

impl DataArgs {
    /// The files at `paths`, to be read as these options say.
    pub(crate) fn of(&self, paths: &[PathBuf]) -> Data {
        let given = self.clone();
        Data::paths(paths).options(DataOptions {
            format: given.format,
            encoding: given.encoding,
            case: given.case,
            symbol: given.symbol,
            time: given.time,
            sequence: given.sequence,
            id: given.id,
            count: given.count,
            split: given.split,
            separator: given.separator,
            date_order: given.date_order,
            time_format: given.time_format,
            filters: given.filters,
            gap: given.gap,
            case_pattern: given.case_pattern,
            sheet: given.sheet,
            skip_incomplete: given.skip_incomplete,
            window: given.window,
            stride: given.stride,
            limit: given.limits.limit,
        })
    }

    /// Like [`Self::of`], unless there are no paths.
    pub(crate) fn of_any(&self, paths: &[PathBuf]) -> Option<Data> {
        (!paths.is_empty()).then(|| self.of(paths))
    }

    /// Loads a model within the limits given.
    pub(crate) fn load_model(&self, path: &Path) -> Result<Model> {
        self.limits.load_model(path)
    }
}

impl LimitArgs {
    pub(crate) fn load_model(&self, path: &Path) -> Result<Model> {
        let options = DataOptions { limit: self.limit.clone(), ..DataOptions::default() };
        Model::load_within(path, options.limits())
    }
}

impl ForceArgs {
    pub(crate) fn output(self, path: &Path) -> Output {
        Output::new(path).force(self.force)
    }
}

//! The options that say how data is read.

use std::num::NonZeroUsize;
use std::path::Path;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use pdfa_core::Sample;
use pdfa_io::{
    DateOrder, Encoding, Format, Limit, Limits, Model, ReadOptions, Reader, Splitting, Summary,
    Unit, Window,
};

use crate::values::parse_size;

// Flatten this into a command that reads data. A doc comment here would replace the command's own.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading data")]
pub(crate) struct DataArgs {
    /// The data's format [default: from its name and first lines]
    #[arg(long, value_parser = format_parser())]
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
    /// The column or JSON key that holds a whole sequence, in data with one a row
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["case", "symbol", "time"])]
    sequence: Option<String>,
    /// The column or key that holds that sequence's id
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// The column or key that holds how often that sequence occurred
    #[arg(long, value_name = "COLUMN")]
    count: Option<String>,
    /// What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","
    #[arg(long, value_name = "HOW", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    split: Option<String>,
    /// The character between a table's fields, or `tab` [default: from the header]
    #[arg(long, value_name = "CHAR", value_parser = parse_separator)]
    separator: Option<u8>,
    /// How to read a date such as 01/02/2024 [default: from the whole column]
    #[arg(long, value_name = "ORDER", value_parser = date_order_parser())]
    date_order: Option<DateOrder>,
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
    limit: Vec<(Limit, u64)>,
}

impl DataArgs {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.encoding = self.encoding;
        options.splitting = self.splitting();
        options.separator = self.separator;
        options.date_order = self.date_order;
        options.skip_incomplete = self.skip_incomplete;
        options.limits = self.limits.limits();
        options
    }

    fn splitting(&self) -> Splitting {
        let mut splitting = Splitting::default();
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
        let stride = self.stride.unwrap_or(NonZeroUsize::MIN);
        splitting.window = self.window.map(|size| Window { size, stride });
        splitting
    }

    /// Loads a model within the limits given.
    pub(crate) fn load_model(&self, path: &Path) -> Result<Model, pdfa_io::Error> {
        self.limits.load_model(path)
    }

    /// Streams data that belongs to no model.
    pub(crate) fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Reader, pdfa_io::Error> {
        Reader::open(paths, &self.options())
    }

    /// Streams data split as the model's was. Unknown symbols get ids past its alphabet.
    pub(crate) fn open_for(
        &self,
        model: &Model,
        paths: &[impl AsRef<Path>],
    ) -> Result<Reader, pdfa_io::Error> {
        Reader::for_model(paths, &self.options(), model)
    }

    /// Loads data to learn from. The summary holds the splitting for the model to remember.
    pub(crate) fn read_sample(
        &self,
        paths: &[impl AsRef<Path>],
    ) -> Result<(Sample, Summary), pdfa_io::Error> {
        self.open(paths)?.into_sample()
    }
}

impl LimitArgs {
    pub(crate) fn limits(&self) -> Limits {
        self.limit.iter().fold(Limits::default(), |all, &(limit, value)| all.with(limit, value))
    }

    pub(crate) fn load_model(&self, path: &Path) -> Result<Model, pdfa_io::Error> {
        Model::load_within(path, self.limits())
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let formats = || Format::ALL.iter().copied();
    PossibleValuesParser::new(formats().map(Format::name).chain(["tsv"]))
        .map(move |name| formats().find(|format| format.name() == name).unwrap_or(Format::Csv))
}

fn date_order_parser() -> impl TypedValueParser<Value = DateOrder> {
    PossibleValuesParser::new(["dmy", "mdy", "ymd"]).map(|name| match &*name {
        "dmy" => DateOrder::DayFirst,
        "mdy" => DateOrder::MonthFirst,
        _ => DateOrder::YearFirst,
    })
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, or `tab`"),
    }
}

fn parse_limit(text: &str) -> Result<(Limit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, as in line=2G")?;
    let limits = || Limit::ALL.iter().copied();
    let limit = (limits().find(|limit| limit.name() == name)).ok_or_else(|| {
        format!("the limits are {}", Vec::from_iter(limits().map(Limit::name)).join(", "))
    })?;
    Ok((limit, parse_size(value)?))
}

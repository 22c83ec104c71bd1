//! Opens one input in the format that is guessed for it.

use std::path::{Path, PathBuf};

use pdfa_core::message::option;

use super::cell::Style;
#[cfg(feature = "arrow")]
use super::formats::arrow::{ArrowRows, Columnar, Ipc};
use super::formats::counted::Counted;
use super::formats::csv::CsvRows;
use super::formats::jsonl::{JsonRows, JsonSequences, Values};
use super::formats::text::Text;
use super::formats::xes::Xes;
use super::guess::{self, Context, Layout, TextLayout};
use super::slot::Source;
use super::spacing::{from_head, words_or_chars};
use super::summary::Notes;
use super::symbols::Symbols;
use super::table::{Plan, Rows, Table};
use super::unused::{CHARS, EVENTS, ROWS, WORDS};
use crate::error::{Error, Result};
use crate::input::{Input, plain_name};
use crate::options::{Format, Unit};

/// An input that is ready to be read.
pub(super) struct Opened {
    /// What the summary calls its format.
    pub(super) format: String,
    /// The options that the format takes, besides those of a table's plan.
    pub(super) uses: &'static [&'static str],
    /// What a symbol is, if it is plain text.
    pub(super) unit: Option<Unit>,
    pub(super) contents: Contents,
}

pub(super) enum Contents {
    Nothing,
    Sequences(Box<dyn Source>),
    Table(Box<Table>),
    Log(Input),
}

impl Opened {
    pub(super) fn sequences(
        format: &str,
        uses: &'static [&'static str],
        source: Box<dyn Source>,
    ) -> Self {
        Self { format: format.to_owned(), uses, unit: None, contents: Contents::Sequences(source) }
    }

    fn table(
        format: &str,
        uses: &'static [&'static str],
        rows: impl Rows + 'static,
        plan: Plan,
        context: Context<'_>,
    ) -> Result<Self> {
        let table = Table::new(Box::new(rows), plan, context.options)?;
        Ok(Self {
            format: format.to_owned(),
            uses,
            unit: None,
            contents: Contents::Table(table.into()),
        })
    }

    fn nothing() -> Self {
        Self { format: String::new(), uses: &[], unit: None, contents: Contents::Nothing }
    }
}

/// Opens text. `later` are the files still to be read.
pub(super) fn text(
    path: &Path,
    mut input: Input,
    later: &[PathBuf],
    context: Context<'_>,
    symbols: &mut Symbols,
    notes: &mut Notes,
) -> Result<Opened> {
    let (name, options) = (plain_name(path), context.options);
    let layout = from_head(&mut input, |head| guess::layout(&name, head, context))?;
    tracing::debug!(path = %path.display(), ?layout, "reading");
    Ok(match layout {
        Layout::Empty => Opened::nothing(),
        Layout::Text(layout) => plain_text(path, input, layout, later, context)?,
        Layout::Counted(format) => {
            let source = Counted::open(input, format)?;
            if context.known.is_none() {
                source.declare(symbols, options.limits)?;
            }
            Opened::sequences(format.name(), &["split=words"], Box::new(source))
        }
        Layout::Log => Opened {
            format: Format::Log.name().to_owned(),
            uses: &["case case_pattern time"],
            unit: None,
            contents: Contents::Log(input),
        },
        Layout::Xes => {
            let source = Xes::open(input, options, context.given);
            Opened::sequences(&source.describe(), &[EVENTS], Box::new(source))
        }
        Layout::Csv { lines_above, dialect, plan } => {
            let format = if dialect.separator == b'\t' { "tsv" } else { "csv" };
            let mut rows = CsvRows::open(input, lines_above, dialect, false, notes)?;
            rows.spans_lines = !context.is_live;
            Opened::table(format, &["separator"], rows, plan, context)?
        }
        Layout::JsonRows { is_one_array, plan } => {
            let rows = JsonRows::new(Values::open(input, is_one_array)?, &plan.names);
            Opened::table(Format::Jsonl.name(), &[], rows, plan, context)?
        }
        Layout::JsonSequences { is_one_array, keys } => {
            let (values, format) =
                (Values::open(input, is_one_array)?, options.splitting.time_format.as_deref());
            let source = JsonSequences::new(values, &context.given.columns, &keys, format)?;
            let renamed = keys.count.filter(|name| name != "count" && name != crate::options::NONE);
            let count = renamed
                .map(|name| format!(" (count {})", crate::error::quote(name)))
                .unwrap_or_default();
            let has_columns = keys.sequence.is_some();
            let uses: &[&str] =
                if has_columns { &[ROWS] } else { &["sequence id count time_format"] };
            Opened::sequences(&format!("jsonl{count}"), uses, Box::new(source))
        }
    })
}

fn plain_text(
    path: &Path,
    mut input: Input,
    layout: TextLayout,
    later: &[PathBuf],
    context: Context<'_>,
) -> Result<Opened> {
    let (TextLayout { unit, id_mark, style }, options) = (layout, context.options);
    let style = match (style, unit, &options.splitting.delimiter) {
        (Some(style), ..) => style,
        (None, Some(Unit::Chars), _) => Style::Chars,
        (None, _, Some(delimiter)) => Style::Delimited(delimiter.clone()),
        (None, Some(_), None) => Style::Words,
        (None, None, None) => words_or_chars(path, &mut input, later, context)?,
    };
    let unit = unit.unwrap_or(style.unit());
    let format = match unit {
        _ if id_mark.is_some() => Format::IdLines,
        Unit::Words => Format::Lines,
        Unit::Chars => Format::Chars,
        Unit::Stream => Format::Stream,
    };
    let name = match style {
        Style::List | Style::SpacedList | Style::Spmf => {
            format!("{} ({})", format.name(), style.describe())
        }
        _ => format.name().to_owned(),
    };
    let keeps_margins = format == Format::Chars
        && (options.format == Some(Format::Chars)
            || context.known.is_some_and(|known| known.id(" ").is_some()));
    let source = Text { input, style, id_mark, is_stream: unit == Unit::Stream, keeps_margins };
    let uses: &[&str] = if unit == Unit::Chars { &[CHARS] } else { &[WORDS] };
    Ok(Opened { unit: Some(unit), ..Opened::sequences(&name, uses, Box::new(source)) })
}

/// Opens a file in one of the binary formats.
#[allow(unused_variables, reason = "each format is a feature")]
pub(super) fn binary(
    format: Format,
    file: std::fs::File,
    context: Context<'_>,
    notes: &mut Notes,
) -> Result<Opened> {
    let limits = context.options.limits;
    match format {
        #[cfg(feature = "parquet")]
        Format::Parquet => {
            columnar(format.name(), super::formats::parquet::Parquet::open(file, limits)?, context)
        }
        #[cfg(feature = "arrow")]
        Format::Arrow => columnar(format.name(), Ipc::open(file, limits)?, context),
        #[cfg(feature = "excel")]
        Format::Xlsx => workbook(file, context, notes),
        _ => Err(Error::invalid(format!(
            "this is {}, which this build leaves out; turn on its Cargo feature, or name another {}",
            format.name(),
            option("format")
        ))),
    }
}

#[cfg(feature = "arrow")]
pub(super) fn columnar(
    format: &str,
    source: impl Columnar + 'static,
    context: Context<'_>,
) -> Result<Opened> {
    let rows = ArrowRows::new(Box::new(source));
    let (names, head) = rows.head(guess::HEAD_ROWS)?;
    Opened::table(format, &[], rows, guess::plan(names, head, None, context)?, context)
}

/// Opens the sheet that was named, or else the one that holds a log.
#[cfg(feature = "excel")]
fn workbook(file: std::fs::File, context: Context<'_>, notes: &mut Notes) -> Result<Opened> {
    use crate::error::quote;
    use crate::remedy::Refusal;

    let mut options = context.options.clone();
    (options.format, options.separator) = (Some(Format::Csv), Some(b','));
    let context = Context { options: &options, ..context };
    let mut book = super::formats::excel::Workbook::open(file, &options)?;
    let head_rows = (guess::HEAD_ROWS + guess::HEAD_LINES) as u64;
    let (all, mut logs, mut first_error) = (book.sheets(), Vec::new(), None);
    let is_wanted = |(name, is_visible): &&(String, bool)| {
        options.sheet.as_ref().map_or(*is_visible, |wanted| wanted.eq_ignore_ascii_case(name))
    };
    for (name, _) in all.iter().filter(is_wanted) {
        let head = book.csv(name, head_rows, &options)?;
        match guess::layout("", &guess::Head::new(&head, true, false), context) {
            Ok(Layout::Csv { lines_above, dialect, plan }) => {
                logs.push((name, Ok((lines_above, dialect, plan))))
            }
            // A sheet that has the columns is a log, whatever else is in doubt.
            Err(error) if guess::has_header(&guess::Head::new(&head, true, false), context) => {
                logs.push((name, Err(error)))
            }
            Err(error) => drop(first_error.get_or_insert(error)),
            Ok(_) => {}
        }
    }
    let list =
        |names: &mut dyn Iterator<Item = &String>| names.map(quote).collect::<Vec<_>>().join(", ");
    if logs.len() > 1 {
        let names = list(&mut logs.iter().map(|log| log.0));
        let refusal = Refusal::new(format!(
            "the sheets {names} all hold logs; name one with {}",
            option("sheet")
        ));
        return Err(logs
            .iter()
            .take(3)
            .fold(refusal, |refusal, log| refusal.advise("to read this one", &[("sheet", log.0)]))
            .into());
    }
    let Some((name, layout)) = logs.pop() else {
        return match (first_error, &options.sheet) {
            (Some(error), _) => Err(error),
            (None, Some(name)) if !all.iter().any(|sheet| is_wanted(&sheet)) => {
                let names = list(&mut all.iter().map(|sheet| &sheet.0));
                Err(Error::invalid(format!(
                    "there is no sheet {}; give {} one of {names}",
                    quote(name),
                    option("sheet")
                )))
            }
            (None, _) => Ok(Opened::nothing()),
        };
    };
    let (lines_above, dialect, plan) = layout?;
    let text =
        book.csv(name, options.most_rows.map_or(u64::MAX, |most| most + head_rows), &options)?;
    let input = Input::new(Box::new(std::io::Cursor::new(text)), options.limits);
    let rows = CsvRows::open(input, lines_above, dialect, true, notes)?;
    Opened::table(&format!("xlsx sheet {}", quote(name)), &["sheet"], rows, plan, context)
}

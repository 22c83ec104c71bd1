//! Opens one input in the format that is guessed for it.

use std::path::{Path, PathBuf};

use pdfa_core::message::option;

use super::bytes::has_inner_space;
use super::cell::Style;
#[cfg(feature = "arrow")]
use super::formats::arrow::{ArrowRows, Columnar, Ipc};
use super::formats::counted::Counted;
use super::formats::csv::CsvRows;
use super::formats::jsonl::{JsonRows, JsonSequences, Values, direct_keys};
use super::formats::text::Text;
use super::formats::xes::Xes;
use super::guess::{self, Context, HEAD_BYTES, Head, Layout, TextLayout};
use super::row::{Dialect, Row};
use super::slot::Source;
use super::summary::Notes;
use super::symbols::Symbols;
use super::table::{Plan, Rows, Table};
use super::unused::{CHARS, EVENTS, ROWS, WORDS};
use crate::error::{Error, Result, quote};
use crate::input::{Input, is_rereadable, plain_name};
use crate::options::{Filter, Format, NONE, Unit};

/// An input that is ready to be read.
pub(super) struct Opened {
    /// What the summary calls its format.
    pub(super) format: String,
    /// The options that the format takes, besides those of a table's plan.
    pub(super) uses: &'static [&'static str],
    /// What a symbol is, if it is plain text.
    pub(super) unit: Option<Unit>,
    pub(super) dialect: Option<Dialect>,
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
        Self {
            format: format.to_owned(),
            uses,
            unit: None,
            dialect: None,
            contents: Contents::Sequences(source),
        }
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
            dialect: None,
            contents: Contents::Table(table.into()),
        })
    }

    fn nothing() -> Self {
        Self {
            format: String::new(),
            uses: &[],
            unit: None,
            dialect: None,
            contents: Contents::Nothing,
        }
    }
}

/// Makes a guess from the first bytes of `input`, with more of them for as long as it wants more.
pub(super) fn from_head<T>(input: &mut Input, guess: impl Fn(&Head<'_>) -> Result<T>) -> Result<T> {
    loop {
        let (length, is_pipe) = (input.buffered().len(), input.is_pipe());
        let head =
            Head::new(input.buffered(), input.is_exhausted() || length >= HEAD_BYTES, is_pipe);
        let outcome = guess(&head);
        if !head.is_too_short() {
            return outcome;
        }
        // The head doubles, so that the guesses together take linear time, unless a pipe may pause.
        let may_pause =
            |input: &Input| is_pipe && (length < 1 << 16 || input.buffered().ends_with(b"\n"));
        while input.fill()?
            && !may_pause(input)
            && input.buffered().len() < (2 * length).min(HEAD_BYTES)
        {}
    }
}

/// Opens text. `later` are the other files that must be split as it is.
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
        Layout::Text(layout) => plain_text(input, layout, later, context)?,
        Layout::Counted(format) => {
            let mut source = Counted::open(input, format)?;
            let is_label = |own: &&Filter| format == Format::Abbadingo && own.column == "label";
            let filters = options.splitting.filters.iter().filter(is_label);
            source.filters.0.extend(filters.map(|filter| (0, filter.clone())));
            source.needs_choice = context.known.is_none() && source.filters.0.is_empty();
            let takes_all = context.given.filters.iter().all(|own| is_label(&own));
            let uses: &[&str] = if takes_all { &["split=words where"] } else { &["split=words"] };
            if context.known.is_none() {
                source.declare(symbols, options.limits)?;
            }
            Opened::sequences(format.name(), uses, Box::new(source))
        }
        Layout::Log => Opened {
            format: Format::Log.name().to_owned(),
            uses: &["case case_pattern time time=none"],
            unit: None,
            dialect: None,
            contents: Contents::Log(input),
        },
        Layout::Xes => {
            let source = Xes::open(input, options, context.given);
            Opened::sequences(&source.describe(), &[EVENTS], Box::new(source))
        }
        Layout::Csv { header_line, dialect, plan } => {
            csv(input, header_line, dialect, plan, context, notes)?
        }
        Layout::Json { is_one_array, plan } => {
            json(Values::open(input, is_one_array)?, plan, context)?
        }
    })
}

pub(super) fn csv(
    input: Input,
    header_line: u64,
    dialect: Dialect,
    plan: Plan,
    context: Context<'_>,
    notes: &mut Notes,
) -> Result<Opened> {
    let format = if dialect.separator == b'\t' { "tsv" } else { "csv" };
    let mut rows = CsvRows::open(input, header_line, &plan, dialect, false, notes)?;
    rows.spans_lines = !context.is_live;
    let opened = Opened::table(format, &["separator"], rows, plan, context)?;
    Ok(Opened { dialect: Some(dialect), ..opened })
}

/// Whether the first line has few of the names in `plan`, and so goes on with its rows.
pub(super) fn lacks_header(input: &mut Input, dialect: Dialect, plan: &Plan) -> Result<bool> {
    let first = input.peek_line(&mut input.cursor())?;
    let first = first.and_then(|line| Row::of_line(line, dialect.separator)).unwrap_or_default();
    let is_name = |field: &[u8]| plan.names.iter().any(|name| name.as_bytes() == field);
    Ok(2 * first.fields().filter(|field| is_name(field)).count() <= first.width())
}

/// Opens JSON as a table, unless the quicker reader of sequences will do.
fn json(values: Values, plan: Option<Plan>, context: Context<'_>) -> Result<Opened> {
    let splitting = &context.options.splitting;
    let keys = match plan {
        None => splitting.columns.clone(),
        Some(plan)
            if let Some(keys) = direct_keys(&plan).filter(|_| splitting.filters.is_empty()) =>
        {
            keys
        }
        Some(plan) => {
            let rows = JsonRows::new(values, &plan.names);
            return Opened::table(Format::Jsonl.name(), &[], rows, plan, context);
        }
    };
    let source = JsonSequences::new(values, &context.given.columns, &keys, splitting)?;
    let renamed = keys.count.filter(|name| name != "count" && name != NONE);
    let count = renamed.map(|name| format!(" (count {})", quote(name))).unwrap_or_default();
    let uses: &[&str] = if keys.sequence.is_some() {
        &[ROWS]
    } else {
        &["sequence id count time_format time=none"]
    };
    Ok(Opened::sequences(&format!("jsonl{count}"), uses, Box::new(source)))
}

fn plain_text(
    mut input: Input,
    layout: TextLayout,
    later: &[PathBuf],
    context: Context<'_>,
) -> Result<Opened> {
    let (TextLayout { unit, id_mark, style, lone_names }, options) = (layout, context.options);
    let is_chosen = options.format == Some(Format::Chars)
        || context.given.unit.is_some()
        || context.known.is_some();
    let style = match (style, unit, &options.splitting.delimiter) {
        (Some(style), ..) => style,
        (None, Some(Unit::Chars), _) if is_chosen => Style::Chars,
        // An earlier file has only suggested it.
        (None, Some(Unit::Chars), _) => Style::GuessedChars.unless_joined(lone_names),
        (None, _, Some(delimiter)) => Style::delimited(delimiter),
        (None, Some(_), None) => Style::Words.unless_joined(lone_names),
        (None, None, None) => words_or_chars(&mut input, later, context)?.unless_joined(lone_names),
    };
    let unit = unit.unwrap_or(style.unit());
    let format = match unit {
        _ if id_mark.is_some() => Format::IdLines,
        Unit::Words => Format::Lines,
        Unit::Chars => Format::Chars,
        Unit::Stream => Format::Stream,
    };
    let name = match style {
        Style::List | Style::SpacedList | Style::DelimitedList(_) | Style::Spmf => {
            format!("{} ({})", format.name(), style.describe())
        }
        _ => format.name().to_owned(),
    };
    let keeps_margins = format == Format::Chars
        && (options.format == Some(Format::Chars)
            || context.known.is_some_and(|known| known.id(" ").is_some()));
    let is_counted = id_mark.is_some() && context.given.columns.count.as_deref() == Some("column1");
    let source =
        Text { input, style, id_mark, is_counted, is_stream: unit == Unit::Stream, keeps_margins };
    let uses: &[&str] = match (unit, id_mark) {
        (Unit::Chars, None) => &[CHARS],
        (_, None) => &[WORDS],
        _ if is_counted => &[CHARS, WORDS, "separator count"],
        _ => &[CHARS, WORDS, "separator"],
    };
    Ok(Opened { unit: Some(unit), ..Opened::sequences(&name, uses, Box::new(source)) })
}

/// Tells words from characters by the head of `input`, and if that has no white space, by those of
/// the `later` files, which must be split in the same way.
fn words_or_chars(input: &mut Input, later: &[PathBuf], context: Context<'_>) -> Result<Style> {
    if context.known.is_some_and(|known| known.names().any(|name| name.chars().count() > 1)) {
        return Ok(Style::Words);
    }
    let is_plain = |name: &str, head: &Head<'_>| {
        let layout =
            guess::container(name, head)?.is_none().then(|| guess::layout(name, head, context));
        Ok(matches!(layout, Some(Ok(Layout::Text(TextLayout { unit: None, .. })))))
    };
    // A later file that fails here reports that itself when its turn comes.
    let spaced_head = |path: &PathBuf| {
        let mut input = Input::open(path, context.options.encoding, context.options.limits).ok()?;
        let is_text = from_head(&mut input, |head| is_plain(&plain_name(path), head)).ok()?;
        (is_text && buffer_past_space(&mut input).ok()?).then_some(input)
    };
    let is_spaced = buffer_past_space(input)?;
    let other = later.iter().filter(|path| !is_spaced && is_rereadable(path)).find_map(spaced_head);
    let heads = [Some(&*input), other.as_ref()].into_iter().flatten().map(Input::buffered);
    match (is_spaced || other.is_some(), context.known) {
        (false, _) if input.is_exhausted() => Ok(Style::Chars),
        (false, _) => Ok(Style::GuessedChars),
        (true, Some(_)) => Ok(Style::Words),
        (true, None) => Ok(guess::words_or_chars(
            heads.flat_map(|head| head.split(|byte| b"\r\n".contains(byte))),
        )),
    }
}

/// Buffers the head to a little past its first white space, and returns whether it has any.
fn buffer_past_space(input: &mut Input) -> Result<bool> {
    const FURTHER_BYTES: usize = 128 << 10;
    let mut cursor = input.cursor();
    while cursor.offset < HEAD_BYTES
        && let Some(line) = input.peek_line(&mut cursor)?
    {
        if has_inner_space(line) {
            // A pipe that begins with white space is not kept waiting.
            let is_patient = !input.is_pipe() || cursor.lines > 9;
            while is_patient
                && input.buffered().len() < cursor.offset + FURTHER_BYTES
                && input.fill()?
            {}
            return Ok(true);
        }
    }
    Ok(false)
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
        let text = book.csv(name, head_rows, &options)?;
        let head = Head::new(&text, true, false);
        match guess::layout("", &head, context) {
            Ok(Layout::Csv { header_line, dialect, plan }) => {
                logs.push((name, Ok((header_line, dialect, plan))))
            }
            // A sheet that has the columns is a log, whatever else is in doubt.
            Err(error)
                if guess::find_header(&head, context, true, true)
                    .is_some_and(|own| own.is_usable) =>
            {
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
    let (header_line, dialect, plan) = layout?;
    let text =
        book.csv(name, options.most_rows.map_or(u64::MAX, |most| most + head_rows), &options)?;
    let input = Input::new(Box::new(std::io::Cursor::new(text)), options.limits);
    let rows = CsvRows::open(input, header_line, &plan, dialect, true, notes)?;
    Opened::table(&format!("xlsx sheet {}", quote(name)), &["sheet"], rows, plan, context)
}

//! Tells the text formats apart.

use pdfa_core::message::option;

use super::head::{Context, HEAD_ROWS, Head, ROW_BYTES};
use super::header::{Header, find_header};
use super::log;
use super::plan::plan;
use super::text::{TextLayout, id_lines, plain, text};
use crate::data::bytes::words;
use crate::data::cell::list_items;
use crate::data::formats::counted::{self, fields};
use crate::data::formats::jsonl::opens_one_array;
use crate::data::formats::text::IdLine;
use crate::data::json::{find_items, for_each_field};
use crate::data::number::whole_number;
use crate::data::row::{Dialect, Row};
use crate::data::table::Plan;
use crate::data::time::lone_time;
use crate::error::{Error, Result};
use crate::input::{self, refuse_fence};
use crate::options::{Columns, Format, Unit};

#[derive(Debug, PartialEq)]
pub(in crate::data) enum Layout {
    Empty,
    Text(TextLayout),
    Counted(Format),
    Xes,
    Log,
    /// The header is on line 0 if there is none.
    Csv {
        header_line: u64,
        dialect: Dialect,
        plan: Plan,
    },
    /// With no plan, the values are arrays of symbols.
    Json {
        is_one_array: bool,
        plan: Option<Plan>,
    },
}

/// How a text with this `name`, in lower case, and this `head` is laid out.
pub(in crate::data) fn layout(name: &str, head: &Head<'_>, context: Context<'_>) -> Result<Layout> {
    let format = context.options.format;
    // Other text may well begin with `<s>`. A log on one line is not read to its end for this.
    let starts = ["<?xml ", "<!-- ", "<!DOCTYPE ", "<log ", "<log><"];
    let is_start = |line: &str| line == "<log>" || starts.iter().any(|own| line.starts_with(own));
    let is_xml = || {
        starts.iter().any(|own| head.starts_with(own.as_bytes()))
            || head.filled(true).take(1).any(is_start)
    };
    if format.map_or_else(|| name.ends_with(".xes") || is_xml(), |own| own == Format::Xes) {
        return Ok(Layout::Xes);
    }
    let Some(first) = head.filled(true).next() else { return Ok(Layout::Empty) };
    let raw_log = |rival| log::require_cases(head, rival, context).map(|()| Layout::Log);
    match format {
        _ if log::is_meant(name, first, context) => raw_log(None),
        Some(Format::Lines) => Ok(Layout::Text(plain(Some(Unit::Words), head, context))),
        Some(Format::Chars) => Ok(Layout::Text(plain(Some(Unit::Chars), head, context))),
        Some(Format::Stream) => Ok(Layout::Text(plain(Some(Unit::Stream), head, context))),
        Some(Format::IdLines)
            if find_header(head, context, false, false).is_some_and(|own| own.is_usable) =>
        {
            let problem = "it has a header, which id-lines would take for a sequence";
            Err(Error::invalid(format!("{problem}; leave out {}", option("format"))))
        }
        Some(Format::IdLines) => {
            let mark = context.options.separator.or(IdLine::mark_in(first.as_bytes()));
            Ok(Layout::Text(id_lines(
                &Vec::from_iter(head.filled(false)),
                mark.unwrap_or(b','),
                context,
            )))
        }
        Some(format @ (Format::Pautomac | Format::Abbadingo)) => Ok(Layout::Counted(format)),
        Some(Format::Jsonl) => json(head, first, context),
        Some(_) => csv(name, find_header(head, context, true, true), context),
        None => match unnamed(name, head, first, context) {
            // A header has no time in it, and the first line of a log has.
            Err(error) if first.contains('\t') && !first.contains(char::is_numeric) => Err(error),
            layout @ (Ok(Layout::Text(_)) | Err(_)) if log::is_recognised(name, head, context) => {
                raw_log(layout.err())
            }
            layout => layout,
        },
    }
}

/// The layout where no option names a format.
fn unnamed(name: &str, head: &Head<'_>, first: &str, context: Context<'_>) -> Result<Layout> {
    let has_extension = |extensions: &[&str]| extensions.iter().any(|end| name.ends_with(end));
    let has_columns =
        context.given.columns != Columns::default() || context.options.separator.is_some();
    let (is_table, is_known) =
        (has_columns || has_extension(&[".csv", ".tsv"]), context.knows_start(first));
    if has_extension(&[".jsonl", ".ndjson", ".json"]) || begins_as_json(head, !is_known) {
        return json(head, first, context);
    } else if let Some(format) = counted_format(name, head) {
        return Ok(Layout::Counted(format));
    }
    // With a model, a line from a pipe is answered at once unless it may be a header.
    let may_be_header =
        first.split_once([',', ';', '|']).is_some_and(|own| !context.knows_start(own.1));
    let is_patient = is_table || context.known.is_none() || !is_known && may_be_header;
    let header = find_header(head, context, is_table, is_patient);
    if has_columns || header.as_ref().is_some_and(|header| header.is_usable) {
        return csv(name, header, context);
    }
    let lines = Vec::from_iter(head.filled(is_patient));
    for (line, number) in head.lines(false).zip(1..).take(2 * lines.len()) {
        refuse_fence(line).map_err(|error| error.at(number))?;
    }
    match text((head, &lines), header.as_ref(), is_table, context)? {
        Some(layout) => Ok(Layout::Text(layout)),
        None if header
            .as_ref()
            .is_some_and(|own| own.row.width() == 2 && own.is_named.is_none()) =>
        {
            let advise =
                |error: Error| error.advise("if it is no header", &[("format", "id-lines")]);
            csv(name, header, context).map_err(advise)
        }
        None => csv(name, header, context),
    }
}

/// The table below `header`, or why there is none.
fn csv(name: &str, header: Option<Header<'_>>, context: Context<'_>) -> Result<Layout> {
    let Some(header) = header else {
        let (separator, format) = (option("separator"), option("format"));
        let problem = "no header is found in the first lines";
        return Err(Error::invalid(format!("{problem}; add one, or pass {separator} or {format}")));
    };
    let (header_line, (dialect, rows)) = (header.row.line, header.rows(name.starts_with("part-")));
    let mut error = match plan(header.names.clone(), rows, Some(header.separator), context) {
        Ok(plan) => return Ok(Layout::Csv { header_line, dialect, plan }),
        Err(error) if header.is_usable => return Err(error.at(header_line.max(1))),
        Err(error) => error,
    };
    // Naming its fields would lose a line of data, and a name in another encoding matches none.
    error.remedies_mut().retain(|_| header_line == 0 || header.is_named != Some(false));
    error = header.row.fields().find_map(|name| input::text(name).err()).unwrap_or(error);
    if header.names.len() == 1 {
        error =
            error.advise("if there is no header and each word is a symbol", &[("format", "lines")]);
    }
    Err(error.at(header_line.max(1)))
}

/// JSON, whose objects are the rows of a table.
fn json(head: &Head<'_>, first: &str, context: Context<'_>) -> Result<Layout> {
    let (is_one_array, mut values) = (opens_one_array(first.as_bytes()), Vec::new());
    if is_one_array {
        let mut items = Vec::new();
        if find_items(head.bytes, &mut items).is_err()
            && (head.bytes.len() < ROW_BYTES || items.is_empty())
        {
            head.want_more();
        }
        items.retain(|item| item.start < ROW_BYTES);
        values.extend(items.into_iter().take(HEAD_ROWS).map(|item| &head.bytes[item]));
    } else {
        let mut lines = head.lines(!context.is_live && !first.contains('['));
        let next = || (lines.offset < ROW_BYTES).then(|| lines.next_filled())?;
        values.extend(std::iter::from_fn(next).take(HEAD_ROWS));
    }
    let (mut names, mut rows) = (pdfa_core::Alphabet::new(), Vec::new());
    for value in &values {
        let mut row = Row::default();
        let mut set =
            |path: &str, text: &[u8]| row.set(names.intern(path).index(), |out| out.extend(text));
        if for_each_field(value, &mut String::new(), &mut set).is_err() || names.len() > HEAD_ROWS {
            break;
        }
        rows.push(row);
    }
    let is_numbered = |name: &str| name.split('.').any(|key| key.parse::<u64>().is_ok());
    if values.len() == 1 && names.len() > 1 && names.names().all(is_numbered) {
        return Err(Error::invalid(
            "the whole table is one object; save an object for each row, as pandas does with \
             orient=\"records\"",
        ));
    } else if !rows.is_empty() {
        // Our own key comes before any other usual name.
        let mut options = context.options.clone();
        let sequence = &mut options.splitting.columns.sequence;
        if names.id("symbols").is_some()
            && sequence.as_ref().is_none_or(|own| names.id(own).is_none())
        {
            *sequence = Some("symbols".into());
        }
        let context = Context { options: &options, ..context };
        let plan = plan(names.names().map(str::to_owned).collect(), rows, None, context)?;
        return Ok(Layout::Json { is_one_array, plan: Some(plan) });
    }
    let has_time = |value: &&[u8]| {
        let items = list_items(super::head::utf8(&value[..value.len().min(400)]), false)
            .unwrap_or_default();
        items.len() > 1
            && items.iter().filter(|item| lone_time(item.as_bytes(), None).is_some()).count() == 1
    };
    if context.options.format.is_none() && values.len() > 1 && values.iter().take(24).all(has_time)
    {
        let problem =
            "each array has a time in it, as a row of a table has; save the rows as objects";
        return Err(Error::invalid(problem).advise("if they are sequences", &[("format", "jsonl")]));
    }
    Ok(Layout::Json { is_one_array, plan: None })
}

/// Damage past its first characters must not turn JSON into plain text.
fn begins_as_json(head: &Head<'_>, is_patient: bool) -> bool {
    // An indented document has only brackets on its first lines.
    let opening = head.filled(is_patient).take_while(|line| matches!(*line, "[" | "{")).count();
    let start = String::from_iter(head.filled(is_patient).take(opening + 1));
    let inside = start.trim_start_matches(['[', '{', ' ', '\t']);
    inside.len() < start.len() && inside.starts_with('"')
        || serde_json::from_str::<Vec<f64>>(&start).is_ok()
        || start.contains(',') && serde_json::from_str::<Vec<Vec<f64>>>(&start).is_ok()
}

/// PAutomaC or Abbadingo, if the name says so or the first lines keep to the header's counts.
fn counted_format(name: &str, head: &Head<'_>) -> Option<Format> {
    let named = match Vec::from_iter(name.split('.').skip(1))[..] {
        [.., "abbadingo" | "abd"] | [.., "abbadingo", "train" | "test"] => Some(Format::Abbadingo),
        [.., "pautomac"] | [.., "pautomac" | "spice", "train" | "test"] => Some(Format::Pautomac),
        [.., "spice", "prefix", _] => Some(Format::Pautomac),
        _ => None,
    };
    let lines = |is_patient| head.filled(is_patient).map(str::as_bytes);
    let Some(header) = lines(true).next().and_then(counted::Header::parse) else { return named };
    let fit =
        |line, format| fields(line, format).filter(|own| words(own.2).count() as u64 == own.1);
    let (formats, is_dat) = ([Format::Pautomac, Format::Abbadingo], name.ends_with(".dat"));
    // A pipe is kept waiting only while the question is open.
    let is_open =
        lines(true).nth(1).is_some_and(|line| formats.iter().any(|&own| fit(line, own).is_some()));
    let lines = Vec::from_iter(lines(is_open).skip(1));
    let fitting = |format| Vec::from_iter(lines.iter().filter_map(|line| fit(line, format)));
    // People add labels to a PAutomaC file and keep its name, but one odd line does not show that.
    let preferred = named.unwrap_or(formats[usize::from(is_dat)]);
    let score = |own| (fitting(own).len() + 2 * usize::from(Some(own) == named), own == preferred);
    let format = formats.into_iter().max_by_key(|&own| score(own))?;
    let fitting = fitting(format);
    let is_declared = |word| whole_number(word).is_none() || header.numbers(word);
    let is_in_range = fitting.len() > 4 || fitting.iter().all(|own| words(own.2).all(is_declared));
    let signs =
        fitting.len() + usize::from(lines.len() as u64 == header.sequences) + usize::from(is_dat);
    let is_marked = !fitting.is_empty() && 4 * signs >= 3 * lines.len().max(2) && is_in_range;
    (named.is_some() || is_marked).then_some(format)
}

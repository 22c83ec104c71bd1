//! Tells the text formats apart.

use super::columns::plan;
use super::context::Context;
use super::counts::counted_format;
use super::head::{HEAD_ROWS, Head, ROW_BYTES};
use super::header::{Failure, Found, find_header, rows_below};
use super::ids::{Ids, refuse_stray_ids};
use super::lists::{List, line_style, looks_like_table};
use super::log;
use crate::data::bytes::{has_inner_space, words};
use crate::data::cell::{EMPTY_SEQUENCE, Style};
use crate::data::formats::jsonl::opens_one_array;
use crate::data::formats::text::{ID_MARKS, IdLine};
use crate::data::json::{find_items, for_each_field};
use crate::data::row::{Dialect, Row};
use crate::data::table::{Plan, Shape};
use crate::error::{Error, Result};
use crate::input::refuse_fence;
use crate::options::{Columns, Format, Splitting, Unit};

/// With a window, lone words up to this long are events and not runs of characters.
const LONGEST_EVENT: usize = 48;

#[derive(Debug, PartialEq)]
pub(in crate::data) enum Layout {
    /// Only white space, which is in no format.
    Empty,
    Text(TextLayout),
    Counted(Format),
    Xes,
    Log,
    Csv {
        lines_above: u64,
        dialect: Dialect,
        plan: Plan,
    },
    JsonRows {
        is_one_array: bool,
        plan: Plan,
    },
    JsonSequences {
        is_one_array: bool,
        keys: Columns,
    },
}

#[derive(Debug, Default, PartialEq)]
pub(in crate::data) struct TextLayout {
    /// `None` leaves it to whether any line has white space.
    pub(in crate::data) unit: Option<Unit>,
    /// What follows the id, if each line begins with one.
    pub(in crate::data) id_mark: Option<u8>,
    /// A notation that the lines clearly follow.
    pub(in crate::data) style: Option<Style>,
}

/// How a text with this `name`, in lower case, and this `head` is laid out.
pub(in crate::data) fn layout(name: &str, head: &Head<'_>, context: Context<'_>) -> Result<Layout> {
    let format = context.options.format;
    // A log on one line is not read to its end to see how it begins.
    if format == Some(Format::Xes)
        || format.is_none()
            && (name.ends_with(".xes") || head.starts_with(b"<?xml ") || head.starts_with(b"<log "))
    {
        return Ok(Layout::Xes);
    }
    let Some(first) = head.filled(true).next() else { return Ok(Layout::Empty) };
    let raw_log = || log::require_cases(head, context).map(|()| Layout::Log);
    if log::is_meant(name, first, context) {
        return raw_log();
    }
    let text = |unit| Layout::Text(TextLayout { unit: Some(unit), ..TextLayout::default() });
    Ok(match format {
        Some(Format::Lines) if is_stream(head, context) => text(Unit::Stream),
        Some(Format::Lines) => text(Unit::Words),
        Some(Format::Chars) => text(Unit::Chars),
        Some(Format::Stream) => text(Unit::Stream),
        Some(Format::IdLines) if find_header(head, context, false, false).is_ok() => {
            let format = pdfa_core::message::option("format");
            return Err(Error::invalid(format!(
                "it has a header, which id-lines would take for a sequence; leave out {format}"
            )));
        }
        Some(Format::IdLines) => id_lines(head, IdLine::mark_in(first).unwrap_or(b','), context),
        Some(format @ (Format::Pautomac | Format::Abbadingo)) => Layout::Counted(format),
        Some(Format::Jsonl) => json(head, first, context)?,
        Some(_) => csv(
            name,
            find_header(head, context, true, true).map_err(|failure| failure.error)?,
            context,
        )?,
        None => match unnamed(name, head, first, context) {
            Ok(Layout::Text(_)) | Err(_) if log::is_recognised(name, head, context) => raw_log()?,
            layout => layout?,
        },
    })
}

/// The layout where no option names a format.
fn unnamed(name: &str, head: &Head<'_>, first: &[u8], context: Context<'_>) -> Result<Layout> {
    let has_extension = |extensions: &[&str]| extensions.iter().any(|end| name.ends_with(end));
    let has_columns =
        context.given.columns != Columns::default() || context.options.separator.is_some();
    let is_table = has_columns || has_extension(&[".csv", ".tsv"]);
    let is_known = knows_line(first, context);
    let is_known_after_id = IdLine::mark_in(first)
        .and_then(|mark| IdLine::of(first, mark))
        .filter(|line| !first.contains(&b'\t') || line.symbols().contains(&b' '))
        .is_some_and(|line| context.knows(words(line.symbols()).next()));
    if looks_like_xes(first) {
        return Ok(Layout::Xes);
    } else if has_extension(&[".jsonl", ".ndjson", ".json"]) || begins_as_json(head, !is_known) {
        return json(head, first, context);
    } else if let Some(format) = counted_format(name, head) {
        return Ok(Layout::Counted(format));
    }
    // With a model, a line from a pipe is answered at once unless it may be a header.
    let may_be_header =
        !is_known && !is_known_after_id && memchr::memchr3(b',', b';', b'|', first).is_some();
    let is_patient = is_table || context.known.is_none() || may_be_header;
    let Failure { error, is_familiar } = match find_header(head, context, is_table, is_patient) {
        Ok(found) => return csv(name, found, context),
        Err(failure) => failure,
    };
    let mut lines = head.lines(false);
    for _ in 0..head.filled(false).count() {
        lines.next_filled().map_or(Ok(()), refuse_fence).map_err(|error| error.at(lines.number))?;
    }
    let Splitting { unit, delimiter, .. } = &context.options.splitting;
    let plain = || {
        let unit = match unit {
            None | Some(Unit::Words) if is_stream(head, context) => Some(Unit::Stream),
            None if delimiter.is_some() => Some(Unit::Words),
            unit => *unit,
        };
        Ok(Layout::Text(TextLayout { unit, ..TextLayout::default() }))
    };
    let style = line_style(head.filled(is_patient), context);
    let has_tab_and_space = |line: &[u8]| line.contains(&b'\t') && line.contains(&b' ');
    if has_columns {
        return Err(error);
    } else if style.is_some() {
        return Ok(Layout::Text(TextLayout { unit: Some(Unit::Words), id_mark: None, style }));
    } else if let Some(lists) =
        ID_MARKS.into_iter().find_map(|mark| lists_after_ids(head, mark, context))
    {
        return Ok(lists);
    } else if delimiter.is_some()
        || context.given.unit.is_some()
        || is_known && !is_table && !head.filled(false).any(has_tab_and_space)
    {
        return plain();
    }
    match (!is_familiar).then(|| Ids::find(head, is_table, context)) {
        Some(Ids::After(mark)) => return Ok(id_lines(head, mark, context)),
        Some(Ids::BelowHeader) => {
            return Err(error.advise("if the first line is no header", &[("format", "id-lines")]));
        }
        _ if !is_patient && head.is_pipe && !is_known_after_id => return plain(),
        _ => {}
    }
    let lines: Vec<&[u8]> = head.filled(true).collect();
    let is_table = is_table || looks_like_table(&lines, is_familiar);
    match List::find(&lines, context) {
        Some(list) if !is_table || !is_familiar && list.is_headless => {
            Err(list.refusal(&lines, context))
        }
        _ if is_table => Err(error),
        _ => refuse_stray_ids(head, &lines).and_then(|()| plain()),
    }
}

fn csv(name: &str, found: Found<'_>, context: Context<'_>) -> Result<Layout> {
    let Found { header, separator, mut below } = found;
    below.is_patient =
        !context.is_live && (context.known.is_none() || !header.has_sequences(context));
    let (dialect, rows) = rows_below(&header, below, separator, name.starts_with("part-"), true);
    let plan = plan(header.names, rows, Some(separator), context);
    Ok(Layout::Csv {
        lines_above: header.line - 1,
        dialect,
        plan: plan.map_err(|error| error.at(header.line))?,
    })
}

fn id_lines(head: &Head<'_>, mark: u8, context: Context<'_>) -> Layout {
    let unit =
        context.options.splitting.unit.filter(|&unit| unit == Unit::Chars).or(Some(Unit::Words));
    let lines: Vec<IdLine<'_>> =
        head.filled(false).filter_map(|line| IdLine::of(line, mark)).collect();
    let style = line_style(lines.iter().map(IdLine::symbols), context);
    Layout::Text(TextLayout { unit, id_mark: Some(mark), style })
}

/// The layout, if each line is an id, `mark` and a printed list.
fn lists_after_ids(head: &Head<'_>, mark: u8, context: Context<'_>) -> Option<Layout> {
    let has_id = |line| IdLine::of(line, mark).is_some_and(|line| !line.symbols().is_empty());
    let layout = head.filled(false).all(has_id).then(|| id_lines(head, mark, context));
    layout.filter(|layout| matches!(layout, Layout::Text(TextLayout { style: Some(_), .. })))
}

/// JSON whose objects are the rows of a table, unless the quicker reader of sequences will do.
fn json(head: &Head<'_>, first: &[u8], context: Context<'_>) -> Result<Layout> {
    let is_one_array = opens_one_array(first);
    let Splitting { columns, filters, .. } = &context.options.splitting;
    let sequences = |keys| Ok(Layout::JsonSequences { is_one_array, keys });
    let mut values: Vec<&[u8]> = Vec::new();
    if is_one_array {
        let mut items = Vec::new();
        if find_items(head.bytes, &mut items).is_err()
            && (head.bytes.len() < ROW_BYTES || items.is_empty())
        {
            head.want_more();
        }
        values.extend(
            items
                .into_iter()
                .take(HEAD_ROWS)
                .take_while(|item| item.start < ROW_BYTES)
                .map(|item| &head.bytes[item]),
        );
    } else {
        let has_list = first.contains(&b'[');
        let mut lines = head.lines(!context.is_live && !has_list);
        while values.len() < HEAD_ROWS
            && lines.offset < ROW_BYTES
            && let Some(line) = lines.next_filled()
        {
            values.push(line);
        }
    }
    let (mut names, mut rows) = (pdfa_core::Alphabet::new(), Vec::new());
    for value in values {
        let mut row = Row::default();
        let mut set =
            |path: &str, text: &[u8]| row.set(names.intern(path).index(), |out| out.extend(text));
        if for_each_field(value, &mut String::new(), &mut set).is_err() || names.len() > HEAD_ROWS {
            break;
        }
        rows.push(row);
    }
    // The reader of sequences reports whatever is wrong with the first value.
    if rows.is_empty() {
        return sequences(columns.clone());
    }
    let is_list = |column: usize| rows.iter().any(|row| row.get(column).starts_with(b"["));
    let lists: Vec<usize> = (0..names.len()).filter(|&column| is_list(column)).collect();
    let has_symbols = names.id("symbols").is_some() && context.given.columns.symbol.is_empty();
    let mut own = context.options.clone();
    if has_symbols && columns.sequence.as_ref().is_none_or(|name| names.id(name).is_none()) {
        own.splitting.columns = Columns { sequence: Some("symbols".into()), ..columns.clone() };
    }
    let context = Context { options: &own, ..context };
    let plan = plan(names.names().map(str::to_owned).collect(), rows, None, context)?;
    let is_direct = |column: &usize| *column < names.len() && !plan.names[*column].contains('.');
    match &plan.shape {
        Shape::Sequences(roles)
            if matches!(roles.sequence[..], [column] if lists.contains(&column))
                && filters.is_empty()
                && plan.used().iter().all(is_direct)
                && roles.times.is_none_or(|times| plan.names[times] == "times")
                && plan.remarks.is_empty() =>
        {
            let name = |column: Option<usize>| column.map(|column| plan.names[column].clone());
            sequences(Columns {
                sequence: name(Some(roles.sequence[0])),
                id: name(roles.id),
                count: name(roles.count),
                ..Columns::default()
            })
        }
        _ => Ok(Layout::JsonRows { is_one_array, plan }),
    }
}

/// Windows over lines of one symbol each make sense only across the lines.
fn is_stream(head: &Head<'_>, context: Context<'_>) -> bool {
    let Splitting { delimiter, window, .. } = &context.options.splitting;
    let is_event = |line: &[u8]| {
        line.len() <= LONGEST_EVENT && !has_inner_space(line) && line != EMPTY_SEQUENCE.as_bytes()
    };
    window.is_some()
        && delimiter.is_none()
        && head.filled(true).all(is_event)
        && head.filled(true).count() > 1
}

/// Whether `line` begins as a sequence of the model would.
fn knows_line(line: &[u8], context: Context<'_>) -> bool {
    if context.options.splitting.unit != Some(Unit::Chars) {
        return context.knows(words(line).next());
    }
    let start = String::from_utf8_lossy(&line[..line.len().min(256)]);
    start.chars().take(64).all(|character| context.knows(Some(character.to_string().as_bytes())))
}

/// Other text may well begin with `<s>`.
fn looks_like_xes(line: &[u8]) -> bool {
    let starts = ["<?xml ", "<!-- ", "<!DOCTYPE ", "<log ", "<log><"];
    line == b"<log>" || starts.iter().any(|start| line.starts_with(start.as_bytes()))
}

/// Damage past its first characters must not turn JSON into plain text.
fn begins_as_json(head: &Head<'_>, is_patient: bool) -> bool {
    // An indented document has only brackets on its first lines.
    let mut start = Vec::new();
    for line in head.filled(is_patient) {
        start.extend_from_slice(line);
        if !matches!(line, b"[" | b"{") {
            break;
        }
    }
    let is_opening = |byte: &&u8| matches!(byte, b'[' | b'{') || byte.is_ascii_whitespace();
    let opening = start.iter().take_while(is_opening).count();
    opening > 0 && start.get(opening) == Some(&b'"')
        || start.starts_with(b"[") && serde_json::from_slice::<Vec<f64>>(&start).is_ok()
        || start.starts_with(b"[[")
            && start.contains(&b',')
            && serde_json::from_slice::<Vec<Vec<f64>>>(&start).is_ok()
}

//! Tells the text formats apart.

use pdfa_core::message::option;

use super::head::{Context, HEAD_ROWS, Head, ROW_BYTES};
use super::header::{Header, find_header};
use super::log;
use super::marks::starts;
use super::plan::plan;
use super::text::{Cut, TextLayout, counted_format, have_ids, id_lines, is_time, line_style};
use crate::data::bytes::{has_inner_space, words};
use crate::data::cell::EMPTY_SEQUENCE;
use crate::data::formats::jsonl::opens_one_array;
use crate::data::formats::text::{ID_MARKS, IdLine};
use crate::data::json::{find_items, for_each_field};
use crate::data::row::{Dialect, Row};
use crate::data::table::{Plan, Shape};
use crate::error::{Error, Result};
use crate::input::{refuse_fence, text};
use crate::options::{Columns, Format, Splitting, Unit};

/// With a window, lone words up to this long are events and not runs of characters.
const LONGEST_EVENT: usize = 48;

#[derive(Debug, PartialEq)]
pub(in crate::data) enum Layout {
    Empty,
    Text(TextLayout),
    Counted(Format),
    Xes,
    Log,
    Csv { lines_above: u64, dialect: Dialect, plan: Plan },
    JsonRows { is_one_array: bool, plan: Plan },
    JsonSequences { is_one_array: bool, keys: Columns },
}

/// How a text with this `name`, in lower case, and this `head` is laid out.
pub(in crate::data) fn layout(name: &str, head: &Head<'_>, context: Context<'_>) -> Result<Layout> {
    let format = context.options.format;
    // Other text may well begin with `<s>`. A log on one line is not read to its end for this.
    let starts = ["<?xml ", "<!-- ", "<!DOCTYPE ", "<log ", "<log><"].map(str::as_bytes);
    let is_xml = || {
        let is_start =
            |line: &[u8]| line == b"<log>" || starts.iter().any(|own| line.starts_with(own));
        starts.iter().any(|own| head.starts_with(own)) || head.filled(true).take(1).any(is_start)
    };
    if format.map_or_else(|| name.ends_with(".xes") || is_xml(), |own| own == Format::Xes) {
        return Ok(Layout::Xes);
    }
    let Some(first) = head.filled(true).next() else { return Ok(Layout::Empty) };
    let raw_log = || log::require_cases(head, context).map(|()| Layout::Log);
    match format {
        _ if log::is_meant(name, first, context) => raw_log(),
        Some(Format::Lines) => Ok(plain(Some(Unit::Words), head, context)),
        Some(Format::Chars) => Ok(plain(Some(Unit::Chars), head, context)),
        Some(Format::Stream) => Ok(plain(Some(Unit::Stream), head, context)),
        Some(Format::IdLines)
            if find_header(head, context, false, false).is_some_and(|own| own.is_usable) =>
        {
            let problem = "it has a header, which id-lines would take for a sequence";
            Err(Error::invalid(format!("{problem}; leave out {}", option("format"))))
        }
        Some(Format::IdLines) => {
            let mark = first.iter().copied().find(|byte| *byte == b'\t').or(IdLine::mark_in(first));
            let lines = Vec::from_iter(head.filled(false));
            Ok(Layout::Text(id_lines(&lines, mark.unwrap_or(b','), context)))
        }
        Some(format @ (Format::Pautomac | Format::Abbadingo)) => Ok(Layout::Counted(format)),
        Some(Format::Jsonl) => json(head, first, context),
        Some(_) => csv(name, find_header(head, context, true, true), context),
        None => match unnamed(name, head, first, context) {
            // A header has no time in it, and the first line of a log has.
            Err(error)
                if !error.remedies().is_empty()
                    && !first.iter().any(u8::is_ascii_digit)
                    && first.contains(&b'\t') =>
            {
                Err(error)
            }
            Ok(Layout::Text(_)) | Err(_) if log::is_recognised(name, head, context) => raw_log(),
            layout => layout,
        },
    }
}

/// The layout where no option names a format.
fn unnamed(name: &str, head: &Head<'_>, first: &[u8], context: Context<'_>) -> Result<Layout> {
    let has_extension = |extensions: &[&str]| extensions.iter().any(|end| name.ends_with(end));
    let Splitting { unit, delimiter, .. } = &context.options.splitting;
    let has_columns =
        context.given.columns != Columns::default() || context.options.separator.is_some();
    let is_table = has_columns || has_extension(&[".csv", ".tsv"]);
    let knows_start = |text: &[u8]| match unit {
        Some(Unit::Chars) => {
            let start = String::from_utf8_lossy(&text[..text.len().min(256)]);
            start.chars().take(64).all(|own| context.knows(own.to_string()))
        }
        _ => words(text).next().is_some_and(|word| context.knows(word)),
    };
    let is_known = knows_start(first);
    if has_extension(&[".jsonl", ".ndjson", ".json"]) || begins_as_json(head, !is_known) {
        return json(head, first, context);
    } else if let Some(format) = counted_format(name, head) {
        return Ok(Layout::Counted(format));
    }
    // With a model, a line from a pipe is answered at once unless it may be a header.
    let rest = memchr::memchr3(b',', b';', b'|', first).map(|mark| &first[mark + 1..]);
    let is_patient = is_table
        || context.known.is_none()
        || !is_known && rest.is_some_and(|rest| !knows_start(rest));
    let header = find_header(head, context, is_table, is_patient);
    if header.as_ref().is_some_and(|header| header.is_usable) {
        return csv(name, header, context);
    }
    let (lines, mut numbered) = (Vec::from_iter(head.filled(is_patient)), head.lines(false));
    for _ in &lines {
        numbered
            .next_filled()
            .map_or(Ok(()), refuse_fence)
            .map_err(|error| error.at(numbered.number))?;
    }
    let (texts, is_familiar) =
        (starts(&lines), header.as_ref().is_some_and(|own| own.familiarity > 0));
    let cuts =
        ID_MARKS.into_iter().map(|mark| (mark, Cut::at(char::from(mark).into(), &texts, context)));
    let ids = cuts.filter(|own| first.contains(&own.0)).find(|own| have_ids(&lines, &own.1));
    let ids = ids.map(|(mark, cut)| (id_lines(&lines, mark, context), cut.may_have_header()));
    let has_tab_and_space = |line: &&[u8]| line.contains(&b'\t') && line.contains(&b' ');
    let is_settled = delimiter.is_some()
        || context.given.unit.is_some()
        || is_known && !is_table && !lines.iter().any(has_tab_and_space);
    let unit = unit.or(delimiter.as_ref().map(|_| Unit::Words));
    match (line_style(&lines, context), ids, Cut::find(&texts, is_familiar, context)) {
        _ if has_columns => csv(name, header, context),
        (style @ Some(_), ..) => {
            Ok(Layout::Text(TextLayout { unit: Some(Unit::Words), id_mark: None, style }))
        }
        (_, Some((ids, _)), _) if ids.style.is_some() => Ok(Layout::Text(ids)),
        _ if is_settled => Ok(plain(unit, head, context)),
        (_, Some((ids, false)), _) if !is_familiar => Ok(Layout::Text(ids)),
        (_, Some(_), _) => csv(name, header, context).map_err(|error| {
            error.advise("if the first line is no header", &[("format", "id-lines")])
        }),
        (.., Some(cut)) if header.is_none() || !is_familiar && !cut.may_have_header() => {
            Err(cut.refusal())
        }
        (.., None) if !is_table => Ok(plain(unit, head, context)),
        _ => csv(name, header, context),
    }
}

fn plain(mut unit: Option<Unit>, head: &Head<'_>, context: Context<'_>) -> Layout {
    // Windows over lines of one symbol each make sense only across the lines.
    let Splitting { delimiter, window, .. } = &context.options.splitting;
    let is_event = |line: &[u8]| {
        line.len() <= LONGEST_EVENT && !has_inner_space(line) && line != EMPTY_SEQUENCE.as_bytes()
    };
    let may_be_stream =
        matches!(unit, None | Some(Unit::Words)) && window.is_some() && delimiter.is_none();
    if may_be_stream && head.filled(true).all(is_event) && head.filled(true).count() > 1 {
        unit = Some(Unit::Stream);
    }
    Layout::Text(TextLayout { unit, ..TextLayout::default() })
}

/// The table below `header`, or why there is none.
fn csv(name: &str, header: Option<Header<'_>>, context: Context<'_>) -> Result<Layout> {
    let Some(header) = header else {
        let (separator, format) = (option("separator"), option("format"));
        return Err(Error::invalid(format!(
            "no header is found in the first lines; add one, or pass {separator} or {format}"
        )));
    };
    let (line, (dialect, rows)) = (header.row.line, header.rows(name.starts_with("part-")));
    let mut error = match plan(header.names.clone(), rows, Some(header.separator), context) {
        Ok(plan) => return Ok(Layout::Csv { lines_above: line - 1, dialect, plan }),
        Err(error) if header.is_usable => return Err(error.at(line)),
        Err(error) => error,
    };
    // A line with a date in it is data, and a name in another encoding matches none that is asked for.
    error.remedies_mut().retain(|_| !header.names.iter().any(|name| is_time(&&name[..])));
    error = header.row.fields().find_map(|name| text(name).err()).unwrap_or(error);
    if header.row.width() == 1 {
        error =
            error.advise("if there is no header and each word is a symbol", &[("format", "lines")]);
    }
    Err(error.at(line))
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
        items.retain(|item| item.start < ROW_BYTES);
        values.extend(items.into_iter().take(HEAD_ROWS).map(|item| &head.bytes[item]));
    } else {
        let mut lines = head.lines(!context.is_live && !first.contains(&b'['));
        let next = || (lines.offset < ROW_BYTES).then(|| lines.next_filled())?;
        values.extend(std::iter::from_fn(next).take(HEAD_ROWS));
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
            let [sequence, id, count] = [Some(roles.sequence[0]), roles.id, roles.count].map(name);
            sequences(Columns { sequence, id, count, ..Columns::default() })
        }
        _ => Ok(Layout::JsonRows { is_one_array, plan }),
    }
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

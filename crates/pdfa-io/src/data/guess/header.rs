//! Where the header of a CSV file is, and how the file separates and quotes.

use pdfa_core::message::option;

use super::context::Context;
use super::head::{HEAD_LINES, HEAD_ROWS, Head, Lines, ROW_BYTES};
use super::names::Header;
use super::proposals::with_proposals;
use super::values::Values;
use crate::data::bytes::trim;
use crate::data::formats::csv::is_rule;
use crate::data::row::{Dialect, Row};
use crate::error::Error;
use crate::input::text;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub(super) struct Found<'a> {
    pub(super) header: Header,
    pub(super) separator: u8,
    pub(super) below: Lines<'a>,
}

/// Why the likeliest line is no usable header, and whether any of its names is a usual one.
pub(super) struct Failure {
    pub(super) error: Error,
    pub(super) is_familiar: bool,
}

/// Finds the first line that names the columns needed, under any separator.
///
/// A lone column counts only if the file `is_table` for another reason.
pub(super) fn find_header<'a>(
    head: &'a Head<'a>,
    context: Context<'_>,
    is_table: bool,
    is_patient: bool,
) -> Result<Found<'a>, Failure> {
    let separators =
        context.options.separator.map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
    let mut likeliest: Option<((usize, usize), Found<'_>, Error)> = None;
    let (mut next, mut filled_lines) = (head.lines(is_patient), 0);
    while filled_lines < HEAD_LINES && next.offset <= ROW_BYTES {
        let start = Lines { is_patient: false, ..next };
        let Some(line) = next.next().filter(|line| line.len() <= ROW_BYTES) else { break };
        filled_lines += usize::from(!trim(line).is_empty());
        let has = |&separator: &u8| memchr::memchr(separator, line).is_some();
        if trim(line).is_empty() || !is_table && !separators.iter().any(has) {
            continue;
        }
        let split = |&separator: &u8| {
            let mut below = start.clone();
            Some((below.next_row(Dialect::plain(separator))?, separator, below))
        };
        let mut rows: Vec<_> = separators.iter().filter_map(split).collect();
        rows.sort_by_key(|(row, ..)| std::cmp::Reverse(row.len()));
        // A title such as `Events` must not pass for the header of a table with one column.
        let is_lone = rows.first().is_some_and(|(row, ..)| row.width() == 1);
        if is_lone && (!is_table || is_followed_by_wider(&next, &separators)) {
            continue;
        }
        for (row, separator, below) in rows.into_iter().filter(|(row, ..)| is_lone || row.len() > 1)
        {
            let found = Found { header: Header::of(&row), separator, below };
            let rank = (found.header.familiarity(), row.width());
            match found.header.with_partition(context).roles(context) {
                Ok(roles) if !is_table && recurs(head, &row, roles.main_column(), separator) => {}
                Ok(_) => return Ok(found),
                Err(error) if likeliest.as_ref().is_none_or(|best| rank > best.0) => {
                    // A name in another encoding matches none that is asked for.
                    let error = row.fields().find_map(|name| text(name).err()).unwrap_or(error);
                    likeliest = Some((rank, found, error));
                }
                Err(_) => {}
            }
        }
    }
    let Some(((familiar, width), Found { header, separator, below }, mut error)) = likeliest else {
        let (separator, format) = (option("separator"), option("format"));
        let message = format!(
            "no header is found in the first lines; add one, or pass {separator} or {format}"
        );
        return Err(Failure { error: Error::invalid(message), is_familiar: false });
    };
    let (_, rows) = rows_below(&header, below, separator, false, false);
    error = with_proposals(error, &Values { header: &header, rows: &rows }, None, context);
    if width == 1 {
        error =
            error.advise("if there is no header and each word is a symbol", &[("format", "lines")]);
    }
    Err(Failure { error: error.at(header.line), is_familiar: familiar > 0 })
}

#[cfg(feature = "excel")]
pub(in crate::data) fn has_header(head: &Head<'_>, context: Context<'_>) -> bool {
    find_header(head, context, true, true).is_ok()
}

/// The first rows of data, and the dialect that they are in. A pipe is waited for only as `below`
/// says, or for one row if the caller `needs_row`.
pub(super) fn rows_below(
    header: &Header,
    mut below: Lines<'_>,
    separator: u8,
    is_from_spark: bool,
    needs_row: bool,
) -> (Dialect, Vec<Row>) {
    if (Lines { is_patient: needs_row, ..below })
        .next()
        .is_some_and(|line| is_rule(line, separator))
    {
        below.next();
    }
    let read = |escapes: bool| {
        let (dialect, mut lines, mut rows) =
            (Dialect { separator, escapes }, below.clone(), Vec::new());
        while rows.len() < HEAD_ROWS && lines.offset < below.offset + ROW_BYTES {
            lines.is_patient = below.is_patient || needs_row && rows.is_empty();
            let Some(row) = lines.next_row(dialect).filter(|row| row.width() <= header.names.len())
            else {
                break;
            };
            if row.width() > 0 && !row.fields().eq(header.names.iter().map(String::as_bytes)) {
                rows.push(row);
            }
        }
        (dialect, rows)
    };
    let usual = read(is_from_spark);
    if !(Lines { is_patient: false, ..below })
        .take(usual.1.len() + HEAD_LINES)
        .any(|line| line.contains(&b'\\'))
    {
        return usual;
    }
    // The other way of quoting is taken if it gets further.
    Some(read(!is_from_spark)).filter(|other| other.1.len() > usual.1.len()).unwrap_or(usual)
}

/// Whether one of the next lines has several fields of which one has a usual name.
fn is_followed_by_wider(lines: &Lines<'_>, separators: &[u8]) -> bool {
    let lines = Lines { is_patient: false, ..*lines }
        .take(HEAD_LINES)
        .filter(|line| line.len() <= ROW_BYTES);
    lines
        .flat_map(|line| separators.iter().filter_map(|&separator| Row::of_line(line, separator)))
        .any(|row| row.width() > 1 && Header::of(&row).familiarity() > 0)
}

/// Whether the name of `column` is also a field of some other line at hand, as a symbol is and a
/// column's name is not.
fn recurs(head: &Head<'_>, header: &Row, column: usize, separator: u8) -> bool {
    let mut rows = head.filled(false).map_while(|line| Row::of_line(line, separator));
    let has_name = |row: &Row| row.fields().any(|field| field == header.get(column));
    column < header.len()
        && rows.any(|row| row.width() > 1 && has_name(&row) && !row.fields().eq(header.fields()))
}

//! Where the header of a CSV file is, and how the file separates and quotes.

use super::head::{Context, HEAD_LINES, HEAD_ROWS, Head, Lines, ROW_BYTES};
use super::table::{CASE, Roles, SEQUENCE, SYMBOL, TIME, Table};
use crate::data::bytes::trim;
use crate::data::formats::csv::is_rule;
use crate::data::row::{Dialect, Row};

pub(in crate::data) struct Header<'a> {
    pub(super) row: Row,
    pub(super) names: Vec<String>,
    pub(super) separator: u8,
    below: Lines<'a>,
    /// Whether it names the columns needed.
    pub(in crate::data) is_usable: bool,
    /// How many roles have a column with a usual name.
    pub(super) familiarity: usize,
}

/// The first line that names the columns needed under any separator, or else the likeliest header.
///
/// A lone column counts only if the file `is_table` for another reason.
pub(in crate::data) fn find_header<'a>(
    head: &'a Head<'a>,
    context: Context<'_>,
    is_table: bool,
    is_patient: bool,
) -> Option<Header<'a>> {
    let separators = context.options.separator.map_or(b",;\t|".to_vec(), |own| vec![own]);
    // A title such as `Events` must not pass for the header of a table with one column.
    let rank = |own: &Header<'_>| {
        let width = own.row.width();
        (width > 1 && own.familiarity > 0, own.is_usable, own.familiarity, width)
    };
    let (mut best, mut next, mut seen) = (None::<Header<'_>>, head.lines(is_patient), 0);
    while seen < HEAD_LINES && next.offset <= ROW_BYTES {
        let start = next.at_hand();
        let Some(line) = next.next().filter(|line| line.len() <= ROW_BYTES) else { break };
        seen += usize::from(!trim(line).is_empty());
        let mut present = Vec::from_iter(separators.iter().filter(|own| line.contains(own)));
        present.sort_by_key(|&&own| std::cmp::Reverse(memchr::memchr_iter(own, line).count()));
        let is_lone = present.is_empty();
        present.extend(
            Some(&b' ').filter(|_| is_lone && seen == 1 && context.options.separator.is_none()),
        );
        present.extend(separators.first().filter(|_| is_table && is_lone));
        for &separator in present {
            let mut below = start.clone();
            let row = below
                .next_row(Dialect::plain(separator))
                .filter(|row| row.width() > usize::from(!is_table));
            let Some(row) = row.filter(|row| is_table || !is_data(head, row, separator)) else {
                continue;
            };
            let name = |index| String::from_utf8_lossy(row.get(index)).trim().to_owned();
            let names = Vec::from_iter((0..row.len()).map(name));
            let all = Vec::from_iter(
                names.iter().chain(context.partition.iter().map(|own| &own.0)).cloned(),
            );
            let table = Table::new(&all, &[], context);
            let familiarity =
                [CASE, SYMBOL, TIME, SEQUENCE].iter().filter_map(|own| table.usual(own)).count();
            let roles = table.roles();
            if separator == b' '
                && context.options.separator.is_none()
                && (familiarity < 2 || roles.is_err())
            {
                continue;
            }
            // With a model, a row that is a whole sequence is answered as it arrives.
            let is_answered = context.known.is_some() && matches!(roles, Ok(Roles::Sequences(_)));
            below.is_patient = roles.is_ok() && !context.is_live && !is_answered;
            let header =
                Header { row, names, separator, below, is_usable: roles.is_ok(), familiarity };
            if header.is_usable && header.row.width() > 1 {
                return Some(header);
            } else if best.as_ref().is_none_or(|best| rank(&header) > rank(best)) {
                next.is_patient &= !header.is_usable;
                best = Some(header);
            }
        }
    }
    best
}

/// Whether fields of `row` come again in other lines, as symbols do and the names of columns do not.
fn is_data(head: &Head<'_>, row: &Row, separator: u8) -> bool {
    let others = head
        .filled(false)
        .filter(|line| line.len() <= ROW_BYTES)
        .filter_map(|line| Row::of_line(line, separator));
    let others =
        Vec::from_iter(others.filter(|own| own.width() > 1 && !own.fields().eq(row.fields())));
    let recurs = |name: &&[u8]| {
        !name.is_empty() && others.iter().any(|own| own.fields().any(|field| field == *name))
    };
    let recurring = row.fields().take(HEAD_LINES).filter(recurs).count();
    2 * recurring > row.width() || recurring > 0 && others.iter().any(|own| own.len() != row.len())
}

impl Header<'_> {
    /// The first rows of data, and the dialect that they are in.
    pub(super) fn rows(&self, is_from_spark: bool) -> (Dialect, Vec<Row>) {
        let (separator, mut below) = (self.separator, self.below.clone());
        below.is_patient = self.is_usable;
        if below.clone().next().is_some_and(|line| is_rule(line, separator)) {
            below.next();
        }
        let read = |escapes: bool| {
            let (dialect, mut lines, mut rows) =
                (Dialect { separator, escapes }, below.clone(), Vec::new());
            while rows.len() < HEAD_ROWS
                && lines.offset < below.offset + ROW_BYTES
                && let Some(row) =
                    lines.next_row(dialect).filter(|row| row.width() <= self.names.len())
            {
                if row.width() > 0 && !row.fields().eq(self.row.fields()) {
                    rows.push(row);
                    lines.is_patient = self.below.is_patient;
                }
            }
            (dialect, rows)
        };
        let usual = read(is_from_spark);
        // The other way of quoting is taken if it gets further.
        let has_backslash =
            below.at_hand().take(usual.1.len() + HEAD_LINES).any(|line| line.contains(&b'\\'));
        let other = has_backslash.then(|| read(!is_from_spark));
        other.filter(|other| other.1.len() > usual.1.len()).unwrap_or(usual)
    }
}

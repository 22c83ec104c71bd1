//! Where the header of a CSV file is, if it has one, and how the file separates and quotes.

use foldhash::HashSet;

use super::cells::{names_in, starts};
use super::head::{Context, HEAD_LINES, HEAD_ROWS, Head, Lines, ROW_BYTES, utf8};
use super::names::{CASE, SEQUENCE, SYMBOL, TIME};
use super::table::{Roles, Table, has_digit, most, shape};
use crate::data::bytes::trim;
use crate::data::formats::csv::is_rule;
use crate::data::row::{Dialect, Row};

pub(in crate::data) struct Header<'a> {
    /// It is empty, and on line 0, if the columns have only numbers.
    pub(super) row: Row,
    pub(super) names: Vec<String>,
    pub(super) separator: u8,
    below: Lines<'a>,
    /// Whether it names the columns needed.
    pub(in crate::data) is_usable: bool,
    /// How many roles have a column with a usual name.
    pub(super) familiarity: usize,
    /// Whether the line has names and not data, if that can be told.
    pub(super) is_named: Option<bool>,
}

/// The first line that names the columns needed under any separator, or else the likeliest header.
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
        (
            own.row.width() > 1 && own.familiarity > 0,
            own.is_usable,
            own.familiarity,
            own.row.width(),
        )
    };
    let (mut best, mut next, mut seen) = (None::<Header<'_>>, head.lines(is_patient), 0);
    while seen < HEAD_LINES && next.offset <= ROW_BYTES {
        let start = next.at_hand();
        let Some(line) = next.next().filter(|line| line.len() <= ROW_BYTES) else { break };
        seen += usize::from(!trim(line).is_empty());
        let mut present = Vec::from_iter(separators.iter().filter(|own| line.contains(own)));
        present.sort_by_key(|&&own| std::cmp::Reverse(memchr::memchr_iter(own, line).count()));
        if present.is_empty() {
            present.extend(
                (seen == 1 && line.len() < 400 && line.iter().any(u8::is_ascii_alphabetic))
                    .then_some(&b' '),
            );
            present.extend(separators.first().filter(|_| is_table));
        }
        for &separator in present {
            let mut below = start.clone();
            let row = below.next_row(Dialect::plain(separator));
            let Some(row) = row.filter(|row| row.width() > usize::from(!is_table)) else {
                continue;
            };
            let name = |index| String::from_utf8_lossy(row.get(index)).trim().to_owned();
            let mut header =
                Header::new((0..row.len()).map(name).collect(), row, separator, below, context);
            if !separators.contains(&separator) && (header.familiarity < 2 || !header.is_usable) {
                continue;
            } else if header.familiarity > 0 && !is_table && header.compare(head, context).1 {
                (header.is_usable, header.familiarity) = (false, 0);
            }
            if header.is_usable && header.row.width() > 1 {
                return Some(header);
            } else if best.as_ref().is_none_or(|best| rank(&header) > rank(best)) {
                next.is_patient &= !header.is_usable;
                best = Some(header);
            }
        }
    }
    let mut best = best?;
    if best.is_usable || best.familiarity > 0 {
        return Some(best);
    }
    best.is_named = best.compare(head, context).0;
    let names = (1..=best.names.len()).map(|number| format!("column{number}")).collect();
    let mut numbered =
        Header::new(names, Row::default(), best.separator, head.lines(false), context);
    (numbered.is_usable, numbered.is_named) = (numbered.is_usable && is_table, Some(false));
    let is_data = best.is_named.map_or(numbered.is_usable, |is_named| !is_named);
    let is_open = numbered.is_usable || head.filled(false).count() > 1;
    Some(if is_data && is_open && best.row.line == 1 { numbered } else { best })
}

impl<'a> Header<'a> {
    fn new(
        names: Vec<String>,
        row: Row,
        separator: u8,
        mut below: Lines<'a>,
        context: Context<'_>,
    ) -> Self {
        let all =
            Vec::from_iter(names.iter().chain(context.partition.iter().map(|own| &own.0)).cloned());
        let table = Table::new(&all, &[], context);
        let familiarity =
            [CASE, SYMBOL, TIME, SEQUENCE].iter().filter_map(|own| table.usual(own)).count();
        let roles = table.roles();
        // With a model, a row that is a whole sequence is answered as it arrives.
        let is_answered = context.known.is_some() && matches!(roles, Ok(Roles::Sequences(_)));
        below.is_patient = roles.is_ok() && !context.is_live && !is_answered;
        Self {
            row,
            names,
            separator,
            below,
            is_usable: roles.is_ok(),
            familiarity,
            is_named: Some(true),
        }
    }

    /// Names are unlike the values below them, and data is like them or comes again. This gives
    /// whether the line has names, if that can be told, and whether most of its fields come again.
    fn compare(&self, head: &Head<'_>, context: Context<'_>) -> (Option<bool>, bool) {
        let lines = head.filled(false).filter(|line| line.len() <= ROW_BYTES);
        let others = lines.filter_map(|line| Row::of_line(line.as_bytes(), self.separator));
        let others = Vec::from_iter(others.filter(|own| !own.fields().eq(self.row.fields())));
        let cells = starts(others.iter().flat_map(Row::fields).map(utf8));
        let words = HashSet::from_iter(
            cells.iter().copied().flat_map(names_in).chain(cells.iter().copied()),
        );
        let names = starts(self.names.iter().map(String::as_str));
        let recurs = |word: &str| words.contains(word) || context.knows(word);
        // pandas leaves its index with no name.
        let (mut is_named, mut is_data) = (self.names[0].is_empty(), others.is_empty());
        for (index, &name) in names.iter().enumerate().filter(|own| !own.1.is_empty()) {
            let below = others.iter().filter(|row| row.width() > 1).map(|row| utf8(row.get(index)));
            let below = Vec::from_iter(below.filter(|cell| !cell.is_empty()));
            let are_numbered = !below.is_empty() && below.iter().all(|cell| has_digit(cell));
            let is_like = has_digit(name) && below.iter().any(|cell| shape(cell) == shape(name));
            let are_alike = below.iter().all(|cell| shape(cell) == shape(below[0]));
            is_named |= are_numbered
                && name.contains(char::is_alphabetic)
                && !recurs(name)
                && !is_like
                && (are_alike || !has_digit(name));
            is_data |= is_like || names_in(name).any(recurs);
        }
        ((is_named || is_data).then_some(is_named), most(&names, |name| cells.contains(name)))
    }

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
        // The other way of quoting is taken if it gets further.
        let usual = read(is_from_spark);
        let has_backslash =
            below.at_hand().take(usual.1.len() + HEAD_LINES).any(|line| line.contains(&b'\\'));
        let other = has_backslash.then(|| read(!is_from_spark));
        other.filter(|other| other.1.len() > usual.1.len()).unwrap_or(usual)
    }
}

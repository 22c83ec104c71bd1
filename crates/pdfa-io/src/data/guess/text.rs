//! Text with no usable header. A symbol may stand anywhere in a line and comes again, so a field
//! that does neither is an id, a count or a column, and must not be read as one.

use foldhash::HashSet;

use super::cells::{
    find_mark, is_usual, known_style, lone_names, names_in, notation, recur, starts,
};
use super::head::{Context, Head, utf8};
use super::header::Header;
use super::names::SEQUENCE;
use super::table::{count_up, distinct, has_digit, most};
use crate::data::bytes::has_inner_space;
use crate::data::cell::{EMPTY_SEQUENCE, Style};
use crate::data::formats::text::{ID_MARKS, IdLine, is_empty_row};
use crate::data::row::Row;
use crate::data::time::{Kind, kind_of, lone_time};
use crate::error::{Error, Result, quote};
use crate::options::{Splitting, Unit};

#[derive(Debug, Default, PartialEq)]
pub(in crate::data) struct TextLayout {
    /// `None` leaves it to whether the first lines have white space.
    pub(in crate::data) unit: Option<Unit>,
    /// What follows the id, if each line begins with one.
    pub(in crate::data) id_mark: Option<u8>,
    /// A notation that the lines clearly follow.
    pub(in crate::data) style: Option<Style>,
    /// For [`Style::unless_joined`].
    pub(in crate::data) lone_names: Vec<String>,
}

/// How to read `lines`, or `None` if they seem to be a table below the likeliest `header`.
pub(super) fn text(
    (head, lines): (&Head<'_>, &[&str]),
    header: Option<&Header<'_>>,
    is_table: bool,
    context: Context<'_>,
) -> Result<Option<TextLayout>> {
    let (Splitting { unit, delimiter, .. }, first) = (&context.options.splitting, lines[0]);
    let is_given = delimiter.is_some() || context.given.unit.is_some();
    let known = || known_style(lines, context).filter(|_| !is_given);
    if let style @ Some(_) = notation(lines, context).or_else(known) {
        return Ok(Some(TextLayout { unit: Some(Unit::Words), style, ..TextLayout::default() }));
    }
    let marks = ID_MARKS.into_iter().chain(*b": ");
    let is_padded = head.lines(false).take(lines.len()).all(|line| line.starts_with(b"  "));
    let ids = marks.filter_map(|mark| Ids::find(lines, mark, is_padded, context));
    let ids =
        ids.min_by_key(|own| (!own.are_clear, own.mark == b' ', first.find(own.mark as char)));
    let has_both = lines.iter().any(|line| line.contains('\t') && line.contains(' '));
    let is_settled = is_given || !is_table && !has_both && context.knows_start(first);
    let mut plain = plain(unit.or(delimiter.as_ref().map(|_| Unit::Words)), head, context);
    plain.lone_names = lone_names(if is_given { &[] } else { lines }, context);
    let is_named = header.map_or(Some(false), |header| header.is_named);
    let clear = ids.as_ref().filter(|ids| ids.are_clear && is_named == Some(false));
    match clear.map(|ids| id_lines(lines, ids.mark, context)) {
        Some(layout) if layout.style.is_some() || !is_settled => return Ok(Some(layout)),
        _ if is_settled => return Ok(Some(plain)),
        _ => {}
    }
    // A model shows whether names have spaces, and in a stream each line is one name.
    let mark = find_mark(lines, false, context).filter(|&mark| match mark {
        "\t" => context.known.is_none() || context.knows_part(" "),
        _ => is_usual(mark) || plain.unit != Some(Unit::Stream),
    });
    let fields = Fields::of(lines, header.map_or(b' ', |header| header.separator), ids.as_ref());
    let is_title = first.starts_with("# ") || SEQUENCE.split(' ').any(|name| name == first);
    let word = first.split(' ').next().unwrap_or(first);
    let is_in_doubt = mark.is_some()
        || fields.stand_out
        || ids.as_ref().is_some_and(|ids| ids.stand_out || ids.are_clear)
        || fields.are_even && header.is_some_and(|header| header.familiarity > 0);
    match (is_in_doubt, is_named) {
        (false, _) if is_title && lines.len() > 9 && !lines[9..].concat().contains(word) => {
            let problem = format!("{} seems to be a title; remove it", quote(first));
            Err(Error::invalid(problem).advise("if not", &[("format", "lines")]))
        }
        (false, _) => Ok(Some(plain).filter(|_| !is_table)),
        (_, Some(true)) => Ok(None),
        (_, None) if fields.are_even || is_table => Ok(None),
        _ => Err(refusal(lines, ids, mark, &fields)),
    }
}

pub(super) fn plain(mut unit: Option<Unit>, head: &Head<'_>, context: Context<'_>) -> TextLayout {
    // Windows over lines of one short word each make sense only across the lines.
    let Splitting { delimiter, window, .. } = &context.options.splitting;
    let is_word = |line: &str| !has_inner_space(line.as_bytes()) && line != EMPTY_SEQUENCE;
    let are_events = || head.filled(true).all(|line| line.len() <= 48 && is_word(line));
    let may_be_stream =
        unit.is_none_or(|unit| unit == Unit::Words) && window.is_some() && delimiter.is_none();
    if may_be_stream && are_events() && head.filled(true).count() > 1 {
        unit = Some(Unit::Stream);
    }
    TextLayout { unit, ..TextLayout::default() }
}

/// The layout of `lines` that each have an id before `mark`.
pub(super) fn id_lines(lines: &[&str], mark: u8, context: Context<'_>) -> TextLayout {
    let parts = Vec::from_iter(lines.iter().filter_map(|line| IdLine::of(line.as_bytes(), mark)));
    let rests = parts.iter().map(|line| utf8(line.symbols())).filter(|rest| !rest.is_empty());
    let unit = context.given.unit.or(context.known.and(context.options.splitting.unit));
    let unit = unit.filter(|&unit| unit == Unit::Chars).or(Some(Unit::Words));
    let style = notation(&Vec::from_iter(rests), context);
    TextLayout { unit, id_mark: Some(mark), style, lone_names: Vec::new() }
}

/// What stands before the first `mark` of the lines, where that may be an id.
struct Ids {
    mark: u8,
    /// Whether each line has one of its own.
    are_own: bool,
    /// Whether they are too unlike the rest to be symbols.
    stand_out: bool,
    /// Whether words or a list follow, so that there is no other reading.
    are_clear: bool,
    /// Whether they are numbers, and not in the order that ids would be.
    may_count: bool,
    /// How to split what follows, if not by words.
    inner: Option<String>,
}

impl Ids {
    fn find(lines: &[&str], mark: u8, is_padded: bool, context: Context<'_>) -> Option<Self> {
        let filled = lines.iter().map(|own| own.as_bytes()).filter(|own| !is_empty_row(own, mark));
        let parts = Vec::from_iter(filled.map(|line| IdLine::of(line, mark)));
        let pairs = parts.iter().flatten().map(|line| (utf8(line.id()), utf8(line.symbols())));
        let is_id = |id: &str| !id.contains([' ', '\t']) && id != "sep=" || mark == b':';
        let (ids, rests): (Vec<_>, Vec<_>) = pairs.filter(|own| is_id(own.0)).unzip();
        let (count, kinds, mark_text) = (ids.len(), distinct(&ids), char::from(mark).to_string());
        let rests = Some(starts(rests.into_iter())).filter(|_| 2 * count > parts.len())?;
        let first = rests.iter().find(|rest| !rest.is_empty())?;
        let (is_known, rest) = (context.knows_start(first), rests.join("\n"));
        let words = Vec::from_iter(rests.iter().flat_map(|rest| names_in(rest)).take(400));
        let symbols = HashSet::from_iter(words.iter().copied().chain(rest.split([' ', '\n'])));
        let (are_own, is_number) = (kinds == count, |own: &&str| own.parse::<u64>().is_ok());
        let are_foreign = ids.iter().all(|id| !symbols.contains(id) && !context.knows(id));
        let has_labels = most(&ids, |id| has_digit(id)) || mark == b':' && !rest.contains(':');
        let is_other_kind =
            !has_digit(&rest) || most(&ids, is_number) && !words.iter().any(is_number);
        let stand_out = match mark {
            _ if are_own && count > 4 && count_up(&ids) => true,
            b' ' if is_padded && most(&ids, is_number) && !rest.contains("  ") => true,
            _ if !are_foreign => false,
            b',' | b';' | b'|' => has_labels && kinds > 1,
            _ if has_labels && kinds > 2 && (is_other_kind || mark == b'\t' && are_own) => true,
            _ => {
                (has_labels || mark == b'\t')
                    && 5 * kinds >= 4 * count.max(10)
                    && recur(&words) > 0.5
            }
        };
        let inner = (stand_out || are_own).then(|| find_mark(&rests, false, context)).flatten();
        let has_words =
            (is_known || rest.contains(' ') && inner.is_none()) && !rest.contains(&mark_text);
        // A tab may as well stand between two symbols, and a mark after a space be one.
        let is_bound = match mark {
            b'\t' => are_foreign || count > 2,
            _ => !lines.iter().any(|line| line.contains(&format!(" {mark_text}"))),
        };
        let is_plain = are_own && has_words && is_bound && (has_digit(ids[0]) || !has_labels);
        let rise = ids.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b));
        let may_count = ids.iter().all(is_number) && !rise && distinct(&rests) == rests.len();
        // Counts come commonest first.
        let fall = count > 2 && ids.is_sorted_by(|a, b| (a.len(), a) > (b.len(), b));
        let are_counts = may_count && fall && !count_up(&ids) && context.known.is_none();
        let stand_out = stand_out || are_counts && is_plain;
        let are_clear = ID_MARKS.contains(&mark)
            && !are_counts
            && count == parts.len()
            && (is_plain || id_lines(lines, mark, context).style.is_some());
        let inner = inner.or((!rest.contains([' ', '\t'])).then_some("chars")).map(str::to_owned);
        let ids = Self { mark, are_own, stand_out, are_clear, may_count, inner };
        (are_clear || stand_out || are_foreign && kinds > 1).then_some(ids)
    }
}

/// What the lines are like as the rows of a table.
struct Fields {
    separator: u8,
    are_even: bool,
    /// Whether the columns hold different kinds of things.
    are_typed: bool,
    has_times: bool,
    /// Whether they are too unlike symbols to be read as plain text.
    stand_out: bool,
}

impl Fields {
    fn of(lines: &[&str], separator: u8, ids: Option<&Ids>) -> Self {
        let (lines, mark) = (starts(lines.iter().copied()), char::from(separator));
        // The first line may be a title or a header.
        let below = &lines[usize::from(lines.len() > 2)..];
        let mut rows = below.iter().filter_map(|line| Row::of_line(line.as_bytes(), separator));
        let width = rows.clone().next().map_or(0, |row| row.len());
        let rows = Vec::from_iter(rows.by_ref().take_while(|row| width > 1 && row.len() == width));
        let are_even = rows.len() == below.len().max(2);
        let ids = ids.filter(|ids| ids.mark == separator);
        let skipped = usize::from(ids.is_some_and(|ids| ids.are_own && ids.stand_out));
        let columns = (skipped..width).filter(|_| are_even);
        let holds = |own, test: fn(&[u8]) -> bool| most(&rows, |row| test(row.get(own)));
        let is_mixed =
            distinct(columns.clone().map(|own| holds(own, |cell| kind_of(cell).is_some())));
        let is_time = |cell: &[u8]| {
            kind_of(cell).is_some_and(|own| own != Kind::Number || lone_time(cell, None).is_some())
        };
        let has_times = is_mixed > 1 && columns.clone().any(|own| holds(own, is_time));
        // A count ends each line, where nothing else is a number and no sequence comes twice.
        let counted = if lines.first().is_some_and(|own| has_digit(own)) { &lines } else { below };
        let bodies = counted.iter().map(|line| line.trim_end_matches(char::is_numeric));
        let bodies = bodies.filter(|body| body.ends_with([' ', '\t']) && !has_digit(body));
        let are_columns = match mark {
            ' ' => false,
            '\t' => is_mixed > 1 && width > 2 || most(&lines, |line| line.contains(' ')),
            _ => !lines.iter().any(|line| line.contains(&format!(" {mark} "))),
        };
        let has_counts = distinct(bodies) == counted.len().max(3);
        let stand_out = has_times || has_counts || are_even && are_columns;
        let are_typed = is_mixed > 1 || are_even && ids.is_some_and(|ids| !ids.are_own);
        Self { separator, are_even, are_typed, has_times, stand_out }
    }
}

/// A refusal that proposes each reading that is left, likeliest first.
fn refusal(lines: &[&str], ids: Option<Ids>, mark: Option<&str>, fields: &Fields) -> Error {
    const TABLE: &str = "may be rows of a table with no header; if so, add a first line that names \
                         the columns, such as case,activity,time or sequence,count";
    const IDS: &str = "seem to begin with an id or a count; remove any title";
    let problem = match &ids {
        Some(ids) if ids.stand_out && !fields.are_typed => IDS,
        _ if fields.stand_out || fields.are_typed => TABLE,
        _ => "seem to list symbols",
    };
    let example = quote(lines[lines.len() / 2]);
    let mut error = Error::invalid(format!("lines such as {example} {problem}"));
    let named = |mark: &dyn ToString| mark.to_string().replace('\t', "tab");
    if fields.are_typed {
        let separator = named(&char::from(fields.separator));
        error = error.advise("to read them as a table", &[("separator", &separator)]);
    }
    if fields.has_times {
        return error;
    } else if let Some(ids) = ids.filter(|ids| ids.stand_out || lines.len() > 2) {
        let (mark, inner) = (named(&char::from(ids.mark)), ids.inner.map(|own| named(&own)));
        let is_odd = IdLine::mark_in(lines[0].as_bytes()) != Some(ids.mark);
        let mut settings = vec![("format", "id-lines")];
        settings.extend(is_odd.then_some(("separator", &*mark)));
        settings.extend(inner.as_deref().map(|inner| ("split", inner)));
        if ids.may_count {
            let settings = [&settings[..], &[("count", "column1")]].concat();
            error = error.advise("if each begins with a count", &settings);
        }
        if ids.are_own {
            error = error.advise("if each begins with an id", &settings);
        }
    }
    if let Some(mark) = mark {
        error = error.advise("to split them at every mark", &[("split", &named(&mark))]);
    }
    match lines.iter().any(|line| has_inner_space(line.as_bytes())) {
        true => error.advise("if each word is a symbol", &[("split", "words")]),
        false => error.advise("if each character is a symbol", &[("split", "chars")]),
    }
}

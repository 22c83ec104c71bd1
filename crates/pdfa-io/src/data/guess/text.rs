//! Text with no header: whether its lines are lists, begin with ids, or keep to declared counts.

use foldhash::HashSet;

use super::head::{Context, Head};
use super::marks::{arrow, beats_words, list_style, parts_recur, sole_mark, split, starts};
use super::table::most;
use crate::data::bytes::{has_inner_space, words};
use crate::data::cell::{Style, list_items};
use crate::data::formats::counted::{Header, fields};
use crate::data::formats::text::{ID_MARKS, IdLine, is_empty_row};
use crate::data::number::whole_number;
use crate::data::time::{Kind, kind_of};
use crate::error::{Error, quote};
use crate::options::{Format, Unit};
use crate::remedy::Refusal;

/// Fewer lines than this may have one tab after distinct first words by chance.
const TELLING_LINES: usize = 3;

#[derive(Debug, Default, PartialEq)]
pub(in crate::data) struct TextLayout {
    /// `None` leaves it to whether the first lines have white space.
    pub(in crate::data) unit: Option<Unit>,
    /// What follows the id, if each line begins with one.
    pub(in crate::data) id_mark: Option<u8>,
    /// A notation that the lines clearly follow.
    pub(in crate::data) style: Option<Style>,
}

/// The first lines, cut at a mark.
pub(super) struct Cut<'a> {
    mark: String,
    lines: &'a [String],
    rows: Vec<Vec<&'a str>>,
    context: Context<'a>,
}

/// The notation of `lines`, if it is clearly one. Brackets may also be symbols.
pub(super) fn line_style(lines: &[&[u8]], context: Context<'_>) -> Option<Style> {
    let (given, first) = (context.given, lines.first()?);
    let is_known = words(first).take(1).chain(first.get(..1)).any(|start| context.knows(start));
    // Quoted fields with no brackets may as well be a table.
    let is_open = given.delimiter.as_ref().map_or(!first.starts_with(b"\""), |given| given == ",");
    if is_known || !is_open || given.unit.is_some() {
        return None;
    }
    // With no `-2`, one `-1` at the end of each line, or a run of them, may be a symbol or padding.
    let (mut is_spmf, mut has_sets) = (true, false);
    for line in lines {
        let items = Vec::from_iter(words(line));
        let (rest, is_closed) =
            items.strip_suffix(&[&b"-2"[..]]).map_or((&items[..], false), |rest| (rest, true));
        let sets = Vec::from_iter(rest.split_inclusive(|item| *item == b"-1"));
        let is_set = |set: &&[&[u8]]| {
            whole_number(set[0]).is_some()
                && set.iter().all(|item| *item == b"-1" || whole_number(item).is_some())
        };
        is_spmf &= (is_closed || line.ends_with(b" -1")) && sets.iter().all(is_set);
        has_sets |= sets.len() > 1 || is_closed && rest.contains(&&b"-1"[..]);
    }
    if is_spmf && has_sets {
        return Some(Style::Spmf);
    }
    let mut is_clear = given.delimiter.is_some();
    for line in lines.iter().map(|line| str::from_utf8(line).ok()) {
        let line = line.filter(|line| !line.contains(" ,") && list_items(line, false).is_some())?;
        // One of them must have several names, and not just characters or brackets.
        let items = list_items(line, true).unwrap_or_default();
        is_clear |= (items.len() > 1 || line.starts_with("['"))
            && !items.iter().any(|item| item.contains(['[', ']', '(', ')', '{', '}']))
            && (line.contains([' ', '\'', '"']) || items.iter().any(|item| item.len() > 1))
            && ![" ]", " )", " }"].iter().any(|end| line.ends_with(end));
    }
    // A short line such as `[a|b]` is more likely to be characters.
    list_style(lines).filter(|style| {
        is_clear
            || matches!(style, Style::DelimitedList(_)) && lines.iter().any(|line| line.len() > 8)
    })
}

/// The layout of `lines` that each have an id before `mark`.
pub(super) fn id_lines(lines: &[&[u8]], mark: u8, context: Context<'_>) -> TextLayout {
    let parts = Vec::from_iter(lines.iter().filter_map(|line| IdLine::of(line, mark)));
    let rests = Vec::from_iter(parts.iter().map(IdLine::symbols).filter(|rest| !rest.is_empty()));
    let unit = context.given.unit.or(context.known.and(context.options.splitting.unit));
    let unit = unit.filter(|&unit| unit == Unit::Chars).or(Some(Unit::Words));
    TextLayout { unit, id_mark: Some(mark), style: line_style(&rests, context) }
}

/// Whether each line has an id of its own, then `mark`, and then words or a printed list.
pub(super) fn have_ids(lines: &[&[u8]], cut: &Cut<'_>) -> bool {
    let (mark, context) = (cut.mark.as_bytes()[0], cut.context);
    let filled = lines.iter().filter(|line| !is_empty_row(line, mark));
    let Some(parts) = filled.map(|line| IdLine::of(line, mark)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let ids = HashSet::from_iter(parts.iter().map(IdLine::id));
    if id_lines(lines, mark, context).style.is_some() {
        return true;
    } else if ids.len() < parts.len().max(1)
        || ids.iter().any(|id| has_inner_space(id) || id == b"sep=")
    {
        return false;
    }
    let is_known = words(parts[0].symbols()).next().is_some_and(|word| context.knows(word));
    let has_spaces = parts.iter().any(|line| has_inner_space(line.symbols()));
    // A tab may as well stand between two symbols, and a comma after the first word of a sentence.
    let is_likely = match mark {
        b'\t' => {
            has_spaces
                && (parts.len() >= TELLING_LINES
                    || cut.ids().len()
                        == parts.iter().filter(|line| !line.symbols().is_empty()).count())
        }
        _ => (has_spaces || is_known) && !cut.has(&format!(" {}", cut.mark)),
    };
    let is_clear = is_known
        || mark == b',' && !cut.has(", ")
        || parts.iter().skip(usize::from(parts.len() > 1)).all(|line| has_digit(line.id()))
        || cut.recurring().iter().all(|&recurs| recurs);
    let rests = starts(&Vec::from_iter(parts.iter().map(IdLine::symbols)));
    let has_marks = rests.iter().any(|rest| rest.contains(&cut.mark))
        || !is_known && Cut::find(&rests, false, context).is_some_and(|own| own.mark != " ");
    is_likely && is_clear && !has_marks
}

impl<'a> Cut<'a> {
    pub(super) fn at(mark: String, lines: &'a [String], context: Context<'a>) -> Self {
        Self { rows: split(lines, &mark), mark, lines, context }
    }

    /// The lines at the mark that separates their fields or symbols, if any seems to.
    pub(super) fn find(
        lines: &'a [String],
        has_usual_name: bool,
        context: Context<'a>,
    ) -> Option<Self> {
        let marks = ["\t", ",", ";", "|"].map(String::from).into_iter().chain(arrow(lines));
        let marks = marks
            .chain(sole_mark(lines, context))
            .chain([" ".to_owned()])
            .filter(|mark| !context.knows_part(mark));
        marks.map(|mark| Self::at(mark, lines, context)).find(|cut| cut.separates(has_usual_name))
    }

    fn separates(&self, has_usual_name: bool) -> bool {
        let several = Vec::from_iter(self.rows.iter().filter(|parts| parts.len() > 1));
        let is_spaced =
            |parts: &Vec<&str>| parts.iter().any(|part| has_inner_space(part.as_bytes()));
        let is_common = 2 * several.len() > self.rows.len();
        // A title may come before rows of even width.
        let body = Vec::from_iter(self.rows.iter().map(Vec::len).skip_while(|&width| width == 1));
        let is_table = body.len() > 1 + usize::from(body.len() < self.rows.len())
            && body.iter().all(|&width| width == body[0]);
        let (ids, distinct) = (self.ids(), HashSet::from_iter(self.ids()).len());
        match &self.mark[..] {
            // A word that only begins lines is a symbol too, unless each line has one of its own.
            " " => {
                self.has_ids()
                    && 5 * distinct >= 4 * self.rows.len().max(10)
                    && parts_recur(&self.rows)
            }
            _ if is_common && self.has_times() => true,
            // Without spaces in the names, tabs and spaces split alike.
            "\t" => {
                let has_names = self.context.known.is_none() || self.context.knows_part(" ");
                let has_spaces = has_names && several.iter().any(|parts| is_spaced(parts));
                is_common && (has_spaces || is_table && has_usual_name)
                    || self.has_ids()
                        && ids.len() >= several.len()
                        && distinct >= TELLING_LINES
                        && (is_table || distinct == ids.len() && parts_recur(&self.rows))
            }
            // In a few lines, a mark with spaces around it may be a word.
            mark if self.rows.iter().any(is_spaced)
                && mark.len() == 1
                && self.has(&format!(" {mark} ")) =>
            {
                is_common
                    && several.len() >= TELLING_LINES
                    && beats_words(self.lines, &self.rows, mark)
            }
            // Names come again, and the clauses of sentences seldom do.
            _ if self.rows.iter().any(is_spaced) => {
                is_common && (is_table || parts_recur(&self.rows) || self.has_ids())
            }
            _ => {
                let stands_alone = |&part: &&str| part.len() > 2 && self.rows.contains(&vec![part]);
                is_common || several.iter().any(|parts| parts.iter().any(stands_alone))
            }
        }
    }

    /// Whether the first line that has the mark may name the columns, as it differs from the others.
    pub(super) fn may_have_header(&self) -> bool {
        let title = self.lines.iter().position(|line| line.contains(&self.mark)).unwrap_or(0);
        let Some([first, rest @ ..]) = self.rows.get(title..) else { return false };
        let shape = |parts: &Vec<&str>| parts[0].replace(|own: char| own.is_ascii_digit(), "");
        let is_wider = rest.iter().any(|parts| parts.len() > first.len().max(2)) && !self.has("\"");
        let recurring = self.recurring();
        if title > 0
            && !self.rows[1..].iter().flatten().any(|part| *part == self.lines[0])
            && !self.has_ids()
        {
            true
        } else if rest.is_empty()
            || is_wider
            || first.iter().any(is_time)
            || !recurring.is_empty() && !recurring.contains(&false)
        {
            false
        } else if rest.iter().all(|parts| has_digit(parts[0].as_bytes())) {
            let are_alike = rest.iter().all(|parts| shape(parts) == shape(&rest[0]));
            !has_digit(first[0].as_bytes()) || are_alike && shape(first) != shape(&rest[0])
        } else {
            let later =
                Vec::from_iter(rest.iter().flatten().flat_map(|part| part.split_whitespace()));
            !recurring.contains(&true)
                && !first[0].split_whitespace().any(|word| later.contains(&word))
        }
    }

    pub(super) fn refusal(&self) -> Error {
        const ADD_HEADER: &str =
            "add a first line that names the columns, such as case,activity,time or sequence,count";
        let example =
            quote(self.lines.iter().find(|line| line.contains(&self.mark)).unwrap_or(&self.mark));
        let (ids, is_even) =
            (self.ids(), self.rows.iter().all(|parts| parts.len() == self.rows[0].len()));
        let are_distinct = HashSet::from_iter(&ids).len() == ids.len();
        let is_mark = ID_MARKS.iter().any(|&mark| self.mark.as_bytes() == [mark]);
        let problem = match self.has_ids() {
            true if self.mark == " " => {
                "seem to begin with an id or a count; put a comma after an id, or make them a table"
                    .to_owned()
            }
            true if are_distinct && !self.has_times() => {
                "seem to begin with an id; remove any title".to_owned()
            }
            _ if self.has_times() || is_even && is_mark => {
                format!("may be rows of a table with no header; if so, {ADD_HEADER}")
            }
            _ => "seem to list symbols".to_owned(),
        };
        let mut refusal = Refusal::new(format!("lines such as {example} {problem}"));
        if self.has_times() {
            return refusal.into();
        } else if self.mark == " " || self.has_ids() && is_even && !are_distinct {
            return refusal
                .advise(
                    "if each field is a symbol after all",
                    &[("split", if self.mark.trim().is_empty() { "words" } else { &self.mark })],
                )
                .into();
        }
        let option = |mark: &str| if mark == "\t" { "tab".to_owned() } else { mark.to_owned() };
        if is_mark
            && are_distinct
            && (self.has_ids() || ids.len() == self.rows.len().max(TELLING_LINES))
        {
            let rests = Vec::from_iter(
                self.lines
                    .iter()
                    .filter_map(|line| Some(line.split_once(&self.mark)?.1.as_bytes())),
            );
            let inner =
                Cut::find(&starts(&rests), false, self.context).map(|cut| option(&cut.mark));
            let settings =
                [("format", "id-lines"), ("split", inner.as_deref().unwrap_or_default())];
            refusal =
                refusal.advise("if each begins with an id", &settings[..1 + inner.iter().len()]);
        }
        refusal = refusal.advise("to split them at every mark", &[("split", &option(&self.mark))]);
        match self.lines.iter().any(|line| has_inner_space(line.as_bytes())) {
            true => refusal.advise("if each word is a symbol", &[("split", "words")]).into(),
            false => refusal.advise("if each character is a symbol", &[("split", "chars")]).into(),
        }
    }

    fn has(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line.contains(text))
    }

    fn has_times(&self) -> bool {
        most(&self.rows, |parts| parts.len() > 1 && parts.iter().any(is_time))
    }

    /// Whether most lines begin with a numbered id.
    fn has_ids(&self) -> bool {
        let count = self.ids().iter().filter(|id| has_digit(id.as_bytes())).count();
        count > 1 && 2 * count > self.rows.len()
    }

    /// The first parts that are one word, which is found nowhere else in a line and is no known symbol.
    fn ids(&self) -> Vec<&str> {
        let others = self.rows.iter().flat_map(|parts| &parts[1..]);
        let others = HashSet::from_iter(others.flat_map(|part| part.split_whitespace()));
        let is_id =
            |id: &&str| !id.contains(' ') && !others.contains(id) && !self.context.knows(id);
        self.rows
            .iter()
            .filter(|parts| parts.len() > 1)
            .map(|parts| parts[0])
            .filter(is_id)
            .collect()
    }

    /// For each word past the first mark, whether the model or a later line has it too.
    fn recurring(&self) -> Vec<bool> {
        let mut rows =
            self.rows.iter().zip(self.lines).skip_while(|own| !own.1.contains(&self.mark));
        let Some((first, _)) = rows.next() else { return Vec::new() };
        let later =
            HashSet::from_iter(rows.flat_map(|own| own.0).flat_map(|part| part.split_whitespace()));
        let own = first[1..].iter().flat_map(|part| part.split_whitespace());
        own.map(|word| later.contains(word) || self.context.knows(word)).collect()
    }
}

fn has_digit(id: &[u8]) -> bool {
    id.iter().any(u8::is_ascii_digit)
}

pub(super) fn is_time(part: &&str) -> bool {
    kind_of(part.as_bytes()).is_some_and(|kind| kind != Kind::Number)
}

/// PAutomaC or Abbadingo, if the name says so or the first lines keep to the header's counts.
pub(super) fn counted_format(name: &str, head: &Head<'_>) -> Option<Format> {
    let named = match Vec::from_iter(name.split('.').skip(1))[..] {
        [.., "abbadingo" | "abd"] | [.., "abbadingo", "train" | "test"] => Some(Format::Abbadingo),
        [.., "pautomac"] | [.., "pautomac" | "spice", "train" | "test"] => Some(Format::Pautomac),
        [.., "spice", "prefix", _] => Some(Format::Pautomac),
        _ => None,
    };
    let Some(header) = head.filled(true).next().and_then(Header::parse) else { return named };
    let symbols =
        |line, format| fields(line, format).filter(|own| words(own.2).count() as u64 == own.1);
    let formats = [Format::Pautomac, Format::Abbadingo];
    // A pipe is kept waiting only while the question is open.
    let second = head.filled(true).nth(1);
    let is_open =
        second.is_some_and(|line| formats.iter().any(|&own| symbols(line, own).is_some()));
    let lines = Vec::from_iter(head.filled(is_open).skip(1));
    let fitting = |format| Vec::from_iter(lines.iter().filter_map(|line| symbols(line, format)));
    let is_dat = name.ends_with(".dat");
    let preferred = named.unwrap_or(formats[usize::from(is_dat)]);
    let other = formats[usize::from(preferred == formats[0])];
    // People add labels to a PAutomaC file and keep its name, but one odd line does not show that.
    let (count, rival) = (lines.len(), fitting(other).len());
    let is_other =
        rival > fitting(preferred).len() && (named.is_none() || rival == count && count > 2);
    let format = if is_other { other } else { preferred };
    let is_in_range = |word| whole_number(word).is_none() || header.numbers(word);
    let is_in_range = fitting(format).iter().all(|own| words(own.2).all(is_in_range));
    let fits = fitting(format).len();
    let is_marked = match (count as u64).cmp(&header.sequences) {
        _ if named.is_some() || is_dat && fits > 0 && 2 * fits >= count => true,
        std::cmp::Ordering::Equal => 2 * fits > count && (is_in_range || fits > 2),
        std::cmp::Ordering::Less => fits > 1 && 4 * fits >= 3 * count && (is_in_range || fits > 4),
        std::cmp::Ordering::Greater => fits > 1 && fits == count && is_in_range,
    };
    is_marked.then_some(format)
}

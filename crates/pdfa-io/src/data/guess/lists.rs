//! Symbols between marks or in brackets, which words or characters would misread.

use foldhash::HashMap;

use super::context::Context;
use crate::data::bytes::{has_inner_space, words};
use crate::data::cell::{EMPTY_SEQUENCE, Style, list_body, list_items};
use crate::data::number::{serial_number, whole_number};
use crate::data::row::Row;
use crate::data::time::{Kind, kind_of};
use crate::error::{Error, quote};
use crate::remedy::Refusal;

/// How much of each line is searched for marks.
const LIST_BYTES: usize = 1024;

/// Lines that seem to list symbols between some mark.
pub(super) struct List {
    mark: String,
    example: String,
    /// Whether the first line is too short for a header, or too like the others.
    pub(super) is_headless: bool,
}

/// How `cells` are written, if most are lists in brackets.
pub(super) fn list_style<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Option<Style> {
    let cells: Vec<_> = cells.map(String::from_utf8_lossy).collect();
    let bodies: Vec<&str> = cells.iter().filter_map(|cell| list_body(cell)).collect();
    let is_spaced = |body: &&str| !body.contains(['\'', '"']) && has_inner_space(body.as_bytes());
    let has_commas = bodies.iter().any(|body| body.contains(','));
    let style =
        if !has_commas && bodies.iter().any(is_spaced) { Style::SpacedList } else { Style::List };
    (2 * bodies.len() > cells.len()).then_some(style)
}

/// The notation of `lines`, if it is clearly one. Brackets may also be symbols.
pub(super) fn line_style<'a>(
    lines: impl Iterator<Item = &'a [u8]> + Clone,
    context: Context<'_>,
) -> Option<Style> {
    let is_spmf = |line: &[u8]| {
        line.ends_with(b" -2")
            && words(line).all(|word| matches!(word, b"-1" | b"-2") || whole_number(word).is_some())
    };
    let lines = lines.filter(|line| !line.is_empty());
    let is_open = context.given.unit.is_none()
        && context.given.delimiter.as_deref().is_none_or(|given| given == ",");
    let first = lines.clone().next().filter(|first| {
        is_open && !context.knows(words(first).next()) && !context.knows(first.get(..1))
    })?;
    // Quoted fields with no brackets may as well be a table.
    if first.starts_with(b"\"") && context.given.delimiter.is_none() {
        return None;
    } else if is_spmf(first)
        && lines.clone().all(is_spmf)
        && lines.clone().any(|line| words(line).any(|word| word == b"-1"))
    {
        return Some(Style::Spmf);
    }
    let is_flat = |line: &[u8]| {
        str::from_utf8(line)
            .is_ok_and(|line| !line.contains(" ,") && list_items(line, false).is_some())
    };
    // One of them must have several names, and not just characters or brackets.
    let is_telling = |line: &[u8]| {
        let items = list_items(&String::from_utf8_lossy(line), true).unwrap_or_default();
        let is_name = |item: &String| !item.contains(['[', ']', '(', ')', '{', '}']);
        let is_bare = !line.iter().any(|byte| b" '\"".contains(byte))
            && items.iter().all(|item| item.len() == 1);
        let is_padded = line.ends_with(b" ]") || line.ends_with(b" )") || line.ends_with(b" }");
        (items.len() > 1 || line.starts_with(b"['"))
            && items.iter().all(is_name)
            && !is_bare
            && !is_padded
    };
    (lines.clone().all(is_flat) && lines.clone().any(is_telling))
        .then(|| list_style(lines))
        .flatten()
}

/// What databases and process-mining tools put between the symbols of a cell, if `cells` have it.
pub(super) fn cell_delimiter<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Option<String> {
    let cells: Vec<_> = cells.map(String::from_utf8_lossy).collect();
    let is_delimiter = |delimiter: &String| {
        let (with, without): (Vec<_>, Vec<_>) =
            cells.iter().partition(|cell| cell.contains(delimiter));
        !with.is_empty()
            && with.len() >= without.iter().filter(|cell| has_inner_space(cell.as_bytes())).count()
    };
    let (shaft, head): (Vec<_>, Vec<_>) = arrow(&cells).into_iter().partition(|arrow| arrow != ">");
    shaft.into_iter().chain([",", ";", "|"].map(String::from)).chain(head).find(is_delimiter)
}

/// Whether `cells` seem to hold several symbols each, which come again in other cells.
pub(super) fn are_sequences<'a>(
    cells: impl Iterator<Item = &'a [u8]> + Clone,
    context: Context<'_>,
) -> bool {
    if cells.clone().any(|cell| context.knows(Some(cell)) && has_inner_space(cell)) {
        return false;
    }
    let mark = cell_delimiter(cells.clone()).or_else(|| sole_mark(cells.clone(), context));
    let cells = starts(cells);
    let rows = split(&cells, mark.as_deref().unwrap_or(" "));
    rows.iter().any(|parts| parts.len() > 1) && parts_recur(&rows)
}

/// The mark in `cells` such as `a-b-c`, if it is their only one and stands between names that recur.
pub(super) fn sole_mark<'a>(
    cells: impl Iterator<Item = &'a [u8]>,
    context: Context<'_>,
) -> Option<String> {
    let cells = starts(cells.filter(|cell| *cell != EMPTY_SEQUENCE.as_bytes()));
    let is_inner = |own: &char| own.is_alphanumeric();
    let runs = || {
        cells.iter().flat_map(|cell| cell.split(|own| is_inner(&own))).filter(|run| !run.is_empty())
    };
    // Names may have underscores in them, and spaces if the mark has those around it.
    let run = runs().find(|run| !matches!(*run, "_" | " ")).or_else(|| runs().next())?;
    let mark = run.trim();
    let is_sole = runs().all(|own| own == run || own == "_" || own == " " && mark != run);
    let is_operator = mark != run && !mark.contains(['-', '/']);
    let is_bracket = |own: char| !own.is_ascii_punctuation() || "()[]{}<'\"".contains(own);
    let is_known = context.known.is_some_and(|known| known.names().any(|name| name.contains(mark)));
    if !is_sole || mark.is_empty() || is_operator || mark.contains(is_bracket) || is_known {
        return None;
    }
    let rows = split(&cells, run);
    let is_between = cells
        .iter()
        .all(|cell| !cell.starts_with(mark) && (!cell.ends_with(mark) || cell.len() >= LIST_BYTES));
    let is_common = 2 * rows.iter().filter(|parts| parts.len() > 1).count() > rows.len();
    (is_between && is_common && parts_recur(&rows)).then(|| run.to_owned())
}

/// Whether the first lines are fields between separators, which no plain text format would suit.
pub(super) fn looks_like_table(lines: &[&[u8]], has_usual_name: bool) -> bool {
    let lines = || lines.iter().map(|line| &line[..line.len().min(1 << 16)]);
    b",;\t".iter().any(|&separator| {
        let widths: Vec<usize> = lines()
            .map(|line| Row::of_line(line, separator).map_or(0, |row| row.width()))
            .collect();
        let has_spaces =
            lines().any(|line| line.split(|&byte| byte == separator).any(has_inner_space));
        let prose =
            lines().filter(|line| line.windows(2).any(|pair| pair == [b' ', separator])).count();
        // A title may come before the rows of even width.
        let last = widths.last().copied().unwrap_or(0);
        let even = widths.iter().rev().take_while(|&&width| width == last).count();
        let is_even =
            last > 1 && (even > 1 && even == widths.len() || even > 2 && widths.len() - even <= 3);
        let split = widths.iter().filter(|&&width| width > 1).count();
        let is_list = separator == b',' && !has_spaces && 2 * split > widths.len();
        // Tabs are white space, so they may just as well separate the symbols of `lines`.
        2 * prose < split
            && (separator != b'\t' || has_usual_name && has_spaces)
            && (is_even || is_list)
    })
}

impl List {
    pub(super) fn find(lines: &[&[u8]], context: Context<'_>) -> Option<Self> {
        // A model shows whether the mark is part of a symbol, and whether a space can be.
        let may_separate = |mark: &String| {
            context.known.is_none_or(|known| match mark.as_str() {
                "\t" => known.names().any(|name| has_inner_space(name.as_bytes())),
                _ => !known.names().any(|name| name.contains(mark)),
            })
        };
        let starts = starts(lines.iter().copied());
        let marks = ["\t", ",", ";", "|"].map(String::from).into_iter().chain(arrow(&starts));
        let marks = marks.chain(sole_mark(lines.iter().copied(), context));
        marks.filter(may_separate).find_map(|mark| Self::at(mark, &starts))
    }

    fn at(mark: String, lines: &[String]) -> Option<Self> {
        let rows = split(lines, &mark);
        let several: Vec<&Vec<&str>> = rows.iter().filter(|parts| parts.len() > 1).collect();
        let first = rows.iter().position(|parts| parts.len() > 1)?;
        let parts = || several.iter().copied().flatten();
        let is_spaced = |part: &&str| has_inner_space(part.as_bytes());
        let is_common = 2 * several.len() > rows.len();
        let is_list = match mark.as_str() {
            // Without spaces in the names, tabs and spaces split alike, but a date is no symbol.
            "\t" => is_common && (parts().any(is_spaced) || has_dates(&rows)),
            // Splitting would leave the brackets in the names.
            "," if lines[first].starts_with('[') && lines[first].ends_with(']') => false,
            // Names come again, and the clauses of sentences seldom do.
            _ if rows.iter().flatten().any(is_spaced) => {
                let is_word =
                    mark.len() == 1 && lines.iter().any(|line| line.contains(&format!(" {mark} ")));
                is_common && (!is_word && parts_recur(&rows) || has_dates(&rows))
            }
            _ => is_common || parts().any(|&part| part.len() > 2 && rows.contains(&vec![part])),
        };
        let recurs = |part| {
            rows.iter().enumerate().any(|(other, parts)| other != first && parts.contains(part))
        };
        let width = |line: &String| match mark.as_bytes() {
            &[separator] => Row::of_line(line.as_bytes(), separator).map_or(0, |row| row.width()),
            _ => line.split(&mark).count(),
        };
        let is_headless = lines.iter().any(|line| width(line) > width(&lines[first]))
            || rows[first].iter().any(recurs)
            || rows.iter().all(|parts| {
                parts.first().is_some_and(|id| serial_number(id.as_bytes()).is_some())
            })
            || has_dates(&rows[first..=first]);
        // A first line with fields and no mark is a header above them.
        let is_headless = is_headless && !(first > 0 && lines[0].contains([',', ';', '\t']));
        is_list.then(|| Self { example: quote(&lines[first]), is_headless, mark })
    }

    pub(super) fn refusal(&self, lines: &[&[u8]], context: Context<'_>) -> Error {
        const ADD_HEADER: &str =
            "add a first line that names the columns, such as case,activity,time";
        let (example, starts) = (&self.example, starts(lines.iter().copied()));
        let rows = split(&starts, &self.mark);
        if has_dates(&rows) {
            return Error::invalid(format!(
                "lines such as {example} look like events with no header; {ADD_HEADER}"
            ));
        }
        let is_even = rows.len() > 1
            && self.mark.len() == 1
            && rows.iter().all(|parts| parts.len() == rows[0].len());
        let or_events = if is_even {
            format!("; if instead a line is an event, {ADD_HEADER}")
        } else {
            String::new()
        };
        let mut refusal =
            Refusal::new(format!("lines such as {example} look like lists of symbols{or_events}"));
        let option = |mark: &str| if mark == "\t" { "tab".to_owned() } else { mark.to_owned() };
        let is_id = |parts: &Vec<&str>| {
            parts
                .first()
                .is_some_and(|id| rows.iter().flatten().filter(|part| *part == id).count() == 1)
        };
        let is_numbered = |parts: &Vec<&str>| parts[0].contains(|own: char| own.is_ascii_digit());
        if let ([mark @ (b',' | b';' | b'|' | b'\t')], true) =
            (self.mark.as_bytes(), rows.len() > 1 && rows.iter().all(is_id))
            && (rows.len() > 2 || rows.iter().all(is_numbered))
        {
            let rests: Vec<&[u8]> = lines
                .iter()
                .filter_map(|line| line.splitn(2, |byte| byte == mark).nth(1))
                .collect();
            let inner = Self::find(&rests, context).map(|list| option(&list.mark));
            let mut settings = vec![("format", "id-lines")];
            settings.extend(inner.as_deref().map(|inner| ("split", inner)));
            refusal = refusal.advise("if each begins with an id", &settings);
        }
        refusal = refusal.advise("to split them at every mark", &[("split", &option(&self.mark))]);
        match lines.iter().any(|line| has_inner_space(line)) {
            true => refusal.advise("if each word is a symbol", &[("split", "words")]).into(),
            false => refusal.advise("if each character is a symbol", &[("split", "chars")]).into(),
        }
    }
}

fn starts<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    lines
        .map(|line| String::from_utf8_lossy(&line[..line.len().min(LIST_BYTES)]).into_owned())
        .collect()
}

fn split<'a>(lines: &'a [String], mark: &str) -> Vec<Vec<&'a str>> {
    let parts = |line: &'a String| {
        line.split(mark).map(str::trim).filter(|part| !part.is_empty()).collect()
    };
    lines.iter().map(parts).collect()
}

/// The first arrow of any length, such as `->`, `==>` or `>`, unless `>` closes a tag.
fn arrow(lines: &[impl AsRef<str>]) -> Option<String> {
    let is_head = |own: char| ">→⇒»".contains(own);
    let runs = lines
        .iter()
        .flat_map(|line| line.as_ref().split(|own| !is_head(own) && !"-=~".contains(own)));
    let has_tags = lines.iter().any(|line| line.as_ref().contains('<'));
    let mut arrows = runs.filter_map(|run| {
        Some(&run[..run.rmatch_indices(is_head).next().map(|(at, head)| at + head.len())?])
    });
    arrows.find(|arrow| *arrow != ">" || !has_tags).map(str::to_owned)
}

/// Whether over a third of the parts are there more than once.
fn parts_recur(rows: &[Vec<&str>]) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    rows.iter().flatten().for_each(|part| *counts.entry(part).or_default() += 1);
    3 * counts.values().filter(|&&count| count > 1).sum::<usize>() > counts.values().sum()
}

/// Whether some position holds a date or a time of day in every row.
fn has_dates(rows: &[Vec<&str>]) -> bool {
    let is_time = |part: &&str| {
        kind_of(part.trim_matches('"').as_bytes()).is_some_and(|kind| kind != Kind::Number)
    };
    (0..rows[0].len()).any(|column| {
        rows.iter().all(|parts| parts.len() > 1 && parts.get(column).is_some_and(is_time))
    })
}

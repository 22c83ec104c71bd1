//! Symbols between marks or in brackets, which words or characters would misread.

use foldhash::{HashMap, HashSet};

use super::head::Context;
use super::table::{Column, most};
use crate::data::bytes::{has_inner_space, trim, words};
use crate::data::cell::{EMPTY_SEQUENCE, Style, by_words_or_chars, list_body, list_items};
use crate::data::number::whole_number;
use crate::error::{Result, quote};
use crate::options::Unit;
use crate::remedy::Refusal;

/// How much of each line or cell is searched for marks.
const SEARCHED_BYTES: usize = 1024;

/// How much text is looked at from the first line with white space on.
pub(in crate::data) const FURTHER_BYTES: usize = 128 << 10;

/// How the cells of a column of sequences are written.
pub(super) fn cell_style(column: &Column<'_>, context: Context<'_>) -> Result<Style> {
    let (settled, cells) = (&context.options.splitting, starts(&column.cells));
    let is_by_commas = context.given.delimiter.as_deref().is_none_or(|given| given == ",");
    match (
        context.given.unit,
        list_style(&column.cells).filter(|_| is_by_commas),
        &settled.delimiter,
    ) {
        (Some(Unit::Chars), ..) => Ok(Style::Chars),
        (Some(_), ..) => Ok(Style::Words),
        (_, Some(style), _) => Ok(style),
        (.., Some(delimiter)) => Ok(Style::Delimited(delimiter.clone())),
        _ if settled.unit == Some(Unit::Chars) => Ok(context.chars()),
        _ if let Some(delimiter) = usual_mark(&cells) => Ok(Style::Delimited(delimiter)),
        _ if let Some(mark) = sole_mark(&cells, context) => {
            let name = quote(column.name);
            let refusal = Refusal::new(format!(
                "the cells of {name} may have {mark:?} between their symbols"
            ));
            Err(by_words_or_chars(refusal.advise("if they do", &[("split", &mark)])))
        }
        _ if settled.unit.is_some() => Ok(Style::Words),
        // In a table, counts have a column of their own.
        _ => words_or_chars(column.cells.iter().copied()).or(Ok(Style::Words)),
    }
}

/// Words if some of the `lines` have white space, unless nine in ten are one word and most of those
/// differ. Such a list of words is read by characters, which refuses its first white space.
pub(in crate::data) fn words_or_chars<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<Style> {
    let (mut lone, mut spaced, mut further) = (Vec::new(), Vec::new(), 0);
    for line in lines.map(trim).filter(|line| !line.is_empty()) {
        if has_inner_space(line) { &mut spaced } else { &mut lone }.push(line);
        further += if spaced.is_empty() { 0 } else { line.len() + 1 };
        if further > FURTHER_BYTES {
            break;
        }
    }
    let counted = Vec::from_iter(spaced.iter().filter_map(|line| counted_word(line)));
    // One line may be a header.
    let has_counts = lone.is_empty()
        && counted.len() + usize::from(counted_word(spaced.first().unwrap_or(&&[][..])).is_none())
            == spaced.len();
    if has_counts && counted.len() > 2 && distinct_share(&counted) > 0.8 {
        let problem = "the lines look like words with their counts; to read them so, put a tab between \
                       the two and add a header that names those columns `sequence` and `count`";
        return Err(Refusal::new(problem)
            .advise("if each word is a symbol", &[("format", "lines")])
            .into());
    }
    let is_list = lone.len() >= 9 * spaced.len() && distinct_share(&lone) > 0.5;
    Ok(if spaced.is_empty() || is_list { Style::GuessedChars } else { Style::Words })
}

/// The word of a line that is one word and one whole number.
fn counted_word(line: &[u8]) -> Option<&[u8]> {
    let [first, second] = Vec::from_iter(words(line).take(3))[..] else { return None };
    let has_letter = |word: &&[u8]| String::from_utf8_lossy(word).contains(char::is_alphabetic);
    whole_number(second).map(|_| first).or(whole_number(first).map(|_| second)).filter(has_letter)
}

/// Words of one character do not count, since they are one symbol either way.
fn distinct_share(words: &[&[u8]]) -> f64 {
    let words = &words[..words.len().min(100_000)];
    let long = words.iter().filter(|word| String::from_utf8_lossy(word).chars().nth(1).is_some());
    HashSet::from_iter(long).len() as f64 / words.len() as f64
}

/// How `cells` are written, if most are lists in brackets.
pub(super) fn list_style(cells: &[&[u8]]) -> Option<Style> {
    let texts = cells.iter().filter_map(|cell| str::from_utf8(cell).ok());
    let lists = Vec::from_iter(texts.filter_map(|cell| Some((cell, list_body(cell)?))));
    // Square and curly brackets speak for themselves. Others, and quotes, must have several items in them.
    let is_telling = |&(cell, body): &(&str, &str)| {
        let has_several = || list_items(cell, true).is_some_and(|items| items.len() > 1);
        cell.starts_with(['[', '{'])
            || cell.contains("(['")
            || !body.contains([')', '>']) && has_several()
    };
    let bodies = Vec::from_iter(
        lists.iter().map(|own| own.1.to_owned()).filter(|body| !body.contains(['\'', '"'])),
    );
    let style = match usual_mark(&bodies) {
        _ if lists.iter().any(|own| own.1.contains(',')) => Style::List,
        Some(mark) => Style::DelimitedList(mark),
        None if bodies.iter().any(|body| has_inner_space(body.as_bytes())) => Style::SpacedList,
        None => Style::List,
    };
    // `open(a, b)` and `read(a)` are symbols, as the words before their brackets differ.
    let makers = HashSet::from_iter(
        lists.iter().map(|own| own.0.split(|own: char| !own.is_ascii_alphabetic()).next()),
    );
    (2 * lists.len() > cells.len()
        && lists.iter().any(is_telling)
        && makers.iter().filter(|own| **own != Some("")).count() < 2)
        .then_some(style)
}

/// Whether `cells` seem to hold several symbols each, which come again in other cells.
pub(super) fn are_sequences(cells: &[&[u8]], context: Context<'_>) -> bool {
    let texts = starts(cells);
    let mark = usual_mark(&texts).or_else(|| sole_mark(&texts, context));
    let rows = split(&texts, mark.as_deref().unwrap_or(" "));
    let is_known = cells.iter().any(|cell| context.knows(cell) && has_inner_space(cell));
    !is_known && rows.iter().any(|parts| parts.len() > 1) && parts_recur(&rows)
}

/// What databases and process-mining tools put between the symbols of a cell, if `cells` have it.
fn usual_mark(cells: &[String]) -> Option<String> {
    let is_delimiter = |mark: &String| {
        let (with, without): (Vec<_>, Vec<_>) = cells.iter().partition(|cell| cell.contains(mark));
        let spaced = without.iter().filter(|cell| has_inner_space(cell.as_bytes()));
        with.len() >= spaced.count().max(1)
    };
    let (shaft, head): (Vec<_>, Vec<_>) = arrow(cells).into_iter().partition(|arrow| arrow != ">");
    shaft.into_iter().chain([",", ";", "|"].map(String::from)).chain(head).find(is_delimiter)
}

/// The first arrow of any length, such as `->`, `==>` or `>`, unless `>` closes a tag.
pub(super) fn arrow(cells: &[String]) -> Option<String> {
    let is_head = |own: char| ">→⇒»".contains(own);
    let runs =
        cells.iter().flat_map(|cell| cell.split(|own| !is_head(own) && !"-=~".contains(own)));
    let has_tags = cells.iter().any(|cell| cell.contains('<'));
    let mut arrows = runs.map(|run| run.trim_end_matches(|own| !is_head(own)));
    arrows.find(|arrow| !arrow.is_empty() && (*arrow != ">" || !has_tags)).map(str::to_owned)
}

/// The mark in `cells` such as `a-b-c`, if it is their only one and stands between names that recur.
pub(super) fn sole_mark(cells: &[String], context: Context<'_>) -> Option<String> {
    let runs = cells.iter().flat_map(|cell| cell.split(char::is_alphanumeric));
    let mut runs = runs.filter(|run| !run.is_empty());
    // Names may have underscores and spaces in them.
    let run = runs.clone().min_by_key(|run| (*run == " ", *run == "_"))?;
    let (mark, rows) = (run.trim(), split(cells, run));
    let is_bracket = |own: char| !own.is_ascii_punctuation() || "()[]{}<'\"".contains(own);
    let is_operator = mark != run && !mark.contains(['-', '/']);
    let is_inside = |cell: &String| {
        !cell.starts_with(mark) && (!cell.ends_with(mark) || cell.len() >= SEARCHED_BYTES)
    };
    let is_it = !mark.is_empty()
        && runs.all(|own| own == run || own == "_" || own == " ")
        && !(is_operator || mark.contains(is_bracket) || context.knows_part(mark))
        && cells.iter().all(is_inside);
    (is_it && most(&rows, |parts| parts.len() > 1) && beats_words(cells, &rows, mark))
        .then(|| run.to_owned())
}

/// The start of each cell that has symbols, as text.
pub(super) fn starts(cells: &[&[u8]]) -> Vec<String> {
    let cells = cells.iter().filter(|cell| **cell != EMPTY_SEQUENCE.as_bytes());
    cells
        .map(|cell| String::from_utf8_lossy(&cell[..cell.len().min(SEARCHED_BYTES)]).into())
        .collect()
}

/// The parts of each cell that has any, without their padding and quotes.
pub(super) fn split<'a>(cells: &'a [String], mark: &str) -> Vec<Vec<&'a str>> {
    let parts = |cell: &'a String| {
        let parts = cell.split(mark).map(|part| part.trim().trim_matches('"'));
        Vec::from_iter(parts.filter(|part| !part.is_empty()))
    };
    cells.iter().map(parts).filter(|parts| !parts.is_empty()).collect()
}

/// Whether the parts of `cells` recur. Parts with spaces in them must be few: no more than the
/// different words that they make around the `mark`, or fewer than all words if it stands apart.
pub(super) fn beats_words(cells: &[String], rows: &[Vec<&str>], mark: &str) -> bool {
    let (parts, words) =
        (rows.iter().flatten(), cells.iter().flat_map(|cell| cell.split_whitespace()));
    let (names, words) = (HashSet::from_iter(parts.clone()), HashSet::from_iter(words));
    let joined = words.iter().filter(|word| word.contains(mark)).count();
    let rivals = if words.contains(mark) { words.len() - 1 } else { joined };
    parts_recur(rows)
        && (!names.iter().any(|name| name.contains(' '))
            || names.len() <= rivals.min(parts.count() / 2))
}

/// Whether over a third of the parts are there more than once.
pub(super) fn parts_recur(rows: &[Vec<&str>]) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    rows.iter().flatten().for_each(|part| *counts.entry(part).or_default() += 1);
    3 * counts.values().filter(|&&count| count > 1).sum::<usize>() > counts.values().sum()
}

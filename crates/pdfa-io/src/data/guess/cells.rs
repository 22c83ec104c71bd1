//! How a line or cell holds a sequence: as a list, between marks, or as words or characters.

use foldhash::{HashMap, HashSet};

use super::head::{Context, HEAD_ROWS};
use super::table::{Column, distinct, has_digit, most};
use crate::data::bytes::{has_inner_space, trim};
use crate::data::cell::{
    EMPTY_SEQUENCE, MARK_ENDS, Style, by_words_or_chars, list_body, list_items, usual_mark,
};
use crate::error::{Result, quote};
use crate::options::{Splitting, Unit};
use crate::remedy::Refusal;

/// How the cells of a column of sequences are written.
pub(super) fn cell_style(column: &Column<'_>, context: Context<'_>) -> Result<Style> {
    let (Splitting { unit, delimiter, .. }, cells) = (&context.options.splitting, &column.cells);
    Ok(match context.given.unit {
        Some(Unit::Chars) => Style::Chars,
        Some(_) => Style::Words,
        None if let Some(style) = list_style(cells, context) => style,
        None if let Some(delimiter) = delimiter => Style::delimited(delimiter),
        None if *unit == Some(Unit::Chars) && context.known.is_some() => Style::Chars,
        None if let Some(style) = known_style(cells, context) => style,
        None => match find_mark(cells, true, context) {
            Some(mark) if is_usual(mark) => Style::delimited(mark),
            Some(mark) => {
                let name = quote(column.name);
                let doubt = format!("the cells of {name} may have {mark:?} between their symbols");
                let refusal = Refusal::new(doubt).advise("if they do", &[("split", mark)]);
                return Err(by_words_or_chars(refusal));
            }
            None => match unit {
                Some(Unit::Chars) => Style::GuessedChars,
                Some(_) => Style::Words,
                None => words_or_chars(cells.iter().map(|cell| cell.as_bytes())),
            }
            .unless_joined(lone_names(cells, context)),
        },
    })
}

/// The way other than words in which `cells` hold the symbols of a model, if there is one.
pub(super) fn known_style(cells: &[&str], context: Context<'_>) -> Option<Style> {
    context.known.filter(|_| context.options.splitting.unit != Some(Unit::Chars))?;
    let mark = find_mark(cells, true, context).filter(|mark| !context.knows_part(mark.trim()));
    let parts = Vec::from_iter(parts(cells, mark.unwrap_or("\t")));
    let is_known = |part: &&str| context.knows(part);
    let is_it = parts.first().is_some_and(is_known) && most(&parts, is_known);
    let has_spaces = parts.iter().any(|part| part.contains(' ') && is_known(part));
    let whole = || Style::Whole.unless_joined(lone_names(cells, context));
    mark.map(Style::delimited).or_else(|| has_spaces.then(whole)).filter(|_| is_it)
}

/// The different `cells`, if each may be one name of those that later cells have between marks.
pub(super) fn lone_names(cells: &[&str], context: Context<'_>) -> Vec<String> {
    let names = HashSet::from_iter(starts(cells.iter().copied()));
    let may_be = (2 * names.len() <= cells.len().max(2) || !most(cells, |cell| cell.contains(' ')))
        && !names.iter().any(|name| name.contains(MARK_ENDS))
        && !MARK_ENDS.iter().any(|end| context.knows_part(&end.to_string()));
    names.into_iter().filter(|_| may_be).map(str::to_owned).collect()
}

/// Words if some of the `lines` have white space, unless nine in ten are one word and most of those
/// differ. Such a list of words is read by characters, which refuses its first white space.
pub(in crate::data) fn words_or_chars<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Style {
    let (mut lone, mut spaced) = (Vec::new(), 0);
    for line in lines.map(trim).filter(|line| !line.is_empty()) {
        if has_inner_space(line) {
            spaced += 1
        } else {
            lone.push(line)
        }
        if spaced > 0 && lone.len() + 9 * spaced > 2 * HEAD_ROWS {
            break;
        }
    }
    // A word of one character is one symbol either way.
    let long = lone.iter().filter(|word| String::from_utf8_lossy(word).chars().nth(1).is_some());
    let is_list = spaced == 0 || lone.len() >= 9 * spaced && 2 * distinct(long) > lone.len();
    if is_list { Style::GuessedChars } else { Style::Words }
}

/// How `cells` are written, if most are lists in brackets.
pub(super) fn list_style(cells: &[&str], context: Context<'_>) -> Option<Style> {
    let lists = Vec::from_iter(cells.iter().filter_map(|cell| Some((*cell, list_body(cell)?))));
    // Square and curly brackets need only be one pair. Others, and quotes, must hold several items.
    let is_telling = |&(cell, body): &(&str, &str)| {
        let is_one_pair = body.contains(['\'', '"']) || !cell.ends_with(|end| body.contains(end));
        let has_several = || list_items(cell, true).is_some_and(|items| items.len() > 1);
        let is_marked = cell.starts_with(['[', '{']) || cell.contains("(['");
        cell.starts_with("[[") || is_one_pair && (is_marked || has_several())
    };
    // `open(a, b)` and `read(a)` are symbols, as the words before their brackets differ.
    let makers = lists.iter().filter_map(|own| own.0.split(|c: char| !c.is_alphabetic()).next());
    let is_one_kind = distinct(makers.filter(|maker| !maker.is_empty())) < 2;
    if 2 * lists.len() <= cells.len() || !is_one_kind || !lists.iter().any(is_telling) {
        return None;
    }
    let bare = lists.iter().map(|own| own.1).filter(|body| !body.contains(['\'', '"']));
    let (bare, given) = (Vec::from_iter(bare), context.given.delimiter.as_deref());
    Some(match given.or_else(|| find_mark(&bare, true, context).filter(|mark| is_usual(mark))) {
        Some(mark) if mark != "," => Style::DelimitedList(mark.to_owned()),
        None if bare.iter().any(|body| body.contains(' ')) => Style::SpacedList,
        _ => Style::List,
    })
}

/// SPMF or a kind of list, if all `lines` are clearly that. Brackets and `-1` may also be symbols.
pub(super) fn notation(lines: &[&str], context: Context<'_>) -> Option<Style> {
    let (first, given) = (lines.first()?, &context.given.delimiter);
    let is_known = context.knows_start(first) || context.knows(first.get(..1).unwrap_or(first));
    // Quoted fields with no brackets may as well be a table.
    let is_row = first.starts_with('"') && lines.iter().any(|line| line.contains([',', ';', '\t']));
    if is_known || is_row && given.is_none() || context.given.unit.is_some() {
        return None;
    }
    let is_set =
        |set: &str| has_digit(set) && set.chars().all(|own| own == ' ' || own.is_numeric());
    let is_spmf = |line: &&str| {
        let sets = line.strip_suffix(" -2").or(line.ends_with(" -1").then_some(line));
        sets.is_some_and(|sets| sets.split_terminator(" -1").all(is_set))
    };
    if lines.iter().all(is_spmf) && lines.iter().any(|line| line.contains(" -1 ")) {
        return Some(Style::Spmf);
    }
    let is_flat = |line: &&str| {
        list_items(line, false).is_some_and(|items| !items.concat().contains(['[', ']', '{', '}']))
            && ![" ,", " ]", " )", " }"].iter().any(|own| line.contains(own))
    };
    // A short line such as `[a|b]` is more likely to be characters.
    let is_long = |line: &str| line.len() > 8 && line.contains(MARK_ENDS);
    let has_names = lines.iter().any(|line| line.contains([' ', '\'', '"']) || is_long(line));
    (lines.iter().all(is_flat) && (given.is_some() || has_names))
        .then(|| list_style(lines, context))?
}

/// The mark between the symbols of `cells`: of those that may be, the one that leaves the fewest
/// different symbols. Cells that are `sure` to be sequences need less to show a usual one.
pub(super) fn find_mark<'a>(
    cells: &[&'a str],
    sure: bool,
    context: Context<'_>,
) -> Option<&'a str> {
    let body = |&cell: &&'a str| list_body(cell).filter(|_| !cell.starts_with(is_name));
    let cells = starts(cells.iter().map(|cell| body(cell).unwrap_or(cell)));
    let runs = cells.iter().flat_map(|cell| cell.split(char::is_alphanumeric));
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for run in runs.filter(|run| !matches!(*run, "" | " ")) {
        let padded = run.find(' ').zip(run.rfind(' ')).map_or(run, |(from, to)| &run[from..=to]);
        *counts.entry(usual_mark(run).unwrap_or(padded)).or_default() += 1;
    }
    // A model's symbols may have a mark in them, but not one that a table's cells are split at.
    let is_free = |mark: &str| sure && is_usual(mark) || !context.knows_part(mark.trim());
    let is_tag = |mark| mark == ">" && cells.iter().any(|cell| cell.contains('<'));
    let mut marks = Vec::from_iter(counts.keys().copied());
    marks.retain(|&own| own == "\t" || !own.trim().is_empty() && is_free(own) && !is_tag(own));
    marks.sort_by_key(|&mark| (!is_usual(mark), usize::MAX - counts[mark], mark));
    let marks = marks.into_iter().take(4).filter(|mark| separates(mark, &cells, sure));
    marks.min_by_key(|mark| distinct(parts(&cells, mark)))
}

/// Whether splitting at `mark` is a better reading than words, or characters if there are no words.
fn separates(mark: &str, cells: &[&str], sure: bool) -> bool {
    let (is_usual, is_split) = (is_usual(mark), |cell| parts(&[cell], mark).nth(1).is_some());
    let (split, whole): (Vec<&str>, Vec<_>) = cells.iter().partition(|cell| is_split(cell));
    let parts = Vec::from_iter(parts(cells, mark));
    let (names, is_common) = (distinct(&parts), split.len() > whole.len());
    let are_few = 2 * names <= parts.len();
    let is_spaced = |part: &&str| part.contains([' ', '\t']);
    let has_words = match is_usual {
        true => parts.iter().any(is_spaced),
        false => cells.iter().flat_map(|cell| cell.split(mark)).any(|part| is_spaced(&part)),
    };
    if !has_words && is_usual {
        return mark != "\t" && !split.is_empty() && (sure || is_common || are_few);
    } else if !has_words {
        let is_sole =
            parts.concat().chars().all(is_name) && !most(cells, |own| own.starts_with(mark));
        let is_likely = recur(&parts) > 0.5 || parts.len() > 3 * cells.len();
        let has_names = cells.iter().flat_map(|cell| names_in(cell)).any(|name| name.len() > 1);
        return is_common && (is_sole && is_likely || has_names && are_few);
    }
    let words = HashSet::from_iter(cells.iter().flat_map(|cell| cell.split_whitespace()));
    let joins = |word: &&&str| word.trim_start_matches(mark).trim_end_matches(mark).contains(mark);
    let joined = words.iter().filter(joins).count();
    let is_alone = words.iter().all(|word| word.contains(is_name) || *word == mark.trim());
    let is_better = match (is_usual, words.contains(mark.trim())) {
        // Between symbols a mark joins many pairs of words, and within symbols few.
        (true, false) if joined > 0 => names <= words.len() && (sure || is_common || are_few),
        (false, false) => are_few && names <= joined,
        (true, _) if sure => true,
        // Names come again, and the clauses of sentences or formulas seldom do.
        (true, false) => recur(&parts) > 1.0 / 3.0,
        (_, true) => are_few && (is_alone || is_usual && names < words.len()),
    };
    let unsplit = whole.into_iter().filter(is_spaced).count();
    is_better && (is_common || is_usual && split.len() >= unsplit.max(1))
}

/// Whether `cells` seem to hold several symbols each, which come again in other cells.
pub(super) fn are_sequences(cells: &[&str], context: Context<'_>) -> bool {
    let (mark, cells) = (find_mark(cells, true, context), starts(cells.iter().copied()));
    let parts = Vec::from_iter(parts(&cells, mark.unwrap_or(" ")));
    // Names of several words are fewer than their words, or hardly more.
    let vary = distinct(&cells) >= (2 * distinct(&parts)).min(cells.len().div_ceil(2));
    let is_known = cells.iter().any(|cell| context.knows(cell) && cell.contains(' '));
    let is_likely = mark.is_some_and(is_usual) || vary;
    !is_known && is_likely && parts.len() > cells.len() && recur(&parts) > 1.0 / 3.0
}

/// Whether databases and process-mining tools put `mark` between symbols.
pub(super) fn is_usual(mark: &str) -> bool {
    mark.ends_with(MARK_ENDS)
}

pub(super) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own| !is_name(own)).filter(|name| !name.is_empty())
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The share of `parts` that are there more than once.
pub(super) fn recur(parts: &[&str]) -> f64 {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    parts.iter().for_each(|part| *counts.entry(part).or_default() += 1);
    counts.values().filter(|&&count| count > 1).sum::<usize>() as f64 / parts.len() as f64
}

/// The starts of the first cells that have symbols, which are enough to search for marks.
pub(super) fn starts<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let cells = cells.filter(|cell| *cell != EMPTY_SEQUENCE).take(HEAD_ROWS);
    cells.map(|cell| &cell[..cell.floor_char_boundary(400)]).collect()
}

fn parts<'a>(cells: &[&'a str], mark: &str) -> impl Iterator<Item = &'a str> {
    let parts = cells.iter().flat_map(move |cell| cell.split(mark));
    parts.map(|part| part.trim().trim_matches('"')).filter(|part| !part.is_empty())
}

//! The ways in which one line or cell holds a whole sequence.

use jiter::Jiter;

use super::bytes::{JOINER, has_inner_space, words};
use super::json::read_symbols;
use super::slot::Slot;
use super::symbols::Symbols;
use crate::error::{Error, Result, quote};
use crate::input::text;
use crate::options::Unit;
use crate::remedy::Refusal;

/// How the line formats write a sequence with no symbols.
pub(super) const EMPTY_SEQUENCE: &str = "ε";

/// What ends the marks that databases and process-mining tools put between symbols.
pub(super) const MARK_ENDS: [char; 8] = [',', ';', '|', '\t', '>', '→', '⇒', '»'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Style {
    Words,
    Chars,
    /// Characters, chosen from a head that what follows may contradict.
    GuessedChars,
    Delimited(String),
    /// `["a","b"]`, `[a, b]`, `{a,b}` or `('a', 'b')`.
    List,
    /// `[a b]`, as NumPy and Go print a list.
    SpacedList,
    /// `[a; b]` or `[a -> b]`.
    DelimitedList(String),
    /// `1 -1 2 3 -1 -2`, in which `-1` ends a set of items and `-2` the sequence.
    Spmf,
    /// One name, whatever spaces it has.
    Whole,
    /// A style that is wrong if some of these sorted first cells turn out to be names between marks.
    UnlessJoined(Box<Self>, Vec<String>),
}

impl Style {
    /// Symbols with `delimiter` between them. In `(a)-(b)`, `)-(` also takes the outer brackets.
    pub(super) fn delimited(delimiter: &str) -> Self {
        match delimiter.starts_with([')', ']', '}']) && delimiter.ends_with(['(', '[', '{']) {
            true => Self::DelimitedList(delimiter.to_owned()),
            false => Self::Delimited(delimiter.to_owned()),
        }
    }

    /// This, until a cell has one of `names` beside a mark. A sorted export begins with lone names.
    pub(super) fn unless_joined(self, mut names: Vec<String>) -> Self {
        names.sort_unstable();
        if names.is_empty() { self } else { Self::UnlessJoined(self.into(), names) }
    }

    /// Fails if `cell` breaks the style's condition.
    #[inline]
    pub(super) fn check(&self, cell: &[u8]) -> Result<()> {
        let Self::UnlessJoined(_, names) = self else { return Ok(()) };
        // The last two bytes begin the arrows that are not ASCII.
        let has_mark = memchr::memchr3(b',', b';', b'|', cell)
            .or_else(|| memchr::memchr3(b'>', 0xc2, 0xe2, cell));
        has_mark.map_or(Ok(()), |_| refuse_joined(text(cell)?, names))
    }

    /// The style without any condition.
    pub(super) fn plain(&self) -> &Self {
        if let Self::UnlessJoined(style, _) = self { style } else { self }
    }

    /// Splits the text of one sequence into `slot`.
    #[inline]
    pub(super) fn split(&self, cell: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
        match self {
            _ if cell == EMPTY_SEQUENCE.as_bytes() => Ok(()),
            Self::Words => symbols.push_words(cell, &mut slot.symbols),
            Self::GuessedChars if has_inner_space(cell) => {
                Err(by_words_or_chars(Refusal::new(format!(
                    "{} has white space, and all or nearly all of the first sequences are one word each",
                    quote(cell)
                ))))
            }
            Self::Chars | Self::GuessedChars => symbols.push_chars(cell, &mut slot.symbols),
            Self::Delimited(delimiter) | Self::DelimitedList(delimiter) => {
                let body =
                    list_body(text(cell)?).filter(|_| matches!(self, Self::DelimitedList(_)));
                // A spreadsheet pads short rows, so empty parts are no symbols.
                let names = body.unwrap_or(text(cell)?).split(delimiter.as_str()).map(str::trim);
                for name in names.filter(|name| !name.is_empty()) {
                    slot.symbols.push(symbols.id(name)?);
                }
                Ok(())
            }
            Self::List | Self::SpacedList => self.split_list(cell, slot, symbols),
            Self::Spmf => split_spmf(cell, slot, symbols),
            Self::Whole => symbols.id_of_bytes(cell).map(|symbol| slot.symbols.push(symbol)),
            Self::UnlessJoined(style, _) => {
                self.check(cell).and_then(|()| style.split(cell, slot, symbols))
            }
        }
    }

    /// How many symbols each of `cells` has, up to the first that cannot be split.
    pub(super) fn lengths(&self, cells: &[&str]) -> Vec<u64> {
        let mut symbols = Symbols::new(Default::default(), Default::default());
        let length = |cell: &&str| {
            let mut slot = Slot::default();
            self.split(cell.as_bytes(), &mut slot, &mut symbols).ok()?;
            Some(slot.symbols.len() as u64)
        };
        cells.iter().map_while(length).collect()
    }

    pub(super) fn unit(&self) -> Unit {
        if matches!(self.plain(), Self::Chars | Self::GuessedChars) {
            Unit::Chars
        } else {
            Unit::Words
        }
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Words => "by words".to_owned(),
            Self::Chars | Self::GuessedChars => "by characters".to_owned(),
            Self::Delimited(delimiter) => format!("split at {delimiter:?}"),
            Self::List | Self::SpacedList | Self::DelimitedList(_) => "as lists".to_owned(),
            Self::Spmf => "as SPMF item sets".to_owned(),
            Self::Whole => "as whole names".to_owned(),
            Self::UnlessJoined(style, _) => style.describe(),
        }
    }

    fn split_list(&self, cell: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
        let mut parser = Jiter::new(cell);
        if cell.starts_with(b"[\"")
            && read_symbols(&mut parser, &mut slot.symbols, symbols).is_ok()
            && parser.finish().is_ok()
        {
            return Ok(());
        }
        slot.symbols.clear();
        let is_spaced = *self == Self::SpacedList && !cell.contains(&b',');
        let names = list_items(text(cell)?, is_spaced).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a whole, flat list of symbols with no gaps; correct it",
                quote(cell)
            ))
        })?;
        names.iter().try_for_each(|name| symbols.id(name).map(|symbol| slot.symbols.push(symbol)))
    }
}

#[cold]
fn refuse_joined(cell: &str, names: &[String]) -> Result<()> {
    let is_name = |part: &str| names.binary_search_by(|name| name[..].cmp(part.trim())).is_ok();
    let joins = |mark: &&str| {
        cell.split(*mark).all(|part| !part.trim().is_empty()) && cell.split(*mark).any(is_name)
    };
    let Some(mark) = usual_mark(cell).filter(|mark| *mark != "\t" && joins(mark)) else {
        return Ok(());
    };
    let problem =
        format!("{} seems to list symbols, and the first sequences have one each", quote(cell));
    Err(by_words_or_chars(Refusal::new(problem).advise("if it does", &[("split", mark)])))
}

/// The first mark in `text` that has one of the [`MARK_ENDS`]. An arrow may be of any length.
pub(super) fn usual_mark(text: &str) -> Option<&str> {
    let (at, end) = text.match_indices(MARK_ENDS).next()?;
    if ",;|\t".contains(end) {
        return Some(end);
    }
    let heads = text[at..].len() - text[at..].trim_start_matches(end).len();
    Some(&text[text[..at].trim_end_matches(['-', '=', '~']).len()..at + heads])
}

pub(super) fn by_words_or_chars(refusal: Refusal) -> Error {
    refusal
        .advise("if each character is a symbol", &[("split", "chars")])
        .advise("if each word is", &[("split", "words")])
        .into()
}

/// What is between the brackets of a list, as any common language prints one.
pub(super) fn list_body(cell: &str) -> Option<&str> {
    // R, Scala, NumPy and SQL put a word before it.
    let rest = cell.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let mut inside = rest.chars();
    match (inside.next()?, inside.next_back()?) {
        ('(', ')') if rest.len() < cell.len() && rest.starts_with("([") => {
            rest.get(2..rest.rfind(']')?)
        }
        ('[', ']') | ('{', '}') | ('(', ')') | ('<', '>') | ('⟨', '⟩') => Some(inside.as_str()),
        ('\'', '\'') | ('"', '"') if rest.len() == cell.len() => Some(rest),
        _ => None,
    }
}

/// The items of a flat list, between commas or, if `is_spaced`, white space.
pub(super) fn list_items(cell: &str, is_spaced: bool) -> Option<Vec<String>> {
    let (mut rest, mut items) = (list_body(cell)?.trim(), Vec::new());
    while !rest.is_empty() {
        // NumPy prints its scalars as `np.int64(5)`.
        let wrapped = rest.strip_prefix("np.").and_then(|rest| rest.split_once('('));
        rest = wrapped.map_or(rest, |(_, inside)| inside);
        // Python prints a letter before the quotes of bytes.
        rest = rest.strip_prefix(['b', 'u']).filter(|own| own.starts_with('\'')).unwrap_or(rest);
        if let Some(mark @ ('"' | '\'')) = rest.chars().next() {
            let (item, after) = unquote(&rest[1..], mark)?;
            items.push(item);
            rest = after;
        } else {
            let ends = |next: char| {
                next == ',' || is_spaced && next.is_whitespace() || wrapped.is_some() && next == ')'
            };
            let (item, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
            let item = item.trim_end();
            let is_gap = matches!(item, "" | "..." | "…" | "null" | "NULL" | "None" | "nan");
            if is_gap || item.starts_with(['[', '{', '(']) {
                return None;
            }
            items.push(item.to_owned());
            rest = after;
        }
        rest = if wrapped.is_some() { rest.strip_prefix(')')? } else { rest };
        if !rest.is_empty() && !rest.starts_with(|next: char| next == ',' || next.is_whitespace()) {
            return None;
        }
        rest = rest.trim_start();
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    Some(items)
}

/// The text up to the closing `mark` with its escapes undone, and what follows.
fn unquote(text: &str, mark: char) -> Option<(String, &str)> {
    let (mut characters, mut item) = (text.chars(), String::new());
    loop {
        item.push(match characters.next()? {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                kind @ ('x' | 'u') => {
                    let length = if kind == 'x' { 2 } else { 4 };
                    let digits: String = characters.by_ref().take(length).collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                }
                other => other,
            },
            character if character == mark => return Some((item, characters.as_str())),
            character => character,
        });
    }
}

/// The items of a set are one symbol, like the parts of one from several columns.
fn split_spmf(line: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    let items: Vec<&[u8]> = words(line).collect();
    let [items @ .., b"-2" | b"-1"] = &items[..] else {
        return Err(Error::invalid(
            "the line does not end in -1 or -2 as the others do; correct it",
        ));
    };
    for set in items.split(|item| *item == b"-1").filter(|set| !set.is_empty()) {
        slot.symbols.push(symbols.id_of_bytes(&set.join(JOINER.as_bytes()))?);
    }
    Ok(())
}

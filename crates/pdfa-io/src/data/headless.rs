//! Text that has separators and no header: lines with ids, and lists of symbols.

use pdfa_core::Alphabet;

use super::detect::{HEAD_LINES, Head};
use super::text::{IdLine, has_inner_space, is_empty_row};
use super::words;
use crate::Error;
use crate::error::{Result, quote};
use crate::input::Input;

/// What people put between symbols in place of spaces.
const LIST_MARKS: [&str; 7] = ["\t", ",", ";", "|", "->", "→", ">"];

/// How much of each line is searched for them.
const LIST_BYTES: usize = 1024;

/// Whether each line begins with an id of its own and has no second separator.
pub(super) enum Ids {
    After(u8),
    /// So they do, but the first line may well name the columns.
    BelowHeader,
    Absent,
}

impl Ids {
    /// `knows` says whether a word is a symbol of the model.
    pub(super) fn find(
        input: &mut Input,
        expects_header: bool,
        knows: impl Fn(Option<&[u8]>) -> bool,
    ) -> Result<Self> {
        let Some(mark) = Head::new(input).next()?.and_then(IdLine::mark_in) else {
            return Ok(Self::Absent);
        };
        let mut head = Head::new(input);
        let mut ids: Vec<Vec<u8>> = Vec::new();
        // The words of the first line, and whether each comes again.
        let mut first: Vec<(Vec<u8>, bool)> = Vec::new();
        let (mut is_known, mut has_spaces, mut is_bare_comma) = (false, false, mark == b',');
        while let Some(line) = head.next()? {
            if is_empty_row(line, mark) {
                continue;
            }
            let Some(parts) = IdLine::of(line, mark) else { return Ok(Self::Absent) };
            let (id, rest) = (parts.id(), parts.symbols());
            let has = |pair: [u8; 2]| line.windows(2).any(|own| own == pair);
            let is_prose = has_inner_space(id) || has([b' ', mark]);
            let is_title = ids.is_empty() && id == b"sep=";
            if is_prose || is_title || rest.contains(&mark) || ids.iter().any(|seen| seen == id) {
                return Ok(Self::Absent);
            }
            if ids.is_empty() {
                is_known = knows(words(rest).next());
                let entry = |word: &[u8]| (word.to_vec(), knows(Some(word)));
                first = words(rest).take(HEAD_LINES).map(entry).collect();
            } else {
                for (own, recurs) in first.iter_mut().filter(|entry| !entry.1) {
                    *recurs = words(rest).any(|word| word == own);
                }
            }
            has_spaces |= has_inner_space(rest);
            is_bare_comma &= !has([mark, b' ']);
            ids.push(id.to_vec());
            if is_known && head.would_wait() {
                break;
            }
        }
        let Some((first_id, others)) = ids.split_first().filter(|_| is_known || has_spaces) else {
            return Ok(Self::Absent);
        };
        let is_numbered = |id: &Vec<u8>| id.iter().any(u8::is_ascii_digit);
        let recurring = first.iter().filter(|entry| entry.1).count();
        let may_be_header = match recurring {
            _ if recurring == first.len() => false,
            0 if first.len() == 1 || expects_header => true,
            _ if others.is_empty() || is_numbered(first_id) => false,
            _ => recurring == 0 || others.iter().all(is_numbered),
        };
        // A sentence may also have one comma or semicolon, after its first word.
        let is_clear = is_bare_comma
            || is_known
            || recurring == first.len()
            || ids[usize::from(!others.is_empty())..].iter().all(is_numbered);
        Ok(match (is_clear, may_be_header) {
            (true, false) => Self::After(mark),
            (true, true) => Self::BelowHeader,
            (false, _) => Self::Absent,
        })
    }
}

/// Lines that seem to list symbols between some mark, which words or characters would misread.
pub(super) struct List {
    mark: &'static str,
    example: String,
    /// Whether the first line is too short for a header, or too like the others.
    pub(super) is_headless: bool,
}

impl List {
    /// `known` is the alphabet of the model that the data is for.
    pub(super) fn find(input: &mut Input, known: Option<&Alphabet>) -> Result<Option<Self>> {
        let (mut head, mut lines) = (Head::new(input), Vec::new());
        while let Some(line) = head.next()? {
            lines.push(String::from_utf8_lossy(&line[..line.len().min(LIST_BYTES)]).into_owned());
        }
        // A model shows whether the mark is part of a symbol, and whether a space can be.
        let may_separate = |mark: &&str| {
            known.is_none_or(|known| match *mark {
                "\t" => known.names().any(|name| has_inner_space(name.as_bytes())),
                _ => !known.names().any(|name| name.contains(mark)),
            })
        };
        Ok(LIST_MARKS.into_iter().filter(may_separate).find_map(|mark| Self::at(mark, &lines)))
    }

    fn at(mark: &'static str, lines: &[String]) -> Option<Self> {
        let rows: Vec<Vec<&str>> = (lines.iter())
            .map(|line| line.split(mark).map(str::trim).filter(|part| !part.is_empty()).collect())
            .collect();
        let split: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].len() > 1).collect();
        let first = *split.first()?;
        let parts = || split.iter().flat_map(|&row| rows[row].iter().map(move |&part| (row, part)));
        let recurs = |(row, part): (usize, &str)| {
            rows.iter().enumerate().any(|(other, parts)| other != row && parts.contains(&part))
        };
        let is_spaced = |part: &str| has_inner_space(part.as_bytes());
        let has_spaces = rows.iter().flatten().any(|part| is_spaced(part));
        let is_common = 2 * split.len() > rows.len();
        let is_list = match mark {
            // Without spaces in the names, tabs and spaces split alike.
            "\t" => is_common && parts().any(|(_, part)| is_spaced(part)),
            // Splitting would leave the brackets in the names.
            "," if lines[first].starts_with('[') && lines[first].ends_with(']') => false,
            ">" if lines.iter().any(|line| line.contains('<')) => false,
            // Names come again, and the clauses of sentences seldom do.
            _ if has_spaces => {
                let is_word = lines.iter().any(|line| line.contains(&format!(" {mark} ")));
                is_common
                    && !is_word
                    && 3 * parts().filter(|&part| recurs(part)).count() > parts().count()
            }
            _ => is_common || parts().any(|(_, part)| part.len() > 2 && rows.contains(&vec![part])),
        };
        is_list.then(|| Self {
            mark,
            example: quote(&lines[first]),
            is_headless: split.iter().any(|&row| rows[row].len() > rows[first].len())
                || rows[first].iter().any(|part| recurs((first, part))),
        })
    }

    pub(super) fn refusal(&self) -> Error {
        let split = match self.mark {
            "\t" => "tab".to_owned(),
            "," => ",".to_owned(),
            mark => format!("'{mark}'"),
        };
        Error::invalid(format!(
            "lines such as {} look like lists of symbols; pass --split {split} to read them so \
             (or else --split words or --split chars; for a table, name its columns with --case \
             and --symbol, or --sequence)",
            self.example
        ))
    }
}

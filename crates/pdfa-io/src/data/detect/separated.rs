//! Text with separators and no usable header, which words or characters would misread.

use pdfa_core::Alphabet;

use super::Head;
use crate::Error;
use crate::data::table::Row;
use crate::data::text::has_inner_space;
use crate::error::{Result, quote};
use crate::input::Input;

/// What people put between symbols in place of spaces.
const LIST_MARKS: [&str; 7] = ["\t", ",", ";", "|", "->", "→", ">"];

/// How much of each line is searched for them.
const LIST_BYTES: usize = 1024;

/// Whether the first lines are fields between separators, which no plain text format would suit.
pub(super) fn looks_like_table(input: &mut Input, has_usual_name: bool) -> Result<bool> {
    for separator in *b",;\t" {
        let mut head = Head::new(input);
        let (mut widths, mut has_spaces, mut prose) = (Vec::new(), false, 0);
        while let Some(line) = head.next()? {
            let line = &line[..line.len().min(1 << 16)];
            widths.push(Row::of_line(line, separator).map_or(0, |row| row.width()));
            has_spaces |= line.split(|&byte| byte == separator).any(has_inner_space);
            prose += usize::from(line.windows(2).any(|pair| pair == [b' ', separator]));
        }
        // A title may come before the rows of even width.
        let last = widths.last().copied().unwrap_or(0);
        let even = widths.iter().rev().take_while(|&&width| width == last).count();
        let is_even =
            last > 1 && (even > 1 && even == widths.len() || even > 2 && widths.len() - even <= 3);
        let split = widths.iter().filter(|&&width| width > 1).count();
        let is_list = separator == b',' && !has_spaces && 2 * split > widths.len();
        // Tabs are white space, so they may just as well separate the symbols of `lines`.
        let is_separator =
            2 * prose < split && (separator != b'\t' || has_usual_name && has_spaces);
        if is_separator && (is_even || is_list) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Lines that seem to list symbols between some mark.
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

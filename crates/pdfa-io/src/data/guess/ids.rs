//! Whether lines with no header begin with ids.

use super::context::Context;
use super::head::{HEAD_LINES, Head};
use crate::data::bytes::{has_inner_space, words};
use crate::data::formats::text::{ID_MARKS, IdLine, is_empty_row};
use crate::error::Result;
use crate::remedy::Refusal;

/// Fewer lines than this may have one tab after distinct first words by chance.
const TELLING_LINES: usize = 3;

/// Whether each line begins with an id of its own and has no second separator.
pub(super) enum Ids {
    After(u8),
    /// So they do, but the first line may well name the columns.
    BelowHeader,
    Absent,
}

impl Ids {
    pub(super) fn find(head: &Head<'_>, expects_header: bool, context: Context<'_>) -> Self {
        let Some(mark) = head.filled(true).next().and_then(IdLine::mark_in) else {
            return Self::Absent;
        };
        let mut lines = head.lines(true);
        let mut ids: Vec<Vec<u8>> = Vec::new();
        // The words of the first line, and whether each comes again.
        let mut first: Vec<(Vec<u8>, bool)> = Vec::new();
        let (mut is_known, mut has_spaces, mut is_bare_comma) = (false, false, mark == b',');
        let mut is_id_known = false;
        while ids.len() < HEAD_LINES
            && let Some(line) = lines.next_filled()
        {
            if is_empty_row(line, mark) {
                continue;
            }
            let Some(parts) = IdLine::of(line, mark) else { return Self::Absent };
            let (id, rest) = (parts.id(), parts.symbols());
            let has = |pair: [u8; 2]| line.windows(2).any(|own| own == pair);
            let is_prose = has_inner_space(id) || has([b' ', mark]);
            let is_title = ids.is_empty() && id == b"sep=";
            if is_prose || is_title || rest.contains(&mark) || ids.iter().any(|seen| seen == id) {
                return Self::Absent;
            }
            if ids.is_empty() {
                is_known = context.knows(words(rest).next());
                let entry = |word: &[u8]| (word.to_vec(), context.knows(Some(word)));
                first = words(rest).take(HEAD_LINES).map(entry).collect();
            } else {
                for (own, recurs) in first.iter_mut().filter(|entry| !entry.1) {
                    *recurs = words(rest).any(|word| word == own);
                }
            }
            has_spaces |= has_inner_space(rest);
            is_id_known |= context.knows(Some(id));
            is_bare_comma &= !has([mark, b' ']);
            ids.push(id.to_vec());
            if is_known && lines.would_wait() {
                break;
            }
        }
        // A tab may just as well stand between two symbols of `lines`.
        if mark == b'\t'
            && (!has_spaces
                || ids.len() < TELLING_LINES && (is_id_known || are_symbols(&ids, head)))
        {
            return Self::Absent;
        }
        let Some((first_id, others)) = ids.split_first().filter(|_| is_known || has_spaces) else {
            return Self::Absent;
        };
        let is_numbered = |id: &Vec<u8>| has_digit(id);
        let recurring = first.iter().filter(|entry| entry.1).count();
        let may_be_header = match recurring {
            // A spreadsheet pads a title with a separator.
            _ if first.is_empty() => !is_numbered(first_id) && others.iter().all(is_numbered),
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
        match (is_clear, may_be_header) {
            (true, false) => Self::After(mark),
            (true, true) => Self::BelowHeader,
            (false, _) => Self::Absent,
        }
    }
}

/// Fails if most of the first lines begin with an id, since `lines` would take those for symbols.
pub(super) fn refuse_stray_ids(head: &Head<'_>, lines: &[&[u8]]) -> Result<()> {
    for mark in ID_MARKS {
        let (mut ids, mut has_spaces) = (Vec::new(), false);
        for line in lines {
            if let Some(parts) = IdLine::of(line, mark).filter(|_| line.contains(&mark))
                && let id = parts.id().to_vec()
                && has_digit(&id)
                && !has_inner_space(&id)
                && !ids.contains(&id)
            {
                has_spaces |= parts.symbols().contains(&b' ');
                ids.push(id);
            }
        }
        let (is_common, is_telling) =
            (ids.len() > 1 && 2 * ids.len() > lines.len(), ids.len() >= TELLING_LINES);
        let has_ids = match (mark, has_spaces) {
            (b'\t', true) => is_common && (is_telling || !are_symbols(&ids, head)),
            (b'\t', false) => is_telling && ids.len() == lines.len() && !are_symbols(&ids, head),
            // With no spaces, these have been refused as lists.
            _ => is_common && has_spaces,
        };
        if has_ids {
            let mark = char::from(mark);
            return Err(Refusal::new(format!(
                "the lines seem to begin with an id and {mark:?}; remove any title"
            ))
            .advise("if they do", &[("format", "id-lines")])
            .advise("if each word is a symbol", &[("format", "lines")])
            .into());
        }
    }
    Ok(())
}

/// Whether one of `ids` also stands later in some line at hand.
fn are_symbols(ids: &[Vec<u8>], head: &Head<'_>) -> bool {
    head.filled(false).any(|line| words(line).skip(1).any(|word| ids.iter().any(|id| id == word)))
}

fn has_digit(id: &[u8]) -> bool {
    id.iter().any(u8::is_ascii_digit)
}

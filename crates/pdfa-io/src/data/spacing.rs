//! Whether plain text is words or characters. It is the one choice that may take all of the data,
//! since any line with white space makes it words.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::bytes::has_inner_space;
use super::cell::Style;
use super::guess::{Context, HEAD_BYTES, Head, Layout, WordList, container, layout};
use crate::error::Result;
use crate::input::{Input, is_rereadable, plain_name};

/// Makes a guess from the first bytes of `input`, with more of them for as long as it wants more.
pub(super) fn from_head<T>(input: &mut Input, guess: impl Fn(&Head<'_>) -> Result<T>) -> Result<T> {
    /// Up to this length, each line from a pipe gets a new guess.
    const SHORT: usize = 1 << 12;
    loop {
        let length = input.buffered().len();
        let head = Head::new(
            input.buffered(),
            input.is_exhausted() || length >= HEAD_BYTES,
            input.is_pipe(),
        );
        let outcome = guess(&head);
        if !head.is_too_short() {
            return outcome;
        }
        // Long lines double the head, so that the guesses together take linear time.
        let lines = memchr::memchr_iter(b'\n', input.buffered()).count();
        let is_eager = input.is_pipe() && length < SHORT * (lines + 1) && length < SHORT << 6;
        let ends_line = |input: &Input| input.is_pipe() && input.buffered().ends_with(b"\n");
        while input.fill()?
            && !is_eager
            && !ends_line(input)
            && input.buffered().len() < (2 * length).min(HEAD_BYTES)
        {}
    }
}

/// `later` are the files still to be read, which must be split in the same way.
pub(super) fn words_or_chars(
    path: &Path,
    input: &mut Input,
    later: &[PathBuf],
    context: Context<'_>,
) -> Result<Style> {
    if context.known.is_some_and(|known| known.names().any(|name| name.chars().count() > 1)) {
        return Ok(Style::Words);
    }
    let (mut cursor, mut is_spaced) = (input.cursor(), false);
    while !is_spaced
        && cursor.offset < HEAD_BYTES
        && let Some(line) = input.peek_line(&mut cursor)?
    {
        is_spaced = has_inner_space(line);
    }
    let is_unfinished = cursor.offset >= HEAD_BYTES;
    let spaced_file = if is_spaced {
        None
    } else if is_unfinished && !input.is_pipe() && has_words(path, context)? {
        Some(path)
    } else {
        // A later file that fails here reports that itself when its turn comes.
        let mut later = later.iter().map(PathBuf::as_path);
        later.find(|path| is_rereadable(path) && has_words(path, context).unwrap_or(false))
    };
    if !is_spaced && spaced_file.is_none() {
        return Ok(if is_unfinished && input.is_pipe() {
            Style::GuessedChars
        } else {
            Style::Chars
        });
    } else if context.known.is_none() {
        refuse_word_list(input, spaced_file, context)?;
    }
    Ok(Style::Words)
}

/// `spaced_file` has the first white space, if the start of `input` does not.
fn refuse_word_list(
    input: &mut Input,
    spaced_file: Option<&Path>,
    context: Context<'_>,
) -> Result<()> {
    let (mut list, mut cursor) = (WordList::default(), input.cursor());
    let lines_before = input.line();
    // A pipe is kept waiting only while it would be refused.
    while cursor.offset < HEAD_BYTES
        && (!input.may_block_at(cursor) || list.example().is_none() || list.refuse().is_err())
        && let Some(line) = input.peek_line(&mut cursor)?
        && list.add(line, lines_before + cursor.lines)
    {}
    let Some(path) = spaced_file.filter(|_| list.is_plain()) else { return list.refuse() };
    let mut read_on = || {
        let mut input = Input::open(path, context.options.encoding, context.options.limits)?;
        while let number = input.line() + 1
            && let Some(line) = input.next_line()?
            && list.add(line, number)
        {}
        list.refuse()
    };
    read_on().map_err(|error| error.in_file(path))
}

/// Whether the file is plain text with white space in some line.
fn has_words(path: &Path, context: Context<'_>) -> Result<bool> {
    let mut input = Input::open(path, context.options.encoding, context.options.limits)?;
    let is_plain = |head: &Head<'_>| {
        let name = plain_name(path);
        Ok(container(&name, head)?.is_none()
            && matches!(layout(&name, head, context)?, Layout::Text(text) if text.unit.is_none()))
    };
    if !from_head(&mut input, is_plain)? {
        return Ok(false);
    }
    loop {
        context.options.cancel.check()?;
        // Whole lines with no white space at all need not be looked at one by one.
        let buffered = input.buffered();
        let lines = &buffered[..memchr::memrchr(b'\n', buffered).map_or(0, |last| last + 1)];
        let is_plain = |plain, &byte: &u8| {
            plain & (byte.is_ascii_graphic() | (byte == b'\n') | (byte == b'\r'))
        };
        let length = lines.len();
        if lines.iter().fold(true, is_plain) {
            input.consume(length);
        }
        let mut left = input.buffered().len();
        loop {
            let Some(line) = input.next_line()? else { return Ok(false) };
            if has_inner_space(line) {
                return Ok(true);
            }
            let Some(rest) = left.checked_sub(line.len() + 1) else { break };
            left = rest;
        }
    }
}

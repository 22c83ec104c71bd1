//! The Markdown fence that is copied along with text from a chat or a web page.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::buffer::{CHUNK, Input};
use crate::error::{Error, Result};

const FENCE: &[u8] = b"```";

/// What is inside the fence that `input` begins with, or itself if there is none.
pub(super) fn unfenced(mut input: Input) -> Result<Input> {
    if !input.starts_with(FENCE)? || !input.peek_line(&mut input.cursor())?.is_some_and(is_fence) {
        return Ok(input);
    }
    input.next_line()?;
    // A blank line stands in for the fence, so that the others keep their numbers.
    Ok(input.through(|input| Inside { input, ready: VecDeque::from([b'\n']), early_fence: None }))
}

/// Fails if `line` is a fence, which can be told from data only on the first line.
pub(crate) fn refuse_fence(line: &[u8]) -> Result<()> {
    if is_fence(line) { Err(text_outside()) } else { Ok(()) }
}

fn text_outside() -> Error {
    Error::invalid(
        "this line is a Markdown fence, with text outside it; keep only the data between the fences",
    )
}

fn is_fence(line: &[u8]) -> bool {
    let is_language = |rest: &[u8]| rest.iter().all(u8::is_ascii_alphanumeric);
    line.trim_ascii().strip_prefix(FENCE).is_some_and(is_language)
}

struct Inside {
    input: Input,
    ready: VecDeque<u8>,
    /// The line of a closing fence that more text follows.
    early_fence: Option<u64>,
}

impl Inside {
    fn refill(&mut self) -> Result<()> {
        while self.early_fence.is_none()
            && (self.ready.is_empty() || self.ready.len() < CHUNK && !self.input.may_block())
            && let Some(line) = self.input.next_line()?
        {
            if line.trim_ascii() == FENCE {
                self.close()?;
            } else {
                self.ready.extend(line.iter().chain(b"\n"));
            }
        }
        self.early_fence.map_or(Ok(()), |line| Err(text_outside().at(line)))
    }

    fn close(&mut self) -> Result<()> {
        let fence = self.input.line();
        while self.early_fence.is_none()
            && let Some(line) = self.input.next_line()?
        {
            self.early_fence = (!line.trim_ascii().is_empty()).then_some(fence);
        }
        Ok(())
    }
}

impl Read for Inside {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.refill().map_err(io::Error::other)?;
        self.ready.read(out)
    }
}

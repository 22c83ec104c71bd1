//! The text of a raw log's lines, for an alarm to quote.

/// The bytes that are kept of a line.
const LONGEST: usize = 500;

/// The start of each line that is an event, in the order of the files.
#[derive(Debug, Default)]
pub(super) struct Quotes {
    /// Each line's file and number, and where it ends in `text`.
    lines: Vec<((usize, u64), usize)>,
    text: String,
}

impl Quotes {
    pub(super) fn push(&mut self, file: usize, line: u64, text: &str) {
        self.text.push_str(shortened(text));
        self.lines.push(((file, line), self.text.len()));
    }

    pub(super) fn get(&self, file: usize, line: u64) -> Option<&str> {
        let index = self.lines.binary_search_by_key(&(file, line), |kept| kept.0).ok()?;
        let start = index.checked_sub(1).map_or(0, |previous| self.lines[previous].1);
        Some(&self.text[start..self.lines[index].1])
    }
}

#[inline]
pub(super) fn shortened(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST)]
}

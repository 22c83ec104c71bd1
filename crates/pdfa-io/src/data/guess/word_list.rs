//! Lists of words that some white space would turn into sequences of whole words.

use foldhash::HashSet;

use crate::data::bytes::{has_inner_space, trim, words};
use crate::data::number::whole_number;
use crate::error::{Error, Result, quote};
use crate::remedy::Refusal;

/// How much text is looked at from the first line with white space on.
const FURTHER_BYTES: usize = 128 << 10;

/// How many of the words are compared with each other.
const MOST_COMPARED: usize = 100_000;

/// Fewer lines than this may each have a word and a number by chance.
const TELLING_COUNTS: usize = 3;

/// What some lines show of being such a list.
#[derive(Default)]
pub(in crate::data) struct WordList {
    lines: usize,
    /// The lines that are one word.
    lone: Words,
    /// The lines that are a word and a number, in either order.
    counted: Words,
    /// The number and the quoted text of the first line with white space.
    first_spaced: Option<(u64, String)>,
    is_first_counted: bool,
    further_bytes: usize,
}

#[derive(Default)]
struct Words {
    count: usize,
    /// Those longer than a character, since the others are one symbol either way.
    distinct: HashSet<Box<[u8]>>,
}

impl WordList {
    /// Takes in a line, and returns whether more are wanted.
    pub(in crate::data) fn add(&mut self, line: &[u8], number: u64) -> bool {
        let text = trim(line);
        self.lines += usize::from(!text.is_empty());
        if has_inner_space(text) {
            self.first_spaced.get_or_insert_with(|| (number, quote(text)));
            if let Some(word) = counted_word(text) {
                self.counted.add(word);
                self.is_first_counted |= self.lines == 1;
            }
        } else if !text.is_empty() {
            self.lone.add(text);
        }
        self.further_bytes += self.first_spaced.as_ref().map_or(0, |_| line.len() + 1);
        self.further_bytes < FURTHER_BYTES
    }

    /// Whether nine lines in ten are one word, and most of those differ.
    pub(in crate::data) fn is_plain(&self) -> bool {
        10 * self.lone.count >= 9 * self.lines && self.lone.distinct_share() > 0.5
    }

    /// Whether each line below any header is a word of its own and a number.
    fn is_counted(&self) -> bool {
        self.counted.count >= TELLING_COUNTS
            && self.counted.count + usize::from(!self.is_first_counted) == self.lines
            && self.counted.distinct_share() > 0.8
    }

    /// The first line with white space, quoted.
    pub(in crate::data) fn example(&self) -> Option<&str> {
        self.first_spaced.as_ref().map(|first| first.1.as_str())
    }

    /// Fails if the lines of a file have white space, and yet look like a list of words.
    pub(in crate::data) fn refuse(&self) -> Result<()> {
        let Some((line, example)) = &self.first_spaced else { return Ok(()) };
        let refusal = if self.is_plain() {
            let problem =
                "is the first line with white space, and nearly all others are one word each";
            Refusal::new(format!("{example} {problem}"))
                .advise("if each character is a symbol", &[("format", "chars")])
        } else if self.is_counted() {
            Refusal::new(
                "the lines look like words with their counts; to read them so, put a tab between the \
                 two and add a header that names those columns `sequence` and `count`",
            )
        } else {
            return Ok(());
        };
        Err(Error::from(refusal.advise("if each word is a symbol", &[("format", "lines")]))
            .at(*line))
    }
}

impl Words {
    fn add(&mut self, word: &[u8]) {
        self.count += 1;
        let is_long = || String::from_utf8_lossy(word).chars().nth(1).is_some();
        if self.count <= MOST_COMPARED && !self.distinct.contains(word) && is_long() {
            self.distinct.insert(word.into());
        }
    }

    fn distinct_share(&self) -> f64 {
        self.distinct.len() as f64 / self.count.clamp(1, MOST_COMPARED) as f64
    }
}

/// The word of a line that has one word and one whole number.
fn counted_word(line: &[u8]) -> Option<&[u8]> {
    let mut parts = words(line);
    let (Some(first), Some(second), None) = (parts.next(), parts.next(), parts.next()) else {
        return None;
    };
    let has_letter = |word: &&[u8]| String::from_utf8_lossy(word).contains(char::is_alphabetic);
    whole_number(second).map(|_| first).or(whole_number(first).map(|_| second)).filter(has_letter)
}

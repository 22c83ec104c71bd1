//! Sequence data: its formats, how they are told apart, and the reader over all of them.

mod counted;
mod detect;
mod events;
mod headless;
mod jsonl;
mod options;
mod reader;
mod summary;
mod swar;
mod symbols;
mod table;
mod text;
mod window;
mod writer;
mod xes;

use pdfa_core::SymbolId;

pub use options::{Columns, DateOrder, Format, ReadOptions, Splitting, Unit, Window};
pub use reader::{Id, Reader, Record, read_sample};
pub use summary::Summary;
pub use writer::SequenceWriter;

use crate::Error;
use crate::error::{Result, quote};
use summary::Notes;
use symbols::Symbols;

/// How the line formats write a sequence with no symbols.
const EMPTY_SEQUENCE: &str = "ε";

/// The sequences of one file.
trait Source: Send {
    /// Puts the next sequence in `slot`, which is clear, or returns `false` at the end.
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool>;

    /// Whether the next read may wait for a writer.
    fn may_block(&self) -> bool;
}

/// One sequence, in buffers that are used again for the next.
#[derive(Default)]
struct Slot {
    /// Empty if the data gives none.
    id: String,
    /// The file's position among those being read.
    file: usize,
    line: u64,
    symbols: Vec<SymbolId>,
    /// Empty, or the line of each symbol.
    event_lines: Vec<u64>,
    count: u64,
    extent: Extent,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Extent {
    #[default]
    Sequence,
    /// A sequence that is never cut into windows.
    Whole,
    /// A piece of a stream, which the next slot goes on with.
    Piece,
}

impl Slot {
    #[inline]
    fn clear(&mut self, file: usize) {
        self.id.clear();
        self.symbols.clear();
        self.event_lines.clear();
        (self.file, self.count, self.extent) = (file, 1, Extent::Sequence);
    }

    /// Gives back the buffers' memory.
    fn release(&mut self) {
        self.clear(self.file);
        // Shrinking, unlike freeing, does not teach glibc to keep later blocks of this size.
        self.symbols.shrink_to(1);
        self.event_lines.shrink_to(1);
    }
}

/// A run of decimal digits that fits 64 bits.
#[inline]
fn whole_number(digits: &[u8]) -> Option<u64> {
    // Up to 19 digits cannot overflow.
    if !(1..=19).contains(&digits.len()) {
        return str::from_utf8(digits).ok().filter(|text| !text.starts_with('+'))?.parse().ok();
    }
    let append =
        |number: u64, byte: &u8| Some(number * 10 + u64::from(char::from(*byte).to_digit(10)?));
    digits.iter().try_fold(0, append)
}

/// How often a sequence occurred. `1,000` is a thousand only if `commas_group`, and `1.000` never.
fn parse_count(text: &[u8], commas_group: bool) -> Result<u64> {
    let text = trim(text);
    let formatted = || match (events::open_mark(text), events::plain_number(text)?) {
        (Some(b','), (lead, rest)) if commas_group => {
            Some(lead * 1000 + i64::from(rest / 1_000_000))
        }
        (None, (count, 0)) => Some(count),
        _ => None,
    };
    whole_number(text).or_else(|| formatted()?.try_into().ok()).ok_or_else(|| {
        let found = quote(text);
        Error::invalid(format!(
            "the count {found} is not a plain whole number below 2^64; correct it"
        ))
    })
}

/// The runs between ASCII white space.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// `bytes` without white space of any script at either end.
#[inline]
fn trim(bytes: &[u8]) -> &[u8] {
    match bytes {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] | [] => bytes,
        _ => trim_slowly(bytes.trim_ascii()),
    }
}

fn trim_slowly(bytes: &[u8]) -> &[u8] {
    match bytes {
        [0x80..=0xff, ..] | [.., 0x80..=0xff] => {
            str::from_utf8(bytes).map_or(bytes, |text| text.trim().as_bytes())
        }
        _ => bytes,
    }
}

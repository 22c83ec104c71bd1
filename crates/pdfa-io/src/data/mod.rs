//! Sequence data: its formats, how they are told apart, and the reader over all of them.

mod counted;
mod detect;
mod events;
mod files;
mod jsonl;
mod number;
mod options;
mod reader;
mod record;
mod summary;
mod swar;
mod symbols;
mod table;
mod text;
mod unused;
mod window;
mod word_list;
mod writer;
mod xes;

use pdfa_core::SymbolId;

pub use options::{Columns, DateOrder, Format, ReadOptions, Splitting, Unit, Window};
pub use reader::{Reader, read_sample};
pub use record::{Id, Record};
pub use summary::Summary;
pub use writer::SequenceWriter;

use crate::error::Result;
use number::{parse_count, whole_number};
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

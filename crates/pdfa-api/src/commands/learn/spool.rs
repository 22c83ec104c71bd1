//! A copy on disk of sequences that cannot be read again, at about a byte a symbol.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use pdfa_core::SymbolId;
use pdfa_core::message::option;

use crate::{Error, Result};

const BUFFER: usize = 1 << 16;

/// A temporary file with no name, so it is gone however the program ends.
pub(super) struct Spool {
    file: BufWriter<File>,
    bytes: Vec<u8>,
}

impl Spool {
    pub(super) fn new() -> Result<Self> {
        let file = tempfile::tempfile().map_err(failed)?;
        Ok(Self { file: BufWriter::with_capacity(BUFFER, file), bytes: Vec::new() })
    }

    /// Adds `count` occurrences of a sequence.
    #[inline]
    pub(super) fn push(&mut self, symbols: &[SymbolId], count: u64) -> Result<()> {
        self.bytes.clear();
        let ids = symbols.iter().map(|symbol| symbol.index() as u64);
        for mut number in [count, symbols.len() as u64].into_iter().chain(ids) {
            // Seven bits a byte, with the eighth set on all but the last.
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        self.file.write_all(&self.bytes).map_err(failed)
    }

    /// Gives `visit` each sequence and its count, in the order in which they came.
    pub(super) fn replay(
        self,
        mut visit: impl FnMut(&[SymbolId], u64) -> Result<()>,
    ) -> Result<()> {
        let mut file = self.file.into_inner().map_err(|error| failed(error.into_error()))?;
        file.rewind().map_err(failed)?;
        let (mut file, mut symbols) = (BufReader::with_capacity(BUFFER, file), Vec::new());
        while !file.fill_buf().map_err(failed)?.is_empty() {
            let count = read_number(&mut file)?;
            symbols.clear();
            for _ in 0..read_number(&mut file)? {
                symbols.push(SymbolId::new(read_number(&mut file)? as usize));
            }
            visit(&symbols, count)?;
        }
        Ok(())
    }
}

#[inline]
fn read_number(file: &mut BufReader<File>) -> Result<u64> {
    let (mut number, mut byte) = (0, [0]);
    for shift in (0..u64::BITS).step_by(7) {
        file.read_exact(&mut byte).map_err(failed)?;
        number |= u64::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    Ok(number)
}

#[cold]
fn failed(error: io::Error) -> Error {
    Error::from(error).remedy(format_args!(
        "data that passes {} and cannot be read twice is copied to {}, so make room there, set \
         TMPDIR to another folder, or give the data as a file",
        option("memory"),
        std::env::temp_dir().display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_what_it_took() {
        let ids = [0, 127, 128, 16_384, 3_000_000].map(SymbolId::new);
        let all = [(vec![], 1), (ids.to_vec(), u64::MAX), (ids.repeat(BUFFER), 0)];
        let (mut spool, mut back) = (Spool::new().unwrap(), Vec::new());
        all.iter().for_each(|(symbols, count)| spool.push(symbols, *count).unwrap());
        let keep = |symbols: &[SymbolId], count| {
            back.push((symbols.to_vec(), count));
            Ok(())
        };
        spool.replay(keep).unwrap();
        assert!(back == all);
    }
}

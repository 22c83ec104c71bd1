//! From a file's bytes to symbol ids, which is where reading spends its time.

use pdfa_core::{Alphabet, SymbolId};

use crate::error::Result;
use crate::input::text;
use crate::{Limit, Limits};

const CACHE_BITS: u32 = 13;

/// A growing alphabet, with a cache in front of it for short names.
pub(super) struct Symbols {
    alphabet: Alphabet,
    /// Names of 1 to 7 bytes packed into an integer, each in the one slot that it hashes to. Zero
    /// marks a free slot. A collision only costs a look in `alphabet`, so the hash needs no seed.
    cache: Box<[(u64, SymbolId); 1 << CACHE_BITS]>,
    limits: Limits,
}

impl Symbols {
    pub(super) fn new(alphabet: Alphabet, limits: Limits) -> Self {
        let cache = vec![(0, SymbolId::default()); 1 << CACHE_BITS];
        Self { alphabet, cache: cache.try_into().expect("the lengths are equal"), limits }
    }

    #[inline]
    pub(super) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    pub(super) fn into_alphabet(self) -> Alphabet {
        self.alphabet
    }

    #[inline]
    pub(super) fn id(&mut self, name: &str) -> Result<SymbolId> {
        if let Some(id) = self.alphabet.id(name) {
            return Ok(id);
        }
        self.limits.check(Limit::Alphabet, self.alphabet.len() as u64 + 1)?;
        Ok(self.alphabet.intern(name))
    }

    /// Appends the runs between white space.
    pub(super) fn push_words(&mut self, line: &[u8], out: &mut Vec<SymbolId>) -> Result<()> {
        let mut position = 0;
        while position < line.len() {
            let head = eight_bytes(line, position);
            let length = plain_length(head);
            if length < 8 && (head >> (8 * length)) as u8 == b' ' {
                if length > 0 {
                    let key = head & !(u64::MAX << (8 * length));
                    match self.cache[slot(key)] {
                        (cached, id) if cached == key => out.push(id),
                        _ => self.push_word(&line[position..][..length], Some(key), out)?,
                    }
                }
                position += length + 1;
                continue;
            }
            let mut end = position + length;
            while end < line.len() && !line[end].is_ascii_whitespace() {
                end += plain_length(eight_bytes(line, end)).max(1);
            }
            self.push_word(&line[position..end], None, out)?;
            position = end + 1;
        }
        Ok(())
    }

    /// Appends each character.
    pub(super) fn push_chars(&mut self, line: &[u8], out: &mut Vec<SymbolId>) -> Result<()> {
        for character in text(line)?.chars() {
            // The top byte keeps these keys apart from those of words.
            let key = u64::from(character) | 1 << 56;
            if self.cache[slot(key)].0 != key {
                self.cache[slot(key)] = (key, self.id(character.encode_utf8(&mut [0; 4]))?);
            }
            out.push(self.cache[slot(key)].1);
        }
        Ok(())
    }

    fn push_word(&mut self, word: &[u8], key: Option<u64>, out: &mut Vec<SymbolId>) -> Result<()> {
        let name = text(word)?;
        let is_plain = word.iter().fold(true, |plain, byte| plain & byte.is_ascii_graphic());
        if name.is_empty() || !is_plain && name.contains(char::is_whitespace) {
            for part in name.split_whitespace() {
                out.push(self.id(part)?);
            }
            return Ok(());
        }
        let id = self.id(name)?;
        if let Some(key) = key {
            self.cache[slot(key)] = (key, id);
        }
        out.push(id);
        Ok(())
    }
}

#[inline]
fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize
}

/// The bytes from `position`, first in the lowest place, and spaces past the end of the line.
#[inline]
fn eight_bytes(line: &[u8], position: usize) -> u64 {
    const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
    let rest = &line[position..];
    match (rest.first_chunk(), line.last_chunk()) {
        (Some(bytes), _) => u64::from_le_bytes(*bytes),
        (None, Some(last)) => {
            u64::from_le_bytes(*last) >> (64 - 8 * rest.len()) | SPACES << (8 * rest.len())
        }
        (None, None) => rest.iter().rfold(SPACES, |bytes, &byte| bytes << 8 | u64::from(byte)),
    }
}

/// How many of eight bytes come before the first space or control code.
#[inline]
fn plain_length(bytes: u64) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let below = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
    below.trailing_zeros() as usize / 8
}

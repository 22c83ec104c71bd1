//! From a file's bytes to symbol ids, which is where reading spends its time.

use pdfa_core::{Alphabet, SymbolId};

use super::swar::{SPACES, eight_bytes, gaps, packed};
use crate::error::Result;
use crate::input::text;
use crate::limits::{Limit, Limits};

const CACHE_BITS: u32 = 13;

/// The bytes past a word's end that may be loaded with it.
const MARGIN: usize = 63;

// The top byte of a key says what the rest is. It is zero for a short word, whose key is its
// bytes XOR spaces. No byte of a word then becomes zero, so the key also holds its length.
const CHARACTER: u64 = 1 << 56;
const HASHED_WORD: u64 = 2 << 56;
const HASHED_FIELD: u64 = 3 << 56;
const SHORT_FIELD: u64 = 4 << 56;

/// A growing alphabet, with a cache in front of it.
pub(super) struct Symbols {
    alphabet: Alphabet,
    /// Keys of recent names, each in the one slot that it hashes to. Zero marks a free slot. A
    /// collision only costs a look in `alphabet`, so the hash needs no seed.
    cache: Box<[(u64, SymbolId); 1 << CACHE_BITS]>,
    /// By id, whether the data has had the symbol. Only a name that misses the cache can be new.
    is_met: Vec<bool>,
    limits: Limits,
    /// The end of a line, and spaces.
    padded: Vec<u8>,
}

impl Symbols {
    pub(super) fn new(alphabet: Alphabet, limits: Limits) -> Self {
        let cache = vec![(0, SymbolId::default()); 1 << CACHE_BITS];
        let cache = cache.try_into().expect("the lengths are equal");
        Self { is_met: vec![false; alphabet.len()], alphabet, cache, limits, padded: Vec::new() }
    }

    /// How many distinct symbols the data has had.
    pub(super) fn met_count(&self) -> usize {
        self.is_met.iter().filter(|&&is_met| is_met).count()
    }

    /// Starts that count afresh. Symbols keep their ids.
    pub(super) fn forget_met(&mut self) {
        self.is_met.fill(false);
        self.cache.fill((0, SymbolId::default()));
    }

    #[inline]
    pub(super) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    pub(super) fn into_alphabet(self) -> Alphabet {
        self.alphabet
    }

    /// The id of a name that need not occur in the data.
    #[inline]
    pub(super) fn declare(&mut self, name: &str) -> Result<SymbolId> {
        if let Some(id) = self.alphabet.id(name) {
            return Ok(id);
        }
        self.limits.check(Limit::Alphabet, self.alphabet.len() as u64 + 1)?;
        self.is_met.push(false);
        Ok(self.alphabet.intern(name))
    }

    /// The id of a name that has yet to be checked as text.
    #[inline(always)]
    pub(super) fn id_of_bytes(&mut self, name: &[u8]) -> Result<SymbolId> {
        self.cached_id(name, || text(name))
    }

    #[inline]
    pub(super) fn id(&mut self, name: &str) -> Result<SymbolId> {
        self.cached_id(name.as_bytes(), || Ok(name))
    }

    #[inline(always)]
    fn cached_id<'a>(
        &mut self,
        name: &[u8],
        as_text: impl Fn() -> Result<&'a str>,
    ) -> Result<SymbolId> {
        let key = match name.len() {
            ..7 => packed(name) | SHORT_FIELD,
            _ => hashed(name) | HASHED_FIELD,
        };
        let (cached, id) = self.cache[slot(key)];
        if cached == key && (name.len() < 7 || is_same(self.alphabet.name(id).as_bytes(), name)) {
            return Ok(id);
        }
        self.remember(key, as_text()?)
    }

    /// Looks up a name that has missed the cache, and puts it there.
    #[inline(never)]
    fn remember(&mut self, key: u64, name: &str) -> Result<SymbolId> {
        let id = self.declare(name)?;
        self.is_met[id.index()] = true;
        self.cache[slot(key)] = (key, id);
        Ok(id)
    }

    /// Appends the runs between white space.
    pub(super) fn push_words(&mut self, line: &[u8], out: &mut Vec<SymbolId>) -> Result<()> {
        // The end is copied, so that whole blocks and words can be loaded with no test of the length.
        let head = line.len().saturating_sub(MARGIN) / 64 * 64;
        let start = self.push_ended_words(line, head, out)?;
        let mut padded = std::mem::take(&mut self.padded);
        padded.clear();
        padded.extend_from_slice(&line[start..]);
        padded.extend_from_slice(&[b' '; MARGIN + 1]);
        let pushed = self.push_ended_words(&padded, line.len() - start + 1, out);
        self.padded = padded;
        pushed.map(drop)
    }

    /// Appends the words that a gap among the first `length` bytes ends, and returns where the next
    /// one starts. There must be a [`MARGIN`] after those bytes.
    #[inline(always)]
    fn push_ended_words(
        &mut self,
        bytes: &[u8],
        length: usize,
        out: &mut Vec<SymbolId>,
    ) -> Result<usize> {
        // With the gaps found first, no word has to wait for the length of the one before it.
        let mut start = 0;
        for first in (0..length).step_by(64) {
            let block = bytes[first..].first_chunk().expect("there is a margin");
            let mut gaps = gaps(block) & u64::MAX >> (64 - (length - first).min(64));
            while gaps != 0 {
                let end = first + gaps.trailing_zeros() as usize;
                match end - start {
                    length @ 1..8 => {
                        let eight = *bytes[start..].first_chunk().expect("there is a margin");
                        let key =
                            (u64::from_le_bytes(eight) ^ SPACES) & !(u64::MAX << (8 * length));
                        match self.cache[slot(key)] {
                            (cached, id) if cached == key => out.push(id),
                            _ => self.push_word(&bytes[start..end], key, out)?,
                        }
                    }
                    0 => {}
                    _ => self.push_long_word(&bytes[start..end], out)?,
                }
                (start, gaps) = (end + 1, gaps & (gaps - 1));
            }
        }
        Ok(start)
    }

    /// Appends each character.
    pub(super) fn push_chars(&mut self, line: &[u8], out: &mut Vec<SymbolId>) -> Result<()> {
        let cached = |byte: &u8| {
            let key = u64::from(*byte) | CHARACTER;
            Some(self.cache[slot(key)])
                .filter(|entry| entry.0 == key && byte.is_ascii())
                .map(|entry| entry.1)
        };
        let before = out.len();
        out.extend(line.iter().map_while(cached));
        let rest = &line[out.len() - before..];
        if rest.is_empty() {
            return Ok(());
        }
        for character in text(rest)?.chars() {
            let key = u64::from(character) | CHARACTER;
            if self.cache[slot(key)].0 != key {
                self.remember(key, character.encode_utf8(&mut [0; 4]))?;
            }
            out.push(self.cache[slot(key)].1);
        }
        Ok(())
    }

    #[inline]
    fn push_long_word(&mut self, word: &[u8], out: &mut Vec<SymbolId>) -> Result<()> {
        let key = hashed(word) | HASHED_WORD;
        let (cached, id) = self.cache[slot(key)];
        if cached != key || self.alphabet.name(id).as_bytes() != word {
            return self.push_word(word, key, out);
        }
        out.push(id);
        Ok(())
    }

    /// Looks up a word that is not in the cache, and splits it at any rarer white space.
    #[cold]
    fn push_word(&mut self, word: &[u8], key: u64, out: &mut Vec<SymbolId>) -> Result<()> {
        let name = text(word)?;
        if name.is_empty() || name.contains(char::is_whitespace) {
            for part in name.split_whitespace() {
                out.push(self.id(part)?);
            }
            return Ok(());
        }
        out.push(self.remember(key, name)?);
        Ok(())
    }
}

#[inline]
fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize
}

/// Equality, with no call for the lengths that most names have.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    let parts = |name| {
        (eight_bytes(name, 0), eight_bytes(name, a.len() / 2 - 4), eight_bytes(name, a.len() - 8))
    };
    match a.len() {
        8..=24 if a.len() == b.len() => parts(a) == parts(b),
        _ => a == b,
    }
}

/// 56 bits from a name's length and its first, middle and last bytes.
#[inline]
fn hashed(name: &[u8]) -> u64 {
    let first = eight_bytes(name, 0);
    let rest = name.len().checked_sub(8).map_or(0, |last| {
        eight_bytes(name, last / 2).rotate_left(21) ^ eight_bytes(name, last).rotate_left(43)
    });
    (first ^ rest).wrapping_add(name.len() as u64).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 8
}

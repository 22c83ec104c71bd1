//! From a file's bytes to symbol ids, which is where reading spends its time.

use pdfa_core::{Alphabet, SymbolId};

use super::number::without_point;
use crate::error::Result;
use crate::input::text;
use crate::limits::{Limit, Limits};
use crate::swar::{SPACES, eight_bytes, packed, places_of};

const CACHE_BITS: u32 = 13;

/// The bytes past a line's end that may be loaded with it.
const MARGIN: usize = 64;

/// The white space that is found in bulk. Other kinds make a word miss the cache.
const GAPS: [u8; 2] = *b" \t";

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
    /// How many symbols are those of a model.
    known: usize,
    limits: Limits,
    /// The end of a line, and spaces.
    padded: Vec<u8>,
}

impl Symbols {
    pub(super) fn new(alphabet: Alphabet, limits: Limits) -> Self {
        let cache = vec![(0, SymbolId::default()); 1 << CACHE_BITS];
        let cache = cache.try_into().expect("the lengths are equal");
        let known = alphabet.len();
        Self { is_met: vec![false; known], known, alphabet, cache, limits, padded: Vec::new() }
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
        // A model's `1` is `1.0` in data that has been through a float.
        let whole = self.alphabet.id(&name[..without_point(name.as_bytes()).len()]);
        if let Some(id) = whole.filter(|id| id.index() < self.known) {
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
        // The last words are copied, to give them a margin.
        let head = &line[..line.len().saturating_sub(MARGIN)];
        let cut = head.iter().rposition(|byte| GAPS.contains(byte)).unwrap_or(0);
        if cut > 0 {
            self.push_first_words(line, cut, out)?;
        }
        let mut padded = std::mem::take(&mut self.padded);
        padded.clear();
        padded.extend_from_slice(&line[cut..]);
        padded.extend_from_slice(&[0; MARGIN]);
        let pushed = self.push_first_words(&padded, line.len() - cut, out);
        self.padded = padded;
        pushed
    }

    /// The same for a `line` that is a part of `buffer`, which usually spares the copy.
    #[inline]
    pub(super) fn push_buffered_words(
        &mut self,
        line: &[u8],
        buffer: &[u8],
        out: &mut Vec<SymbolId>,
    ) -> Result<()> {
        let start = line.as_ptr().addr().wrapping_sub(buffer.as_ptr().addr());
        match buffer.get(start..) {
            Some(bytes) if bytes.len() >= line.len() + MARGIN => {
                self.push_first_words(bytes, line.len(), out)
            }
            _ => self.push_words(line, out),
        }
    }

    /// Appends the words of the first `length` bytes. A [`MARGIN`] follows those, so that whole
    /// blocks and words can be loaded wherever they end.
    fn push_first_words(
        &mut self,
        bytes: &[u8],
        length: usize,
        out: &mut Vec<SymbolId>,
    ) -> Result<()> {
        // With the gaps found first, no word has to wait for the length of the one before it.
        let (mut first, mut start) = (0, 0);
        while first <= length {
            let block = bytes[first..].first_chunk().expect("there is a margin");
            let end = u64::unbounded_shl(1, (length - first).min(64) as u32);
            let mut gaps = places_of(GAPS, block) & end.wrapping_sub(1) | end;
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
            first += 64;
        }
        Ok(())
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

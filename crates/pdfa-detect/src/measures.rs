//! Takes the measures of one sequence, in time that follows its length and not the alphabet.

use pdfa_core::{Measure, SymbolId};

/// The measures of the sequence last read.
#[derive(Clone, Debug)]
pub(crate) struct Measurer {
    /// Indexed by symbol. Only the entries of `present` are not zero.
    entries: Vec<Entry>,
    present: Vec<SymbolId>,
    length: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    count: usize,
    repeats: usize,
    /// Where the symbol last stood.
    last: usize,
}

impl Measurer {
    pub(crate) fn new(symbols: usize) -> Self {
        Self { entries: vec![Entry::default(); symbols], present: Vec::new(), length: 0 }
    }

    /// Measures `symbols`, which must all be in the alphabet.
    #[inline]
    pub(crate) fn read(&mut self, symbols: &[SymbolId]) {
        self.read_with(symbols, |_, _, _| {});
    }

    /// As [`Self::read`], calling `visit` with each index and its symbol's count and repeats so far.
    #[inline]
    pub(crate) fn read_with(
        &mut self,
        symbols: &[SymbolId],
        mut visit: impl FnMut(usize, usize, usize),
    ) {
        for symbol in self.present.drain(..) {
            self.entries[symbol.index()] = Entry::default();
        }
        self.length = symbols.len();
        // A loop is a stretch in which each symbol equals the one `period` places before it. The
        // period is guessed from a symbol's last place, so a loop with a symbol twice may lose a round.
        let (mut period, mut phase, mut repeats) = (usize::MAX, 0, 0);
        for (index, &symbol) in symbols.iter().enumerate() {
            let entry = &mut self.entries[symbol.index()];
            if entry.count == 0 {
                self.present.push(symbol);
                (period, phase, repeats) = (usize::MAX, 0, 0);
            } else {
                if period > index || symbols[index - period] != symbol {
                    (period, phase, repeats) = (index - entry.last, 0, 0);
                }
                phase += 1;
                if phase == period {
                    (phase, repeats) = (0, repeats + 1);
                }
            }
            *entry =
                Entry { count: entry.count + 1, repeats: entry.repeats.max(repeats), last: index };
            visit(index, entry.count, entry.repeats);
        }
    }

    /// The distinct symbols of the sequence.
    #[inline]
    pub(crate) fn present(&self) -> &[SymbolId] {
        &self.present
    }

    #[inline]
    pub(crate) fn value(&self, measure: &Measure) -> i64 {
        let count = |symbol: SymbolId| self.entries[symbol.index()].count as i64;
        match *measure {
            Measure::Length => self.length as i64,
            Measure::Count(symbol) => count(symbol),
            Measure::Balance(symbol, ref terms) => (terms.iter())
                .fold(count(symbol), |left, &(other, factor)| {
                    left - i64::from(factor) * count(other)
                }),
            Measure::Repeats(symbol) => self.entries[symbol.index()].repeats as i64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_the_rounds_of_a_loop_after_the_first() {
        let cases = [
            ("", 'a', 0),
            ("aba", 'a', 0),
            ("baaab", 'a', 2),
            ("aacaaaacaa", 'a', 3),
            ("cabababc", 'b', 2),
            ("abcabcabc", 'c', 2),
            ("abacabacabacabac", 'c', 2),
            ("abcacbabc", 'c', 0),
        ];
        let id = |letter: char| SymbolId::new(letter as usize - 'a' as usize);
        let mut measurer = Measurer::new(3);
        for (text, letter, repeats) in cases {
            measurer.read(&text.chars().map(id).collect::<Vec<_>>());
            assert_eq!(measurer.value(&Measure::Repeats(id(letter))), repeats, "{text}");
            assert_eq!(
                measurer.value(&Measure::Count(id(letter))),
                text.matches(letter).count() as i64
            );
        }
    }
}

//! Takes the measures of one sequence, in time that follows its length and not the alphabet.

use pdfa_core::{Measure, SymbolId};

/// The measures of the sequence last read.
#[derive(Clone, Debug)]
pub(crate) struct Measurer {
    /// Indexed by symbol. Only the entries of `present` are not zero.
    entries: Vec<Entry>,
    /// Indexed by symbol.
    known: Vec<bool>,
    present: Vec<SymbolId>,
    length: usize,
    unknowns: usize,
    /// `n ln n` for the counts that most sequences have.
    n_ln_n: [f64; 64],
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    count: usize,
    repeats: usize,
    /// Where the symbol last stood.
    last: usize,
}

/// The loop that a sequence is in: a stretch in which each symbol equals the one `period` places
/// before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loop {
    /// Zero outside a loop.
    period: usize,
    phase: usize,
    repeats: usize,
}

impl Loop {
    /// Takes in a symbol that last stood `gap` places back, if at all, and returns the rounds after
    /// the first. `stood` says whether the symbol also stood a given number of places back.
    ///
    /// The period is guessed from the gap, so a loop with a symbol twice may lose a round.
    #[inline]
    pub(crate) fn advance(&mut self, gap: Option<usize>, stood: impl Fn(usize) -> bool) -> usize {
        let Some(gap) = gap else {
            *self = Self::default();
            return 0;
        };
        if self.period == 0 || !stood(self.period) {
            *self = Self { period: gap, ..Self::default() };
        }
        self.phase += 1;
        if self.phase == self.period {
            (self.phase, self.repeats) = (0, self.repeats + 1);
        }
        self.repeats
    }
}

impl Measurer {
    pub(crate) fn new(symbols: usize) -> Self {
        Self {
            entries: vec![Entry::default(); symbols],
            known: vec![true; symbols],
            present: Vec::new(),
            length: 0,
            unknowns: 0,
            n_ln_n: std::array::from_fn(n_ln_n),
        }
    }

    pub(crate) fn forget(&mut self, symbol: SymbolId) {
        self.known[symbol.index()] = false;
    }

    #[inline]
    pub(crate) fn knows(&self, symbol: SymbolId) -> bool {
        self.known.get(symbol.index()) == Some(&true)
    }

    /// Measures `symbols`. An unknown one counts only towards the length.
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
        (self.length, self.unknowns) = (symbols.len(), 0);
        let mut current = Loop::default();
        for (index, &symbol) in symbols.iter().enumerate() {
            if !self.knows(symbol) {
                (self.unknowns, current) = (self.unknowns + 1, Loop::default());
                continue;
            }
            let entry = &mut self.entries[symbol.index()];
            if entry.count == 0 {
                self.present.push(symbol);
            }
            let gap = (entry.count > 0).then(|| index - entry.last);
            let repeats = current.advance(gap, |back| symbols[index - back] == symbol);
            *entry =
                Entry { count: entry.count + 1, repeats: entry.repeats.max(repeats), last: index };
            visit(index, entry.count, entry.repeats);
        }
    }

    /// How many of the symbols were unknown.
    #[inline]
    pub(crate) fn unknowns(&self) -> usize {
        self.unknowns
    }

    /// What the known symbols would cost, in nats, if drawn by their own frequencies.
    #[inline]
    pub(crate) fn entropy(&self) -> f64 {
        let term = |n: usize| self.n_ln_n.get(n).copied().unwrap_or_else(|| n_ln_n(n));
        let counts = self.present.iter().map(|symbol| self.entries[symbol.index()].count);
        term(self.length - self.unknowns) - counts.map(term).sum::<f64>()
    }

    /// The distinct known symbols of the sequence.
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

fn n_ln_n(n: usize) -> f64 {
    n as f64 * (n.max(1) as f64).ln()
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

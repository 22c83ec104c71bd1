//! Giving a sample the symbol ids of a model, or ids of its own.

use std::borrow::Cow;

use crate::{Alphabet, Fingerprint, Pdfa, Sample, SampleBuilder, Scorer, SymbolId};

impl Sample {
    /// The same sequences over an alphabet that begins with `alphabet`, matched by name.
    ///
    /// Other symbols get the ids past its end. Nothing is copied if the ids already agree.
    pub fn renumbered(&self, alphabet: &Alphabet) -> Cow<'_, Self> {
        if self.alphabet().names().take(alphabet.len()).eq(alphabet.names()) {
            return Cow::Borrowed(self);
        }
        let mut alphabet = alphabet.clone();
        let ids: Vec<_> = self.alphabet().names().map(|name| alphabet.intern(name)).collect();
        let (mut builder, mut renumbered) = (SampleBuilder::new(), Vec::new());
        for (symbols, count) in self.iter() {
            renumbered.clear();
            renumbered.extend(symbols.iter().map(|symbol| ids[symbol.index()]));
            builder.push(&renumbered, count);
        }
        Cow::Owned(builder.finish(alphabet))
    }

    /// The same sequences in the same order, over just the symbols that occur, numbered as they
    /// first do.
    #[must_use]
    pub fn without_unused_symbols(&self) -> Self {
        self.reread(0..self.distinct_count())
    }

    /// The same sequences, in an order and over an alphabet that depend on them alone.
    ///
    /// A part of a [split](Self::split) has the symbols and the order of the whole. Learn from
    /// this instead, or the other part shapes the model and is no longer fresh.
    #[must_use]
    pub fn standalone(&self) -> Self {
        let mut order: Vec<_> = Fingerprint::hashes(self).map(|(hash, _)| hash).zip(0..).collect();
        order.sort_unstable();
        self.reread(order.into_iter().map(|(_, index)| index))
    }

    /// The sample that reading the distinct sequences at `indices` afresh would give.
    fn reread(&self, indices: impl Iterator<Item = usize>) -> Self {
        let (mut alphabet, mut ids) = (Alphabet::new(), vec![None; self.alphabet().len()]);
        let mut id = |old: &SymbolId| {
            *ids[old.index()].get_or_insert_with(|| alphabet.intern(self.alphabet().name(*old)))
        };
        let (mut builder, mut renumbered) = (SampleBuilder::new(), Vec::new());
        for (symbols, count) in indices.map(|index| self.get(index)) {
            renumbered.clear();
            renumbered.extend(symbols.iter().map(&mut id));
            builder.push(&renumbered, count);
        }
        builder.finish(alphabet)
    }

    /// The sequences to which `pdfa` gives a positive probability, over its alphabet.
    pub fn possible_under(&self, pdfa: &Pdfa) -> Self {
        let (scorer, mut builder) = (Scorer::new(pdfa), SampleBuilder::new());
        for (symbols, count) in self.renumbered(pdfa.alphabet()).iter() {
            if scorer.log_prob(symbols) > f64::NEG_INFINITY {
                builder.push(symbols, count);
            }
        }
        builder.finish(pdfa.alphabet().clone())
    }
}

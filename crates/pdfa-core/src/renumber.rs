//! Giving a sample the symbol ids of a model.

use std::borrow::Cow;

use crate::{Alphabet, Pdfa, Sample, SampleBuilder, Scorer};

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

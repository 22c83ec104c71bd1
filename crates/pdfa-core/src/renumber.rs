//! Giving a sample the symbol ids of a model.

use std::borrow::Cow;

use crate::{Alphabet, Sample, SampleBuilder};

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
}

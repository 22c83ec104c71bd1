//! Reads the data for `learn`: all of it if it fits in memory, and otherwise in passes.

use pdfa_core::{Alphabet, Cases, Fingerprint, Fingerprinter, Pdfa, Sample, SymbolId};
use pdfa_io::Summary;
use pdfa_learn::cases::CaseSample;
use pdfa_learn::fit::Fitter;
use pdfa_learn::stream::{BoundedSample, Thinning};

use super::spool::Spool;
use crate::Result;
use crate::pass::Pass;

/// What is held of the data, and the means to read the rest.
pub(super) struct Intake<'a> {
    pass: Pass<'a>,
    /// The sequences to learn from.
    pub(super) sample: Sample,
    /// Some of those, one by one and with their times.
    pub(super) cases: CaseSample,
    held_out: BoundedSample,
    /// Picks the held-out sequences, as it stood at the start.
    holdout: Thinning,
    /// Whether `sample` has all that is not held out, and not a random share.
    is_whole: bool,
    /// All that is not held out, if it is to be counted and cannot be read again.
    spool: Option<Spool>,
    /// All that was read, if that may be more than `sample`.
    input: Option<Fingerprinter>,
    /// Whether `sample` has ids of its own, so that no held-out symbol reaches the model.
    is_renumbered: bool,
}

impl<'a> Intake<'a> {
    /// Keeps at most `room` bytes of sequences to learn from, and `held_out_room` of the others.
    ///
    /// If the caller `will_count` the rest, what a pipe gives past that is copied to disk.
    pub(super) fn read(
        mut pass: Pass<'a>,
        mut cases: CaseSample,
        room: usize,
        held_out_room: usize,
        will_count: bool,
        holdout: f64,
        seed: u64,
    ) -> Result<Self> {
        let is_renumbered = holdout > 0.0;
        let mut input = (holdout > 0.0).then(Fingerprinter::default);
        let from_start = Thinning::new(holdout, seed);
        let mut holdout = from_start.clone();
        let mut kept = BoundedSample::new(room, seed.wrapping_add(1));
        let mut held_out = BoundedSample::new(held_out_room, seed.wrapping_add(2));
        let (may_spool, mut spool) = (will_count && !pass.reader.can_rewind(), None::<Spool>);
        while let Some(record) = pass.next_record()? {
            if let Some(input) = &mut input {
                input.push(record.symbols, record.count, record.alphabet);
            }
            let held = holdout.take(record.count);
            held_out.push(record.symbols, held);
            kept.push(record.symbols, record.count - held);
            cases.push(record.symbols, record.times, record.count - held);
            if input.is_none() && kept.is_full() {
                // Until now the sample has stood for the input, which spared hashing each record.
                let input = input.insert(Fingerprinter::default());
                for (symbols, count) in kept.kept() {
                    input.push(symbols, count, record.alphabet);
                }
            }
            if let Some(spool) = &mut spool {
                spool.push(record.symbols, record.count - held)?;
            } else if may_spool && kept.is_full() {
                let spool = spool.insert(Spool::new()?);
                kept.kept().try_for_each(|(symbols, count)| spool.push(symbols, count))?;
            }
            pass.reader.set_brief(!cases.wants_next());
        }
        pass.reader.set_brief(false);
        pass.reader.require_sequences()?;
        let (is_whole, holdout) = (kept.share() == 1.0, from_start);
        let sample = kept.finish(pass.reader.alphabet().clone());
        let sample = if is_renumbered { sample.without_unused_symbols() } else { sample };
        Ok(Self { pass, sample, cases, held_out, holdout, is_whole, spool, input, is_renumbered })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub(super) fn alphabet(&self) -> &Alphabet {
        self.pass.reader.alphabet()
    }

    pub(super) fn summary(&self) -> Summary {
        self.pass.reader.summary()
    }

    /// Identifies all that was read, unless that is just [`Self::sample`].
    pub(super) fn input(&self) -> Option<Fingerprint> {
        self.input.as_ref().map(Fingerprinter::fingerprint)
    }

    /// Some of the cases that were read, held out or not.
    pub(super) fn cases(&self) -> Cases {
        self.pass.cases.clone()
    }

    /// Re-estimates a model of [`Self::sample`] on all the data that is not held out.
    pub(super) fn count_rest(&mut self, model: &Pdfa) -> Result<Pdfa> {
        self.pass.stage("counting")?;
        let mut fitter = Fitter::new(model);
        let mut own = self.is_renumbered.then(|| Renumbering::new(model.alphabet()));
        let mut add = |symbols: &[SymbolId], count: u64, alphabet: &Alphabet| {
            if count > 0 {
                fitter.add(own.as_mut().map_or(symbols, |own| own.of(symbols, alphabet)), count);
            }
        };
        if let Some(spool) = self.spool.take() {
            spool.replay(|symbols, count| {
                add(symbols, count, self.pass.reader.alphabet());
                Ok(self.pass.job.token().check()?)
            })?;
        } else {
            self.pass.reader.rewind()?;
            while let Some(record) = self.pass.next_record()? {
                add(
                    record.symbols,
                    record.count - self.holdout.take(record.count),
                    record.alphabet,
                );
            }
        }
        Ok(fitter.finish(own.as_ref().map_or(self.pass.reader.alphabet(), |own| &own.alphabet)))
    }

    /// The share of the held-out sequences that there was room for.
    pub(super) fn held_out_share(&self) -> f64 {
        self.held_out.share()
    }

    pub(super) fn into_held_out(self) -> Sample {
        self.held_out.finish(self.pass.reader.alphabet().clone())
    }
}

/// A model's alphabet, which grows by the symbols that it is shown.
struct Renumbering {
    alphabet: Alphabet,
    /// Indexed by the reader's ids.
    ids: Vec<Option<SymbolId>>,
    symbols: Vec<SymbolId>,
}

impl Renumbering {
    fn new(alphabet: &Alphabet) -> Self {
        Self { alphabet: alphabet.clone(), ids: Vec::new(), symbols: Vec::new() }
    }

    fn of(&mut self, symbols: &[SymbolId], read: &Alphabet) -> &[SymbolId] {
        self.ids.resize(read.len(), None);
        self.symbols.clear();
        self.symbols.extend(symbols.iter().map(|&symbol| {
            *self.ids[symbol.index()].get_or_insert_with(|| self.alphabet.intern(read.name(symbol)))
        }));
        &self.symbols
    }
}

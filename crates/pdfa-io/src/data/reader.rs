//! Sequences from any files, one at a time.

use std::path::Path;

use pdfa_core::{Alphabet, Sample, SampleBuilder};

use super::files::Files;
use super::window::Cutter;
use super::{Extent, Id, Notes, ReadOptions, Record, Slot, Source, Summary, Symbols, Unit, Window};
use crate::error::Result;
use crate::input::is_rereadable;
use crate::{Error, Model};

/// Reads all of `paths` as distinct sequences with their counts. `-` is standard input.
///
/// # Errors
///
/// If a file cannot be read or is wrong for its format, or there are no sequences at all.
pub fn read_sample(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<(Sample, Summary)> {
    Reader::open(paths, options)?.into_sample()
}

/// Streams the sequences of some files in order.
///
/// Line formats and XES take constant memory, and a line from a pipe is given out as it arrives.
/// A table of events is held until its last row, since any row may belong to any case.
///
/// ```
/// use pdfa_io::{ReadOptions, Reader};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("log.csv");
/// std::fs::write(&path, "order,step,time\nA,ship,2\nA,pack,1\n")?;
///
/// let mut options = ReadOptions::default();
/// options.splitting.columns.case = vec!["order".into()];
/// options.splitting.columns.symbol = vec!["step".into()];
/// let mut reader = Reader::open(&[path], &options)?;
/// while let Some(record) = reader.next_record()? {
///     assert_eq!(record.id.to_string(), "A");
///     assert!(record.names().eq(["pack", "ship"]));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader {
    files: Files,
    symbols: Symbols,
    slot: Slot,
    pass: Pass,
}

/// What starts afresh with each pass over the files.
#[derive(Default)]
struct Pass {
    source: Option<Box<dyn Source>>,
    cutter: Cutter,
    notes: Notes,
    /// Sequences as the data has them, before any is cut into windows.
    records: u64,
    sequences: u64,
    /// Symbols and stops, repeats included.
    steps: u64,
}

impl Reader {
    /// A reader of `paths`, where `-` is standard input.
    ///
    /// # Errors
    ///
    /// If one of them does not exist.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Ok(Self::new(Files::new(paths, options, None)?, Alphabet::new()))
    }

    /// A reader that splits as the model's data was split, except where `options` say otherwise.
    ///
    /// Symbols have the model's ids, and those it does not know get ids past the end of its alphabet.
    ///
    /// # Errors
    ///
    /// As for [`Self::open`].
    pub fn for_model(
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        model: &Model,
    ) -> Result<Self> {
        Ok(Self::new(Files::new(paths, options, Some(model))?, model.automaton.alphabet().clone()))
    }

    /// The next sequence, or `None` after the last.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is wrong for its format, or the counts total 2^64 or more.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>> {
        match self.advance() {
            Ok(false) => return Ok(None),
            Ok(true) => {}
            Err(error) => return Err(error.in_file(&self.files.paths[self.files.current()])),
        }
        let slot = &self.slot;
        Ok(Some(Record {
            id: if slot.id.is_empty() { Id::Number(self.pass.records) } else { Id::Name(&slot.id) },
            path: &self.files.paths[slot.file],
            line: slot.line,
            symbols: &slot.symbols,
            event_lines: &slot.event_lines,
            count: slot.count,
            alphabet: self.symbols.alphabet(),
        }))
    }

    /// Whether the next record may have to wait for a pipe's writer. Flush results when it does.
    pub fn may_block(&self) -> bool {
        let Pass { source, cutter, .. } = &self.pass;
        match source {
            _ if cutter.is_ready(self.window()) => false,
            Some(source) if cutter.is_open() => source.may_block() || self.files.is_pipe,
            Some(source) => source.may_block(),
            None => self.files.has_next(),
        }
    }

    /// Whether [`Self::rewind`] can work, which it cannot on standard input or a pipe.
    pub fn can_rewind(&self) -> bool {
        self.files.paths.iter().all(|path| is_rereadable(path))
    }

    /// Starts another pass over the files. Symbols keep their ids, and the summary starts afresh.
    ///
    /// # Errors
    ///
    /// If one of the files is standard input or a pipe.
    pub fn rewind(&mut self) -> Result<()> {
        if let Some(path) = self.files.paths.iter().find(|path| !is_rereadable(path)) {
            let message = "a pipe cannot be read twice; save the data to a file";
            return Err(Error::invalid(message).in_file(path));
        }
        self.files.rewind();
        self.pass = Pass::default();
        self.symbols.forget_met();
        Ok(())
    }

    /// The names of all symbols so far.
    pub fn alphabet(&self) -> &Alphabet {
        self.symbols.alphabet()
    }

    /// What this pass has read so far.
    pub fn summary(&self) -> Summary {
        let mut splitting = self.files.options.splitting.clone();
        splitting.unit.get_or_insert(Unit::Words);
        let with_window = |format: &String| match self.window() {
            Some(Window { size, stride }) => {
                format!("{format} in windows of {size} every {stride}")
            }
            None => format.clone(),
        };
        Summary {
            formats: self.files.formats.iter().map(with_window).collect(),
            sequences: self.pass.sequences,
            symbols: self.pass.steps - self.pass.sequences,
            distinct_symbols: self.symbols.met_count(),
            notes: self.pass.notes.sentences(),
            splitting,
        }
    }

    /// The remaining sequences, each distinct one stored once.
    ///
    /// # Errors
    ///
    /// As for [`Self::next_record`], or if there are no sequences at all.
    pub fn into_sample(mut self) -> Result<(Sample, Summary)> {
        let mut builder = SampleBuilder::new();
        while let Some(record) = self.next_record()? {
            builder.push(record.symbols, record.count);
        }
        self.require_sequences()?;
        let summary = self.summary();
        Ok((builder.finish(self.symbols.into_alphabet()), summary))
    }

    /// Checks that the data is not empty.
    ///
    /// # Errors
    ///
    /// If this pass has found no sequence.
    pub fn require_sequences(&self) -> Result<()> {
        let remedy = "check that it is the right file";
        match &self.files.paths[..] {
            _ if self.pass.sequences > 0 => Ok(()),
            [path] => {
                Err(Error::invalid(format!("the file holds no sequences; {remedy}")).in_file(path))
            }
            _ => Err(Error::invalid(
                "the files hold no sequences; check that they are the right ones",
            )),
        }
    }

    fn new(files: Files, alphabet: Alphabet) -> Self {
        let symbols = Symbols::new(alphabet, files.options.limits);
        Self { files, symbols, slot: Slot::default(), pass: Pass::default() }
    }

    /// The window by which sequences are cut.
    #[inline]
    fn window(&self) -> Option<Window> {
        self.files.options.splitting.window.filter(|_| !self.files.options.keep_whole)
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        let window = self.window();
        loop {
            let Self { files, pass, slot, symbols } = self;
            if pass.cutter.take(window, pass.records, slot, &mut pass.notes) {
                return pass.tally(slot).map(|()| true);
            }
            let Some(source) = &mut pass.source else {
                if !files.has_next() {
                    // The reader may outlive its data, and the last sequence may be huge.
                    slot.release();
                    return Ok(false);
                }
                pass.source = Some(files.next(symbols, &mut pass.notes)?);
                continue;
            };
            slot.clear(files.current());
            if !source.read(slot, symbols, &mut pass.notes)? {
                pass.source = None;
                pass.cutter.end_stream();
                continue;
            }
            if slot.count == 0 {
                continue;
            }
            pass.records += u64::from(!pass.cutter.is_open());
            match (slot.extent, window) {
                (Extent::Piece, _) | (Extent::Sequence, Some(_)) => pass.cutter.feed(slot),
                _ => return pass.tally(slot).map(|()| true),
            }
        }
    }
}

impl Pass {
    #[inline]
    fn tally(&mut self, slot: &Slot) -> Result<()> {
        let steps = slot.count.checked_mul(slot.symbols.len() as u64 + 1);
        self.steps = steps.and_then(|steps| steps.checked_add(self.steps)).ok_or_else(|| {
            Error::invalid("the counts add up to 2^64 symbols or more; scale them down")
                .at(slot.line)
        })?;
        self.sequences += slot.count;
        Ok(())
    }
}

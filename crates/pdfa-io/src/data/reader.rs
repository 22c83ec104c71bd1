//! Sequences from any files, one at a time.

use std::path::Path;

use pdfa_core::{Alphabet, Sample, SampleBuilder};

use super::files::Files;
use super::origin::Data;
use super::pass::{Pass, window};
use super::record::{Id, Record};
use super::slot::Slot;
use super::summary::Summary;
use super::symbols::Symbols;
use super::table::Plan;
use super::trial::with_tried_advice;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{ReadOptions, Unit, Window};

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

impl Reader {
    /// A reader of any data. With a `model`, it reads as [`Self::for_model`] does.
    ///
    /// # Errors
    ///
    /// If a file does not exist, or a folder is not the parts of one table.
    pub fn new(data: Data, options: &ReadOptions, model: Option<&Model>) -> Result<Self> {
        let files = Files::new(data, options, model)?;
        let symbols = Symbols::new(files.known().cloned().unwrap_or_default(), options.limits);
        Ok(Self { files, symbols, slot: Slot::default(), pass: Pass::default() })
    }

    /// A reader of `paths`, where `-` is standard input.
    ///
    /// # Errors
    ///
    /// If one of them does not exist.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Self::new(Data::files(paths), options, None)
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
        Self::new(Data::files(paths), options, Some(model))
    }

    /// The next sequence, or `None` after the last.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is wrong for its format, or the counts total 2^64 or more.
    #[inline(always)]
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>> {
        match self.pass.advance(&mut self.files, &mut self.slot, &mut self.symbols) {
            Ok(false) => return Ok(None),
            Ok(true) => {}
            Err(error) => return Err(with_tried_advice(error, &self.files)),
        }
        let slot = &self.slot;
        Ok(Some(Record {
            id: if slot.id.is_empty() { Id::Number(self.pass.records) } else { Id::Name(&slot.id) },
            path: &self.files.paths[slot.file],
            line: slot.line,
            symbols: &slot.symbols,
            event_lines: &slot.event_lines,
            event_files: &slot.event_files,
            paths: &self.files.paths,
            file: slot.file,
            quotes: &self.files.quotes,
            times: &slot.times,
            count: slot.count,
            alphabet: self.symbols.alphabet(),
        }))
    }

    /// Lets the records that follow have no places, and only the last of their times. Fetching the
    /// others is a good part of the work for a large table of events.
    #[inline]
    pub fn set_brief(&mut self, is_brief: bool) {
        let splitting = &self.files.options.splitting;
        self.slot.is_brief = is_brief && splitting.gap.is_none() && splitting.window.is_none();
    }

    /// Whether the next record may have to wait for a pipe's writer. Flush results when it does.
    pub fn may_block(&self) -> bool {
        self.pass.may_block(&self.files)
    }

    /// Whether [`Self::rewind`] can work, which it cannot on standard input or a pipe.
    pub fn can_rewind(&self) -> bool {
        self.files.first_pipe().is_none()
    }

    /// Starts another pass over the files. Symbols keep their ids, and the summary starts afresh.
    ///
    /// # Errors
    ///
    /// If one of the files is standard input or a pipe.
    pub fn rewind(&mut self) -> Result<()> {
        if let Some(path) = self.files.first_pipe() {
            let message = "a pipe cannot be read twice; save the data to a file";
            return Err(Error::invalid(message).in_file(path));
        }
        self.files.rewind();
        self.pass = Pass::default();
        self.symbols.forget_met();
        Ok(())
    }

    /// As [`Record::event_text`], for an event that has been read.
    pub fn line_text(&self, path: &Path, line: u64) -> Option<&str> {
        self.files.quotes.get(self.files.paths.iter().position(|own| own == path)?, line)
    }

    /// The names of all symbols so far.
    pub fn alphabet(&self) -> &Alphabet {
        self.symbols.alphabet()
    }

    /// What this pass has read so far.
    pub fn summary(&self) -> Summary {
        let mut splitting = self.files.options.splitting.clone();
        splitting.unit.get_or_insert(Unit::Words);
        let with_window = |format: &String| match window(&self.files) {
            Some(Window { size, stride }) => {
                format!("{format} in windows of {size} every {stride}")
            }
            None => format.clone(),
        };
        let plan = self.files.plan.as_ref();
        Summary {
            formats: self.files.formats.iter().map(with_window).collect(),
            sequences: self.pass.sequences,
            symbols: self.pass.steps - self.pass.sequences,
            distinct_symbols: self.symbols.met_count(),
            notes: self.pass.notes.sentences(),
            splitting,
            id_columns: plan.map(Plan::id_columns).unwrap_or_default(),
            used_columns: plan.map(Plan::used_columns).unwrap_or_default(),
            has_event_rows: self.files.has_event_rows(),
            first_sequence: self.pass.first.clone(),
        }
    }

    /// The remaining sequences, each distinct one stored once.
    ///
    /// # Errors
    ///
    /// As for [`Self::next_record`], or if there are no sequences at all.
    pub fn into_sample(mut self) -> Result<(Sample, Summary)> {
        self.files.options.symbols_only = true;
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
            [path] if !self.files.has_bytes() => {
                Err(Error::invalid("there are no sequences").in_file(path))
            }
            [path] => {
                Err(Error::invalid(format!("the file holds no sequences; {remedy}")).in_file(path))
            }
            _ => Err(Error::invalid(
                "the files hold no sequences; check that they are the right ones",
            )),
        }
    }
}

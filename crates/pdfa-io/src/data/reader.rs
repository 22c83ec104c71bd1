//! Sequences from any files, one at a time.

use std::fmt;
use std::path::{Path, PathBuf};

use pdfa_core::{Alphabet, Sample, SampleBuilder, SymbolId};

use super::counted::Counted;
use super::detect::{Detector, Layout};
use super::events::EventLog;
use super::jsonl::JsonLines;
use super::table::{Roles, SequenceRows, Table, read_events};
use super::text::{Text, TextLayout};
use super::window::Cutter;
use super::xes::Xes;
use super::{
    Extent, Format, Notes, ReadOptions, Slot, Source, Splitting, Summary, Symbols, Unit, Window,
};
use crate::error::Result;
use crate::input::{Input, is_rereadable};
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
/// ```no_run
/// let mut reader = pdfa_io::Reader::open(&["log.csv"], &Default::default())?;
/// while let Some(record) = reader.next_record()? {
///     println!("case {} has {} events", record.id, record.symbols.len());
/// }
/// # Ok::<(), pdfa_io::Error>(())
/// ```
pub struct Reader {
    paths: Vec<PathBuf>,
    /// With what a model or an earlier file has settled.
    options: ReadOptions,
    /// What the caller asked for.
    given: Splitting,
    /// The alphabet of the model that the data is for.
    known: Option<Alphabet>,
    symbols: Symbols,
    slot: Slot,
    pass: Pass,
}

/// What starts afresh with each pass over the files.
#[derive(Default)]
struct Pass {
    opened: usize,
    /// Whether the file last opened is a pipe.
    is_pipe: bool,
    source: Option<Box<dyn Source>>,
    /// The file after some tables of events, which was opened to see whether it was one too.
    waiting: Option<(Input, Layout)>,
    cutter: Cutter,
    formats: Vec<String>,
    notes: Notes,
    /// Sequences as the data has them, before any is cut into windows.
    records: u64,
    sequences: u64,
    /// Symbols and stops, repeats included.
    steps: u64,
}

/// One sequence as it was read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What the data calls it.
    pub id: Id<'a>,
    /// The file in which it begins.
    pub path: &'a Path,
    /// The line on which it begins, from 1.
    pub line: u64,
    /// Its symbols.
    pub symbols: &'a [SymbolId],
    /// The line of each symbol in an event log or stream. Otherwise empty.
    pub event_lines: &'a [u64],
    /// How many times it occurred, which is at least 1.
    pub count: u64,
    /// The names of all symbols so far, those unknown to a model included.
    pub alphabet: &'a Alphabet,
}

/// A sequence's id. It displays and serialises as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id<'a> {
    /// Its position among all sequences read, from 1, where the data has no ids.
    Number(u64),
    /// The case id. For a window, its sequence's id or number, `:`, and where it begins, from 1.
    Name(&'a str),
}

impl Reader {
    /// A reader of `paths`, where `-` is standard input.
    ///
    /// # Errors
    ///
    /// If one of them does not exist.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        for path in paths.iter().filter(|path| *path != Path::new("-")) {
            let failed = |error| Error::io("cannot open it; check the path", error).in_file(path);
            path.metadata().map_err(failed)?;
        }
        Ok(Self {
            paths,
            options: options.clone(),
            given: options.splitting.clone(),
            known: None,
            symbols: Symbols::new(Alphabet::new(), options.limits),
            slot: Slot::default(),
            pass: Pass::default(),
        })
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
        let mut reader = Self::open(paths, options)?;
        let alphabet = model.automaton.alphabet();
        reader.options.splitting = options.splitting.or(&model.splitting);
        reader.symbols = Symbols::new(alphabet.clone(), options.limits);
        reader.known = Some(alphabet.clone());
        Ok(reader)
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
            Err(error) => return Err(error.in_file(&self.paths[self.pass.opened - 1])),
        }
        let slot = &self.slot;
        Ok(Some(Record {
            id: if slot.id.is_empty() { Id::Number(self.pass.records) } else { Id::Name(&slot.id) },
            path: &self.paths[slot.file],
            line: slot.line,
            symbols: &slot.symbols,
            event_lines: &slot.event_lines,
            count: slot.count,
            alphabet: self.symbols.alphabet(),
        }))
    }

    /// Whether the next record may have to wait for a pipe's writer. Flush results when it does.
    pub fn may_block(&self) -> bool {
        let Pass { source, cutter, opened, .. } = &self.pass;
        match source {
            _ if cutter.is_ready(self.options.splitting.window) => false,
            Some(source) if cutter.is_open() => source.may_block() || self.pass.is_pipe,
            Some(source) => source.may_block(),
            None => *opened < self.paths.len() || self.pass.waiting.is_some(),
        }
    }

    /// Whether [`Self::rewind`] can work, which it cannot on standard input or a pipe.
    pub fn can_rewind(&self) -> bool {
        self.paths.iter().all(|path| is_rereadable(path))
    }

    /// Starts another pass over the files. Symbols keep their ids, and the summary starts afresh.
    ///
    /// # Errors
    ///
    /// If one of the files is standard input or a pipe.
    pub fn rewind(&mut self) -> Result<()> {
        if let Some(path) = self.paths.iter().find(|path| !is_rereadable(path)) {
            let message = "a pipe cannot be read twice; save the data to a file";
            return Err(Error::invalid(message).in_file(path));
        }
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
        let mut splitting = self.options.splitting.clone();
        splitting.unit.get_or_insert(Unit::Words);
        let with_window = |format: &String| match splitting.window {
            Some(Window { size, stride }) => {
                format!("{format} in windows of {size} every {stride}")
            }
            None => format.clone(),
        };
        Summary {
            formats: self.pass.formats.iter().map(with_window).collect(),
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

    /// Fails if this pass has found no sequence.
    pub fn require_sequences(&self) -> Result<()> {
        let remedy = "check that it is the right file";
        match &self.paths[..] {
            _ if self.pass.sequences > 0 => Ok(()),
            [path] => {
                Err(Error::invalid(format!("the file holds no sequences; {remedy}")).in_file(path))
            }
            _ => Err(Error::invalid(
                "the files hold no sequences; check that they are the right ones",
            )),
        }
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        let window = self.options.splitting.window;
        loop {
            let Self { pass, slot, symbols, .. } = self;
            if pass.cutter.take(window, pass.records, slot, &mut pass.notes) {
                return pass.tally(slot).map(|()| true);
            }
            let Some(source) = &mut pass.source else {
                if pass.opened == self.paths.len() && pass.waiting.is_none() {
                    // The reader may outlive its data, and the last sequence may be huge.
                    slot.release();
                    return Ok(false);
                }
                self.pass.source = Some(self.next_source()?);
                continue;
            };
            slot.clear(pass.opened - 1);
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

    fn next_source(&mut self) -> Result<Box<dyn Source>> {
        let (input, layout) = self.pass.waiting.take().map_or_else(|| self.open_next(), Ok)?;
        let limits = self.options.limits;
        let (description, source): (String, Box<dyn Source>) = match layout {
            Layout::Text(layout) => {
                let (format, source) = self.text(input, layout);
                (format.name().to_owned(), Box::new(source))
            }
            Layout::Counted(format) => {
                let source = Counted::open(input, format)?;
                if self.known.is_none() {
                    source.declare(&mut self.symbols, limits)?;
                }
                (format.name().to_owned(), Box::new(source))
            }
            Layout::Jsonl => (Format::Jsonl.name().to_owned(), Box::new(JsonLines(input))),
            Layout::Xes => {
                let source = Xes::open(input, &self.options, self.detector().wanted())?;
                (source.describe(), Box::new(source))
            }
            Layout::Table(layout, Roles::Sequences(roles)) => {
                let table = Table::open(input, layout, limits, &mut self.pass.notes)?;
                let source =
                    SequenceRows::open(table, roles, &self.given, &self.options.splitting)?;
                let unit = if source.is_by_chars() { Unit::Chars } else { Unit::Words };
                self.options.splitting.unit.get_or_insert(unit);
                (source.describe(), Box::new(source))
            }
            layout @ Layout::Table(..) => return self.event_tables((input, layout)),
        };
        self.pass.describe(description);
        Ok(source)
    }

    fn open_next(&mut self) -> Result<(Input, Layout)> {
        let path = &self.paths[self.pass.opened];
        self.pass.opened += 1;
        let mut input = Input::open(path, self.options.encoding, self.options.limits)?;
        self.pass.is_pipe = input.is_pipe();
        let layout = self.detector().layout(path, &mut input)?;
        tracing::debug!(path = %path.display(), ?layout, "reading");
        Ok((input, layout))
    }

    fn detector(&self) -> Detector<'_> {
        let later = &self.paths[self.pass.opened..];
        Detector { options: &self.options, given: &self.given, known: self.known.as_ref(), later }
    }

    fn text(&mut self, input: Input, layout: TextLayout) -> (Format, Text) {
        // An empty file says nothing about the others.
        if self.options.format.is_some() || !input.buffered().trim_ascii().is_empty() {
            self.options.splitting.unit = Some(layout.unit);
        }
        let format = match layout.unit {
            _ if layout.id_mark.is_some() => Format::IdLines,
            Unit::Words => Format::Lines,
            Unit::Chars => Format::Chars,
            Unit::Stream => Format::Stream,
        };
        let keeps_margins = format == Format::Chars
            && (self.options.format == Some(Format::Chars)
                || self.known.as_ref().is_some_and(|known| known.id(" ").is_some()));
        let delimiter =
            self.options.splitting.delimiter.clone().filter(|_| layout.unit != Unit::Chars);
        (format, Text { input, layout, delimiter, keeps_margins })
    }

    /// Reads a run of tables of events as one log, since a case may go on in the next file.
    fn event_tables(&mut self, first: (Input, Layout)) -> Result<Box<dyn Source>> {
        let ReadOptions { date_order, skip_incomplete, limits, .. } = self.options;
        let mut log = EventLog::new(date_order);
        let mut next = Some(first);
        self.pass.waiting = loop {
            let Some((input, Layout::Table(layout, Roles::Events(roles)))) = next else {
                break next;
            };
            let Self { pass, symbols, .. } = self;
            log.begin_file(pass.opened - 1);
            let table = Table::open(input, layout, limits, &mut pass.notes)?;
            let description =
                read_events(table, roles, skip_incomplete, &mut log, symbols, &mut pass.notes)?;
            pass.describe(description);
            next = (pass.opened < self.paths.len()).then(|| self.open_next()).transpose()?;
        };
        let cases = log.finish(&mut self.pass.notes);
        Ok(Box::new(cases.map_err(|(file, error)| error.in_file(&self.paths[file]))?))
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

    fn describe(&mut self, format: String) {
        if !self.formats.contains(&format) {
            self.formats.push(format);
        }
    }
}

impl<'a> Record<'a> {
    /// The names of its symbols.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let alphabet = self.alphabet;
        self.symbols.iter().map(move |&symbol| alphabet.name(symbol))
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

impl serde::Serialize for Id<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

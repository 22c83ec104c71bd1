//! Opens each input in turn as a source of sequences.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::OnceLock;

use pdfa_core::Alphabet;

use super::cell::Style;
use super::events::{Builder, CaseReader, Cases};
use super::folder::{Partition, parts};
use super::formats::log::LogEvents;
use super::formats::memory::Streamed;
use super::formats::xes::declared_encoding;
use super::guess::{Context, container};
use super::number::refuse_float_twins;
use super::open::{self, Contents, Opened, from_head};
use super::origin::{Data, Origin, Recording};
use super::quotes::Quotes;
use super::row::Dialect;
use super::slot::{Slot, Source};
use super::summary::Notes;
use super::symbols::Symbols;
use super::table::{EventRows, FirstOwners, Plan, SequenceRows, Shape};
use super::unused::{CHARS, EVENTS, ROWS, Unused, WORDS};
use crate::error::{Error, Result};
use crate::input::{Bytes, Input, is_rereadable, open_bytes, plain_name};
use crate::model::Model;
use crate::options::{Format, ReadOptions, Splitting, Unit};

pub(super) struct Files {
    pub(super) paths: Vec<PathBuf>,
    /// By path, or empty.
    partitions: Vec<Partition>,
    origin: Origin,
    /// With what a model or an earlier file has settled.
    pub(super) options: ReadOptions,
    /// What the caller asked for.
    pub(super) given: Splitting,
    /// How the model's data was split, and its alphabet.
    model: Option<(Splitting, Alphabet)>,
    unused: Unused,
    opened: usize,
    /// Whether the input last opened is a pipe.
    pub(super) is_pipe: bool,
    /// Whether events are wanted as they arrive.
    pub(super) is_live: bool,
    /// The start of the last pipe, or all of it where its format needs a file.
    recording: Recording,
    spooled: Option<tempfile::TempPath>,
    /// The input after some tables of events, which was opened to see whether it was one too.
    waiting: Option<Contents>,
    /// That of the last table of events.
    earlier: Option<Plan>,
    /// Each format met, with its columns.
    pub(super) formats: Vec<String>,
    /// That of the last table.
    pub(super) plan: Option<Plan>,
    /// What [`Self::peek`] finds in all the files, once that is needed.
    peeked: OnceLock<Vec<(Style, Alphabet)>>,
    /// How the last CSV file was read.
    pub(super) csv: Option<(Dialect, Plan)>,
    /// The same for the file whose place the input has taken, if it is a log that was rotated.
    pub(super) rotated: Option<(Dialect, Plan)>,
    pub(super) quotes: Quotes,
}

impl Files {
    pub(super) fn new(data: Data, options: &ReadOptions, model: Option<&Model>) -> Result<Self> {
        let model =
            model.map(|model| (model.splitting.clone(), model.automaton.alphabet().clone()));
        let Origin::Files = data.origin else { return Ok(Self::of(data, options.clone(), model)) };
        let found: Vec<_> = data.paths.iter().map(|path| parts(path)).collect::<Result<_>>()?;
        let (paths, partitions) = found.into_iter().flatten().unzip();
        Ok(Self { partitions, ..Self::of(Data { paths, ..data }, options.clone(), model) })
    }

    fn of(data: Data, mut options: ReadOptions, model: Option<(Splitting, Alphabet)>) -> Self {
        let (given, unused) = (options.splitting.clone(), Unused::new(&options));
        if let Some((remembered, _)) = &model {
            options.splitting = given.or(remembered);
        }
        Self {
            paths: data.paths,
            partitions: Vec::new(),
            origin: data.origin,
            options,
            given,
            model,
            unused,
            opened: 0,
            is_pipe: false,
            is_live: false,
            recording: Recording::default(),
            spooled: None,
            waiting: None,
            earlier: None,
            formats: Vec::new(),
            plan: None,
            peeked: OnceLock::new(),
            csv: None,
            rotated: None,
            quotes: Quotes::default(),
        }
    }

    /// The input at `index` by itself and from its start, under other `options`, if it can be had.
    pub(super) fn again(&self, index: usize, options: ReadOptions) -> Option<Self> {
        let path = &self.paths[index];
        let data = match (&self.origin, &self.spooled) {
            #[cfg(feature = "arrow")]
            (Origin::Batches(batches), _) => {
                Data { paths: vec![path.clone()], origin: Origin::Batches(batches.clone()) }
            }
            (Origin::Files, _) if is_rereadable(path) => Data::files(&[path]),
            (Origin::Files | Origin::Spent, Some(spooled)) => Data::files(&[spooled]),
            (Origin::Files | Origin::Spent, None) => {
                Data::stream(path, Cursor::new(self.recording.replay()))
            }
            _ => return None,
        };
        let partitions = Vec::from_iter(self.partitions.get(index).cloned());
        Some(Self { partitions, ..Self::of(data, options, self.model.clone()) })
    }

    /// The alphabet of the model that the data is for.
    pub(super) fn known(&self) -> Option<&Alphabet> {
        self.model.as_ref().map(|model| &model.1)
    }

    /// The first input that cannot be read twice.
    pub(super) fn first_pipe(&self) -> Option<&PathBuf> {
        match self.origin {
            Origin::Files => self.paths.iter().find(|path| !is_rereadable(path)),
            Origin::Stream(_) | Origin::Streamed(_) | Origin::Spent => self.paths.first(),
            _ => None,
        }
    }

    /// Whether the data is files or a stream, and not a program's values.
    pub(super) fn has_bytes(&self) -> bool {
        self.is_pipe || matches!(self.origin, Origin::Files)
    }

    pub(super) fn has_event_rows(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| matches!(plan.shape, Shape::Events(_)))
    }

    pub(super) fn rewind(&mut self) {
        (self.opened, self.waiting, self.earlier) = (0, None, None);
        self.formats.clear();
        self.quotes = Quotes::default();
    }

    pub(super) fn has_next(&self) -> bool {
        self.opened < self.paths.len() || self.waiting.is_some()
    }

    /// The position of the input last opened.
    #[inline]
    pub(super) fn current(&self) -> usize {
        self.opened.saturating_sub(1)
    }

    /// The sequences of the next input, of which there must be one. A run of tables of events is
    /// one log, since a case may go on in the next file.
    pub(super) fn next(
        &mut self,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Option<Box<dyn Source>>> {
        let (mut builder, mut first_owners) = (None, FirstOwners::new());
        while self.has_next() {
            match self.waiting.take().map_or_else(|| self.open_next(symbols, notes), Ok)? {
                Contents::Nothing => {}
                Contents::Table(table) if let Shape::Events(plan) = table.plan.shape.clone() => {
                    let builder =
                        builder.get_or_insert_with(|| Builder::new(self.options.date_order));
                    let rows = EventRows::new(*table, &plan, &self.options);
                    rows.build(self.current(), builder, &mut first_owners, symbols, notes)?;
                }
                other if builder.is_some() => {
                    self.waiting = Some(other);
                    break;
                }
                Contents::Table(table) if let Shape::Sequences(plan) = table.plan.shape.clone() => {
                    let format = self.options.splitting.time_format.as_deref();
                    return Ok(Some(Box::new(SequenceRows::new(*table, plan, format))));
                }
                Contents::Table(_) => {}
                Contents::Log(input) => return self.logs(input, symbols, notes).map(Some),
                Contents::Sequences(source) => return Ok(Some(source)),
            }
        }
        let Some(builder) = builder else { return Ok(None) };
        let names = Vec::from_iter(symbols.alphabet().names().map(str::as_bytes));
        refuse_float_twins(names.iter().copied().filter(|_| self.model.is_none()), "symbols")?;
        let cases = Cases::of(builder, &self.options, notes)
            .map_err(|(file, error)| error.in_file(&self.paths[file]))?;
        Ok(Some(Box::new(CaseReader::new(cases))))
    }

    /// The cases of the raw log in `input` and of those that follow it.
    fn logs(
        &mut self,
        input: Input,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Box<dyn Source>> {
        let (mut events, mut next) =
            (LogEvents::new(&self.options.splitting)?, Contents::Log(input));
        loop {
            match next {
                Contents::Nothing => {}
                Contents::Log(input) => {
                    events.read(input, self.current(), &self.options, &mut self.quotes, notes)?
                }
                other => break self.waiting = Some(other),
            }
            if !self.has_next() {
                break;
            }
            next = self.open_next(symbols, notes)?;
        }
        events
            .finish(&mut self.options, notes)
            .map_err(|(file, error)| error.in_file(&self.paths[file]))
    }

    /// Opens the next input, and notes what it settles.
    pub(super) fn open_next(
        &mut self,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Contents> {
        self.opened += 1;
        let Opened { mut format, uses, unit, dialect, mut contents } = self.open(symbols, notes)?;
        if let Contents::Table(table) = &mut contents
            && let Shape::Sequences(rows) = &mut table.plan.shape
            && self.given.unit.is_none()
            && self.model.is_none()
            && let Some(style) = self.style_of_others(&rows.style)
        {
            rows.style = style;
        }
        let settled = &mut self.options.splitting;
        settled.unit = unit.or(settled.unit);
        match &contents {
            Contents::Nothing => {}
            Contents::Sequences(_) | Contents::Log(_) => {
                self.unused.meet(format.split(" (").next().unwrap_or_default(), uses)
            }
            Contents::Table(table) => {
                let plan = &table.plan;
                let (kind, own_uses): (_, &[&str]) = match &plan.shape {
                    Shape::Events(_) => {
                        self.earlier = plan.has_rows.then(|| plan.clone()).or(self.earlier.take());
                        ("a table with an event a row", &[EVENTS])
                    }
                    Shape::Sequences(rows) => {
                        settled.unit = settled.unit.or(plan.has_rows.then(|| rows.style.unit()));
                        ("a table with a sequence a row", &[ROWS, WORDS, CHARS])
                    }
                };
                self.unused.meet(kind, &[uses, own_uses].concat());
                plan.remarks.iter().for_each(|remark| notes.remark(remark));
                self.plan = Some(plan.clone());
                self.csv = dialect.map(|dialect| (dialect, plan.clone()));
                // An empty part of a folder shows too little to be described as the others are.
                let is_shown = plan.has_rows || self.paths.len() == 1;
                format = if is_shown {
                    format!("{format} ({})", plan.describe())
                } else {
                    String::new()
                };
            }
        }
        if !format.is_empty() && !self.formats.contains(&format) {
            self.formats.push(format);
        }
        if self.opened == self.paths.len() {
            self.unused.refuse()?;
        }
        Ok(contents)
    }

    /// The files that must be split as the first one is.
    fn others(&self) -> Vec<PathBuf> {
        match self.options.splitting.unit {
            None => [&self.paths[self.opened..], &self.options.beside].concat(),
            Some(_) => Vec::new(),
        }
    }

    /// What replaces the `style` of a table that may have one name a cell, if another has several.
    fn style_of_others(&self, style: &Style) -> Option<Style> {
        let Style::UnlessJoined(_, names) = style else { return None };
        let paths = || self.paths.iter().chain(&self.options.beside);
        paths().nth(1)?;
        let peek = || paths().filter(|path| is_rereadable(path)).filter_map(|path| self.peek(path));
        let is_better = |(other, symbols): &&(Style, Alphabet)| {
            matches!(other, Style::Delimited(_))
                && names.iter().any(|name| symbols.id(name).is_some())
        };
        let others = self.peeked.get_or_init(|| peek().collect());
        let has_words =
            style.unit() == Unit::Chars && others.iter().any(|own| own.0.unit() == Unit::Words);
        others.iter().find(is_better).map(|own| own.0.clone()).or(has_words.then_some(Style::Words))
    }

    /// The style and first symbols of a table of sequences. One that fails reports that in its turn.
    fn peek(&self, path: &PathBuf) -> Option<(Style, Alphabet)> {
        let (splitting, beside) = (self.given.clone(), Vec::new());
        let options =
            ReadOptions { splitting, beside, most_rows: Some(100), ..self.options.clone() };
        let mut symbols = Symbols::new(Alphabet::new(), options.limits);
        let (mut file, mut notes) =
            (Self::of(Data::files(&[path]), options, None), Notes::default());
        let Contents::Table(table) = file.open_next(&mut symbols, &mut notes).ok()? else {
            return None;
        };
        let Shape::Sequences(plan) = table.plan.shape.clone() else { return None };
        let style = Some(plan.style.plain().clone()).filter(|_| table.plan.has_rows)?;
        let mut rows = SequenceRows::new(*table, plan, None);
        let slot = || Slot { count: 1, ..Slot::default() };
        while let Ok(true) = rows.read(&mut slot(), &mut symbols, &mut notes) {}
        Some((style, symbols.into_alphabet()))
    }

    fn open(&mut self, symbols: &mut Symbols, notes: &mut Notes) -> Result<Opened> {
        let mut origin = std::mem::replace(&mut self.origin, Origin::Spent);
        if let Origin::Events(log) = origin {
            let grouped = log.group(&self.options, notes);
            origin =
                Origin::Grouped(grouped.map_err(|(file, error)| error.in_file(&self.paths[file]))?);
        }
        let opened = match origin {
            Origin::Stream(bytes) => return self.open_bytes(bytes, false, symbols, notes),
            Origin::Streamed(sequences) => {
                return Ok(Opened::sequences("sequences", &[], Box::new(Streamed(sequences, 0))));
            }
            Origin::Files => {
                self.origin = Origin::Files;
                let path = &self.paths[self.current()];
                return self.open_bytes(open_bytes(path)?, is_rereadable(path), symbols, notes);
            }
            Origin::Grouped(ref grouped) => {
                self.opened = self.paths.len();
                Ok(Opened::sequences("events", &[EVENTS], grouped.reader()))
            }
            Origin::Held(ref held) => Ok(Opened::sequences("sequences", &[], held.reader())),
            #[cfg(feature = "arrow")]
            Origin::Batches(ref batches) => {
                open::columnar("arrow", batches.clone(), self.context())
            }
            Origin::Events(_) | Origin::Spent => {
                Err(Error::invalid("the data has been read already"))
            }
        };
        self.origin = origin;
        opened
    }

    fn open_bytes(
        &mut self,
        bytes: Bytes,
        is_file: bool,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Opened> {
        let path = self.paths[self.current()].clone();
        let mut input = Input::unpack(bytes, is_file.then_some(&path), self.options.limits)?;
        let is_plain_file = is_file && !input.is_unpacked();
        self.is_pipe = !is_file;
        if self.is_pipe {
            (self.recording, self.spooled) = (Recording::default(), None);
            input = input.through(|input| self.recording.of(input));
        }
        let format = match self.options.format {
            Some(format @ (Format::Parquet | Format::Arrow | Format::Xlsx)) => Some(format),
            // Text that only begins or is named like something else can still be read.
            Some(_) => from_head(&mut input, |head| container("", head))
                .or_else(|error| if input.buffered().is_ascii() { Ok(None) } else { Err(error) })?,
            None => from_head(&mut input, |head| container(&plain_name(&path), head))?,
        };
        let Some(format) = format else {
            let declared = declared_encoding(&mut input)?;
            let mut input = input.into_text(self.options.encoding.or(declared))?;
            if let Some((dialect, plan)) = self.rotated.clone()
                && open::lacks_header(&mut input, dialect, &plan)?
            {
                return open::csv(input, 0, dialect, plan, self.context(), notes);
            }
            return open::text(&path, input, &self.others(), self.context(), symbols, notes);
        };
        // These formats are read from their end, so other bytes go to a file first.
        let mut spool = || {
            let mut file = tempfile::NamedTempFile::new()?;
            io::copy(&mut input, &mut file)?;
            File::open(self.spooled.insert(file.into_temp_path()))
        };
        let file = if is_plain_file { File::open(&path) } else { spool() };
        open::binary(
            format,
            file.map_err(|error| Error::io("cannot read it", error))?,
            self.context(),
            notes,
        )
    }

    fn context(&self) -> Context<'_> {
        Context {
            options: &self.options,
            given: &self.given,
            known: self.known(),
            partition: self.partitions.get(self.current()).map_or(&[], Vec::as_slice),
            earlier: self.earlier.as_ref(),
            is_live: self.is_live,
        }
    }
}

//! Opens each file in turn as a source of sequences.

use std::path::{Path, PathBuf};

use pdfa_core::Alphabet;

use super::counted::Counted;
use super::detect::{Detector, Layout};
use super::events::{Cases, EventLog};
use super::jsonl::JsonLines;
use super::table::{Roles, SequenceRows, Table, read_events};
use super::text::{Text, TextLayout};
use super::unused::Unused;
use super::xes::Xes;
use super::{Format, Notes, ReadOptions, Source, Splitting, Symbols, Unit};
use crate::Model;
use crate::error::Result;
use crate::input::{Input, check_exists};

pub(super) struct Files {
    pub(super) paths: Vec<PathBuf>,
    /// With what a model or an earlier file has settled.
    pub(super) options: ReadOptions,
    /// What the caller asked for.
    given: Splitting,
    /// The alphabet of the model that the data is for.
    known: Option<Alphabet>,
    unused: Unused,
    opened: usize,
    /// Whether the file last opened is a pipe.
    pub(super) is_pipe: bool,
    /// The file after some tables of events, which was opened to see whether it was one too.
    waiting: Option<(Input, Layout)>,
    /// Each format met, with its columns.
    pub(super) formats: Vec<String>,
}

impl Files {
    pub(super) fn new(
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        model: Option<&Model>,
    ) -> Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        paths.iter().try_for_each(|path| check_exists(path))?;
        let given = options.splitting.clone();
        let splitting = model.map_or_else(|| given.clone(), |model| given.or(&model.splitting));
        Ok(Self {
            paths,
            options: ReadOptions { splitting, ..options.clone() },
            given,
            known: model.map(|model| model.automaton.alphabet().clone()),
            unused: Unused::new(options),
            opened: 0,
            is_pipe: false,
            waiting: None,
            formats: Vec::new(),
        })
    }

    pub(super) fn rewind(&mut self) {
        (self.opened, self.waiting) = (0, None);
        self.formats.clear();
    }

    pub(super) fn has_next(&self) -> bool {
        self.opened < self.paths.len() || self.waiting.is_some()
    }

    /// The position of the file last opened.
    #[inline]
    pub(super) fn current(&self) -> usize {
        self.opened - 1
    }

    /// The sequences of the next file, of which there must be one.
    pub(super) fn next(
        &mut self,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Box<dyn Source>> {
        let (input, layout) = self.waiting.take().map_or_else(|| self.open_next(), Ok)?;
        let limits = self.options.limits;
        let (description, source): (String, Box<dyn Source>) = match layout {
            Layout::Text(layout) => {
                let (format, source) = self.text(input, layout);
                (format.name().to_owned(), Box::new(source))
            }
            Layout::Counted(format) => {
                let source = Counted::open(input, format)?;
                if self.known.is_none() {
                    source.declare(symbols, limits)?;
                }
                (format.name().to_owned(), Box::new(source))
            }
            Layout::Jsonl => {
                let source = JsonLines::open(input, self.detector().wanted(), limits)?;
                (Format::Jsonl.name().to_owned(), Box::new(source))
            }
            Layout::Xes => {
                let source = Xes::open(input, &self.options, self.detector().wanted());
                (source.describe(), Box::new(source))
            }
            Layout::Table(layout, Roles::Sequences(roles)) => {
                let table = Table::open(input, layout, limits, notes)?;
                let source =
                    SequenceRows::open(table, roles, &self.given, &self.options.splitting)?;
                let unit = if source.is_by_chars() { Unit::Chars } else { Unit::Words };
                self.options.splitting.unit.get_or_insert(unit);
                (source.describe(), Box::new(source))
            }
            layout @ Layout::Table(..) => {
                return Ok(Box::new(self.event_tables((input, layout), symbols, notes)?));
            }
        };
        self.describe(description);
        Ok(source)
    }

    fn open_next(&mut self) -> Result<(Input, Layout)> {
        let path = &self.paths[self.opened];
        self.opened += 1;
        let mut input = Input::open(path, self.options.encoding, self.options.limits)?;
        self.is_pipe = input.is_pipe();
        let layout = self.detector().layout(path, &mut input)?;
        tracing::debug!(path = %path.display(), ?layout, "reading");
        // An empty file is in no format.
        if !matches!(layout, Layout::Text(_)) || !input.is_blank()? {
            self.unused.meet(&layout);
        }
        if self.opened == self.paths.len() {
            self.unused.refuse()?;
        }
        Ok((input, layout))
    }

    fn detector(&self) -> Detector<'_> {
        let later = &self.paths[self.opened..];
        Detector { options: &self.options, given: &self.given, known: self.known.as_ref(), later }
    }

    fn text(&mut self, input: Input, layout: TextLayout) -> (Format, Text) {
        // An empty file says nothing about the others.
        if self.options.format.is_some() || !input.buffered().trim_ascii().is_empty() {
            self.options.splitting.unit = Some(layout.unit);
        }
        let format = layout.format();
        let keeps_margins = format == Format::Chars
            && (self.options.format == Some(Format::Chars)
                || self.known.as_ref().is_some_and(|known| known.id(" ").is_some()));
        let delimiter =
            self.options.splitting.delimiter.clone().filter(|_| layout.unit != Unit::Chars);
        (format, Text { input, layout, delimiter, keeps_margins })
    }

    /// Reads a run of tables of events as one log, since a case may go on in the next file.
    fn event_tables(
        &mut self,
        first: (Input, Layout),
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<Cases> {
        let ReadOptions { date_order, skip_incomplete, limits, .. } = self.options;
        let mut log = EventLog::new(date_order);
        let mut next = Some(first);
        self.waiting = loop {
            let Some((input, Layout::Table(layout, Roles::Events(roles)))) = next else {
                break next;
            };
            let (table, file) = (Table::open(input, layout, limits, notes)?, self.current());
            self.describe(read_events(
                table,
                file,
                roles,
                skip_incomplete,
                &mut log,
                symbols,
                notes,
            )?);
            next = self.has_next().then(|| self.open_next()).transpose()?;
        };
        Cases::of(log, notes).map_err(|(file, error)| error.in_file(&self.paths[file]))
    }

    fn describe(&mut self, format: String) {
        if !self.formats.contains(&format) {
            self.formats.push(format);
        }
    }
}

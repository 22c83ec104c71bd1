//! Events and sequences that a program hands over.

use std::sync::Arc;

use pdfa_core::{Alphabet, SymbolId};

use crate::data::events::{Builder, CaseReader, Cases, Place, Rules, When};
use crate::data::slot::{Slot, Source};
use crate::data::summary::Notes;
use crate::data::symbols::Symbols;
use crate::data::time::Stamp;
use crate::error::{Error, Result};
use crate::limits::{Limit, Limits};
use crate::options::ReadOptions;

/// One event of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<'a> {
    /// The id of its case, which is empty in a log with no cases.
    pub case: &'a str,
    /// What happened.
    pub symbol: &'a str,
    /// When, in seconds since 1970 UTC. All events of a log have a time, or none has.
    pub time: Option<f64>,
    /// Its line or row, from 1, for results and errors to point to.
    pub line: u64,
}

/// Events in any order, which a [`Reader`](crate::Reader) groups, orders and cuts as it does those
/// of a file.
///
/// ```
/// use pdfa_io::{Data, Event, EventLog, ReadOptions, Reader};
///
/// let mut log = EventLog::new();
/// for (line, (case, symbol, time)) in (1..).zip([("A", "ship", 90.0), ("B", "pack", 5.0), ("A", "pack", 30.0)]) {
///     log.push(Event { case, symbol, time: Some(time), line })?;
/// }
/// let mut reader = Reader::new(Data::events(log), &ReadOptions::default(), None)?;
/// let first = reader.next_record()?.unwrap();
/// assert!(first.names().eq(["pack", "ship"]));
/// assert_eq!((first.times, first.event_lines), (&[30.0, 90.0][..], &[3, 1][..]));
/// # Ok::<(), pdfa_io::Error>(())
/// ```
pub struct EventLog {
    builder: Builder,
    symbols: Symbols,
    /// The position of the file that the next events are from.
    pub(super) file: usize,
    /// Whether the events have times, once there is one.
    has_times: Option<bool>,
}

/// An [`EventLog`] as cases, which can be read any number of times.
pub(in crate::data) struct Grouped {
    cases: Arc<Cases>,
    alphabet: Arc<Alphabet>,
}

/// A source with symbols of its own, which get the reader's ids as they are met.
struct Renamed<S> {
    source: S,
    alphabet: Arc<Alphabet>,
    ids: Vec<Option<SymbolId>>,
}

/// Sequences held end to end.
#[derive(Default)]
pub(in crate::data) struct Held {
    alphabet: Arc<Alphabet>,
    symbols: Vec<SymbolId>,
    ends: Vec<usize>,
}

struct HeldReader(Arc<Held>, usize);

/// An id, symbols and a count.
pub(in crate::data) type Counted = (Option<String>, Vec<String>, u64);

/// Sequences that are taken from an iterator as they are needed, and the number so far.
pub(in crate::data) struct Streamed(
    pub(in crate::data) Box<dyn Iterator<Item = Counted> + Send>,
    pub(in crate::data) u64,
);

impl Default for EventLog {
    fn default() -> Self {
        Self::new()
    }
}

impl EventLog {
    /// A log with no events.
    pub fn new() -> Self {
        Self { builder: Builder::new(None), symbols: unlimited(), file: 0, has_times: None }
    }

    /// Adds an event. Those of a case with equal times, or none, keep their order.
    ///
    /// # Errors
    ///
    /// If only some events have times, a time is not finite, or there are 2^32 events.
    pub fn push(&mut self, event: Event<'_>) -> Result<()> {
        self.add(event).map_err(|error| error.at(event.line))
    }

    fn add(&mut self, Event { case, symbol, time, line }: Event<'_>) -> Result<()> {
        if self.has_times.is_none() {
            self.builder.follow(&Rules { time_count: time.iter().len(), ..Rules::default() })?;
        }
        if *self.has_times.get_or_insert(time.is_some()) != time.is_some() {
            return Err(Error::invalid("only some events have a time; give one to all or to none"));
        }
        let when = match time.map(jiff::SignedDuration::try_from_secs_f64) {
            Some(Ok(since_1970)) => When::Known(Stamp::of(since_1970, true)),
            Some(Err(_)) => {
                return Err(Error::invalid("the time is not a finite number of seconds"));
            }
            None => When::Written(std::iter::empty()),
        };
        let place = Place { file: self.file, line };
        self.builder.push([case.as_bytes()].into_iter(), self.symbols.id(symbol)?, when, place)
    }

    pub(in crate::data) fn group(
        self,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<Grouped, (usize, Error)> {
        let cases = Cases::of(self.builder, options, notes)?.into();
        Ok(Grouped { cases, alphabet: self.symbols.into_alphabet().into() })
    }
}

impl Grouped {
    pub(in crate::data) fn reader(&self) -> Box<dyn Source> {
        renamed(CaseReader::new(Arc::clone(&self.cases)), &self.alphabet)
    }
}

impl Held {
    pub(in crate::data) fn new(
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        let (mut symbols, mut held) = (unlimited(), Self::default());
        for sequence in sequences {
            for name in sequence {
                held.symbols
                    .push(symbols.id(name.as_ref()).expect("an alphabet has under 2^32 names"));
            }
            held.ends.push(held.symbols.len());
        }
        Self { alphabet: symbols.into_alphabet().into(), ..held }
    }

    pub(in crate::data) fn reader(self: &Arc<Self>) -> Box<dyn Source> {
        renamed(HeldReader(Arc::clone(self), 0), &self.alphabet)
    }
}

/// The reader's own limit applies once the symbols reach it.
fn unlimited() -> Symbols {
    Symbols::new(Alphabet::new(), Limits::default().with(Limit::Alphabet, u32::MAX.into()))
}

fn renamed(source: impl Source + 'static, alphabet: &Arc<Alphabet>) -> Box<dyn Source> {
    Box::new(Renamed { source, alphabet: Arc::clone(alphabet), ids: vec![None; alphabet.len()] })
}

impl<S: Source> Source for Renamed<S> {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let is_found = self.source.read(slot, symbols, notes)?;
        for symbol in &mut slot.symbols {
            *symbol = match &mut self.ids[symbol.index()] {
                Some(id) => *id,
                unmet => *unmet.insert(symbols.id(self.alphabet.name(*symbol))?),
            };
        }
        Ok(is_found)
    }

    fn may_block(&self) -> bool {
        false
    }
}

impl Source for HeldReader {
    fn read(&mut self, slot: &mut Slot, _: &mut Symbols, _: &mut Notes) -> Result<bool> {
        let Self(held, next) = self;
        let Some(&end) = held.ends.get(*next) else { return Ok(false) };
        let start = next.checked_sub(1).map_or(0, |previous| held.ends[previous]);
        slot.symbols.extend_from_slice(&held.symbols[start..end]);
        *next += 1;
        slot.line = *next as u64;
        Ok(true)
    }

    fn may_block(&self) -> bool {
        false
    }
}

impl Source for Streamed {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, _: &mut Notes) -> Result<bool> {
        let Some((id, names, count)) = self.0.next() else { return Ok(false) };
        self.1 += 1;
        (slot.id, slot.count, slot.line) = (id.unwrap_or_default(), count, self.1);
        for name in &names {
            slot.symbols.push(symbols.id(name)?);
        }
        Ok(true)
    }

    fn may_block(&self) -> bool {
        false
    }
}

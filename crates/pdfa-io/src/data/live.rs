//! Events one at a time, for a log that is still being written.

use std::ops::ControlFlow;
use std::path::Path;

use super::events::Timeline;
use super::files::Files;
use super::formats::Event;
use super::formats::log::for_each_line;
use super::open::Contents;
use super::origin::{Data, Origin};
use super::slot::{Extent, Slot, Source};
use super::summary::Notes;
use super::symbols::Symbols;
use super::table::{EventRows, SequenceRows, Shape};
use super::trial::with_tried_advice;
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Tail, is_rereadable, unopened};
use crate::model::Model;
use crate::options::ReadOptions;

/// What [`follow`] has read.
#[derive(Debug)]
pub enum Arrival<'a> {
    /// What comes next is from this file, whose lines count from 1 again.
    File(&'a Path),
    /// An event, with the start of its line if it is from a raw log.
    Event(Event<'a>, &'a str),
    /// A symbol of a stream, or of a sequence that has a line to itself and so an [`Self::End`].
    Symbol(Event<'a>),
    /// The sequence with this id is complete.
    End(&'a str),
    /// Why a line was passed over.
    BadLine(Error),
}

/// Calls `take` with each event as soon as its line arrives, until it breaks.
///
/// Columns, filters and times are read as by a [`Reader`](crate::Reader), but nothing is grouped,
/// sorted or cut, and a row of a table is one line. If the last of the files is a regular one, it is
/// watched as it grows and is rotated, until [`ReadOptions::cancel`] is set. A CSV file keeps its
/// columns if the new one has no header.
///
/// # Errors
///
/// If the data cannot be opened, its format cannot be told, or a line passes the limit.
pub fn follow(
    mut data: Data,
    options: &ReadOptions,
    model: Option<&Model>,
    mut take: impl FnMut(Arrival<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let is_files = matches!(data.origin, Origin::Files);
    let watched = data.paths.pop_if(|path| is_files && is_rereadable(path));
    let (mut flow, mut csv) = (read(&mut Files::new(data, options, model)?, &mut take)?, None);
    while let Some(path) = watched.as_ref().filter(|_| flow.is_continue()) {
        options.cancel.check()?;
        let tail = Tail::open(path, options.cancel.clone())
            .map_err(|error| unopened(error).in_file(path))?;
        let mut files = Files::new(Data::stream(path, tail), options, model)?;
        files.rotated = csv;
        flow = read(&mut files, &mut take)?;
        csv = files.csv.or(files.rotated);
    }
    Ok(())
}

fn read(
    files: &mut Files,
    take: &mut impl FnMut(Arrival<'_>) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    files.is_live = true;
    let (mut symbols, mut notes) =
        (Symbols::new(Default::default(), files.options.limits), Notes::default());
    let mut read_next = |files: &mut Files| {
        let contents = files.open_next(&mut symbols, &mut notes)?;
        let (path, options) = (&files.paths[files.current()], &files.options);
        if take(Arrival::File(path)).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let mut take = |arrival: Result<Arrival<'_>>| {
            take(arrival.unwrap_or_else(|mut error| {
                error.remedies_mut().clear();
                Arrival::BadLine(error.in_file(path))
            }))
        };
        match contents {
            Contents::Nothing => Ok(ControlFlow::Continue(())),
            Contents::Log(input) => for_each_line(input, &options.splitting, |line| {
                take(line.map(|(event, text)| Arrival::Event(event, text)))
            }),
            Contents::Sequences(mut source) => {
                sequences(&mut *source, &mut symbols, &mut notes, take)
            }
            Contents::Table(table) => match table.plan.shape.clone() {
                Shape::Events(plan) => {
                    let mut rows = EventRows::new(*table, &plan, options);
                    let mut timeline = Timeline::new(options.date_order);
                    timeline.follow(&plan.rules);
                    past_bad_lines(&mut take, |take| {
                        let flow = rows.for_each(
                            &mut timeline,
                            &mut notes,
                            |case, symbol, time, line| {
                                take(Ok(Arrival::Event(Event { case, symbol, time, line }, "")))
                            },
                        )?;
                        Ok(flow.is_break().then_some(flow))
                    })
                }
                Shape::Sequences(plan) => {
                    let mut source =
                        SequenceRows::new(*table, plan, options.splitting.time_format.as_deref());
                    sequences(&mut source, &mut symbols, &mut notes, take)
                }
            },
        }
    };
    while files.has_next() {
        if read_next(files).map_err(|error| with_tried_advice(error, files))?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Gives out whole sequences, or the pieces of a stream, as events.
fn sequences(
    source: &mut dyn Source,
    symbols: &mut Symbols,
    notes: &mut Notes,
    mut take: impl FnMut(Result<Arrival<'_>>) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let mut slot = Slot::default();
    past_bad_lines(&mut take, |take| {
        slot.clear(0);
        Ok(source.read(&mut slot, symbols, notes)?.then(|| {
            for (index, &symbol) in slot.symbols.iter().enumerate() {
                let line = slot.event_lines.get(index).copied().unwrap_or(slot.line);
                let event = Event {
                    case: &slot.id,
                    symbol: symbols.alphabet().name(symbol),
                    time: None,
                    line,
                };
                take(Ok(Arrival::Symbol(event)))?;
            }
            if slot.extent == Extent::Piece || slot.count == 0 {
                ControlFlow::Continue(())
            } else {
                take(Ok(Arrival::End(&slot.id)))
            }
        }))
    })
}

/// Repeats `step` until it gives `None` or breaks. The fault of one line goes to `take`.
fn past_bad_lines<T: FnMut(Result<Arrival<'_>>) -> ControlFlow<()>>(
    take: &mut T,
    mut step: impl FnMut(&mut T) -> Result<Option<ControlFlow<()>>>,
) -> Result<ControlFlow<()>> {
    let mut last_bad = None;
    loop {
        let flow = match step(take) {
            Ok(None) => return Ok(ControlFlow::Continue(())),
            Ok(Some(flow)) => flow,
            // A reader that names the same line again cannot get past it.
            Err(error) if matches!(error.kind(), ErrorKind::Invalid) && error.line() > last_bad => {
                last_bad = error.line();
                take(Err(error))
            }
            Err(error) => return Err(error),
        };
        if flow.is_break() {
            return Ok(flow);
        }
    }
}

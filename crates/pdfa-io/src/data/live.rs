//! Events one at a time, for a log that is still being written.

use std::ops::ControlFlow;

use super::files::Files;
use super::formats::Event;
use super::open::Contents;
use super::origin::Data;
use super::summary::Notes;
use super::symbols::Symbols;
use super::table::{EventRows, Shape};
use super::trial::with_tried_advice;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::ReadOptions;

/// Calls `take` with each event of some tables as soon as its row arrives, until it breaks.
///
/// Columns, filters and times are read as by a [`Reader`](crate::Reader), but nothing is grouped,
/// sorted or cut. A date whose reading the rows so far leave open is an error.
///
/// # Errors
///
/// If the data cannot be read, or is no table with an event a row.
pub fn for_each_event(
    data: Data,
    options: &ReadOptions,
    model: Option<&Model>,
    mut take: impl FnMut(Event<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let mut files = Files::new(data, options, model)?;
    files.is_live = true;
    let (mut symbols, mut notes) =
        (Symbols::new(Default::default(), options.limits), Notes::default());
    let mut read = || {
        while files.has_next() {
            match files.open_next(&mut symbols, &mut notes)? {
                Contents::Nothing => {}
                Contents::Table(table) if let Shape::Events(plan) = table.plan.shape.clone() => {
                    let take = |case: &str, symbol: &str, time, line| {
                        take(Event { case, symbol, time, line })
                    };
                    if EventRows::new(*table, &plan, &files.options)
                        .for_each(&mut notes, take)?
                        .is_break()
                    {
                        break;
                    }
                }
                _ => {
                    return Err(Error::invalid(
                        "it holds whole sequences, where a table with an event a row is needed",
                    ));
                }
            }
        }
        Ok(())
    };
    read().map_err(|error| with_tried_advice(error, &files))
}

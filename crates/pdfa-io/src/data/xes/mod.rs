//! IEEE 1849 event logs, streamed a trace at a time.
//!
//! Events keep the order of the file, which the standard makes their order in the trace. Naming
//! times sorts them, and naming cases regroups them, which holds the whole log.

mod keys;
mod traces;

use super::events::{Cases, EventLog, Place, SKIPPED_EVENT, incomplete, join};
use super::table::Wanted;
use super::{DateOrder, Notes, ReadOptions, Slot, Source, Symbols};
use crate::Error;
use crate::error::{Result, quote};
use crate::input::Input;
use keys::Keys;
use traces::Traces;

pub(super) struct Xes {
    traces: Traces,
    date_order: Option<DateOrder>,
    skips_incomplete: bool,
    /// The events that wait to be sorted or regrouped.
    log: Option<EventLog>,
    regrouped: Option<Cases>,
}

/// Whether a first line opens an XES document. Other text may well begin with `<s>`.
pub(super) fn looks_like_xes(line: &[u8]) -> bool {
    ["<?xml ", "<!-- ", "<!DOCTYPE ", "<log ", "<log><"]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
        || line == b"<log>"
}

impl Xes {
    pub(super) fn open(input: Input, options: &ReadOptions, wanted: Wanted<'_>) -> Self {
        Self {
            traces: Traces::new(input, Keys::new(wanted), options.limits),
            date_order: options.date_order,
            skips_incomplete: options.skip_incomplete,
            log: None,
            regrouped: None,
        }
    }

    pub(super) fn describe(&self) -> String {
        let Keys { all, symbol_count, .. } = &self.traces.keys;
        let names: Vec<String> = all[..*symbol_count].iter().map(|key| quote(&key.name)).collect();
        format!("xes (symbol {})", names.join(" + "))
    }

    /// Puts the trace's events in `slot`, or in the log if they must be sorted or regrouped.
    fn take_trace(
        &mut self,
        slot: &mut Slot,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<()> {
        let Traces { keys, trace, .. } = &self.traces;
        let (times, width) = (keys.symbol_count, keys.all.len());
        let cases = times + keys.time_count;
        let mut buffer = Vec::new();
        for (event, &line) in trace.event_lines.iter().enumerate() {
            let value = |key: usize| self.traces.value(event, key);
            let lacks_symbol = (0..times).all(|key| value(key).is_empty());
            match lacks_symbol.then_some(0).or((times..width).find(|&key| value(key).is_empty())) {
                Some(_) if self.skips_incomplete => {
                    notes.add(SKIPPED_EVENT, 1);
                    continue;
                }
                Some(key) => return Err(incomplete("event", &keys.all[key].name).at(line)),
                None => {}
            }
            let mut add = || {
                let symbol = symbols.id_of_bytes(join((0..times).map(value), &mut buffer))?;
                if width == times && !keys.regroups {
                    slot.symbols.push(symbol);
                    slot.event_lines.push(line);
                    return Ok(());
                }
                let log = self.log.get_or_insert_with(|| EventLog::new(self.date_order));
                log.expect_times(keys.time_count)?;
                let place = Place { file: slot.file, line };
                log.push((cases..width).map(value), symbol, place, (times..cases).map(value))
            };
            add().map_err(|error: Error| error.at(line))?;
        }
        Ok(())
    }

    fn sorted(&mut self, notes: &mut Notes) -> Result<Option<Cases>> {
        self.log.take().map(|log| Cases::of(log, notes).map_err(|(_, error)| error)).transpose()
    }
}

impl Source for Xes {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        while self.regrouped.is_none() && self.traces.advance()? {
            self.take_trace(slot, symbols, notes)?;
            if !self.traces.keys.regroups {
                if let Some(mut sorted) = self.sorted(notes)? {
                    sorted.read(slot, symbols, notes)?;
                }
                slot.id.clone_from(&self.traces.trace.name);
                slot.line = self.traces.trace.line;
                return Ok(true);
            }
        }
        if self.regrouped.is_none() {
            self.regrouped = self.sorted(notes)?;
        }
        self.regrouped.as_mut().map_or(Ok(false), |cases| cases.read(slot, symbols, notes))
    }

    fn may_block(&self) -> bool {
        self.traces.is_pipe()
    }
}

//! IEEE 1849 event logs, streamed a trace at a time.
//!
//! Events keep the order of the file, which the standard makes their order in the trace. Naming
//! times sorts them, and naming cases regroups them, which holds the whole log.

mod keys;
mod traces;

use pdfa_core::message::option;

use crate::data::bytes::join;
use crate::data::events::{
    Builder, CaseReader, Cases, Place, Rules, SKIPPED_EVENT, When, incomplete,
};
use crate::data::slot::{Slot, Source};
use crate::data::summary::{Note, Notes};
use crate::data::symbols::Symbols;
use crate::data::time::{TimeFormat, lone_time};
use crate::error::{Error, Result, quote};
use crate::input::Input;
use crate::options::{ReadOptions, Splitting};
use traces::Traces;
pub(in crate::data) use traces::declared_encoding;

const DEFAULTED: Note = Note("event", "given the log's default for an attribute");
const OTHER_LIFECYCLE: Note =
    Note("event", "with another lifecycle than the first, not told apart from it");
const AGAINST_TIMES: Note =
    Note("trace", "with times that go against the file's order, which was kept");

pub(in crate::data) struct Xes {
    traces: Traces,
    options: ReadOptions,
    /// The filters that the user gave. Those of a model apply only to events with their attribute.
    given: Splitting,
    /// The events that wait to be sorted or regrouped.
    builder: Option<Builder>,
    regrouped: Option<CaseReader>,
    first_lifecycle: Vec<u8>,
    /// By key, whether some event has had it.
    is_met: Vec<bool>,
    event_count: u64,
}

impl Xes {
    pub(in crate::data) fn open(input: Input, options: &ReadOptions, given: &Splitting) -> Self {
        Self {
            traces: Traces::new(input, given.clone(), options.splitting.clone()),
            options: options.clone(),
            given: given.clone(),
            builder: None,
            regrouped: None,
            first_lifecycle: Vec::new(),
            is_met: Vec::new(),
            event_count: 0,
        }
    }

    pub(in crate::data) fn describe(&self) -> String {
        let names: Vec<String> = self.options.splitting.columns.symbol.iter().map(quote).collect();
        format!(
            "xes (symbol {})",
            if names.is_empty() { quote(keys::NAME) } else { names.join(" + ") }
        )
    }

    /// Puts the trace's events in `slot`, or in the builder if they must be sorted or regrouped.
    /// Returns whether the filters left any of a trace that had some.
    fn take_trace(
        &mut self,
        slot: &mut Slot,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<bool> {
        let Traces { keys, trace, .. } = &self.traces;
        let format = self.given.time_format.as_deref().map(TimeFormat::new);
        let (mut buffer, mut is_kept) = (Vec::new(), trace.event_lines.is_empty());
        self.is_met.resize(keys.all.len(), false);
        for (event, &line) in trace.event_lines.iter().enumerate() {
            self.event_count += 1;
            let own = |key: usize| self.traces.value(event, key);
            let value = |key: usize| match own(key) {
                [] => keys.all[key].default.as_bytes(),
                value => value,
            };
            self.is_met
                .iter_mut()
                .enumerate()
                .for_each(|(key, is_met)| *is_met |= !value(key).is_empty());
            let applies = |(key, filter): &(usize, _)| {
                self.is_met[*key] || self.given.filters.contains(filter)
            };
            if keys.filters.0.iter().any(applies) && !keys.filters.keep(value, notes) {
                continue;
            }
            is_kept = true;
            let whole = keys.whole_symbol.filter(|&key| !value(key).is_empty());
            let parts = whole.map_or(keys.symbol.clone(), |key| key..key + 1);
            let is_empty = |key: &usize| value(*key).is_empty();
            let lacks_symbol = parts.clone().all(|key| is_empty(&key)).then_some(parts.start);
            match lacks_symbol.or(keys.time.clone().chain(keys.case.clone()).find(is_empty)) {
                Some(_) if self.options.skip_incomplete => {
                    notes.add(SKIPPED_EVENT, 1);
                    continue;
                }
                Some(key) => return Err(incomplete("event", &keys.all[key].name).at(line)),
                None => {}
            }
            if parts.clone().any(|key| own(key).is_empty() && !is_empty(&key)) {
                notes.add(DEFAULTED, 1);
            }
            match keys.lifecycle.map_or(&[][..], value) {
                lifecycle if self.first_lifecycle.is_empty() => {
                    self.first_lifecycle.extend(lifecycle)
                }
                lifecycle
                    if lifecycle.is_empty()
                        || lifecycle.eq_ignore_ascii_case(&self.first_lifecycle) => {}
                _ => notes.add(OTHER_LIFECYCLE, 1),
            }
            let add = || {
                let symbol = symbols.id_of_bytes(join(parts.map(value), &mut buffer))?;
                if keys.time.is_empty() && !keys.regroups {
                    slot.symbols.push(symbol);
                    slot.event_lines.push(line);
                    slot.times.extend(
                        keys.timestamp.and_then(|key| lone_time(value(key), format.as_ref())),
                    );
                    return Ok(());
                }
                let builder = match &mut self.builder {
                    Some(builder) => builder,
                    none => {
                        let builder = none.insert(Builder::new(self.options.date_order));
                        let (time_count, format) = (keys.time.len(), format.clone());
                        builder.follow(&Rules { time_count, format, ..Rules::default() })?;
                        builder
                    }
                };
                let when = When::Written(keys.time.clone().map(value));
                builder.push(
                    keys.case.clone().map(value),
                    symbol,
                    when,
                    Place { file: slot.file, line },
                )
            };
            add().map_err(|error: Error| error.at(line))?;
        }
        notes.add(AGAINST_TIMES, u64::from(!slot.times.is_sorted()));
        if slot.times.len() < slot.symbols.len() {
            slot.times.clear();
        }
        Ok(is_kept)
    }

    fn sorted(&mut self, notes: &mut Notes) -> Result<Option<Cases>> {
        let cases = |builder| Cases::of(builder, &self.options, notes).map_err(|(_, error)| error);
        self.builder.take().map(cases).transpose()
    }

    /// Fails if a part of the symbol is in no event, as a mistyped one is.
    fn refuse_unmet(&self) -> Result<()> {
        let (keys, is_met) = (&self.traces.keys, |key: &usize| self.is_met[*key]);
        if self.event_count == 0 || keys.whole_symbol.iter().any(is_met) {
            return Ok(());
        }
        keys.symbol.clone().find(|key| !is_met(key)).map_or(Ok(()), |key| {
            Err(Error::invalid(format!(
                "no event has the attribute {}; give {} the keys of attributes, or a classifier's name",
                quote(&keys.all[key].name),
                option("symbol")
            )))
        })
    }
}

impl Source for Xes {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let most_events = self.options.most_rows.unwrap_or(u64::MAX);
        while self.regrouped.is_none() && self.event_count < most_events && self.traces.advance()? {
            self.options.cancel.check()?;
            if self.take_trace(slot, symbols, notes)? && !self.traces.keys.regroups {
                if let Some(sorted) = self.sorted(notes)? {
                    sorted.get(0, slot);
                }
                slot.id.clone_from(&self.traces.trace.name);
                slot.line = self.traces.trace.line;
                return Ok(true);
            }
        }
        if self.regrouped.is_none() {
            self.refuse_unmet()?;
            self.regrouped = self.sorted(notes)?.map(CaseReader::new);
        }
        self.regrouped.as_mut().map_or(Ok(false), |cases| cases.read(slot, symbols, notes))
    }

    fn may_block(&self) -> bool {
        self.traces.is_pipe()
    }
}

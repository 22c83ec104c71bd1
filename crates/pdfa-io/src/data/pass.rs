//! One pass over the data: each sequence of each input in turn, cut as the options say.

use pdfa_core::message::{option, option_set};
use pdfa_core::{Alphabet, SymbolId};

use super::cutter::{Cutter, Stretches};
use super::files::Files;
use super::filter::refuse_if_all_filtered;
use super::slot::{Extent, Slot, Source};
use super::summary::Notes;
use super::symbols::Symbols;
use crate::error::{Error, Result, quote};
use crate::options::Window;
use crate::remedy::Refusal;

#[derive(Default)]
pub(super) struct Pass {
    source: Option<Box<dyn Source>>,
    stretches: Stretches,
    cutter: Cutter,
    pub(super) notes: Notes,
    /// Sequences before any is cut into windows.
    pub(super) records: u64,
    pub(super) sequences: u64,
    /// Symbols and stops, repeats included.
    pub(super) steps: u64,
    /// The start of the first sequence, for people.
    pub(super) first: Option<String>,
}

impl Pass {
    /// Puts the next sequence in `slot`, or returns `false` after the last.
    pub(super) fn advance(
        &mut self,
        files: &mut Files,
        slot: &mut Slot,
        symbols: &mut Symbols,
    ) -> Result<bool> {
        let window = window(files);
        loop {
            files.options.cancel.check()?;
            if self.cutter.take(window, self.records, slot, &mut self.notes) {
                return self.tally(slot, symbols);
            }
            let gap = || files.options.splitting.gap.map_or(f64::INFINITY, |gap| gap.as_secs_f64());
            if self.stretches.is_ready() {
                self.stretches.take(gap(), slot);
            } else if let Some(source) = &mut self.source {
                slot.clear(files.current());
                if !source.read(slot, symbols, &mut self.notes)? {
                    self.source = None;
                    self.cutter.end_stream();
                    continue;
                } else if slot.count == 0 {
                    continue;
                } else if files.options.splitting.gap.is_some() && slot.extent != Extent::Whole {
                    // A model's gap does not apply to data with no times, which may be cut already.
                    let lacks_times = slot.times.len() < slot.symbols.len();
                    if lacks_times && files.given.gap.is_some() {
                        return Err(no_times().at(slot.line));
                    } else if lacks_times && self.records == 0 && files.has_event_rows() {
                        self.notes
                            .remark("with no times, cases were not cut at the model's pauses");
                    } else if self.stretches.feed(slot, gap(), &mut self.notes) {
                        continue;
                    }
                }
            } else if files.has_next() {
                self.source = files.next(symbols, &mut self.notes)?;
                continue;
            } else {
                // The reader may outlive its data, and the last sequence may be huge.
                slot.release();
                return refuse_if_all_filtered(&self.notes, self.sequences).map(|()| false);
            }
            self.records += u64::from(!self.cutter.is_open());
            match (slot.extent, window) {
                (Extent::Piece, _) | (Extent::Sequence, Some(_)) => self.cutter.feed(slot),
                _ => return self.tally(slot, symbols),
            }
        }
    }

    pub(super) fn may_block(&self, files: &Files) -> bool {
        match &self.source {
            _ if self.cutter.is_ready(window(files)) || self.stretches.is_ready() => false,
            Some(source) if self.cutter.is_open() => source.may_block() || files.is_pipe,
            Some(source) => source.may_block(),
            None => files.has_next(),
        }
    }

    #[inline]
    fn tally(&mut self, slot: &Slot, symbols: &Symbols) -> Result<bool> {
        let steps = slot.count.checked_mul(slot.symbols.len() as u64 + 1);
        self.steps = steps.and_then(|steps| steps.checked_add(self.steps)).ok_or_else(|| {
            Error::invalid("the counts add up to 2^64 symbols or more; scale them down")
                .at(slot.line)
        })?;
        if self.sequences == 0 {
            self.first = Some(preview(&slot.symbols, slot.count, symbols.alphabet()));
        }
        self.sequences += slot.count;
        Ok(true)
    }
}

/// The window by which sequences are cut.
#[inline]
pub(super) fn window(files: &Files) -> Option<Window> {
    files.options.splitting.window.filter(|_| !files.options.keep_whole)
}

#[cold]
fn preview(symbols: &[SymbolId], count: u64, alphabet: &Alphabet) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<String> =
        symbols.iter().take(SHOWN).map(|&symbol| quote(alphabet.name(symbol))).collect();
    if symbols.len() > SHOWN {
        names.push(format!("and {} more", symbols.len() - SHOWN));
    }
    let repeats = if count > 1 { format!(", {count} times") } else { String::new() };
    if symbols.is_empty() { format!("empty{repeats}") } else { names.join(" ") + &repeats }
}

fn no_times() -> Error {
    Refusal::new(format!(
        "{} needs the time of each event, and this sequence has none; name a column of dates with {}, \
         or give the unit of a column of numbers as in {}",
        option("gap"),
        option("time"),
        option_set("time_format", "UNIT")
    ))
    .advise("if the times count seconds", &[("time_format", "seconds")])
    .into()
}

//! Telling when a stream as a whole has left its model.

use pdfa_core::SymbolId;
use pdfa_core::message::command;
use pdfa_detect::IfOpen;
use pdfa_detect::change::{Departure, StreamWatch, WatchedSteps};
use pdfa_io::Window;

use super::results::DetectOptions;
use crate::text::percent;
use crate::{Job, Model};

/// Watches the sequences of one run of `detect`, unless they overlap.
pub(super) struct Lookout<'a> {
    watch: Option<StreamWatch<'a>>,
    /// The cases from the first that may be open on. To pass over all such would favour the others.
    waiting: Vec<(WatchedSteps, Option<IfOpen>)>,
    model: &'a Model,
    job: &'a Job,
    /// The sequences that had been watched when the stream was seen to have left.
    pub(super) left_after: Option<u64>,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(
        model: &'a Model,
        window: Option<Window>,
        options: &DetectOptions,
        job: &'a Job,
    ) -> Self {
        let learned_from = model.training.iter().map(|data| data.sequences).max();
        let rate = options.false_alarm;
        let watch = (options.watch_stream
            && window.is_none_or(|window| window.stride >= window.size))
        .then(|| StreamWatch::new(&model.automaton, learned_from.unwrap_or(u64::MAX), rate));
        Self { watch, waiting: Vec::new(), model, job, left_after: None }
    }

    #[inline]
    pub(super) fn observe(&mut self, symbols: &[SymbolId]) {
        self.observe_case(symbols, None);
    }

    /// Takes a case of which the end of the log may have to tell whether it is whole.
    #[inline]
    pub(super) fn observe_case(&mut self, symbols: &[SymbolId], if_open: Option<IfOpen>) {
        let Some(watch) = self.watch.as_mut().filter(|_| self.left_after.is_none()) else { return };
        if if_open.is_some() || !self.waiting.is_empty() {
            self.waiting.push((watch.steps(symbols), if_open));
        } else if let Some(found) = watch.observe(symbols) {
            self.warn(found);
        }
    }

    /// Watches the cases that have waited, but for those that `may_be_open`.
    pub(super) fn finish(&mut self, mut may_be_open: impl FnMut(IfOpen) -> bool) {
        let mut whole = self.waiting.iter().filter(|own| !own.1.is_some_and(&mut may_be_open));
        if let Some(found) = whole.find_map(|own| self.watch.as_mut()?.observe_steps(own.0)) {
            self.warn(found);
        }
    }

    fn warn(&mut self, found: Departure) {
        self.left_after = Some(found.sequences);
        let name = |symbol| format!("{:?}", self.model.automaton.alphabet().name(symbol));
        let [before, next] = found.step.map(|symbol| symbol.map(name));
        self.job.warn(format_args!(
            "by sequence {}, the stream as a whole has left the model: far {} than the usual {} of \
             sequences go from {} to {}; {} says when and how",
            found.sequences,
            if found.is_rise { "more" } else { "fewer" },
            percent(found.usual),
            before.as_deref().unwrap_or("the start"),
            next.as_deref().unwrap_or("the end"),
            command("drift")
        ));
    }
}

//! Telling when a stream as a whole has left its model.

use pdfa_core::SymbolId;
use pdfa_core::message::command;
use pdfa_detect::change::StreamWatch;
use pdfa_io::Window;

use super::results::DetectOptions;
use crate::text::percent;
use crate::{Job, Model};

/// Watches the sequences of one run of `detect`, unless they overlap.
pub(super) struct Lookout<'a> {
    watch: Option<StreamWatch<'a>>,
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
        Self { watch, model, job, left_after: None }
    }

    #[inline]
    pub(super) fn observe(&mut self, symbols: &[SymbolId]) {
        let Some(found) = self.watch.as_mut().and_then(|watch| watch.observe(symbols)) else {
            return;
        };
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

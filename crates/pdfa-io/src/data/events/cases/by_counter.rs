//! Ordering the events of each case by a column of numbers, where that clearly counts them.

use foldhash::HashMap;

use super::{Cases, Event, Fault, MOST_STEPS, in_doubt, index};
use crate::data::events::counters::Counter;
use crate::data::events::rules::CounterRule;
use crate::data::events::timeline::Timeline;
use crate::data::summary::Notes;
use crate::data::time::Reading;
use crate::error::quote;
use crate::remedy::Refusal;

/// So many steps all go one way by chance once in a thousand times.
const TELLING_STEPS: usize = 10;

impl Cases {
    /// Orders by `counter` if it clearly numbers the events, and returns whether it does.
    pub(super) fn order_by_counter(
        &mut self,
        counter: &Counter,
        times: Option<(&Timeline, Reading)>,
        notes: &mut Notes,
    ) -> Result<bool, Fault> {
        let Some(values) = counter.values() else { return Ok(false) };
        let value = |&event: &Event| values[index(event)];
        let CounterRule { name, is_named_so, times: time_names, .. } = &counter.rule;
        let is_tie = |a: &Event, b: &Event| {
            times.is_none_or(|own| own.0.compare_times(own.1, index(*a), index(*b)).is_eq())
        };
        let (mut is_distinct, mut is_unbroken, mut follows_time) = (true, true, true);
        let (mut first_fall, mut rises, mut rises_in_time, mut tied) = (None, 0, 0, 0);
        // How often each symbol follows each among ties, as they stand and in the counter's order.
        let (mut steps, mut own): ([HashMap<_, f64>; 2], _) = (Default::default(), Vec::new());
        for case in self.each() {
            let mut before: Option<Event> = None;
            for ties in case.chunk_by(is_tie) {
                ties.clone_into(&mut own);
                own.sort_unstable_by_key(value);
                if let Some(before) = before {
                    follows_time &= value(&before) < value(&own[0]);
                    rises_in_time += 1;
                }
                for [early, late] in ties.array_windows() {
                    rises += usize::from(value(early) <= value(late));
                    if value(early) > value(late) {
                        first_fall.get_or_insert((index(*early), index(*late)));
                    }
                }
                is_distinct &= own.array_windows().all(|[a, b]| value(a) != value(b));
                is_unbroken &= own.array_windows().all(|[a, b]| value(b) - value(a) == 1);
                if !is_named_so && !is_distinct {
                    return Ok(false);
                } else if own.len() > 1 && steps[0].len() < MOST_STEPS {
                    for (steps, events) in steps.iter_mut().zip([ties, &own]) {
                        let symbols = events.iter().map(|event| event.0);
                        let pairs = [u32::MAX].into_iter().chain(symbols.clone()).zip(symbols);
                        pairs.for_each(|pair| *steps.entry(pair).or_default() += 1.0);
                    }
                }
                (before, tied) = (own.last().copied(), tied + own.len() - 1);
            }
        }
        let is_clear = match times {
            Some(_) => {
                is_distinct && follows_time && (*is_named_so || rises_in_time >= TELLING_STEPS)
            }
            None => is_unbroken && *is_named_so,
        };
        let Some((early, late)) = first_fall else { return Ok(is_clear) };
        // In their true order, events repeat the same steps more than in any other.
        let [now, sorted] =
            steps.map(|steps| steps.values().map(|own| own * (own - 1.0)).sum::<f64>());
        let is_suspect = times.is_none() && (*is_named_so || is_unbroken)
            || tied >= TELLING_STEPS && rises == 0
            || sorted > 1.1 * now;
        if is_clear {
            for case in 0..self.ids.len() {
                let span = self.span(case);
                self.events[span].sort_unstable_by_key(value);
            }
            let what = if times.is_some() { "ties" } else { "events" };
            notes.remark(format!("{what} were put in the order of {}", quote(name)));
        } else if is_suspect {
            let problem =
                format!("{} may number the events, and goes against the rows", quote(name));
            let doubt = match times {
                Some(_) => Refusal::new(problem)
                    .advise("if it does", &[("time", &format!("{time_names},{name}"))])
                    .advise("if not", &[("time", time_names)]),
                None => {
                    Refusal::new(problem).advise("if it does", &[("time", name)]).or_file_order()
                }
            };
            return Err(in_doubt(&self.places, early, late, doubt));
        }
        Ok(is_clear)
    }
}

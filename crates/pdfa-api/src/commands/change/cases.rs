//! Reading cases one by one, with their ids and times.

use std::collections::HashMap;

use pdfa_core::Alphabet;
use pdfa_core::message::option;
use pdfa_detect::change::{Log, Study};
use pdfa_io::Summary;

use crate::commands::certify::check_independent;
use crate::pass::Pass;
use crate::{Data, Error, ErrorKind, Id, Job, Result, Text};

/// The most steps that are held, with each repeat of a sequence written out.
const MOST_STEPS: u64 = 1 << 29;

#[derive(Default)]
pub(super) struct Cases {
    /// Empty once it has been studied.
    pub(super) log: Log,
    alphabet: Alphabet,
    /// By case: its id, and the time of its first event or NaN.
    pub(super) starts: Vec<(Id, f64)>,
    steps: u64,
    /// Whether any row stood for several cases.
    pub(super) has_counts: bool,
}

impl Cases {
    /// Adds the cases of `data`.
    pub(super) fn read(&mut self, data: Data, job: &Job) -> Result<Summary> {
        let mut pass = Pass::open(data, job)?;
        let (mut ids, mut symbols) = (Vec::new(), Vec::new());
        while let Some(record) = pass.next_record()? {
            let steps = record.count.saturating_mul(record.symbols.len() as u64 + 1);
            self.steps = self.steps.saturating_add(steps);
            if self.steps > MOST_STEPS {
                let text = format!(
                    "the data has over {MOST_STEPS} steps, which is the limit; give a part of it"
                );
                return Err(Error::new(ErrorKind::Limit, text));
            }
            if ids.len() < record.alphabet.len() {
                let new = record.alphabet.names().skip(ids.len());
                ids.extend(new.map(|name| self.alphabet.intern(name)));
            }
            self.has_counts |= record.count > 1;
            symbols.clear();
            symbols.extend(record.symbols.iter().map(|symbol| ids[symbol.index()]));
            let start = (Id::from(record.id), record.times.first().copied().unwrap_or(f64::NAN));
            (0..record.count).for_each(|_| self.log.push(&symbols, record.times));
            self.starts.extend(std::iter::repeat_n(start, record.count as usize));
        }
        pass.reader.require_sequences()?;
        let summary = pass.reader.summary();
        job.note(&summary);
        check_independent(&summary.splitting)?;
        Ok(summary)
    }

    /// Reads the first of `data`, and then the same again for each case's value in `column`.
    pub(super) fn read_labelled(
        &mut self,
        mut data: Vec<Data>,
        column: &str,
        job: &Job,
    ) -> Result<Vec<Text>> {
        let first = data.remove(0);
        let can_reread =
            !first.files().is_empty() && first.files().iter().all(|path| path.exists());
        let copy = data.pop().or_else(|| can_reread.then(|| Data::paths(first.files())));
        let copy =
            copy.ok_or_else(|| Error::usage(format!("{} needs data in files", option("by"))))?;
        let mut options = first.options.clone();
        let summary = self.read(first, job)?;
        // An event log's column is read as its symbols, and a table of sequences' as its ids.
        if summary.has_event_rows || summary.formats.iter().any(|format| format.starts_with("xes"))
        {
            options.symbol = vec![column.to_owned()];
            if summary.has_event_rows {
                options.case = summary.id_columns.clone();
            }
        } else {
            options.id = Some(column.to_owned());
        }
        let by_id = options.id.as_deref() != Some(column);
        let mut pass = Pass::open(copy.options(options), job)?;
        let (mut named, mut listed) = (HashMap::<Id, Text>::new(), Vec::new());
        while let Some(record) = pass.next_record()? {
            if by_id {
                named.insert(record.id.into(), record.names().next().unwrap_or_default().into());
            } else {
                let label = Text::from(record.id.to_string().as_str());
                listed.extend(std::iter::repeat_n(label, record.count as usize));
            }
        }
        if by_id {
            listed.extend(
                self.starts.iter().map(|(id, _)| named.get(id).cloned().unwrap_or("".into())),
            );
        }
        if listed.len() != self.starts.len() {
            return Err(Error::unsuitable("the data changed while it was being read"));
        }
        Ok(listed)
    }

    pub(super) fn reorder(&mut self, order: &[usize]) {
        self.log = self.log.select(order.iter().copied());
        self.starts = order.iter().map(|&case| self.starts[case].clone()).collect();
    }

    /// Returns whether every case has a time. If not, the order stays.
    pub(super) fn sort_by_time(&mut self) -> bool {
        let is_timed = self.starts.iter().all(|start| !start.1.is_nan());
        if is_timed {
            let mut order = Vec::from_iter(0..self.starts.len());
            order.sort_by(|&a, &b| self.starts[a].1.total_cmp(&self.starts[b].1));
            self.reorder(&order);
        }
        is_timed
    }

    pub(super) fn study(&mut self, rate: f64, seed: u64, job: &Job) -> Result<Study> {
        job.stage("learning")?;
        let log = std::mem::take(&mut self.log);
        let study = Study::new(log, &self.alphabet, rate, seed, job.token().clone())?;
        job.stage("testing")?;
        Ok(study)
    }
}

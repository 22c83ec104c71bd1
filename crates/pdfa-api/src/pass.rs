//! Reading data for a job: with progress, cancelling, and an account of what was read.

use pdfa_core::{Alphabet, Cases, Pdfa, Sample, SampleBuilder};
use pdfa_io::{Id, ReadOptions, Reader, Record, Summary};

use crate::rows::{Column, Sink};
use crate::text::counted;
use crate::{Data, Job, Model, Progress, Result};

/// The most unknown symbols that a note names.
const MOST_NAMED: usize = 5;

/// The records between two reports of progress.
const REPORT_EVERY: u64 = 1 << 16;

/// A pass over some data.
pub(crate) struct Pass<'a> {
    pub(crate) reader: Reader,
    pub(crate) job: &'a Job,
    stage: &'static str,
    records: u64,
    is_in_memory: bool,
    /// A sample of the cases read, if that was [asked for](Self::keeping_cases), and its most.
    pub(crate) cases: Cases,
    most_cases: usize,
}

impl<'a> Pass<'a> {
    /// Opens data that belongs to no model.
    pub(crate) fn open(data: Data, job: &'a Job) -> Result<Self> {
        Self::adjusted(data, None, job, |_| {})
    }

    /// Opens data to be split as the model's was. Unknown symbols get ids past its alphabet.
    pub(crate) fn for_model(data: Data, model: &Model, job: &'a Job) -> Result<Self> {
        Self::adjusted(data, Some(model), job, |_| {})
    }

    /// Opens data with some change to how it is read.
    pub(crate) fn adjusted(
        data: Data,
        model: Option<&Model>,
        job: &'a Job,
        adjust: impl FnOnce(&mut ReadOptions),
    ) -> Result<Self> {
        let mut options = data.options.to_read_options()?;
        options.cancel = job.token().clone();
        options.beside.clone_from(&data.beside);
        adjust(&mut options);
        let is_in_memory = data.files().is_empty();
        Ok(Self {
            is_in_memory,
            ..Self::new(data.open(&options, model.map(|model| &**model))?, job)?
        })
    }

    pub(crate) fn new(reader: Reader, job: &'a Job) -> Result<Self> {
        job.stage("reading")?;
        Ok(Self {
            reader,
            job,
            stage: "reading",
            records: 0,
            is_in_memory: false,
            cases: Cases::default(),
            most_cases: 0,
        })
    }

    /// Also samples up to `most` cases by id, which is how a model knows its training data again.
    pub(crate) fn keeping_cases(self, most: usize) -> Self {
        Self { most_cases: most, ..self }
    }

    /// Reports what follows under another name.
    pub(crate) fn stage(&mut self, stage: &'static str) -> Result<()> {
        (self.stage, self.records) = (stage, 0);
        self.job.stage(stage)
    }

    #[inline(always)]
    pub(crate) fn next_record(&mut self) -> Result<Option<Record<'_>>> {
        self.job.token().check()?;
        self.records += 1;
        if self.records.is_multiple_of(REPORT_EVERY) {
            self.job.report(Progress { stage: self.stage, sequences: Some(self.records) });
        }
        let record = self.reader.next_record()?;
        record.iter().for_each(|&record| self.job.meet(record));
        if let Some(Record { id: Id::Name(id), symbols, alphabet, .. }) = record
            && self.most_cases > 0
        {
            self.cases.push(id, symbols, alphabet, self.most_cases);
        }
        Ok(record)
    }

    /// Calls `answer` for each record, and flushes `sink` before waiting for another.
    #[inline]
    pub(crate) fn stream<R, S: Sink<R>>(
        &mut self,
        columns: &[Column],
        sink: &mut S,
        answer: impl FnMut(&mut S, Record<'_>) -> std::io::Result<()>,
    ) -> Result<()> {
        self.stream_any(columns, sink, answer)?;
        self.require_sequences_in_files()
    }

    /// As [`Self::stream`], for a command to which files with no sequence are no failure.
    #[inline]
    pub(crate) fn stream_any<R, S: Sink<R>>(
        &mut self,
        columns: &[Column],
        sink: &mut S,
        mut answer: impl FnMut(&mut S, Record<'_>) -> std::io::Result<()>,
    ) -> Result<()> {
        sink.begin(columns);
        loop {
            match self.next_record() {
                Ok(Some(record)) => answer(sink, record)?,
                Ok(None) => break,
                Err(error) => {
                    // The rows so far are right, and the error matters more than a failed write.
                    let _ = sink.flush();
                    return Err(error);
                }
            }
            if self.reader.may_block() {
                sink.flush()?;
            }
        }
        Ok(sink.flush()?)
    }

    /// Fails if files held no sequence. An empty pipe or table just has no rows to answer.
    pub(crate) fn require_sequences_in_files(&self) -> Result<()> {
        let is_files = !self.is_in_memory && self.reader.can_rewind();
        if is_files { Ok(self.reader.require_sequences()?) } else { Ok(()) }
    }

    /// The remaining sequences, of which there must be some.
    pub(crate) fn read_sample(&mut self) -> Result<(Sample, Summary)> {
        let mut builder = SampleBuilder::new();
        while let Some(record) = self.next_record()? {
            builder.push(record.symbols, record.count);
        }
        self.reader.require_sequences()?;
        Ok((builder.finish(self.reader.alphabet().clone()), self.reader.summary()))
    }

    /// Notes what has been read for `pdfa`.
    pub(crate) fn note_reading(&self, pdfa: &Pdfa) {
        note_reading(self.job, &self.reader.summary(), self.reader.alphabet(), pdfa);
    }
}

/// Notes what was read to learn from, with the first sequence by which people can check it.
pub(crate) fn note_training(job: &Job, summary: &Summary) {
    job.finish_reading(summary.clone());
    let first = summary.first_sequence.as_ref().map(|first| format!("; the first is {first}"));
    job.note(format_args!("{summary}{}", first.unwrap_or_default()));
}

/// Notes what was read for `pdfa`, and the symbols in it that `pdfa` does not know.
pub(crate) fn note_reading(job: &Job, summary: &Summary, read: &Alphabet, pdfa: &Pdfa) {
    job.finish_reading(summary.clone());
    let Summary { formats, sequences, notes, .. } = summary;
    let mut line = format!("read {}: {}", formats.join(" and "), counted(*sequences, "sequence"));
    notes.iter().for_each(|note| line += &format!("; {note}"));
    let unknown = read.len() - pdfa.alphabet().len();
    if unknown > 0 {
        let names = read.names().skip(pdfa.alphabet().len()).take(MOST_NAMED);
        let mut names: Vec<String> = names.map(|name| format!("{name:?}")).collect();
        names.extend((unknown > MOST_NAMED).then(|| "...".to_owned()));
        line += &format!(
            "; {} unknown to the model: {}",
            counted(unknown as u64, "symbol"),
            names.join(", ")
        );
    }
    job.note(line);
}

/// The record's first symbol that `pdfa` does not know, if any.
pub(crate) fn first_unknown(record: Record<'_>, pdfa: &Pdfa) -> Option<crate::Text> {
    let unknown = record.symbols.iter().find(|symbol| symbol.index() >= pdfa.alphabet().len());
    unknown.map(|&symbol| record.alphabet.name(symbol).into())
}

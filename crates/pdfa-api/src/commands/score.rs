//! `score`.

use std::io;

use pdfa_core::Scorer;
use pdfa_io::Record;

use crate::pass::{Pass, first_unknown};
use crate::rows::{Row, row};
use crate::text::counted;
use crate::{Data, Id, Job, Model, Result, Sink, Text};

row! {
    /// The probability of one sequence.
    ScoreRow {
        /// What the data calls the sequence.
        id: Id,
        /// The number of its symbols.
        length: usize,
        /// The natural log of its probability, stop included; `-inf` if it is impossible.
        log_prob: f64,
        /// Its first symbol that the model does not know.
        unknown: Option<Text>,
    }
}

row! {
    /// One step of a sequence. The last is the stop, or the first that is impossible.
    StepRow {
        /// What the data calls the sequence.
        id: Id,
        /// The step's place in it, from 1.
        position: usize,
        /// The state that the step leaves.
        state: usize,
        /// The symbol, or `None` for stop.
        symbol: Option<Text>,
        /// The natural log of the step's probability.
        log_prob: f64,
        /// Minus its logarithm to base 2.
        surprise_bits: f64,
    }
}

/// Sends `sink` each sequence's log probability.
///
/// # Errors
///
/// If the data cannot be read, or `sink` fails.
pub fn score(model: &Model, data: Data, job: &Job, sink: &mut impl Sink<ScoreRow>) -> Result<()> {
    score_with(model, data, job, sink, |sink, scorer, record| {
        let log_prob = scorer.log_prob(record.symbols);
        let unknown = match log_prob {
            f64::NEG_INFINITY => first_unknown(record, scorer.automaton()),
            _ => None,
        };
        let (id, length) = (record.id.into(), record.symbols.len());
        sink.row(ScoreRow { id, length, log_prob, unknown }).map(|()| log_prob)
    })
}

/// Like [`score`], with a row for each step.
pub fn score_steps(
    model: &Model,
    data: Data,
    job: &Job,
    sink: &mut impl Sink<StepRow>,
) -> Result<()> {
    score_with(model, data, job, sink, |sink, scorer, record| {
        let (mut position, mut total, mut sent) = (0, 0.0, Ok(()));
        let id = Id::from(record.id);
        scorer.for_each_step(record.symbols, |step| {
            position += 1;
            total += step.log_prob;
            if sent.is_ok() {
                sent = sink.row(StepRow {
                    id: id.clone(),
                    position,
                    state: step.state.index(),
                    symbol: step.symbol.map(|symbol| record.alphabet.name(symbol).into()),
                    log_prob: step.log_prob,
                    surprise_bits: 0.0 - step.log_prob / std::f64::consts::LN_2,
                });
            }
        });
        sent.map(|()| total)
    })
}

/// `send` gives the rows of one record, and returns its log probability.
fn score_with<R: Row, S: Sink<R>>(
    model: &Model,
    data: Data,
    job: &Job,
    sink: &mut S,
    send: impl Fn(&mut S, &Scorer<'_>, Record<'_>) -> io::Result<f64>,
) -> Result<()> {
    let mut pass = Pass::for_model(data, model, job)?;
    let mut impossible = 0;
    model.with_scorer(|scorer| {
        pass.stream(R::COLUMNS, sink, |sink, record| {
            if send(sink, scorer, record)? == f64::NEG_INFINITY {
                impossible += record.count;
            }
            Ok(())
        })
    })?;
    pass.note_reading(&model.automaton);
    if impossible > 0 {
        job.note(format_args!("{} under the model", counted(impossible, "impossible sequence")));
    }
    Ok(())
}

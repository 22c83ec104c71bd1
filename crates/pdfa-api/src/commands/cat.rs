//! `cat`.

use pdfa_io::Record;

use crate::pass::Pass;
use crate::{Data, Job, Model, Result, Sink};

/// Lends `sink` each sequence as it is read, split as `model`'s data was if there is one.
///
/// # Errors
///
/// If the data cannot be read, or `sink` fails.
pub fn cat(
    data: Data,
    model: Option<&Model>,
    job: &Job,
    sink: &mut impl for<'a> Sink<Record<'a>>,
) -> Result<()> {
    let mut pass = match model {
        Some(model) => Pass::for_model(data, model, job)?,
        None => Pass::open(data, job)?,
    };
    while let Some(record) = pass.next_record()? {
        sink.row(record)?;
        if pass.reader.may_block() {
            sink.flush()?;
        }
    }
    sink.flush()?;
    job.finish_reading(pass.reader.summary());
    job.note(pass.reader.summary());
    Ok(())
}

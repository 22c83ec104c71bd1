//! `learn`.

mod adaptive;
mod certified;
mod intake;
mod options;
mod pac;
mod spool;
mod summary;

use pdfa_core::message::{option, option_set};

pub use self::options::{Constants, Examples, Goal, LearnOptions, PacOptions};
pub use self::summary::{CertifiedSummary, HeldOut, LearnSummary, Learned, PacSummary};
use crate::error::{require, require_fraction};
use crate::{Algorithm, Error, ErrorKind, Job, Result};

/// Learns a model from example sequences or, with a PAC algorithm, from a simulated target.
///
/// The same data, options and seed give the same model at any number of threads.
///
/// # Errors
///
/// If the data cannot be read, an option does not suit the algorithm, or there are too few
/// sequences for the guarantee or calibration that was asked for.
pub fn learn(examples: impl Into<Examples>, options: &LearnOptions, job: &Job) -> Result<Learned> {
    let examples = examples.into();
    options.holdout.map_or(Ok(()), |share| require_fraction("holdout", share))?;
    with_threads(options.threads, || match (options.algorithm.pac(), examples) {
        _ if options.algorithm != Algorithm::Adaptive && !options.ends_with.is_empty() => {
            Err(Error::usage(format_args!(
                "{} is for the default algorithm, since the proofs need whole sequences",
                option("ends_with")
            )))
        }
        (Some(algorithm), examples) => pac::learn(algorithm, examples, options, job),
        (None, examples) if options.algorithm == Algorithm::Certified => {
            certified::learn(examples, options, job)
        }
        (None, Examples::Data(data)) if options.pac == PacOptions::default() => {
            adaptive::learn(*data, options, job)
        }
        (None, _) => Err(Error::usage(format_args!(
            "{} and the other PAC options need {}, {} or {}",
            option("target"),
            option_set("algorithm", "certified"),
            option_set("algorithm", "clark-thollard"),
            option_set("algorithm", "palmer-goldberg")
        ))),
    })
}

/// Runs `work` on a pool of its own, unless the current one has the right size.
fn with_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let Some(threads) = threads else { return work() };
    require((1..=1024).contains(&threads), "threads", threads as f64, "from 1 to 1024")?;
    if threads == rayon::current_num_threads() {
        return work();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::of(ErrorKind::Io, error))?.install(work)
}

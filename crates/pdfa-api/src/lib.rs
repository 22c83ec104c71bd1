//! Everything that `pdfa` does, as one call for each command, with every guard inside.
//!
//! A call takes [`Data`] or a [`Model`], its options, and a [`Job`] that receives notes and progress
//! and can cancel it. It returns a result that [`json::to_string`] turns into what the binary prints
//! under `--json`, or sends rows to a [`Sink`] such as a `Vec`.
//!
//! ```
//! use pdfa_api::{Data, Job, LearnOptions, learn, score};
//!
//! let (log, job) = ("../../fixtures/orders.csv", Job::new());
//! let model = learn(Data::path(log), &LearnOptions::default(), &job)?.model;
//!
//! let mut rows = Vec::new();
//! score(&model, Data::path(log), &job, &mut rows)?;
//! assert!(rows.iter().all(|row| row.log_prob < 0.0));
//! assert!(job.take_notes()[0].message.to_string().starts_with("read csv"));
//! # Ok::<(), pdfa_api::Error>(())
//! ```

mod cases;
mod commands;
mod counts;
mod data;
mod error;
mod job;
pub mod json;
mod model;
mod output;
mod pass;
pub mod rows;
pub mod text;
pub mod values;
mod whole_cases;

pub use commands::*;
pub use counts::Counts;
pub use data::{Data, DataOptions};
pub use error::{Error, ErrorKind, Result};
pub use job::{Job, Level, Note, Progress};
pub use model::Model;
pub use output::{ModelFile, Output, Page, PageFile};
pub use pdfa_core::counts::Count;
pub use pdfa_core::{Alphabet, CancelToken, Pdfa, StateId, SymbolId, message};
pub use pdfa_io::Summary as ReadSummary;
pub use pdfa_io::{
    DateOrder, Encoding, Event, EventLog, Filter, Format, Limit, Limits, Record, Remedy,
    with_signals_held,
};
pub use rows::{Id, Sink};
pub use text::{Sequence, Text};

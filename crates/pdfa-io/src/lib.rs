//! Sequence data and model formats for probabilistic deterministic finite automata.
//!
//! [`read_sample`] loads files as distinct sequences with counts, and a [`Reader`] streams them in
//! order. A [`Model`] is an automaton with what later commands need to know about its data. An
//! [`OutputFile`] is written whole or not at all.
//!
//! ```
//! use pdfa_io::{ReadOptions, read_sample};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("sessions.txt");
//! std::fs::write(&path, "open close\nopen read close\nopen close\n")?;
//!
//! let (sample, summary) = read_sample(&[path], &ReadOptions::default())?;
//! assert_eq!(sample.distinct_count(), 2);
//! assert_eq!(summary.to_string(), "read lines: 3 sequences, 7 symbols, 3 distinct symbols");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod data;
mod error;
mod export;
mod input;
mod limits;
pub mod log;
mod model;
mod options;
mod output;
mod remedy;
mod swar;

pub use data::{
    Arrival, Data, Event, EventLog, Id, Reader, Record, SequenceWriter, Summary, follow,
    parse_time, read_sample,
};
pub use error::{Error, ErrorKind};
pub use input::{Encoding, extension};
pub use limits::{Limit, Limits};
pub use model::{ExportOptions, Model, ModelFormat, model_schema};
pub use options::{
    Columns, DateOrder, Filter, Format, ReadOptions, Splitting, Unit, Window, parse_duration,
};
pub use output::{OutputFile, with_signals_held};
pub use remedy::Remedy;

//! `pdfa._native`: converts between Python's values and those of `pdfa-api`, and adds no behaviour.
//!
//! `python/pdfa/_native.pyi` describes it, and the package around it is what users call.
#![cfg(feature = "extension")]

#[cfg(panic = "abort")]
compile_error!("a panic would kill the interpreter; build with `panic = \"unwind\"`");

mod call;
mod commands;
mod error;
mod feed;
mod model;
mod nested;
mod plain;
mod rows;
mod source;
mod symbols;
mod table;
mod workers;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        call::Call, feed::Feed, model::Counts, model::Model, model::Page, source::Source,
        table::Table,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| pdfa_cli::run(arguments))
    }
}

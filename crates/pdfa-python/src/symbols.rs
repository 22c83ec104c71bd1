//! Python's sequences as names of symbols, which are not copied.

use std::cell::Cell;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyIterator, PyList, PySet, PyString, PyTuple};

/// The integers from 0 whose names are made only once.
const NUMERALS: usize = 1024;

/// The error that ended an iterator early, for the library takes iterators that cannot fail.
#[derive(Default)]
pub(crate) struct Failure(Cell<Option<Box<PyErr>>>);

/// A symbol's name.
pub(crate) struct Name<'py, 'a>(Bound<'py, PyString>, &'a Failure);

/// The names of a sequence's symbols, each a string or an integer. Any other ends up in `failure`.
pub(crate) fn symbols<'py, 'a>(
    sequence: &Bound<'py, PyAny>,
    failure: &'a Failure,
) -> PyResult<impl Iterator<Item = Name<'py, 'a>> + use<'py, 'a>> {
    let is_usual =
        sequence.is_exact_instance_of::<PyList>() || sequence.is_instance_of::<PyTuple>();
    let items = if is_usual { sequence.try_iter()? } else { items_in_order(sequence)? };
    Ok(items.map_while(|symbol| {
        let text = match failure.keep(symbol)?.cast_into_exact::<PyString>() {
            Ok(text) => text,
            Err(other) => failure.keep(as_text(&other.into_inner()))?,
        };
        Some(Name(text, failure))
    }))
}

impl Failure {
    #[inline]
    pub(crate) fn keep<T>(&self, outcome: PyResult<T>) -> Option<T> {
        outcome.map_err(|error| self.0.set(Some(error.into()))).ok()
    }

    pub(crate) fn check(&self) -> PyResult<()> {
        self.0.take().map_or(Ok(()), |error| Err(*error))
    }
}

impl AsRef<str> for Name<'_, '_> {
    #[inline]
    fn as_ref(&self) -> &str {
        self.1.keep(self.0.to_str()).unwrap_or_default()
    }
}

fn items_in_order<'py>(sequence: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    let py = sequence.py();
    let is_sequence = !(sequence.is_instance_of::<PyString>()
        || sequence.is_instance_of::<PyDict>()
        || sequence.is_instance_of::<PySet>()
        || sequence.is_instance_of::<PyFrozenSet>()
        // A DataFrame would give the names of its columns.
        || sequence.hasattr(pyo3::intern!(py, "columns"))?);
    let items = is_sequence.then(|| sequence.try_iter().ok()).flatten();
    items.ok_or_else(|| refuse("expected a list or tuple of symbols", sequence))
}

fn as_text<'py>(symbol: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let py = symbol.py();
    if symbol.is_exact_instance_of::<PyInt>()
        && let Ok(number @ ..NUMERALS) = symbol.extract::<usize>()
    {
        let name = |number: usize| PyString::new(py, &number.to_string()).unbind();
        Ok(NAMES.get_or_init(py, || (0..NUMERALS).map(name).collect())[number].bind(py).clone())
    } else if let Ok(text) = symbol.cast::<PyString>() {
        Ok(text.clone())
    } else if let Ok(truth) = symbol.extract::<bool>() {
        // As a table's column of them is read.
        Ok(PyString::new(py, &truth.to_string()))
    } else if symbol.extract::<i128>().is_ok() {
        symbol.str()
    } else {
        Err(refuse("a symbol is a str or an int", symbol))
    }
}

fn refuse(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}

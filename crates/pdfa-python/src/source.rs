//! Python's data as the library's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{
    ArrayRef, LargeStringArray, RecordBatch, RecordBatchIterator, RecordBatchReader,
};
use arrow_schema::{ArrowError, SchemaRef};
use pdfa_api::{Data, Error, ErrorKind};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyCapsule, PyDict, PyFrozenSet, PyList, PySet, PyString};

use crate::error::exception;

/// Data for one call.
#[pyclass(frozen, module = "pdfa._native")]
pub(crate) struct Source {
    data: Mutex<Option<Data>>,
    /// The table that it is, from which results take their ids.
    pub(crate) table: Option<Batches>,
}

#[derive(Clone)]
pub(crate) struct Batches {
    pub(crate) schema: SchemaRef,
    pub(crate) batches: Vec<RecordBatch>,
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn paths(paths: Vec<PathBuf>) -> Self {
        Self::of(Data::paths(paths))
    }

    /// The contents of a file.
    #[staticmethod]
    fn contents(name: PathBuf, contents: &[u8]) -> Self {
        Self::of(Data::stream(name, std::io::Cursor::new(contents.to_vec())))
    }

    #[staticmethod]
    fn sequences(sequences: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut outcome = Ok(());
        let data = Data::sequences(sequences.try_iter()?.map_while(|sequence| {
            let named = sequences.py().check_signals().and_then(|()| symbols(&sequence?));
            named.map_err(|error| outcome = Err(error)).ok()
        }));
        outcome.map(|()| Self::of(data))
    }

    /// A text for each sequence, which is split as a table's column of them is.
    #[staticmethod]
    fn texts(py: Python<'_>, texts: Vec<PyBackedStr>) -> PyResult<Self> {
        let column: ArrayRef = Arc::new(LargeStringArray::from_iter_values(texts));
        let batch = RecordBatch::try_from_iter([("sequence", column)]).expect("it has a column");
        let source =
            Self::of_batches(RecordBatchIterator::new([Ok(batch.clone())], batch.schema()));
        source.map_err(|error| exception(py, &error))
    }

    /// Anything with Arrow's `__arrow_c_stream__`.
    #[staticmethod]
    #[expect(unsafe_code, reason = "Arrow's C interface hands over a pointer")]
    fn arrow(py: Python<'_>, table: &Bound<'_, PyAny>) -> PyResult<Self> {
        let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
        let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: a live capsule of this name holds an `ArrowArrayStream`. Moving it out leaves a
        // released one behind, as the interface asks of a consumer.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
        py.detach(|| {
            Self::of_batches(RecordBatchStreamReader::try_new(stream).map_err(unreadable)?)
        })
        .map_err(|error| exception(py, &error))
    }
}

impl Source {
    fn of(data: Data) -> Self {
        Self { data: Mutex::new(Some(data)), table: None }
    }

    fn of_batches(reader: impl RecordBatchReader) -> pdfa_api::Result<Self> {
        let schema = reader.schema();
        let batches = reader.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        let again = RecordBatchIterator::new(batches.iter().cloned().map(Ok), schema.clone());
        let data = Mutex::new(Some(Data::batches(again)?));
        Ok(Self { data, table: Some(Batches { schema, batches }) })
    }

    pub(crate) fn take(&self) -> Option<Data> {
        self.data.lock().ok()?.take()
    }
}

fn unreadable(error: ArrowError) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("the table cannot be read through Arrow: {error}"))
}

/// The names of a sequence's symbols, each a string or an integer.
pub(crate) fn symbols(sequence: &Bound<'_, PyAny>) -> PyResult<Vec<PyBackedStr>> {
    let refuse = |what: &str, found: &Bound<'_, PyAny>| match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{what}, not {name}")),
        Err(error) => error,
    };
    let expected = "expected a list or tuple of symbols";
    if sequence.is_instance_of::<PyString>()
        || sequence.is_instance_of::<PyDict>()
        || sequence.is_instance_of::<PySet>()
        || sequence.is_instance_of::<PyFrozenSet>()
    {
        return Err(refuse(expected, sequence));
    }
    let name = |symbol: Bound<'_, PyAny>| match symbol.cast_into::<PyString>() {
        Ok(name) => PyBackedStr::try_from(name),
        Err(error) => match error.into_inner() {
            symbol if symbol.extract::<i128>().is_ok() => symbol.str()?.try_into(),
            symbol => Err(refuse("a symbol is a str or an int", &symbol)),
        },
    };
    let mut names = Vec::with_capacity(sequence.cast::<PyList>().map_or(0, |list| list.len()));
    // Collecting would ask Python for a hint of the length, which costs more than a short sequence.
    for symbol in sequence.try_iter().map_err(|_| refuse(expected, sequence))? {
        names.push(name(symbol?)?);
    }
    Ok(names)
}

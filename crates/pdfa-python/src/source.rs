//! Python's data as the library's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{
    ArrayRef, LargeStringArray, RecordBatch, RecordBatchIterator, RecordBatchReader,
};
use arrow_schema::{ArrowError, SchemaRef};
use pdfa_api::{Data, Error, ErrorKind};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;

use crate::error::exception;
use crate::feed::{self, Feed};
use crate::symbols::{Failure, symbols};

/// The most sequences and symbols that take about as long to score as another thread takes to wake.
const BRIEF: usize = 10_000;

/// Data for one call.
#[pyclass(frozen, module = "pdfa._native")]
pub(crate) struct Source {
    data: Mutex<Option<Data>>,
    /// The table that it is, from which results take their ids.
    pub(crate) table: Option<Batches>,
    /// Whether it is a few sequences in memory.
    pub(crate) is_brief: bool,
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

    /// The contents of a file that are still to come, and the means to hand them over.
    #[staticmethod]
    fn stream(name: PathBuf) -> (Self, Feed) {
        let (feed, contents) = feed::stream();
        (Self::of(Data::stream(name, contents)), feed)
    }

    #[staticmethod]
    fn sequences(sequences: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (failure, size) = (Failure::default(), std::cell::Cell::new(0));
        let count = || size.set(size.get() + 1);
        let data = Data::sequences(sequences.try_iter()?.map_while(|sequence| {
            let checked = failure.check().and_then(|()| sequences.py().check_signals());
            count();
            let names = failure.keep(checked.and_then(|()| symbols(&sequence?, &failure)))?;
            Some(names.inspect(|_| count()))
        }));
        failure.check().map(|()| Self { is_brief: size.get() <= BRIEF, ..Self::of(data) })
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
        Self { data: Mutex::new(Some(data)), table: None, is_brief: false }
    }

    fn of_batches(reader: impl RecordBatchReader) -> pdfa_api::Result<Self> {
        let schema = reader.schema();
        let batches = reader.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        let again = RecordBatchIterator::new(batches.iter().cloned().map(Ok), schema.clone());
        let data = Mutex::new(Some(Data::batches(again)?));
        Ok(Self { data, table: Some(Batches { schema, batches }), is_brief: false })
    }

    pub(crate) fn take(&self) -> Option<Data> {
        self.data.lock().ok()?.take()
    }
}

fn unreadable(error: ArrowError) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("the table cannot be read through Arrow: {error}"))
}

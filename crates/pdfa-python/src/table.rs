//! A finished table, for any Arrow consumer or as plain dicts.

use std::sync::{Arc, Mutex};

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, StructArray, new_empty_array};
use arrow_schema::{ArrowError, Field, Schema};
use foldhash::HashMap;
use pdfa_api::{Id, ReadSummary, Text};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList};

use crate::plain;
use crate::source::Batches;

#[pyclass(frozen, module = "pdfa._native")]
pub(crate) struct Table(RecordBatch);

/// The table that was read, and the row from 1 on which each id was found.
pub(crate) struct Origins {
    pub(crate) table: Batches,
    pub(crate) rows: Mutex<HashMap<Text, u64>>,
}

#[pymethods]
impl Table {
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer keep its own schema.
        drop(requested_schema);
        let reader = RecordBatchIterator::new([Ok(self.0.clone())], self.0.schema());
        PyCapsule::new_with_value(
            py,
            FFI_ArrowArrayStream::new(Box::new(reader)),
            c"arrow_array_stream",
        )
    }

    /// A dict for each row. Only a table's own ids have types that this cannot give.
    fn to_dicts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        plain::list(py, &StructArray::from(self.0.clone()))
    }
}

impl Table {
    pub(crate) fn of(columns: Vec<(Field, ArrayRef)>) -> Result<Self, ArrowError> {
        let (fields, arrays): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays).map(Self)
    }
}

impl Origins {
    /// Puts the table's own values in place of the ids, which are the first column. Where an id is
    /// more than one such value, they go beside it.
    pub(crate) fn restore(
        &self,
        columns: &mut Vec<(Field, ArrayRef)>,
        ids: &[Id],
        read: &ReadSummary,
    ) -> Result<(), ArrowError> {
        let Batches { schema, batches } = &self.table;
        let sources: Option<Vec<_>> =
            read.id_columns.iter().map(|name| schema.column_with_name(name)).collect();
        let (Some(sources), Some(places)) = (sources, self.places(ids)) else { return Ok(()) };
        let is_cut = read.splitting.window.is_some() || read.splitting.gap.is_some();
        for (offset, &(index, field)) in sources.iter().enumerate() {
            let parts = Vec::from_iter(batches.iter().map(|batch| batch.column(index).as_ref()));
            let values = match places.is_empty() {
                true => new_empty_array(field.data_type()),
                false => arrow_select::interleave::interleave(&parts, &places)?,
            };
            let mut name = field.name().clone();
            if sources.len() == 1 && !is_cut {
                columns[0] = (field.clone().with_name("id"), values);
            } else {
                while columns.iter().any(|(taken, _)| *taken.name() == name) {
                    name.push('_');
                }
                columns.insert(1 + offset, (field.clone().with_name(name), values));
            }
        }
        Ok(())
    }

    /// The batch of each id's row, and its place there.
    fn places(&self, ids: &[Id]) -> Option<Vec<(usize, usize)>> {
        let mut starts = vec![0];
        for batch in &self.table.batches {
            starts.push(starts[starts.len() - 1] + batch.num_rows());
        }
        let rows = self.rows.lock().ok()?;
        let place = |id: &Id| {
            let row = match id {
                Id::Name(name) => rows.get(name),
                Id::Number(number) => rows.get(&*number.to_string()),
            };
            let row = (*row? as usize).checked_sub(1).filter(|row| Some(row) < starts.last())?;
            let batch = starts.partition_point(|&start| start <= row) - 1;
            Some((batch, row - starts[batch]))
        };
        ids.iter().map(place).collect()
    }
}

//! Arrow's arrays as Python's own lists, dicts, numbers and strings.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_schema::DataType;
use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

pub(crate) fn list<'py>(py: Python<'py>, array: &dyn Array) -> PyResult<Bound<'py, PyList>> {
    // None of it is garbage, and searching it again and again would take most of the time.
    let collector = py.import(pyo3::intern!(py, "gc"))?;
    let was_on = collector.call_method0(pyo3::intern!(py, "isenabled"))?.is_truthy()?;
    collector.call_method0(pyo3::intern!(py, "disable"))?;
    let made = values(py, array).and_then(|values| PyList::new(py, values));
    if was_on {
        collector.call_method0(pyo3::intern!(py, "enable"))?;
    }
    made
}

fn values<'py>(py: Python<'py>, array: &dyn Array) -> PyResult<Vec<Bound<'py, PyAny>>> {
    match array.data_type() {
        DataType::Int64 => {
            let numbers = array.as_primitive::<Int64Type>();
            each(py, array, |index| numbers.value(index).into_bound_py_any(py))
        }
        DataType::Float64 => {
            let numbers = array.as_primitive::<Float64Type>();
            each(py, array, |index| numbers.value(index).into_bound_py_any(py))
        }
        DataType::Boolean => {
            each(py, array, |index| array.as_boolean().value(index).into_bound_py_any(py))
        }
        DataType::LargeUtf8 => {
            let (texts, mut made) = (array.as_string::<i64>(), HashMap::default());
            each(py, array, |index| {
                let text = texts.value(index);
                Ok(made.entry(text).or_insert_with(|| PyString::new(py, text).into_any()).clone())
            })
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            let (items, offsets) = (values(py, lists.values())?, lists.value_offsets());
            each(py, array, |index| {
                let own = &items[offsets[index] as usize..offsets[index + 1] as usize];
                Ok(PyList::new(py, own)?.into_any())
            })
        }
        DataType::Struct(fields) => {
            let names = Vec::from_iter(fields.iter().map(|field| PyString::new(py, field.name())));
            let columns = array.as_struct().columns().iter().map(|column| values(py, column));
            let columns = columns.collect::<PyResult<Vec<_>>>()?;
            each(py, array, |index| {
                let object = PyDict::new(py);
                for (name, column) in names.iter().zip(&columns) {
                    object.set_item(name, &column[index])?;
                }
                Ok(object.into_any())
            })
        }
        other => Err(PyTypeError::new_err(format!("no plain form for {other}"))),
    }
}

/// The `value` at each index of `array`, or `None` for a null.
fn each<'py>(
    py: Python<'py>,
    array: &dyn Array,
    mut value: impl FnMut(usize) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    const BETWEEN_SIGNALS: usize = 1024;
    let (nulls, mut made) = (array.nulls(), Vec::with_capacity(array.len()));
    for index in 0..array.len() {
        if index.is_multiple_of(BETWEEN_SIGNALS) {
            py.check_signals()?;
        }
        let is_null = nulls.is_some_and(|nulls| nulls.is_null(index));
        made.push(if is_null { py.None().into_bound(py) } else { value(index)? });
    }
    Ok(made)
}

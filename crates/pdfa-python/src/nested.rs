//! JSON values as an Arrow array, whose type follows from their schema and so holds for no rows too.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, LargeListArray, LargeStringArray, StructArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, Field};
use serde_json::Value;

/// An object becomes a struct, also if it is a map: its keys are then those that occur.
pub(crate) fn array(schema: &Value, values: &[&Value]) -> Result<ArrayRef, ArrowError> {
    let nulls = || Some(NullBuffer::from_iter(values.iter().map(|value| !value.is_null())));
    let each = || values.iter().copied();
    // An optional value has its own type first, and then null.
    let schema = schema.get("anyOf").map_or(schema, |choices| &choices[0]);
    let kind = schema["type"].as_str().or(schema["type"][0].as_str());
    Ok(match kind {
        Some("number") => Arc::new(Float64Array::from_iter(each().map(Value::as_f64))),
        Some("integer") => Arc::new(Int64Array::from_iter(each().map(Value::as_i64))),
        Some("boolean") => Arc::new(BooleanArray::from_iter(each().map(Value::as_bool))),
        Some("array") => {
            let lists = || each().map(|value| value.as_array().map_or(&[][..], Vec::as_slice));
            let items = array(&schema["items"], &Vec::from_iter(lists().flatten()))?;
            let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
            let offsets = OffsetBuffer::from_lengths(lists().map(<[Value]>::len));
            Arc::new(LargeListArray::try_new(field, offsets, items, nulls())?)
        }
        Some("object") => {
            let (mut fields, mut arrays) = (Vec::new(), Vec::new());
            for key in keys(schema, values) {
                let inner =
                    schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
                let array = array(inner, &Vec::from_iter(each().map(|value| &value[key])))?;
                fields.push(Field::new(key, array.data_type().clone(), true));
                arrays.push(array);
            }
            Arc::new(StructArray::try_new_with_length(
                fields.into(),
                arrays,
                nulls(),
                values.len(),
            )?)
        }
        _ => Arc::new(LargeStringArray::from_iter(each().map(Value::as_str))),
    })
}

fn keys<'a>(schema: &'a Value, values: &[&'a Value]) -> std::collections::BTreeSet<&'a str> {
    let objects = [&schema["properties"]].into_iter().chain(values.iter().copied());
    objects
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys().map(String::as_str))
        .collect()
}

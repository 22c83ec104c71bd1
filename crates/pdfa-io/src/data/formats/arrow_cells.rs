//! Arrow arrays as the cells of a table.

use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::types::{self, ArrowPrimitiveType};
use arrow_array::{Array, ArrayRef, ListLikeArray, RecordBatch, downcast_integer};
use arrow_schema::{DataType, Fields, TimeUnit};
use jiff::SignedDuration;

use crate::data::number::write_float;
use crate::data::time::{DAY, Stamp};

/// Deeper structs are not taken apart, which bounds the recursion.
const DEEPEST: usize = 32;

/// Appends the text of the value at an index. A null has none.
pub(super) type Texts = Box<dyn Fn(usize, &mut Vec<u8>) + Send>;

/// The time at an index, unless it is null.
pub(super) type Instants = Box<dyn Fn(usize) -> Option<Stamp> + Send>;

/// A column, or a field of a struct within one.
#[derive(Clone)]
pub(super) struct Leaf {
    /// The names on the way to it, with dots between them.
    pub(super) name: String,
    /// Its column, and then its position in each struct.
    pub(super) path: Vec<usize>,
}

pub(super) fn leaves(fields: &Fields) -> Vec<Leaf> {
    fn add(fields: &Fields, parent: &Leaf, leaves: &mut Vec<Leaf>) {
        for (index, field) in fields.iter().enumerate() {
            let dot = if parent.path.is_empty() { "" } else { "." };
            let name = format!("{}{dot}{}", parent.name, field.name());
            let leaf = Leaf { name, path: [&parent.path[..], &[index]].concat() };
            match field.data_type() {
                DataType::Struct(inner) if leaf.path.len() < DEEPEST => add(inner, &leaf, leaves),
                _ => leaves.push(leaf),
            }
        }
    }
    let mut leaves = Vec::new();
    add(fields, &Leaf { name: String::new(), path: Vec::new() }, &mut leaves);
    leaves
}

impl Leaf {
    /// Its texts in `batch`, or its type if that has none.
    pub(super) fn texts(&self, batch: &RecordBatch) -> Result<Texts, DataType> {
        let mut parents = vec![batch.column(self.path[0])];
        for &index in &self.path[1..] {
            parents.push(parents[parents.len() - 1].as_struct().column(index));
        }
        let array = parents.pop().unwrap_or(batch.column(self.path[0]));
        let texts = texts(array).ok_or_else(|| array.data_type().clone())?;
        Ok(parents.into_iter().fold(texts, |texts, parent| unless_null(parent, texts)))
    }

    /// Its times in `batch`, if it is a column of dates or timestamps.
    pub(super) fn instants(&self, batch: &RecordBatch) -> Option<Instants> {
        instants(batch.column(self.path[0]))
    }
}

fn texts(array: &ArrayRef) -> Option<Texts> {
    macro_rules! each {
        ($typed:expr, |$value:ident, $out:ident| $write:expr) => {{
            let typed = $typed.clone();
            Box::new(move |index: usize, $out: &mut Vec<u8>| {
                let $value = typed.value(index);
                let _ = $write;
            }) as Texts
        }};
    }
    macro_rules! integers {
        ($kind:ty) => {
            each!(array.as_primitive::<$kind>(), |value, out| {
                out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
            })
        };
    }
    macro_rules! decimals {
        ($kind:ty) => {{
            let typed = array.as_primitive::<$kind>().clone();
            Box::new(move |index, out: &mut Vec<u8>| {
                out.extend(typed.value_as_string(index).bytes())
            })
        }};
    }
    let texts: Texts = downcast_integer! {
        array.data_type() => (integers),
        DataType::Null => Box::new(|_, _| {}),
        DataType::Boolean => each!(array.as_boolean(), |value, out| write!(out, "{value}")),
        DataType::Utf8 => each!(array.as_string::<i32>(), |value, out| out.write(value.as_bytes())),
        DataType::LargeUtf8 => each!(array.as_string::<i64>(), |value, out| out.write(value.as_bytes())),
        DataType::Utf8View => each!(array.as_string_view(), |value, out| out.write(value.as_bytes())),
        DataType::Binary => each!(array.as_binary::<i32>(), |value, out| out.write(value)),
        DataType::LargeBinary => each!(array.as_binary::<i64>(), |value, out| out.write(value)),
        DataType::BinaryView => each!(array.as_binary_view(), |value, out| out.write(value)),
        DataType::FixedSizeBinary(_) => each!(array.as_fixed_size_binary(), |value, out| write_hex(value, out)),
        DataType::Float32 => each!(array.as_primitive::<types::Float32Type>(), |value, out| {
            // By way of its text, so that 0.1 does not become 0.10000000149.
            write_float(value.to_string().parse().unwrap_or(f64::NAN), 2f64.powi(24), out)
        }),
        DataType::Float64 => each!(array.as_primitive::<types::Float64Type>(), |value, out| {
            write_float(value, 2f64.powi(53), out)
        }),
        DataType::Decimal32(..) => decimals!(types::Decimal32Type),
        DataType::Decimal64(..) => decimals!(types::Decimal64Type),
        DataType::Decimal128(..) => decimals!(types::Decimal128Type),
        DataType::Date32 | DataType::Date64 | DataType::Timestamp(..) => {
            let instants = instants(array)?;
            Box::new(move |index, out| instants(index).into_iter().for_each(|own| write_instant(own, out)))
        }
        DataType::Time32(_) | DataType::Time64(_) | DataType::Duration(_) => {
            let (lengths, is_clock) = (lengths(array)?, !matches!(array.data_type(), DataType::Duration(_)));
            Box::new(move |index, out| {
                let _ = match is_clock {
                    true => write!(out, "{}", jiff::civil::Time::MIN.wrapping_add(lengths(index))),
                    false => write!(out, "{:.9}", lengths(index).as_secs_f64()),
                };
            })
        }
        DataType::Dictionary(..) if array.as_any_dictionary().values().is_empty() => Box::new(|_, _| {}),
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let (keys, values) = (dictionary.normalized_keys(), texts(dictionary.values())?);
            Box::new(move |index, out| values(keys[index], out))
        }
        DataType::List(_) => lists(array.as_list::<i32>().clone())?,
        DataType::LargeList(_) => lists(array.as_list::<i64>().clone())?,
        DataType::ListView(_) => lists(array.as_list_view::<i32>().clone())?,
        DataType::LargeListView(_) => lists(array.as_list_view::<i64>().clone())?,
        DataType::FixedSizeList(..) => lists(array.as_fixed_size_list().clone())?,
        _ => return None,
    };
    Some(unless_null(array, texts))
}

fn unless_null(array: &ArrayRef, texts: Texts) -> Texts {
    match array.nulls().filter(|nulls| nulls.null_count() > 0).cloned() {
        Some(nulls) => Box::new(move |index, out| {
            if nulls.is_valid(index) {
                texts(index, out);
            }
        }),
        None => texts,
    }
}

/// Each list as a JSON array.
fn lists(array: impl ListLikeArray + 'static) -> Option<Texts> {
    let values = Some(array.values()).filter(|values| !values.data_type().is_nested())?;
    let (items, nulls) = (texts(values)?, values.logical_nulls());
    Some(Box::new(move |index, out| {
        out.push(b'[');
        for (position, item) in array.element_range(index).enumerate() {
            out.extend((position > 0).then_some(b','));
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(item)) {
                out.extend_from_slice(b"null");
                continue;
            }
            out.push(b'"');
            let start = out.len();
            items(item, out);
            if out[start..].iter().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
                let plain = out.split_off(start - 1);
                let _ = serde_json::to_writer(&mut *out, &String::from_utf8_lossy(&plain[1..]));
            } else {
                out.push(b'"');
            }
        }
        out.push(b']');
    }))
}

fn instants(array: &ArrayRef) -> Option<Instants> {
    let has_offset = match array.data_type() {
        DataType::Timestamp(_, zone) => zone.is_some(),
        DataType::Date32 | DataType::Date64 => false,
        _ => return None,
    };
    let (lengths, nulls) = (lengths(array)?, array.nulls().cloned());
    Some(Box::new(move |index| {
        let is_valid = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(index));
        is_valid.then(|| Stamp::of(lengths(index), has_offset))
    }))
}

type Lengths = Box<dyn Fn(usize) -> SignedDuration + Send>;

/// The values of a temporal array, from 1970 or from midnight.
fn lengths(array: &ArrayRef) -> Option<Lengths> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    fn of<T: ArrowPrimitiveType<Native: Into<i64>>>(
        array: &ArrayRef,
        length: impl Fn(i64) -> SignedDuration + Send + 'static,
    ) -> Lengths {
        let values = array.as_primitive::<T>().values().clone();
        Box::new(move |index| length(values[index].into()))
    }
    let (seconds, millis) = (SignedDuration::from_secs, SignedDuration::from_millis);
    let (micros, nanos) = (SignedDuration::from_micros, SignedDuration::from_nanos);
    Some(match array.data_type() {
        DataType::Date32 => of::<types::Date32Type>(array, move |days| seconds(days * DAY)),
        DataType::Date64 => of::<types::Date64Type>(array, millis),
        DataType::Timestamp(Second, _) => of::<types::TimestampSecondType>(array, seconds),
        DataType::Timestamp(Millisecond, _) => of::<types::TimestampMillisecondType>(array, millis),
        DataType::Timestamp(Microsecond, _) => of::<types::TimestampMicrosecondType>(array, micros),
        DataType::Timestamp(Nanosecond, _) => of::<types::TimestampNanosecondType>(array, nanos),
        DataType::Time32(Second) => of::<types::Time32SecondType>(array, seconds),
        DataType::Time32(Millisecond) => of::<types::Time32MillisecondType>(array, millis),
        DataType::Time64(Microsecond) => of::<types::Time64MicrosecondType>(array, micros),
        DataType::Time64(Nanosecond) => of::<types::Time64NanosecondType>(array, nanos),
        DataType::Duration(Second) => of::<types::DurationSecondType>(array, seconds),
        DataType::Duration(Millisecond) => of::<types::DurationMillisecondType>(array, millis),
        DataType::Duration(Microsecond) => of::<types::DurationMicrosecondType>(array, micros),
        DataType::Duration(Nanosecond) => of::<types::DurationNanosecondType>(array, nanos),
        _ => return None,
    })
}

fn write_instant(stamp: Stamp, out: &mut Vec<u8>) {
    let _ = match jiff::Timestamp::new(stamp.seconds, stamp.nanoseconds as i32) {
        Ok(instant) if stamp.has_offset => write!(out, "{instant}"),
        Ok(instant) => write!(out, "{}", jiff::tz::Offset::UTC.to_datetime(instant)),
        Err(_) => write!(out, "{} seconds from 1970", stamp.seconds),
    };
}

/// Sixteen bytes are written as the UUID that they nearly always are.
fn write_hex(bytes: &[u8], out: &mut Vec<u8>) {
    for (index, byte) in bytes.iter().enumerate() {
        let dash = if bytes.len() == 16 && matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" };
        let _ = write!(out, "{dash}{byte:02x}");
    }
}

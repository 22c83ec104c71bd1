//! Arrow arrays as the cells of a table.

use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::types;
use arrow_array::{Array, ArrayRef, ListLikeArray, RecordBatch, downcast_integer};
use arrow_schema::{DataType, Fields, TimeUnit};
use jiff::SignedDuration;

use crate::data::number::write_float;
use crate::data::time::{DAY, Stamp};

/// Deeper structs are not taken apart, which bounds the recursion.
const DEEPEST: usize = 32;

/// Appends the text of the value at an index. A null has none.
pub(super) type Texts = Box<dyn Fn(usize, &mut Vec<u8>) + Send>;

/// The values of a temporal array, from 1970 or from midnight.
pub(super) struct Ticks {
    array: ArrayRef,
    values: Vec<i64>,
    unit: TimeUnit,
    has_offset: bool,
}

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

    pub(super) fn is_null(&self, batch: &RecordBatch, index: usize) -> bool {
        let inner = |array: &'_ ArrayRef, &field: &usize| array.as_struct().column(field).clone();
        let fields = self.path[1..].iter();
        let array =
            fields.fold(batch.column(self.path[0]).clone(), |own, field| inner(&own, field));
        array.slice(index, 1).logical_null_count() > 0
    }

    /// Its times in `batch`, if it is a column of dates or timestamps.
    pub(super) fn instants(&self, batch: &RecordBatch) -> Option<Ticks> {
        let array = batch.column(self.path[0]);
        is_instant(array.data_type()).then(|| Ticks::of(array))?
    }

    /// Its cells in `batch` with no copy, if it is a column of text with no nulls.
    pub(super) fn strings<'a>(&self, batch: &'a RecordBatch) -> Option<Vec<&'a [u8]>> {
        let array = Some(batch.column(self.path[0])).filter(|array| array.null_count() == 0)?;
        match array.as_any_dictionary_opt() {
            Some(own) if own.values().is_empty() || own.values().null_count() > 0 => None,
            Some(own) => strings(own.values(), own.normalized_keys().into_iter()),
            None => strings(array, 0..array.len()),
        }
    }
}

fn strings(array: &ArrayRef, indices: impl Iterator<Item = usize>) -> Option<Vec<&[u8]>> {
    macro_rules! of {
        ($typed:expr) => {{
            let typed = $typed;
            Some(indices.map(|index| typed.value(index).as_bytes()).collect())
        }};
    }
    match array.data_type() {
        DataType::Utf8 => of!(array.as_string::<i32>()),
        DataType::LargeUtf8 => of!(array.as_string::<i64>()),
        DataType::Utf8View => of!(array.as_string_view()),
        _ => None,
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
        kind if is_instant(kind) => {
            let ticks = Ticks::of(array)?;
            Box::new(move |index, out| write_instant(ticks.stamp(index), out))
        }
        DataType::Time32(_) | DataType::Time64(_) | DataType::Duration(_) => {
            let (ticks, is_clock) = (Ticks::of(array)?, !matches!(array.data_type(), DataType::Duration(_)));
            Box::new(move |index, out| {
                let stamp = ticks.stamp(index);
                let length = SignedDuration::new(stamp.seconds, stamp.nanoseconds as i32);
                let _ = match is_clock {
                    true => write!(out, "{}", jiff::civil::Time::MIN.wrapping_add(length)),
                    false => write!(out, "{:.9}", length.as_secs_f64()),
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

fn is_instant(kind: &DataType) -> bool {
    matches!(kind, DataType::Date32 | DataType::Date64 | DataType::Timestamp(..))
}

impl Ticks {
    fn of(array: &ArrayRef) -> Option<Self> {
        let data = array.to_data();
        let narrow = |scale: i64| {
            data.buffer::<i32>(0)[..data.len()].iter().map(|&own| scale * i64::from(own)).collect()
        };
        let wide = || data.buffer::<i64>(0)[..data.len()].to_vec();
        let (values, unit) = match *array.data_type() {
            DataType::Date32 => (narrow(DAY), TimeUnit::Second),
            DataType::Time32(unit) => (narrow(1), unit),
            DataType::Date64 => (wide(), TimeUnit::Millisecond),
            DataType::Timestamp(unit, _) | DataType::Time64(unit) | DataType::Duration(unit) => {
                (wide(), unit)
            }
            _ => return None,
        };
        let has_offset = matches!(array.data_type(), DataType::Timestamp(_, Some(_)));
        Some(Self { array: array.clone(), values, unit, has_offset })
    }

    pub(super) fn has_nulls(&self) -> bool {
        self.array.null_count() > 0
    }

    pub(super) fn instant(&self, index: usize) -> Option<Stamp> {
        self.array.is_valid(index).then(|| self.stamp(index))
    }

    #[inline(always)]
    pub(super) fn stamp(&self, index: usize) -> Stamp {
        let ticks = self.values[index];
        // Each arm divides by a constant, which is many times quicker.
        let split = |per_second: i64| {
            let rest = ticks.rem_euclid(per_second) * (1_000_000_000 / per_second);
            (ticks.div_euclid(per_second), rest as u32)
        };
        let (seconds, nanoseconds) = match self.unit {
            TimeUnit::Second => split(1),
            TimeUnit::Millisecond => split(1_000),
            TimeUnit::Microsecond => split(1_000_000),
            TimeUnit::Nanosecond => split(1_000_000_000),
        };
        Stamp { seconds, nanoseconds, has_offset: self.has_offset, ..Stamp::default() }
    }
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

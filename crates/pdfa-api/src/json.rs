//! Results as JSON. Plain `serde_json` would turn an infinite divergence into `null`.

use std::fmt::Display;

use serde::{Serialize, Serializer};
use serde_value::Value;

use crate::text::plain_zero;

/// A result as the binary prints it: on one line, with sorted keys, no negative zero, and `"inf"` or
/// `"-inf"` where JSON has no number.
///
/// ```
/// assert_eq!(pdfa_api::json::to_string(&[-0.0, f64::INFINITY]), r#"[0.0,"inf"]"#);
/// ```
///
/// # Panics
///
/// If `result` fails to serialise, which none of this crate's does.
pub fn to_string(result: &impl Serialize) -> String {
    let value = serde_value::to_value(result).expect("a result serialises");
    serde_json::to_string(&Plain(&value)).expect("a result's keys are text")
}

struct Plain<'a>(&'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::F64(number) if number.is_finite() => plain_zero(*number).serialize(serializer),
            Value::F64(number) => serializer.collect_str(number),
            Value::Option(Some(inner)) | Value::Newtype(inner) => {
                Plain(inner).serialize(serializer)
            }
            Value::Seq(items) => serializer.collect_seq(items.iter().map(Plain)),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, Plain(value))))
            }
            other => other.serialize(serializer),
        }
    }
}

/// Serialises a count as a decimal string, since it may be far past 2^53.
pub(crate) fn decimal<S: Serializer>(count: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(count)
}

/// [`decimal`], if there is one.
pub(crate) fn optional_decimal<S: Serializer>(
    count: &Option<impl Display>,
    to: S,
) -> Result<S::Ok, S::Error> {
    count.as_ref().map(ToString::to_string).serialize(to)
}

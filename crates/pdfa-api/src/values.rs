//! Values of options as people type them. Every front end accepts the same spellings.

use std::fmt::Display;

use pdfa_core::counts::{Count, ceiling};
pub use pdfa_io::parse_duration;
use pdfa_io::{DateOrder, Encoding, Format, Limit};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// An amount of memory, such as `512M`.
pub fn parse_bytes(text: &str) -> Result<usize, &'static str> {
    parse_size(text).map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// A number of sequences, such as `5000` or `1e20`.
pub fn parse_count(text: &str) -> Result<Count, &'static str> {
    let float = || text.parse().ok().filter(|value: &f64| value.fract() == 0.0).and_then(ceiling);
    (text.parse().ok().or_else(float).filter(|&count| count > 0))
        .ok_or("expected a whole number from 1 to 1e69, such as 5000 or 1e20")
}

/// The names that [`parse_format`] knows.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    Format::ALL.iter().map(|format| format.name()).chain(["tsv"])
}

/// A data format.
pub fn parse_format(text: &str) -> Result<Format, String> {
    let name = if text == "tsv" { "csv" } else { text };
    (Format::ALL.iter().copied().find(|format| format.name() == name))
        .ok_or_else(|| format!("the formats are {}", Vec::from_iter(format_names()).join(", ")))
}

/// A text encoding, such as `windows-1252`.
pub fn parse_encoding(text: &str) -> Result<Encoding, pdfa_io::Error> {
    text.parse()
}

/// `dmy`, `mdy` or `ymd`.
pub fn parse_date_order(text: &str) -> Result<DateOrder, &'static str> {
    match text {
        "dmy" => Ok(DateOrder::DayFirst),
        "mdy" => Ok(DateOrder::MonthFirst),
        "ymd" => Ok(DateOrder::YearFirst),
        _ => Err("expected dmy, mdy or ymd"),
    }
}

/// The character between a table's fields, or `tab`.
pub fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, or `tab`"),
    }
}

/// A limit and its new value, as in `line=2G`.
pub fn parse_limit(text: &str) -> Result<(Limit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, as in line=2G")?;
    let limits = || Limit::ALL.iter().copied();
    let limit = (limits().find(|limit| limit.name() == name)).ok_or_else(|| {
        format!("the limits are {}", Vec::from_iter(limits().map(Limit::name)).join(", "))
    })?;
    Ok((limit, parse_size(value)?))
}

/// A whole number, perhaps with a binary unit.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = text[digits.len()..].to_ascii_uppercase();
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let size = digits.trim().parse().ok().zip(power);
    size.map(|(number, power)| u64::saturating_mul(number, 1 << (10 * power)))
        .ok_or("expected a whole number, then K, M, G or T")
}

/// Deserialises text or a number through one of the parsers above.
pub(crate) fn parsed<'de, D: Deserializer<'de>, T, E: Display>(
    from: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T, D::Error> {
    parse(&as_typed(Value::deserialize(from)?)?).map_err(D::Error::custom)
}

/// Like [`parsed`], for one value, a list of them, or a map whose entries are `KEY=VALUE`. A list
/// in a map gives an entry for each of its values.
pub(crate) fn each_parsed<'de, D: Deserializer<'de>, T, E: Display>(
    from: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, D::Error> {
    let texts: Result<Vec<String>, D::Error> = match Value::deserialize(from)? {
        Value::Array(values) => values.into_iter().map(as_typed).collect(),
        Value::Object(entries) => (entries.into_iter())
            .flat_map(|(key, value)| {
                let values = match value {
                    Value::Array(values) if !values.is_empty() => values,
                    other => vec![other],
                };
                values.into_iter().map(move |value| {
                    let text = value
                        .as_bool()
                        .map_or_else(|| as_typed(value), |flag| Ok(flag.to_string()));
                    text.map(|text| format!("{key}={text}"))
                })
            })
            .collect(),
        value => Ok(vec![as_typed(value)?]),
    };
    texts?.iter().map(|text| parse(text).map_err(D::Error::custom)).collect()
}

fn as_typed<E: serde::de::Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.as_u64().map_or_else(
            || number.as_f64().unwrap_or_default().to_string(),
            |whole| whole.to_string(),
        )),
        other => Err(E::custom(format_args!("expected text or a number, not {other}"))),
    }
}

/// For `deserialize_with`: one text or several.
pub(crate) fn texts<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    each_parsed(from, str::parse::<String>)
}

/// For `deserialize_with`: [`parse_bytes`].
pub(crate) fn bytes<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    parsed(from, parse_bytes)
}

/// For `deserialize_with`: [`parse_count`].
pub(crate) fn count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Count>, D::Error> {
    parsed(from, parse_count).map(Some)
}

/// For `schemars(with)`: what [`parsed`] accepts for a size.
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "it only describes")]
pub(crate) enum NumberOrText {
    Number(f64),
    Text(String),
}

/// For `schemars(with)`: what [`texts`] accepts.
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "it only describes")]
pub(crate) enum Texts {
    One(String),
    Several(Vec<String>),
}

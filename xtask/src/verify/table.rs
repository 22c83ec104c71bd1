//! Results as a table for people, or as JSON.

use serde_json::{Map, Value};

use super::Claim;

pub(super) struct Table {
    /// Its key in JSON, and its marker in the docs.
    pub(super) name: &'static str,
    pub(super) caption: &'static str,
    pub(super) columns: Vec<&'static str>,
    pub(super) rows: Vec<Vec<Value>>,
}

impl Table {
    pub(super) fn of_claims(claims: &[Claim]) -> anyhow::Result<Self> {
        let row = |claim: &Claim| {
            Ok(vec![
                claim.claim.as_str().into(),
                claim.source.as_str().into(),
                claim.cases.into(),
                number(claim.worst_margin),
                serde_json::to_value(claim.verdict)?,
            ])
        };
        Ok(Self {
            name: "claims",
            caption: "Claims. A margin is left side over right side; a false claim or a control must be refuted.",
            columns: vec!["claim", "source", "cases", "worst_margin", "verdict"],
            rows: claims.iter().map(row).collect::<anyhow::Result<_>>()?,
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let object = |row: &Vec<Value>| {
            let keys = self.columns.iter().map(|&column| column.to_owned());
            Value::Object(keys.zip(row.iter().cloned()).collect::<Map<_, _>>())
        };
        self.rows.iter().map(object).collect()
    }

    /// Aligned, so that it also reads well in a terminal.
    pub(super) fn to_markdown(&self) -> String {
        let header = self.columns.iter().map(|column| column.replace('_', " ")).collect();
        let mut rows: Vec<Vec<String>> = vec![header];
        rows.extend(self.rows.iter().map(|row| row.iter().map(cell).collect()));
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
            .collect();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let line = |row: &Vec<String>| {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(c, &width)| format!("{c:width$}")).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        rows.iter().map(line).collect()
    }
}

/// JSON has no number for an infinite value or NaN.
pub(super) fn number(value: f64) -> Value {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

/// The middle one of some values, or the upper of the two.
pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.replace('|', "\\|"),
        (_, Some(0.0)) => "0".to_owned(),
        (_, Some(x)) if value.is_f64() && (0.01..10.0).contains(&x) => format!("{x:.4}"),
        (_, Some(x)) if value.is_f64() => format!("{x:.1e}"),
        (Value::Null, _) => "-".to_owned(),
        _ => value.to_string(),
    }
}

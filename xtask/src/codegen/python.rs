//! The Python package's keywords, with their types and docs, from the library's structs of options.

use std::fmt::Write;

use pdfa_api as api;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::{COMMAND, Generated};

/// The keywords of one or more functions.
struct Group {
    name: &'static str,
    /// `Read` if they take data, and otherwise `Call`.
    base: &'static str,
    fields: Map<String, Value>,
}

fn groups() -> Vec<Group> {
    let mut sample = group::<api::SampleOptions>("Sample", "Call");
    // It is positional.
    sample.fields.remove("number");
    let mut bounds = group::<api::BoundsOptions>("Bounds", "Call");
    // It has no default, and only two of its values.
    bounds.fields.remove("algorithm");
    vec![
        group::<api::DataOptions>("Read", "Call"),
        group::<api::LearnOptions>("Learn", "Read"),
        group::<api::FitOptions>("Fit", "Read"),
        group::<api::PredictOptions>("Predict", "Read"),
        group::<api::DetectOptions>("Detect", "Read"),
        group::<api::FollowOptions>("Follow", "Read"),
        group::<api::OutliersOptions>("Outliers", "Read"),
        group::<api::DriftOptions>("Drift", "Read"),
        group::<api::CompareOptions>("Compare", "Read"),
        group::<api::CertifyOptions>("Certify", "Read"),
        sample,
        group::<api::InfoOptions>("Info", "Call"),
        group::<api::DistanceOptions>("Distance", "Call"),
        group::<api::DiffOptions>("Diff", "Call"),
        bounds,
        group::<api::PictureOptions>("Chart", "Call"),
        group::<api::ConvertOptions>("Convert", "Call"),
    ]
}

const PREAMBLE: &str = r#"# fmt: off
"""Each keyword's type, default and description."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from datetime import timedelta

KEYWORDS: dict[str, list[tuple[str, Any, str]]] = {}


class Call(TypedDict, total=False):
    progress: bool | Callable[[str], object] | None


KEYWORDS["Call"] = [
    ("progress", None, "Whether to show progress, or a function to tell of each stage. If left out, long work shows it in a terminal or notebook."),
]
"#;

pub(super) fn generate() -> Generated {
    let mut text = format!("# Written by `{COMMAND}` from the options in pdfa-api.\n{PREAMBLE}");
    for Group { name, base, fields } in groups() {
        let _ = writeln!(text, "\n\nclass {name}({base}, total=False):");
        for (key, schema) in &fields {
            let _ = writeln!(text, "    {key}: {}", annotation(key, schema));
        }
        let _ = writeln!(text, "\n\nKEYWORDS[\"{name}\"] = [");
        for (key, schema) in &fields {
            let _ = writeln!(text, "    (\"{key}\", {}, {}),", default(schema), about(schema));
        }
        let _ = writeln!(text, "    *KEYWORDS[\"{base}\"],\n]");
    }
    Generated::new("crates/pdfa-python/python/pdfa/_options.py", text)
}

fn group<T: JsonSchema>(name: &'static str, base: &'static str) -> Group {
    let inlined = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = inlined.into_generator().into_root_schema_for::<T>().to_value();
    Group { name, base, fields: schema["properties"].as_object().cloned().unwrap_or_default() }
}

fn annotation(key: &str, schema: &Value) -> String {
    let mut kinds = types(schema);
    let words = choices(schema);
    kinds.extend((!words.is_empty()).then(|| format!("Literal[{}]", words.join(", "))));
    // What the package turns into the text that the library parses.
    kinds.extend(match key {
        "where" | "limit" => Some("Mapping[str, object]".to_owned()),
        "gap" | "idle" => Some("timedelta".to_owned()),
        _ => None,
    });
    kinds.push("None".to_owned());
    kinds.join(" | ")
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten()
}

/// The Python types that `schema` allows, besides fixed words and `None`.
fn types(schema: &Value) -> Vec<String> {
    let names = schema["type"].as_array().map_or(vec![&schema["type"]], Vec::from_iter);
    let own = names.into_iter().filter_map(|name| match name.as_str()? {
        "string" if choices(schema).is_empty() => Some("str".to_owned()),
        "integer" => Some("int".to_owned()),
        "number" => Some("float".to_owned()),
        "boolean" => Some("bool".to_owned()),
        "array" => Some(format!("Sequence[{}]", types(&schema["items"]).join(" | "))),
        _ => None,
    });
    own.chain(alternatives(schema).flat_map(types)).collect()
}

/// The fixed words that `schema` allows, quoted.
fn choices(schema: &Value) -> Vec<String> {
    let listed = schema["enum"].as_array().into_iter().flatten().chain(schema.get("const"));
    let own = listed.filter(|word| word.is_string()).map(Value::to_string);
    own.chain(alternatives(schema).flat_map(choices)).collect()
}

fn default(schema: &Value) -> String {
    match &schema["default"] {
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        value @ (Value::Number(_) | Value::String(_)) => value.to_string(),
        _ => "None".to_owned(),
    }
}

fn about(schema: &Value) -> Value {
    let mut text = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
    let words = choices(schema);
    if !words.is_empty() {
        text += &format!(" One of {}.", words.join(", "));
    }
    text.into()
}

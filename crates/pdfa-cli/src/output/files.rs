//! Opens the files that commands write, refusing a name or an old file of another kind.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::Context;
use pdfa_io::{Model, ModelFormat, OutputFile};
use pdfa_report::{Document, PictureFormat, RECOGNISED_BYTES};

use super::UsageError;

/// The formats that `sample` writes.
const SAMPLES: [&str; 3] = ["txt", "jsonl", "ndjson"];
/// Data, in no particular format.
const ANY_DATA: [&str; 2] = ["log", "dat"];
const OTHER_DATA: [&str; 17] = [
    "csv",
    "tsv",
    "tab",
    "psv",
    "xes",
    "mxml",
    "xml",
    "xlsx",
    "xls",
    "ods",
    "parquet",
    "arrow",
    "yaml",
    "yml",
    "abbadingo",
    "abd",
    "pautomac",
];
const PAGES: [&str; 2] = ["html", "htm"];
const DOCUMENTS: [&str; 5] = ["pdf", "png", "jpg", "jpeg", "gif"];

/// What an extension promises.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Model,
    /// A form of a model that cannot be loaded again.
    Export,
    Data,
    Page,
    Document,
}

/// A file for a model that can be loaded again.
pub(crate) fn model_file(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<OutputFile> {
    let output = OutputFile::create_apart_from(path, inputs)?;
    match Kind::of(&output) {
        Some(Kind::Model) | None => {
            unless_foreign(ModelFormat::of(path).unwrap_or(ModelFormat::Json), output)
        }
        Some(kind) => refuse(
            path,
            kind.objection(),
            "give the model a name that ends in .json or .pdfa; `pdfa convert` then exports it, \
             and `pdfa report` makes a page",
        ),
    }
}

/// A file for `model` in another format.
pub(crate) fn converted_file(
    path: &Path,
    format: ModelFormat,
    model: &Path,
) -> anyhow::Result<OutputFile> {
    unless_foreign(format, OutputFile::create_apart_from(path, [model])?)
}

/// A file for a picture of `model`.
pub(crate) fn picture_file(
    path: &Path,
    format: PictureFormat,
    model: &Path,
) -> anyhow::Result<OutputFile> {
    let output = OutputFile::create_apart_from(path, [model])?;
    let named = output.extension().and_then(|name| PictureFormat::from_extension(&name));
    if output.replaces_contents()
        && named != Some(format)
        && !holds(path, Document::Picture(format))
    {
        let objection = "this file exists and is not an earlier export in this format";
        return refuse(path, objection, "choose another name, or remove the file first");
    }
    Ok(output)
}

/// Writes and commits a page or a picture.
pub(crate) fn write_text(text: &str, mut output: OutputFile) -> anyhow::Result<()> {
    let failure = format!("cannot write {}", output.path().display());
    output.write_all(text.as_bytes()).context(failure)?;
    Ok(output.commit()?)
}

/// Like [`model_file`], in a format that also keeps a calibration.
pub(crate) fn calibrated_model_file(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<OutputFile> {
    let output = model_file(path, inputs)?;
    if ModelFormat::of(path).is_none_or(ModelFormat::keeps_metadata) {
        return Ok(output);
    }
    refuse(path, "this format cannot hold a calibration", "end the name in .json or .pdfa")
}

/// A file for an HTML page.
pub(crate) fn page_file(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<OutputFile> {
    let output = OutputFile::create_apart_from(path, inputs)?;
    start_workers();
    let remedy = "give the page a name that ends in .html";
    match Kind::of(&output) {
        Some(Kind::Page) | None if holds_model(&output) => {
            refuse(path, "this file holds a model", "give the page another name")
        }
        Some(Kind::Page) => Ok(output),
        Some(kind) => refuse(
            path,
            kind.objection(),
            &format!("{remedy}; for a picture alone, use `pdfa convert MODEL -o OUT.svg`"),
        ),
        None if output.replaces_contents() && !holds(path, Document::Page) => {
            refuse(path, "this file exists and is not a page", remedy)
        }
        None => Ok(output),
    }
}

/// A file for sequences drawn from `model`.
pub(crate) fn data_file(path: &Path, model: &Path) -> anyhow::Result<OutputFile> {
    let output = OutputFile::create_apart_from(path, [model])?;
    let remedy = "give the sequences a name that ends in .txt or .jsonl";
    let extension = output.extension().unwrap_or_default();
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_own = SAMPLES.contains(&&*extension);
    let is_counted =
        [".pautomac.", ".spice.", ".abbadingo."].iter().any(|mark| name.contains(mark));
    match Kind::of(&output) {
        _ if OTHER_DATA.contains(&&*extension) || is_counted && !is_own => {
            refuse(path, "`sample` does not write this format", remedy)
        }
        Some(Kind::Data) | None if holds_model(&output) => {
            refuse(path, "this file holds a model", "give the sequences another name")
        }
        // An earlier sample cannot be told from the user's own data.
        Some(Kind::Data) | None if !is_own && output.replaces_contents() => {
            refuse(path, "this file exists", &format!("remove it first, or {remedy}"))
        }
        Some(Kind::Data) | None => Ok(output),
        Some(kind) => refuse(path, kind.objection(), remedy),
    }
}

/// Starts rayon's threads so that they leave signals to this one, which writes the output.
pub(crate) fn start_workers() {
    pdfa_io::with_signals_held(rayon::current_num_threads);
}

impl Kind {
    fn of(output: &OutputFile) -> Option<Self> {
        let extension = output.extension()?;
        if let Some(format) = ModelFormat::from_extension(&extension) {
            return Some(if format.can_be_loaded() { Self::Model } else { Self::Export });
        }
        if PictureFormat::from_extension(&extension).is_some() {
            return Some(Self::Export);
        }
        let data = [&SAMPLES[..], &ANY_DATA, &OTHER_DATA].concat();
        [(&data[..], Self::Data), (&PAGES, Self::Page), (&DOCUMENTS, Self::Document)]
            .into_iter()
            .find_map(|(extensions, kind)| extensions.contains(&&*extension).then_some(kind))
    }

    fn objection(self) -> &'static str {
        match self {
            Self::Model => "this is a name for a model",
            Self::Export => "this is a name for an export, which pdfa cannot load",
            Self::Data => "this is a name for data",
            Self::Page => "this is a name for a page",
            Self::Document => "pdfa does not write this format",
        }
    }
}

fn unless_foreign(format: ModelFormat, output: OutputFile) -> anyhow::Result<OutputFile> {
    let Some(path) = format.foreign_file(&output) else { return Ok(output) };
    let objection = match format.can_be_loaded() {
        true => "this file exists and is not a model",
        false => "this file exists and is not an earlier export in this format",
    };
    refuse(&path, objection, "choose another name, or remove the file first")
}

fn holds_model(output: &OutputFile) -> bool {
    output.replaces_contents() && Model::load(output.path()).is_ok()
}

fn holds(path: &Path, document: Document) -> bool {
    let mut start = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(RECOGNISED_BYTES as u64).read_to_end(&mut start))
        .is_ok_and(|_| pdfa_report::recognise(&start) == Some(document))
}

fn refuse(path: &Path, objection: &str, remedy: &str) -> anyhow::Result<OutputFile> {
    Err(UsageError(format!("{}: {objection}; {remedy}", path.display())).into())
}

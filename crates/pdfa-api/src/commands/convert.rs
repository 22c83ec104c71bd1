//! `convert`.

use std::path::Path;

use pdfa_core::message::{command, option};
use pdfa_io::{ExportOptions, Limit, ModelFormat};
use pdfa_report::{Detail, PictureFormat};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{limit, limits};
use crate::error::require;
use crate::values::Texts;
use crate::{Error, Job, Model, Output, Result};

/// What [`convert`] writes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConvertOptions {
    /// The format by its extension, in place of the output's own.
    pub to: Option<String>,
    /// How much a picture shows.
    #[serde(flatten)]
    pub picture: PictureOptions,
    /// A change to the limit on an export's size, such as `model=8G`.
    #[serde(deserialize_with = "limit")]
    #[schemars(with = "Texts")]
    pub limit: Vec<(Limit, u64)>,
}

/// How much a picture shows.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PictureOptions {
    /// Leave out the edges that are used less often than this in a sequence.
    pub min_uses: f64,
    /// The most edges in a picture.
    pub max_edges: usize,
}

#[derive(Clone, Copy)]
enum Target {
    Model(ModelFormat),
    Picture(PictureFormat),
}

/// Writes a model in another format, or a picture of it.
///
/// # Errors
///
/// If no format is named, the file is refused or cannot be written, or the export is too large.
pub fn convert(
    model: &Model,
    output: impl Into<Output>,
    options: &ConvertOptions,
    job: &Job,
) -> Result<()> {
    let output = output.into();
    let target = Target::of(output.path(), options.to.as_deref())?;
    let detail = options.picture.detail()?;
    job.stage("writing")?;
    match target {
        Target::Model(format) => {
            let mut export = ExportOptions::default();
            export.limits = limits(&options.limit);
            let remark = model.export(format, output.for_export(format)?, &export)?;
            remark.into_iter().for_each(|remark| job.note(remark));
        }
        Target::Picture(format) => {
            let file = output.for_picture(format)?;
            let drawing = format.draw(&model.automaton, detail);
            job.token().check()?;
            file.commit_all(drawing.text.as_bytes())?;
            job.note(drawing.outline);
        }
    }
    let keeps_metadata = matches!(target, Target::Model(format) if format.keeps_metadata());
    if model.calibration.is_some() && !keeps_metadata {
        job.note(format_args!(
            "this format leaves out the calibration; keep a .json or .pdfa model for {}",
            command("detect")
        ));
    }
    Ok(())
}

/// A flow chart of the model's busiest edges, as SVG.
///
/// # Errors
///
/// If an option is out of range.
pub fn chart(model: &Model, options: &PictureOptions, job: &Job) -> Result<String> {
    job.stage("drawing")?;
    Ok(PictureFormat::Svg.draw(&model.automaton, options.detail()?).text)
}

impl ConvertOptions {
    /// The extension of every format.
    pub fn formats() -> impl Iterator<Item = &'static str> {
        let pictures = PictureFormat::EXTENSIONS.iter().map(|entry| entry.0);
        ModelFormat::EXTENSIONS.iter().map(|entry| entry.0).chain(pictures)
    }
}

impl Default for PictureOptions {
    fn default() -> Self {
        let Detail { min_uses, max_edges, .. } = Detail::default();
        Self { min_uses, max_edges }
    }
}

impl PictureOptions {
    fn detail(&self) -> Result<Detail> {
        require(self.min_uses >= 0.0, "min_uses", self.min_uses, "at least 0")?;
        let mut detail = Detail::default();
        (detail.min_uses, detail.max_edges) = (self.min_uses, self.max_edges);
        Ok(detail)
    }
}

impl Target {
    fn of(path: &Path, asked: Option<&str>) -> Result<Self> {
        let (formats, to) = (Vec::from_iter(ConvertOptions::formats()), option("to"));
        if let Some(asked) = asked {
            let unknown =
                || format!("{to} is {asked:?}, but must be one of {}", formats.join(", "));
            return Self::named(asked).ok_or_else(|| Error::usage(unknown()));
        }
        let is_stream = path == Path::new("-") || path.parent() == Some(Path::new("/dev"));
        let named = pdfa_io::extension(path).and_then(|extension| Self::named(&extension));
        named.or(is_stream.then_some(Self::Model(ModelFormat::Json))).ok_or_else(|| {
            let endings = formats.join(", .");
            Error::usage(format!(
                "the name {path:?} gives no format; end it in .{endings}, or pass {to}"
            ))
        })
    }

    fn named(extension: &str) -> Option<Self> {
        let picture = PictureFormat::from_extension(extension).map(Self::Picture);
        ModelFormat::from_extension(extension).map(Self::Model).or(picture)
    }
}

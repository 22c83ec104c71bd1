//! The self-contained HTML page. Its script reads the JSON that `script/types.js` describes.

mod differences;
mod findings;
mod fit;
mod html;
mod lengths;
mod passage;
mod table;
mod titles;
mod view;
mod ways_in;

use std::path::Path;

use pdfa_core::{CancelToken, Cancelled, Pdfa};
use pdfa_linalg::Analysis;
use serde_json::json;

pub use differences::differences_page;
pub use findings::{Change, Finding, Place, drift_page, groups_page};
pub use fit::Fit;
pub use view::Waits;

use crate::picture::Labels;

/// What a [`model_page`] shows besides the model. The default is nothing.
#[derive(Clone, Default)]
pub struct PageOptions<'a> {
    /// How the model fares on some data.
    pub fit: Option<&'a Fit>,
    /// With these, the chart can be coloured by waiting time.
    pub waits: Option<Waits<'a>>,
    /// Stops the work.
    pub cancel: CancelToken,
}

/// The page about one model. `path` gives it its title, and is not opened.
///
/// # Errors
///
/// If it is cancelled.
pub fn model_page(path: &Path, pdfa: &Pdfa, options: &PageOptions) -> Result<String, Cancelled> {
    let (fit, cancel) = (options.fit, &options.cancel);
    let analysis = &Analysis::new(pdfa).cancel(cancel.clone());
    let labels = &Labels::of(fit.map_or(pdfa.alphabet(), |fit| &fit.alphabet).names());
    let title = &titles::titles(&[path])[0];
    let (view, lengths) = rayon::join(
        || {
            let listed = fit.map(|fit| fit.listed_steps(analysis)).unwrap_or_default();
            view::View {
                title,
                analysis,
                labels,
                listed,
                contrast: None,
                other_row: None,
                waits: options.waits,
            }
            .into_json(cancel)
        },
        || lengths::lengths(analysis, fit, cancel),
    );
    let fit = fit.map(|fit| fit.to_json(pdfa));
    Ok(html::assemble(json!({"views": [view?], "lengths": lengths?, "fit": fit}), labels))
}

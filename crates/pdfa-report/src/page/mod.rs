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

use pdfa_core::Pdfa;
use pdfa_linalg::Analysis;
use serde_json::json;

pub use differences::differences_page;
pub use findings::{Change, Finding, Place, drift_page, groups_page};
pub use fit::Fit;

use crate::picture::Labels;

/// The page about one model, and with `fit` about some data too.
///
/// `path` gives the page its title, and is not opened.
pub fn model_page(path: &Path, pdfa: &Pdfa, fit: Option<&Fit>) -> String {
    let analysis = &Analysis::new(pdfa);
    let labels = &Labels::of(fit.map_or(pdfa.alphabet(), |fit| &fit.alphabet).names());
    let title = &titles::titles(&[path])[0];
    let (view, lengths) = rayon::join(
        || {
            let listed = fit.map(|fit| fit.listed_steps(analysis)).unwrap_or_default();
            view::View { title, analysis, labels, listed, contrast: None, other_row: None }
                .into_json()
        },
        || lengths::lengths(analysis, fit),
    );
    let fit = fit.map(|fit| fit.to_json(pdfa));
    html::assemble(json!({"views": [view], "lengths": lengths, "fit": fit}), labels)
}

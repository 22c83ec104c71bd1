//! Flow charts and interactive pages of probabilistic deterministic finite automata.
//!
//! [`model_page`], [`differences_page`], [`groups_page`] and [`drift_page`] make an HTML page that
//! works offline, and [`PictureFormat::draw`] a picture alone. Each returns text, which the caller
//! may write to a file. Beneath them, an [`Outline`] chooses what to draw and a [`Picture`] lays it
//! out.
//!
//! ```
//! use pdfa_core::{RandomTarget, seeded_rng};
//! use pdfa_report::{Document, PageOptions, model_page, recognise};
//!
//! let automaton = RandomTarget::new(5, 3).generate(&mut seeded_rng(1));
//! let page = model_page("model.json".as_ref(), &automaton, &PageOptions::default())?;
//! assert_eq!(recognise(page.as_bytes()), Some(Document::Page));
//! # Ok::<(), pdfa_core::Cancelled>(())
//! ```

mod document;
mod dot;
mod drawing;
mod outline;
mod page;
mod picture;

pub use document::{Document, PictureFormat, RECOGNISED_BYTES, recognise};
pub use drawing::Drawing;
pub use outline::{Detail, Outline, Traffic};
pub use page::{
    Change, Finding, Fit, PageOptions, Place, Waits, differences_page, drift_page, groups_page,
    model_page,
};
pub use picture::Picture;

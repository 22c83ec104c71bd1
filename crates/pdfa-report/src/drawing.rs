//! A picture of an automaton in one call.

use pdfa_core::Pdfa;

use crate::document::PictureFormat;
use crate::dot;
use crate::outline::{Detail, Outline};
use crate::picture::Picture;

/// A finished picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The whole document.
    pub text: String,
    /// What it shows. This displays as the picture's caption, a note of what is left out.
    pub outline: Outline,
}

impl PictureFormat {
    /// Draws the busiest part of `automaton`. An SVG has at most [`Picture::MAX_EDGES`] edges.
    ///
    /// ```
    /// use pdfa_core::{RandomTarget, seeded_rng};
    /// use pdfa_report::{Detail, PictureFormat};
    ///
    /// let automaton = RandomTarget::new(5, 3).generate(&mut seeded_rng(1));
    /// let drawing = PictureFormat::Dot.draw(&automaton, Detail::default());
    /// assert!(drawing.text.starts_with("digraph"));
    /// ```
    pub fn draw(self, automaton: &Pdfa, mut detail: Detail) -> Drawing {
        if self == Self::Svg {
            detail.max_edges = detail.max_edges.min(Picture::MAX_EDGES);
        }
        let outline = Outline::of(automaton, detail);
        let text = match self {
            Self::Svg => Picture::new(automaton, &outline).to_svg(&outline.to_string()),
            Self::Dot => {
                let mut text = String::new();
                dot::write(automaton, &outline, &mut text).expect("writing to a string succeeds");
                text
            }
        };
        Drawing { text, outline }
    }
}

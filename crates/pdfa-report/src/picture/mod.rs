//! Flow charts of automata, laid out and drawn without Graphviz.

mod chart;
mod labels;
mod layout;
mod svg;
mod text;

use pdfa_core::Pdfa;

use crate::outline::Outline;
pub(crate) use chart::Contrast;
use chart::{Chart, Kind, Link};
pub(crate) use labels::Labels;
use layout::{Arrow, Layout, Rect, Shape, Size};
use text::visible_name;

const FONT_SIZE: f64 = 13.0;
const LABEL_FONT_SIZE: f64 = 12.0;
const CELL_HEIGHT: f64 = 20.0;
const JUNCTION: Size = Size { width: 10.0, height: 10.0 };

/// The most orders of its boxes that are tried for a picture, and for one that is seldom seen.
pub(crate) const CAREFUL: usize = 48;
pub(crate) const HASTY: usize = 4;

/// Where no symbol is longer than this, a run reads from left to right.
const SHORT_NAME: usize = 3;
const SHORT_NAMES_IN_A_ROW: usize = 10;

/// An [`Outline`] drawn as a flow chart.
///
/// A box is a symbol, and stands for the state that the symbol enters. Boxes that follow each other
/// as a rule touch, and a dot joins different symbols that enter one state. An arrow's width shows
/// its traffic and its label shows its probability.
///
/// ```
/// use pdfa_core::{RandomTarget, seeded_rng};
/// use pdfa_report::{Detail, Outline, Picture};
///
/// let automaton = RandomTarget::new(5, 3).generate(&mut seeded_rng(1));
/// let outline = Outline::of(&automaton, Detail::default());
/// let svg = Picture::new(&automaton, &outline).to_svg(&outline.to_string());
/// assert!(svg.starts_with("<svg"));
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    chart: Chart,
    layout: Layout,
    /// By cell, its whole name.
    names: Vec<String>,
    /// By cell, what is written in it.
    labels: Vec<String>,
    cells_in_a_row: usize,
    busiest: f64,
    is_coloured: bool,
}

impl Picture {
    /// The most edges that can be laid out in a few seconds. Nobody could read more.
    pub const MAX_EDGES: usize = 2000;

    /// Lays out `outline`, which is one of `automaton`, in time that follows its edges squared.
    ///
    /// # Panics
    ///
    /// It may, if the outline is of another automaton.
    pub fn new(automaton: &Pdfa, outline: &Outline) -> Self {
        Self::styled(automaton, outline, &Labels::of(automaton.alphabet().names()), None, CAREFUL)
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [f64; 2] {
        [self.layout.bounds.width, self.layout.bounds.height]
    }

    /// The number of arrows, which says how crowded the picture is.
    pub fn arrow_count(&self) -> usize {
        self.chart.links.len()
    }

    /// An SVG document, with `caption` under the chart.
    pub fn to_svg(&self, caption: &str) -> String {
        let mut document = String::new();
        svg::write(self, caption, &mut document).expect("writing to a string succeeds");
        document
    }

    /// With a `contrast`, colour is kept for the steps on which two models differ.
    pub(crate) fn styled(
        automaton: &Pdfa,
        outline: &Outline,
        labels: &Labels,
        contrast: Option<Contrast>,
        tries: usize,
    ) -> Self {
        let chart = Chart::new(automaton, outline, contrast.unwrap_or(&|_, _| None));
        let texts = |show: &dyn Fn(&str) -> String| {
            Vec::from_iter(chart.cells.iter().map(|cell| match cell.kind {
                Kind::Start => "start".to_owned(),
                Kind::Symbol(symbol) => show(automaton.alphabet().name(symbol)),
                Kind::Junction => String::new(),
                Kind::End => "end".to_owned(),
                Kind::More => "…".to_owned(),
            }))
        };
        let (names, labels) = (texts(&visible_name), texts(&|name| labels.get(name)));
        let is_short = automaton.alphabet().names().all(|name| name.chars().count() <= SHORT_NAME);
        let cells_in_a_row = if is_short { SHORT_NAMES_IN_A_ROW } else { 1 };
        let busiest = chart.links.iter().map(|link| link.uses).fold(f64::MIN_POSITIVE, f64::max);

        let shape = |block: &Vec<usize>| {
            if chart.cells[block[0]].kind == Kind::Junction {
                return Shape { size: JUNCTION, doors: [JUNCTION.width; 2] };
            }
            let rows = rows(block, cells_in_a_row);
            let height = CELL_HEIGHT * rows.len() as f64;
            let widths = rows.map(|row| row.iter().map(|&cell| cell_width(&labels[cell])).sum());
            let width = widths.fold(0.0, f64::max);
            let door = |cell: usize| if is_short { cell_width(&labels[cell]) } else { width };
            Shape {
                size: Size { width, height },
                doors: [block[0], block[block.len() - 1]].map(door),
            }
        };
        let arrow = |link: &Link| Arrow {
            from: chart.cells[link.from].block,
            to: chart.cells[link.to].block,
            traffic: link.uses / busiest,
            label: (link.label.as_ref()).map(|label| Size {
                width: text::width(label, LABEL_FONT_SIZE) + 5.0,
                height: LABEL_FONT_SIZE + 2.0,
            }),
        };
        let shapes: Vec<Shape> = chart.blocks.iter().map(shape).collect();
        let layout = Layout::new(&shapes, &Vec::from_iter(chart.links.iter().map(arrow)), tries);
        Self {
            chart,
            layout,
            names,
            labels,
            cells_in_a_row,
            busiest,
            is_coloured: contrast.is_none(),
        }
    }

    fn traffic(&self, link: &Link) -> f64 {
        link.uses / self.busiest
    }

    /// The cells of a block, each row stretched to the block's width.
    fn cell_rects(&self, block: usize) -> Vec<(usize, Rect)> {
        let frame = self.layout.boxes[block];
        let rows = rows(&self.chart.blocks[block], self.cells_in_a_row);
        let (height, mut rects) = (frame.height / rows.len() as f64, Vec::new());
        for (index, row) in rows.enumerate() {
            let natural: f64 = row.iter().map(|&cell| cell_width(&self.labels[cell])).sum();
            let (mut x, y) = (frame.x, frame.y + height * index as f64);
            for &cell in row {
                let width = cell_width(&self.labels[cell]) * frame.width / natural;
                rects.push((cell, Rect { x, y, width, height }));
                x += width;
            }
        }
        rects
    }
}

/// A block in rows of about equal length.
fn rows(block: &[usize], most: usize) -> std::slice::Chunks<'_, usize> {
    block.chunks(block.len().div_ceil(block.len().div_ceil(most)))
}

fn cell_width(label: &str) -> f64 {
    (text::width(label, FONT_SIZE) + 16.0).max(28.0).ceil()
}

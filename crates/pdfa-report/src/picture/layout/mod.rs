//! A layered drawing of boxes and arrows, from top to bottom. It knows nothing of automata.

mod grid;
mod labels;
mod order;
mod ranks;
mod route;
mod simplex;

pub(super) use route::HEAD_LENGTH;

/// No box or label overlaps another, and no arrow passes through a box.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) boxes: Vec<Rect>,
    /// By arrow, its curves from tail to head.
    pub(super) paths: Vec<Vec<Curve>>,
    /// By arrow, where its label is, if there was room.
    pub(super) labels: Vec<Option<Rect>>,
    pub(super) bounds: Rect,
}

/// An arrow from the bottom of one box to the top of another, or of the same.
pub(super) struct Arrow {
    pub(super) from: usize,
    pub(super) to: usize,
    /// From 0 to 1.
    pub(super) traffic: f64,
    pub(super) label: Option<Size>,
}

/// A box to be placed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) size: Size,
    /// Arrows arrive within this width from the left, and leave within that width from the right.
    pub(super) doors: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub(super) width: f64,
    pub(super) height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// The four points of a cubic Bézier curve.
pub(super) type Curve = [Point; 4];

impl Layout {
    /// Lays out boxes of these shapes, of which the first is the start. The best of up to `tries`
    /// orders is kept.
    pub(super) fn new(shapes: &[Shape], arrows: &[Arrow], tries: usize) -> Self {
        let grid = grid::Grid::new(shapes, &ranks::assign(shapes.len(), arrows), arrows);
        let (boxes, paths) = route::route(&grid, &order::arrange(&grid, tries), shapes, arrows);
        let labels = labels::place(arrows, &paths, &boxes);
        let dot = |&point: &Point| Rect::around(point, Size { width: 0.0, height: 0.0 });
        let rects = boxes.iter().chain(labels.iter().flatten()).copied();
        let bounds = Rect::bounding(rects.chain(paths.iter().flatten().flatten().map(dot)));
        Self { boxes, paths, labels, bounds }
    }
}

impl Arrow {
    /// How much it matters that the arrow is short and straight.
    fn stiffness(&self) -> i64 {
        2 + (10.0 * self.traffic.sqrt() + 40.0 * self.traffic) as i64
    }
}

impl Rect {
    fn around(centre: Point, Size { width, height }: Size) -> Self {
        Self { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
    }

    fn bounding(rects: impl Iterator<Item = Self>) -> Self {
        let union = |a: Self, b: Self| {
            let (x, y) = (a.x.min(b.x), a.y.min(b.y));
            let (right, bottom) = (a.right().max(b.right()), a.bottom().max(b.bottom()));
            Self { x, y, width: right - x, height: bottom - y }
        };
        rects.reduce(union).unwrap_or(Self { x: 0.0, y: 0.0, width: 0.0, height: 0.0 })
    }

    pub(super) fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub(super) fn right(&self) -> f64 {
        self.x + self.width
    }

    pub(super) fn bottom(&self) -> f64 {
        self.y + self.height
    }

    fn contains(&self, Point { x, y }: Point) -> bool {
        self.x < x && x < self.right() && self.y < y && y < self.bottom()
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.x < other.right() && other.x < self.right())
            && (self.y < other.bottom() && other.y < self.bottom())
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    const LABEL: Option<Size> = Some(Size { width: 28.0, height: 13.0 });

    /// A tree with extra arrows, loops among them.
    pub(super) fn random_graph(seed: u64) -> (Vec<Shape>, Vec<Arrow>) {
        let mut rng = pdfa_core::seeded_rng(seed);
        let count = rng.random_range(1..25);
        let size = |_| {
            let [width, height] = [200, 90].map(|most| rng.random_range(10..most).into());
            Shape { size: Size { width, height }, doors: [width, 10.0] }
        };
        let sizes = (0..count).map(size).collect();
        let arrow = |index| {
            let to = if index < count { index } else { rng.random_range(0..count) };
            let from = rng.random_range(0..index.min(count));
            Arrow { from, to, traffic: rng.random(), label: LABEL }
        };
        (sizes, (1..2 * count).map(arrow).collect())
    }

    #[test]
    fn nothing_overlaps_and_arrows_join_their_boxes_without_crossing_any() {
        for seed in 0..40 {
            let (sizes, arrows) = random_graph(seed);
            let Layout { boxes, paths, labels, .. } = Layout::new(&sizes, &arrows, 48);
            let rects: Vec<&Rect> = boxes.iter().chain(labels.iter().flatten()).collect();
            assert!(rects.len() - boxes.len() >= arrows.len() * 9 / 10, "seed {seed}: few labels");
            for (index, rect) in rects.iter().enumerate() {
                assert!(!rects[..index].iter().any(|other| other.overlaps(rect)), "seed {seed}");
            }
            for (arrow, path) in arrows.iter().zip(&paths) {
                let (tail, head) = (path[0][0], path[path.len() - 1][3]);
                assert!(boxes[arrow.from].contains(Point { y: tail.y - 0.1, ..tail }));
                assert!(boxes[arrow.to].contains(Point { y: head.y + HEAD_LENGTH + 0.1, ..head }));
                assert!(path.windows(2).all(|pair| pair[0][3] == pair[1][0]));
                for point in labels::trace(path) {
                    let point = Point { y: point.y + 1e-6, ..point };
                    assert!(!boxes.iter().any(|rect| rect.contains(point)), "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn the_main_path_runs_straight_down_through_a_busier_loop() {
        let arrows =
            [(0, 4, 0.02), (0, 1, 0.5), (2, 1, 1.0), (1, 2, 0.9), (2, 3, 0.5), (4, 3, 0.02)]
                .map(|(from, to, traffic)| Arrow { from, to, traffic, label: LABEL });
        let sizes = [40.0, 120.0, 70.0, 90.0, 150.0]
            .map(|width| Shape { size: Size { width, height: 20.0 }, doors: [width; 2] });
        for pair in Layout::new(&sizes, &arrows, 48).boxes[..4].windows(2) {
            assert_eq!(pair[0].centre().x, pair[1].centre().x);
            assert!(pair[0].bottom() < pair[1].y);
        }
    }
}

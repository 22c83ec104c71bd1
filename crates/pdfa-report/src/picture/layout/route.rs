//! Gives rows their heights and arrows their curves.

use super::grid::{Bend, Grid, Side};
use super::{Arrow, Curve, Point, Rect, Shape, Size};

/// The height of a gap between rows, without and with labels in it.
const PLAIN_GAP: f64 = 22.0;
const LABELLED_GAP: f64 = 36.0;
const TALLEST_GAP: f64 = 150.0;

/// The distance between arrows where they meet a box.
const PORT_STEP: f64 = 13.0;

/// An arrow's curves end this far above its box, to leave room for the head.
pub(crate) const HEAD_LENGTH: f64 = 7.0;

/// The boxes, and each arrow's curves. Arrows move sideways only where no box is in the way.
pub(super) fn route(
    grid: &Grid,
    centres: &[f64],
    shapes: &[Shape],
    arrows: &[Arrow],
) -> (Vec<Rect>, Vec<Vec<Curve>>) {
    let ports = ports(grid, centres);
    let mut gaps = vec![Vec::new(); grid.rows + 1];
    grid.bends.iter().enumerate().for_each(|(index, bend)| gaps[bend.gap].push(index));
    let mut least = vec![PLAIN_GAP; grid.rows + 1];
    for (_, route) in arrows.iter().zip(&grid.routes).filter(|(arrow, _)| arrow.label.is_some()) {
        least[grid.bends[route[0]].gap] = LABELLED_GAP;
    }
    let place = |(&Shape { size: Size { width, height }, .. }, centre): (&Shape, &f64)| Rect {
        x: centre - width / 2.0,
        y: 0.0,
        width,
        height,
    };
    let mut boxes: Vec<Rect> = shapes.iter().zip(centres).map(place).collect();

    let (mut curves, mut above) = (vec![Curve::default(); ports.len()], Vec::new());
    for (row, bends) in gaps.iter().enumerate() {
        let spans = bends.iter().map(|&bend| Span::new(&grid.bends[bend], ports[bend]));
        let (top, drawn) = bridge(&above, &Vec::from_iter(spans), least[row]);
        bends.iter().zip(drawn).for_each(|(&bend, curve)| curves[bend] = curve);
        above.clear();
        for (rect, _) in
            boxes.iter_mut().zip(&grid.columns).filter(|(_, column)| column.first == row)
        {
            rect.y = top;
            above.push(*rect);
        }
    }
    let path = |(arrow, &[leaving, arriving]): (&Arrow, &[usize; 2])| {
        let (first, last) = (curves[leaving], curves[arriving]);
        let mut path =
            vec![line(Point { y: boxes[arrow.from].bottom(), ..first[0] }, first[0]), first];
        if arriving != leaving {
            path.extend([line(first[3], last[0]), last]);
        }
        path.push(line(last[3], Point { y: boxes[arrow.to].y - HEAD_LENGTH, ..last[3] }));
        path.retain(|curve| curve[0] != curve[3]);
        path
    };
    let paths = arrows.iter().zip(&grid.routes).map(path).collect();
    (boxes, paths)
}

fn line(from: Point, to: Point) -> Curve {
    [from, from, to, to]
}

/// A bend with its horizontal positions.
struct Span {
    from: f64,
    to: f64,
    /// The side of the columns at which it makes a U-turn, if it does.
    turn: Option<Side>,
}

impl Span {
    fn new(&Bend { ends: [a, b], .. }: &Bend, [from, to]: [f64; 2]) -> Self {
        Self { from, to, turn: (a.1 == b.1).then_some(a.1) }
    }

    fn width(&self) -> f64 {
        (self.to - self.from).abs()
    }

    /// Wider U-turns are deeper, so that they pass outside narrower ones.
    fn depth(&self) -> f64 {
        (2.0 + 1.1 * self.width().sqrt()).clamp(8.0, 30.0).round()
    }

    fn overlaps(&self, left: f64, right: f64) -> bool {
        left.min(right) < self.from.max(self.to) && self.from.min(self.to) < left.max(right)
    }
}

/// The top of the row that follows the boxes `above`, and the curve of each span between the two.
fn bridge(above: &[Rect], spans: &[Span], least: f64) -> (f64, Vec<Curve>) {
    let bottom = above.iter().map(Rect::bottom).fold(0.0, f64::max);
    let floor = |span: &Span| {
        let passed = above.iter().filter(|rect| span.overlaps(rect.x, rect.right()));
        passed.map(Rect::bottom).fold(0.0, f64::max)
    };
    // Curves that go sideways keep clear of the U-turns that they pass.
    let sideways = || spans.iter().filter(|span| span.width() > 2.0 * PORT_STEP);
    let turns = |side| {
        let is_passed = move |turn: &&Span| {
            sideways().any(|span| span.turn != Some(side) && span.overlaps(turn.from, turn.to))
        };
        spans.iter().filter(move |span| span.turn == Some(side)).filter(is_passed)
    };
    let start =
        turns(Side::Bottom).map(|turn| floor(turn) + 0.6 * turn.depth()).fold(bottom, f64::max);
    let headroom = turns(Side::Top).map(|turn| 0.6 * turn.depth()).fold(0.0, f64::max);
    // They also need height, or they run together.
    let sway: f64 = spans.iter().filter(|span| span.turn.is_none()).map(Span::width).sum();
    let deepest =
        spans.iter().filter(|span| span.turn.is_some()).map(Span::depth).fold(0.0, f64::max);
    let clear = start + (1.8 * sway.sqrt()).clamp(PLAIN_GAP - 6.0, TALLEST_GAP) + headroom;
    let top = clear.max(bottom + least.max(deepest + HEAD_LENGTH + 4.0)).round();

    let curve = |span: &Span| {
        let heights = match span.turn {
            Some(Side::Bottom) => {
                [0.0, 1.0, 1.0, 0.0].map(|part| floor(span) + part * span.depth())
            }
            Some(Side::Top) => {
                [0.0, 1.0, 1.0, 0.0].map(|part| top - HEAD_LENGTH - part * span.depth())
            }
            None => {
                let end = top - HEAD_LENGTH - headroom;
                [start, start + 0.6 * (end - start), start + 0.3 * (end - start), end]
            }
        };
        [0, 1, 2, 3].map(|index| Point {
            x: if index < 2 { span.from } else { span.to },
            y: heights[index],
        })
    };
    (top, spans.iter().map(curve).collect())
}

/// Where each bend meets its two columns. On a box they lie side by side, in the order that avoids
/// crossings, with the straightest in the middle.
fn ports(grid: &Grid, centres: &[f64]) -> Vec<[f64; 2]> {
    let mut ports: Vec<_> =
        grid.bends.iter().map(|b| b.ends.map(|end| grid.door(end, centres))).collect();
    let mut sides = vec![[Vec::new(), Vec::new()]; grid.boxes];
    for (index, bend) in grid.bends.iter().enumerate() {
        for (end, &(column, side)) in bend.ends.iter().enumerate().filter(|e| e.1.0 < grid.boxes) {
            let (offset, other_side) =
                (ports[index][1 - end] - ports[index][end], bend.ends[1 - end].1);
            // U-turns lie outside all else, the shortest outermost.
            let bearing = if other_side == side { 1e9 * offset.signum() - offset } else { offset };
            sides[column][side as usize].push((bearing, index, end));
        }
    }
    let mut lone = Vec::new();
    for (column, sides) in sides.iter_mut().enumerate() {
        for (side, door) in sides.iter_mut().zip(grid.columns[column].doors) {
            side.sort_by(|a, b| a.0.total_cmp(&b.0));
            let straightest =
                (0..side.len()).min_by(|&a, &b| side[a].0.abs().total_cmp(&side[b].0.abs()));
            let Some(middle) = straightest else { continue };
            let reach = (door / 2.0 - 5.0).max(0.0);
            let step = PORT_STEP.min(reach / middle.max(side.len() - 1 - middle).max(1) as f64);
            for (place, &(_, bend, end)) in side.iter().enumerate() {
                ports[bend][end] += step * (place as f64 - middle as f64);
            }
            if let [(_, bend, end)] = side[..] {
                lone.push((bend, end, reach));
            }
        }
    }
    // An arrow that has a side to itself need not swerve to meet the very middle.
    for (bend, end, reach) in lone {
        if (ports[bend][0] - ports[bend][1]).abs() <= reach.min(2.0 * PORT_STEP) {
            ports[bend][end] = ports[bend][1 - end];
        }
    }
    ports
}

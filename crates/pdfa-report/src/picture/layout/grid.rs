//! Boxes and the vertical parts of long arrows as columns, and their places from left to right.

use std::ops::RangeInclusive;

use super::simplex::{Spring, solve};
use super::{Arrow, Shape};

/// The room between two boxes, and beside a lane.
const BOX_GAP: f64 = 20.0;
const LANE_GAP: f64 = 15.0;

/// What the main path adds to the stiffness of its arrows.
const MAIN_STIFFNESS: i64 = 30;

/// The ranked graph.
pub(super) struct Grid {
    /// The boxes, then the lanes.
    pub(super) columns: Vec<Column>,
    pub(super) boxes: usize,
    pub(super) rows: usize,
    pub(super) bends: Vec<Bend>,
    /// For each arrow, the bend by which it leaves and the one by which it arrives.
    pub(super) routes: Vec<[usize; 2]>,
}

/// A box, or the lane in which an arrow passes rows. It has one horizontal position.
pub(super) struct Column {
    pub(super) first: usize,
    pub(super) last: usize,
    width: f64,
    /// By side, the width within which arrows meet it.
    pub(super) doors: [f64; 2],
    /// How much it matters that a lane is not crossed.
    pub(super) weight: i64,
}

/// The part of an arrow that moves sideways, in the gap between two rows.
pub(super) struct Bend {
    /// Two ends on the same side make a U-turn.
    pub(super) ends: [(usize, Side); 2],
    /// The row below it.
    pub(super) gap: usize,
    pub(super) weight: i64,
    stiffness: i64,
}

/// Where a bend meets a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Top,
    Bottom,
}

impl Grid {
    pub(super) fn new(shapes: &[Shape], ranks: &[usize], arrows: &[Arrow]) -> Self {
        let column = |(&Shape { size, doors }, &row)| Column {
            first: row,
            last: row,
            width: size.width,
            doors,
            weight: 0,
        };
        let mut columns: Vec<Column> = shapes.iter().zip(ranks).map(column).collect();
        let (mut bends, mut routes) = (Vec::new(), Vec::new());
        let main = main_path(ranks, arrows);
        for (index, arrow) in arrows.iter().enumerate() {
            let stiffness =
                arrow.stiffness() + if main.contains(&index) { MAIN_STIFFNESS } else { 0 };
            let (from, to) = (ranks[arrow.from], ranks[arrow.to]);
            let (tail, head) = ((arrow.from, Side::Bottom), (arrow.to, Side::Top));
            let (weight, lane) = (2 + (6.0 * arrow.traffic.sqrt()) as i64, columns.len());
            let first_bend = bends.len();
            let mut bend = |ends, gap, stiffness| bends.push(Bend { ends, gap, weight, stiffness });
            if to == from + 1 {
                bend([tail, head], to, stiffness);
            } else if to > from {
                columns.push(Column {
                    first: from + 1,
                    last: to - 1,
                    width: 0.0,
                    doors: [0.0; 2],
                    weight,
                });
                bend([tail, (lane, Side::Top)], from + 1, stiffness);
                bend([(lane, Side::Bottom), head], to, stiffness);
            } else {
                columns.push(Column { first: to, last: from, width: 0.0, doors: [0.0; 2], weight });
                bend([tail, (lane, Side::Bottom)], from + 1, weight);
                bend([(lane, Side::Top), head], to, weight);
            }
            routes.push([first_bend, bends.len() - 1]);
        }
        let rows = ranks.iter().max().map_or(0, |last| last + 1);
        Self { columns, boxes: shapes.len(), rows, bends, routes }
    }

    /// The centre of each column, kept in `order`, with busy arrows as straight as they can be.
    pub(super) fn centres(&self, order: &[usize]) -> Vec<f64> {
        let (mut springs, mut rightmost) = (Vec::new(), vec![None; self.rows]);
        for &to in order {
            let mut neighbours: Vec<usize> =
                self.columns[to].rows().filter_map(|row| rightmost[row].replace(to)).collect();
            neighbours.dedup();
            for from in neighbours {
                let gap = if from.max(to) < self.boxes { BOX_GAP } else { LANE_GAP };
                let length = gap + (self.columns[from].width + self.columns[to].width) / 2.0;
                springs.push(Spring { from, to, length: length.ceil() as i64, weight: 0 });
            }
        }
        // A point to the left of both ends, pulled by both, costs the distance between them.
        for (bend, from) in self.bends.iter().zip(self.columns.len()..) {
            let weight = bend.stiffness;
            let length = |end| -self.offset(end) as i64;
            springs.extend(bend.ends.map(|end| Spring {
                from,
                to: end.0,
                length: length(end),
                weight,
            }));
        }
        let centres = solve(self.columns.len() + self.bends.len(), &springs);
        centres[..self.columns.len()].iter().map(|&centre| centre as f64).collect()
    }

    /// How far arrows move sideways, weighted by their traffic.
    pub(super) fn sway(&self, centres: &[f64]) -> f64 {
        let span = |[a, b]: [_; 2]| (self.door(a, centres) - self.door(b, centres)).abs();
        self.bends.iter().map(|bend| bend.stiffness as f64 * span(bend.ends)).sum()
    }

    /// The middle of the stretch where arrows meet one side of a column.
    pub(super) fn door(&self, end: (usize, Side), centres: &[f64]) -> f64 {
        centres[end.0] + self.offset(end)
    }

    fn offset(&self, (column, side): (usize, Side)) -> f64 {
        let Column { width, doors, .. } = self.columns[column];
        let inset = ((width - doors[side as usize]) / 2.0).round();
        if side == Side::Top { -inset } else { inset }
    }
}

/// The arrows found by always taking the busiest one that leads down.
fn main_path(ranks: &[usize], arrows: &[Arrow]) -> Vec<usize> {
    let busiest = |from: usize| {
        let down =
            arrows.iter().enumerate().filter(|(_, a)| a.from == from && ranks[a.to] > ranks[from]);
        Some(down.max_by(|a, b| a.1.traffic.total_cmp(&b.1.traffic))?.0)
    };
    std::iter::successors(busiest(0), |&arrow| busiest(arrows[arrow].to)).collect()
}

impl Column {
    pub(super) fn rows(&self) -> RangeInclusive<usize> {
        self.first..=self.last
    }
}

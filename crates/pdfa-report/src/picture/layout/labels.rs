//! Finds each label a free spot on its arrow.

use super::route::HEAD_LENGTH;
use super::{Arrow, Curve, Point, Rect};

/// The distance between the spots tried, and how many are tried on each side of the ideal one.
const STEP: f64 = 5.0;
const FURTHEST: usize = 40;

/// The busiest arrow chooses first. A label with no free spot is left out.
pub(super) fn place(arrows: &[Arrow], paths: &[Vec<Curve>], boxes: &[Rect]) -> Vec<Option<Rect>> {
    let traces: Vec<Vec<Point>> = paths.iter().map(|path| trace(path)).collect();
    let mut ink: Vec<(Point, usize)> = (traces.iter().enumerate())
        .flat_map(|(arrow, trace)| trace.iter().map(move |&point| (point, arrow)))
        .collect();
    ink.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let heads = paths.iter().filter_map(|path| path.last()).map(|&[.., Point { x, y }]| Rect {
        x: x - 4.0,
        y,
        width: 8.0,
        height: HEAD_LENGTH,
    });
    let mut taken: Vec<Rect> = boxes.iter().copied().chain(heads).collect();

    let mut by_traffic: Vec<usize> = (0..arrows.len()).collect();
    by_traffic.sort_by(|&a, &b| arrows[b].traffic.total_cmp(&arrows[a].traffic));
    let mut labels = vec![None; arrows.len()];
    for index in by_traffic {
        let (Some(size), trace) = (arrows[index].label, &traces[index]) else { continue };
        let ideal = ideal_step(&paths[index]);
        let tried = trace.iter().enumerate().filter(|(step, _)| step.abs_diff(ideal) <= FURTHEST);
        let spots = tried.map(|(step, &point)| (step, Rect::around(point, size)));
        let reach = Rect::bounding(spots.clone().map(|spot| spot.1));
        let near: Vec<&Rect> = taken.iter().filter(|rect| rect.overlaps(&reach)).collect();
        let near_ink: Vec<Point> = (ink[ink.partition_point(|dot| dot.0.y < reach.y)..].iter())
            .take_while(|dot| dot.0.y <= reach.bottom())
            .filter(|dot| dot.1 != index && reach.contains(dot.0))
            .map(|dot| dot.0)
            .collect();
        let cost = |(step, spot): &(usize, Rect)| {
            step.abs_diff(ideal) + 6 * near_ink.iter().filter(|&&dot| spot.contains(dot)).count()
        };
        let free = spots.filter(|(_, spot)| !near.iter().any(|r| r.overlaps(spot)));
        labels[index] = free.min_by_key(cost).map(|found| found.1);
        taken.extend(labels[index]);
    }
    labels
}

/// Late in the first bend, an arrow has parted from its neighbours and is still near the choice.
fn ideal_step(path: &[Curve]) -> usize {
    let bend = path.iter().position(|curve| curve[0] != curve[1]).unwrap_or(0);
    trace(&path[..bend]).len() + 3 * trace(&path[bend..=bend]).len() / 4
}

/// Points along a path, about [`STEP`] apart.
pub(super) fn trace(path: &[Curve]) -> Vec<Point> {
    let mut points = Vec::new();
    for curve in path {
        let span = (curve[3].x - curve[0].x).hypot(curve[3].y - curve[0].y);
        let count = (span / STEP).ceil().max(2.0) as usize;
        points.extend((0..count).map(|step| {
            let (t, s) = (step as f64 / count as f64, 1.0 - step as f64 / count as f64);
            let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
            let mix =
                |part: fn(&Point) -> f64| curve.iter().zip(weights).map(|(p, w)| w * part(p)).sum();
            Point { x: mix(|point| point.x), y: mix(|point| point.y) }
        }));
    }
    points
}

//! Writes a picture as SVG.
//!
//! A cell carries `data-state`. Cells, arrows and labels carry `data-steps`, which lists
//! `state:symbol` by number, or `state:end`, so that a page can mark a sequence's way. An end that is
//! drawn several times also carries `data-after`, the steps that lead to this one.

use std::fmt::{self, Display, Write};

use quick_xml::escape::escape;

use super::chart::{Kind, Link};
use super::layout::{Curve, HEAD_LENGTH, Point, Rect};
use super::{FONT_SIZE, LABEL_FONT_SIZE, Picture, text};
use crate::document::SVG_MARK;
use crate::outline::{Step, step_key};

const MARGIN: f64 = 16.0;
const FONTS: &str = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const INK: &str = "#1d2733";

pub(super) fn write(picture: &Picture, caption: &str, out: &mut impl Write) -> fmt::Result {
    let Picture { chart, layout, .. } = picture;
    let (bounds, footer) = (layout.bounds, if caption.is_empty() { 0.0 } else { 26.0 });
    let width = (bounds.width.max(text::width(caption, LABEL_FONT_SIZE)) + 2.0 * MARGIN).ceil();
    let height = (bounds.height + footer + 2.0 * MARGIN).ceil();
    let (x, y) = ((bounds.centre().x - width / 2.0).round(), (bounds.y - MARGIN).round());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}" text-anchor="middle">{SVG_MARK}"#
    )?;
    writeln!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="white"/>"#)?;

    let mut by_traffic: Vec<usize> = (0..chart.links.len()).collect();
    by_traffic.sort_by(|&a, &b| chart.links[a].uses.total_cmp(&chart.links[b].uses));
    for &index in &by_traffic {
        let link = &chart.links[index];
        write_arrow(picture, link, &layout.paths[index], out)?;
    }
    for block in 0..chart.blocks.len() {
        write_block(picture, block, out)?;
    }
    for (link, label) in chart.links.iter().zip(&layout.labels) {
        let (Some(text), Some(rect)) = (&link.label, label) else { continue };
        let (colour, weight) = change_colour(link).map_or(("#44505f", "normal"), |c| (c, "bold"));
        let class = if link.change.is_some() { "label changed" } else { "label" };
        let (steps, at) = (Steps::of(picture, link), Baseline(rect.centre(), LABEL_FONT_SIZE));
        writeln!(
            out,
            r#"<g class="{class}" {steps}><rect {rect} rx="5" fill="white" opacity=".94"/><text {at} font-size="{LABEL_FONT_SIZE}" font-weight="{weight}" fill="{colour}">{}</text></g>"#,
            escape(text)
        )?;
    }
    if !caption.is_empty() {
        let at =
            Baseline(Point { y: bounds.bottom() + footer, ..bounds.centre() }, LABEL_FONT_SIZE);
        let caption = escape(caption);
        writeln!(
            out,
            r##"<text {at} font-size="{LABEL_FONT_SIZE}" fill="#66717f">{caption}</text>"##
        )?;
    }
    writeln!(out, "</svg>")
}

fn write_arrow(
    picture: &Picture,
    link: &Link,
    path: &[Curve],
    out: &mut impl Write,
) -> fmt::Result {
    let traffic = picture.traffic(link);
    let (tail, head) = (path[0][0], path[path.len() - 1][3]);
    let plain = match head.y < tail.y {
        true => hex(270, 42, 76.0 - 20.0 * traffic.sqrt()),
        false => hex(214, 18, 70.0 - 38.0 * traffic.sqrt()),
    };
    let colour = change_colour(link).unwrap_or(&plain);
    let width = 0.8 + 5.0 * traffic.powf(0.65);
    let is_joining = picture.chart.cells[link.to].kind == Kind::Junction;
    let class = if is_joining { "arrow joining" } else { "arrow" };
    write!(out, r#"<g class="{class}" {} color="{colour}">"#, Steps::of(picture, link))?;
    let probability = escape(text::percent(link.probability));
    write!(out, "<title>{probability}; used {} times a sequence</title>", Rate(link.uses))?;
    write!(out, r#"<path fill="none" stroke="currentColor" stroke-width="{width:.1}" d="M{tail}"#)?;
    for [start, first, second, end] in path {
        if start == first {
            write!(out, "L{end}")?;
        } else {
            write!(out, "C{first} {second} {end}")?;
        }
    }
    let half = 3.0 + 0.55 * width;
    let corner = Point { x: head.x - half, y: head.y - 0.5 };
    writeln!(
        out,
        r#""/><path fill="currentColor" d="M{corner}h{:.1}l-{half:.1} {}z"/></g>"#,
        2.0 * half,
        HEAD_LENGTH + 0.5
    )
}

fn write_block(picture: &Picture, block: usize, out: &mut impl Write) -> fmt::Result {
    for (index, rect) in picture.cell_rects(block) {
        let (cell, name) = (&picture.chart.cells[index], &picture.names[index]);
        let (fill, stroke, ink) = match cell.kind {
            Kind::Start => ("#1f7a55".into(), "#1f7a55".into(), "white"),
            Kind::End | Kind::Junction => ("#3a4656".into(), "#3a4656".into(), "white"),
            Kind::Symbol(symbol) if picture.is_coloured => {
                // Steps of the golden angle keep the hues of the first symbols far apart.
                let hue = (205 + symbol.index() % 360 * 137) % 360;
                (hex(hue, 72, 91.0), hex(hue, 38, 62.0), INK)
            }
            _ => ("#f3f5f8".into(), "#a3adba".into(), INK),
        };
        let (class, radius) = match cell.kind {
            Kind::Start => ("cell start", 10),
            Kind::Symbol(_) => ("cell symbol", 3),
            Kind::Junction => ("cell junction", 10),
            Kind::End | Kind::More => ("cell", 10),
        };
        let (state, steps, uses) = (cell.state, Steps(&cell.steps, &cell.after), Rate(cell.uses));
        write!(out, r#"<g class="{class}" data-state="{state}" {steps}>"#)?;
        write!(
            out,
            "<title>{}\nstate {state}; passed {uses} times a sequence</title>",
            escape(name)
        )?;
        write!(out, r#"<rect {rect} rx="{radius}" fill="{fill}" stroke="{stroke}"/>"#)?;
        let at = Baseline(rect.centre(), FONT_SIZE);
        writeln!(out, r#"<text {at} fill="{ink}">{}</text></g>"#, escape(&picture.labels[index]))?;
    }
    Ok(())
}

/// Orange for more in the second model and blue for less, which colour-blind readers can tell apart.
fn change_colour(link: &Link) -> Option<&'static str> {
    link.change.map(|[a, b]| if b > a { "#c8500a" } else { "#1668c4" })
}

/// Not every program that reads SVG knows `hsl()`. Saturation and lightness are percentages.
fn hex(hue: usize, saturation: usize, lightness: f64) -> String {
    let lightness = lightness / 100.0;
    let swing = saturation as f64 / 100.0 * lightness.min(1.0 - lightness);
    let [red, green, blue] = [0.0, 8.0, 4.0].map(|phase| {
        let sector = (phase + hue as f64 / 30.0) % 12.0;
        (255.0 * (lightness - swing * f64::min(sector - 3.0, 9.0 - sector).clamp(-1.0, 1.0))) as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The steps of a part of the chart, and any that must come just before them.
struct Steps<'a>(&'a [Step], &'a [Step]);

impl<'a> Steps<'a> {
    fn of(picture: &'a Picture, link: &'a Link) -> Self {
        Self(&link.steps, &picture.chart.cells[link.to].after)
    }
}

impl Display for Steps<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = |steps: &[Step]| Vec::from_iter(steps.iter().copied().map(step_key)).join(" ");
        write!(formatter, r#"data-steps="{}""#, keys(self.0))?;
        if !self.1.is_empty() {
            write!(formatter, r#" data-after="{}""#, keys(self.1))?;
        }
        Ok(())
    }
}

struct Rate(f64);

impl Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0.001.. => write!(formatter, "{:.3}", self.0),
            _ => write!(formatter, "{:.1e}", self.0),
        }
    }
}

/// The position of text of some size that is centred on a point.
struct Baseline(Point, f64);

impl Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, r#"x="{:.1}" y="{:.1}""#, self.0.x, self.0.y + 0.35 * self.1)
    }
}

impl Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [self.x, self.y].map(|value| (10.0 * value).round() / 10.0);
        write!(formatter, "{x} {y}")
    }
}

impl Display for Rect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, width, height } = self;
        write!(formatter, r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}""#)
    }
}

//! Curves as SVG, in panels that share their horizontal axis.

use std::fmt::{self, Write};

use super::svg::{GREY, INK, LINE, MARGIN, open, text, width};
use crate::prose::{figure, joined, shortened};

/// The most curves of a panel. The colours are Okabe and Ito's, which the colour-blind can tell apart.
pub const CURVES: usize = 7;
const COLOURS: [&str; CURVES] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const LEFT: f64 = 84.0;
const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 170.0;
/// Room for a panel's title and the figures below it.
const PITCH: f64 = HEIGHT + 64.0;

pub struct Plot {
    pub caption: Vec<String>,
    /// What runs along the horizontal axis, and its ends.
    pub across: (String, f64, f64),
    pub panels: Vec<Panel>,
    /// Stretches of the horizontal axis, each with its ends and what holds there. They are numbered in the picture.
    pub bands: Vec<(f64, f64, String)>,
}

pub struct Panel {
    pub title: String,
    /// Values that the vertical axis takes in, besides those of the curves.
    pub span: Vec<f64>,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub name: String,
    /// Points that are joined within each piece. A piece of one point is a dot.
    pub pieces: Vec<Vec<(f64, f64)>>,
}

/// Turns values into a share of an axis.
struct Scale(f64, f64);

impl Scale {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        match values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value))) {
            (low, high) if low < high => Self(low, high),
            (low, high) if low == high => Self(low - low.abs().max(1.0), high + high.abs().max(1.0)),
            _ => Self(0.0, 1.0),
        }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.0) / (self.1 - self.0)
    }

    /// A few round values.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let rough = (self.1 - self.0) / 6.0;
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|size| size * unit >= rough).unwrap_or(10.0);
        let first = (self.0 / step - 1e-9).ceil();
        (0..8).map(move |index| (first + f64::from(index)) * step).filter(|&tick| self.share(tick) < 1.000_001)
    }
}

fn tenths(place: f64) -> f64 {
    (place * 10.0).round() / 10.0
}

impl Plot {
    pub fn draw(&self, out: &mut impl Write) -> fmt::Result {
        let say =
            |(index, (_, _, what)): (usize, &(f64, f64, String))| format!("{}. {}", index + 1, shortened(what, 130));
        let notes: Vec<String> = self.bands.iter().enumerate().map(say).collect();
        let names = self.panels.iter().flat_map(|panel| &panel.curves).map(|curve| shortened(&curve.name, 40));
        let ends = names.map(|name| LEFT + WIDTH + 50.0 + width(&name));
        let ends = ends.chain(self.caption.iter().chain(&notes).map(|line| MARGIN + width(line)));
        let top = MARGIN + self.caption.len() as f64 * LINE + 36.0;
        let below = top + self.panels.len() as f64 * PITCH - 24.0;
        let right = ends.fold(LEFT + WIDTH + MARGIN, f64::max) + MARGIN;
        open(out, (right, below + notes.len() as f64 * LINE + MARGIN + 6.0), &self.caption)?;
        for (index, panel) in self.panels.iter().enumerate() {
            self.draw_panel(out, panel, top + index as f64 * PITCH)?;
        }
        text(out, (LEFT + WIDTH / 2.0, below), r#"text-anchor="middle""#, &self.across.0)?;
        for (row, note) in notes.iter().enumerate() {
            text(out, (MARGIN, below + 6.0 + (row + 1) as f64 * LINE), "", note)?;
        }
        writeln!(out, "</svg>")
    }

    fn draw_panel(&self, out: &mut impl Write, panel: &Panel, top: f64) -> fmt::Result {
        let is_finite = |point: &&(f64, f64)| point.0.is_finite() && point.1.is_finite();
        let values = panel.curves.iter().flat_map(|curve| curve.pieces.iter().flatten().filter(is_finite));
        let up = Scale::over(values.map(|point| point.1).chain(panel.span.iter().copied()));
        let across = Scale::over([self.across.1, self.across.2].into_iter());
        let x = |value| tenths(LEFT + WIDTH * across.share(value));
        // The top of the panel is kept for the numbers of the bands.
        let tall = HEIGHT - if self.bands.is_empty() { 12.0 } else { 30.0 };
        let y = |value| tenths(top + HEIGHT - 6.0 - tall * up.share(value));
        let small = |anchor: &str| format!(r#"text-anchor="{anchor}" font-size="12" fill="{GREY}""#);
        text(out, (LEFT, top - 10.0), "", &shortened(&panel.title, 70))?;
        for (index, (from, to, _)) in self.bands.iter().enumerate() {
            let (left, wide) = (x(*from), tenths(x(*to) - x(*from)).max(1.0));
            let fill = if wide < 3.0 { GREY } else { ["#f3f5f8", "#e2e7ee"][index % 2] };
            writeln!(out, r#"<rect x="{left}" y="{top}" width="{wide}" height="{HEIGHT}" fill="{fill}"/>"#)?;
        }
        for (index, (from, to, _)) in self.bands.iter().enumerate() {
            text(out, (x((from + to) / 2.0), top + 15.0), &small("middle"), &(index + 1).to_string())?;
        }
        for tick in up.ticks().filter(|_| !panel.curves.is_empty()) {
            writeln!(out, r##"<path d="M{LEFT} {} h{WIDTH}" stroke="#d0d5dc" stroke-width="0.6"/>"##, y(tick))?;
            text(out, (LEFT - 8.0, y(tick) + 4.0), &small("end"), &figure(tick, 6))?;
        }
        for tick in across.ticks() {
            writeln!(out, r#"<path d="M{} {} v4" stroke="{INK}"/>"#, x(tick), top + HEIGHT)?;
            text(out, (x(tick), top + HEIGHT + 18.0), &small("middle"), &figure(tick, 6))?;
        }
        writeln!(out, r#"<path d="M{LEFT} {top} v{HEIGHT} h{WIDTH}" fill="none" stroke="{INK}"/>"#)?;
        for (index, (curve, colour)) in panel.curves.iter().zip(COLOURS).enumerate() {
            // Each is thinner than the one before, so that curves that coincide are all seen.
            let thickness = tenths(1.5 + 2.5 * 0.45f64.powi(index as i32));
            let style = format!(r#"fill="none" stroke="{colour}" stroke-linecap="round" stroke-linejoin="round""#);
            for piece in curve.pieces.iter().filter(|piece| piece.iter().any(|point| is_finite(&point))) {
                let points = piece.iter().filter(is_finite).map(|&(at, value)| format!("{} {}", x(at), y(value)));
                let thickness = if piece.len() == 1 { 2.2 * thickness } else { thickness };
                writeln!(out, r#"<path d="M{} h0.01" {style} stroke-width="{thickness}"/>"#, joined(points, " L"))?;
            }
            let (left, row) = (LEFT + WIDTH + 16.0, top + 12.0 + index as f64 * LINE);
            writeln!(out, r#"<path d="M{left} {row} h24" {style} stroke-width="{thickness}"/>"#)?;
            text(out, (left + 32.0, row + 5.0), "", &shortened(&curve.name, 40))?;
        }
        Ok(())
    }
}

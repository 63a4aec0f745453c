//! The tree as SVG: time runs to the right, and each leaf has a row.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthChar;

use super::{Extent, Item, Shape, Sketch};

pub const EXTENT: Extent = Extent { items: 150, depth: 16, fan: 12 };

pub const MARGIN: f64 = 20.0;
const ROW: f64 = 42.0;
pub const LINE: f64 = 22.0;
const PADDING: f64 = 10.0;
/// Where a branch bends from its node into its row.
const BEND: f64 = 36.0;
const BLUE: &str = "#0b57d0";
pub const INK: &str = "#1f2328";
pub const GREY: &str = "#656d76";
const FILLS: [&str; 6] = ["#dbeafe", "#fde9c8", "#d9f2de", "#f3dff5", "#fbdcdc", "#d7f1f3"];

#[derive(Clone, Copy)]
enum Stroke {
    Played,
    Chosen,
    Other,
    /// Joins the nodes of an information set.
    Link,
}

/// A generous guess, since the viewer picks the font.
pub fn width(text: &str) -> f64 {
    let advance = |c: char| match c {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | ' ' | '.' | ',' | '\'' | '(' | ')' | '[' | ']' | '/' | ':' | '-' => {
            5.5
        }
        'm' | 'w' | 'M' | 'W' | '%' | '…' | '→' => 13.5,
        'A'..='Z' | '+' | '≈' | '#' | '&' => 10.5,
        _ => 8.8 * c.width().unwrap_or(1) as f64,
    };
    text.chars().map(advance).sum::<f64>().ceil()
}

fn is_boxed(item: &Item) -> bool {
    matches!(item.shape, Shape::Players(_) | Shape::Chance)
}

fn box_width(item: &Item) -> f64 {
    let worth = if is_boxed(item) { (0.85 * width(&item.worth)).ceil() } else { 0.0 };
    (width(&item.text) + 2.0 * PADDING).max(worth)
}

/// The left end and the height of each item.
fn layout(items: &[Item], top: f64) -> Vec<(f64, f64)> {
    let depth = items.iter().map(|item| item.depth).max().unwrap_or(0);
    let (mut boxes, mut labels) = (vec![0.0f64; depth + 1], vec![0.0f64; depth + 1]);
    for item in items {
        labels[item.depth] = labels[item.depth].max(width(&item.branch));
        boxes[item.depth] = boxes[item.depth].max(if is_boxed(item) { box_width(item) } else { 0.0 });
    }
    let mut columns = vec![MARGIN + labels[0]];
    for level in 1..=depth {
        columns.push(columns[level - 1] + boxes[level - 1] + BEND + labels[level] + 2.0 * PADDING);
    }
    // Each item starts with no rows below it, and gathers those of its first and last child.
    let mut spans: Vec<Option<(f64, f64)>> = vec![None; items.len()];
    let mut places = vec![(0.0, 0.0); items.len()];
    let mut row = items.iter().filter(|item| !is_boxed(item)).count() as f64;
    for (index, item) in items.iter().enumerate().rev() {
        row -= f64::from(!is_boxed(item));
        let y = spans[index].map_or(top + row * ROW, |(first, last)| (first + last) / 2.0).round();
        places[index] = (columns[item.depth], y);
        if let Some(parent) = item.parent {
            spans[parent] = Some((y, spans[parent].map_or(y, |(_, last)| last)));
        }
    }
    places
}

pub fn text(out: &mut impl Write, (x, y): (f64, f64), style: &str, text: &str) -> fmt::Result {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(out, r#"<text x="{x}" y="{y}" {style}>{text}</text>"#)
}

/// Draws a path that ends level at `(x, y)`, with an arrowhead unless the branch is not taken.
fn branch(out: &mut impl Write, start: &str, (x, y): (f64, f64), stroke: Stroke) -> fmt::Result {
    let (colour, thickness, head) = match stroke {
        Stroke::Played => (BLUE, 4.5, 6.5),
        Stroke::Chosen => (INK, 1.6, 4.5),
        Stroke::Other => ("#a8afb8", 1.0, 0.0),
        Stroke::Link => return link(out, &format!("{start} H{x}")),
    };
    let end = x - 1.5 * head;
    writeln!(out, r#"<path d="{start} H{end}" fill="none" stroke="{colour}" stroke-width="{thickness}"/>"#)?;
    if head > 0.0 {
        writeln!(out, r#"<path d="M{x} {y} L{} {} v{} z" fill="{colour}"/>"#, end - 1.0, y - head, 2.0 * head)?;
    }
    Ok(())
}

fn link(out: &mut impl Write, path: &str) -> fmt::Result {
    writeln!(out, r#"<path d="{path}" fill="none" stroke="{INK}" stroke-width="1.6" stroke-dasharray="5 4"/>"#)
}

/// Starts a picture, and writes its caption.
pub fn open(out: &mut impl Write, (right, bottom): (f64, f64), caption: &[String]) -> fmt::Result {
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{right}" height="{bottom}" viewBox="0 0 {right} {bottom}" "#
    )?;
    writeln!(out, r#"font-family="Helvetica, Arial, sans-serif" font-size="14" fill="{INK}" role="img">"#)?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    for (row, line) in caption.iter().enumerate() {
        text(
            out,
            (MARGIN, MARGIN + 10.0 + row as f64 * LINE),
            if row == 0 { r#"font-weight="bold""# } else { "" },
            line,
        )?;
    }
    Ok(())
}

fn node(out: &mut impl Write, item: &Item, (x, y): (f64, f64)) -> fmt::Result {
    let (fill, radius) = match item.shape {
        Shape::Players(first) => (FILLS[first % FILLS.len()], 4),
        Shape::Chance => ("#f0f1f3", 12),
        Shape::Leaf if item.is_played => {
            return text(out, (x + 6.0, y + 5.0), &format!(r#"font-weight="bold" fill="{BLUE}""#), &item.text);
        }
        Shape::Leaf => return text(out, (x + 6.0, y + 5.0), "", &item.text),
        _ => return text(out, (x + 6.0, y + 5.0), &format!(r#"font-style="italic" fill="{GREY}""#), &item.text),
    };
    let (top, width) = (y - 12.0, box_width(item));
    writeln!(
        out,
        r#"<rect x="{x}" y="{top}" width="{width}" height="24" rx="{radius}" fill="{fill}" stroke="{GREY}"/>"#
    )?;
    text(out, (x + width / 2.0, y + 5.0), r#"text-anchor="middle""#, &item.text)?;
    text(
        out,
        (x + width / 2.0, y + 25.0),
        &format!(r#"text-anchor="middle" font-size="12" fill="{GREY}""#),
        &item.worth,
    )
}

fn caption(sketch: &Sketch) -> Vec<String> {
    let has_worths = sketch.items.iter().any(|item| is_boxed(item) && !item.worth.is_empty());
    let notes = [
        (sketch.is_partial, "Parts of the tree, marked …, are left out."),
        (has_worths, "Under each node is the result of playing on from there."),
    ];
    sketch
        .caption
        .iter()
        .cloned()
        .chain(notes.iter().filter(|(holds, _)| *holds).map(|&(_, note)| note.into()))
        .collect()
}

/// Draws `sketch` in the layout of `frame`, which has the same items, so that nothing moves from one step to the next.
pub fn draw(out: &mut impl Write, sketch: &Sketch, frame: &Sketch) -> fmt::Result {
    let (items, links, full_caption, caption) = (&sketch.items, sketch.links(), caption(frame), caption(sketch));
    let places = layout(&frame.items, MARGIN + full_caption.len() as f64 * LINE + ROW);
    let is_answered = frame.items[0].is_played;
    let legend = [
        (items[0].is_played, Stroke::Played, "path of play"),
        (is_answered, Stroke::Chosen, if items[0].is_played { "choice off the path" } else { "choice" }),
        (items[0].is_played, Stroke::Other, "not taken"),
        (!links.is_empty(), Stroke::Link, "cannot be told apart"),
    ];
    let legend: Vec<_> = legend.into_iter().filter(|entry| entry.0).map(|(_, stroke, name)| (stroke, name)).collect();
    let entry_width = |name| 60.0 + width(name);
    // Bold text runs wider.
    let ends = frame.items.iter().zip(&places).map(|(item, (x, _))| x + 1.1 * box_width(item));
    let ends = ends.chain(caption.iter().chain(&full_caption).map(|line| MARGIN + 1.1 * width(line)));
    let right = (ends.fold(legend.iter().map(|(_, name)| entry_width(name)).sum(), f64::max) + MARGIN).ceil();
    let legend_y = places.iter().map(|(_, y)| *y).fold(0.0, f64::max) + ROW + PADDING;
    let bottom = legend_y + MARGIN;

    open(out, (right, bottom), &caption)?;
    // The path of play goes on top.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| (items[index].is_played, items[index].is_chosen));
    for (item, (x, y)) in order.into_iter().map(|index| (&items[index], places[index])) {
        if let Some(parent) = item.parent {
            let (from_x, from_y) = (places[parent].0 + box_width(&items[parent]), places[parent].1);
            let (half, bent) = (from_x + BEND / 2.0, from_x + BEND);
            let stroke = [(item.is_played, Stroke::Played), (item.is_chosen, Stroke::Chosen)]
                .into_iter()
                .find(|(holds, _)| *holds);
            let start = format!("M{from_x} {from_y} C{half} {from_y} {half} {y} {bent} {y}");
            branch(out, &start, (x, y), stroke.map_or(Stroke::Other, |(_, stroke)| stroke))?;
            let colour = if item.is_played {
                BLUE
            } else if item.is_chosen || !is_answered {
                INK
            } else {
                GREY
            };
            text(out, (bent + 2.0, y - 7.0), &format!(r#"fill="{colour}""#), &item.branch)?;
        } else if !item.branch.is_empty() {
            text(out, (MARGIN - 4.0, y + 5.0), "", &item.branch)?;
        }
    }
    for (from, to) in links {
        let ((from_x, from_y), (x, y)) = (places[from], places[to]);
        let (from_x, top, x, bottom) = (from_x + 6.0, from_y + 12.0, x + 6.0, y - 12.0);
        // A straight line would seem to take in any node that lies between.
        let is_blocked = items[from + 1..to].iter().any(|item| item.depth == items[from].depth);
        let bow = if is_blocked && items[from].depth == items[to].depth { BEND } else { 0.0 };
        let (upper, lower) = (top + (bottom - top) / 4.0, bottom - (bottom - top) / 4.0);
        link(out, &format!("M{from_x} {top} C{} {upper} {} {lower} {x} {bottom}", from_x - bow, x - bow))?;
    }
    items.iter().zip(&places).try_for_each(|(item, &place)| node(out, item, place))?;
    let mut x = MARGIN;
    for (stroke, name) in legend {
        branch(out, &format!("M{x} {legend_y}"), (x + 34.0, legend_y), stroke)?;
        text(out, (x + 40.0, legend_y + 4.0), &format!(r#"font-size="12" fill="{GREY}""#), name)?;
        x += entry_width(name);
    }
    writeln!(out, "</svg>")
}

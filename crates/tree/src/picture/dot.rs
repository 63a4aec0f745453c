//! The tree for Graphviz.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::{Shape, Sketch};

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub fn draw(out: &mut impl Write, sketch: &Sketch) -> fmt::Result {
    let caption: Vec<String> = sketch.caption.iter().map(|line| escaped(line)).collect();
    writeln!(out, "digraph game {{")?;
    writeln!(
        out,
        "  graph [rankdir=LR, ordering=out, labelloc=t, fontname=Helvetica, label=\"{}\"];",
        caption.join("\\n")
    )?;
    writeln!(out, "  node [fontname=Helvetica];\n  edge [fontname=Helvetica, arrowhead=none, color=\"#8a8f98\"];")?;
    let mut drawn = FxHashMap::default();
    for (index, item) in sketch.items.iter().enumerate() {
        let style = match item.shape {
            Shape::Players(_) => "shape=box, style=rounded",
            Shape::Chance => "shape=ellipse",
            Shape::Leaf | Shape::Omitted => "shape=plaintext",
            Shape::Reference(_) => continue,
        };
        drawn.extend((item.shape != Shape::Omitted).then_some((item.node, index)));
        let entry =
            if item.parent.is_none() && !item.branch.is_empty() { format!("{} ", item.branch) } else { String::new() };
        let is_inner = matches!(item.shape, Shape::Players(_) | Shape::Chance);
        let worth =
            if is_inner && !item.worth.is_empty() { format!("\\n{}", escaped(&item.worth)) } else { String::new() };
        writeln!(out, "  n{index} [label=\"{}{worth}\", {style}];", escaped(&(entry + &item.text)))?;
    }
    for (index, item) in sketch.items.iter().enumerate() {
        let Some(parent) = item.parent else { continue };
        let target = if let Shape::Reference(node) = item.shape { drawn[&node] } else { index };
        let style = match (item.is_played, item.is_chosen) {
            (true, _) => ", penwidth=4, color=\"#0b57d0\", arrowhead=normal",
            (false, true) => ", penwidth=1.5, color=black, arrowhead=normal",
            (false, false) => "",
        };
        writeln!(out, "  n{parent} -> n{target} [label=\"{}\"{style}];", escaped(&item.branch))?;
    }
    for (from, to) in sketch.links() {
        writeln!(out, "  n{from} -> n{to} [style=dashed, color=black, constraint=false];")?;
    }
    writeln!(out, "}}")
}

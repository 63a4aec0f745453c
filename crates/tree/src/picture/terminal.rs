//! The tree in lines of text.

use std::fmt::{self, Write};

use super::{Extent, Sketch};

pub const EXTENT: Extent = Extent { items: 40, depth: 12, fan: 6 };
pub const LEGEND: &str = "══▶ is the path of play, and ──▷ a choice off it";

pub fn draw(out: &mut impl Write, sketch: &Sketch) -> fmt::Result {
    // For each level above the item, whether more branches are to come there.
    let mut continues: Vec<bool> = Vec::new();
    for item in &sketch.items {
        out.write_str("  ")?;
        if item.depth > 0 {
            continues.truncate(item.depth - 1);
            continues.iter().try_for_each(|&more| out.write_str(if more { "│    " } else { "     " }))?;
            continues.push(!item.is_last);
            let line = match (item.is_last, item.is_played) {
                (false, true) => "╞══▶",
                (true, true) => "╘══▶",
                (false, false) if item.is_chosen => "├──▷",
                (true, false) if item.is_chosen => "└──▷",
                (false, false) => "├───",
                (true, false) => "└───",
            };
            write!(out, "{line} ")?;
        }
        writeln!(out, "{}{}{}", item.branch, if item.branch.is_empty() { "" } else { ": " }, item.text)?;
    }
    Ok(())
}

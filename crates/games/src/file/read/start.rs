//! Reads `start`, and stretches it to a size.
//!
//! `*` after a cell, or after some in brackets, repeats them to fill the row. `*` before a row, or before each of
//! several in a run, repeats those rows to fill the height. Several repeats share what there is to fill.

use crate::file::grid::{LONGEST_SIDE, MOST_CELLS};
use crate::file::rules::{BLOCK, EMPTY, HOLE};
use crate::text::{counted, quoted};

/// Columns and rows.
pub(super) type Size = (usize, usize);

/// The part of a rectangle that is board.
#[derive(Clone, Copy)]
pub(super) enum Outline {
    Whole,
    Triangle,
    Hexagon,
}

/// Some cells or rows, and whether they repeat.
type Stretch<T> = Vec<(Vec<T>, bool)>;

/// Reads `7x6`, or `7` for `7x7`.
pub(super) fn size(text: &str) -> Result<Size, String> {
    let lower = text.to_lowercase();
    let (width, height) = lower.split_once(['x', '×', '*']).unwrap_or((&lower, &lower));
    let size = width.trim().parse().ok().zip(height.trim().parse().ok());
    within_limits(size.ok_or_else(|| format!("the size {} is not columns x rows, as in 6x5", quoted(text)))?)
}

fn within_limits((width, height): Size) -> Result<Size, String> {
    if width == 0 || height == 0 {
        Err(format!("a {width}x{height} board has no cells"))
    } else if width.max(height) > LONGEST_SIDE || width * height > MOST_CELLS {
        Err(format!(
            "a {width}x{height} board is too large: the limit is {MOST_CELLS} cells, holes included, and \
             {LONGEST_SIDE} on a side"
        ))
    } else {
        Ok((width, height))
    }
}

/// The board's rows. An error comes with the number of the row that it is about, from 0.
pub(super) fn rows(lines: &[&str], size: Option<Size>, outline: Outline) -> Result<Vec<Vec<char>>, (usize, String)> {
    let mut groups: Stretch<Vec<char>> = Vec::new();
    let mut width = size.map(|size| size.0);
    for (number, line) in lines.iter().map(|line| line.trim()).enumerate().filter(|(_, line)| !line.is_empty()) {
        let (text, repeats) = line.strip_prefix('*').map_or((line, false), |text| (text, true));
        let refuse = |cause: String| (number, format!("the row {} {cause}", quoted(line)));
        let cells = cells(text).map_err(refuse)?;
        if size.is_none() && (repeats || cells.iter().any(|part| part.1)) {
            return Err(refuse("stretches, so the game needs a size; add `size: 5x5`".to_owned()));
        }
        let width = *width.get_or_insert(cells.len());
        let row = filled(&cells, width, size.is_some());
        let row = row.ok_or_else(|| match size {
            Some(_) => refuse(format!("cannot be {width} wide; a `*` after a cell lets it repeat")),
            None => refuse(format!("has {}, and the first has {width}; `_` is no cell", counted(cells.len(), "cell"))),
        })?;
        match groups.last_mut().filter(|group| group.1 && repeats) {
            Some(group) => group.0.push(row),
            None => groups.push((vec![row], repeats)),
        }
    }
    let (width, height) = within_limits(size.unwrap_or((width.unwrap_or(0), groups.len()))).map_err(|it| (0, it))?;
    let mut rows = filled(&groups, height, true)
        .ok_or_else(|| (0, format!("the start cannot be {height} high; a `*` before a row lets it repeat")))?;
    let (least, most) = match outline {
        Outline::Whole => return Ok(rows),
        Outline::Triangle if width == height => (0, width - 1),
        Outline::Hexagon if width == height && width % 2 == 1 => (width / 2, width / 2 * 3),
        Outline::Triangle => return Err((0, "a triangle has one number for its size, as in 6".to_owned())),
        Outline::Hexagon => return Err((0, "a hexagon has one odd number for its size, as in 5".to_owned())),
    };
    for (row, cells) in rows.iter_mut().enumerate() {
        let outside = cells.iter_mut().enumerate().filter(|(column, _)| !(least..=most).contains(&(column + row)));
        outside.for_each(|(_, cell)| *cell = HOLE);
    }
    Ok(rows)
}

fn cells(text: &str) -> Result<Stretch<char>, String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.len() > 1 && !text.contains('*') && words.iter().any(|word| word.chars().count() > 1) {
        return Err("looks like several rows; write `start: |`, and each row on a line of its own".to_owned());
    }
    let (mut parts, mut is_open) = (Stretch::<char>::new(), false);
    for sign in words.concat().chars() {
        let is_cell = sign.is_ascii_alphabetic() || [EMPTY, BLOCK, HOLE].contains(&sign);
        match (sign, parts.last_mut()) {
            (_, Some(part)) if is_cell && is_open => part.0.push(sign),
            _ if is_cell => parts.push((vec![sign], false)),
            ('(', _) if !is_open => {
                is_open = true;
                parts.push((Vec::new(), false));
            }
            (')', Some(part)) if is_open && !part.0.is_empty() => is_open = false,
            ('*', Some(part)) if !is_open => part.1 = true,
            _ => return Err(format!("has {sign:?}; a cell is a letter, `.` if empty, `%` if a block, or `_` if none")),
        }
    }
    if is_open { Err("opens ( and lacks )".to_owned()) } else { Ok(parts) }
}

/// Exactly `length` items. With `may_grow`, items that are all alike repeat unasked.
fn filled<T: Clone + PartialEq>(parts: &Stretch<T>, length: usize, may_grow: bool) -> Option<Vec<T>> {
    let fixed: Vec<T> = parts.iter().filter(|part| !part.1).flat_map(|part| part.0.clone()).collect();
    let mut repeats = parts.iter().filter(|part| part.1).count();
    if repeats == 0 {
        let alike = fixed.first().filter(|first| may_grow && fixed.iter().all(|item| item == *first));
        return alike.map(|item| vec![item.clone(); length]).or((fixed.len() == length).then_some(fixed));
    }
    let (mut spare, mut all) = (length.checked_sub(fixed.len())?, Vec::new());
    for (items, is_repeated) in parts {
        let count = if *is_repeated { spare / repeats } else { items.len() };
        if *is_repeated {
            (spare, repeats) = (spare - count, repeats - 1);
        }
        all.extend(items.iter().cycle().take(count).cloned());
    }
    Some(all)
}

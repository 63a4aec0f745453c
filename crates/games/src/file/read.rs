//! From a game file's text to its [`Rules`]. Every mistake is reported with its line and its likely cure.

mod direction;
mod pattern;
mod start;
mod yaml;

use xxhash_rust::xxh3::xxh3_64;

use self::pattern::Vocabulary;
use self::start::Outline;
use self::yaml::Item;
use super::grid::{CellId, Grid, set_of};
use super::rules::{Along, Change, Clause, EndRule, HOLE, MoveRule, Need, Output, Part, Rules, Side};
use crate::text::quoted;
use crate::{GameError, Value};

/// The longest file that is read.
pub const MOST_BYTES: usize = 64 << 10;
/// The part of a turn is one byte of a position.
const MOST_PARTS: usize = 32;
const LONGEST_NAME: usize = 60;

type Read<T> = Result<T, GameError>;

/// `size` overrules the file's own.
pub(super) fn read(text: &str, size: Option<&str>) -> Read<Rules> {
    if text.len() > MOST_BYTES {
        return Err(GameError::new(format!("the file passes the limit of {} KiB for a game", MOST_BYTES >> 10)));
    }
    // Pasting from a web page or a chat adds hard spaces and fences.
    let lines = text
        .trim_start_matches('\u{feff}')
        .split_inclusive('\n')
        .map(|line| if line.starts_with("```") { "\n" } else { line });
    let root = yaml::parse(&lines.collect::<String>().replace('\u{a0}', " "))?;
    let keys = [
        "name", "about", "sides", "size", "outline", "start", "grid", "pieces", "cells", "moves", "ends", "stuck",
        "points", "players",
    ];
    let fields = root.fields("a game, with the keys `start` and `moves`", keys)?;
    let [name, about, sides, own_size, outline, start, grid, pieces, cells, moves, ends, stuck, points, players] =
        fields;

    let is_solo = choice(players, "1 or 2 players", &[("1", true), ("2", false)])?.unwrap_or(false);
    let is_hex = choice(grid, "`square` or `hex`", &[("square", false), ("hex", true)])?.unwrap_or(false);
    let results = [("loss", Some(Value::Loss)), ("win", Some(Value::Win)), ("draw", Some(Value::Draw)), ("pass", None)];
    let stuck = choice(stuck, "`loss`, `win`, `draw` or `pass`", &results)?.unwrap_or(Some(Value::Loss));
    let has_points = choice(points, "`points: pieces`", &[("pieces", ())])?.is_some();
    let start = start.ok_or_else(|| root.error("the game has no `start`; add `start: |` and the board's rows"))?;
    let moves = moves.ok_or_else(|| root.error("the game has no `moves`; add a list, such as `- do: . -> x`"))?;
    if let Some(ends) = ends.filter(|ends| has_points && !ends.items().is_empty()) {
        return Err(ends.error("a game with `points` has no `ends`: it is over when no move is left"));
    }

    let pieces = read_pieces(pieces, is_solo)?;
    let (grid, board) = read_start(start, size, own_size, outline, is_hex, &pieces)?;
    let regions = cells.map_or(Ok(Vec::new()), |cells| read_regions(cells, &grid))?;
    let mut reader = Reader {
        words: Vocabulary { pieces: &pieces, regions: &regions, is_hex },
        is_solo,
        moves: Vec::new(),
        parts: vec![Part::default()],
    };
    reader.parts[0].moves = reader.moves(moves, None)?;
    let ends = ends.map_or(&[][..], Item::items).iter().map(|end| reader.end(end)).collect::<Read<_>>()?;
    let Reader { moves, parts, .. } = reader;

    let essence = fields[6..].iter().map(|field| field.map(Item::essence).unwrap_or_default() + "\n");
    let essence = format!("{} {}\n{}", grid.width, String::from_iter(&board), essence.collect::<String>());
    Ok(Rules {
        name: name.map(short_text).transpose()?,
        about: about.map(|about| about.text("a sentence or two").map(one_line)).transpose()?,
        sides: read_sides(sides, &pieces, is_solo)?,
        digest: xxh3_64(essence.as_bytes()),
        start: board,
        grid,
        pieces,
        regions,
        moves,
        parts,
        ends,
        stuck,
        has_points,
        is_solo,
    })
}

fn choice<T: Copy>(item: Option<&Item>, what: &str, choices: &[(&str, T)]) -> Read<Option<T>> {
    item.map(|item| item.choice(what, choices)).transpose()
}

fn flag(item: Option<&Item>) -> Read<bool> {
    let meanings = [("true", true), ("yes", true), ("false", false), ("no", false)];
    Ok(choice(item, "`true` or `false`", &meanings)?.unwrap_or(false))
}

fn one_line(text: &str) -> String {
    let words = text.split(|sign: char| sign.is_whitespace() || sign.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn short_text(item: &Item) -> Read<String> {
    let what = format!("a name of 1 to {LONGEST_NAME} letters");
    let text = one_line(item.text(&what)?);
    if (1..=LONGEST_NAME).contains(&text.chars().count()) { Ok(text) } else { Err(item.expected(&what)) }
}

fn read_pieces(item: Option<&Item>, is_solo: bool) -> Read<[Vec<char>; 2]> {
    let (capitals, small) = ('A'..='Z', 'a'..='z');
    let Some(item) = item else {
        return Ok(if is_solo {
            [capitals.chain(small).collect(), vec![]]
        } else {
            [capitals.collect(), small.collect()]
        });
    };
    let what = "each side's letters, as in `pieces: [x, o]`";
    let pieces: [Vec<char>; 2] = match item.words(what)?[..] {
        [own] if is_solo => [own.chars().collect(), Vec::new()],
        [first, second] => [first, second].map(|letters| letters.chars().collect()),
        _ => return Err(item.expected(what)),
    };
    let all = pieces.concat();
    if let Some(odd) = all.iter().find(|letter| !letter.is_ascii_alphabetic()) {
        return Err(item.error(format!("{odd:?} cannot be a piece; use letters from a to z")));
    }
    if let Some(twice) = (1..all.len()).find(|&at| all[..at].contains(&all[at])) {
        return Err(item.error(format!("{} stands twice in `pieces`; each piece has its own letter", all[twice])));
    }
    if !is_solo && pieces[0].len() != pieces[1].len() {
        return Err(item.error("the sides need as many letters each, in matching order, as in [PK, pk]"));
    }
    Ok(pieces)
}

fn read_sides(item: Option<&Item>, pieces: &[Vec<char>; 2], is_solo: bool) -> Read<[String; 2]> {
    let Some(item) = item else {
        return Ok(match pieces {
            _ if is_solo => ["player", ""].map(str::to_owned),
            [first, second] if first.len() == 1 => [first, second].map(String::from_iter),
            _ => ["first", "second"].map(str::to_owned),
        });
    };
    let sides = match item.items() {
        [only] if is_solo => [short_text(only)?, String::new()],
        [first, second] => [short_text(first)?, short_text(second)?],
        _ => return Err(item.error("`sides` needs two names, as in [White, Black]")),
    };
    // A position names its side to move by number or by name.
    if sides[0] == sides[1] || sides[0] == "2" || sides[1] == "1" {
        return Err(item.error("the sides' names could be confused; give each its own, as in [White, Black]"));
    }
    Ok(sides)
}

fn read_start(
    start: &Item,
    size: Option<&str>,
    own_size: Option<&Item>,
    outline: Option<&Item>,
    is_hex: bool,
    pieces: &[Vec<char>; 2],
) -> Read<(Grid, Vec<char>)> {
    let size = match (size, own_size) {
        (Some(size), _) => Some(start::size(size).map_err(GameError::new)?),
        (None, Some(item)) => Some(start::size(item.text("a size, as in 6x5")?).map_err(|cause| item.error(cause))?),
        (None, None) => None,
    };
    let outlines = [("triangle", Outline::Triangle), ("hexagon", Outline::Hexagon)];
    let outline = choice(outline, "`triangle` or `hexagon`", &outlines)?.unwrap_or(Outline::Whole);
    let texts = start.items().iter().map(|row| row.as_text().ok_or_else(|| row.expected("a row of the board")));
    let texts = texts.collect::<Read<Vec<_>>>()?;
    let lines: Vec<&str> = texts.iter().flat_map(|text| text.split(['\n', '/'])).collect();
    let line = |row: usize| match start.items() {
        [only] => only.line + if texts[0].contains('\n') { row } else { 0 },
        rows => rows.get(row).unwrap_or(start).line,
    };
    let rows = start::rows(&lines, size, outline).map_err(|(row, cause)| GameError::at_line(line(row), cause))?;
    let is_stranger = |sign: &char| sign.is_ascii_alphabetic() && !pieces.concat().contains(sign);
    if let Some((row, sign)) = lines.iter().enumerate().find_map(|(row, it)| Some((row, it.chars().find(is_stranger)?)))
    {
        return Err(GameError::at_line(
            line(row),
            format!("the start has {sign}, which is not among `pieces`; add it"),
        ));
    }
    let board = rows.concat();
    let cells = set_of((0..board.len()).filter(|&cell| board[cell] != HOLE).map(|cell| cell as CellId));
    if cells == 0 {
        return Err(start.error("the start has no cell; an empty one is `.`"));
    }
    Ok((Grid { width: rows[0].len(), height: rows.len(), is_hex, cells }, board))
}

fn read_regions(item: &Item, grid: &Grid) -> Read<Vec<(String, u64)>> {
    let region = |(key, name, cells): (&Item, &str, &Item)| {
        if name.is_empty() || name.contains(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign)) {
            return Err(key.expected("a name of one word"));
        }
        let cell = |cell: &str| {
            let (width, height) = (grid.width, grid.height);
            grid.named(cell)
                .ok_or_else(|| cells.error(format!("{} is no cell of this {width}x{height} board", quoted(cell))))
        };
        let listed = cells.words("cells, as in [a1, c3]")?.into_iter().map(cell).collect::<Read<Vec<_>>>()?;
        Ok((name.to_owned(), set_of(listed)))
    };
    item.entries("names with their cells, as in `cells: {centre: d4}`")?.into_iter().map(region).collect()
}

/// Reads moves and ends.
struct Reader<'a> {
    words: Vocabulary<'a>,
    is_solo: bool,
    moves: Vec<MoveRule>,
    parts: Vec<Part>,
}

impl Reader<'_> {
    /// The indices of these moves. `parent` is the side of the move whose `next` they are.
    fn moves(&mut self, list: &Item, parent: Option<Option<Side>>) -> Read<Vec<usize>> {
        if list.items().is_empty() {
            return Err(list.error("the list of moves is empty; add one, such as `- do: . -> x`"));
        }
        list.items().iter().map(|item| self.one_move(item, parent)).collect()
    }

    fn one_move(&mut self, item: &Item, parent: Option<Option<Side>>) -> Read<usize> {
        let keys = ["do", "along", "side", "if", "then", "forced", "next", "again", "optional", "anywhere"];
        let [change, along, side, conditions, effects, forced, next, again, optional, anywhere] =
            item.fields("a move, as in `- do: . -> x`", keys)?;
        if let Some(side) = side.filter(|_| parent.is_some()) {
            return Err(side.error("a `next` has the side of its move; put `side` there"));
        }
        let side = parent.map_or_else(|| self.side(side), Ok)?;
        let effects = effects.map_or(&[][..], Item::items).iter().map(|effect| self.effect(effect));
        let rule = MoveRule {
            line: item.line,
            side,
            change: self.change(item, change, along)?,
            conditions: conditions.map_or(Ok(Vec::new()), |conditions| self.clauses(conditions, None))?,
            effects: effects.collect::<Read<_>>()?,
            is_forced: flag(forced)?,
            is_anywhere: flag(anywhere)?,
            next: None,
        };
        let own = &self.words.pieces[side.unwrap_or(Side::First) as usize];
        let has_anchor = rule.change.right.iter().any(|it| matches!(it, Output::Put(piece) if own.contains(piece)));
        let (index, mut needs_anchor) = (self.moves.len(), !rule.effects.is_empty());
        self.moves.push(rule);

        let mut part = Part { moves: Vec::from_iter(flag(again)?.then_some(index)), is_optional: flag(optional)? };
        part.moves.extend(next.map_or(Ok(Vec::new()), |next| self.moves(next, Some(side)))?);
        needs_anchor |= part.moves.iter().any(|&next| !self.moves[next].is_anywhere);
        if needs_anchor && !has_anchor {
            return Err(item.error(
                "`then`, `next` and `again` begin at the last piece of the mover's on the right of `do`, and it names none",
            ));
        } else if part.moves.is_empty() && part.is_optional {
            return Err(
                item.error("`optional` lets the player stop before a `next` or `again`, and this move has neither")
            );
        } else if self.parts.len() >= MOST_PARTS {
            return Err(item.error(format!("the file passes the limit of {MOST_PARTS} parts of a turn")));
        } else if !part.moves.is_empty() {
            self.moves[index].next = Some(self.parts.len());
            self.parts.push(part);
        }
        Ok(index)
    }

    fn change(&self, entry: &Item, change: Option<&Item>, along: Option<&Item>) -> Read<Change> {
        let change =
            change.ok_or_else(|| entry.error("this entry has no `do`; if it goes on above, take its `-` away"))?;
        self.words.change(change.text("`LEFT -> RIGHT`")?, self.along(along)?).map_err(|cause| change.error(cause))
    }

    fn effect(&self, item: &Item) -> Read<(Need, Change)> {
        match item.fields("an effect, as in `{do: xo+x -> xx+x}`", ["do", "along", "must", "not"])? {
            [None, along, None, Some(pattern)] => {
                let read = self.words.pattern(pattern.text("a pattern")?, self.along(along)?);
                Ok((Need::Never, read.map_err(|cause| pattern.error(cause))?))
            }
            [change, along, must, None] => {
                Ok((if flag(must)? { Need::Must } else { Need::May }, self.change(item, change, along)?))
            }
            _ => Err(item.error("`not` is an effect of its own; give it its own entry")),
        }
    }

    fn end(&self, item: &Item) -> Read<EndRule> {
        let [win, loss, draw, along, side] =
            item.fields("an end, as in `- win: xxx`", ["win", "loss", "draw", "along", "side"])?;
        let (value, conditions) = match [win, loss, draw] {
            [Some(conditions), None, None] => (Value::Win, conditions),
            [None, Some(conditions), None] => (Value::Loss, conditions),
            [None, None, Some(conditions)] => (Value::Draw, conditions),
            _ => return Err(item.error("an end has just one of `win`, `loss` and `draw`; begin each end with `-`")),
        };
        if conditions.items().is_empty() {
            return Err(conditions.expected("a condition"));
        }
        Ok(EndRule { line: item.line, side: self.side(side)?, value, conditions: self.clauses(conditions, along)? })
    }

    fn clauses(&self, list: &Item, along: Option<&Item>) -> Read<Vec<Clause>> {
        let what = "a condition, such as `xxx`, `x < 3` or `{has: xx, along: n}`";
        let clause = |item: &Item| {
            let [text, own] =
                if item.as_text().is_some() { [Some(item), None] } else { item.fields(what, ["has", "along"])? };
            let text = text.ok_or_else(|| item.expected(what))?;
            self.words.clause(text.text(what)?, self.along(own.or(along))?).map_err(|cause| text.error(cause))
        };
        list.items().iter().map(clause).collect()
    }

    fn along(&self, item: Option<&Item>) -> Read<Option<Along>> {
        let read = |item: &Item| {
            direction::along(&item.words("a direction, or a list")?, self.words.is_hex).map_err(|it| item.error(it))
        };
        item.map(read).transpose()
    }

    fn side(&self, item: Option<&Item>) -> Read<Option<Side>> {
        let sides = [("first", Side::First), ("1", Side::First), ("second", Side::Second), ("2", Side::Second)];
        match self.is_solo {
            true => choice(item, "`first`, the only side of this game", &sides[..2]),
            false => choice(item, "`first` or `second`", &sides),
        }
    }
}

//! Reads patterns, rewrites and conditions. An error is the mistake and its cure, without the line.

use super::direction;
use crate::file::rules::{Along, BLOCK, Cells, Change, Claim, Clause, EMPTY, HOLE, Output, Region, Term};
use crate::text::quoted;

/// Each repeat multiplies the ways to lay a pattern.
const MOST_REPEATS: usize = 4;
const MOST_TERMS: usize = 100;

type Read<T> = Result<T, String>;

/// What a pattern may name.
pub(super) struct Vocabulary<'a> {
    pub pieces: &'a [Vec<char>; 2],
    pub regions: &'a [(String, u64)],
    pub is_hex: bool,
}

impl Vocabulary<'_> {
    /// Reads `LEFT -> RIGHT`.
    pub fn change(&self, text: &str, along: Option<Along>) -> Read<Change> {
        let Some((left, right)) = text.split_once("->").or_else(|| text.split_once('→')) else {
            return Err(format!("{} has no `->`; write what is there, then what it becomes: `. -> x`", quoted(text)));
        };
        let pattern = self.pattern(left, along)?;
        let right = self.outputs(right, &pattern).map_err(|cause| format!("the right of {} {cause}", quoted(text)))?;
        Ok(Change { right, ..pattern })
    }

    /// Reads a pattern, as a change that keeps every cell.
    pub fn pattern(&self, text: &str, along: Option<Along>) -> Read<Change> {
        let refuse = |cause: &str| format!("the pattern {} {cause}", quoted(text.trim()));
        let rows = text.split('/').map(|row| self.terms(row)).collect::<Read<Vec<_>>>().map_err(|it| refuse(&it))?;
        let (left, row_length) = (rows.concat(), (rows.len() > 1).then(|| rows[0].len()));
        let repeats = left.iter().filter(|term| term.repeat.is_some()).count();
        if rows.iter().any(Vec::is_empty) {
            return Err(refuse("lacks a cell; an empty one is `.`"));
        } else if repeats > MOST_REPEATS || left.len() > MOST_TERMS {
            return Err(refuse(&format!("passes the limit of {MOST_TERMS} items, {MOST_REPEATS} of them with * or +")));
        } else if left.iter().any(|term| term.may_be_off && term.repeat.is_some()) {
            return Err(refuse("repeats `|`; one is enough"));
        } else if row_length.is_some_and(|length| repeats > 0 || rows.iter().any(|row| row.len() != length)) {
            return Err(refuse("has several rows, so they must be of one length, with no * or +; fill them with `?`"));
        } else if row_length.is_none() && left.iter().skip(1).rev().skip(1).any(|term| term.may_be_off) {
            return Err(refuse("has `|` in its middle; it stands first or last"));
        }
        // Rows laid along a diagonal would be spread apart, which nobody who draws a shape means.
        let usual = if row_length.is_some() && !self.is_hex { "orthogonal" } else { "all" };
        let along = along.map_or_else(|| direction::along(&[usual], self.is_hex), Ok)?;
        Ok(Change { right: vec![Output::Keep; left.len()], left, row_length, along })
    }

    pub fn clause(&self, text: &str, along: Option<Along>) -> Read<Clause> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (is_negated, words) = if let ["not", rest @ ..] = &words[..] { (true, rest) } else { (false, &words[..]) };
        let text = &words.join(" ");
        if text.contains("->") {
            return Err(format!("the condition {} has `->`; a condition only looks, as in `xxx`", quoted(text)));
        }
        if let Some(at) = words.iter().position(|&word| word == "joins") {
            let edges = words[at + 1..].iter().flat_map(|word| word.split(',')).filter(|it| !["", "and"].contains(it));
            let edges = edges.map(|name| self.region(name)).collect::<Read<Vec<_>>>()?;
            if edges.is_empty() {
                return Err(format!("{} names no edge; write `x joins n s`", quoted(text)));
            }
            let along = along.map_or_else(|| direction::along(&["all"], self.is_hex), Ok)?;
            return Ok(Clause {
                is_negated,
                claim: Claim::Joins(self.one_term(&words[..at].join(" "))?, edges, along),
            });
        }
        let Some(at) = text.find(['<', '=', '>', '!']) else {
            return Ok(Clause { is_negated, claim: Claim::Matches(self.pattern(text, along)?) });
        };
        let number = text[at..].trim_start_matches(['<', '=', '>', '!']);
        let sign = &text[at..text.len() - number.len()];
        let malformed = || format!("{} is no count; write a piece, one of < <= = >= >, and a number", quoted(text));
        let number = u32::from(number.trim().parse::<u16>().map_err(|_| malformed())?);
        let (is_opposite, least, most) = match sign {
            "=" | "==" | "!=" => (sign == "!=", number, number),
            ">=" | "<" => (sign == "<", number, u32::MAX),
            "<=" | ">" => (sign == ">", 0, number),
            _ => return Err(malformed()),
        };
        Ok(Clause {
            is_negated: is_negated != is_opposite,
            claim: Claim::Count(self.one_term(&text[..at])?, least, most),
        })
    }

    fn one_term(&self, text: &str) -> Read<Term> {
        let refuse = |cause: &str| format!("{} {cause}", quoted(text.trim()));
        match &self.terms(text).map_err(|cause| refuse(&cause))?[..] {
            [term] if term.repeat.is_none() && !term.may_be_off => Ok(term.clone()),
            _ => Err(refuse("is not one kind of piece; put several in brackets, as in \"[PK] < 3\"")),
        }
    }

    fn terms(&self, text: &str) -> Read<Vec<Term>> {
        let (mut terms, mut rest) = (Vec::<Term>::new(), text.trim());
        while let Some(sign) = rest.chars().next() {
            rest = &rest[sign.len_utf8()..];
            let mut inside = |close: char| {
                let (inside, after) =
                    rest.split_once(close).ok_or_else(|| format!("opens {sign} and lacks {close}"))?;
                rest = after;
                Ok::<_, String>(inside.trim())
            };
            match (sign, terms.last_mut().filter(|last| last.repeat.is_none())) {
                ('*' | '+', Some(last)) => last.repeat = Some(usize::from(sign == '+')),
                ('(', Some(last)) if last.region.is_none() => {
                    last.region = Some(self.region(inside(')')?).map_err(|cause| format!("is wrong: {cause}"))?);
                }
                ('*' | '+' | '(', _) => return Err(format!("has {sign} with no cell just before it")),
                ('[', _) => terms.push(self.term(inside(']')?)?),
                _ => terms.push(self.term(&sign.to_string())?),
            }
            rest = rest.trim_start();
        }
        Ok(terms)
    }

    fn term(&self, signs: &str) -> Read<Term> {
        let listed = signs.strip_prefix('^').filter(|listed| !listed.is_empty() && !listed.contains(['?', '|']));
        let signs = listed.unwrap_or(signs);
        let symbols = signs.chars().filter(|&sign| !matches!(sign, '?' | '|' | ',' | ' '));
        let symbols = symbols.map(|sign| self.symbol(sign)).collect::<Read<Vec<char>>>()?;
        let may_be_off = signs.contains('|');
        match signs.contains('?') {
            true => Ok(Term { is_negated: true, may_be_off, ..Term::default() }),
            false if signs.is_empty() => Err("has nothing between [ and ]".to_owned()),
            false => Ok(Term { symbols, is_negated: listed.is_some(), may_be_off, ..Term::default() }),
        }
    }

    fn symbol(&self, sign: char) -> Read<char> {
        match sign {
            EMPTY | BLOCK => Ok(sign),
            _ if self.pieces.iter().any(|letters| letters.contains(&sign)) => Ok(sign),
            HOLE => Err("has `_`; in a pattern a place off the board is `|`".to_owned()),
            'a'..='z' | 'A'..='Z' => {
                Err(format!("has {sign}, which is not among `pieces`; mind its letter case, or add it there"))
            }
            _ => Err(format!("has {sign:?}; use a piece's letter, or one of . % ? | [ ] * +")),
        }
    }

    fn region(&self, text: &str) -> Read<Region> {
        let (name, is_outside) = text.strip_prefix("not ").map_or((text, false), |name| (name.trim(), true));
        let listed = self.regions.iter().position(|(known, _)| known == name).map(Cells::Listed);
        let cells = listed.or_else(|| direction::direction(name).map(Cells::Edge)).ok_or_else(|| {
            format!("{} is neither an edge (n, e, s, w, f, r, b, l) nor a name under `cells`", quoted(name))
        })?;
        Ok(Region { name: name.to_owned(), cells, is_outside })
    }

    fn outputs(&self, text: &str, pattern: &Change) -> Read<Vec<Output>> {
        let runs: Vec<usize> = (0..pattern.left.len()).filter(|&at| pattern.left[at].repeat.is_some()).collect();
        let (mut outputs, mut repeats, mut copied) = (Vec::new(), Vec::new(), Vec::new());
        let mut signs = text.chars().filter(|sign| !sign.is_whitespace()).peekable();
        let mut breaks = Vec::new();
        while let Some(sign) = signs.next() {
            match sign {
                '/' => breaks.push(outputs.len()),
                '?' | '|' => outputs.push(Output::Keep),
                '*' | '+' => repeats.push((outputs.len().wrapping_sub(1), usize::from(sign == '+'))),
                '$' => {
                    let number = signs.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10)).unwrap_or(1);
                    let run = runs.get((number as usize).wrapping_sub(1));
                    copied.push(*run.ok_or("has a `$` for which the left has no * or +")?);
                    outputs.push(Output::Run(copied[copied.len() - 1]));
                }
                '[' | '(' => return Err(format!("has {sign}; it names one content for each cell, or `?` to keep it")),
                _ => outputs.push(Output::Put(self.symbol(sign)?)),
            }
        }
        let items = pattern.left.len();
        let left_repeats = runs.iter().filter_map(|&at| Some((at, pattern.left[at].repeat?)));
        copied.sort_unstable();
        if outputs.len() != items {
            Err(format!(
                "has {} items and the left {items}; give each cell one, `?` if it stays as it is",
                outputs.len()
            ))
        } else if !breaks.into_iter().eq(pattern.row_length.into_iter().flat_map(|row| (row..items).step_by(row))) {
            Err("has other rows than the left; put `/` in the same places".to_owned())
        } else if copied.is_empty() && !left_repeats.eq(repeats.iter().copied()) {
            Err("needs * and + in the same places as the left".to_owned())
        } else if !copied.is_empty() && (copied != runs || !repeats.is_empty()) {
            Err("copies a run, so it needs each run of the left once, as $1, $2, and no * or +".to_owned())
        } else {
            Ok(outputs)
        }
    }
}

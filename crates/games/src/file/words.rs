//! Reads rules back in words, so that a designer can see what a file really says.

use super::layout::Layout;
use super::rules::{
    Along, BLOCK, Cells, Change, Claim, Clause, EMPTY, EndRule, MoveRule, Need, Output, Region, Rules, Side, Term,
};
use crate::Value;
use crate::guide::listed;

pub(super) fn sentences(rules: &Rules, layout: &Layout) -> Vec<String> {
    let own = |side: Side| Vec::from_iter(layout.symbols.iter().filter(|&&symbol| rules.owner(symbol) == Some(side)));
    let has = |side: Side| match &own(side)[..] {
        [] => String::new(),
        [piece] if rules.sides[side as usize] == piece.to_string() => String::new(),
        pieces => format!(" has {} and", listed(pieces, "and")),
    };
    let [first, second] = &rules.sides;
    let mut sentences = vec![match rules.is_solo {
        true => "One player makes every move.".to_owned(),
        false => format!("{first}{} moves first; {second}{} moves second.", has(Side::First), has(Side::Second)),
    }];
    let voice = |side: Option<Side>| Voice { rules, is_exchanged: false, side: side.unwrap_or(Side::First) };
    let subject = |side: Option<Side>| {
        if rules.is_solo { "The player" } else { &rules.sides[side.unwrap_or(Side::First) as usize] }
    };
    for rule in rules.parts[0].moves.iter().map(|&entry| &rules.moves[entry]) {
        let verb = if rule.is_forced { "must, before any move that is not forced," } else { "may" };
        sentences.push(format!("{} {verb} {}.", subject(rule.side), voice(rule.side).whole_move(rule)));
    }
    for end in &rules.ends {
        let result = [(Value::Win, "wins"), (Value::Loss, "loses")]
            .iter()
            .find(|it| it.0 == end.value)
            .map_or("draws", |it| it.1);
        sentences.push(format!(
            "{} {result} if, after their move, {}.",
            subject(end.side),
            voice(end.side).clauses(&end.conditions)
        ));
    }
    let sides = rules.moves.iter().map(|rule| rule.side).chain(rules.ends.iter().map(|end| end.side));
    if !rules.is_solo && sides.clone().any(|side| side.is_none()) {
        let which = if sides.clone().all(|side| side.is_none()) {
            "the same rules"
        } else {
            "those rules too that are not one side's alone"
        };
        sentences.push(format!("{second} has {which}, with the pieces exchanged, and faces the other way."));
    }
    let stuck = match (rules.stuck, rules.has_points) {
        (None, _) if !rules.is_solo => "A side with no move passes, and when neither can move the game is over",
        (_, true) | (None, _) => "With no move to make, the game is over",
        (Some(Value::Loss), _) => "Whoever has no move loses",
        (Some(Value::Win), _) => "Whoever has no move wins",
        (Some(Value::Draw), _) => "With no move to make, the game is drawn",
    };
    let result = match rules.stuck {
        _ if rules.has_points => "; the margin is one's own pieces less the other side's",
        None => " and drawn",
        Some(_) => "",
    };
    sentences.push(format!("{stuck}{result}."));
    sentences
}

/// Why the game has ended after a move of this side's.
pub(super) fn reason(rules: &Rules, end: &EndRule, side: Side) -> String {
    Voice { rules, side, is_exchanged: end.side.is_none() && side == Side::Second }.clauses(&end.conditions)
}

/// Says entries as one side reads them.
struct Voice<'a> {
    rules: &'a Rules,
    side: Side,
    is_exchanged: bool,
}

impl Voice<'_> {
    fn whole_move(&self, rule: &MoveRule) -> String {
        let mut text = self.change(&rule.change);
        if !rule.conditions.is_empty() {
            text += &format!(", if {}", self.clauses(&rule.conditions));
        }
        for (need, change) in &rule.effects {
            text += &match need {
                Need::May => format!("; from that piece, wherever it fits, {}", self.change(change)),
                Need::Must => format!("; from that piece, wherever it fits and at least once, {}", self.change(change)),
                Need::Never => format!("; but not so that from that piece {}", self.pattern(change)),
            };
        }
        if let Some(part) = rule.next.map(|next| &self.rules.parts[next]) {
            let next = |&entry: &usize| match &self.rules.moves[entry] {
                next if std::ptr::eq(next, rule) => {
                    format!("do so again{}", if next.is_anywhere { "" } else { " with that piece" })
                }
                next if next.is_anywhere => self.whole_move(next),
                next => format!("from that piece {}", self.whole_move(next)),
            };
            let need = if part.is_optional { "may" } else { "if that is possible, must" };
            text += &format!("; and then, {need} {}", part.moves.iter().map(next).collect::<Vec<_>>().join(", or "));
        }
        text
    }

    fn change(&self, change: &Change) -> String {
        let (way, put) = (self.along(&change.along), Output::Put);
        let piece = |term: &Term| match term.symbols[..] {
            [piece] if !term.is_negated && term.repeat.is_none() && self.rules.owner(piece) == Some(self.side) => {
                Some(piece)
            }
            _ => None,
        };
        let is_plain = change.row_length.is_none() && change.left.iter().all(|term| !term.may_be_off);
        match (&change.left[..], &change.right[..]) {
            ([cell], &[Output::Put(symbol)]) if cell.repeat.is_none() && symbol == EMPTY => {
                format!("remove {}", self.term(cell))
            }
            ([cell], &[Output::Put(symbol)]) if cell.repeat.is_none() => {
                format!("put {} on {}", self.symbol(symbol), self.term(cell))
            }
            ([cell, beside], &[Output::Put(symbol), Output::Keep])
                if change.row_length.is_none() && symbol != EMPTY && cell.repeat.or(beside.repeat).is_none() =>
            {
                format!(
                    "put {} on {} that is next to {}, going {way}",
                    self.symbol(symbol),
                    self.term(cell),
                    self.term(beside)
                )
            }
            ([from, between @ .., to], &[first, ref rest @ .., Output::Put(landed)])
                if is_plain
                    && first == put(EMPTY)
                    && to.repeat.is_none()
                    && piece(from) == Some(landed)
                    && between.iter().zip(rest).all(|(term, &it)| {
                        it == Output::Keep || it == put(EMPTY) && term.repeat.is_none_or(|_| term.symbols == [EMPTY])
                    }) =>
            {
                let over = between.iter().zip(rest).map(|(term, &output)| {
                    let is_taken = output != Output::Keep && (term.symbols != [EMPTY] || term.is_negated);
                    format!(" over {}{},", self.term(term), if is_taken { ", taking it" } else { "" })
                });
                format!("move {} {way}{} onto {}", self.term(from), over.collect::<String>(), self.term(to))
            }
            _ => {
                let output = |(term, output): (&Term, &Output)| match *output {
                    Output::Run(run) => format!("what was {}", self.term(&change.left[run])),
                    Output::Keep => "the same".to_owned(),
                    Output::Put(symbol)
                        if term.repeat.is_some() && !change.right.iter().any(|it| matches!(it, Output::Run(_))) =>
                    {
                        format!("all {}", self.symbol(symbol))
                    }
                    Output::Put(symbol) => self.symbol(symbol),
                };
                let right = in_rows(change.left.iter().zip(&change.right).map(output).collect(), change);
                format!(
                    "turn ({}) into ({right}), going {way}",
                    in_rows(change.left.iter().map(|it| self.term(it)).collect(), change)
                )
            }
        }
    }

    fn clauses(&self, clauses: &[Clause]) -> String {
        listed(&clauses.iter().map(|clause| self.clause(clause)).collect::<Vec<_>>(), "and")
    }

    fn clause(&self, Clause { is_negated, claim }: &Clause) -> String {
        let text = match *claim {
            Claim::Matches(ref pattern) => self.pattern(pattern),
            Claim::Count(ref term, least, most) => {
                let amount = match (least == most, least == 0, is_negated) {
                    (true, true, false) => return format!("no cell holds {}", self.term(term)),
                    (true, _, false) => format!("is {least}"),
                    (true, _, true) => format!("is not {least}"),
                    (false, true, false) => format!("is at most {most}"),
                    (false, true, true) => format!("is over {most}"),
                    (false, false, false) => format!("is at least {least}"),
                    (false, false, true) => format!("is under {least}"),
                };
                return format!("the count of {} {amount}", self.term(term));
            }
            Claim::Joins(ref term, ref edges, ref along) => {
                let edges: Vec<String> = edges.iter().map(|edge| self.region(edge)).collect();
                let links =
                    if along.names == ["all"] { String::new() } else { format!(", linked {},", self.along(along)) };
                format!("a chain of {}{links} joins {}", self.term(term), listed(&edges, "and"))
            }
        };
        if *is_negated { format!("it is not so that {text}") } else { text }
    }

    fn pattern(&self, pattern: &Change) -> String {
        let way = self.along(&pattern.along);
        let is_line = |first: &Term| {
            pattern.row_length.is_none() && first.repeat.is_none() && pattern.left.iter().all(|term| term == first)
        };
        match &pattern.left[..] {
            [term] => format!("there is {}", self.term(term)),
            [term, off]
                if off.may_be_off && off.symbols.is_empty() && !off.is_negated && pattern.row_length.is_none() =>
            {
                format!("{} is at the edge, going {way}", self.term(term))
            }
            [first, ..] if is_line(first) => {
                format!("{} cells in a line hold {}, going {way}", pattern.left.len(), self.term(first))
            }
            terms => format!(
                "cells read ({}), going {way}",
                in_rows(terms.iter().map(|it| self.term(it)).collect(), pattern)
            ),
        }
    }

    fn term(&self, term: &Term) -> String {
        let noun = |&symbol: &char| match symbol {
            EMPTY if term.repeat.is_some() => "empty cells".to_owned(),
            EMPTY => "an empty cell".to_owned(),
            _ => self.symbol(symbol),
        };
        let mut options: Vec<String> = term.symbols.iter().map(noun).collect();
        if term.is_negated {
            options = vec![if options.is_empty() {
                if term.repeat.is_some() { "cells" } else { "anything" }.to_owned()
            } else {
                format!("anything but {}", listed(&options, "or"))
            }];
        }
        options.extend(term.may_be_off.then(|| "the edge".to_owned()));
        let amount = term.repeat.map_or("", |least| if least == 0 { "any number of " } else { "one or more " });
        let place = term
            .region
            .as_ref()
            .map(|it| format!(" {} {}", if it.is_outside { "outside" } else { "on" }, self.region(it)));
        format!("{amount}{}{}", listed(&options, "or"), place.unwrap_or_default())
    }

    fn symbol(&self, symbol: char) -> String {
        match symbol {
            EMPTY => "empty".to_owned(),
            BLOCK => "a block".to_owned(),
            _ => if self.is_exchanged { self.rules.exchanged(symbol) } else { symbol }.to_string(),
        }
    }

    fn region(&self, region: &Region) -> String {
        match region.cells {
            Cells::Listed(_) => format!("the {}", region.name),
            Cells::Edge(_) => format!("the {} edge", direction(&region.name.to_lowercase())),
        }
    }

    fn along(&self, along: &Along) -> String {
        let way = |name: &String| match name.as_str() {
            "all" => "any way".to_owned(),
            "orthogonal" => "along a row or column".to_owned(),
            "diagonal" => "diagonally".to_owned(),
            "knight" => "by a knight's leap".to_owned(),
            letters => direction(letters),
        };
        listed(&along.names.iter().map(way).collect::<Vec<_>>(), "or")
    }
}

fn direction(letters: &str) -> String {
    const WORDS: [&str; 8] = ["north", "east", "south", "west", "forward", "right", "back", "left"];
    let words = letters.chars().filter_map(|letter| WORDS.into_iter().find(|word| word.starts_with(letter)));
    words.collect::<Vec<_>>().join("-")
}

fn in_rows(items: Vec<String>, change: &Change) -> String {
    items.chunks(change.row_length.unwrap_or(items.len())).map(|row| row.join(", ")).collect::<Vec<_>>().join(" / ")
}

//! Plays a game file as the manual words it, on a grid of letters, with nothing laid out or derived.

use std::collections::BTreeSet;

use hindsolve_games::Value;

use crate::random::{Condition, File, Rule};

type Place = (i32, i32);
/// For each item of a pattern, the places that it took.
type Match = Vec<Vec<Place>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub rows: Vec<Vec<char>>,
    pub side: usize,
    /// The move that goes on, and from where.
    pub again: Option<(usize, Place)>,
}

/// A board, as one side reads one entry.
struct View<'a> {
    file: &'a File,
    rows: &'a [Vec<char>],
    side: usize,
    exchanged: bool,
}

impl View<'_> {
    fn at(&self, (x, y): Place) -> Option<char> {
        self.rows.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?).copied().filter(|&it| it != '_')
    }

    fn places(&self, margin: i32) -> Vec<Place> {
        let (width, height) = (self.rows[0].len() as i32, self.rows.len() as i32);
        (-margin..height + margin).flat_map(|y| (-margin..width + margin).map(move |x| (x, y))).collect()
    }

    fn read(&self, letter: char) -> char {
        "xoKk".find(letter).filter(|_| self.exchanged).map_or(letter, |at| char::from(b"oxkK"[at]))
    }

    fn steps(&self, names: &[&str]) -> Vec<Place> {
        let group = |name| match name {
            "all" if self.file.hex => "n ne e s sw w",
            "all" => "n ne e se s sw w nw",
            "orthogonal" => "n e s w",
            "diagonal" => "ne se sw nw",
            "knight" => "nne nee see sse ssw sww nww nnw",
            name => name,
        };
        let step = |name: &str| {
            let count = |letter| name.matches(letter).count() as i32;
            let facing = 1 - 2 * self.side as i32;
            (
                count('e') - count('w') + facing * (count('r') - count('l')),
                count('s') - count('n') + facing * (count('b') - count('f')),
            )
        };
        names.iter().flat_map(|&name| group(name).split(' ')).map(step).collect()
    }

    fn is_on_edge(&self, (x, y): Place, edge: &str) -> bool {
        let (dx, dy) = self.steps(&[edge])[0];
        self.at((x + dx, y + dy)).is_none()
    }

    fn fits(&self, item: &str, place: Place) -> bool {
        let (signs, edge) = item.trim_end_matches(['*', '+', ')']).split_once('(').unwrap_or((item, ""));
        let Some(cell) = self.at(place) else { return signs.contains('|') };
        let is_in_place =
            edge.is_empty() || self.is_on_edge(place, edge.trim_start_matches("not ")) != edge.starts_with("not");
        is_in_place && (signs.contains('?') || signs.contains(self.read(cell)) != signs.contains('^'))
    }

    fn matches(&self, items: &[String], row: Place, (x, y): Place, step: Place) -> Vec<Match> {
        let Some((item, rest)) = items.split_first() else { return vec![vec![]] };
        let prefixed = |taken: Vec<Place>, rests: Vec<Match>| {
            rests.into_iter().map(move |rest| [vec![taken.clone()], rest].concat())
        };
        if item == "/" {
            let below = (row.0 - step.1, row.1 + step.0 + if self.file.hex { step.1 } else { 0 });
            return prefixed(vec![], self.matches(rest, below, below, step)).collect();
        }
        let lengths = if item.ends_with('*') { 0..9 } else { 1..if item.ends_with('+') { 9 } else { 2 } };
        let place = |at: i32| (x + at * step.0, y + at * step.1);
        let lengths = lengths.take_while(|&length| (0..length).all(|at| self.fits(item, place(at))));
        lengths
            .flat_map(|length| prefixed((0..length).map(place).collect(), self.matches(rest, row, place(length), step)))
            .collect()
    }

    fn all_matches(&self, items: &[String], along: &[&str], from: Option<Place>) -> Vec<Match> {
        let starts = from.map_or_else(|| self.places(2), |from| vec![from]);
        let mut all = Vec::new();
        for step in self.steps(along) {
            all.extend(starts.iter().flat_map(|&start| self.matches(items, start, start, step)));
        }
        all.retain(|found| found.iter().flatten().any(|&place| self.at(place).is_some()));
        all
    }

    /// Writes the right side, and gives the last place where it names a piece of the mover's.
    fn write(&self, rule: &Rule, found: &Match, rows: &mut [Vec<char>]) -> Option<Place> {
        let run = rule.left.iter().position(|item| item.ends_with(['*', '+']));
        let mut letters = Vec::new();
        for (item, places) in rule.right.iter().zip(found) {
            match item.as_str() {
                "$" => letters.extend(found[run?].iter().map(|&place| (self.at(place).unwrap(), false))),
                _ if rule.right.contains(&"$".to_owned()) => letters.push((item.chars().next()?, true)),
                _ => letters.extend(places.iter().map(|_| (item.chars().next().unwrap(), true))),
            }
        }
        let mut anchor = None;
        for (&place, (letter, is_named)) in found.iter().flatten().zip(letters) {
            if !"?|".contains(letter) && self.at(place).is_some() {
                let letter = if is_named { self.read(letter) } else { letter };
                rows[place.1 as usize][place.0 as usize] = letter;
                anchor = if is_named && ["xK", "ok"][self.side].contains(letter) { Some(place) } else { anchor };
            }
        }
        anchor
    }

    fn holds(&self, condition: &Condition, along: Option<&[&str]>) -> bool {
        let holding = |item| self.places(0).into_iter().filter(move |&place| self.fits(item, place));
        match condition {
            Condition::Not(condition) => !self.holds(condition, along),
            Condition::Pattern(items) => {
                let usual = if items.contains(&"/".to_owned()) && !self.file.hex { "orthogonal" } else { "all" };
                !self.all_matches(items, along.unwrap_or(&[usual]), None).is_empty()
            }
            Condition::Count(item, sign, number) => {
                sign.contains(["<", "=", ">"][(holding(item).count().cmp(number) as i32 + 1) as usize])
            }
            Condition::Joins(item, edges) => holding(item).any(|seed| {
                let (steps, mut chain) = (self.steps(along.unwrap_or(&["all"])), vec![seed]);
                let touch = |a: Place, b: Place| {
                    steps.contains(&(a.0 - b.0, a.1 - b.1)) || steps.contains(&(b.0 - a.0, b.1 - a.1))
                };
                while let Some(next) =
                    holding(item).find(|it| !chain.contains(it) && chain.iter().any(|&old| touch(old, *it)))
                {
                    chain.push(next);
                }
                edges.iter().all(|edge| chain.iter().any(|&place| self.is_on_edge(place, edge)))
            }),
        }
    }
}

impl File {
    pub fn start(&self) -> State {
        State { rows: self.rows.clone(), side: 0, again: None }
    }

    fn view<'a>(&'a self, rows: &'a [Vec<char>], side: usize, only: Option<usize>) -> Option<View<'a>> {
        only.is_none_or(|only| only == side).then_some(View {
            file: self,
            rows,
            side,
            exchanged: only.is_none() && side == 1,
        })
    }

    fn opponent(&self, side: usize) -> usize {
        if self.solo { 0 } else { 1 - side }
    }

    /// The boards that one rule can make, each with its anchor.
    fn boards(&self, state: &State, rule: &Rule) -> Vec<(Vec<Vec<char>>, Option<Place>)> {
        let view = self.view(&state.rows, state.side, rule.side);
        let Some(view) = view.filter(|view| rule.condition.as_ref().is_none_or(|it| view.holds(it, None))) else {
            return vec![];
        };
        let board = |found: Match| {
            let mut moved = state.rows.clone();
            let anchor = view.write(rule, &found, &mut moved);
            let (after, mut rows) = (View { rows: &moved, ..view }, moved.clone());
            for (effect, kind) in &rule.effects {
                let matches =
                    anchor.map(|_| after.all_matches(&effect.left, &effect.along, anchor)).unwrap_or_default();
                if *kind == if matches.is_empty() { "must" } else { "not" } {
                    return None;
                }
                matches.iter().for_each(|found| _ = after.write(effect, found, &mut rows));
            }
            (rows != state.rows).then_some((rows, anchor))
        };
        view.all_matches(&rule.left, &rule.along, state.again.map(|again| again.1))
            .into_iter()
            .filter_map(board)
            .collect()
    }

    fn real_moves(&self, state: &State) -> BTreeSet<State> {
        let of_rank = |forced: bool| {
            let rules = self
                .moves
                .iter()
                .enumerate()
                .filter(|(at, it)| it.forced == forced && state.again.is_none_or(|again| again.0 == *at));
            let boards =
                rules.flat_map(|(at, rule)| self.boards(state, rule).into_iter().map(move |board| (at, rule, board)));
            let after = |(at, rule, (rows, anchor)): (usize, &Rule, (_, Option<Place>))| {
                let going_on = State { rows, side: state.side, again: anchor.map(|anchor| (at, anchor)) };
                match rule.again && anchor.is_some() && !self.boards(&going_on, rule).is_empty() {
                    true => going_on,
                    false => State { side: self.opponent(state.side), again: None, ..going_on },
                }
            };
            boards.map(after).collect::<BTreeSet<State>>()
        };
        Some(of_rank(true)).filter(|forced| !forced.is_empty()).unwrap_or_else(|| of_rank(false))
    }

    /// The result with its margin, or else where the moves lead.
    pub fn sequel(&self, state: &State) -> Result<BTreeSet<State>, (Value, i32)> {
        let value = |word| {
            [Value::Loss, Value::Draw, Value::Win]
                [["loss", "draw", "win"].iter().position(|it| *it == word).unwrap_or(1)]
        };
        for end in self.ends.iter().filter(|_| state.again.is_none()) {
            if self
                .view(&state.rows, self.opponent(state.side), end.side)
                .is_some_and(|it| it.holds(&end.condition, Some(&end.along)))
            {
                return Err((if self.solo { value(end.result) } else { value(end.result).opposite() }, 0));
            }
        }
        let (mut moves, passed) =
            (self.real_moves(state), State { side: self.opponent(state.side), again: None, ..state.clone() });
        let may_stop = state.again.is_some_and(|again| self.moves[again.0].optional);
        if may_stop || moves.is_empty() && self.stuck == "pass" && !self.real_moves(&passed).is_empty() {
            moves.insert(passed);
        }
        let count =
            |side: usize| state.rows.concat().iter().filter(|&&it| ["xK", "ok"][side].contains(it)).count() as i32;
        let margin = count(state.side) - count(1 - state.side);
        match moves.is_empty() {
            true if self.points => Err((Value::of_margin(margin), margin)),
            true => Err((value(self.stuck), 0)),
            false => Ok(moves),
        }
    }
}

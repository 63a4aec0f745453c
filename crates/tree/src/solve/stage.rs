//! The Nash equilibria of one node, given what each of its cells is worth.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::mixed::Bimatrix;
use crate::error::{Error, Result};
use crate::game::{Game, Player, Seat, Value};
use crate::limits;
use crate::number::Number;
use crate::prose::{listed, quoted};

/// Both players' actions together, in a stage whose mixed equilibria are all listed.
const LISTED_ACTIONS: usize = 14;

type Cells = SmallVec<[usize; 4]>;

/// For each seat, the probability of each action.
#[derive(Clone, PartialEq, Eq)]
pub struct Mixture(pub Vec<Vec<Number>>);

impl Mixture {
    pub fn pure(seats: &[Seat], cell: usize) -> Self {
        let certain = |seat: &Seat| {
            (0..seat.actions).map(|action| Number::from(i64::from(action == seat.action(cell)))).collect()
        };
        Self(seats.iter().map(certain).collect())
    }

    pub fn is_pure(&self) -> bool {
        self.0.iter().all(|probabilities| probabilities.contains(&Number::ONE))
    }

    pub fn actions(&self, seat: Seat) -> Vec<(usize, Number)> {
        self.0[seat.position].iter().cloned().enumerate().filter(|(_, probability)| !probability.is_zero()).collect()
    }

    pub fn weight(&self, seats: &[Seat], cell: usize) -> Number {
        seats.iter().fold(Number::ONE, |weight, seat| &weight * &self.0[seat.position][seat.action(cell)])
    }

    pub fn weights(&self, seats: &[Seat]) -> Vec<Number> {
        (0..seats[0].actions * seats[0].stride).map(|cell| self.weight(seats, cell)).collect()
    }

    pub fn likeliest_cell(&self, seats: &[Seat]) -> usize {
        let likeliest = |seat: &Seat| (0..seat.actions).rev().max_by_key(|&action| &self.0[seat.position][action]);
        seats.iter().map(|seat| likeliest(seat).unwrap_or(0) * seat.stride).sum()
    }
}

/// Like [`Game::compare`], where the answer is needed.
pub fn compare(game: &Game, player: Player, a: &[Number], b: &[Number]) -> Result<Ordering> {
    game.compare(player, a, b).ok_or_else(|| {
        let outcomes = listed([a, b].map(|value| quoted(&game.say_value(value))));
        Error::input(format!(
            "{} has to compare {outcomes}, and no preference between them is stated",
            game.say_player(player)
        ))
    })
}

/// The cells of a line that no other cell of it beats.
fn best_replies(
    game: &Game,
    player: Player,
    line: impl Iterator<Item = usize> + Clone,
    options: &[Value],
) -> Result<Cells> {
    let mut best = Cells::new();
    if game.is_pairwise() {
        let mut distinct: Vec<&Value> = line.clone().map(|cell| &options[cell]).collect();
        distinct.sort();
        distinct.dedup();
        for cell in line {
            let beats = |other: &&Value| Ok(compare(game, player, other, &options[cell])?.is_gt());
            if !distinct.iter().map(beats).collect::<Result<Vec<bool>>>()?.contains(&true) {
                best.push(cell);
            }
        }
        return Ok(best);
    }
    for cell in line {
        match best.first().and_then(|&leader| game.compare(player, &options[cell], &options[leader])) {
            Some(Ordering::Less) => {}
            Some(Ordering::Equal) | None => best.push(cell),
            Some(Ordering::Greater) => best = Cells::from_elem(cell, 1),
        }
    }
    Ok(best)
}

/// The cells that no seat would leave by itself, in listed order.
pub fn pure_equilibria(game: &Game, seats: &[Seat], options: &[Value]) -> Result<Cells> {
    if let [only] = seats {
        return best_replies(game, only.player, 0..options.len(), options);
    }
    let mut content = vec![0; options.len()];
    for seat in seats {
        for line in seat.lines(options.len()) {
            best_replies(game, seat.player, line, options)?.into_iter().for_each(|cell| content[cell] += 1);
        }
    }
    Ok((0..options.len()).filter(|&cell| content[cell] == seats.len()).collect())
}

/// Whether another action of the seat is never worse than the one in `cell`, and sometimes better.
pub fn is_weakly_dominated(game: &Game, seat: Seat, options: &[Value], cell: usize) -> bool {
    let own = seat.action(cell);
    (0..seat.actions).filter(|&other| other != own).any(|other| {
        // The line through `cell` comes first, since it settles the matter for a strict best reply.
        let starts =
            (0..options.len()).step_by(seat.stride * seat.actions).flat_map(|block| block..block + seat.stride);
        let mut orders = [cell - own * seat.stride].into_iter().chain(starts).map(|start| {
            game.compare(seat.player, &options[start + other * seat.stride], &options[start + own * seat.stride])
        });
        let is_better =
            orders.try_fold(false, |is_better, order| order.filter(|it| it.is_ge()).map(|it| is_better || it.is_gt()));
        is_better == Some(true)
    })
}

/// Those of a stage's pure equilibria in which no action is weakly dominated, or all if there is none such.
pub fn undominated(game: &Game, seats: &[Seat], options: &[Value], equilibria: Cells) -> Cells {
    if seats.len() == 1 || equilibria.len() < 2 {
        return equilibria;
    }
    let mut known: Vec<Vec<Option<bool>>> = seats.iter().map(|seat| vec![None; seat.actions]).collect();
    let mut is_dominated = |seat: Seat, cell: usize| {
        *known[seat.position][seat.action(cell)].get_or_insert_with(|| is_weakly_dominated(game, seat, options, cell))
    };
    let is_sound = |&cell: &usize| !seats.iter().any(|&seat| is_dominated(seat, cell));
    Some(equilibria.iter().copied().filter(is_sound).collect::<Cells>())
        .filter(|sound| !sound.is_empty())
        .unwrap_or(equilibria)
}

/// The seat's other actions that are as good as the one in `cell`, and not weakly dominated, as cells.
pub fn equals(game: &Game, seat: Seat, options: &[Value], cell: usize) -> impl Iterator<Item = usize> {
    let is_equal = move |other: usize| match game.compare(seat.player, &options[other], &options[cell]) {
        Some(Ordering::Equal) if seat.actions < options.len() => !is_weakly_dominated(game, seat, options, other),
        Some(Ordering::Equal) if game.is_pairwise() => {
            !options.iter().any(|it| game.prefers(seat.player, it, &options[other]))
        }
        order => order == Some(Ordering::Equal),
    };
    seat.line(cell).filter(move |&other| other != cell && is_equal(other))
}

/// The two seats that have a choice, if there are just two and their payoffs can be averaged.
fn pair(game: &Game, seats: &[Seat]) -> Option<[Seat; 2]> {
    let choosers: Vec<Seat> = seats.iter().copied().filter(|seat| seat.actions > 1).collect();
    choosers.try_into().ok().filter(|_| game.rankings.is_none())
}

fn bimatrix([row, column]: [Seat; 2], options: &[Value]) -> Bimatrix {
    Bimatrix::new(row.actions, column.actions, |r, c| {
        let value = &options[r * row.stride + c * column.stride];
        [value[row.player.index()].clone(), value[column.player.index()].clone()]
    })
}

fn seated(seats: &[Seat], pair: [Seat; 2], strategies: [Vec<Number>; 2]) -> Mixture {
    let mut mixture = Mixture::pure(seats, 0);
    pair.into_iter().zip(strategies).for_each(|(seat, strategy)| mixture.0[seat.position] = strategy);
    mixture
}

/// An equilibrium of a node that has no pure one.
pub fn mix(game: &Game, seats: &[Seat], options: &[Value]) -> Result<Mixture> {
    let movers = listed(seats.iter().map(|seat| game.say_player(seat.player)));
    let Some(pair) = pair(game, seats) else {
        return Err(Error::unsupported(match (seats.len(), &game.rankings) {
            (1, _) => format!("{movers} has no best action: the preferences go round in a circle among the options"),
            (_, Some(_)) => {
                format!("the stage of {movers} has no pure equilibrium, and mixing needs payoffs, not rankings")
            }
            (players, None) => format!(
                "this stage of {players} players ({movers}) has no pure equilibrium, and mixed ones are found only for \
                 two players; Gambit (gambit-project.org) solves such games"
            ),
        }));
    };
    if pair.iter().any(|seat| seat.actions > limits::MIXED_ACTIONS) {
        let limit = limits::MIXED_ACTIONS;
        return Err(Error::limit(format!(
            "this stage needs mixing, and is past the limit of {limit} actions a player"
        )));
    }
    Ok(seated(seats, pair, bimatrix(pair, options).equilibrium()))
}

/// The equilibria of a stage that are not pure, or where they form a range, its corners. `None` if the
/// stage is one where they are not sought.
pub fn mixed_equilibria(game: &Game, seats: &[Seat], options: &[Value]) -> Option<Vec<Mixture>> {
    let pair = pair(game, seats).filter(|[row, column]| row.actions + column.actions <= LISTED_ACTIONS)?;
    let all =
        bimatrix(pair, options).extreme_equilibria().into_iter().map(|strategies| seated(seats, pair, strategies));
    Some(all.filter(|mixture| !mixture.is_pure()).collect())
}

//! Two players may by turns take the larger of two piles. Each pass makes both piles grow.

use super::Domain::{Amount, Count};
use super::{Arguments, Family, States, parameter};
use crate::error::Result;
use crate::game::{Game, Kind, Player};
use crate::number::Number;

pub const FAMILY: Family = Family {
    name: "centipede",
    parameters: &[
        parameter("moves", Count, "6"),
        parameter("large", Amount, "4"),
        parameter("small", Amount, "1"),
        parameter("step", Amount, ""),
        parameter("factor", Amount, ""),
    ],
    build,
};

fn build(arguments: &Arguments) -> Result<Game> {
    let moves = arguments.count("moves");
    let given = |name| arguments.list(name).map(|numbers| numbers[0].clone());
    // Adding is the default, since piles that double have as many digits as the game has moves.
    let step = given("step").unwrap_or(Number::from(if given("factor").is_some() { 0 } else { 2 }));
    let factor = given("factor").unwrap_or(Number::ONE);
    let split = |taker: usize, piles: &[Number; 2]| [piles[taker].clone(), piles[1 - taker].clone()];
    // The states come in order, since each leads to just one more.
    let mut piles = [arguments.number("large"), arguments.number("small")];
    States::new(&["A", "B"], &[moves, 2])?.explore(1, |states, turn| {
        let mover = (turn - 1) % 2;
        let take = states.end("take", "", &split(mover, &piles))?;
        piles = piles.each_ref().map(|pile| &(pile * &factor) + &step);
        let pass = if turn < moves {
            states.go("pass", turn + 1)?
        } else {
            states.end("pass", "", &split(1 - mover, &piles))?
        };
        Ok((format!("move {turn}"), Kind::Decision(Player(mover as u32)), vec![take, pass]))
    })
}

//! Two players by turns offer the other a whole number of a pie's slices. Delay shrinks what a
//! slice is worth, and after the last refusal nobody gets any.

use super::Domain::{Count, Probability};
use super::{Arguments, Family, States, parameter};
use crate::error::Result;
use crate::game::{Game, Kind, Player};
use crate::number::Number;

pub const FAMILY: Family = Family {
    name: "bargaining",
    parameters: &[
        parameter("rounds", Count, "3"),
        parameter("pie", Count, "100"),
        parameter("discount", Probability, "0.9"),
        parameter("discount_b", Probability, ""),
    ],
    build,
};

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Offer { round: usize },
    Reply { round: usize, offer: usize },
}

fn build(arguments: &Arguments) -> Result<Game> {
    let (rounds, pie, discount) = (arguments.count("rounds"), arguments.count("pie"), arguments.number("discount"));
    let discounts = [&discount, arguments.list("discount_b").map_or(&discount, |given| &given[0])];
    // What a slice is worth to each player in each round so far.
    let mut worth = vec![[Number::ONE, Number::ONE]];
    let states = States::new(&["A", "B"], &[rounds, pie.saturating_add(2), 2])?;
    states.explore(State::Offer { round: 1 }, |states, state| match state {
        State::Offer { round } => {
            worth.push([0, 1].map(|player| &worth[round - 1][player] * discounts[player]));
            let offers = (0..=pie).map(|offer| states.go(&format!("offer {offer}"), State::Reply { round, offer }));
            Ok((
                format!("round {round}"),
                Kind::Decision(Player((round as u32 - 1) % 2)),
                offers.collect::<Result<_>>()?,
            ))
        }
        State::Reply { round, offer } => {
            let replier = round % 2;
            let slices = |player| Number::from_count(if player == replier { offer } else { pie - offer });
            let accept = states.end("accept", "", &[0, 1].map(|player| &slices(player) * &worth[round - 1][player]))?;
            let reject = if round < rounds {
                states.go("reject", State::Offer { round: round + 1 })?
            } else {
                states.end("reject", "no deal", &[])?
            };
            Ok((
                format!("round {round}, offered {offer}"),
                Kind::Decision(Player(replier as u32)),
                vec![accept, reject],
            ))
        }
    })
}

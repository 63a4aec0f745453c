//! The prisoner's dilemma, played for a number of rounds or without limit, unless chance ends it sooner.

use super::Domain::{Amount, Horizon, Probability};
use super::{Arguments, Family, States, parameter};
use crate::error::Result;
use crate::game::{Branch, Game, Player};

pub const FAMILY: Family = Family {
    name: "repeated-dilemma",
    parameters: &[
        parameter("rounds", Horizon, "3"),
        parameter("end", Probability, "0"),
        parameter("temptation", Amount, "5"),
        parameter("reward", Amount, "3"),
        parameter("punishment", Amount, "1"),
        parameter("sucker", Amount, "0"),
    ],
    build,
};

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Round(usize),
    After(usize),
}

fn build(arguments: &Arguments) -> Result<Game> {
    let (horizon, end) = (arguments.horizon("rounds", 1), arguments.number("end"));
    let mut states = States::new(&["A", "B"], &[horizon.rounds(), if end.is_zero() { 2 } else { 4 }])?;
    let actions = vec![states.builder.label("cooperate"), states.builder.label("defect")];
    let stage = states.builder.stage(vec![(Player(0), actions.clone()), (Player(1), actions)], false);
    let cells =
        [["reward", "reward"], ["sucker", "temptation"], ["temptation", "sucker"], ["punishment", "punishment"]];
    let gains = cells.map(|cell| states.builder.gain(&cell.map(|name| arguments.number(name))));
    let gains = gains.into_iter().collect::<Result<Vec<_>>>()?;
    let ending = states.either(&end)?;
    let name = |round| horizon.name("round", round, "each round");
    states.explore(State::Round(1), |states, state| match state {
        State::Round(round) => {
            let next = match (horizon.after(round), end.is_zero()) {
                (Some(next), true) => states.go("", State::Round(next))?,
                (Some(_), false) => states.go("", State::After(round))?,
                (None, _) => states.end("", "", &[])?,
            };
            Ok((name(round), stage, gains.iter().map(|&gain| Branch { gain, ..next }).collect()))
        }
        State::After(round) => {
            let branches = vec![
                states.end("end", "", &[])?,
                states.go("go on", State::Round(horizon.after(round).unwrap_or(round)))?,
            ];
            Ok((format!("the end of {}", name(round)), ending, branches))
        }
    })
}

//! One planner needs some of several attempts to succeed. Each can be tried once, at a cost, in any
//! order, and the planner may stop at any time.

use super::Domain::{Amount, Amounts, Count, Probabilities};
use super::{Arguments, Family, States, parameter};
use crate::error::{Error, Result};
use crate::game::{Branch, Game, Kind, Player};
use crate::number::Number;
use crate::prose::{counted, joined, listed};

pub const FAMILY: Family = Family {
    name: "risk-order",
    parameters: &[
        parameter("chances", Probabilities, "0.9+0.5+0.8"),
        parameter("costs", Amounts, ""),
        parameter("prize", Amount, "100"),
        parameter("need", Count, ""),
    ],
    build,
};

const MOST_ATTEMPTS: usize = 14;

/// Which attempts succeeded no longer matters, only how many.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    untried: u32,
    needed: usize,
    trying: Option<usize>,
}

/// `with attempts 1 and 2 left and 2 successes needed`, or `on attempt 2, with attempt 1 left and …`.
fn phrase(open: impl Iterator<Item = usize>, State { needed, trying, .. }: State) -> String {
    let left: Vec<usize> = open.filter(|&attempt| Some(attempt) != trying).map(|attempt| attempt + 1).collect();
    let left = match left[..] {
        [] => "no other".to_owned(),
        [only] => format!("attempt {only}"),
        _ => format!("attempts {}", listed(left)),
    };
    let trying = trying.map(|attempt| format!("on attempt {}, ", attempt + 1)).unwrap_or_default();
    format!("{trying}with {left} left and {needed} {} needed", if needed == 1 { "success" } else { "successes" })
}

fn build(arguments: &Arguments) -> Result<Game> {
    let chances = arguments.list("chances").unwrap_or_default();
    let attempts = chances.len();
    let costs = arguments.list("costs").map_or_else(|| vec![Number::ONE; attempts], <[Number]>::to_vec);
    let needed = arguments.list("need").map_or(attempts, |_| arguments.count("need"));
    if attempts > MOST_ATTEMPTS {
        return Err(crate::limits::too_many("attempts", MOST_ATTEMPTS));
    }
    if costs.len() != attempts {
        let (costs, chances) = (counted(costs.len(), "cost"), counted(attempts, "chance"));
        return Err(Error::input(format!("found {costs} for {chances}; give one for each, as in costs=1+2+3")));
    }
    if needed > attempts {
        return Err(Error::input(format!("need is {needed}, but there are only {}", counted(attempts, "attempt"))));
    }
    let prize = [arguments.number("prize")];
    let onward = |states: &mut States<State>, label: &str, untried: u32, needed: usize| match needed {
        0 => states.end(label, "success", &prize),
        _ if needed > untried.count_ones() as usize => states.end(label, "failure", &[]),
        _ => states.go(label, State { untried, needed, trying: None }),
    };
    let start = State { untried: (1 << attempts) - 1, needed, trying: None };
    States::new(&["Planner"], &[])?.explore(start, |states, state @ State { untried, needed, trying }| {
        let open = (0..attempts).filter(|attempt| untried >> attempt & 1 == 1);
        let name = format!("{} with {needed} needed", joined(open.clone().map(|attempt| attempt + 1), "+"));
        states.phrase = Some(phrase(open.clone(), state));
        if let Some(attempt) = trying {
            let left = untried & !(1 << attempt);
            let branches = vec![onward(states, "succeeds", left, needed - 1)?, onward(states, "fails", left, needed)?];
            return Ok((format!("attempt {} of {name}", attempt + 1), states.either(&chances[attempt])?, branches));
        }
        let mut branches = Vec::new();
        for attempt in open {
            let branch = states.go(&format!("try {}", attempt + 1), State { trying: Some(attempt), ..state })?;
            branches.push(Branch { gain: states.builder.gain(&[-&costs[attempt]])?, ..branch });
        }
        branches.push(states.end("stop", "stopped", &[])?);
        Ok((format!("the choice of {name}"), Kind::Decision(Player(0)), branches))
    })
}

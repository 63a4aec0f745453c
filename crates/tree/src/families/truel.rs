//! Three sure shots take turns, each free to pass. A dead player's turn goes by unused.

use super::Domain::{self, Probability};
use super::{Arguments, Family, Horizon, States, parameter};
use crate::error::Result;
use crate::game::{Branch, Game, Kind, Player};
use crate::number::Number;
use crate::prose::listed;

pub const FAMILY: Family = Family {
    name: "truel",
    parameters: &[parameter("turns", Domain::Horizon, "4"), parameter("end", Probability, "0")],
    build,
};

const NAMES: [&str; 3] = ["A", "B", "C"];

type Alive = [bool; 3];

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Turn(usize, Alive),
    After(usize, Alive),
}

struct Truel {
    horizon: Horizon,
    end: Number,
}

fn shooter(turn: usize) -> usize {
    (turn - 1) % 3
}

fn living(alive: Alive) -> impl Iterator<Item = usize> {
    (0..3).filter(move |&player| alive[player])
}

fn names(alive: Alive) -> String {
    listed(living(alive).map(|player| NAMES[player]))
}

/// Each wants to survive, then the fewest survivors, then the next player dead.
fn finish(states: &mut States<State>, label: &str, alive: Alive) -> Result<Branch> {
    let dead = 3 - living(alive).count() as i64;
    let payoff = |player: usize| 8 * i64::from(alive[player]) + 2 * dead + i64::from(!alive[(player + 1) % 3]);
    let outcome = format!("{} {}", names(alive), if dead == 2 { "survives" } else { "survive" });
    states.end(label, &outcome, &[0, 1, 2].map(|player| Number::from(payoff(player))))
}

impl Truel {
    /// The branch to whatever follows a turn.
    fn after(&self, states: &mut States<State>, label: &str, turn: usize, alive: Alive) -> Result<Branch> {
        match self.horizon.after(turn).filter(|_| living(alive).count() > 1) {
            None => finish(states, label, alive),
            Some(next) if self.end.is_zero() => self.begin(states, label, next, alive),
            Some(_) => states.go(label, State::After(turn, alive)),
        }
    }

    fn name(&self, turn: usize, alive: Alive) -> String {
        let turn = self.horizon.name("turn", turn, ["A's turn", "B's turn", "C's turn"][shooter(turn)]);
        format!("{turn} with {} alive", names(alive))
    }

    /// The branch into a turn. At most one player is dead, so at most one turn is skipped.
    fn begin(&self, states: &mut States<State>, label: &str, turn: usize, alive: Alive) -> Result<Branch> {
        if alive[shooter(turn)] {
            states.go(label, State::Turn(turn, alive))
        } else {
            self.after(states, label, turn, alive)
        }
    }
}

fn build(arguments: &Arguments) -> Result<Game> {
    let truel = Truel { horizon: arguments.horizon("turns", 3), end: arguments.number("end") };
    let mut states = States::new(&NAMES, &[truel.horizon.rounds(), if truel.end.is_zero() { 5 } else { 13 }])?;
    let ending = states.either(&truel.end)?;
    states.explore(State::Turn(1, [true; 3]), |states, state| match state {
        State::Turn(turn, alive) => {
            let mut branches = vec![truel.after(states, "pass", turn, alive)?];
            for target in living(alive).filter(|&target| target != shooter(turn)) {
                let left = [0, 1, 2].map(|player| alive[player] && player != target);
                branches.push(truel.after(states, &format!("shoot {}", NAMES[target]), turn, left)?);
            }
            Ok((truel.name(turn, alive), Kind::Decision(Player(shooter(turn) as u32)), branches))
        }
        State::After(turn, alive) => {
            let next = truel.horizon.after(turn).unwrap_or(turn);
            let branches = vec![finish(states, "end", alive)?, truel.begin(states, "go on", next, alive)?];
            Ok((format!("the end of {}", truel.name(turn, alive)), ending, branches))
        }
    })
}

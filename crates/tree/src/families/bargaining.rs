//! Two players by turns offer the other a part of a pie. Delay shrinks what it is worth, and after the
//! last refusal, if there is one, nobody gets any.

use super::Domain::{self, Count, Probability, Switch};
use super::{Arguments, Family, Horizon, States, parameter};
use crate::error::Result;
use crate::game::{Account, Branch, Game, Kind, Player};
use crate::meter::DigitMeter;
use crate::number::Number;

pub const FAMILY: Family = Family {
    name: "bargaining",
    parameters: &[
        parameter("rounds", Domain::Horizon, "3"),
        parameter("pie", Count, "100"),
        parameter("discount", Probability, "0.9"),
        parameter("discount_b", Probability, ""),
        parameter("divisible", Switch, ""),
    ],
    build,
};

const WHOLE: &str = "Offers are whole slices, and the rounding builds up from round to round, which distorts the split; \
                     divisible=1 allows any share.";
const DIVISIBLE: &str = "Any share can be offered, but only two offers matter: the least that the other accepts, which \
                         is what refusing is worth to them, and any less, which they refuse.";

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Offer {
        round: usize,
    },
    /// `None` stands for every share that is too small.
    Reply {
        round: usize,
        offer: Option<Number>,
    },
}

/// For each round, the least share of a divisible pie that is accepted.
fn least_shares(horizon: Horizon, discounts: &[Number; 2]) -> Result<Vec<Number>> {
    let rest = |share: &Number| &Number::ONE - share;
    let [a, b] = discounts;
    // With no last round, A accepts x = a(1 - y) and B accepts y = b(1 - x). With no discount the loop is refused.
    let last = match horizon {
        Horizon::Endless { .. } => (a * &rest(b)).divided_by(&rest(&(a * b))).unwrap_or(Number::ONE),
        Horizon::Last(_) => Number::ZERO,
    };
    let (mut shares, mut digits) = (vec![last; horizon.rounds()], DigitMeter::default());
    for round in (1..horizon.rounds()).rev() {
        shares[round - 1] = &discounts[round % 2] * &rest(&shares[round]);
        digits.add(&shares[round - 1..round])?;
    }
    Ok(shares)
}

fn build(arguments: &Arguments) -> Result<Game> {
    let (horizon, pie, discount) =
        (arguments.horizon("rounds", 2), arguments.number("pie"), arguments.number("discount"));
    let discounts = [discount.clone(), arguments.list("discount_b").map_or(discount, |given| given[0].clone())];
    let is_divisible = arguments.list("divisible") == Some(&[Number::ONE]);
    let slices = if is_divisible { 1 } else { arguments.count("pie") };
    let mut states = States::new(&["A", "B"], &[horizon.rounds(), slices.saturating_add(2), 2])?;
    states.builder.game.is_outline = is_divisible;
    let least = is_divisible.then(|| least_shares(horizon, &discounts)).transpose()?;
    let note = if is_divisible { Some(DIVISIBLE) } else { (horizon.rounds() > 1).then_some(WHOLE) };
    states.builder.game.notes.extend(note.map(str::to_owned));
    // With a last round, each round's payoffs are discounted to the start. A loop needs the discount on the refusal.
    let ones = [Number::ONE, Number::ONE];
    let (decay, delay) = if matches!(horizon, Horizon::Last(_)) { (&discounts, &ones) } else { (&ones, &discounts) };
    let refusal = Account { paid: states.builder.game.zero(), discount: Some(delay[..].into()) };
    let refusal = states.builder.delayed_gain(&refusal)?;
    // What a slice is worth to each player in each round so far.
    let mut worth = vec![ones.clone()];
    let name = |round| horizon.name("round", round, ["B's round", "A's round"][round % 2]);
    let say = |offer: &Option<Number>| {
        offer.as_ref().map_or("less".to_owned(), |offer| if is_divisible { offer.brief() } else { offer.to_string() })
    };
    let label = |offer: &Option<Number>| match offer {
        Some(_) if is_divisible => format!("offer just enough ({})", say(offer)),
        _ => format!("offer {}", say(offer)),
    };
    states.explore(State::Offer { round: 1 }, |states, state| match state {
        State::Offer { round } => {
            worth.push([0, 1].map(|player| &worth[round - 1][player] * &decay[player]));
            let offers: Vec<Option<Number>> = match least.as_ref().map(|shares| &shares[round - 1] * &pie) {
                Some(least) if least.is_zero() && matches!(horizon, Horizon::Last(_)) => vec![Some(least)],
                Some(least) => vec![Some(least), None],
                None => (0..=slices).map(|offer| Some(Number::from_count(offer))).collect(),
            };
            let offers = offers.into_iter().map(|offer| states.go(&label(&offer), State::Reply { round, offer }));
            Ok((name(round), Kind::Decision(Player((round as u32 - 1) % 2)), offers.collect::<Result<_>>()?))
        }
        State::Reply { round, offer } => {
            let (replier, mut replies) = (round % 2, Vec::new());
            if let Some(offer) = &offer {
                let part = |player| if player == replier { offer.clone() } else { &pie - offer };
                replies.push(states.end(
                    "accept",
                    "",
                    &[0, 1].map(|player| &part(player) * &worth[round - 1][player]),
                )?);
            }
            if offer.is_none() || !is_divisible {
                replies.push(match horizon.after(round) {
                    Some(round) => Branch { gain: refusal, ..states.go("reject", State::Offer { round })? },
                    None => states.end("reject", "no deal", &[])?,
                });
            }
            Ok((format!("{}, offered {}", name(round), say(&offer)), Kind::Decision(Player(replier as u32)), replies))
        }
    })
}

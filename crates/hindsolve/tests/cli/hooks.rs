//! A game of one's own gets what Connect has, by answering the same hooks.

use std::cell::Cell;

use hindsolve::games::{GameError, Key, Layer, Spec};
use hindsolve::{Error, Export, Game, Registry, Sampling, Solve, Value, Verdict};
use hindsolve_files::{AUTO, Event, PositionFile, Purpose};

use crate::support::Desk;

const GOAL: u8 = 10;

thread_local! {
    static COUNTED: Cell<u32> = const { Cell::new(0) };
}

/// Add one or two; whoever reaches the goal wins. A position is the numbers that were added.
struct Race;

impl Game for Race {
    type Position = u8;
    type Move = u8;
    const NAME: &'static str = "race";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Ok(Self)
    }
    fn start(&self) -> Option<u8> {
        Some(0)
    }
    fn outcome(&self, &sum: &u8) -> Option<Value> {
        (sum == GOAL).then_some(Value::Loss)
    }
    fn moves(&self, &sum: &u8, moves: &mut Vec<u8>) {
        moves.extend(1..=(GOAL - sum).min(2));
    }
    fn play(&self, sum: &u8, added: u8) -> u8 {
        sum + added
    }
    fn layer(&self, &sum: &u8) -> Layer {
        Layer(sum.into())
    }
    fn key_bits(&self) -> u32 {
        4
    }
    fn key(&self, &sum: &u8) -> Key {
        Key(sum.into())
    }
    fn position(&self, key: Key) -> u8 {
        key.0 as u8
    }
    fn parse_position(&self, text: &str) -> Result<u8, GameError> {
        let sum = text.chars().filter(|&sign| sign != ' ').map(|sign| sign.to_digit(3)).sum::<Option<u32>>();
        sum.filter(|&sum| sum <= GOAL.into()).map(|sum| sum as u8).ok_or_else(|| GameError::new("not a race"))
    }
    fn format_position(&self, &sum: &u8) -> String {
        format!("0{}", "1".repeat(sum.into()))
    }
    fn format_move(&self, _: &u8, added: u8) -> String {
        added.to_string()
    }

    fn count_moves(&self, &sum: &u8) -> usize {
        COUNTED.set(COUNTED.get() + 1);
        (GOAL - sum).min(2).into()
    }
    fn all_moves(&self) -> &[u8] {
        &[1, 2]
    }
    fn split_moves(&self, word: &str) -> Option<Vec<String>> {
        Some(word.chars().map(String::from).collect())
    }
    fn greatest_score(&self) -> Option<u32> {
        Some(20)
    }
    fn score(&self, _: &u8, verdict: Verdict) -> Option<i32> {
        Some((20 - verdict.plies_to_end()? as i32) * if verdict.value() == Value::Win { 1 } else { -1 })
    }
}

#[test]
fn any_game_may_have_scores_and_joined_moves() {
    let desk = Desk::new();
    let table = Solve::new("race").registry(Registry::builtin().with::<Race>()).run(desk.path("t")).unwrap();
    let answer = table.answer(&table.parse("2222").unwrap()).unwrap();
    assert_eq!(serde_json::json!(answer)["score"], 19);
    assert_eq!(Vec::from_iter(answer.moves().iter().map(|ranked| ranked.score())), [Some(19), Some(-18)]);

    let sample = Sampling::new(1).ply(3).run(&table).unwrap().next().unwrap().unwrap();
    let replayed = table.parse(sample.played.as_deref().unwrap()).unwrap();
    assert_eq!(table.format(&replayed).unwrap(), table.format(&sample.position).unwrap());

    let mut games = Vec::new();
    let file = PositionFile::new("games", b"2212 1\n".as_slice(), AUTO, &table);
    file.read(Purpose::Games, &mut |event| -> Result<(), Error> {
        if let Event::Record(record) = event {
            games.push(record.parse_game(&table)?.1);
        }
        Ok(())
    })
    .unwrap();
    assert_eq!(games, [["2", "2", "1", "2"]]);
}

#[test]
fn an_export_asks_once_for_the_moves_of_a_position_with_several_ways_to_it() {
    let desk = Desk::new();
    let table = Solve::new("race").registry(Registry::builtin().with::<Race>()).run(desk.path("t")).unwrap();
    COUNTED.set(0);
    assert_eq!(Export::new().ply(5).run(&table).unwrap().map(Result::unwrap).count(), 6);
    assert_eq!(COUNTED.get(), 1 + 2 + 3 + 4 + 5);
}

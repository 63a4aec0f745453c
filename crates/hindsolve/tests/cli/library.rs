//! The library, as a Rust program uses it.

use std::thread;

use hindsolve::games::{GameError, Key, Layer, Spec};
use hindsolve::query::{AuditOptions, OpenOptions};
use hindsolve::{ErrorKind, Game, Registry, Solve, Table, Value};

use crate::support::Desk;

#[test]
fn threads_share_a_table_and_both_ways_of_reading_agree() {
    let desk = Desk::new();
    let mapped = Solve::new("connect:4x4").distance(true).threads(2).run(desk.path("t")).unwrap();
    let positioned = OpenOptions::new().positioned_reads(true).open(desk.path("t")).unwrap();
    thread::scope(|scope| {
        for opening in ["1", "22", "123", "4141"] {
            let (mapped, positioned) = (&mapped, &positioned);
            scope.spawn(move || {
                let mut position = mapped.parse(opening).unwrap();
                for notation in mapped.best_line(&position).unwrap().moves {
                    assert_eq!(mapped.answer(&position).unwrap(), positioned.answer(&position).unwrap());
                    position = positioned.play(&position, &notation).unwrap();
                }
                assert!(mapped.outcome(&position).unwrap().is_some());
            });
        }
    });
}

#[test]
fn a_position_of_another_board_and_an_illegal_move_are_errors() {
    let desk = Desk::new();
    let [wide, tall] = ["connect:4x3", "connect:3x4"].map(|game| Solve::new(game).run(desk.path(game)).unwrap());
    assert_eq!(tall.probe(&wide.parse("4").unwrap()).unwrap_err().kind(), ErrorKind::BadPosition);
    let error = tall.play(&tall.parse("1111").unwrap(), "1").unwrap_err();
    assert!(error.to_string().ends_with("the moves are 2 3"), "{error}");
}

/// Take one or two; whoever faces the empty pile loses, or with `MISERE` wins.
struct Pile<const MISERE: bool>;

impl<const MISERE: bool> Game for Pile<MISERE> {
    type Position = u8;
    type Move = u8;
    const NAME: &'static str = "pile";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Ok(Self)
    }
    fn start(&self) -> Option<u8> {
        Some(30)
    }
    fn outcome(&self, &pile: &u8) -> Option<Value> {
        (pile == 0).then_some(if MISERE { Value::Win } else { Value::Loss })
    }
    fn moves(&self, &pile: &u8, moves: &mut Vec<u8>) {
        moves.extend(1..=pile.min(2));
    }
    fn play(&self, pile: &u8, taken: u8) -> u8 {
        pile - taken
    }
    fn layer(&self, &pile: &u8) -> Layer {
        Layer(u64::from(30 - pile))
    }
    fn key_bits(&self) -> u32 {
        8
    }
    fn key(&self, &pile: &u8) -> Key {
        Key(pile.into())
    }
    fn position(&self, key: Key) -> u8 {
        key.0 as u8
    }
    fn parse_position(&self, text: &str) -> Result<u8, GameError> {
        text.parse().ok().filter(|&pile| pile <= 30).ok_or_else(|| GameError::new("not a pile"))
    }
    fn format_position(&self, pile: &u8) -> String {
        pile.to_string()
    }
    fn format_move(&self, _: &u8, taken: u8) -> String {
        taken.to_string()
    }
}

#[test]
fn a_deep_check_catches_a_table_that_does_not_follow_from_the_rules() {
    let desk = Desk::new();
    let table = Solve::new("pile").registry(Registry::builtin().with::<Pile<false>>()).run(desk.path("t")).unwrap();
    assert_eq!(table.probe(&table.start().unwrap()).unwrap().value(), Value::Loss);
    assert_eq!(Table::open(desk.path("t")).unwrap_err().kind(), ErrorKind::Incompatible);

    let under_other_rules = OpenOptions::new().with::<Pile<true>>().open(desk.path("t")).unwrap();
    for samples in [None, Some(500)] {
        let options = AuditOptions { samples, ..AuditOptions::default() };
        assert_eq!(table.audit(&options).unwrap().mismatches, 0);
        assert!(under_other_rules.audit(&options).unwrap().mismatches > 0);
    }

    // No answer gives a value beside moves that contradict it.
    let answers = (0..=30).map(|pile| under_other_rules.answer(&under_other_rules.parse(&pile.to_string())?));
    let (answers, errors): (Vec<_>, Vec<_>) = answers.partition(Result::is_ok);
    assert!(
        answers.into_iter().flatten().all(|it| it.moves().first().is_none_or(|best| best.verdict() == it.verdict()))
    );
    assert!(errors.into_iter().any(|error| error.unwrap_err().kind() == ErrorKind::Incompatible));
}

#[test]
fn the_stock_program_describes_and_checksums_a_table_whose_game_it_lacks() {
    let desk = Desk::new();
    let table = Solve::new("pile").registry(Registry::builtin().with::<Pile<false>>()).run(desk.path("t")).unwrap();
    assert_eq!(desk.json("info t")["digest"], table.info().unwrap().digest.unwrap());
    assert_eq!(desk.json("verify t")["files_checked"], 2);
    assert!(desk.run("verify t --deep").err.contains("not built into this program"));
    drop(table);
    std::fs::write(desk.path("t/values-000-000.seg"), "damaged").unwrap();
    assert!(desk.run("verify t").out.contains("Damaged: 1"));
}

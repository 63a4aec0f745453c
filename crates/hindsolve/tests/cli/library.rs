//! The library, as a Rust program uses it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use hindsolve::games::{GameError, Key, Layer, Spec};
use hindsolve::query::OpenOptions;
use hindsolve::{ErrorKind, Game, Registry, Solve, Table, Value};
use hindsolve_walk::AuditOptions;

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

/// Take one or two; whoever faces the empty pile loses. With `CHANGING`, that player wins once [`IS_MISERE`] is set.
/// With `TWINS`, the piles 7 and 8 pass for symmetric.
struct Pile<const CHANGING: bool, const TWINS: bool = false>;

static IS_MISERE: AtomicBool = AtomicBool::new(false);

impl<const CHANGING: bool, const TWINS: bool> Game for Pile<CHANGING, TWINS> {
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
        (pile == 0).then_some(if CHANGING && IS_MISERE.load(Relaxed) { Value::Win } else { Value::Loss })
    }
    fn moves(&self, &pile: &u8, moves: &mut Vec<u8>) {
        moves.extend(1..=pile.min(2));
    }
    fn play(&self, pile: &u8, taken: u8) -> u8 {
        pile - taken
    }
    fn layer(&self, &pile: &u8) -> Layer {
        Layer(u64::from(30 - pile) / 2)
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
    fn canonical_key(&self, &pile: &u8) -> Key {
        self.key(&if TWINS && pile == 8 { 7 } else { pile })
    }
    fn symmetric_images(&self, &pile: &u8, images: &mut Vec<u8>) {
        images.extend((TWINS && matches!(pile, 7 | 8)).then(|| 15 - pile));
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
fn a_solve_checks_the_rules_before_it_writes_anything() {
    let desk = Desk::new();
    let solve = Solve::new("pile").registry(Registry::builtin().with::<Pile<false, true>>());
    for solve in [solve.clone(), solve.from_position("12")] {
        let error = solve.run(desk.path("t")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BrokenRule);
        assert!(error.to_string().contains("symmetric image") && !desk.path("t").exists(), "{error}");
    }
}

#[test]
fn opening_a_deep_check_and_an_answer_each_catch_a_table_that_does_not_follow_from_the_rules() {
    let desk = Desk::new();
    let table = Solve::new("pile").registry(Registry::builtin().with::<Pile<false>>()).run(desk.path("t")).unwrap();
    assert_eq!(table.probe(&table.start().unwrap()).unwrap().value(), Value::Loss);
    assert_eq!(Table::open(desk.path("t")).unwrap_err().kind(), ErrorKind::Incompatible);

    let open = || OpenOptions::new().with::<Pile<true>>().open(desk.path("t"));
    let under_other_rules = open().unwrap();
    IS_MISERE.store(true, Relaxed);
    assert_eq!(open().unwrap_err().kind(), ErrorKind::Incompatible);
    for samples in [None, Some(500)] {
        let options = AuditOptions { samples, ..AuditOptions::default() };
        assert_eq!(hindsolve_walk::audit(&table, &options).unwrap().mismatches, 0);
        assert!(hindsolve_walk::audit(&under_other_rules, &options).unwrap().mismatches > 0);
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

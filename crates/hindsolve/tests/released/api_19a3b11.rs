//! A client of what commit 19a3b11 added to the documented Rust API.

use std::sync::Arc;
use std::time::Duration;

use hindsolve::games::{Board, Cell, GameError, Guide, Key, Layer, Remark, Spec, Style, conformance, dots, kalah};
use hindsolve::query::{OpenOptions, Position, Review, ReviewedMove};
use hindsolve::{Export, Exported, Game, Registry, Result, Sample, Sampling, Solve, Value, Verdict};
use hindsolve_tree::{Model, Number, Options, Report, Ties, Trigger};

use crate::support::Desk;

/// Take one coin and move again, or two and hand over. Each is a point. A position is the coins left and the lead.
struct Coins;

type Purse = (u8, i32);

impl Game for Coins {
    type Position = Purse;
    type Move = u8;
    const NAME: &'static str = "coins";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Ok(Self)
    }
    fn start(&self) -> Option<Purse> {
        Some((4, 0))
    }
    fn outcome(&self, &(left, lead): &Purse) -> Option<Value> {
        (left == 0).then(|| Value::of_margin(lead))
    }
    fn moves(&self, &(left, _): &Purse, moves: &mut Vec<u8>) {
        moves.extend(1..=left.min(2));
    }
    fn play(&self, &(left, lead): &Purse, taken: u8) -> Purse {
        (left - taken, if taken == 1 { lead + 1 } else { -lead - 2 })
    }
    fn keeps_turn(&self, _: &Purse, taken: u8) -> bool {
        taken == 1
    }
    fn has_points(&self) -> bool {
        true
    }
    fn lead(&self, &(_, lead): &Purse) -> i32 {
        lead
    }
    fn points_left(&self, _: &Purse) -> i32 {
        0
    }
    fn layer(&self, &(left, _): &Purse) -> Layer {
        Layer((4 - left).into())
    }
    fn key_bits(&self) -> u32 {
        3
    }
    fn key(&self, &(left, _): &Purse) -> Key {
        Key(left.into())
    }
    fn position(&self, Key(left): Key) -> Purse {
        (left as u8, 0)
    }
    fn parse_position(&self, text: &str) -> Result<Purse, GameError> {
        let read = |(left, lead): (&str, &str)| left.parse().ok().filter(|&left| left <= 4).zip(lead.parse().ok());
        text.split_once('/').and_then(read).ok_or_else(|| GameError::new("not coins/lead"))
    }
    fn format_position(&self, (left, lead): &Purse) -> String {
        format!("{left}/{lead}")
    }
    fn format_move(&self, _: &Purse, taken: u8) -> String {
        taken.to_string()
    }
    fn parse_move(&self, _: &Purse, text: &str) -> Result<Option<u8>, GameError> {
        Ok((text == "one").then_some(1))
    }
    fn board(&self, &(left, _): &Purse) -> Option<Board> {
        Some(Board::new(Style::Grid, vec![vec!['o']]).with_numbers([(Cell { row: 0, column: 0 }, left.into())]))
    }
    fn guide(&self) -> Option<&dyn Guide<Purse, u8>> {
        Some(self)
    }
}

impl Guide<Purse, u8> for Coins {
    fn rules(&self) -> String {
        "The most coins win.".into()
    }
    fn strategy(&self, _: &Purse) -> Option<String> {
        Some("Take one.".into())
    }
    fn remark(&self, _: &Purse) -> Option<Remark> {
        Some(Remark::new("coins").at([Cell { row: 0, column: 0 }]))
    }
    fn hops(&self, _: &Purse, _: u8) -> Vec<Cell> {
        Vec::new()
    }
    fn pieces(&self) -> &'static str {
        ""
    }
    fn arrange(&self, _: &Board, _: &str) -> Result<Purse, GameError> {
        Err(GameError::new("type it"))
    }
}

#[test]
fn a_game_with_points_and_extra_turns_is_solved_and_reviewed() -> Result<()> {
    conformance::check(&Coins).unwrap();
    let desk = Desk::new();
    let table = Solve::new("coins").registry(Registry::builtin().with::<Coins>()).run(desk.path("t"))?;
    let start = table.start().unwrap();
    assert!(table.has_points() && table.info()?.points && table.keeps_turn(&start, "1")?);
    assert_eq!((table.probe(&start)?, table.probe(&start)?.margin()), (Verdict::of_margin(4), Some(4)));
    assert_eq!((&*table.spell_move(&start, "one")?, table.lead(&table.play(&start, "2")?)?), ("1", Some(-2)));
    assert_eq!(table.board(&start)?.unwrap().numbers[0].1, 4u64);
    let answer = table.answer(&start)?;
    let _: &[String] = answer.notes();
    assert!(answer.best_move().unwrap().keeps_turn());
    let Remark { text, cells, .. } = Coins.remark(&(4, 0)).unwrap();
    assert_eq!((&*text, cells.len()), ("coins", 1));

    let review: Review = table.review(&start, &["2", "2"])?;
    let ReviewedMove { side, notation, position, before, after, best, ply, .. } = review.moves[0].clone();
    assert_eq!((side, &*notation, &*table.format(&position)?, &*best[0]), (0usize, "2", "4/0", "1"));
    assert_eq!((before.margin(), after.margin(), review.moves[1].ply), (Some(4), Some(0), ply + 1));
    assert!(review.moves[0].is_mistake() && review.mistakes().count() == 1 && review.accuracy(0) == Some(0.0));
    assert!(table.format(&review.end)? == "0/0" && serde_json::to_value(&review).unwrap().is_object());

    assert_eq!(kalah::Kalah::new(3, 2, false).unwrap().spec(), "kalah:3x2");
    assert_eq!(dots::Dots::new(2, 2).unwrap().spec(), "dots:2x2");
    Ok(())
}

#[test]
fn books_are_made_and_opened_and_positions_are_drawn_and_listed() -> Result<()> {
    let desk = Desk::new();
    assert_eq!(Solve::new("connect:4x4").keep_to(6).run(desk.path("book"))?.info()?.keep_to, Some(6u32));
    let book = OpenOptions::new().open_built_in("connect:7x6")?.with_time_limit(Duration::from_secs(86_400));
    assert_eq!(book.probe(&book.parse("start")?)?, Verdict::new(Value::Win, Some(41)));

    let table = Solve::new("tictactoe").run(desk.path("t"))?;
    let sampling = Sampling::new(3).ply(2).seed(1).unique(true).value(Value::Win).min_distance(3).skill(0.5);
    let samples: Vec<Sample> = sampling.stop_flag(Arc::default()).run(&table)?.collect::<Result<_>>()?;
    assert_eq!(samples.len(), 3);
    for Sample { position, ply, played, .. } in samples {
        assert_eq!((table.probe(&position)?.value(), ply), (Value::Win, 2u32));
        assert_eq!(played, None::<String>);
    }
    let rows: Exported = Export::new().value(Value::Draw).ply(1).stop_flag(Arc::default()).run(&table)?;
    assert_eq!(rows.collect::<Result<Vec<Position>>>()?.len(), 9);
    Ok(())
}

#[test]
fn trees_have_beliefs_and_loops() -> Result<(), hindsolve_tree::Error> {
    let (game, mut options) = (Model::family("centipede:moves=4")?.game()?, Options::default());
    options.ties = Ties::Cautious;
    let solution = game.solve(&options)?;
    assert_eq!((solution.depth(), solution.stationary_payoffs()), (Some(4usize), None::<Vec<&[Number]>>));
    let doubted = Report::new(&solution).with_doubt(&"1/2".parse()?)?;
    assert_ne!(doubted.to_string(), Report::new(&solution).to_string());
    let _: fn(&Trigger) -> (&[Number], bool, &Number) = |it| (it.payoffs(), it.holds(), it.largest_end());
    assert!(solution.triggers().is_none());
    for (level, forward) in [(Some(1usize), false), (None, true)] {
        let mut options = Options::default();
        (options.level, options.forward) = (level, forward);
        assert!(game.solve(&options)?.payoffs().is_some());
    }
    Ok(())
}

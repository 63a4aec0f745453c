//! A client of all that 0.1.0 documents in `hindsolve`, `hindsolve-query` and `hindsolve-games`. It builds and matches
//! whole every type that allows it, so that a new field or variant stops it compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use hindsolve::games::{self, Board, Cell, GameError, Index, Key, Layer, Place, Rank, Route, Spec, Style, Tally};
use hindsolve::games::{checkers, chess, chomp, conformance, connect, mnk, nim, takeaway};
use hindsolve::query::{self, Answer, Info, Line, OpenOptions, Position, RankedMove};
use hindsolve::{Error, ErrorKind, Game, Registry, Result, Solve, Table, Value, Verdict};

use crate::support::Desk;

/// Take one or two from a pile of ten. It gives every method, those with defaults too.
struct Pile;

impl Game for Pile {
    type Position = u64;
    type Move = u64;
    const NAME: &'static str = "pile";
    const EXAMPLE: &'static str = "pile";
    const SUMMARY: &'static str = "Take one or two";
    const RULES_VERSION: u32 = 2;

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[]).map(|()| Self)
    }
    fn spec(&self) -> String {
        "pile".into()
    }
    fn start(&self) -> Option<u64> {
        Some(10)
    }
    fn outcome(&self, &pile: &u64) -> Option<Value> {
        (pile == 0).then_some(Value::Loss)
    }
    fn moves(&self, &pile: &u64, moves: &mut Vec<u64>) {
        moves.extend(1..=pile.min(2));
    }
    fn play(&self, pile: &u64, taken: u64) -> u64 {
        pile - taken
    }
    fn layer(&self, _: &u64) -> Layer {
        Layer(0)
    }
    fn key_bits(&self) -> u32 {
        4
    }
    fn key(&self, &pile: &u64) -> Key {
        Key(pile.into())
    }
    fn position(&self, Key(key): Key) -> u64 {
        key as u64
    }
    fn canonical_key(&self, pile: &u64) -> Key {
        self.key(pile)
    }
    fn parse_position(&self, text: &str) -> Result<u64, GameError> {
        text.parse().ok().filter(|&pile| pile <= 10).ok_or_else(|| GameError::new("not a pile"))
    }
    fn format_position(&self, pile: &u64) -> String {
        pile.to_string()
    }
    fn format_move(&self, _: &u64, taken: u64) -> String {
        taken.to_string()
    }
    fn to_move(&self, _: &u64) -> Option<&'static str> {
        None
    }
    fn board(&self, _: &u64) -> Option<Board> {
        Some(Board::new(Style::Grid, vec![vec!['o']]).with_row_labels(["a"]).with_column_labels([1]))
    }
    fn route(&self, _: &u64, _: u64) -> Option<Route> {
        Some(Route { from: None, to: Cell { row: 0, column: 0 } })
    }
    fn known_value(&self, &pile: &u64) -> Option<Value> {
        Some(if pile % 3 == 0 { Value::Loss } else { Value::Win })
    }
    fn explain(&self, _: &u64) -> Option<String> {
        Some("Leave a multiple of three.".into())
    }
    fn symmetric_images(&self, _: &u64, _: &mut Vec<u64>) {}
    fn reachable(&self, &pile: &u64) -> Option<f64> {
        Some(pile as f64 + 1.0)
    }
    fn index(&self) -> Option<&dyn Index<u64>> {
        Some(self)
    }
}

impl Index<u64> for Pile {
    fn layers(&self) -> Vec<(Layer, u64)> {
        vec![(Layer(0), 11)]
    }
    fn rank(&self, &pile: &u64) -> Option<Place> {
        Some(Place { layer: Layer(0), rank: Rank(pile) })
    }
    fn unrank(&self, Place { layer: _, rank: Rank(pile) }: Place) -> Option<u64> {
        Some(pile)
    }
    fn unmoves(&self, &pile: &u64, parents: &mut Vec<u64>) {
        parents.extend(pile + 1..=(pile + 2).min(10));
    }
    fn is_counted(&self, _: Layer) -> bool {
        true
    }
    fn tally(&self, _: &u64, _: bool, tallies: &mut Vec<Tally>) {
        tallies.push(Tally::new(0, None, 1));
    }
}

#[test]
fn a_game_of_ones_own_is_checked_solved_and_queried() -> Result<()> {
    conformance::check(&Pile).and(conformance::check_from(&Pile, &[7])).unwrap();
    let desk = Desk::new();
    let solve = Solve::new("pile").registry(Registry::builtin().with::<Pile>()).distance(true).method("enumerate");
    let solve = solve.keep_every(1).threads(1).memory(1 << 28).time_limit(Duration::from_secs(600));
    solve.clone().stop_flag(Arc::default()).run(desk.path("t"))?;
    let rooted: Table = solve.from_position("4").run(desk.path("rooted"))?;
    assert_eq!(rooted.info()?.from.as_deref(), Some("4"));

    let table =
        OpenOptions::new().with::<Pile>().positioned_reads(true).columns_from_zero(true).open(desk.path("t"))?;
    let start: Position = table.start().unwrap();
    let won = Verdict::new(Value::Win, Some(7));
    assert_eq!((table.game(), table.has_distances(), table.probe(&table.parse("start")?)?), ("pile", true, won));
    assert_eq!((table.outcome(&start)?, table.to_move(&start)?, table.score(&start, won)), (None, None, None));
    assert_eq!(table.format(&table.play(&start, "1")?)?, "9");
    let Board { style, rows, row_labels, column_labels, .. } = table.board(&start)?.unwrap();
    assert_eq!((style, rows[0][0], &*row_labels[0], &*column_labels[0]), (Style::Grid, 'o', "a", "1"));

    let answer: Answer = table.answer(&start)?;
    assert_eq!((answer.position(), answer.finished(), answer.verdict(), answer.score()), ("10", false, won, None));
    assert_eq!((answer.moves(), answer.explanation().is_some()), (&table.moves(&start)?[..], true));
    let best: RankedMove = table.best_move(&start)?.unwrap();
    assert_eq!(answer.best_moves(), std::slice::from_ref(&best));
    assert_eq!((best.notation(), best.verdict(), best.score(), best.ends_game()), ("1", won, None, false));
    assert_eq!(best.route(), Pile.route(&10, 1));
    let Line { moves, end, finished, .. } = table.best_line(&start)?;
    assert_eq!((moves.len(), table.format(&end)?.as_str(), finished), (7, "0", true));

    let info: Info = table.info()?;
    assert_eq!((&*info.game, &*info.method, info.distance, info.keep_every), ("pile", "enumerate", true, 1u32));
    assert_eq!((info.complete, info.segments_total), (true, Some::<u64>(info.segments_done)));
    assert!(info.table_bytes > 0u64 && info.format_version >= 1u32 && info.digest.is_some());

    let error: Error = Table::open(desk.path("t")).unwrap_err();
    let _: Option<&Path> = error.file();
    assert_eq!(error.kind(), ErrorKind::Incompatible);
    Ok(())
}

#[test]
fn values_names_and_errors_keep_their_words() -> Result<(), GameError> {
    use ErrorKind::*;
    let kinds = [BadGame, BadPosition, BadRequest, OutsideTable, Unfinished, Damaged, Incompatible, Io, Locked];
    let kinds: Vec<&str> =
        kinds.into_iter().chain([WillNotFit, BrokenRule, TimeLimit, Interrupted]).map(ErrorKind::as_str).collect();
    let words = "bad_game bad_position bad_request outside_table unfinished damaged incompatible io locked";
    assert_eq!(kinds.join(" "), format!("{words} will_not_fit broken_rule time_limit interrupted"));

    let mate = Verdict::finished(Value::Win.opposite()).before_move();
    let sign = match mate.value() {
        Value::Loss => -1,
        Value::Draw => 0,
        Value::Win => 1,
    };
    assert_eq!((sign, mate.value().as_str(), mate.plies_to_end()), (1, "win", Some(1u32)));
    let _ = [Style::Discs, Style::Marks, Style::Chocolate, Style::Heaps, Style::Chess, Style::Checkers];
    let Tally { layer, to_move, positions, .. } = Tally::new(3, Some("white"), 8);
    assert_eq!((layer, to_move, positions), (3u64, Some("white"), 8u64));

    let spec: Spec = "mine:5x4,k=3,wrap".parse()?;
    assert_eq!((spec.name(), spec.size(), spec.dimensions()?), ("mine", Some("5x4"), (5u64, 4u64)));
    assert_eq!((spec.text("k")?, spec.number("k")?, spec.flag("wrap")?), (Some("3"), Some(3u64), true));
    Ok(())
}

#[test]
fn the_built_in_games_are_made_directly() -> Result<(), GameError> {
    fn opening<G: Game<Position = P, Move = M> + Clone + Debug, P: Copy + Eq + Debug, M: Eq + Debug>(
        game: &G,
    ) -> (Option<P>, Vec<M>) {
        let mut moves = Vec::new();
        game.start()
            .inspect(|start| game.moves(start, &mut moves))
            .map_or((None, Vec::new()), |start| (Some(start), moves))
    }
    let four = connect::Connect::new(7, 6, 4)?.counting_columns_from(0);
    let (start, moves) = opening::<_, connect::Position, connect::Move>(&four);
    assert_eq!(
        (four.width(), four.height(), four.line_length(), moves.iter().map(|it| it.column()).max()),
        (7, 6, 4, Some(6))
    );
    assert_eq!(start, Some(connect::Position::default()));
    assert_eq!((start.unwrap().ply(), four.score(&start.unwrap(), Verdict::new(Value::Win, Some(41)))), (0, Some(1)));
    let bar = chomp::Chomp::new(2, 3)?;
    let (start, _) = opening::<_, chomp::Position, chomp::Bite>(&bar);
    assert_eq!((bar.rows(), bar.columns(), bar.row_lengths(&start.unwrap())), (2, 3, vec![3u32, 3]));
    assert_eq!(opening::<_, mnk::Position, mnk::Move>(&mnk::Mnk::new(4, 3, 3)?).1.len(), 12);
    assert_eq!([mnk::TicTacToe::new(), Default::default()].map(|game| opening(&game).1.len()), [9, 9]);
    assert_eq!(opening::<_, nim::Position, nim::Move>(&nim::Nim::new(&[1, 2], true)?).1.len(), 3);
    assert_eq!(
        opening::<_, takeaway::Position, takeaway::Move>(&takeaway::Takeaway::new(9, &[1, 4], false)?).1.len(),
        2
    );
    assert_eq!(opening::<_, chess::Position, chess::Move>(&chess::Chess::from_spec(&"chess:KQvK".parse()?)?).0, None);
    assert_eq!(
        opening::<_, checkers::Position, checkers::Move>(&checkers::Checkers::from_spec(&"checkers:2".parse()?)?).0,
        None
    );
    Ok(())
}

/// Compiling is the check.
const _: fn() = || {
    fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
    fn plain<T: Copy + Eq + Debug + Send + Sync>() {}
    fn ordered<T: Copy + Ord + Hash + Debug>() {}
    fn shown<T: Display>() {}
    fn json<T: serde::Serialize + Clone + Eq + Debug>() {}
    fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
    let _: fn(Registry) -> ExitCode = hindsolve::run;
    let _: fn(query::Result<query::Table>) -> Result<Table> = |same| same;
    let _: fn(query::Board, query::Error) -> (games::Board, Error) = |board, error| (board, error);
    let _ = [shared::<Table>, shared::<Position>, shared::<Registry>, shared::<Solve>, shared::<OpenOptions>];
    let _ = [shared::<Line>, shared::<Spec>, shared::<Board>, || drop(OpenOptions::default())];
    let _ = [plain::<query::Cell>, plain::<query::Route>, plain::<query::Style>, plain::<query::ErrorKind>];
    let _ = [plain::<Tally>, plain::<connect::Connect>, shown::<games::Value>, shown::<games::Verdict>];
    let _ = [ordered::<Key>, ordered::<Layer>, ordered::<Rank>, ordered::<Place>];
    let _ = [ordered::<query::Value>, ordered::<query::Verdict>];
    let _ = [json::<Answer>, json::<RankedMove>, json::<Info>, error::<Error>, error::<GameError>];
};

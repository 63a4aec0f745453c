//! Every position of several boards, against the other methods and the theorems.

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::sieve::Sieve;
use hindsolve_engine::{Request, solve};
use hindsolve_games::chomp::Chomp;
use hindsolve_games::connect::Connect;
use hindsolve_games::nim::Nim;
use hindsolve_games::takeaway::Takeaway;
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_tablebase::{diagram, sieve};

use crate::{Solved, children, game, roomy, unfinished};

/// Checks each value against `expected`, and each distance against those of the position's moves.
fn assert_everywhere<G: Game>(solved: &Solved<G>, expected: impl Fn(&G::Position) -> Verdict) {
    let game = &*solved.game;
    let verdict = |position: &G::Position| {
        game.outcome(position).map_or_else(|| solved.table.probe(position).unwrap(), Verdict::finished)
    };
    for (number, position) in unfinished(game).iter().enumerate() {
        let (found, expected) = (verdict(position), expected(position));
        let agrees = found == expected || Verdict::new(found.value(), None) == expected;
        assert!(agrees, "{} at {}: {found}, not {expected}", game.spec(), game.format_position(position));
        if number < 5000 || number % 16 == 0 {
            assert_eq!(Some(found), children(game, position).iter().map(|child| verdict(child).before_move()).max());
        }
    }
}

#[test]
fn connect_agrees_with_diagram() {
    let variants = ["4x3,k=3,misere", "5x3,cylinder", "4x3,k=3,misere,cylinder"];
    for size in ["4x4", "5x3,k=3", "3x5,k=3", "2x9,k=3", "1x5", "9x1,k=3"].into_iter().chain(variants) {
        let (game, folder) = (game::<Connect>(&format!("connect:{size}")), tempfile::tempdir().unwrap());
        let request = Request { distance: true, ..Request::default() };
        let store = solve(&ByDiagram, &*game, &request, folder.path(), &roomy()).unwrap().store;
        let diagrams = diagram::open(game.clone(), store).unwrap();
        assert_everywhere(&Solved::new(&game), |position| diagrams.probe(position).unwrap());
    }
}

#[test]
fn chomp_agrees_with_sieve() {
    for spec in ["chomp:1x1", "chomp:2x30", "chomp:9x4", "chomp:8x8", "chomp:5x14", "chomp:2x70"] {
        let (game, folder) = (game::<Chomp>(spec), tempfile::tempdir().unwrap());
        let store = solve(&Sieve, &*game, &Request::default(), folder.path(), &roomy()).unwrap().store;
        let losers = sieve::open(game.clone(), store).unwrap();
        assert_everywhere(&Solved::new(&game), |position| losers.probe(position).unwrap());
    }
}

fn assert_theorem<G: Game>(spec: &str) {
    let game = game::<G>(spec);
    assert_everywhere(&Solved::new(&game), |position| Verdict::new(game.known_value(position).unwrap(), None));
}

#[test]
fn nim_and_takeaway_agree_with_their_theorems() {
    ["nim:3+4+5", "nim:7+1+12+7,misere", "nim:1+1+1+1,misere"].into_iter().for_each(assert_theorem::<Nim>);
    let takeaways = ["takeaway:21,take=1-3", "takeaway:500,take=2+5+9,misere", "takeaway:40000,take=1+3+4+20000"];
    takeaways.into_iter().for_each(assert_theorem::<Takeaway>);
}

#[test]
fn a_long_game_shares_a_few_files_and_keeps_its_distance() {
    let game = game::<Takeaway>("takeaway:100001,take=1-3");
    let solved = Solved::new(&game);
    assert_eq!(solved.table.probe(&game.start().unwrap()).unwrap(), Verdict::new(Value::Win, Some(50_001)));
    assert!(solved.table.segments_total() < Some(10));
}

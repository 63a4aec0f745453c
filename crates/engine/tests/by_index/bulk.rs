//! The solver trusts a game's `Bulk`, so here it is held to the game's plain moves and unmoves.

use std::collections::BTreeSet;

use hindsolve_games::checkers::Checkers;
use hindsolve_games::chess::Chess;
use hindsolve_games::{Exit, Game, Layer, Place, Rank, RankSet};

use crate::naive::children;
use crate::named;

/// Compares a random part of one word of ranks.
fn assert_word_agrees<G: Game>(game: &G, (layer, size): (Layer, u64), word: u64, bitmap: &mut [u64]) {
    let (index, mut random) = (game.index().unwrap(), fastrand::Rng::with_seed(word));
    let (bulk, unrank) = (index.bulk().unwrap(), |rank| index.unrank(Place { layer, rank: Rank(rank) }));
    let inside = |position: &G::Position| index.rank(position).filter(|to| to.layer == layer).map(|to| to.rank.0);
    let ranks = RankSet { word, bits: random.u64(..) & u64::MAX >> (64 - (size - 64 * word).min(64)) };
    let context = format!("{}, layer {}, {ranks:?}", game.spec(), layer.0);

    let mut exits = Vec::new();
    let positions = RankSet { word, bits: bulk.survey(layer, ranks, &mut exits) };
    assert_eq!(positions.bits, ranks.filter(|rank| unrank(rank).is_some()), "{context}");
    let name = |exit: Exit<G::Position>| match exit {
        Exit::Finished(outcome) => outcome.to_string(),
        Exit::To(place) => format!("{place:?}"),
        Exit::Declined(child) => game.format_position(&child),
    };
    let (mut expected, mut parents, mut targets) = (BTreeSet::new(), Vec::new(), Vec::new());
    for rank in positions.ranks() {
        let position = unrank(rank).unwrap();
        expected.extend(game.outcome(&position).map(|outcome| (rank, name(Exit::Finished(outcome)))));
        for child in children(game, &position) {
            match inside(&child) {
                Some(target) => targets.push((rank, target)),
                None => drop(expected.insert((rank, name(index.rank(&child).map_or(Exit::Declined(child), Exit::To))))),
            }
        }
        index.unmoves(&position, &mut parents);
    }
    assert_eq!(BTreeSet::from_iter(exits.into_iter().map(|(rank, exit)| (rank, name(exit)))), expected, "{context}");

    let mut sets = Vec::new();
    bulk.parents(layer, positions, &mut sets);
    let found: BTreeSet<u64> = sets.iter().flat_map(|set| set.ranks()).filter(|&rank| unrank(rank).is_some()).collect();
    assert_eq!(found, parents.iter().map(|parent| inside(parent).unwrap()).collect(), "{context}");

    // Each child alone, and then every other position of its word.
    for &(_, target) in targets.iter().filter(|_| random.u8(..8) == 0) {
        let one = RankSet::of(target);
        let others = RankSet { bits: !one.bits, ..one }.filter(|rank| rank < size && unrank(rank).is_some());
        for bits in [one.bits, others] {
            bitmap[one.word as usize] = bits;
            let leads_there =
                |rank| targets.iter().any(|&(from, to)| from == rank && RankSet::of(to).among(bitmap) != 0);
            assert_eq!(bulk.with_move_into(layer, positions, bitmap), positions.filter(leads_there), "{context}");
        }
        bitmap[one.word as usize] = 0;
    }
}

fn assert_agrees<G: Game>(name: &str, words_in_layer: usize) {
    let (game, mut random) = (named::<G>(name), fastrand::Rng::with_seed(1));
    let layers = game.index().unwrap().layers();
    let mut bitmap = vec![0; layers.iter().map(|layer| layer.1.div_ceil(64)).max().unwrap() as usize];
    for layer in layers {
        for _ in 0..words_in_layer {
            assert_word_agrees(&game, layer, random.u64(..layer.1.div_ceil(64)), &mut bitmap);
        }
    }
}

#[test]
fn every_layer_of_chess_and_checkers_agrees() {
    assert_agrees::<Chess>("chess:KPPvKP", 2);
    assert_agrees::<Chess>("chess:KPPPvK", 2);
    assert_agrees::<Checkers>("checkers:6", 20);
}

/// One pair of kings in 22 is on the diagonal, and in few words are the other men there too.
#[test]
fn symmetric_positions_agree() {
    for men in ["KQvKR", "KRvKR", "KBBvK", "KRBvKR", "KNNvKB", "KQQQvK"] {
        let game = named::<Chess>(&format!("chess:{men}"));
        let (index, mut random) = (game.index().unwrap(), fastrand::Rng::with_seed(2));
        let layer = index.layers()[0];
        let mut bitmap = vec![0; layer.1 as usize / 64];
        let (white, black) = men.split_once('v').unwrap();
        let letters: Vec<char> = white.chars().chain(black.to_lowercase().chars()).collect();
        let mut tried = 0;
        while tried < 150 {
            let mut board = ['1'; 64];
            for &letter in &letters {
                board[(9 * random.usize(..8) + random.choice([0, 0, 0, 1, 8]).unwrap()) % 64] = letter;
            }
            let board = board.chunks(8).map(String::from_iter).collect::<Vec<_>>().join("/");
            let parsed = game.parse_position(&format!("{board} {}", random.choice(["w", "b"]).unwrap()));
            if let Some(place) = parsed.ok().and_then(|found| index.rank(&found)).filter(|at| at.layer == layer.0) {
                assert_word_agrees(&game, layer, place.rank.0 / 64, &mut bitmap);
                tried += 1;
            }
        }
    }
}

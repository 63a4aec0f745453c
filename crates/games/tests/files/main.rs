//! Game files, against a naive reader of the same rules.

mod arrays;
mod mistakes;
mod naive;
mod notation;
mod random;

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use hindsolve_games::file::{FileGame, Position};
use hindsolve_games::{Game, Value, conformance};

use crate::naive::State;
use crate::random::File;

fn built_in(name: &str) -> FileGame {
    FileGame::from_spec(&name.parse().unwrap()).unwrap()
}

fn example(name: &str) -> FileGame {
    let path = format!("{}/../../datasets/games/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    FileGame::new(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn moves(game: &FileGame, position: &Position) -> Vec<hindsolve_games::file::Move> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves
}

/// Where a position's moves lead and whether each keeps the turn, or else its result.
type Sequel<T> = Result<Vec<(T, bool)>, Value>;

/// Every reachable position's value by plain iteration, or `None` if there are too many. Endless play is a draw.
fn values<T: Clone + Eq + Hash>(root: T, sequel: impl Fn(&T) -> Sequel<T>) -> Option<HashMap<T, Value>> {
    let (mut graph, mut waiting) = (HashMap::new(), vec![root]);
    while let Some(position) = waiting.pop() {
        (graph.len() < 1500).then_some(())?;
        graph.entry(position).or_insert_with_key(|position| {
            sequel(position).inspect(|children| waiting.extend(children.iter().map(|child| child.0.clone())))
        });
    }
    let mut values: HashMap<T, Value> = graph.keys().map(|position| (position.clone(), Value::Draw)).collect();
    loop {
        let worth =
            |(child, keeps_turn): &(T, bool)| if *keeps_turn { values[child] } else { values[child].opposite() };
        let value = |sequel: &Sequel<T>| {
            sequel.as_ref().map_or_else(|&end| end, |children| children.iter().map(worth).max().unwrap())
        };
        let next = graph.iter().map(|(position, sequel)| (position.clone(), value(sequel))).collect();
        if next == values {
            return Some(values);
        }
        values = next;
    }
}

fn written(file: &File, state: &State) -> String {
    let rows: Vec<String> = state.rows.iter().map(String::from_iter).collect();
    let again = state.again.map(|(rule, (x, y))| {
        let stage = file.moves[..=rule].iter().filter(|rule| rule.again).count();
        format!(" +{stage} {}{}", char::from(b'a' + x as u8), if file.hex { y + 1 } else { rows.len() as i32 - y })
    });
    format!("{} {}{}", rows.join("/"), state.side + 1, again.unwrap_or_default())
}

#[test]
fn random_files_agree_with_a_naive_reader_with_and_without_symmetries() {
    let (mut solved, mut folded) = (0, 0);
    for seed in 0..400 {
        let file = File::random(seed, false);
        let text = file.text();
        let game = FileGame::new(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let expected = values(file.start(), |state| {
            let (here, sequel) = (written(&file, state), file.sequel(state));
            let position = game.parse_position(&here).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let ending = game.outcome(&position).map(|value| (value, game.points_left(&position)));
            assert_eq!(ending, sequel.as_ref().err().copied(), "{here}\n{text}");
            let children = sequel.map_err(|ending| ending.0)?;
            let mut ours: Vec<String> =
                moves(&game, &position).into_iter().map(|it| game.format_position(&game.play(&position, it))).collect();
            ours.sort();
            assert_eq!(
                ours,
                Vec::from_iter(children.iter().map(|it| written(&file, it)).collect::<BTreeSet<_>>()),
                "{here}\n{text}"
            );
            Ok(children
                .into_iter()
                .map(|child| (child.side == state.side, child))
                .map(|(keeps, child)| (child, keeps))
                .collect())
        });
        let Some(expected) = expected else { continue };
        let keys: [&dyn Fn(&Position) -> _; 2] =
            [&|position| game.key(position), &|position| game.canonical_key(position)];
        let sizes = keys.map(|key| {
            let found = values(key(&game.start().unwrap()), |&known| {
                let position = game.position(known);
                let child = |chosen| {
                    let child = game.play(&position, chosen);
                    assert!(
                        game.layer(&child) >= game.layer(&position) && game.position(game.key(&child)) == child,
                        "{text}"
                    );
                    (key(&child), game.keeps_turn(&position, chosen))
                };
                game.outcome(&position)
                    .map_or_else(|| Ok(moves(&game, &position).into_iter().map(child).collect()), Err)
            });
            let found = found.unwrap();
            for (state, value) in &expected {
                assert_eq!(
                    found[&key(&game.parse_position(&written(&file, state)).unwrap())],
                    *value,
                    "{state:?}\n{text}"
                );
            }
            found.len()
        });
        assert_eq!(sizes[0], expected.len(), "{text}");
        solved += usize::from(sizes[0] > 10);
        folded += usize::from(sizes[1] < sizes[0]);
        if seed % 10 == 0 {
            conformance::check(&game).unwrap_or_else(|error| panic!("{error}\n{text}"));
        }
    }
    assert!(solved > 60 && folded > 30, "only {solved} files were worth solving, and {folded} had symmetries");
}

#[test]
fn symmetries_and_layers_are_found() {
    for (game, symmetries, is_layered) in [
        (built_in("hex:4x4"), 2, true),
        (built_in("y:5"), 6, true),
        (built_in("breakthrough:6x5"), 2, true),
        (built_in("othello:6x6"), 4, true),
        (built_in("clobber:5x5"), 8, true),
        (built_in("domineering:8x8"), 4, true),
        (example("peg-solitaire"), 8, true),
        (example("dao"), 4, false),
        (example("popout"), 2, false),
        (example("amazons-4x4"), 1, false),
        (example("jumps"), 1, true),
    ] {
        conformance::check(&game).unwrap();
        let (start, mut images) = (game.start().unwrap(), Vec::new());
        game.symmetric_images(&start, &mut images);
        assert_eq!(images.len() + 1, symmetries, "{}", game.spec());
        let after = game.play(&start, moves(&game, &start)[0]);
        let deepens = |from| moves(&game, from).iter().all(|&it| game.layer(&game.play(from, it)) > game.layer(from));
        assert!(!is_layered || deepens(&start) && deepens(&after), "{}", game.spec());
    }
}

#[test]
fn built_in_games_are_the_examples_at_their_sizes() {
    for name in ["hex:3x3", "y:4", "breakthrough:4x4", "othello:4x4", "clobber:4x3", "domineering:4x4"] {
        let (game, file) = (built_in(name), example(&name.replace(':', "-")));
        let printed = FileGame::new(game.guide().unwrap().file().unwrap()).unwrap();
        let first_moves = |game: &FileGame| {
            let start = game.start().unwrap();
            moves(game, &start).into_iter().map(|it| game.format_position(&game.play(&start, it))).collect::<Vec<_>>()
        };
        assert_eq!(
            (game.spec(), first_moves(&game), first_moves(&printed)),
            (name.to_owned(), first_moves(&file), first_moves(&file))
        );
    }
}

/// The counts are those of jconsidi/dfa-games.
#[test]
fn breakthrough_reaches_the_published_positions() {
    let game = built_in("breakthrough:4x4");
    let mut ply = std::collections::HashSet::from([game.start().unwrap()]);
    for count in [6, 40, 280, 1379, 6610, 22594, 73508] {
        ply = ply.iter().flat_map(|from| moves(&game, from).into_iter().map(|it| game.play(from, it))).collect();
        assert_eq!(ply.len(), count);
    }
}

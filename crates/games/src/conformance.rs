//! A check that a [`Game`] keeps the rules that the solver relies on.

use std::collections::HashSet;

use crate::{Cell, Effect, Game, GameError, Value, check_ending, check_index, sequel};

const POSITIONS: usize = 2000;
const INDEXED_ROOTS: usize = 20;
const LONGEST_GAME: usize = 200;

/// Plays seeded random games, from the start and from positions of the game's [`Index`](crate::Index), and names the
/// first broken rule, with the position that shows it.
///
/// ```
/// use hindsolve_games::{conformance, mnk::TicTacToe};
///
/// conformance::check(&TicTacToe::new())?;
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
pub fn check<G: Game>(game: &G) -> Result<(), GameError> {
    check_names(game).map_err(|rule| GameError::new(format!("{} breaks a rule: {rule}", game.spec())))?;
    let mut roots = check_index(game, POSITIONS, 0)?;
    fastrand::Rng::with_seed(0).shuffle(&mut roots);
    roots.truncate(INDEXED_ROOTS);
    roots.extend(game.start());
    if roots.is_empty() {
        return Err(GameError::new(format!("{} has no start, and no index that holds a position", game.spec())));
    }
    check_from(game, &roots)
}

/// Like [`check`], from positions of your choice: those that random play seldom reaches, say.
pub fn check_from<G: Game>(game: &G, roots: &[G::Position]) -> Result<(), GameError> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut checked = 0;
    for (played, root) in roots.iter().cycle().enumerate() {
        if checked >= POSITIONS && played >= roots.len() {
            break;
        }
        let mut position = root.clone();
        for _ in 0..LONGEST_GAME {
            checked += 1;
            check_position(game, &position).map_err(|rule| {
                GameError::new(format!("{} breaks a rule at {}: {rule}", game.spec(), game.format_position(&position)))
            })?;
            let Some(chosen) = random.choice(legal_moves(game, &position)) else { break };
            position = game.play(&position, chosen);
        }
    }
    Ok(())
}

/// The error is the broken rule.
type Checked = Result<(), String>;

fn require(holds: bool, rule: &str) -> Checked {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

fn legal_moves<G: Game>(game: &G, position: &G::Position) -> Vec<G::Move> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves
}

fn check_names<G: Game>(game: &G) -> Checked {
    let read = |text: &str| {
        let spec: crate::Spec = text.parse().map_err(|error| format!("{text:?} is not a game's name: {error}"))?;
        require(spec.name() == G::NAME, "`spec` and `EXAMPLE` must begin with `NAME`, which is in lower case")?;
        G::from_spec(&spec).map_err(|error| format!("`from_spec` refuses {text:?}: {error}"))
    };
    read(G::EXAMPLE)?;
    require(read(&game.spec())?.spec() == game.spec(), "`from_spec` does not read `spec` back")
}

fn check_position<G: Game>(game: &G, position: &G::Position) -> Checked {
    let moves = legal_moves(game, position);
    require(game.outcome(position).is_some() || !moves.is_empty(), "the position is unfinished, but has no move")?;
    for &chosen in &moves {
        let after = game.play(position, chosen);
        if game.layer(&after) < game.layer(position) {
            return Err(format!("the move {} leads to a shallower layer", game.format_move(position, chosen)));
        }
        Effect::checked(game, position, chosen, &after).map_err(|rule| rule.to_string())?;
    }
    if let Some(outcome) = game.outcome(position) {
        check_ending(game, position, outcome).map_err(|rule| rule.to_string())?;
    }
    // Wider keys are never used: `enumerate` refuses the game.
    if game.key_bits() <= u128::BITS {
        check_keys(game, position)?;
    }
    check_notation(game, position, &moves)?;
    check_picture(game, position, &moves)?;
    check_known_value(game, position, &moves)
}

fn check_keys<G: Game>(game: &G, position: &G::Position) -> Checked {
    let (key, canonical) = (game.key(position), game.canonical_key(position));
    for key in [key, canonical] {
        require(u128::BITS - key.0.leading_zeros() <= game.key_bits(), "a key is wider than `key_bits`")?;
        require(game.key(&game.position(key)) == key, "`position` does not undo `key`")?;
    }
    let mut images = Vec::new();
    game.symmetric_images(position, &mut images);
    require(
        key == canonical || images.iter().any(|image| game.key(image) == canonical),
        "the canonical key belongs neither to the position nor to one of its `symmetric_images`",
    )?;
    let sequel = |position: &G::Position| (game.layer(position), sequel(game, position));
    let expected = sequel(position);
    require(
        sequel(&game.position(key)) == expected,
        "the key leaves out something that changes the play, turn, points or layer",
    )?;
    images.push(game.position(canonical));
    images.iter().try_for_each(|image| {
        require(game.canonical_key(image) == canonical, "a symmetric image has another canonical key")?;
        require(sequel(image) == expected, "a symmetric image has another outcome, layer or set of moves")
    })
}

fn check_notation<G: Game>(game: &G, position: &G::Position, moves: &[G::Move]) -> Checked {
    let text = game.format_position(position);
    require(!text.contains(['\n', '\r']), "`format_position` writes more than one line")?;
    let read = game.parse_position(&text).map_err(|error| format!("`parse_position` refuses it: {error}"))?;
    require(read == *position, "`parse_position` does not undo `format_position`")?;
    let names: HashSet<String> = moves.iter().map(|&chosen| game.format_move(position, chosen)).collect();
    require(names.len() == moves.len(), "two moves are written alike")
}

fn check_picture<G: Game>(game: &G, position: &G::Position, moves: &[G::Move]) -> Checked {
    let (rows, numbers) = game.board(position).map(|board| (board.rows, board.numbers)).unwrap_or_default();
    let is_on_board = |cell: Cell| rows.get(cell.row).is_some_and(|row| cell.column < row.len());
    require(numbers.into_iter().all(|(cell, _)| is_on_board(cell)), "a number lies off the board")?;
    let routes = moves.iter().filter_map(|&chosen| game.route(position, chosen));
    let mut cells = routes.flat_map(|route| route.from.into_iter().chain([route.to]));
    require(cells.all(is_on_board), "a route leaves the board")
}

fn check_known_value<G: Game>(game: &G, position: &G::Position, moves: &[G::Move]) -> Checked {
    let Some(known) = game.known_value(position) else { return Ok(()) };
    let worth = |&chosen| {
        let after = game.known_value(&game.play(position, chosen));
        if game.keeps_turn(position, chosen) { after } else { after.map(Value::opposite) }
    };
    let best_move = || moves.iter().map(worth).collect::<Option<Vec<_>>>()?.into_iter().max();
    let follows = game.outcome(position).or_else(best_move).is_none_or(|value| value == known);
    require(follows, "`known_value` does not follow from the outcome or from the moves' known values")
}

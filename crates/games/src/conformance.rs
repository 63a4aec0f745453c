//! A check that a [`Game`] keeps the rules that the solver relies on.

mod merging;

use std::collections::HashSet;

use crate::{Cell, Effect, Game, GameError, Spec, Value, check_ending, check_index, sequel};

const POSITIONS: usize = 2000;
const INDEXED_ROOTS: usize = 20;
const LONGEST_GAME: usize = 200;

/// Names the first broken rule, with the position that shows it.
///
/// It plays seeded random games, from the start and from positions of the game's [`Index`](crate::Index). Then it
/// tests keys and symmetries on every position of a small game, and on a large sample of any other.
///
/// ```
/// use hindsolve_games::{conformance, mnk::TicTacToe};
///
/// conformance::check(&TicTacToe::new())?;
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
pub fn check<G: Game>(game: &G) -> Result<(), GameError> {
    check_examples::<G>().map_err(|rule| broken(game, &rule))?;
    check_for_solve(game, None, &|| true)
}

/// Like [`check`], from positions of your choice: those that random play seldom reaches, say.
pub fn check_from<G: Game>(game: &G, roots: &[G::Position]) -> Result<(), GameError> {
    check_after(game, roots, &|| true)
}

/// All of [`check`] that a solve from `root`, or else of the whole game, rests on. Once `go_on` says no, the rest is
/// left unchecked.
#[doc(hidden)]
pub fn check_for_solve<G: Game>(game: &G, root: Option<&G::Position>, go_on: GoOn<'_>) -> Result<(), GameError> {
    check_name(game).map_err(|rule| broken(game, &rule))?;
    if let Some(root) = root {
        return check_after(game, std::slice::from_ref(root), go_on);
    }
    let mut roots = check_index(game, POSITIONS, 0)?;
    fastrand::Rng::with_seed(0).shuffle(&mut roots);
    roots.truncate(INDEXED_ROOTS);
    roots.extend(game.start());
    if roots.is_empty() {
        return Err(GameError::new(format!("{} has no start, and no index that holds a position", game.spec())));
    }
    check_after(game, &roots, go_on)
}

type GoOn<'a> = &'a dyn Fn() -> bool;

fn check_after<G: Game>(game: &G, roots: &[G::Position], go_on: GoOn<'_>) -> Result<(), GameError> {
    let placed = |position: &G::Position, rule: String| {
        GameError::new(format!("{} breaks a rule at {}: {rule}", game.spec(), game.format_position(position)))
    };
    let (mut random, mut checked) = (fastrand::Rng::with_seed(0), 0);
    for (played, root) in roots.iter().cycle().enumerate() {
        if checked >= POSITIONS && played >= roots.len() {
            break;
        }
        let mut position = root.clone();
        for _ in (0..LONGEST_GAME).take_while(|_| go_on()) {
            checked += 1;
            check_position(game, &position).map_err(|rule| placed(&position, rule))?;
            let Some(chosen) = random.choice(legal_moves(game, &position)) else { break };
            position = game.play(&position, chosen);
        }
        if !go_on() {
            return Ok(());
        }
    }
    // Wider keys are never used: `enumerate` refuses the game.
    let merges = game.key_bits() <= u128::BITS && game.merges_positions();
    let false_twins = merges.then(|| merging::find_false_twins(game, roots, go_on));
    let Some((position, stored)) = false_twins.flatten() else { return Ok(()) };
    let cause = match game.key(&position) == game.key(&stored) {
        true => "the key leaves out something, for it stands",
        false => "a symmetry is false, for the canonical key stands",
    };
    Err(placed(&position, format!("{cause} for {}, which plays differently", game.format_position(&stored))))
}

fn broken<G: Game>(game: &G, rule: &str) -> GameError {
    GameError::new(format!("{} breaks a rule: {rule}", game.spec()))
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

fn read_name<G: Game>(text: &str, definition: Option<String>) -> Result<G, String> {
    let spec: Spec = text.parse().map_err(|error| format!("{text:?} is not a game's name: {error}"))?;
    let is_listed = spec.name() == G::NAME || G::LISTINGS.iter().any(|listing| listing.name == spec.name());
    require(is_listed || definition.is_some(), "`spec` and `EXAMPLE` must begin with `NAME`, which is in lower case")?;
    G::from_spec(&spec.with_definition(definition)).map_err(|error| format!("`from_spec` refuses {text:?}: {error}"))
}

fn check_examples<G: Game>() -> Checked {
    // An example that is the name of a file only shows the form.
    let is_file = |example: &str| example.rsplit_once('.').is_some_and(|(name, _)| !name.contains(':'));
    let mut examples = G::LISTINGS.iter().map(|listing| listing.example).filter(|example| !is_file(example));
    examples.try_for_each(|example| read_name::<G>(example, None).map(drop))
}

fn check_name<G: Game>(game: &G) -> Checked {
    let read = read_name::<G>(&game.spec(), game.definition())?;
    require(read.spec() == game.spec(), "`from_spec` does not read `spec` back")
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
    // A table trims what it is asked, and reads these two texts itself.
    let text = text.trim();
    let means_start = text.is_empty() || text.eq_ignore_ascii_case("start");
    require(!means_start || game.start().as_ref() == Some(position), "it is written as only the start may be")?;
    let read = game.parse_position(text).map_err(|error| format!("`parse_position` refuses it: {error}"))?;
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

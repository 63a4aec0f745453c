//! Positions and moves as each game's own players and programs write them.

mod boards;
mod checkers;
mod chess;

use hindsolve_games::Game;

fn game<G: Game>(name: &str) -> G {
    G::from_spec(&name.parse().unwrap()).unwrap()
}

/// The position in its standard spelling, or the error.
fn read<G: Game>(game: &G, text: &str) -> String {
    game.parse_position(text).map_or_else(|error| error.to_string(), |position| game.format_position(&position))
}

/// The move in its standard spelling, the error, or `none`.
fn read_move<G: Game>(game: &G, position: &str, text: &str) -> String {
    let position = game.parse_position(position).unwrap();
    match game.parse_move(&position, text) {
        Ok(chosen) => chosen.map_or("none".to_owned(), |chosen| game.format_move(&position, chosen)),
        Err(error) => error.to_string(),
    }
}

fn assert_refused<G: Game>(game: &G, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = game.parse_position(text).err().unwrap_or_else(|| panic!("{text} was read")).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

//! The game files that come with hindsolve.

use super::FileGame;
use crate::{GameError, Listing, Spec};

const GAMES: [(Listing, &str); 6] = [
    (listing("hex", "hex:5x5", "Join your two sides of a board of hexagons"), include_str!("builtin/hex.yaml")),
    (listing("y", "y:5", "Join the three sides of a triangle of hexagons"), include_str!("builtin/y.yaml")),
    (
        listing("breakthrough", "breakthrough:4x4", "Race a pawn to the far row"),
        include_str!("builtin/breakthrough.yaml"),
    ),
    (
        listing("othello", "othello:4x4", "Flank discs to turn them over; the most win"),
        include_str!("builtin/othello.yaml"),
    ),
    (
        listing("clobber", "clobber:4x3", "Take a neighbouring stone; the last move wins"),
        include_str!("builtin/clobber.yaml"),
    ),
    (
        listing("domineering", "domineering:5x5", "Lay dominoes, upright against across; the last move wins"),
        include_str!("builtin/domineering.yaml"),
    ),
];

pub(super) const LISTINGS: [Listing; 6] = [GAMES[0].0, GAMES[1].0, GAMES[2].0, GAMES[3].0, GAMES[4].0, GAMES[5].0];

const fn listing(name: &'static str, example: &'static str, summary: &'static str) -> Listing {
    Listing { name, example, summary }
}

pub(super) fn game(spec: &Spec) -> Result<FileGame, GameError> {
    let name = spec.name();
    let found = GAMES.iter().find(|game| game.0.name == name);
    let (listing, text) = found.ok_or_else(|| GameError::new(format!("no game file is called {name:?}")))?;
    let game = FileGame::from_text(name, text, spec.size()).map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.strip_prefix("line ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |it| it.1);
        GameError::new(format!(
            "{name} cannot have that size: {}; try {}",
            cause.split(';').next().unwrap_or(cause),
            listing.example
        ))
    })?;
    let (width, height) = (game.layout.grid.width, game.layout.grid.height);
    let size = if listing.example.rsplit(':').next().is_some_and(|size| size.contains('x')) {
        format!("{width}x{height}")
    } else {
        width.to_string()
    };
    // The size is written into the text, so that the file that `games` prints is this very game.
    let lines = text
        .lines()
        .map(|line| if line.starts_with("size:") { format!("size: {size}\n") } else { format!("{line}\n") });
    Ok(FileGame { spec: format!("{name}:{size}"), text: lines.collect(), is_built_in: true, ..game })
}
